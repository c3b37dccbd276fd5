#include "server/methods/method.h"

extern const Method sig_method;

const Method *const methods[] = {
    &sig_method,
    NULL,
};
