/* Clinical tables give a matched normal its patient's stage. This check refuses a stage that holds
 * both normal and tumour tissue, and writes out the parameters that mend it. */
#include <string.h>

#include "core/base/text.h"
#include "core/data/barcode.h"
#include "core/prep/design_steps.h"

typedef enum { TISSUE_UNKNOWN, TISSUE_NORMAL, TISSUE_TUMOUR, TISSUE_KINDS } Tissue;

typedef struct {
    const Design *design;
    const Sheet *sheet;
    const DesignRequest *request;
    const SheetColumn *types; /* or nullptr */
    bool types_agree;         /* the column shows each tissue that is known */
    Tissue *tissues;          /* by position */
    size_t counts[MAX_STAGES][TISSUE_KINDS];
} Census;

static bool mentions(const char *key, const char *const *words) {
    for (; *words; words++)
        if (strstr(key, *words))
            return true;
    return false;
}

static Tissue tissue_named(const char *text) {
    static const char *const normal[] = {"normal",    "adjacent", "healthy",  "non-tumo",
                                         "non tumo",  "nontumo",  "non_tumo", "non-cancer",
                                         "noncancer", nullptr};
    static const char *const tumour[] = {"tumo",    "cancer",   "carcinoma", "metasta",
                                         "primary", "recurren", nullptr};
    g_autofree char *key = text_key(text ? text : "");
    if (mentions(key, normal) && !strstr(key, "abnormal"))
        return TISSUE_NORMAL;
    return mentions(key, tumour) ? TISSUE_TUMOUR : TISSUE_UNKNOWN;
}

static Tissue tissue_of_barcode(const char *sample) {
    Barcode barcode;
    if (!barcode_parse(sample, &barcode) || barcode.type < 1 || barcode.type > 19)
        return TISSUE_UNKNOWN;
    return barcode.type < 10 ? TISSUE_TUMOUR : TISSUE_NORMAL;
}

static const SheetColumn *find_types(const Sheet *sheet) {
    static const char *const names[] = {"sample_type", "sample type", "sample_type.samples",
                                        "sample.type", "sampletype",  "tissue_type",
                                        nullptr};
    return sheet_find_any(sheet, names);
}

static const char *type_at(const Census *census, size_t position) {
    return census->types ? census->types->cells[census->design->columns[position]] : nullptr;
}

/* The barcode counts first: a sheet with one row for each patient gives a normal its tumour's type
 * as well. */
static void take_census(Census *census) {
    const Design *design = census->design;
    census->types_agree = census->types != nullptr;
    for (size_t p = 0; p < design->sample_count; p++) {
        Tissue named = tissue_named(type_at(census, p));
        Tissue coded = tissue_of_barcode(census->sheet->samples[design->columns[p]]);
        census->tissues[p] = coded ? coded : named;
        census->types_agree &= census->tissues[p] == named;
        census->counts[design_stage_of(design, p)][census->tissues[p]]++;
    }
}

static bool selects_by_type(const Census *census, const GArray *conditions) {
    for (size_t i = 0; conditions && i < conditions->len; i++)
        if (sheet_find(census->sheet, g_array_index(conditions, Condition, i).column) ==
            census->types)
            return true;
    return false;
}

static bool is_mixed_by_mistake(const Census *census, size_t stage) {
    const DesignRequest *request = census->request;
    const StageRule *rule = &g_array_index(request->stages, StageRule, stage);
    bool asked_for =
        census->types_agree &&
        (selects_by_type(census, request->where) || selects_by_type(census, rule->where) ||
         (rule->labels && sheet_find(census->sheet, request->stage_column) == census->types));
    return census->counts[stage][TISSUE_NORMAL] && census->counts[stage][TISSUE_TUMOUR] &&
           !asked_for;
}

static bool is_normal_stage(const Census *census, size_t stage) {
    return census->counts[stage][TISSUE_NORMAL] &&
           (!census->counts[stage][TISSUE_TUMOUR] ||
            tissue_named(census->design->stage_names[stage]) == TISSUE_NORMAL);
}

