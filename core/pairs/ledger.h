/* The long work of a search, as passes over numbered units. What a span of units adds to the ledger
 * does not depend on when or where it runs, so an executor may split a pass into shards. */
#pragma once

#include "core/pairs/maxima.h"
#include "core/pairs/ranking.h"

typedef struct {
    uint64_t seed;
    size_t permutations; /* that set the bars; 0 where they are fixed */
    size_t controls;     /* further shuffles, that give the q-values */
    double alpha;
    size_t max_pairs;
} SearchOptions;

/* The middle three make a search. The first needs only the data. */
typedef enum {
    PASS_PARTNERS, /* a unit is a panel of genes */
    PASS_BARS,     /* a shuffle */
    PASS_OBSERVED, /* the one observed labelling */
    PASS_CONTROLS, /* a shuffle */
    PASS_COUNTS,   /* a shuffle of the ledger's Counter */
} PassKind;

typedef struct {
    PassKind pass;
    size_t first, end;
} Span;

typedef struct Ledger Ledger;

/* A pass against fixed bars that a method defines itself, and whose results are counts. */
typedef struct {
    bool (*add)(Ledger *ledger, Span span, Task task, GError **error);
    size_t shuffles, count_length;
    double observed[2]; /* what the shuffles are compared with */
} Counter;

struct Ledger {
    const PairData *data;
    const Statistic *statistic;
    bool skipped[MAX_DIRECTIONS];
    SearchOptions options;
    Counter counter;

    /* It owns the rest. */
    PartnerSums *sums;
    Bars *bars; /* by gene. Until PASS_BARS is complete, lower bounds such as 0 */
    Maxima *maxima;
    Ranking *ranking;
    uint64_t *counts;
};

/* With a copy of the rule's bars, or bars of 0 if it has none. */
Ledger ledger_of(const PairData *data, const Rule *rule, SearchOptions options);
Rule ledger_rule(const Ledger *ledger);
void ledger_clear(Ledger *ledger);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Ledger, ledger_clear)

size_t pass_length(const Ledger *ledger, PassKind pass);
/* Makes room for the results of up to `units` units of a pass. */
bool ledger_begin(Ledger *ledger, PassKind pass, size_t units, GError **error);
bool ledger_add(Ledger *ledger, Span span, Task task, GError **error);
/* Raises the bars to those of the maxima so far. */
void ledger_set_bars(Ledger *ledger);

struct Executor {
    /* Adds every unit of the pass, which has begun, exactly once. */
    bool (*complete)(Executor *executor, Ledger *ledger, PassKind pass, Task task, GError **error);
};

/* A whole pass: by the data's executor, or else here and now. */
bool ledger_complete(Ledger *ledger, PassKind pass, Task task, GError **error);
