#include "core/prep/columns.h"

#include <math.h>

size_t code_levels(const Design *design, const char *const *cells, size_t *codes) {
    g_autoptr(GHashTable) known = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t p = 0; p < design->sample_count; p++) {
        const char *cell = cells[design->columns[p]];
        if (cell && !g_hash_table_contains(known, cell))
            g_hash_table_insert(known, (void *)cell, GSIZE_TO_POINTER(g_hash_table_size(known)));
        codes[p] = cell ? GPOINTER_TO_SIZE(g_hash_table_lookup(known, cell)) : NO_LEVEL;
    }
    return g_hash_table_size(known);
}

size_t count_across_stages(const Design *design, const size_t *codes, size_t level_count) {
    g_autofree unsigned *stages_in = g_new0(unsigned, level_count);
    for (size_t p = 0; p < design->sample_count; p++)
        stages_in[codes[p]] |= 1U << design_stage_of(design, p);
    size_t count = 0;
    for (size_t p = 0; p < design->sample_count; p++)
        count += __builtin_popcount(stages_in[codes[p]]) > 1;
    return count;
}

size_t read_numbers(const Design *design, const SheetColumn *column, double *values) {
    size_t texts = 0;
    for (size_t p = 0; p < design->sample_count; p++) {
        const char *cell = column->cells[design->columns[p]];
        char *end = nullptr;
        values[p] = cell ? g_ascii_strtod(cell, &end) : NAN;
        if (cell && (end == cell || *end || !isfinite(values[p]))) {
            values[p] = NAN;
            texts++;
        }
    }
    return texts;
}

bool is_technical(const SheetColumn *column) {
    return g_regex_match_simple("batch|(^|[^a-z])(plate|chip|lane|run|flow_?cell|platform|lab|"
                                "cent(er|re)|hospital|source.site|cohort|scan)([^a-z]|$)",
                                column->name, G_REGEX_CASELESS, 0);
}
