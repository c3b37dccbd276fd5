#include "core/prep/placement.h"

#include <string.h>

#include "core/base/text.h"

enum { LISTED_REASONS = 6 };
constexpr size_t ANY_STAGE = MAX_STAGES;

static int compare_names(const void *a, const void *b, void *names) {
    return strcmp(((const char **)names)[*(const size_t *)a],
                  ((const char **)names)[*(const size_t *)b]);
}

Placement placement_for(const Sheet *sheet) {
    size_t count = sheet->sample_count;
    Placement placement = {sheet, g_new(size_t, count), g_new0(const char *, count),
                           g_new(size_t, count), g_string_chunk_new(1024)};
    for (size_t s = 0; s < count; s++) {
        placement.stages[s] = NO_STAGE;
        placement.by_name[s] = s;
    }
    g_qsort_with_data(placement.by_name, (int)count, sizeof(size_t), compare_names, sheet->samples);
    return placement;
}

void placement_clear(Placement *placement) {
    g_free(placement->stages);
    g_free(placement->reasons);
    g_free(placement->by_name);
    g_string_chunk_free(placement->text);
}

void leave_out(Placement *placement, size_t sample, const char *format, ...) {
    if (placement->reasons[sample])
        return;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *reason = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    placement->reasons[sample] = g_string_chunk_insert_const(placement->text, reason);
}

/* `3 because ...; 1 because ...` of the samples left out of one stage, or of ANY_STAGE. */
static char *tally_reasons(const Placement *placement, size_t stage) {
    g_autoptr(GHashTable) counts = g_hash_table_new(nullptr, nullptr);
    g_autoptr(GPtrArray) reasons = g_ptr_array_new();
    for (size_t i = 0; i < placement->sheet->sample_count; i++) {
        size_t s = placement->by_name[i];
        void *reason = (void *)placement->reasons[s];
        if (!reason || (stage != ANY_STAGE && placement->stages[s] != stage))
            continue;
        size_t count = GPOINTER_TO_SIZE(g_hash_table_lookup(counts, reason));
        if (g_hash_table_insert(counts, reason, GSIZE_TO_POINTER(count + 1)))
            g_ptr_array_add(reasons, reason);
    }
    GString *tally = g_string_new("");
    for (size_t i = 0; i < MIN(reasons->len, LISTED_REASONS); i++)
        g_string_append_printf(tally, "%s%zu because %s", i ? "; " : "",
                               GPOINTER_TO_SIZE(g_hash_table_lookup(counts, reasons->pdata[i])),
                               (const char *)reasons->pdata[i]);
    if (reasons->len > LISTED_REASONS)
        g_string_append(tally, "; and others");
    return g_string_free(tally, FALSE);
}

static bool check_size(const Placement *placement, const Design *design, size_t stage, size_t least,
                       GError **error) {
    size_t size = design->stage_sizes[stage];
    if (size >= least)
        return true;
    const char *name = design->stage_names[stage];
    g_autofree char *tally = tally_reasons(placement, stage);
    if (size == 0 && !*tally)
        return fail_field(error, "stages",
                          "stages: \"%s\" takes no sample: none meets all its conditions, or an "
                          "earlier stage has taken those that do. Change or remove it.",
                          name);
    return fail_field(
        error, "stages",
        "stages: \"%s\" has %zu sample%s, and needs at least %zu.%s%s%s Merge it with "
        "a neighbour through an inner list, or remove it.",
        name, size, plural(size), least, *tally ? " Left out of it: " : "", tally,
        *tally ? "." : "");
}

Design *placement_design(const Placement *placement, const GArray *rules, size_t least,
                         GError **error) {
    size_t count = placement->sheet->sample_count, sizes[MAX_STAGES] = {}, filled[MAX_STAGES] = {};
    for (size_t s = 0; s < count; s++)
        if (!placement->reasons[s])
            sizes[placement->stages[s]]++;
    g_autoptr(Design) design = design_from_sizes(sizes, rules->len);
    for (size_t k = 0; k < rules->len; k++) {
        g_free(design->stage_names[k]);
        design->stage_names[k] = g_strdup(g_array_index(rules, StageRule, k).name);
        if (!check_size(placement, design, k, least, error))
            return nullptr;
    }
    for (size_t i = 0; i < count; i++) {
        size_t s = placement->by_name[i], k = placement->stages[s];
        if (!placement->reasons[s])
            design->columns[design->stage_starts[k] + filled[k]++] = s;
    }
    return g_steal_pointer(&design);
}

void report_left_out(const Placement *placement, Report *report) {
    const Sheet *sheet = placement->sheet;
    size_t count = 0;
    for (size_t i = 0; i < sheet->sample_count; i++) {
        size_t s = placement->by_name[i];
        if (!placement->reasons[s])
            continue;
        report_exclude(report, "sample", sheet->samples[s], placement->reasons[s]);
        count++;
    }
    g_autofree char *tally = tally_reasons(placement, ANY_STAGE);
    if (count)
        report_note(report, "Left out %zu of %zu samples: %s.", count, sheet->sample_count, tally);
}
