#include "core/sets/enrichment.h"

#include "server/methods/annotated.h"

/* More than this would make the concept map unreadable. */
enum { MOST_LINKED_SETS = 50 };

static const Parameter enrichment_parameters[] = {
    {"job", PARAMETER_JOB, "The job whose genes to look up; of a pair job, the genes of its pairs.",
     .choices = NAMES(GENE_METHODS, PAIR_METHODS), .required = true, .basic = true},
    GENE_SETS_PARAMETER,
    TOP_PARAMETER,
    {"by", PARAMETER_CHOICE,
     "Test the genes all together, or apart by BSM's class or profile, or by direction.", "\"all\"",
     .choices = NAMES("all", "class", "profile", "direction"), .basic = true},
    {"fdr", PARAMETER_NUMBER, "The share of false discoveries to accept among the enriched sets.",
     "0.2", 0, 1, .basic = true},
    {"min_size", PARAMETER_INTEGER, "Test only sets with at least this many tested genes.", "5", 1,
     1e6},
    {"max_size", PARAMETER_INTEGER, "Test only sets with at most this many.", "2000", 1, 1e6},
    {"min_partners", PARAMETER_INTEGER,
     "For a pair job: take only the genes that are in at least this many of the pairs.", "1", 1,
     1e6},
    {},
};

static const ResultTable sets_table = {
    "sets",
    "enrichment_sets",
    "The tested sets, by rising p. With several groups, only those that hold some of the genes.",
    (const Column[]){
        {"group", COLUMN_PROFILE,
         "Which of the job's genes: all, or a class, profile or direction."},
        {"set", COLUMN_TEXT, "The set's name."},
        {"size", COLUMN_INTEGER, "Its genes among those that the job tested."},
        {"hits", COLUMN_INTEGER, "Those that are in the group."},
        {"expected", COLUMN_NUMBER, "How many a random group of that size would have."},
        {"p", COLUMN_NUMBER, "The chance that a random group has as many."},
        {"q", COLUMN_NUMBER, "The share of false discoveries to expect down to this row."},
        {"genes", COLUMN_TEXT, "The hits' symbols, separated by commas."},
        {},
    },
};

static const ResultTable links_table = {
    "links",
    "enrichment_links",
    "The molecular-concept map: the groups, their best enriched sets, and the sets' own overlaps.",
    (const Column[]){
        {"a", COLUMN_TEXT, "A group or a set."},
        {"b", COLUMN_TEXT, "A set."},
        {"shared", COLUMN_INTEGER, "The tested genes that are in both."},
        {"p", COLUMN_NUMBER, "The chance that random lists of their sizes share as many."},
        {"kind", COLUMN_TEXT, "What a is: group or set."},
        {},
    },
};

static const ResultTable groups_table = {
    "groups",
    "enrichment_groups",
    "The lists of genes that were tested.",
    (const Column[]){
        {"group", COLUMN_PROFILE, "all, or a class, profile or direction."},
        {"size", COLUMN_INTEGER, "Its distinct symbols."},
        {"annotated", COLUMN_INTEGER, "Those that occur in the collection."},
        {},
    },
};

static const Column enrichment_summary[] = {
    {"background", COLUMN_INTEGER, "The tested genes that occur in the collection, by symbol."},
    {"sets_tested", COLUMN_INTEGER, "The sets within the size limits."},
    {"significant", COLUMN_INTEGER, "The rows with q at most fdr."},
    {},
};

static const char *group_by(const Run *run) {
    return run_choice(run, "by") == 0 ? nullptr : run_text(run, "by");
}

static bool plan_enrichment(Run *run, Estimate *estimate, GError **error) {
    g_autoptr(Run) job = run_open_earlier(run, run_text(run, "job"), error);
    size_t rows = job ? findings_count(run, job, error) : 0;
    if (rows == 0)
        return false;
    if (group_by(run) && !findings_can_group(job->method, group_by(run)))
        return fail_field(
            error, "by",
            "by: only a bsm job gives genes a %s, and this job ran %s. Use \"all\" or "
            "\"direction\".",
            group_by(run), job->method->name);
    *estimate = (Estimate){0.2, 1e8 + 16.0 * run->gene_count * run->sheet->sample_count};
    return check_collection(run, error);
}

/* Fills `names` with the groups, and returns a list of flags by symbol for each. */
static GPtrArray *gather_groups(Run *run, const Findings *findings, const Annotation *annotation,
                                GPtrArray *names) {
    g_autoptr(GHashTable) members =
        g_hash_table_new_full(nullptr, nullptr, nullptr, (GDestroyNotify)g_array_unref);
    for (size_t i = 0; i < findings->items->len; i++) {
        void *name = findings->groups ? findings->groups->pdata[i] : "all";
        GArray *items = g_hash_table_lookup(members, name);
        if (!items) {
            g_hash_table_insert(members, name, items = g_array_new(false, false, sizeof(Item)));
            g_ptr_array_add(names, name);
        }
        g_array_append_val(items, g_array_index(findings->items, Item, i));
    }
    GPtrArray *lists = g_ptr_array_new_with_free_func(g_free);
    size_t needed = findings->of_pairs ? run_count(run, "min_partners") : 1;
    for (size_t group = 0; group < names->len; group++) {
        const GArray *items = g_hash_table_lookup(members, names->pdata[group]);
        g_autofree size_t *mentions = g_new0(size_t, annotation->symbol_count);
        for (size_t i = 0; i < items->len; i++) {
            mentions[annotation->symbol_of[g_array_index(items, Item, i).a]]++;
            mentions[annotation->symbol_of[g_array_index(items, Item, i).b]]++;
        }
        bool *flags = g_new(bool, annotation->symbol_count);
        size_t size = 0, annotated = 0;
        for (size_t symbol = 0; symbol < annotation->symbol_count; symbol++) {
            size += flags[symbol] = mentions[symbol] >= needed;
            annotated += flags[symbol] && annotation->annotated[symbol];
        }
        g_ptr_array_add(lists, flags);
        run_add_row(run, &groups_table, text_cell(names->pdata[group]), number_cell(size),
                    number_cell(annotated));
    }
    return lists;
}