static void append_quoted(GString *out, const char *text) {
    g_string_append_c(out, '"');
    for (; *text; text++)
        g_string_append_printf(out, "%s%c", strchr("\"\\", *text) ? "\\" : "", *text);
    g_string_append_c(out, '"');
}

/* `"name": ["a", "b"]` */
static void append_member(GString *out, const char *name, void *const *values, size_t count) {
    append_quoted(out, name);
    g_string_append(out, ": [");
    for (size_t i = 0; i < count; i++) {
        g_string_append(out, i ? ", " : "");
        append_quoted(out, values[i]);
    }
    g_string_append_c(out, ']');
}

static void append_types(GString *out, const Census *census, Tissue tissue) {
    g_autoptr(GPtrArray) types = g_ptr_array_new();
    for (size_t p = 0; p < census->design->sample_count; p++)
        if (census->tissues[p] == tissue &&
            !g_ptr_array_find_with_equal_func(types, type_at(census, p), g_str_equal, nullptr))
            g_ptr_array_add(types, (void *)type_at(census, p));
    append_member(out, census->types->name, types->pdata, types->len);
}

static void mend_by_type(GString *out, const Census *census) {
    g_string_append(out, "To use the tumours alone, set \"where\": {");
    const GArray *where = census->request->where;
    for (size_t i = 0; where && i < where->len; i++) {
        const Condition *kept = &g_array_index(where, Condition, i);
        append_member(out, kept->column, (void **)kept->values, g_strv_length(kept->values));
        g_string_append(out, ", ");
    }
    append_types(out, census, TISSUE_TUMOUR);
    g_string_append(out, "}. To make the normal tissue a stage of its own, begin `stages` with "
                         "{\"name\": \"normal\", \"where\": {");
    append_types(out, census, TISSUE_NORMAL);
    g_string_append(out, "}}.");
}

static void mend_by_name(GString *out, const Census *census) {
    const Design *design = census->design;
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (const char *const *name = census->request->exclude_samples; name && *name; name++)
        g_ptr_array_add(names, (void *)*name);
    for (size_t k = 0; k < design->stage_count; k++) {
        if (!is_mixed_by_mistake(census, k))
            continue;
        Tissue stray = is_normal_stage(census, k) ? TISSUE_TUMOUR : TISSUE_NORMAL;
        for (size_t p = design->stage_starts[k]; p < design->stage_starts[k + 1]; p++)
            if (census->tissues[p] == stray)
                g_ptr_array_add(names, (void *)census->sheet->samples[design->columns[p]]);
    }
    g_string_append(out, "Correct their labels, or set ");
    append_member(out, "exclude_samples", names->pdata, names->len);
    g_string_append_c(out, '.');
}

bool check_tissues(const Design *design, const Sheet *sheet, const DesignRequest *request,
                   GError **error) {
    g_autofree Tissue *tissues = g_new0(Tissue, design->sample_count);
    Census census = {design, sheet, request, find_types(sheet), .tissues = tissues};
    take_census(&census);

    g_autoptr(GString) mixed = g_string_new("");
    size_t normals = 0;
    bool has_normal_stage = false;
    for (size_t k = 0; k < design->stage_count; k++) {
        has_normal_stage |= is_normal_stage(&census, k);
        if (!is_mixed_by_mistake(&census, k))
            continue;
        normals += census.counts[k][TISSUE_NORMAL];
        g_string_append_printf(mixed, "%s\"%s\" (%zu normal, %zu tumour)", mixed->len ? ", " : "",
                               design->stage_names[k], census.counts[k][TISSUE_NORMAL],
                               census.counts[k][TISSUE_TUMOUR]);
    }
    if (normals == 0)
        return true;
    bool by_type = census.types_agree && !has_normal_stage;
    g_autoptr(GString) mend = g_string_new("");
    (by_type ? mend_by_type : mend_by_name)(mend, &census);
    return fail_field(error, by_type ? "where" : "exclude_samples",
                      "%zu sample%s of normal tissue would share a stage with tumours, as the %s "
                      "show: %s. Clinical tables give a matched normal its patient's stage. %s",
                      normals, plural(normals), census.types_agree ? "sample types" : "barcodes",
                      mixed->str, mend->str);
}
