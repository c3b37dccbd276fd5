/* The parameters and tables that methods share. */
#include "server/methods/method.h"

const Parameter stage_parameters[] = {
    {"stages", PARAMETER_STAGES,
     "The stages to compare, earliest first; by default the data set's. An inner list merges "
     "labels into one stage.",
     .basic = true},
    {"stage_column", PARAMETER_COLUMN,
     "The sample sheet's column of stages; by default the data set's."},
    {"where", PARAMETER_WHERE, "Use only samples that have one of these values in each column."},
    {"exclude_samples", PARAMETER_NAMES, "Samples to leave out, by name."},
    {"blocks", PARAMETER_COLUMN,
     "A column such as patient or batch: labels are then shuffled only within each of its groups.",
     .basic = true},
    {"scale", PARAMETER_CHOICE,
     "What the values are: linear (counts, TPM, intensities), log2(x + 1) of such, or other.",
     "\"auto\"", .choices = NAMES("auto", "linear", "log2_plus_1", "other")},
    {"min_cpm", PARAMETER_NUMBER,
     "A value below this many millionths of its sample's total is undetected. 0 keeps every gene.",
     "1", 0, 1e6},
    {"fdr", PARAMETER_NUMBER,
     "The share of false discoveries to accept among the results called significant.", "0.1", 0, 1,
     .basic = true},
    {},
};

const Parameter seed_parameters[] = {
    {"seed", PARAMETER_INTEGER, "The same data, parameters and seed give the same result.", "1", 0,
     9007199254740991},
    {},
};

const Parameter normalize_parameters[] = {
    {"normalize", PARAMETER_CHOICE,
     "How to make samples comparable. auto is log_cpm on the linear scale, else none.", "\"auto\"",
     .choices = NAMES("auto", "none", "log_cpm", "median", "uniform")},
    {},
};

const ResultTable samples_table = {
    "samples",
    "job_samples",
    "The samples that the job used, by stage and then by name.",
    (const Column[]){
        {"sample", COLUMN_TEXT, "The sample's name in the matrix."},
        {"stage", COLUMN_TEXT, "The stage that it counted under."},
        {},
    },
};

const ResultTable excluded_table = {
    "excluded",
    "job_excluded",
    "Whatever the job left out, and why.",
    (const Column[]){
        {"kind", COLUMN_TEXT, "What it is, such as a gene or a sample."},
        {"name", COLUMN_TEXT, "Its name."},
        {"reason", COLUMN_TEXT, "Why it was left out."},
        {},
    },
};
