#include "core/prep/overview.h"

#include <cblas.h>

#include "core/base/memory.h"
#include "core/prep/samples.h"
#include "core/prep/scale.h"
#include "core/stats/means.h"

/* LAPACK's solver for some eigenvectors of a symmetric matrix. OpenBLAS does not declare it. */
void dsyevr_(const char *job, const char *range, const char *triangle, const int *size,
             double *matrix, const int *stride, const double *low, const double *high,
             const int *first, const int *last, const double *tolerance, int *found, double *values,
             double *vectors, const int *vector_stride, int *support, double *work,
             const int *work_size, int *integer_work, const int *integer_work_size, int *status,
             size_t job_length, size_t range_length, size_t triangle_length);

/* Any smaller share of the variance is rounding error. */
static const double LEAST_SHARE = 1e-12;

typedef struct {
    Matrix *matrix;
    const SampleSummary *summaries;
    Overview *overview;
    double *squares; /* by row, about its mean */
} Inspection;

static void describe_sample(void *context, size_t sample, const Ranked *sorted, size_t present,
                            [[maybe_unused]] double *column) {
    const Inspection *work = context;
    SampleOverview *described = &work->overview->samples[sample];
    for (size_t i = 0; i < G_N_ELEMENTS(described->quartiles); i++)
        described->quartiles[i] = sorted_quantile(sorted, present, (double)i / 4);
    size_t rows = work->matrix->gene_count;
    described->missing_share = (double)(rows - present) / (double)rows;
}

/* A gap takes its row's mean, so a row with many has little variance and is not chosen. */
static void centre_row(void *context, size_t row, [[maybe_unused]] int worker) {
    const Inspection *work = context;
    double *values = matrix_row(work->matrix, row), squares = 0;
    size_t count = work->matrix->sample_count;
    for (size_t s = 0; work->overview->scale == SCALE_LINEAR && s < count; s++)
        values[s] = values[s] == 0 ? 0 : log_cpm(values[s], work->summaries[s].total);
    subtract_mean(values, count);
    for (size_t s = 0; s < count; s++) {
        values[s] = isnan(values[s]) ? 0 : values[s];
        squares += values[s] * values[s];
    }
    work->squares[row] = isnormal(squares) ? squares : NAN;
}

/* Returns the sum of squares of the rows that it keeps. */
static double keep_variable_rows(const Inspection *work) {
    size_t rows = work->matrix->gene_count;
    g_autofree Ranked *sorted = g_new(Ranked, 2 * rows);
    g_autofree bool *keep = g_new0(bool, rows);
    size_t varying = sort_present(work->squares, rows, sorted);
    double total = 0;
    for (size_t i = varying - MIN(varying, OVERVIEW_GENES); i < varying; i++) {
        keep[sorted[i].index] = true;
        total += sorted[i].value;
    }
    matrix_keep_rows(work->matrix, keep);
    return total;
}

/* The `count` largest eigenvalues, rising, and their vectors one after another. */
static bool find_eigenvectors(double *products, int size, int count, double *values,
                              double *vectors, GError **error) {
    int first = size - count + 1, work_size = 70 * size, integer_size = 10 * size, found, status;
    int support[2 * OVERVIEW_COMPONENTS];
    double unused = 0;
    g_autofree double *work = g_new(double, work_size);
    g_autofree int *integer_work = g_new(int, integer_size);
    dsyevr_("V", "I", "L", &size, products, &size, &unused, &unused, &first, &size, &unused, &found,
            values, vectors, &size, support, work, &work_size, integer_work, &integer_size, &status,
            1, 1, 1);
    return (status == 0 && found == count) ||
           fail(error, ERROR_INTERNAL, "The principal components could not be found.");
}

/* A component's sign means nothing: here its most extreme sample is positive. */
static void add_component(Overview *overview, const double *scores, int samples, double squares,
                          double total) {
    double factor = copysign(sqrt(squares) / cblas_dnrm2(samples, scores, 1),
                             scores[cblas_idamax(samples, scores, 1)]);
    for (int s = 0; s < samples; s++)
        overview->samples[s].components[overview->component_count] = factor * scores[s];
    overview->variance_explained[overview->component_count++] = fmin(1, squares / total);
}

/* From the cross-products of the genes or of the samples, whichever are fewer. */
static bool find_components(const Matrix *centred, double total, Overview *overview,
                            GError **error) {
    int genes = (int)centred->gene_count, samples = (int)centred->sample_count;
    int size = MIN(genes, samples), count = MIN(size, OVERVIEW_COMPONENTS);
    bool by_gene = genes < samples;
    g_autofree double *products = try_new(double, (size_t)size *(size_t)size, error);
    if (!products)
        return false;
    g_autofree double *values = g_new0(double, size);
    g_autofree double *vectors = g_new0(double, (size_t)size *(size_t)count);
    g_autofree double *scores = g_new0(double, samples);
    cblas_dsyrk(CblasRowMajor, CblasUpper, by_gene ? CblasNoTrans : CblasTrans, size,
                by_gene ? samples : genes, 1, centred->values, samples, 0, products, size);
    if (!find_eigenvectors(products, size, count, values, vectors, error))
        return false;
    for (int i = count - 1; i >= 0 && values[i] > LEAST_SHARE * total; i--) {
        const double *vector = vectors + (size_t)i * (size_t)size;
        if (by_gene)
            cblas_dgemv(CblasRowMajor, CblasTrans, genes, samples, 1, centred->values, samples,
                        vector, 1, 0, scores, 1);
        add_component(overview, by_gene ? scores : vector, samples, values[i], total);
    }
    return true;
}

Overview *overview_of(Matrix *matrix, Task task, GError **error) {
    g_autofree Overview *overview =
        g_malloc0(sizeof(Overview) + matrix->sample_count * sizeof(SampleOverview));
    g_autofree SampleSummary *summaries =
        settle_scale(matrix, &overview->scale, task_part(task, 0, 0.1), error);
    g_autofree double *squares = g_new0(double, matrix->gene_count);
    Inspection work = {matrix, summaries, overview, squares};
    if (!summaries ||
        !read_sorted_samples(matrix, task_part(task, 0.1, 0.5), describe_sample, &work, error) ||
        !for_each_row(matrix, task_part(task, 0.5, 0.8), centre_row, &work, error))
        return nullptr;
    double total = keep_variable_rows(&work);
    overview->genes_used = matrix->gene_count;
    if (isnormal(total) && !find_components(matrix, total, overview, error))
        return nullptr;
    return g_steal_pointer(&overview);
}
