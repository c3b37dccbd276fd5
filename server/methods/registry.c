#include "server/methods/method.h"

extern const Method bsm_method;
extern const Method sig_method;

const Method *const methods[] = {
    &bsm_method,
    &sig_method,
    NULL,
};
