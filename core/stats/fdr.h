#pragma once

#include <stddef.h>

/* Benjamini and Hochberg's adjusted p-values. A NAN stays NAN and does not count as a test. `q` may
 * be `p` itself. */
void benjamini_hochberg(const double *p, size_t count, double *q);
