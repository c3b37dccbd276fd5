/* How a ledger's passes are split: into steps that follow each other, each of shards that can run
 * at the same time.
 *
 * Shuffles are split, not genes, since each shuffle begins with work on every gene. But a shuffle
 * is quick only when good bars let it skip most pairs, and a shard of a few shuffles has none of
 * its own. So the bars are set in rounds of growing size, each starting from those of all before
 * it. */
#pragma once

#include "core/pairs/ledger.h"

enum { MAX_STEPS = 9 };

typedef struct {
    Span span;
    size_t shard_count;
    bool merges; /* it computes nothing, and only finds the bars that the span's shards give */
} Step;

typedef struct {
    size_t count;
    Step steps[MAX_STEPS];
} Steps;

/* For the partners, if the ledger has no statistic; else for its counter or its search. The longest
 * step gets `width` shards, and the others as many as are worth starting. */
Steps steps_plan(const Ledger *ledger, size_t width);
Span step_shard(const Step *step, size_t index);

/* Rough processor time: of one unit of a pass, and of all that steps_plan covers. */
double unit_seconds(const Ledger *ledger, PassKind pass);
double ledger_seconds(const Ledger *ledger);
