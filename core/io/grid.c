/* The file is taken in batches of lines. While one thread reads and unpacks the next batch, the
 * others parse this one's chunks straight into the matrix, so the text is never held whole. */
#include "core/io/grid.h"

#include "core/base/memory.h"
#include "core/base/text.h"
#include "core/io/grid_row.h"

enum { BATCH_BYTES = 1 << 22, BATCH_CELLS = 1 << 21, BATCH_ROWS = 1 << 15, CHUNKS = 64 };

typedef struct {
    size_t offset, line;
    RowOutcome outcome;
} Entry;

typedef struct {
    GString *text;   /* the lines, each with a NUL */
    GArray *entries; /* of Entry */
    GError *error;   /* met after the last of them */
    bool is_last;
    double fraction; /* of the file, at its end */
} Batch;

typedef struct {
    RowParser parser;
    GError *error;
} Chunk;

typedef struct {
    Table *table;
    const Layout *layout;
    size_t width, text_count; /* values and texts in a row */
    Matrix *matrix;
    size_t capacity; /* in rows */
    GPtrArray *labels;
    GPtrArray *no_genes;
    size_t remarks, comments;
    RowParser parser;
    Batch *current, *coming;
    const char **texts; /* of the current batch */
    Chunk chunks[CHUNKS];
} Grid;

static bool is_last_line(const Layout *layout, Line line) {
    const char *text = line.text + (*line.text == '"');
    return layout->last_line &&
           g_ascii_strncasecmp(text, layout->last_line, strlen(layout->last_line)) == 0;
}

/* After the table's last line, reading on is what checks a gzip file's checksum. */
static void finish_file(Grid *grid, bool met_last_line, GError **error) {
    Line line = {};
    if (met_last_line && table_next_line(grid->table, &line, error))
        table_fail(grid->table, line.number, error,
                   "the file goes on after the end of its table. Upload one table at a time.");
    else if (!met_last_line && grid->layout->last_line && !*error)
        fail(error, ERROR_INVALID,
             "%s is cut off: its last line, %s, is missing. Download it again.", grid->table->name,
             grid->layout->last_line);
}

static void fill_batch(Grid *grid, Batch *batch) {
    g_string_truncate(batch->text, 0);
    g_array_set_size(batch->entries, 0);
    size_t most_rows = CLAMP(BATCH_CELLS / MAX(grid->width, 1), 1, BATCH_ROWS);
    while (batch->text->len < BATCH_BYTES && batch->entries->len < most_rows) {
        Line line = {};
        bool more = table_next_line(grid->table, &line, &batch->error);
        if (!more || is_last_line(grid->layout, line)) {
            finish_file(grid, more, &batch->error);
            batch->is_last = true;
            break;
        }
        if (is_comment(line.text)) {
            grid->comments++;
            continue;
        }
        Entry entry = {batch->text->len, line.number};
        g_array_append_val(batch->entries, entry);
        g_string_append_len(batch->text, line.text, (gssize)line.length);
        g_string_append_c(batch->text, '\0');
    }
    g_string_append_len(batch->text, (const char[NUMBER_OVERREAD]){}, NUMBER_OVERREAD);
    batch->fraction = batch->is_last ? 1 : source_fraction(grid->table->source);
}

static void run_step(void *context, size_t step, [[maybe_unused]] int worker) {
    Grid *grid = context;
    const Batch *batch = grid->current;
    if (step == 0) {
        if (!batch->is_last)
            fill_batch(grid, grid->coming);
        return;
    }
    Chunk chunk = {grid->parser};
    size_t count = batch->entries->len;
    for (size_t r = count * (step - 1) / CHUNKS; r < count * step / CHUNKS && !chunk.error; r++) {
        Entry *entry = &g_array_index(batch->entries, Entry, r);
        entry->outcome = parse_row(&chunk.parser, batch->text->str + entry->offset, entry->line,
                                   matrix_row(grid->matrix, grid->matrix->gene_count + r),
                                   grid->texts + r * grid->text_count, &chunk.error);
    }
    grid->chunks[step - 1] = chunk;
}

