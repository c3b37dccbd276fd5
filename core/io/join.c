/* Makes a matrix's sample sheet from a file's records: finds the column that names the samples,
 * and says what was matched loosely or not at all. */
#include <string.h>

#include "core/base/text.h"
#include "core/io/formats.h"
#include "core/io/labels.h"
#include "core/io/match.h"
#include "core/io/vocabulary.h"

enum { MOST_NAMED = 20 };

typedef struct {
    const Table *table;
    const Sheet *records;
    const SheetColumn *key;
    GArray *matches;
    Sheet *sheet;
} Join;

/* What R and pandas write before the first real column. */
static bool is_row_numbers(const Sheet *records, const SheetColumn *column) {
    size_t number;
    bool numbers = column == records->columns[0] && name_means(column->name, MEANS_ROW_NUMBER);
    for (size_t r = 0; r < records->sample_count && numbers; r++)
        numbers = column->cells[r] && cell_to_count(column->cells[r], &number);
    return numbers;
}

/* Samples named 1, 2, 3 also match row numbers and ages, so a column's name weighs in. */
static size_t key_score(const Sheet *records, const SheetColumn *column, const GArray *matches) {
    size_t score = 0;
    for (size_t i = 0; i < matches->len; i++)
        if (starts_sample(matches, i))
            score += match_at(matches, i).kind == MATCH_PATIENT ? 1 : 3;
    if (name_means(column->name, MEANS_SAMPLE))
        return 6 * score;
    bool is_unlikely = is_row_numbers(records, column) || name_means(column->name, MEANS_LABEL);
    return (is_unlikely ? 1 : 2) * score;
}

/* A column of labels can match a name or two by chance; a column of names rarely repeats one. */
static bool could_name_samples(const Sheet *records, const SheetColumn *column) {
    enum { MOST_REPEATS = 10 };
    g_autoptr(GArray) levels = sheet_levels(records, column);
    size_t filled = 0;
    for (size_t i = 0; i < levels->len; i++)
        filled += g_array_index(levels, Level, i).count;
    return column == records->columns[0] || filled <= MOST_REPEATS * (size_t)levels->len;
}

static void choose_key(Join *join) {
    const Sheet *records = join->records;
    g_autoptr(Matcher) matcher = matcher_new(join->sheet->samples, join->sheet->sample_count);
    size_t best = 0, unbeatable = join->sheet->sample_count * 3 * 6;
    for (size_t c = 0; c < records->column_count && best < unbeatable; c++) {
        const SheetColumn *column = records->columns[c];
        if (!could_name_samples(records, column))
            continue;
        g_autoptr(GArray) matches = matcher_run(matcher, column->cells, records->sample_count);
        size_t score = key_score(records, column, matches);
        if (score > best) {
            best = score;
            join->key = column;
            g_array_unref(join->matches);
            join->matches = g_steal_pointer(&matches);
        }
    }
}

static bool fail_no_names(const Join *join, GError **error) {
    const Sheet *records = join->records;
    const SheetColumn *likeliest = nullptr;
    for (size_t c = records->column_count; c-- > 0;)
        if (name_means(records->columns[c]->name, MEANS_SAMPLE) || (c == 0 && !likeliest))
            likeliest = records->columns[c];
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    for (size_t r = 0; likeliest && r < records->sample_count; r++)
        if (likeliest->cells[r])
            g_ptr_array_add(names, (void *)likeliest->cells[r]);
    g_autofree char *theirs = text_list_of(names, 3);
    g_autofree char *ours = text_list(join->sheet->samples, join->sheet->sample_count, 3);
    return fail(error, ERROR_INVALID,
                "%s has no sample names in common with the matrix. The matrix has %s; the sheet "
                "has %s. Samples are matched by name, never by position: give the sheet a column "
                "with the matrix's names.",
                join->table->name, ours, theirs);
}

static bool is_kept(const Join *join, const SheetColumn *column) {
    return column != join->key && !is_row_numbers(join->records, column);
}

static bool holds_stages(const Join *join, const SheetColumn *column) {
    const char *wanted = join->table->options.stage_column;
    size_t others = 0;
    for (size_t c = 0; c < join->records->column_count; c++)
        others += is_kept(join, join->records->columns[c]);
    return wanted ? text_matches(column->name, wanted)
                  : others == 1 || strcasestr(column->name, "stage");
}

