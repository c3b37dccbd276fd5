/* The pair methods' choice of rows: unusable ones, those of one gene, and the most variable. */
#include "core/base/text.h"
#include "core/data/dates.h"
#include "core/prep/prepare_steps.h"
#include "core/stats/ranks.h"

typedef enum { USABLE, TOO_SPARSE, TOO_REPETITIVE, VERDICTS } Verdict;

typedef struct {
    Verdict verdict;
    size_t stage;
} Judgement;

typedef struct {
    const Matrix *matrix;
    const Design *design;
    double max_missing;
    Judgement *judgements;
} Screening;

/* Whether one value fills more than a third, rounded up. At most two can, and Misra and Gries's
 * vote finds them in one pass. */
static bool is_repetitive(const double *values, size_t count) {
    double leaders[2] = {NAN, NAN};
    size_t votes[2] = {}, found[2] = {};
    for (size_t i = 0; i < count; i++) {
        size_t place = values[i] == leaders[0] ? 0 : values[i] == leaders[1] ? 1 : votes[0] > 0;
        if (values[i] == leaders[place] || votes[place] == 0) {
            leaders[place] = values[i];
            votes[place]++;
        } else {
            votes[0]--;
            votes[1]--;
        }
    }
    for (size_t i = 0; i < count; i++) {
        found[0] += values[i] == leaders[0];
        found[1] += values[i] == leaders[1];
    }
    return MAX(found[0], found[1]) > (count + 2) / 3;
}

static void judge_row(void *context, size_t row, [[maybe_unused]] int worker) {
    const Screening *screening = context;
    const Design *design = screening->design;
    for (size_t k = 0; k < design->stage_count; k++) {
        const double *values = matrix_row(screening->matrix, row) + design->stage_starts[k];
        size_t size = design->stage_sizes[k], missing = 0;
        for (size_t i = 0; i < size; i++)
            missing += isnan(values[i]) != 0;
        bool sparse = missing == size || (double)missing / (double)size > screening->max_missing;
        if (sparse || is_repetitive(values, size)) {
            screening->judgements[row] = (Judgement){sparse ? TOO_SPARSE : TOO_REPETITIVE, k};
            return;
        }
    }
}

bool *find_usable_rows(const Matrix *matrix, const Design *design, double max_missing, Task task,
                       Report *report, GError **error) {
    static const char *const faults[] = {
        [TOO_SPARSE] = "more than `max_missing` of the values are missing",
        [TOO_REPETITIVE] = "one value fills more than a third of the samples",
    };
    g_autofree Judgement *judgements = g_new0(Judgement, matrix->gene_count);
    Screening screening = {matrix, design, max_missing, judgements};
    if (!for_each_row(matrix, task, judge_row, &screening, error))
        return nullptr;
    g_autofree bool *usable = g_new(bool, matrix->gene_count);
    size_t counts[VERDICTS] = {};
    for (size_t g = 0; g < matrix->gene_count; g++) {
        counts[judgements[g].verdict]++;
        usable[g] = judgements[g].verdict == USABLE;
        if (usable[g])
            continue;
        g_autofree char *reason =
            g_strdup_printf("%s in stage \"%s\"", faults[judgements[g].verdict],
                            design->stage_names[judgements[g].stage]);
        report_exclude(report, "gene", matrix->genes[g].name, reason);
    }
    if (counts[USABLE] == 0) {
        fail(error, ERROR_INVALID,
             "No gene can be correlated: in some stage, for %zu of them %s, and for %zu %s. Gene "
             "pairs need measurements that differ from sample to sample.",
             counts[TOO_SPARSE], faults[TOO_SPARSE], counts[TOO_REPETITIVE],
             faults[TOO_REPETITIVE]);
        return nullptr;
    }
    for (Verdict verdict = TOO_SPARSE; verdict < VERDICTS; verdict++)
        if (counts[verdict])
            report_note(report, "Left out %zu gene%s where, in a stage, %s.", counts[verdict],
                        plural(counts[verdict]), faults[verdict]);
    return g_steal_pointer(&usable);
}