static bool resize(Grid *grid, size_t rows) {
    Matrix *matrix = grid->matrix;
    double *values = g_try_realloc_n(matrix->values, MAX(rows, 1), grid->width * sizeof(double));
    if (!values)
        return false;
    matrix->values = values;
    grid->capacity = rows;
    prefer_huge_pages(values);
    return true;
}

/* Room that is never filled costs only addresses, so the guess at the final size is generous. */
static bool make_room(Grid *grid, GError **error) {
    const ReadLimits *limits = &grid->table->options.limits;
    size_t needed = grid->matrix->gene_count + grid->current->entries->len;
    grid->matrix->genes = g_renew(Gene, grid->matrix->genes, needed);
    if (needed <= grid->capacity)
        return true;
    double share = MAX(grid->current->fraction, 1e-3);
    size_t guess = share < 1 ? (size_t)((double)needed / share * 1.1) : needed;
    if (resize(grid, MAX(needed, MIN(guess, limits->cells / MAX(grid->width, 1)))) ||
        resize(grid, needed))
        return true;
    return fail(error, ERROR_NO_MEMORY,
                "There is not enough memory for %s: its first %zu rows need %.0f MB. Use fewer "
                "genes or samples, or a larger machine.",
                grid->table->name, needed, (double)(needed * grid->width * sizeof(double)) / 1e6);
}

static bool check_size(const Grid *grid, size_t rows, GError **error) {
    const ReadLimits *limits = &grid->table->options.limits;
    bool turned = grid->layout->samples_in_rows;
    if ((turned ? grid->width : rows) > limits->rows)
        return table_fail_limit(grid->table, limits->rows, turned ? "genes" : "rows", error);
    if ((turned ? rows : grid->width) > limits->samples)
        return table_fail_limit(
            grid->table, limits->samples,
            turned ? "samples" : "samples (if its columns are genes, set `samples_in_rows`)",
            error);
    return rows * grid->width <= limits->cells ||
           table_fail_limit(grid->table, limits->cells, "cells", error);
}

static bool keep_row(Grid *grid, const char **texts, size_t line, const double *values,
                     GError **error) {
    Matrix *matrix = grid->matrix;
    if (is_missing_word(texts[TEXT_ID]) && !is_missing_word(texts[TEXT_SPARE_ID]))
        texts[TEXT_ID] = texts[TEXT_SPARE_ID];
    texts[TEXT_SPARE_ID] = "";
    for (size_t t = 0; t < grid->text_count; t++)
        if (!table_check_text(grid->table, line, texts[t], error) ||
            !table_hold(grid->table, strlen(texts[t]) + sizeof(char *), error))
            return false;
    for (size_t t = TEXT_FIRST_LABEL; t < grid->text_count; t++)
        g_ptr_array_add(grid->labels, (void *)matrix_text(matrix, texts[t]));
    matrix->genes[matrix->gene_count] =
        (Gene){.id = matrix_text(matrix, texts[TEXT_ID]),
               .symbol = *texts[TEXT_SYMBOL] ? matrix_text(matrix, texts[TEXT_SYMBOL]) : nullptr};
    double *place = matrix_row(matrix, matrix->gene_count++);
    if (place != values)
        memcpy(place, values, grid->width * sizeof(double));
    return true;
}

/* Takes in what the threads parsed, in the file's order, so the first fault is the one told. */
static bool keep_batch(Grid *grid, GError **error) {
    enum { MOST_NAMED = 100 };
    for (size_t k = 0; k < CHUNKS; k++) {
        if (grid->chunks[k].error) {
            g_propagate_error(error, g_steal_pointer(&grid->chunks[k].error));
            return false;
        }
        notation_merge(&grid->parser.notation, &grid->chunks[k].parser.notation);
    }
    const GArray *entries = grid->current->entries;
    const double *values = matrix_row(grid->matrix, grid->matrix->gene_count);
    for (size_t r = 0; r < entries->len; r++, values += grid->width) {
        Entry entry = g_array_index(entries, Entry, r);
        const char **texts = grid->texts + r * grid->text_count;
        grid->remarks += entry.outcome == ROW_REMARK;
        if (entry.outcome == ROW_NO_GENE && grid->no_genes->len < MOST_NAMED)
            g_ptr_array_add(grid->no_genes, g_utf8_make_valid(texts[TEXT_ID], -1));
        if (entry.outcome == ROW_READ && !keep_row(grid, texts, entry.line, values, error))
            return false;
    }
    return check_size(grid, grid->matrix->gene_count, error) &&
           notation_check(&grid->parser.notation, grid->table, grid->current->is_last, error);
}

