/* The pair statistics as their definitions read, one pair at a time. Shares no code with core/. */
#pragma once

#include <stddef.h>

/* Two genes' values: the early stage's, then the late stage's. */
typedef struct {
    const double *x, *y;
    size_t sizes[2];
    bool ranks;
} TwinPair;

double twin_r(TwinPair pair, int stage);
double twin_z(TwinPair pair, int stage);
/* With a floor of one standard error. Direction 0 is a gain. */
double twin_ratio(TwinPair pair, int direction);
double twin_fisher(TwinPair pair);
/* ECF(Y|X). */
double twin_ecf(TwinPair pair);
/* Centres by the median and divides by the median absolute deviation, which must not be 0. */
void twin_pool(double *values, size_t count);
/* For qsort. */
int twin_falling(const void *left, const void *right);
