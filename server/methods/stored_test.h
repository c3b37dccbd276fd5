/* The test that a finished SIG or DAGA job applied, rebuilt from its tables. */
#pragma once

#include "core/rivals/daga.h"
#include "server/methods/sig.h"

typedef struct {
    Rule rule; /* points into the rest */
    union {
        SigStatistic sig;
        DagaStatistic daga;
    };
    Null *nulls;
    Bars *bars;
    size_t gene_count, rows_read;
} StoredTest;

/* `data` is the job's own, prepared again. */
StoredTest *stored_test_read(const Run *job, const PairData *data, GError **error);
void stored_test_free(StoredTest *test);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(StoredTest, stored_test_free)