/* Where a sample has several rows, what they agree on is kept, and the rest is unknown. */
static bool copy_column(const Join *join, const SheetColumn *from, GPtrArray *disputed,
                        GError **error) {
    SheetColumn *to = sheet_add_column(join->sheet, from->name);
    size_t source = 0;
    bool in_dispute = false, ever = false;
    for (size_t i = 0; i < join->matches->len; i++) {
        Match match = match_at(join->matches, i);
        const char *label = from->cells[match.row], *known = to->cells[match.sample];
        in_dispute &= !starts_sample(join->matches, i);
        if (!label || in_dispute)
            continue;
        if (!known) {
            sheet_set(join->sheet, to, match.sample, label);
            source = match.row;
        } else if (strcmp(known, label) != 0 && !text_matches(known, label)) {
            if (!ever && holds_stages(join, from))
                return fail(error, ERROR_INVALID,
                            "%s gives the sample \"%.60s\" two stages in the column \"%.60s\": "
                            "\"%.60s\" in %s and \"%.60s\" in %s. Keep one of them.",
                            join->table->name, join->sheet->samples[match.sample], from->name,
                            known, join->records->samples[source], label,
                            join->records->samples[match.row]);
            to->cells[match.sample] = nullptr;
            in_dispute = ever = true;
        }
    }
    if (ever)
        g_ptr_array_add(disputed, (void *)to->name);
    return true;
}

static void note_names(const Join *join, const GPtrArray *names, const char *what) {
    g_autofree char *list = text_list_of(names, MOST_NAMED);
    if (names->len > 0)
        report_note(join->table->report, "%s: %s (%u): %s.", join->table->name, what, names->len,
                    list);
}

static void note_loose_matches(const Join *join) {
    size_t counts[MATCH_KINDS] = {};
    Match examples[MATCH_KINDS] = {};
    for (size_t i = 0; i < join->matches->len; i++) {
        Match match = match_at(join->matches, i);
        if (starts_sample(join->matches, i) && counts[match.kind]++ == 0)
            examples[match.kind] = match;
    }
    for (MatchKind kind = MATCH_EXACT + 1; kind < MATCH_KINDS; kind++)
        if (counts[kind] > 0)
            report_note(
                join->table->report, "%s: matched %zu sample%s %s, such as \"%s\" to \"%s\".",
                join->table->name, counts[kind], plural(counts[kind]), match_description(kind),
                join->sheet->samples[examples[kind].sample], join->key->cells[examples[kind].row]);
}

static void note_unmatched(const Join *join) {
    g_autofree size_t *row_counts = g_new0(size_t, join->sheet->sample_count);
    g_autofree bool *used = g_new0(bool, join->records->sample_count);
    for (size_t i = 0; i < join->matches->len; i++) {
        row_counts[match_at(join->matches, i).sample]++;
        used[match_at(join->matches, i).row] = true;
    }
    g_autoptr(GPtrArray) unlabelled = g_ptr_array_new();
    g_autoptr(GPtrArray) repeated = g_ptr_array_new();
    g_autoptr(GPtrArray) unused = g_ptr_array_new();
    for (size_t s = 0; s < join->sheet->sample_count; s++)
        if (row_counts[s] != 1)
            g_ptr_array_add(row_counts[s] ? repeated : unlabelled, (void *)join->sheet->samples[s]);
    for (size_t r = 0; r < join->records->sample_count; r++)
        if (!used[r] && join->key->cells[r])
            g_ptr_array_add(unused, (void *)join->key->cells[r]);
    note_names(join, unlabelled, "samples of the matrix that it lacks, and that have no labels");
    note_names(join, unused, "rows that name no sample of the matrix");
    note_names(join, repeated, "samples that have several rows");
}

static bool fill(Join *join, GError **error) {
    choose_key(join);
    if (!join->key)
        return fail_no_names(join, error);
    g_autoptr(GPtrArray) disputed = g_ptr_array_new();
    for (size_t c = 0; c < join->records->column_count; c++) {
        const SheetColumn *column = join->records->columns[c];
        if (is_kept(join, column) && !copy_column(join, column, disputed, error))
            return false;
    }
    if (join->key != join->records->columns[0] && !name_means(join->key->name, MEANS_SAMPLE))
        report_note(join->table->report, "%s: the samples' names are in the column \"%s\".",
                    join->table->name, join->key->name);
    note_loose_matches(join);
    note_unmatched(join);
    note_names(join, disputed, "columns left empty for a sample whose rows disagree");
    return true;
}

Sheet *join_records(const Table *table, const Sheet *records, const char *const *samples,
                    size_t sample_count, GError **error) {
    Join join = {table, records, nullptr, g_array_new(FALSE, FALSE, sizeof(Match)),
                 sheet_new(samples, sample_count)};
    if (!fill(&join, error))
        g_clear_pointer(&join.sheet, sheet_free);
    g_array_unref(join.matches);
    return join.sheet;
}
