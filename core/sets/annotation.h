/* A collection of gene sets, matched to the genes that a job tested.
 *
 * Rows that share a symbol count as one gene here. Each distinct symbol gets a number. */
#pragma once

#include "core/data/gene_sets.h"
#include "core/data/matrix.h"

typedef struct {
    const char *name;
    size_t size;
    size_t *members; /* the numbers of its tested symbols, rising */
} MatchedSet;

/* Borrows the texts of the genes and of the collection. */
typedef struct {
    size_t symbol_count, set_count;
    size_t annotated_count; /* symbols that occur in some set */
    size_t *symbol_of;      /* by row */
    const char **symbols;   /* by number */
    bool *annotated;        /* by number */
    MatchedSet *sets;       /* in the collection's order */
} Annotation;

/* Fails, showing names from both sides, where hardly any gene occurs in the collection. */
Annotation *annotation_new(const Gene *genes, size_t gene_count, const GPtrArray *collection,
                           GError **error);
/* Whether annotation_new would succeed, at a small part of its cost. */
bool annotation_check(const Gene *genes, size_t gene_count, const GPtrArray *collection,
                      GError **error);
void annotation_free(Annotation *annotation);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Annotation, annotation_free)

/* The members of `set` whose flag is set, as a count. */
size_t count_flagged(const MatchedSet *set, const bool *flags);
