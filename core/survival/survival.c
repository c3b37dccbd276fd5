/* Out-of-fold scores are not independent: each patient's outcome shapes the others' scores. The
 * textbook log-rank p-value of their groups is therefore too small too often. Here the whole
 * cross-validation, the choice of the penalty included, is repeated on shuffled outcomes. */
#include "core/survival/survival.h"

#include <cblas.h>
#include <math.h>
#include <string.h>

#include "core/base/memory.h"
#include "core/stats/folds.h"
#include "core/stats/ranks.h"
#include "core/survival/fold_genes.h"
#include "core/survival/ridge.h"

/* Shuffling stops once this many have done as well as the data (Besag and Clifford 1991). */
enum { ENOUGH_REACHED = 50, SHUFFLES_PER_ROUND = 64 };

/* The folds and the genes stay with the expression profiles; the covariates with the outcomes. */
typedef struct {
    Outcomes outcomes;
    double penalty;
    uint64_t seed;
    Task task;
    Components *covariates;
    Components *genes[SURVIVAL_FOLDS + 1]; /* as chosen without each fold, and on all patients */
    size_t *folds, *ridge_folds;
    size_t room; /* for one model's terms */
    double *
        terms; /* by worker three times the room: for the terms, the profiles and the rough terms */
    size_t first_shuffle;
    double shuffled_z[SHUFFLES_PER_ROUND];
} Analysis;

static void analysis_clear(Analysis *analysis) {
    components_free(analysis->covariates);
    for (size_t fold = 0; fold <= ALL_PATIENTS; fold++)
        components_free(analysis->genes[fold]);
    g_free(analysis->folds);
    g_free(analysis->ridge_folds);
    g_free(analysis->terms);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Analysis, analysis_clear)

/* The genes' components, in rows that go with the outcomes. */
typedef struct {
    const double *values;
    const size_t *rows; /* by outcome; nullptr where the rows are in that order */
} Profiles;

/* Shuffled genes must be as unrelated to the covariates as the real ones were made. */
static Profiles take_profiles(const Components *genes, const Components *known, const size_t *order,
                              double *room) {
    if (known->count == 0)
        return (Profiles){genes->scores, order};
    for (size_t i = 0; i < genes->patient_count; i++)
        memcpy(room + i * genes->count, genes->scores + order[i] * genes->count,
               genes->count * sizeof(double));
    components_remove(known, room, genes->count);
    return (Profiles){room};
}

/* Fits without one fold, giving outcome i the profile order[i]. Fills `weights`, one for each of
 * the genes' components, and the genes' share of every patient's score. Returns the penalty. */
static double fit_without(const Analysis *analysis, size_t fold, const size_t *order, int worker,
                          double *weights, double *scores) {
    const Components *known = analysis->covariates, *genes = analysis->genes[fold];
    size_t count = analysis->outcomes.count, term_count = known->count + genes->count;
    memset(scores, 0, count * sizeof *scores);
    if (genes->count == 0)
        return 0;
    double *terms = (double *)cache_aligned(analysis->terms) + 3 * analysis->room * (size_t)worker;
    Profiles profiles = take_profiles(genes, known, order, terms + analysis->room);
    g_autofree double *variances = g_new(double, term_count), *times = g_new(double, count);
    g_autofree size_t *ridge_folds = g_new(size_t, count);
    g_autofree bool *events = g_new(bool, count);
    memcpy(variances, known->variances, known->count * sizeof(double));
    memcpy(variances + known->count, genes->variances, genes->count * sizeof(double));
    size_t used = 0;
    for (size_t i = 0; i < count; i++) {
        if (analysis->folds[order[i]] == fold)
            continue;
        double *row = terms + used * term_count;
        memcpy(row, known->scores + i * known->count, known->count * sizeof(double));
        memcpy(row + known->count,
               profiles.values + (profiles.rows ? profiles.rows[i] : i) * genes->count,
               genes->count * sizeof(double));
        times[used] = analysis->outcomes.times[i];
        events[used] = analysis->outcomes.events[i];
        ridge_folds[used++] = analysis->ridge_folds[order[i]];
    }

    CoxModel model = {{used, times, events}, term_count, known->count, terms, variances};
    double penalty = analysis->penalty;
    if (isnan(penalty))
        penalty = choose_penalty(&model, ridge_folds, (float *)(terms + 2 * analysis->room),
                                 analysis->task);
    g_autoptr(CoxFit) fit = cox_fit_new(&model, nullptr);
    cox_maximize(&fit, 1, penalty, fold == ALL_PATIENTS ? COX_EXACT : COX_ROUGH * COX_ROUGH);
    const double *own = fit->coefficients + known->count;
    g_autofree double *by_row = g_new(double, count);
    cblas_dgemv(CblasRowMajor, CblasNoTrans, count, genes->count, 1, profiles.values, genes->count,
                own, 1, 0, by_row, 1);
    for (size_t i = 0; i < count; i++)
        scores[i] = by_row[profiles.rows ? profiles.rows[i] : i];
    if (weights)
        memcpy(weights, own, genes->count * sizeof(double));
    return penalty;
}

