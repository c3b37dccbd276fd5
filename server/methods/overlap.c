#include "server/methods/overlap_lists.h"

/* Pair jobs may hold millions of pairs. Those that no other list has are in their own tables. */
enum { MOST_MEMBERS = 200000 };

static const Parameter overlap_parameters[] = {
    {"jobs", PARAMETER_JOBS, "The jobs whose genes or pairs to compare.",
     .choices = NAMES(GENE_METHODS, PAIR_METHODS), .basic = true},
    {"lists", PARAMETER_LISTS, "Further lists to compare, each a name and its genes' symbols.",
     .basic = true},
    TOP_PARAMETER,
    {},
};

static const ResultTable overlaps_table = {
    "overlaps",
    "overlap_overlaps",
    "What each two lists share.",
    (const Column[]){
        {"a", COLUMN_TEXT, "One list: a job's id, or a list's name."},
        {"b", COLUMN_TEXT, "The other."},
        {"shared", COLUMN_INTEGER, "How many are in both."},
        {"p", COLUMN_NUMBER, "The chance that random lists of these sizes share as many."},
        {"expected", COLUMN_NUMBER, "How many random lists would share."},
        {"size_a", COLUMN_INTEGER, "The first list's size within the universe."},
        {"size_b", COLUMN_INTEGER, "The second's."},
        {"universe", COLUMN_INTEGER, "How many both could have held."},
        {"unit", COLUMN_TEXT, "What is counted: pairs, genes (rows of the file) or symbols."},
        {"label_a", COLUMN_TEXT, "The first list in words."},
        {"label_b", COLUMN_TEXT, "The second list in words."},
        {},
    },
};

static const ResultTable lists_table = {
    "lists",
    "overlap_lists",
    "The lists, jobs first.",
    (const Column[]){
        {"list", COLUMN_TEXT, "A job's id, or a list's name."},
        {"label", COLUMN_TEXT, "The list in words."},
        {"size", COLUMN_INTEGER, "Its size, in the summary's unit."},
        {},
    },
};

#define PATTERN_COLUMNS                                                                            \
    {"pattern", COLUMN_TEXT, "One letter for each row of the table lists: y if in it, else n."},   \
        {"lists", COLUMN_TEXT, "The labels of those lists."},                                      \
        {"degree", COLUMN_INTEGER, "How many lists those are."}

static const ResultTable intersections_table = {
    "intersections",
    "overlap_intersections",
    "How many are in exactly these lists and no other, largest first: the bars of an UpSet plot.",
    (const Column[]){PATTERN_COLUMNS, {"count", COLUMN_INTEGER, "In the summary's unit."}, {}},
};

static const ResultTable members_table = {
    "members",
    "overlap_members",
    "Each gene or pair with the lists that hold it, those in the most lists first.",
    (const Column[]){
        {"gene", COLUMN_GENE, "The row's id; for a symbol, that of its first row."},
        {"symbol", COLUMN_SYMBOL, "Its symbol."},
        {"partner", COLUMN_GENE, "For a pair, its later row."},
        {"partner_symbol", COLUMN_SYMBOL, "That row's symbol."},
        PATTERN_COLUMNS,
        {},
    },
};

static const Column overlap_summary[] = {
    {"unit", COLUMN_TEXT,
     "What the lists' sizes and intersections count: pairs, genes or symbols."},
    {"in_any", COLUMN_INTEGER, "How many are in some list."},
    {"in_all", COLUMN_INTEGER, "How many are in every list."},
    {},
};

static bool add_overlaps(Run *run, const Lists *lists, GError **error) {
    for (const NamedList *a = lists->lists, *end = a + lists->count; a < end; a++)
        for (const NamedList *b = a + 1; b < end; b++) {
            if (!task_continues(run->task, error))
                return false;
            Unit unit = MAX(a->unit, b->unit);
            g_auto(ItemList) first = list_in_unit(lists, a, unit);
            g_auto(ItemList) second = list_in_unit(lists, b, unit);
            Overlap overlap =
                overlap_of(first, second, lists->genes->gene_count, unit == UNIT_PAIRS);
            run_add_row(run, &overlaps_table, text_cell(a->name), text_cell(b->name),
                        number_cell(overlap.shared), number_cell(overlap.p),
                        number_cell(overlap.expected), number_cell(overlap.size_a),
                        number_cell(overlap.size_b), number_cell(overlap.universe),
                        text_cell(unit_names[unit]), text_cell(a->label), text_cell(b->label));
            if (unit == UNIT_PAIRS)
                report_note(run->report,
                            "Pairs that share a gene are not independent, so the "
                            "p-value of an overlap of pairs is too small. Read `shared` "
                            "beside `expected`.");
            else if (a->unit == UNIT_PAIRS || b->unit == UNIT_PAIRS)
                report_note(run->report, "Beside a list of genes, a pair job stands for the genes "
                                         "of its pairs.");
        }
    return true;
}

typedef struct {
    char letters[MAX_LISTS + 1];
    char *labels;
} Pattern;

static void pattern_clear(Pattern *pattern) {
    g_free(pattern->labels);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Pattern, pattern_clear)

