/* What an earlier job found: its best genes or pairs, or its significant ones. */
#pragma once

#include "core/data/gene_index.h"
#include "core/sets/overlap.h"
#include "server/methods/pairs.h"

#define GENE_METHODS "bsm", "differential"

#define TOP_PARAMETER                                                                              \
    {"top",                                                                                        \
     PARAMETER_INTEGER,                                                                            \
     "Take this many of the job's best rows; by default its significant ones.",                    \
     nullptr,                                                                                      \
     1,                                                                                            \
     5e6,                                                                                          \
     .basic = true}

typedef struct {
    Run *job;
    bool of_pairs;
    Matrix *tested;     /* the genes that the job tested, without values */
    GArray *items;      /* of Item: places among those genes, best first */
    GPtrArray *groups;  /* of texts, one for each item; nullptr unless asked for */
    size_t significant; /* of the items */
} Findings;

/* Takes as many rows of the job's table as the run's `top` says, or without it the significant
 * ones. `group_by` is nullptr, or a column for which findings_can_group holds. */
Findings *findings_read(const Run *run, const char *job, const char *group_by, GError **error);
void findings_free(Findings *findings);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Findings, findings_free)

/* The table `pairs`, else `genes`. */
const ResultTable *findings_table(const Method *method);
bool findings_can_group(const Method *method, const char *column);
/* "up", "down" or "neither" for a gene; "gain" or "loss" for a pair. */
const char *finding_direction(const ResultTable *table, const Cell *cells);

/* For `plan`: at most how many rows findings_read would take; 0, with an error, for none. */
size_t findings_count(const Run *run, const Run *job, GError **error);
/* For a job whose preparation, repeated, gives other genes. */
bool fail_changed(GError **error);
/* Says which rows were taken. */
void findings_note(const Findings *findings, Report *report);