/* Returns the log-rank statistic of the two risk groups. */
static double cross_validate(const Analysis *analysis, const size_t *order, int worker,
                             double *scores, bool *high) {
    size_t count = analysis->outcomes.count;
    g_autofree double *fitted = g_new(double, count);
    for (size_t fold = 0; fold < SURVIVAL_FOLDS; fold++) {
        fit_without(analysis, fold, order, worker, nullptr, fitted);
        /* Each fold has its own penalty, and so its own scale. */
        double spread = cblas_dnrm2(count, fitted, 1) / sqrt((double)count - 1);
        for (size_t i = 0; i < count; i++)
            if (analysis->folds[order[i]] == fold)
                scores[i] = spread > 0 ? fitted[i] / spread : 0;
    }
    g_autofree Ranked *sorted = g_new(Ranked, 2 * count);
    double median = sorted_quantile(sorted, sort_present(scores, count, sorted), 0.5);
    for (size_t i = 0; i < count; i++)
        high[i] = scores[i] > median;
    return logrank_z(analysis->outcomes, high);
}

static size_t *unshuffled(size_t count) {
    size_t *order = g_new0(size_t, count);
    for (size_t i = 0; i < count; i++)
        order[i] = i;
    return order;
}

static void validate_shuffle(void *context, size_t index, int worker) {
    Analysis *analysis = context;
    size_t count = analysis->outcomes.count;
    g_autofree size_t *order = unshuffled(count);
    g_autofree double *scores = g_new0(double, count);
    g_autofree bool *high = g_new(bool, count);
    Random random = random_stream(analysis->seed, 1 + analysis->first_shuffle + index);
    random_shuffle(&random, order, count);
    analysis->shuffled_z[index] = cross_validate(analysis, order, worker, scores, high);
}

static bool permutation_p(Analysis *analysis, size_t permutations, Task task, Survival *result,
                          GError **error) {
    size_t reached = 0;
    while (result->shuffles < permutations && reached < ENOUGH_REACHED) {
        size_t first = analysis->first_shuffle = result->shuffles;
        size_t round = MIN(SHUFFLES_PER_ROUND, permutations - first);
        Task part = task_part(task, (double)first / (double)permutations,
                              (double)(first + round) / (double)permutations);
        if (!parallel_for(part, round, validate_shuffle, analysis, error))
            return false;
        for (size_t i = 0; i < round && reached < ENOUGH_REACHED; i++, result->shuffles++)
            reached += analysis->shuffled_z[i] >= result->logrank_z - 1e-9;
    }
    double own = reached < ENOUGH_REACHED;
    result->logrank_p = ((double)reached + own) / ((double)result->shuffles + own);
    return task_continues(task, error);
}

