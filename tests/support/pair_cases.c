#include "tests/support/check.h"

#include "tests/support/pair_cases.h"

#include "core/rivals/daga.h"
#include "core/rivals/ecf.h"
#include "core/rivals/fisher.h"
#include "core/sig/sig.h"

Staged noise_study(size_t gene_count, size_t early, size_t late, Random *random) {
    Staged study = {design_from_sizes((size_t[]){early, late}, 2),
                    named_matrix(gene_count, early + late, nullptr)};
    for (size_t i = 0; i < gene_count * (early + late); i++)
        study.matrix->values[i] = random_normal(random);
    return study;
}

void add_factor(Staged *study, const double *factor, size_t every, double strength,
                Random *random) {
    for (size_t gene = 0; gene < study->matrix->gene_count; gene += every) {
        double loading = strength * random_normal(random);
        for (size_t s = 0; s < study->matrix->sample_count; s++)
            matrix_row(study->matrix, gene)[s] += loading * factor[s];
    }
}

void add_hubs(Staged *study, size_t every, double strength, Random *random) {
    g_autofree double *factor = g_new(double, study->matrix->sample_count);
    for (size_t s = 0; s < study->matrix->sample_count; s++)
        factor[s] = random_normal(random);
    add_factor(study, factor, every, strength, random);
}

void make_awkward(Staged *study, Random *random) {
    size_t count = study->matrix->sample_count, early = study->design->stage_sizes[EARLY];
    for (size_t gene = 1; gene < study->matrix->gene_count; gene++) {
        double *row = matrix_row(study->matrix, gene);
        const double *previous = matrix_row(study->matrix, gene - 1);
        size_t kind = random_below(random, 16), odd = random_below(random, MIN(count, 6));
        for (size_t s = 0; s < count; s++) {
            const double kinds[] = {
                s == odd ? 1e4 : row[s],
                s / 2 == odd / 2 ? 50 + row[s] : row[s],
                tan(1.5 * tanh(row[s])),
                1000 + 1e-11 * row[s],
                7,
                s < early ? 0.1 : row[s],
                row[s] > 0.8 ? row[s] : 0,
                s % 2 ? 1 : -1,
                round(row[s]),
                s < early ? previous[s] : -previous[s],
                1e-200 * row[s],
                s < early ? row[s] : 1e6 + 1e3 * row[s],
            };
            if (kind < G_N_ELEMENTS(kinds))
                row[s] = kinds[kind];
        }
    }
}

PairData *study_data(const Staged *study, Correlation correlation, const Kernel *kernel) {
    g_autoptr(GError) error = nullptr;
    PairData *data =
        pair_data_new(study->matrix, study->design, correlation, kernel, (Task){}, &error);
    assert_ok(data, error);
    return data;
}

Found run_pairs(const Staged *study, PairJob job) {
    g_autoptr(PairData) data = study_data(study, job.correlation, job.kernel);
    g_autoptr(Control) control = control_new(job.threads);
    g_autoptr(GError) error = nullptr;
    g_autofree Null *nulls = nullptr;
    SearchOptions *options = &job.options;
    options->alpha = options->alpha ? options->alpha : 0.05;
    options->max_pairs = options->max_pairs ? options->max_pairs : 1000000;
    Task task = task_whole(control);
    Found found;
    DagaStatistic daga;
    assert_ok(job.method == SIG
                  ? sig_run(data, &(SigOptions){1, NAN}, options, task, &found, &nulls, &error)
              : job.method == FISHER ? fisher_run(data, options, task, &found, &error)
              : job.method == ECF    ? ecf_run(data, options, task, &found, &error)
                                     : daga_run(data, options, task, &found, &daga, &error),
              error);
    return found;
}
