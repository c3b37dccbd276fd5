#include "core/sets/pathways.h"

#include "server/methods/annotated.h"

static const Parameter pathways_parameters[] = {
    {"job", PARAMETER_JOB, "The job whose pairs to look up.", .choices = NAMES(PAIR_METHODS),
     .required = true, .basic = true},
    GENE_SETS_PARAMETER,
    TOP_PARAMETER,
    {"permutations", PARAMETER_INTEGER, "The shuffles of gene names that give the p-values.",
     "10000", 1, 1e6},
    {"fdr", PARAMETER_NUMBER, "The share of false discoveries to accept among the pathways.", "0.1",
     0, 1},
    {},
};

static const ResultTable sets_table = {
    "sets",
    "pathways_sets",
    "The sets with at least two tested genes, by rising p.",
    (const Column[]){
        {"set", COLUMN_TEXT, "The set's name."},
        {"hits", COLUMN_INTEGER, "The pairs whose genes are both in it."},
        {"pes", COLUMN_NUMBER,
         "How unevenly those pairs lie among all, ranked by score; 0 for none."},
        {"p", COLUMN_NUMBER, "The chance of so high a PES with the genes' names shuffled."},
        {"q", COLUMN_NUMBER, "The share of false discoveries to expect down to this set."},
        {"size", COLUMN_INTEGER, "Its genes among those that the job tested."},
        {"expected", COLUMN_NUMBER, "The hits that a random set of its size has on average."},
        {},
    },
};

static const Column pathways_summary[] = {
    {"tp", COLUMN_INTEGER, "The pairs whose genes share a set."},
    {"fp", COLUMN_INTEGER, "The pairs whose genes are both in some set, but share none."},
    {"undetermined", COLUMN_INTEGER, "The pairs with a gene that is in no set."},
    {"tpr", COLUMN_NUMBER, "tp / (tp + fp)."},
    {"tpr_background", COLUMN_NUMBER, "The same rate among all pairs of the tested genes."},
    {"pes_mean", COLUMN_NUMBER, "The mean PES of the sets that hold a pair."},
    {"significant", COLUMN_INTEGER, "The sets with q at most fdr."},
    {},
};

static bool plan_pathways(Run *run, Estimate *estimate, GError **error) {
    g_autoptr(Run) job = run_open_earlier(run, run_text(run, "job"), error);
    double pairs = job ? (double)findings_count(run, job, error) : 0;
    if (pairs == 0)
        return false;
    *estimate = (Estimate){0.3 + run_number(run, "permutations") * (2e-5 + 3e-9 * pairs),
                           1e8 + 32 * pairs + 16.0 * run->gene_count * run->sheet->sample_count};
    return check_collection(run, error);
}

static void add_sets(Run *run, const GArray *scores, double pairs, double symbols) {
    double total = 0, scored = 0, significant = 0, fdr = run_number(run, "fdr");
    for (size_t i = 0; i < scores->len; i++) {
        const PathwayScore *score = &g_array_index(scores, PathwayScore, i);
        double size = (double)score->set->size;
        total += score->pes;
        scored += score->hits > 0;
        significant += score->q <= fdr;
        run_add_row(run, &sets_table, text_cell(score->set->name), number_cell(score->hits),
                    number_cell(score->pes), number_cell(score->p), number_cell(score->q),
                    number_cell(size),
                    number_cell(pairs * size * (size - 1) / (symbols * (symbols - 1))));
    }
    run_summarize(run, "pes_mean", number_cell(total / scored));
    run_summarize(run, "significant", number_cell(significant));
}

/* Probes of one gene share every set, and often gain or lose their correlation together. */
static void note_twin_rows(Run *run, const Annotation *annotation, const GArray *pairs) {
    size_t twins = 0;
    for (size_t i = 0; i < pairs->len; i++) {
        Item pair = g_array_index(pairs, Item, i);
        size_t symbol = annotation->symbol_of[pair.a];
        twins += annotation->annotated[symbol] && symbol == annotation->symbol_of[pair.b];
    }
    if (twins > 0)
        report_note(
            run->report,
            "In %zu of the pairs that count in tp, both rows are the same gene, which "
            "flatters tpr and the hits. A pair job with `collapse` symbol has no such pair.",
            twins);
}

static bool run_pathways(Run *run, GError **error) {
    g_auto(Annotated) input = {};
    if (!annotated_read(run, nullptr, &input, error))
        return false;
    const GArray *pairs = input.findings->items;
    Relatedness related;
    if (!count_related(input.annotation, input.findings->tested->gene_count, pairs,
                       task_phase(run->task, "counting", 0.1, 0.2), &related, error))
        return false;
    g_autoptr(GArray) scores = score_pathways(
        input.annotation, pairs, run_count(run, "permutations"), run_count(run, "seed"),
        task_phase(run->task, "shuffling", 0.2, 0.98), error);
    if (!scores)
        return false;
    run_summarize(run, "tp", number_cell(related.related));
    run_summarize(run, "fp", number_cell(related.unrelated));
    run_summarize(run, "undetermined", number_cell(related.undetermined));
    run_summarize(run, "tpr", number_cell(related.rate));
    run_summarize(run, "tpr_background", number_cell(related.background));
    note_twin_rows(run, input.annotation, pairs);
    add_sets(run, scores, pairs->len, (double)input.annotation->symbol_count);
    return true;
}

const Method pathways_method = {
    .name = "pathways",
    .title = "Pairs in pathways",
    .help =
        "Do a job's pairs join genes of the same pathway, and in which pathways do they gather?",
    .citation = "Mo et al. 2009, BMC Genomics 10:340",
    .parameters = GROUPS(pathways_parameters, seed_parameters),
    .summary = pathways_summary,
    .tables = TABLES(&sets_table),
    .plan = plan_pathways,
    .run = run_pathways,
};
