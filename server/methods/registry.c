#include "server/methods/method.h"

const Method *const methods[] = {
    NULL,
};
