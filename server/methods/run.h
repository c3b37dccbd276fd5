/* What a method's `plan` and `run` work with: the job's input, and the places for its output. */
#pragma once

#include "core/data/gene_sets.h"
#include "core/prep/prepare.h"
#include "server/methods/method.h"

typedef struct RunState RunState;

struct Run {
    const Method *method;
    json_t *parameters; /* valid, and with every default filled in */
    json_t *summary;
    const char *dataset;
    size_t gene_count;    /* of the data set */
    const Sheet *sheet;   /* as it was when the job was submitted */
    const Design *design; /* nullptr for a method that reads no stages */
    Report *report;       /* becomes the job's notes and its table `excluded` */
    Task task;
    struct Executor *executor; /* for the long passes of a pair method; may be nullptr */
    RunState *state;
};

/* Parameters. Asking for one that the method does not have is a programming error. */
bool run_has(const Run *run, const char *name);      /* false when it is null */
double run_number(const Run *run, const char *name); /* NAN when null */
size_t run_count(const Run *run, const char *name);  /* 0 when null */
bool run_flag(const Run *run, const char *name);
const char *run_text(const Run *run, const char *name); /* nullptr when null */
int run_choice(const Run *run, const char *name);       /* its place among the choices */
GStrv run_names(const Run *run, const char *name);      /* the caller frees it; nullptr when null */
/* Whichever of scale, min_cpm, normalize, max_missing, collapse and top_variable the method has. */
Preparation run_preparation(const Run *run);

/* The uploaded values of the design's samples, in its order. The caller frees the matrix. */
Matrix *run_matrix(const Run *run, GError **error);
/* The same for any samples, by their index in the sheet. */
Matrix *run_matrix_of(const Run *run, const size_t *columns, size_t count, GError **error);
/* All the data set's genes, without values. */
Matrix *run_genes(const Run *run, GError **error);
/* Whether the matrix is small enough for `plan` to read it while a request waits. */
bool run_is_small(const Run *run);
/* The name of the vector kernel to use. */
const char *run_kernel(const Run *run);
/* A collection, as gene_sets_new holds it. The caller frees it. */
GPtrArray *run_gene_sets(const Run *run, const char *id, GError **error);

/* A job that has succeeded, with its own parameters, summary, sheet and design, to be read with
 * these same functions. It has no report. */
Run *run_open_earlier(const Run *run, const char *job, GError **error);
void run_free(Run *run);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Run, run_free)

/* Gets each row, valid during the call, and returns whether it wants more. */
typedef bool (*RowVisitor)(void *context, const Cell *cells);
/* Visits all rows of one of an earlier job's tables, in their default order. */
bool run_read_table(const Run *earlier, const ResultTable *table, RowVisitor visit, void *context,
                    GError **error);
/* The same with cells of the named columns only, which is faster on a long table. */
bool run_read_columns(const Run *earlier, const ResultTable *table, const char *const *names,
                      RowVisitor visit, void *context, GError **error);

/* Adds a row, one cell for each column. A failure to store it fails the job when `run` returns. */
void run_add_cells(Run *run, const ResultTable *table, const Cell *cells, size_t count);
#define run_add_row(run, table, ...)                                                               \
    run_add_cells(run, table, (const Cell[]){__VA_ARGS__},                                         \
                  sizeof((const Cell[]){__VA_ARGS__}) / sizeof(Cell))

/* Sets a value of the summary, as the type that the descriptor gives it. */
void run_summarize(Run *run, const char *name, Cell value);
/* Puts the scale and the normalisation that were chosen into the summary, where it has them. */
void run_summarize_preparation(Run *run, const Preparation *preparation);