static void add_set(Run *run, const Annotation *annotation, const Enriched *row, const char *group,
                    const bool *flags) {
    g_autoptr(GString) genes = g_string_new("");
    for (size_t i = 0; i < row->set->size; i++)
        if (flags[row->set->members[i]]) {
            g_string_append(genes, genes->len ? "," : "");
            g_string_append(genes, annotation->symbols[row->set->members[i]]);
        }
    run_add_row(run, &sets_table, text_cell(group), text_cell(row->set->name),
                number_cell(row->set->size), number_cell(row->hits), number_cell(row->expected),
                number_cell(row->p), number_cell(row->q), text_cell(genes->str));
}

static void add_links(Run *run, const Annotation *annotation, const Enriched *rows,
                      size_t significant, const GPtrArray *names) {
    g_autoptr(GPtrArray) sets = g_ptr_array_new();
    for (const Enriched *row = rows; row < rows + significant && row->hits > 0; row++) {
        bool shown = g_ptr_array_find(sets, row->set, nullptr);
        if (!shown && sets->len == MOST_LINKED_SETS) {
            report_note(run->report, "The table `links` holds the best %d of the enriched sets.",
                        MOST_LINKED_SETS);
            continue;
        }
        if (!shown)
            g_ptr_array_add(sets, (void *)row->set);
        run_add_row(run, &links_table, text_cell(names->pdata[row->list]),
                    text_cell(row->set->name), number_cell(row->hits), number_cell(row->p),
                    text_cell("group"));
    }
    g_autoptr(GArray) links =
        link_sets(annotation, (const MatchedSet **)sets->pdata, sets->len, run_number(run, "fdr"));
    for (size_t i = 0; i < links->len; i++) {
        const SetLink *link = &g_array_index(links, SetLink, i);
        run_add_row(run, &links_table, text_cell(link->a->name), text_cell(link->b->name),
                    number_cell(link->shared), number_cell(link->p), text_cell("set"));
    }
}

static bool test_sets(Run *run, const Findings *findings, const Annotation *annotation,
                      GError **error) {
    SetSizes sizes = {run_count(run, "min_size"), run_count(run, "max_size")};
    size_t testable = count_testable_sets(annotation, sizes);
    if (testable == 0)
        return fail_field(error, "min_size",
                          "None of the %zu sets has from %zu to %zu of the job's genes. Widen "
                          "`min_size` and `max_size`, or use other gene sets.",
                          annotation->set_count, sizes.min_size, sizes.max_size);
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    g_autoptr(GPtrArray) lists = gather_groups(run, findings, annotation, names);
    g_autoptr(GArray) rows =
        enrich(annotation, lists, sizes, task_phase(run->task, "testing", 0.3, 0.8), error);
    if (!rows)
        return false;
    size_t significant = 0;
    double fdr = run_number(run, "fdr");
    for (size_t i = 0; i < rows->len; i++) {
        const Enriched *row = &g_array_index(rows, Enriched, i);
        significant += row->q <= fdr;
        add_set(run, annotation, row, names->pdata[row->list], lists->pdata[row->list]);
    }
    add_links(run, annotation, (Enriched *)rows->data, significant, names);
    run_summarize(run, "background", number_cell(annotation->annotated_count));
    run_summarize(run, "sets_tested", number_cell(testable));
    run_summarize(run, "significant", number_cell(significant));
    report_note(run->report,
                "The background is the %zu of the job's %zu symbols that occur in the collection. "
                "%zu of its %zu sets have from %zu to %zu of them, and were tested.",
                annotation->annotated_count, annotation->symbol_count, testable,
                annotation->set_count, sizes.min_size, sizes.max_size);
    return true;
}

static bool run_enrichment(Run *run, GError **error) {
    g_auto(Annotated) input = {};
    return annotated_read(run, group_by(run), &input, error) &&
           test_sets(run, input.findings, input.annotation, error);
}

const Method enrichment_method = {
    .name = "enrichment",
    .title = "Enrichment in gene sets",
    .help = "Which pathways and processes hold more of a job's genes than chance would give?",
    .parameters = GROUPS(enrichment_parameters, seed_parameters),
    .summary = enrichment_summary,
    .tables = TABLES(&sets_table, &links_table, &groups_table),
    .plan = plan_enrichment,
    .run = run_enrichment,
};
