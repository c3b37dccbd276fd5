#include "server/methods/method.h"

extern const Method bsm_method;
extern const Method sig_method;
extern const Method fisher_method, ecf_method, daga_method, progression_method;
extern const Method differential_method, overlap_method, enrichment_method, pathways_method;
extern const Method classify_method, survival_method;

const Method *const methods[] = {
    &bsm_method,
    &sig_method,
    &differential_method,
    &fisher_method,
    &ecf_method,
    &daga_method,
    &progression_method,
    &overlap_method,
    &enrichment_method,
    &classify_method,
    &survival_method,
    &pathways_method,
    nullptr,
};
