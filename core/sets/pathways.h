/* Gene pairs set against pathways. docs/methods/pathways.md defines both measures.
 *
 * `pairs` is an array of Item that holds rows of the annotation's genes, best pair first. */
#pragma once

#include "core/base/task.h"
#include "core/sets/annotation.h"
#include "core/sets/overlap.h"

typedef struct {
    size_t related, unrelated, undetermined;
    double rate;       /* related / (related + unrelated) */
    double background; /* the same among all pairs of the tested genes */
} Relatedness;

bool count_related(const Annotation *annotation, size_t gene_count, const GArray *pairs, Task task,
                   Relatedness *result, GError **error);

typedef struct {
    const MatchedSet *set;
    size_t hits;
    double pes, p, q;
} PathwayScore;

/* A PathwayScore for each set with at least two tested genes, by rising p. */
GArray *score_pathways(const Annotation *annotation, const GArray *pairs, size_t permutations,
                       uint64_t seed, Task task, GError **error);
