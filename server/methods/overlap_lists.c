#include "server/methods/overlap_lists.h"

#include "core/base/text.h"
#include "server/json.h"

enum { EXAMPLES = 4 };

const char *const unit_names[] = {"pairs", "genes", "symbols"};

static NamedList *add_list(Lists *lists, const char *name, char *label, Unit unit) {
    NamedList *list = &lists->lists[lists->count++];
    *list = (NamedList){g_strdup(name), label, unit, g_array_new(false, false, sizeof(Item)),
                        g_new0(bool, lists->genes->gene_count)};
    return list;
}

static bool add_job(Run *run, const char *id, const GeneIndex *index, Lists *lists,
                    GError **error) {
    g_autoptr(Findings) findings = findings_read(run, id, nullptr, error);
    if (!findings)
        return false;
    const char *test = member_text(findings->job->parameters, "test");
    char *label = g_strdup_printf("%s (job %s)", test ? test : findings->job->method->name, id);
    NamedList *list = add_list(lists, id, label, findings->of_pairs ? UNIT_PAIRS : UNIT_GENES);
    const Matrix *tested = findings->tested;
    g_autofree size_t *rows = g_new(size_t, tested->gene_count);
    for (size_t g = 0; g < tested->gene_count; g++) {
        rows[g] = gene_index_row(index, tested->genes[g].name);
        if (rows[g] == NO_ROW)
            return fail_changed(error);
        list->pool[rows[g]] = true;
    }
    for (size_t i = 0; i < findings->items->len; i++) {
        Item item = g_array_index(findings->items, Item, i);
        g_array_append_vals(list->items, &(Item){rows[item.a], rows[item.b]}, 1);
    }
    if (list->items->len == 0)
        report_note(run->report, "%s found nothing significant; `top` would take its best rows.",
                    label);
    return true;
}

static bool refuse_strangers(const Lists *lists, const char *name, GStrv genes, GError **error) {
    const char *ours[EXAMPLES];
    size_t shown = MIN(EXAMPLES, lists->genes->gene_count);
    for (size_t g = 0; g < shown; g++)
        ours[g] = gene_symbol_or_id(&lists->genes->genes[g]);
    g_autofree char *listed = text_list((const char **)genes, g_strv_length(genes), EXAMPLES);
    g_autofree char *known = text_list(ours, shown, EXAMPLES);
    return fail_field(error, "lists",
                      "lists: no gene of \"%s\" is in the data set. The list has %s; the data set "
                      "has %s. List the same kind of name.",
                      name, listed, known);
}

static bool add_pasted(Run *run, const char *name, const json_t *texts, GeneIndex *index,
                       Lists *lists, GError **error) {
    NamedList *list = add_list(lists, name, g_strdup(name), UNIT_SYMBOLS);
    g_auto(GStrv) genes = json_to_texts(texts);
    g_autoptr(GArray) rows = g_array_new(false, false, sizeof(size_t));
    g_autofree char *reason = g_strdup_printf("in list \"%s\", but not in the data set", name);
    size_t unknown = 0;
    for (char **gene = genes; *gene; gene++)
        if (!gene_index_by_any_name(index, *gene, rows)) {
            report_exclude(run->report, "gene", *gene, reason);
            unknown++;
        }
    if (rows->len == 0)
        return refuse_strangers(lists, name, genes, error);
    if (unknown > 0)
        report_note(run->report, "Left out %zu of the %u genes in \"%s\": the data set lacks them.",
                    unknown, g_strv_length(genes), name);
    for (size_t i = 0; i < rows->len; i++) {
        size_t row = g_array_index(rows, size_t, i);
        g_array_append_vals(list->items, &(Item){row, row}, 1);
    }
    for (size_t row = 0; row < lists->genes->gene_count; row++)
        list->pool[row] = true;
    return true;
}

static bool check_names(const Run *run, GStrv jobs, GError **error) {
    const json_t *pasted = member(run->parameters, "lists");
    size_t count = (jobs ? g_strv_length(jobs) : 0) + json_object_size(pasted);
    if (count < 2 || count > MAX_LISTS)
        return fail_field(
            error, "jobs",
            "`jobs` and `lists` together hold %zu list%s. Give from 2 to %d to compare.", count,
            plural(count), MAX_LISTS);
    for (; jobs && *jobs; jobs++)
        if (member(pasted, *jobs) || g_strv_contains((const char **)jobs + 1, *jobs))
            return fail_field(error, "jobs",
                              "\"%s\" is there twice, as a job or as the name of a list. Give each "
                              "job once, and each list a name of its own.",
                              *jobs);
    return true;
}

bool lists_read(Run *run, bool with_jobs, Lists *lists, GError **error) {
    g_auto(GStrv) jobs = run_names(run, "jobs");
    if (!check_names(run, jobs, error))
        return false;
    bool has_pasted = json_object_size(member(run->parameters, "lists")) > 0;
    if (!with_jobs && !has_pasted)
        return true;
    if (!(lists->genes = run_genes(run, error)))
        return false;
    const Matrix *all = lists->genes;
    g_autoptr(GeneIndex) index = gene_index_new(all->genes, all->gene_count);
    if (has_pasted) {
        lists->symbol_rows = g_new(size_t, all->gene_count);
        for (size_t row = 0; row < all->gene_count; row++)
            lists->symbol_rows[row] =
                gene_index_first_of(index, gene_symbol_or_id(&all->genes[row]));
    }
    for (char **job = jobs; with_jobs && job && *job; job++)
        if (!add_job(run, *job, index, lists, error))
            return false;
    const char *name;
    json_t *texts;
    json_object_foreach (member(run->parameters, "lists"), name, texts)
        if (!add_pasted(run, name, texts, index, lists, error))
            return false;
    return true;
}

void lists_clear(Lists *lists) {
    for (size_t i = 0; i < lists->count; i++) {
        g_free(lists->lists[i].name);
        g_free(lists->lists[i].label);
        g_array_unref(lists->lists[i].items);
        g_free(lists->lists[i].pool);
    }
    matrix_free(lists->genes);
    g_free(lists->symbol_rows);
}

ItemList list_in_unit(const Lists *lists, const NamedList *list, Unit unit) {
    size_t count = lists->genes->gene_count;
    const size_t *stand_in = unit == UNIT_SYMBOLS ? lists->symbol_rows : nullptr;
    bool *pool = g_new0(bool, count);
    for (size_t row = 0; row < count; row++)
        pool[stand_in ? stand_in[row] : row] |= list->pool[row];
    if (unit == UNIT_PAIRS)
        return (ItemList){g_array_ref(list->items), pool};

    g_autofree bool *held = g_new0(bool, count);
    for (size_t i = 0; i < list->items->len; i++) {
        Item item = g_array_index(list->items, Item, i);
        held[stand_in ? stand_in[item.a] : item.a] = held[stand_in ? stand_in[item.b] : item.b] =
            true;
    }
    GArray *items = g_array_new(false, false, sizeof(Item));
    for (size_t row = 0; row < count; row++)
        if (held[row])
            g_array_append_vals(items, &(Item){row, row}, 1);
    return (ItemList){items, pool};
}

void item_list_clear(ItemList *list) {
    g_array_unref(list->items);
    g_free((void *)list->pool);
}
