/* A method, described once as data. Validation, defaults, /v1/methods, the web form, paging and
 * exports all read this description. Every list in it ends with a zeroed entry. */
#pragma once

#include <jansson.h>

#include "core/base/task.h"
#include "core/data/matrix.h"
#include "core/data/table.h"
#include "core/prep/design.h"

typedef enum {
    PARAMETER_INTEGER,
    PARAMETER_NUMBER,
    PARAMETER_BOOLEAN,
    PARAMETER_CHOICE,
    PARAMETER_TEXT,
    PARAMETER_NAMES,   /* a list of texts */
    PARAMETER_COLUMN,  /* of the sample sheet */
    PARAMETER_COLUMNS, /* a list of them */
    PARAMETER_STAGES,
    PARAMETER_WHERE,     /* column: allowed values */
    PARAMETER_JOB,       /* the id of a job that has succeeded */
    PARAMETER_JOBS,      /* a list of them */
    PARAMETER_GENE_SETS, /* the id of a collection */
    PARAMETER_LISTS,     /* name: list of texts */
    /* The rest are for requests, not for methods. */
    PARAMETER_FILE,
    PARAMETER_ARRAY,
    PARAMETER_OBJECT,
    PARAMETER_FOLDER, /* for the command line */
} ParameterType;

typedef struct {
    const char *name;
    ParameterType type;
    const char *help;
    const char *fallback;       /* the default, as JSON. Without one it is null when not given */
    double minimum, maximum;    /* of a number, inclusive */
    const char *const *choices; /* in the order of the core's enum. Of a job: the methods allowed */
    bool required;
    bool basic;       /* forms show it unfolded */
    bool any_dataset; /* the job may belong to another data set */
} Parameter;

#define NAMES(...) ((const char *const[]){__VA_ARGS__, nullptr})
#define GROUPS(...) ((const Parameter *const[]){__VA_ARGS__, nullptr})

/* Its rows are kept in the order in which the method adds them, which is their default order. */
typedef struct {
    const char *name;
    const char *storage; /* the SQL table: job, position, then the columns */
    const char *help;
    const Column *columns;
    bool significant_only; /* by default, shows only rows with q <= the job's fdr */
} ResultTable;

#define TABLES(...) ((const ResultTable *const[]){__VA_ARGS__, nullptr})

/* A value of a parameter that changes other parameters' defaults. */
typedef struct {
    const char *name;
    const char *defaults; /* a JSON object */
} Preset;

typedef struct {
    double seconds; /* of processor time, all threads together */
    double bytes;   /* at the peak, the matrix included */
} Estimate;

typedef struct Run Run;

typedef struct {
    const char *name;
    const char *title;
    const char *help; /* the question that it answers, in one sentence */
    const char *citation;

    /* A method that reads stages gets a design, the tables `samples` and `excluded`, and lists
     * stage_parameters among its own. For any other these are 0, and it gets `excluded` alone. */
    size_t min_stages, max_stages, min_stage_size;

    const Parameter *const *parameters; /* groups, so that methods can share them */
    const Preset *presets;              /* chosen by the parameter `preset` */
    const Column *summary;
    const ResultTable *const *tables;

    /* Checks whatever can be checked quickly, and estimates the cost. Called when the job is
     * submitted, and not again: `run` cannot count on anything that it leaves behind. */
    bool (*plan)(Run *run, Estimate *estimate, GError **error);
    bool (*run)(Run *run, GError **error);
    /* For a method that lists genes: does as `job` did, on other samples, for cross-validation. It
     * may drop rows of the uploaded `matrix`, and fills `order` with the rest, best first. */
    bool (*rank_genes)(const Run *job, Matrix *matrix, const Design *design, Task task,
                       size_t *order, GError **error);
} Method;

/* All methods, ending with nullptr. */
extern const Method *const methods[];
const Method *method_find(const char *name);

/* Table number `index` of a method, the common ones included; nullptr past the last. */
const ResultTable *method_table_at(const Method *method, size_t index);
const ResultTable *method_table(const Method *method, const char *name);
size_t table_width(const ResultTable *table);
/* A column's place, or -1. */
int table_column(const ResultTable *table, const char *name);

extern const ResultTable samples_table, excluded_table;

/* stages, stage_column, where, exclude_samples, blocks, scale, min_cpm and fdr. */
extern const Parameter stage_parameters[];
extern const Parameter seed_parameters[];
/* normalize. */
extern const Parameter normalize_parameters[];
