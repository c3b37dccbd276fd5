/* The input of the methods that set a job against gene sets: their `job`, `top` and `gene_sets`. */
#pragma once

#include "core/sets/annotation.h"
#include "server/methods/findings.h"

#define GENE_SETS_PARAMETER                                                                        \
    {"gene_sets", PARAMETER_GENE_SETS, "The collection of gene sets, uploaded as a GMT file.",     \
     .required = true, .basic = true}

typedef struct {
    Findings *findings;
    GPtrArray *collection;
    Annotation *annotation; /* of the genes that the job tested */
} Annotated;

bool annotated_read(Run *run, const char *group_by, Annotated *input, GError **error);
void annotated_clear(Annotated *input);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Annotated, annotated_clear)

/* For `plan`: refuses the collection where hardly any gene of the data set is in it. */
bool check_collection(const Run *run, GError **error);
