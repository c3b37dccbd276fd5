/* Made-up studies for the tests of the pair methods, and one way to run any of the methods. */
#pragma once

#include "core/base/random.h"
#include "core/pairs/search.h"
#include "tests/support/staged.h"

typedef enum { SIG, FISHER, ECF, DAGA, PAIR_METHOD_COUNT } PairMethod;

/* Independent normal values. */
Staged noise_study(size_t gene_count, size_t early, size_t late, Random *random);
/* Adds to every `every`th gene its own multiple of one value for each sample. */
void add_factor(Staged *study, const double *factor, size_t every, double strength, Random *random);
/* The same with a random factor, which makes hubs of those genes in both stages. */
void add_hubs(Staged *study, size_t every, double strength, Random *random);
/* Turns genes into the kinds that are hard to screen: with outliers, nearly or wholly constant,
 * mostly tied, copies of each other, tiny and huge. */
void make_awkward(Staged *study, Random *random);

typedef struct {
    PairMethod method;
    SearchOptions options;
    Correlation correlation;
    const Kernel *kernel;
    int threads;
} PairJob;

/* With the method's defaults for whatever `job` does not hold. */
Found run_pairs(const Staged *study, PairJob job);
PairData *study_data(const Staged *study, Correlation correlation, const Kernel *kernel);
