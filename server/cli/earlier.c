#include "server/cli/earlier.h"

#include <string.h>

#include "core/io/export.h"
#include "server/cli/output.h"
#include "server/digest.h"
#include "server/methods/parameters.h"
#include "server/methods/run_state.h"
#include "server/store/jobs.h"

static Cell cell_of(const Column *column, const GString *text, GStringChunk *kept) {
    if (column_is_text(column))
        return text_cell(text->len ? g_string_chunk_insert(kept, text->str) : nullptr);
    return number_cell(text->len ? g_ascii_strtod(text->str, nullptr) : NAN);
}

/* Whether the text has the table's columns. */
static bool parse_table(const char *at, size_t size, const ResultTable *table, ResultWriter *writer,
                        Task task) {
    const char *end = at + size;
    size_t width = table_width(table);
    g_autofree Cell *cells = g_new(Cell, width);
    g_autoptr(GStringChunk) kept = g_string_chunk_new(1024);
    g_autoptr(GString) text = g_string_new(nullptr);
    for (bool is_header = true; at < end && task_continues(task, nullptr); is_header = false) {
        for (size_t c = 0; c < width; c++) {
            at = export_read_cell(at, end, text);
            if (at == end || *at != (c + 1 < width ? '\t' : '\n') ||
                (is_header && strcmp(text->str, table->columns[c].name) != 0))
                return false;
            at++;
            cells[c] = cell_of(&table->columns[c], text, kept);
        }
        if (!is_header)
            result_writer_add(writer, table, cells);
        g_string_chunk_clear(kept);
    }
    return true;
}

static bool store_table(const char *folder, const json_t *checksums, const ResultTable *table,
                        ResultWriter *writer, Task task, GError **error) {
    g_autofree char *name = table_file_name(table);
    g_autofree char *path = g_build_filename(folder, name, nullptr);
    g_autoptr(GError) cause = nullptr;
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, &cause);
    if (!file)
        return fail(error, ERROR_INVALID, "%s. Run that job again.", cause->message);
    const char *text = g_mapped_file_get_contents(file);
    size_t size = g_mapped_file_get_length(file);
    char sha256[DIGEST_TEXT_SIZE];
    digest_of(text, size, sha256);
    if (g_strcmp0(sha256, member_text(checksums, name)) != 0)
        return fail(error, ERROR_INVALID,
                    "%s has been changed or cut off since it was written. Run that job again; "
                    "--top takes only its best rows.",
                    path);
    if (!parse_table(text, size, table, writer, task))
        return fail(error, ERROR_INVALID,
                    "%s has other columns than this version writes. Run that job again.", path);
    return task_continues(task, error);
}

static bool store_tables(Store *store, const char *id, const Method *method, const char *folder,
                         const json_t *job, Task task, GError **error) {
    ResultWriter *writer = result_writer_new(store, id);
    bool stored = true;
    for (const ResultTable *const *table = method->tables; stored && *table; table++)
        stored = store_table(folder, member(job, "checksums"), *table, writer, task, error);
    stored = stored && result_writer_finish(writer, error);
    result_writer_free(writer);
    return stored;
}

char *earlier_store(const Service *service, const char *dataset, const char *folder,
                    const json_t *job, Task task, GError **error) {
    Store *store = service->store;
    const Method *method = method_find(member_text(job, "method"));
    json_t *parameters = method_check_parameters(method, member(job, "parameters"), error);
    g_autoptr(Run) run =
        parameters ? run_new(store, service->config, method, dataset, parameters, error) : nullptr;
    if (!run) {
        g_prefix_error(error, "The job in %s does not fit these files. ", folder);
        return nullptr;
    }
    g_autofree char *design = design_checksum(run);
    if (g_strcmp0(design, member_text(member(job, "checksums"), "design")) != 0) {
        fail(error, ERROR_INVALID,
             "The sample sheet gives other stages, blocks or covariates than the job in %s had. "
             "Give the sheet that it used, to which columns may be added, or run that job again.",
             folder);
        return nullptr;
    }
    g_autoptr(json_t) none = json_array();
    NewJob earlier = {dataset, run->state->labels.id, method->name, run->parameters, none, none};
    g_autofree char *id = jobs_add(store, &earlier, G_MAXSIZE, error);
    if (!id || !jobs_start(store, id, error) ||
        !store_tables(store, id, method, folder, job, task, error) ||
        !jobs_succeed(store, id, member(job, "summary"), none, error))
        return nullptr;
    return g_steal_pointer(&id);
}