/* Replaces row `first` by the mean of the present values along its chain, which ends at 0. */
static void average_chain(Matrix *matrix, size_t first, const size_t *next) {
    for (size_t s = 0; s < matrix->sample_count; s++) {
        double sum = 0, present = 0;
        size_t row = first;
        do {
            double value = matrix_row(matrix, row)[s];
            sum += isnan(value) ? 0 : value;
            present += !isnan(value);
            row = next[row];
        } while (row);
        matrix_row(matrix, first)[s] = present > 0 ? sum / present : NAN;
    }
}

void collapse_rows(Matrix *matrix, Collapse collapse, Report *report) {
    if (collapse == COLLAPSE_NONE)
        return;
    size_t count = matrix->gene_count;
    const char *shared = collapse == COLLAPSE_ID ? "id" : "symbol";
    g_autoptr(GHashTable) firsts = g_hash_table_new(g_str_hash, g_str_equal);
    g_autofree size_t *next = g_new0(size_t, count);
    g_autofree size_t *last = g_new0(size_t, count);
    g_autofree bool *keep = g_new0(bool, count);
    for (size_t g = 0; g < count; g++) {
        const Gene *gene = &matrix->genes[g];
        const char *key = collapse == COLLAPSE_ID ? gene->id : gene_symbol_or_id(gene);
        void *place = nullptr;
        keep[g] =
            !g_hash_table_lookup_extended(firsts, key, nullptr, &place) || looks_like_date(key);
        if (keep[g]) {
            g_hash_table_insert(firsts, (void *)key, GSIZE_TO_POINTER(g));
            last[g] = g;
            continue;
        }
        size_t first = GPOINTER_TO_SIZE(place);
        next[last[first]] = g;
        last[first] = g;
        g_autofree char *reason = g_strdup_printf("averaged into %s, which has the same %s",
                                                  matrix->genes[first].name, shared);
        report_exclude(report, "gene", gene->name, reason);
    }
    for (size_t g = 0; g < count; g++)
        if (keep[g] && next[g])
            average_chain(matrix, g, next);
    matrix_keep_rows(matrix, keep);
    if (matrix->gene_count < count)
        report_note(report, "Rows with the same %s were averaged: %zu rows became %zu.", shared,
                    count, matrix->gene_count);
}

static double variance(const double *values, size_t count) {
    double mean = 0, squares = 0;
    for (size_t i = 0; i < count; i++)
        mean += values[i];
    mean /= (double)count;
    for (size_t i = 0; i < count; i++)
        squares += (values[i] - mean) * (values[i] - mean);
    return squares / (double)(count - 1);
}

void keep_most_variable(Matrix *matrix, const Design *design, size_t count, Report *report) {
    size_t rows = matrix->gene_count;
    if (count == 0 || count >= rows)
        return;
    g_autofree double *negated = g_new0(double, rows);
    for (size_t g = 0; g < rows; g++)
        for (size_t k = 0; k < design->stage_count; k++)
            negated[g] -=
                variance(matrix_row(matrix, g) + design->stage_starts[k], design->stage_sizes[k]);
    g_autofree Ranked *sorted = g_new(Ranked, 2 * rows);
    g_autofree bool *keep = g_new0(bool, rows);
    size_t ranked = sort_present(negated, rows, sorted);
    for (size_t i = 0; i < MIN(count, ranked); i++)
        keep[sorted[i].index] = true;
    for (size_t g = 0; g < rows; g++)
        if (!keep[g])
            report_exclude(report, "gene", matrix->genes[g].name, "not among `top_variable`");
    matrix_keep_rows(matrix, keep);
    report_note(report, "Kept the %zu most variable of %zu genes.", matrix->gene_count, rows);
}
