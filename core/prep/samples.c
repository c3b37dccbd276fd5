#include "core/prep/samples.h"

#include "core/base/memory.h"

/* Samples are copied out as many at a time as share a cache line. */
enum { GROUP = 8 };

typedef struct {
    const Matrix *matrix;
    SampleStep step;
    void *context;
    bool rewrite;
    double *columns; /* GROUP for each worker */
    Ranked *sorted;  /* twice the rows for each worker */
} SampleLoop;

static void visit_group(void *context, size_t group, int worker) {
    const SampleLoop *loop = context;
    const Matrix *matrix = loop->matrix;
    size_t rows = matrix->gene_count, first = group * GROUP;
    size_t width = MIN(GROUP, matrix->sample_count - first);
    double *columns = loop->columns + (size_t)worker * GROUP * rows;
    Ranked *sorted = loop->sorted + (size_t)worker * 2 * rows;
    for (size_t g = 0; g < rows; g++) {
        __builtin_prefetch(matrix_row_ahead(matrix, g) + first);
        for (size_t i = 0; i < width; i++)
            columns[i * rows + g] = matrix_row(matrix, g)[first + i];
    }
    for (size_t i = 0; i < width; i++) {
        size_t present = sort_present(columns + i * rows, rows, sorted);
        loop->step(loop->context, first + i, sorted, present, columns + i * rows);
    }
    for (size_t g = 0; loop->rewrite && g < rows; g++) {
        __builtin_prefetch(matrix_row_ahead(matrix, g) + first);
        for (size_t i = 0; i < width; i++)
            matrix_row(matrix, g)[first + i] = columns[i * rows + g];
    }
}

static bool visit_samples(SampleLoop loop, Task task, GError **error) {
    size_t groups = (loop.matrix->sample_count + GROUP - 1) / GROUP;
    size_t rows = MIN((size_t)task_threads(task), groups) * loop.matrix->gene_count;
    g_autofree double *columns = loop.columns = try_new(double, rows *GROUP, error);
    g_autofree Ranked *sorted = loop.sorted = try_new(Ranked, rows * 2, error);
    return columns && sorted && parallel_for(task, groups, visit_group, &loop, error);
}

bool read_sorted_samples(const Matrix *matrix, Task task, SampleStep step, void *context,
                         GError **error) {
    return visit_samples((SampleLoop){matrix, step, context, .rewrite = false}, task, error);
}

bool rewrite_sorted_samples(Matrix *matrix, Task task, SampleStep step, void *context,
                            GError **error) {
    return visit_samples((SampleLoop){matrix, step, context, .rewrite = true}, task, error);
}
