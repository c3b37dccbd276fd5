/* The rule by which a finished SIG or DAGA job kept its pairs, rebuilt from its tables. */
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
} StoredRule;

/* The other pair methods store none: their statistics stay the same when the stages swap. */
bool has_stored_rule(const Run *job);
/* `data` is the job's own, prepared again. */
StoredRule *stored_rule_read(const Run *job, const PairData *data, GError **error);
void stored_rule_free(StoredRule *stored);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(StoredRule, stored_rule_free)