static bool read_batches(Grid *grid, Task task, GError **error) {
    fill_batch(grid, grid->current);
    for (double done = 0;;) {
        Batch *batch = grid->current;
        grid->texts = g_renew(const char *, grid->texts, batch->entries->len * grid->text_count);
        if (batch->error) {
            g_propagate_error(error, g_steal_pointer(&batch->error));
            return false;
        }
        if (!make_room(grid, error) ||
            !parallel_for(task_part(task, done, batch->fraction), 1 + CHUNKS, run_step, grid,
                          error) ||
            !keep_batch(grid, error))
            return false;
        if (batch->is_last)
            return true;
        done = batch->fraction;
        grid->current = grid->coming;
        grid->coming = batch;
    }
}

static bool finish(Grid *grid, GError **error) {
    const Table *table = grid->table;
    size_t rows = grid->matrix->gene_count, stated = grid->layout->stated_rows;
    size_t remarks = grid->remarks + grid->comments;
    if (rows == 0)
        return fail(error, ERROR_INVALID, "%s has a header, but no rows of values below it.",
                    table->name);
    if (stated > 0 && (stated < rows || stated > rows + grid->no_genes->len + remarks))
        return fail(error, ERROR_INVALID,
                    "%s says that it has %zu rows, but has %zu. It may be cut off; if rows were "
                    "removed or added on purpose, correct the number at its top.",
                    table->name, stated, rows + grid->no_genes->len);
    g_autofree char *list = text_list_of(grid->no_genes, 10);
    if (grid->no_genes->len > 0)
        report_note(table->report, "%s: left out as no genes: the rows %s.", table->name, list);
    if (remarks > 0)
        report_note(table->report, "%s: skipped %zu line%s of remarks among the rows.", table->name,
                    remarks, plural(remarks));
    resize(grid, rows);
    return true;
}

Matrix *grid_read(Table *table, const Layout *layout, Task task, GPtrArray *labels,
                  GError **error) {
    g_autofree Grid *grid = g_new(Grid, 1);
    g_autofree size_t *run_ends = value_run_ends(layout);
    g_autoptr(GPtrArray) no_genes = g_ptr_array_new_with_free_func(g_free);
    *grid = (Grid){table,
                   layout,
                   .text_count = TEXT_FIRST_LABEL,
                   .labels = labels,
                   .no_genes = no_genes,
                   .parser = {table, layout, run_ends, layout->notation}};
    for (size_t c = 0; c < layout->column_count; c++) {
        grid->width += layout->roles[c] == ROLE_VALUE;
        grid->text_count += layout->roles[c] == ROLE_LABEL;
    }
    g_autoptr(Matrix) matrix =
        check_size(grid, 0, error) ? matrix_new(0, grid->width, error) : nullptr;
    if (!matrix)
        return nullptr;
    for (size_t c = 0, s = 0; c < layout->column_count; c++)
        if (layout->roles[c] == ROLE_VALUE)
            matrix->samples[s++] = matrix_text(matrix, layout_name(layout, c));

    Batch batches[2];
    for (size_t b = 0; b < 2; b++)
        batches[b] = (Batch){g_string_new(nullptr), g_array_new(FALSE, FALSE, sizeof(Entry))};
    grid->matrix = matrix;
    grid->current = &batches[0];
    grid->coming = &batches[1];
    bool read = read_batches(grid, task, error) && finish(grid, error);
    for (size_t b = 0; b < 2; b++) {
        g_string_free(batches[b].text, TRUE);
        g_array_unref(batches[b].entries);
        g_clear_error(&batches[b].error);
    }
    for (size_t k = 0; k < CHUNKS; k++)
        g_clear_error(&grid->chunks[k].error);
    g_free(grid->texts);
    return read ? g_steal_pointer(&matrix) : nullptr;
}
