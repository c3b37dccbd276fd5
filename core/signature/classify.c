#include "core/signature/classify.h"

#include "core/signature/search.h"
#include "core/stats/folds.h"

enum { FEWEST_TO_LEARN_FROM = 2 };

/* The samples that are not held out, in folds of their own. */
typedef struct {
    size_t *positions, *folds;
    Split split;
} Folding;

static void folding_clear(Folding *folding) {
    g_free(folding->positions);
    g_free(folding->folds);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Folding, folding_clear)

static Folding fold_samples(const Design *design, const ClassifyOptions *options,
                            const bool *held_out, uint64_t stream) {
    size_t all = design->sample_count, count = 0;
    size_t *positions = g_new(size_t, all), *folds = g_new(size_t, all);
    g_autofree size_t *stages = g_new(size_t, all), *groups = g_new(size_t, all);
    g_autofree size_t *group_of = g_new0(size_t, all); /* by patient, plus one */
    for (size_t p = 0; p < all; p++) {
        if (held_out && held_out[p])
            continue;
        size_t *group = &group_of[options->patients ? options->patients[p] : p];
        *group = *group ? *group : count + 1;
        groups[count] = *group - 1;
        stages[count] = design_stage_of(design, p);
        positions[count++] = p;
    }
    Random random = random_stream(options->seed, stream);
    assign_folds(count, stages, groups, options->fold_count, &random, folds);
    return (Folding){positions, folds, {count, options->fold_count, positions, folds}};
}

bool classify_check(const Design *design, const ClassifyOptions *options, GError **error) {
    g_auto(Folding) outer = fold_samples(design, options, nullptr, 0);
    for (size_t k = 0; k < design->stage_count; k++) {
        g_autofree size_t *held = g_new0(size_t, options->fold_count);
        for (size_t p = design->stage_starts[k]; p < design->stage_starts[k + 1]; p++)
            if (design->stage_sizes[k] - ++held[outer.folds[p]] < FEWEST_TO_LEARN_FROM)
                return fail_field(
                    error, "folds",
                    "Holding out a fold leaves stage \"%s\" with fewer than %d "
                    "samples to learn from. Use more folds, or merge the stage with a "
                    "neighbour in the earlier job.",
                    design->stage_names[k], FEWEST_TO_LEARN_FROM);
    }
    return true;
}

typedef struct {
    const Matrix *matrix;
    const Design *design;
    GeneChooser chooser;
    const ClassifyOptions *options;
} Problem;

/* The signature's rows, chosen without the samples that are held out. */
static GArray *learn_signature(const Problem *problem, const bool *held_out, uint64_t stream,
                               Task task, GError **error) {
    size_t size = problem->options->size;
    g_autoptr(GArray) rows = problem->chooser.choose(problem->chooser.context, held_out,
                                                     task_part(task, 0, size ? 0.5 : 1), error);
    if (!rows || size == 0 || size >= rows->len)
        return g_steal_pointer(&rows);
    g_auto(Folding) inner = fold_samples(problem->design, problem->options, held_out, stream);
    g_autoptr(Distances) distances =
        distances_new(problem->matrix, problem->design, rows, inner.split, error);
    g_autofree size_t *best = g_new(size_t, size);
    if (!distances || !search_signature(distances, size, problem->options->seed + stream + 1,
                                        task_part(task, 0.5, 1), best, error))
        return nullptr;
    for (size_t i = 0; i < size; i++)
        g_array_index(rows, size_t, i) = g_array_index(rows, size_t, best[i]);
    return g_array_set_size(g_steal_pointer(&rows), size);
}

/* Predicts the stage of each sample that is held out, or of all, from the other folds. */
static bool predict(const Problem *problem, const GArray *rows, Split split, const bool *held_out,
                    size_t *predicted, GError **error) {
    g_autoptr(Distances) distances =
        distances_new(problem->matrix, problem->design, rows, split, error);
    if (!distances)
        return false;
    g_autofree size_t *genes = g_new(size_t, rows->len);
    g_autofree float *sums = g_new(float, split.count * problem->design->stage_count);
    for (size_t i = 0; i < rows->len; i++)
        genes[i] = i;
    distances_sum(distances, genes, rows->len, sums);
    for (size_t p = 0; p < split.count; p++)
        if (!held_out || held_out[p])
            predicted[p] = nearest_stage(distances, sums, p);
    return true;
}

static void measure(const Design *design, const size_t *apparent, Classification *result) {
    size_t right = 0, apparently_right = 0, largest = 0;
    for (size_t k = 0; k < design->stage_count; k++) {
        size_t right_in_stage = 0;
        for (size_t p = design->stage_starts[k]; p < design->stage_starts[k + 1]; p++) {
            right_in_stage += result->predicted[p] == k;
            apparently_right += apparent[p] == k;
        }
        right += right_in_stage;
        largest = MAX(largest, design->stage_sizes[k]);
        result->balanced_accuracy += (double)right_in_stage / (double)design->stage_sizes[k];
    }
    result->balanced_accuracy /= (double)design->stage_count;
    result->accuracy = (double)right / (double)design->sample_count;
    result->apparent_accuracy = (double)apparently_right / (double)design->sample_count;
    result->majority_rate = (double)largest / (double)design->sample_count;
}

Classification *classify(const Matrix *matrix, const Design *design, GeneChooser chooser,
                         const ClassifyOptions *options, Task task, GError **error) {
    if (!classify_check(design, options, error))
        return nullptr;
    Problem problem = {matrix, design, chooser, options};
    size_t samples = design->sample_count;
    double share = 1 / (double)(options->fold_count + 1);
    g_auto(Folding) outer = fold_samples(design, options, nullptr, 0);
    g_autoptr(Classification) result = g_new(Classification, 1);
    *result = (Classification){
        .folds = g_memdup2(outer.folds, samples * sizeof(size_t)),
        .predicted = g_new0(size_t, samples),
        .signature = learn_signature(&problem, nullptr, 0, task_part(task, 0, share), error),
        .times_chosen = g_new0(size_t, matrix->gene_count),
    };
    g_autofree size_t *apparent = g_new0(size_t, samples);
    if (!result->signature ||
        !predict(&problem, result->signature, outer.split, nullptr, apparent, error))
        return nullptr;

    g_autofree bool *held_out = g_new(bool, samples);
    for (size_t fold = 0; fold < options->fold_count; fold++) {
        for (size_t p = 0; p < samples; p++)
            held_out[p] = outer.folds[p] == fold;
        Task part = task_part(task, share * (double)(fold + 1), share * (double)(fold + 2));
        g_autoptr(GArray) rows = learn_signature(&problem, held_out, fold + 1, part, error);
        if (!rows || !predict(&problem, rows, outer.split, held_out, result->predicted, error))
            return nullptr;
        for (size_t i = 0; i < rows->len; i++)
            result->times_chosen[g_array_index(rows, size_t, i)]++;
    }
    measure(design, apparent, result);
    return g_steal_pointer(&result);
}

void classification_free(Classification *result) {
    if (!result)
        return;
    g_free(result->folds);
    g_free(result->predicted);
    g_clear_pointer(&result->signature, g_array_unref);
    g_free(result->times_chosen);
    g_free(result);
}