static Pattern pattern_of(const Lists *lists, uint32_t bits) {
    Pattern pattern = {};
    GString *labels = g_string_new("");
    for (size_t i = 0; i < lists->count; i++) {
        pattern.letters[i] = bits >> i & 1 ? 'y' : 'n';
        if (bits >> i & 1)
            g_string_append_printf(labels, "%s%s", labels->len ? " & " : "", lists->lists[i].label);
    }
    pattern.labels = g_string_free(labels, false);
    return pattern;
}

static int compare_counts(const void *left, const void *right, void *counts) {
    size_t a = ((size_t *)counts)[*(const uint32_t *)left];
    size_t b = ((size_t *)counts)[*(const uint32_t *)right];
    return (a < b) - (a > b);
}

static void add_intersections(Run *run, const Lists *lists, const GArray *members) {
    uint32_t patterns = 1U << lists->count;
    g_autofree size_t *counts = g_new0(size_t, patterns);
    for (size_t i = 0; i < members->len; i++)
        counts[g_array_index(members, Membership, i).lists]++;
    g_autoptr(GArray) found = g_array_new(false, false, sizeof(uint32_t));
    for (uint32_t bits = 1; bits < patterns; bits++)
        if (counts[bits] > 0)
            g_array_append_val(found, bits);
    g_array_sort_with_data(found, compare_counts, counts);

    size_t sizes[MAX_LISTS] = {};
    for (size_t i = 0; i < found->len; i++) {
        uint32_t bits = g_array_index(found, uint32_t, i);
        g_auto(Pattern) pattern = pattern_of(lists, bits);
        run_add_row(run, &intersections_table, text_cell(pattern.letters),
                    text_cell(pattern.labels), number_cell(__builtin_popcount(bits)),
                    number_cell(counts[bits]));
        for (size_t list = 0; list < lists->count; list++)
            sizes[list] += (bits >> list & 1) * counts[bits];
    }
    for (size_t list = 0; list < lists->count; list++)
        run_add_row(run, &lists_table, text_cell(lists->lists[list].name),
                    text_cell(lists->lists[list].label), number_cell(sizes[list]));
    run_summarize(run, "in_any", number_cell(members->len));
    run_summarize(run, "in_all", number_cell(counts[patterns - 1]));
}

static int compare_members(const void *left, const void *right) {
    uint32_t a = ((const Membership *)left)->lists, b = ((const Membership *)right)->lists;
    int degrees = __builtin_popcount(b) - __builtin_popcount(a);
    return degrees ? degrees : (a > b) - (a < b);
}

static void add_members(Run *run, const Lists *lists, GArray *members) {
    g_array_sort(members, compare_members);
    for (size_t i = 0; i < MIN(members->len, MOST_MEMBERS); i++) {
        Membership entry = g_array_index(members, Membership, i);
        Gene gene = lists->genes->genes[entry.item.a];
        Gene partner = entry.item.b == entry.item.a ? (Gene){} : lists->genes->genes[entry.item.b];
        g_auto(Pattern) pattern = pattern_of(lists, entry.lists);
        run_add_row(run, &members_table, text_cell(gene.name), text_cell(gene.symbol),
                    text_cell(partner.name), text_cell(partner.symbol), text_cell(pattern.letters),
                    text_cell(pattern.labels), number_cell(__builtin_popcount(entry.lists)));
    }
    if (members->len > MOST_MEMBERS)
        report_note(run->report,
                    "The table `members` holds the first %d of %u; the others count all.",
                    MOST_MEMBERS, members->len);
}

static bool plan_overlap(Run *run, Estimate *estimate, GError **error) {
    g_auto(GStrv) jobs = run_names(run, "jobs");
    double rows = 0, cells = (double)run->gene_count * (double)run->sheet->sample_count;
    for (char **id = jobs; id && *id; id++) {
        g_autoptr(Run) job = run_open_earlier(run, *id, error);
        if (!job)
            return false;
        rows += (double)findings_count(run, job, nullptr);
    }
    *estimate = (Estimate){3e-6 * rows + 2e-8 * cells, 40 * rows + 16 * cells};
    g_auto(Lists) lists = {};
    return lists_read(run, false, &lists, error);
}

static bool run_overlap(Run *run, GError **error) {
    g_auto(Lists) lists = {};
    task_phase(run->task, "comparing", 0, 1);
    if (!lists_read(run, true, &lists, error) || !add_overlaps(run, &lists, error))
        return false;
    Unit unit = UNIT_PAIRS;
    for (size_t i = 0; i < lists.count; i++)
        unit = MAX(unit, lists.lists[i].unit);
    ItemList items[MAX_LISTS] = {};
    for (size_t i = 0; i < lists.count; i++)
        items[i] = list_in_unit(&lists, &lists.lists[i], unit);
    g_autoptr(GArray) members = memberships(items, lists.count);
    for (size_t i = 0; i < lists.count; i++)
        item_list_clear(&items[i]);
    run_summarize(run, "unit", text_cell(unit_names[unit]));
    add_intersections(run, &lists, members);
    add_members(run, &lists, members);
    return true;
}

const Method overlap_method = {
    .name = "overlap",
    .title = "Overlap of lists",
    .help = "Which genes or pairs do several jobs and gene lists have in common?",
    .parameters = GROUPS(overlap_parameters, seed_parameters),
    .summary = overlap_summary,
    .tables = TABLES(&overlaps_table, &lists_table, &intersections_table, &members_table),
    .plan = plan_overlap,
    .run = run_overlap,
};
