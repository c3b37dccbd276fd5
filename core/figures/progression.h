/* The progression scores that one test gives to its own pairs, to a rival's, and to any. */
#pragma once

#include "core/pairs/keep.h"
#include "core/sets/annotation.h"

/* The first three are numbered by their bits in a Membership, less one. */
typedef enum { FOUND_BY_OWN, FOUND_BY_RIVAL, FOUND_BY_BOTH, DRAWN, PAIR_GROUPS } PairGroup;

enum { MOST_SCORED = 2000 };

typedef struct {
    size_t total, scored; /* a large group is scored at even steps */
    double scores[MOST_SCORED];
} ScoredGroup;

typedef struct {
    const Labelling *labelling;
    const Rule *rule;
    GArray *own, *rival;          /* of Item */
    const Annotation *annotation; /* with it, only pairs whose genes share a set count */
    uint64_t seed;
} Comparison;

/* Each pair is scored in the direction in which its correlation changed. */
void compare_progression(const Comparison *comparison, Task task, ScoredGroup groups[PAIR_GROUPS]);
