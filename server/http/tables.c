/* A job's result tables: a page as JSON, or all the selected rows as a file. */
#include <fcntl.h>
#include <glib/gstdio.h>
#include <string.h>
#include <unistd.h>

#include "core/base/text.h"
#include "core/io/export.h"
#include "server/http/routes.h"
#include "server/http/selection.h"
#include "server/http/stream.h"
#include "server/store/jobs.h"

#define WORKBOOK_TYPE "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"

typedef struct {
    ResultCursor *cursor;
    const ResultTable *table;
    ExportFormat format;
    Control *control;
} Download;

static bool write_lines(void *context, GString *out, GError **error) {
    const Download *download = context;
    Rows rows = results_next_rows(download->cursor, error);
    return rows.count && export_rows(out, download->format, download->table->columns, rows,
                                     task_whole(download->control), error);
}

static void free_download(void *context) {
    Download *download = context;
    results_close(download->cursor);
    control_free(download->control);
    g_free(download);
}

/* Takes `cursor`. */
static bool reply_lines(Request *request, ResultCursor *cursor, const ResultTable *table,
                        ExportFormat format) {
    Download *download = g_new(Download, 1);
    *download = (Download){cursor, table, format, control_new(request->service->config->threads)};
    GString *header = g_string_new(nullptr);
    export_header(header, format, table->columns, table_width(table));
    return reply_stream(request,
                        format == EXPORT_TSV ? "text/tab-separated-values; charset=utf-8"
                                             : "text/csv; charset=utf-8",
                        header, write_lines, download, free_download);
}

static const Cell *next_row(void *cursor, GError **error) {
    return results_next(cursor, error);
}

static bool reply_workbook(Request *request, ResultCursor *cursor, const ResultTable *table,
                           GError **error) {
    g_autofree char *path =
        g_build_filename(store_scratch_folder(request->service->store), "export-XXXXXX", nullptr);
    int file = g_mkstemp_full(path, O_RDWR | O_CLOEXEC, 0600);
    if (file < 0)
        return fail_errno(error, "write the workbook");
    bool written = export_workbook(path, table->name, table->columns, table_width(table), next_row,
                                   cursor, error);
    g_unlink(path);
    if (!written) {
        close(file);
        return false;
    }
    return reply_with(request, WORKBOOK_TYPE,
                      MHD_create_response_from_fd64((uint64_t)lseek(file, 0, SEEK_END), file));
}

static bool reply_export(Request *request, const json_t *job, const Selection *selection,
                         const char *format, GError **error) {
    const ResultTable *table = selection->table;
    g_autoptr(ResultCursor) cursor = results_open(request->service->store, selection, error);
    if (!cursor)
        return false;
    if (strcmp(format, "xlsx") != 0)
        reply_lines(request, g_steal_pointer(&cursor), table,
                    strcmp(format, "tsv") == 0 ? EXPORT_TSV : EXPORT_CSV);
    else if (!reply_workbook(request, cursor, table, error))
        return false;
    g_autofree char *name = g_strdup_printf("%s-%s-%s.%s", member_text(job, "method"),
                                            selection->job, table->name, format);
    reply_as_file(request, name);
    return true;
}

static const ResultTable *require_table(const json_t *job, const char *name, GError **error) {
    const Method *method = method_find(member_text(job, "method"));
    const ResultTable *table = method_table(method, name);
    if (table)
        return table;
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    while ((table = method_table_at(method, names->len)))
        g_ptr_array_add(names, (void *)table->name);
    g_autofree char *list = text_list_of(names, names->len);
    fail(error, ERROR_NOT_FOUND, "A %s job has no table \"%.80s\". It has %s.", method->name, name,
         list);
    return nullptr;
}

static const Parameter format_parameters[] = {
    {"format", PARAMETER_CHOICE, "json gives one page; the others give all matching rows.",
     "\"json\"", .choices = NAMES("json", "tsv", "csv", "xlsx")},
    {},
};

static bool get_table(Request *request, GError **error) {
    Store *store = request->service->store;
    g_autoptr(json_t) job = jobs_get(store, request->path[0], error);
    const ResultTable *table = job ? require_table(job, request->path[1], error) : nullptr;
    if (!table)
        return false;
    Selection selection;
    g_autoptr(json_t) query =
        selection_read(job, table, request->route->query, request->query, &selection, error);
    if (!query)
        return false;
    const char *format = member_text(query, "format");
    if (strcmp(format, "json") != 0)
        return reply_export(request, job, &selection, format, error);
    return reply_json(request, results_page(store, &selection, page_of(query), error));
}

const Route table_routes[] = {
    {"GET", "/v1/jobs/{id}/{table}", get_table, "The rows of one of a job's tables",
     GROUPS(page_parameters, format_parameters), .open_query = true, .filters = "*",
     .reply = PAGE_OF("'Row'"),
     .media = NAMES("text/tab-separated-values", "text/csv", WORKBOOK_TYPE)},
    {},
};