static bool settle_penalty(Analysis *analysis, size_t genes, size_t events, GError **error) {
    if (analysis->genes[ALL_PATIENTS]->count == 0)
        return fail_field(error, "genes",
                          "None of the signature's genes varies among these patients%s. Choose "
                          "other genes.",
                          analysis->covariates->count ? ", once the covariates are allowed for"
                                                      : "");
    if (analysis->penalty == 0 && 2 * genes > events)
        return fail_field(error, "penalty",
                          "penalty: %zu genes cannot be fitted to %zu events without one. Leave "
                          "`penalty` out to have it chosen.",
                          genes, events);
    if (isnan(analysis->penalty) && events >= EVENTS_PER_FREE_GENE * genes)
        analysis->penalty = 0;
    return true;
}

static void fit_all_patients(const Analysis *analysis, const size_t *order, Survival *result) {
    const Components *genes = analysis->genes[ALL_PATIENTS];
    g_autofree double *weights = g_new(double, genes->count);
    result->penalty = fit_without(analysis, ALL_PATIENTS, order, 0, weights, result->scores);
    result->coefficients = g_new0(double, result->signature->len);
    cblas_dgemv(CblasRowMajor, CblasNoTrans, result->signature->len, genes->count, 1,
                genes->loadings, genes->count, weights, 1, 0, result->coefficients, 1);
}

Survival *survival_analyse(const Matrix *matrix, const Cohort *cohort, GeneChooser chooser,
                           const SurvivalOptions *options, Task task, GError **error) {
    size_t count = cohort->outcomes.count;
    g_auto(Analysis) analysis = {.outcomes = cohort->outcomes,
                                 .penalty = options->penalty,
                                 .seed = options->seed,
                                 .task = task,
                                 .folds = g_new(size_t, count),
                                 .ridge_folds = g_new(size_t, count)};
    /* The folds ignore the outcomes, or shuffled outcomes would not be on equal terms. */
    Random random = random_stream(options->seed, 0);
    assign_folds(count, nullptr, nullptr, SURVIVAL_FOLDS, &random, analysis.folds);
    assign_folds(count, analysis.folds, nullptr, RIDGE_FOLDS, &random, analysis.ridge_folds);
    analysis.covariates = components_new(cohort->design->covariates, count, nullptr,
                                         cohort->design->covariate_count, nullptr, error);
    if (!analysis.covariates)
        return nullptr;

    g_autoptr(Survival) result = g_new(Survival, 1);
    *result = (Survival){.scores = g_new0(double, count), .high = g_new(bool, count)};
    result->signature =
        choose_fold_genes(matrix, analysis.folds, chooser, analysis.covariates, analysis.genes,
                          task_phase(task, "choosing genes", 0, 0.3), error);
    if (!result->signature ||
        !settle_penalty(&analysis, result->signature->len, cohort->event_count, error))
        return nullptr;
    for (size_t fold = 0; fold <= ALL_PATIENTS; fold++)
        analysis.room =
            MAX(analysis.room, padded_width(rough_room(count, analysis.covariates->count +
                                                                  analysis.genes[fold]->count)));
    analysis.terms =
        try_new(double, 3 * analysis.room * (size_t)task_threads(task) + CACHE_LINE, error);
    if (!analysis.terms)
        return nullptr;

    g_autofree size_t *order = unshuffled(count);
    fit_all_patients(&analysis, order, result);
    result->logrank_z = cross_validate(&analysis, order, 0, result->scores, result->high);
    result->concordance = concordance(cohort->outcomes, result->scores);
    result->hazard_ratio = hazard_ratio(cohort->outcomes, result->high);
    if (!permutation_p(&analysis, options->permutations,
                       task_phase(task, "shuffling outcomes", 0.3, 1), result, error))
        return nullptr;
    return g_steal_pointer(&result);
}

void survival_free(Survival *result) {
    if (!result)
        return;
    g_clear_pointer(&result->signature, g_array_unref);
    g_free(result->coefficients);
    g_free(result->scores);
    g_free(result->high);
    g_free(result);
}
