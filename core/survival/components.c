#include "core/survival/components.h"

#include <cblas.h>
#include <math.h>

#include "core/base/memory.h"

/* LAPACK's singular value decomposition, which OpenBLAS holds but does not declare. */
void dgesdd_(const char *job, const int *rows, const int *columns, double *matrix,
             const int *stride, double *values, double *left, const int *left_stride, double *right,
             const int *right_stride, double *work, const int *work_size, int *integer_work,
             int *status, size_t job_length);

/* Of a component of standardised variables: any less is rounding error. */
static const double least_variance = 1e-12;

void components_remove(const Components *known, double *columns, size_t width) {
    if (!known || known->count == 0 || width == 0)
        return;
    int patients = (int)known->patient_count, count = (int)known->count;
    g_autofree double *slopes = g_new(double, known->count *width);
    cblas_dgemm(CblasRowMajor, CblasTrans, CblasNoTrans, count, width, patients, 1, known->scores,
                count, columns, width, 0, slopes, width);
    for (size_t k = 0; k < known->count; k++)
        cblas_dscal(width, 1 / (known->variances[k] * patients), slopes + k * width, 1);
    cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, patients, width, count, -1,
                known->scores, count, slopes, width, 1, columns, width);
}

/* Returns the factor that it applied: 0 for a constant. */
static double standardise(const double *values, size_t count, double *column, size_t stride) {
    double mean = 0, present = 0, squares = 0;
    for (size_t i = 0; i < count; i++)
        if (!isnan(values[i]))
            mean += (values[i] - mean) / ++present;
    for (size_t i = 0; i < count; i++)
        squares += isnan(values[i]) ? 0 : (values[i] - mean) * (values[i] - mean);
    double factor = squares > 0 ? sqrt((double)(count - 1) / squares) : 0;
    for (size_t i = 0; i < count; i++)
        column[i * stride] = isnan(values[i]) ? 0 : (values[i] - mean) * factor;
    return factor;
}

/* LAPACK reads our rows as its columns, so its left vectors are the variables'. */
static bool decompose(double *table, int variables, int patients, double *values,
                      double *by_component, double *by_patient, GError **error) {
    int rank = MIN(variables, patients), ask = -1, status = 0;
    g_autofree int *integer_work = g_new(int, 8 * (size_t)rank);
    double wanted = 0;
    dgesdd_("S", &variables, &patients, table, &variables, values, by_component, &variables,
            by_patient, &rank, &wanted, &ask, integer_work, &status, 1);
    int size = (int)wanted;
    g_autofree double *work = try_new(double, size, error);
    if (!work)
        return false;
    dgesdd_("S", &variables, &patients, table, &variables, values, by_component, &variables,
            by_patient, &rank, work, &size, integer_work, &status, 1);
    return status == 0 || fail(error, ERROR_INTERNAL, "The genes' components could not be found.");
}

Components *components_new(const double *values, size_t patient_count, const size_t *rows,
                           size_t variable_count, const Components *known, GError **error) {
    size_t rank = MIN(variable_count, patient_count);
    g_autoptr(Components) result = g_rc_box_new(Components);
    *result = (Components){.patient_count = patient_count, .variances = g_new0(double, rank + 1)};
    result->scores = try_new(double, patient_count *rank + 1, error);
    result->loadings = try_new(double, variable_count *rank + 1, error);
    g_autofree double *axes = try_new(double, variable_count *rank + 1, error);
    g_autofree double *table = try_new(double, patient_count *variable_count + 1, error);
    if (!table)
        return nullptr;
    if (rank == 0)
        return g_steal_pointer(&result);

    g_autofree double *factors = g_new(double, variable_count), *sizes = g_new(double, rank);
    for (size_t v = 0; v < variable_count; v++)
        factors[v] = standardise(values + (rows ? rows[v] : v) * patient_count, patient_count,
                                 table + v, variable_count);
    components_remove(known, table, variable_count);
    if (!decompose(table, (int)variable_count, (int)patient_count, sizes, axes, result->scores,
                   error))
        return nullptr;

    size_t count = 0;
    for (; count < rank; count++) {
        result->variances[count] = sizes[count] * sizes[count] / (double)patient_count;
        if (result->variances[count] < least_variance)
            break;
    }
    result->count = count;
    for (size_t i = 0; i < patient_count; i++)
        for (size_t k = 0; k < count; k++)
            result->scores[i * count + k] = result->scores[i * rank + k] * sizes[k];
    for (size_t v = 0; v < variable_count; v++)
        for (size_t k = 0; k < count; k++)
            result->loadings[v * count + k] = axes[k * variable_count + v] * factors[v];
    return g_steal_pointer(&result);
}

static void components_clear(void *box) {
    Components *components = box;
    g_free(components->scores);
    g_free(components->variances);
    g_free(components->loadings);
}

void components_free(Components *components) {
    if (components)
        g_rc_box_release_full(components, components_clear);
}
