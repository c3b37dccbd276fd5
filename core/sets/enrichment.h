/* Which gene sets hold more of a list's genes than chance would put there. */
#pragma once

#include "core/base/task.h"
#include "core/sets/annotation.h"

typedef struct {
    size_t min_size, max_size; /* of the sets to test, in tested genes */
} SetSizes;

typedef struct {
    size_t list; /* its place among the lists */
    const MatchedSet *set;
    size_t hits;
    double expected, p, q;
} Enriched;

size_t count_testable_sets(const Annotation *annotation, SetSizes sizes);

/* `lists` holds, for each list, a flag by symbol number. Returns an array of Enriched, by rising p.
 * `q` is adjusted over all lists together. With several lists, sets without a hit are left out. */
GArray *enrich(const Annotation *annotation, const GPtrArray *lists, SetSizes sizes, Task task,
               GError **error);

typedef struct {
    const MatchedSet *a, *b;
    size_t shared;
    double p, q;
} SetLink;

/* Tests each two of the sets for shared genes. Returns the SetLinks with q <= fdr. */
GArray *link_sets(const Annotation *annotation, const MatchedSet *const *sets, size_t count,
                  double fdr);
