/* The steps of BSM in their order. */
#include "core/bsm/bsm.h"

#include "core/bsm/steps.h"
#include "core/prep/prepare.h"

/* Below this many genes, a switch of one visibly moves the quantiles of the others. */
enum { SMALL_PANEL = 200 };

bool bsm_check(const Matrix *matrix, const BsmOptions *options, GError **error) {
    for (size_t g = 0; !options->uniformize && g < matrix->gene_count; g++)
        for (size_t s = 0; s < matrix->sample_count; s++) {
            double value = matrix_row(matrix, g)[s];
            if (value < 0 || value > 1)
                return fail_field(error, "uniformize",
                                  "uniformize: without it values must lie between 0 and 1, but "
                                  "gene \"%s\" has %g in sample \"%s\". Set it to true.",
                                  matrix->genes[g].name, value, matrix->samples[s]);
        }
    return true;
}

static void note_caveats(const BsmResult *result, const BsmOptions *options, Report *report) {
    if (options->uniformize && result->gene_count < SMALL_PANEL)
        report_note(report,
                    "A gene is on or off by its rank among the sample's genes, and there are only "
                    "%zu: one gene's switch moves the ranks of the others.",
                    result->gene_count);
    if (result->fit.grid_size > 1 && result->fit.best.nf == 0)
        report_note(report, "No point of the grid gives more decided stages than random values "
                            "would, so the fitted `t`, `u` and `mp` are merely the first point.");
}

BsmResult *bsm_run(Matrix *matrix, const Design *design, const BsmOptions *options, Task task,
                   Report *report, GError **error) {
    /* Ranking a value costs about as much as this many shuffles of it. */
    double ranked = options->uniformize ? 300 : 0, fitted = ranked + 100;
    double all = fitted + (double)options->permutations;
    if (!bsm_check(matrix, options, error) ||
        (options->uniformize &&
         !uniformize(matrix, task_phase(task, "ranking", 0, ranked / all), error)))
        return nullptr;

    g_autoptr(BsmResult) result = g_new0(BsmResult, 1);
    Task fitting = task_phase(task, "fitting", ranked / all, fitted / all);
    if (!fit_parameters(matrix, design, options, task_part(fitting, 0, 0.7), &result->fit, error))
        return nullptr;
    g_auto(States) states = {};
    if (!find_states(matrix, &result->fit, task_part(fitting, 0.7, 1), &states, error))
        return nullptr;

    g_auto(Rules) rules = rules_for(design, result->fit.best.mp);
    g_auto(Tally) tally = {};
    if (!tally_outcomes(&states, &rules, design, options,
                        task_phase(task, "shuffling", fitted / all, 1), &tally, error))
        return nullptr;
    assess_significance(&tally, &rules, result);
    note_caveats(result, options, report);
    return g_steal_pointer(&result);
}

void bsm_result_free(BsmResult *result) {
    if (!result)
        return;
    g_free(result->genes);
    g_free(result->profiles);
    g_free(result);
}
