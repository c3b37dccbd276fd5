#include "core/prep/samples.h"

#include "core/base/memory.h"

/* Samples are copied out as many at a time as share a cache line. */
enum { GROUP = 8, CELLS_PER_STEP = 1 << 16, ROWS_AHEAD = 16 };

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
        __builtin_prefetch(matrix_row(matrix, MIN(g + ROWS_AHEAD, rows - 1)) + first);
        for (size_t i = 0; i < width; i++)
            columns[i * rows + g] = matrix_row(matrix, g)[first + i];
    }
    for (size_t i = 0; i < width; i++) {
        size_t present = sort_present(columns + i * rows, rows, 1, sorted);
        loop->step(loop->context, first + i, sorted, present, columns + i * rows);
    }
    for (size_t g = 0; loop->rewrite && g < rows; g++) {
        __builtin_prefetch(matrix_row(matrix, MIN(g + ROWS_AHEAD, rows - 1)) + first);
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

typedef struct {
    RowStep step;
    void *context;
    size_t rows, rows_per_step;
} RowLoop;

static void visit_rows(void *context, size_t index, [[maybe_unused]] int worker) {
    const RowLoop *loop = context;
    size_t end = MIN(loop->rows, (index + 1) * loop->rows_per_step);
    for (size_t row = index * loop->rows_per_step; row < end; row++)
        loop->step(loop->context, row);
}

bool for_each_row(const Matrix *matrix, Task task, RowStep step, void *context, GError **error) {
    RowLoop loop = {step, context, matrix->gene_count,
                    CELLS_PER_STEP / MAX(matrix->sample_count, 1) + 1};
    size_t steps = (loop.rows + loop.rows_per_step - 1) / loop.rows_per_step;
    return parallel_for(task, steps, visit_rows, &loop, error);
}
