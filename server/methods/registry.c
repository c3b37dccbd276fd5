#include "server/methods/method.h"

extern const Method bsm_method;
extern const Method sig_method;
extern const Method fisher_method, ecf_method, daga_method, progression_method;

const Method *const methods[] = {
    &bsm_method,
    &sig_method,
    &fisher_method,
    &ecf_method,
    &daga_method,
    &progression_method,
    NULL,
};
