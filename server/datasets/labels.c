#include "server/datasets/labels.h"

#include "core/io/study.h"
#include "server/methods/stages.h"

enum { MOST_LEVELS_SHOWN = 100 };

static json_t *describe_columns(const Sheet *sheet) {
    json_t *columns = json_array();
    for (size_t c = 0; c < sheet->column_count; c++) {
        g_autoptr(GArray) levels = sheet_levels(sheet, sheet->columns[c]);
        json_t *shown = json_array();
        for (size_t i = 0; i < MIN(levels->len, MOST_LEVELS_SHOWN); i++) {
            const Level *level = &g_array_index(levels, Level, i);
            json_array_append_new(shown, json_pack("{ss sI}", "value", level->value, "count",
                                                   (json_int_t)level->count));
        }
        json_array_append_new(columns, json_pack("{ss si so}", "name", sheet->columns[c]->name,
                                                 "level_count", (int)levels->len, "levels", shown));
    }
    return columns;
}

/* *design is nullptr where there is no order. */
static bool assign(const Labels *labels, Report *report, Design **design, GError **error) {
    g_autoptr(GArray) rules = stage_rules_of(labels->stage_order);
    DesignRequest request = {.stage_column = labels->stage_column, .stages = rules};
    *design = rules ? design_assign(labels->sheet, &request, report, error) : nullptr;
    return *design || !rules;
}

/* Each stage shows how it was defined, unless its name says it all. */
static json_t *describe_order(const json_t *order, const Design *design) {
    json_t *stages = describe_stages(design);
    for (size_t k = 0; k < json_array_size(stages); k++) {
        json_t *given = json_array_get(order, k), *stage = json_array_get(stages, k);
        if (json_is_array(given))
            json_object_set(stage, "labels", given);
        json_object_update_missing(stage, given);
    }
    return stages;
}

bool labels_choose(Labels *labels, const char *stage_column, const json_t *order, GError **error) {
    const SheetColumn *column;
    if (!sheet_stage_column(labels->sheet, stage_column, &column, error))
        return false;
    g_free(labels->stage_column);
    labels->stage_column = column ? g_strdup(column->name) : nullptr;
    json_decref(labels->stage_order);
    labels->stage_order = order ? json_deep_copy(order) : json_array();

    g_autoptr(Report) report = report_new();
    g_autoptr(Design) design = nullptr;
    if (!assign(labels, report, &design, error))
        return false;
    if (!design)
        report_note(report, "The stages have no order yet. Give one in `stages`, earliest first, "
                            "to the data set or to each job.");
    json_decref(labels->description);
    labels->description =
        json_pack("{so so so}", "stages", describe_order(order, design), "columns",
                  describe_columns(labels->sheet), "notes", json_from_notes(report));
    return true;
}

bool labels_change(Store *store, const char *dataset, Labels *current, Sheet *sheet, json_t *notes,
                   const char *stage_column, const json_t *order, GError **error) {
    if (sheet) {
        sheet_free(current->sheet);
        current->sheet = sheet;
        json_decref(current->notes);
        current->notes = json_incref(notes);
    }
    g_autofree char *old_column = g_strdup(current->stage_column);
    g_autoptr(json_t) old_order = json_incref(current->stage_order);
    if (!stage_column && old_column && sheet_find(current->sheet, old_column))
        stage_column = old_column;
    bool keeps_order = !order && labels_choose(current, stage_column, old_order, nullptr);
    return (keeps_order || labels_choose(current, stage_column, order, error)) &&
           sheets_replace(store, dataset, current, error);
}

json_t *labels_list_samples(const Labels *labels, Page page, GError **error) {
    const Sheet *sheet = labels->sheet;
    g_autoptr(Design) design = nullptr;
    if (!assign(labels, nullptr, &design, error))
        return nullptr;
    g_autofree const char **stages = g_new0(const char *, sheet->sample_count);
    for (size_t p = 0; design && p < design->sample_count; p++)
        stages[design->columns[p]] = design->stage_names[design_stage_of(design, p)];
    json_t *items = json_array();
    for (size_t s = page.offset; s < MIN(sheet->sample_count, page.offset + page.limit); s++) {
        json_t *annotations = json_object();
        for (size_t c = 0; c < sheet->column_count; c++)
            json_object_set_new(annotations, sheet->columns[c]->name,
                                json_from_text(sheet->columns[c]->cells[s]));
        json_array_append_new(items, json_pack("{ss ss? so}", "name", sheet->samples[s], "stage",
                                               stages[s], "annotations", annotations));
    }
    return page_document(items, sheet->sample_count, page);
}
