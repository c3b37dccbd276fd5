/* An earlier job's choice of genes, made again without the patients that a fold holds out. */
#pragma once

#include "core/signature/chooser.h"
#include "server/methods/findings.h"

#define PATIENT_PARAMETER                                                                          \
    {"patient_column", PARAMETER_COLUMN,                                                           \
     "The column that says whose each sample is; by default one named patient, else the "          \
     "TCGA barcode."}

typedef struct Rechooser Rechooser;

/* For a run whose `matrix` holds the samples of `design`. The job may belong to another data set.
 * Borrows all four. */
Rechooser *rechooser_new(const Run *run, const Findings *findings, const Matrix *matrix,
                         const Design *design, GError **error);
void rechooser_free(Rechooser *rechooser);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Rechooser, rechooser_free)

GeneChooser rechooser_chooser(Rechooser *rechooser);
/* Whether the job used any of the run's patients. If not, every fold gets the job's own genes. */
bool rechooser_shares_patients(const Rechooser *rechooser);
/* Appends the rows of the run's matrix that stand for one of the job's genes. */
bool rechooser_match(const Rechooser *rechooser, const Gene *gene, GArray *rows);

/* The cost of choosing again `times` times. */
Estimate rechoose_estimate(const Run *job, size_t times);

/* Drops the repeats from an array of rows, keeping the first of each. */
void keep_distinct_rows(GArray *rows, size_t row_count);
