#include "server/cli/output.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <string.h>

#include "core/io/export.h"
#include "server/digest.h"
#include "server/folders.h"
#include "server/methods/run_state.h"
#include "server/store/jobs.h"

#define JOB_FILE "job.json"

char *table_file_name(const ResultTable *table) {
    return g_strconcat(table->name, ".tsv", nullptr);
}

char *design_checksum(const Run *job) {
    const Design *design = job->design;
    if (!design)
        return nullptr;
    Digest *digest = digest_new();
    digest_add(digest, design->stage_sizes, design->stage_count * sizeof(size_t));
    digest_add(digest, design->columns, design->sample_count * sizeof(size_t));
    digest_add(digest, design->blocks, design->blocks ? design->sample_count * sizeof(size_t) : 0);
    digest_add(digest, design->covariates,
               design->covariate_count * design->sample_count * sizeof(double));
    char *text = g_malloc(DIGEST_TEXT_SIZE);
    digest_finish(digest, text);
    return text;
}

json_t *output_read(const char *folder, GError **error) {
    g_autofree char *path = g_build_filename(folder, JOB_FILE, nullptr);
    json_error_t cause;
    g_autoptr(json_t) job = json_load_file(path, 0, &cause);
    const char *method = member_text(job, "method");
    if (method && method_find(method) && json_is_object(member(job, "summary")) &&
        json_is_object(member(job, "parameters")) && member(job, "inputs") &&
        member(job, "checksums"))
        return g_steal_pointer(&job);
    fail(error, ERROR_INVALID, "%s is not the output folder of an `oncostage run`: %s.", folder,
         job ? "its " JOB_FILE " is of another kind" : cause.text);
    return nullptr;
}

/* With job.json last. */
static GPtrArray *file_names(const Method *method) {
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    for (const ResultTable *table; (table = method_table_at(method, names->len));)
        g_ptr_array_add(names, table_file_name(table));
    g_ptr_array_add(names, g_strdup(JOB_FILE));
    return names;
}

static GPtrArray *earlier_file_names(const char *folder) {
    g_autoptr(json_t) earlier = output_read(folder, nullptr);
    return earlier ? file_names(method_find(member_text(earlier, "method"))) : g_ptr_array_new();
}

static bool exists(const char *path) {
    GStatBuf about;
    return g_lstat(path, &about) == 0;
}

static bool check_files(Output output, const Method *method, GError **error) {
    g_autoptr(GPtrArray) names = file_names(method);
    g_autoptr(GPtrArray) earlier = earlier_file_names(output.folder);
    for (size_t i = 0; i < names->len; i++) {
        g_autofree char *path = g_build_filename(output.folder, names->pdata[i], nullptr);
        bool is_ours =
            g_ptr_array_find_with_equal_func(earlier, names->pdata[i], g_str_equal, nullptr);
        if (exists(path) && !(is_ours && output.overwrite))
            return fail_field(error, "out", "%s exists%s. Choose another --out%s.", path,
                              is_ours ? "" : ", and no earlier run wrote it",
                              is_ours ? ", or add --overwrite" : "");
    }
    return true;
}

/* Without a slash at its end. */
static char *plain_path(const char *path) {
    char *whole = g_strdup(path);
    for (size_t length = strlen(whole); length > 1 && whole[length - 1] == '/';)
        whole[--length] = '\0';
    return whole;
}

static char *nearest_existing(const char *folder) {
    char *path = plain_path(folder);
    while (!exists(path) && strcmp(path, ".") != 0) {
        g_autofree char *inner = path;
        path = g_path_get_dirname(inner);
    }
    return path;
}

char *output_scratch(Output output, int mode, GError **error) {
    g_autofree char *near = nearest_existing(output.folder);
    g_autofree char *scratch = g_build_filename(near, ".oncostage-XXXXXX", nullptr);
    if (g_mkdtemp_full(scratch, mode))
        return g_steal_pointer(&scratch);
    fail_path(error, "write to", near);
    return nullptr;
}

bool output_check(Output output, const Method *method, GError **error) {
    if (!output.folder)
        return fail_field(error, "out", "--out is required: the folder for the results.");
    g_autofree char *existing = nearest_existing(output.folder);
    if (!g_file_test(existing, G_FILE_TEST_IS_DIR))
        return fail_field(error, "out", "%s is not a folder. Choose another --out.", existing);
    if (g_access(existing, W_OK | X_OK) != 0)
        return fail_field(error, "out", "Cannot write to %s: %s. Choose another --out.", existing,
                          g_strerror(errno));
    return check_files(output, method, error);
}

static bool write_rows(FILE *file, Digest *digest, ResultCursor *cursor, const ResultTable *table,
                       Task task, GError **error) {
    g_autoptr(GString) piece = g_string_new(nullptr);
    export_header(piece, EXPORT_TSV, table->columns, table_width(table));
    Rows rows;
    do {
        rows = results_next_rows(cursor, error);
        if (*error ||
            !export_rows(piece, EXPORT_TSV, table->columns, rows, task_part(task, 0, 0), error))
            return false;
        if (fwrite(piece->str, 1, piece->len, file) != piece->len)
            return fail_errno(error, "write the results");
        digest_add(digest, piece->str, piece->len);
        g_string_truncate(piece, 0);
    } while (rows.count);
    return true;
}

static bool write_table(const char *folder, const Run *job, const ResultTable *table, Task task,
                        json_t *checksums, GError **error) {
    Selection all = {.job = job->state->job, .table = table};
    g_autoptr(ResultCursor) cursor = results_open(job->state->store, &all, error);
    if (!cursor)
        return false;
    g_autofree char *name = table_file_name(table);
    g_autofree char *path = g_build_filename(folder, name, nullptr);
    FILE *file = fopen(path, "wbe");
    if (!file)
        return fail_errno(error, "write the results");
    Digest *digest = digest_new();
    bool written = write_rows(file, digest, cursor, table, task, error);
    if (fclose(file) != 0 && written)
        written = fail_errno(error, "write the results");
    char sha256[DIGEST_TEXT_SIZE];
    digest_finish(digest, sha256);
    json_object_set_new(checksums, name, json_string(sha256));
    return written;
}

static bool write_files(const char *folder, const Run *job, json_t *document, Task task,
                        GError **error) {
    g_autofree char *design = design_checksum(job);
    json_t *checksums = json_pack("{ss?}", "design", design);
    json_object_set_new(document, "checksums", checksums);
    const ResultTable *table;
    for (size_t t = 0; (table = method_table_at(job->method, t)); t++)
        if (!write_table(folder, job, table, task, checksums, error))
            return false;
    g_autofree char *path = g_build_filename(folder, JOB_FILE, nullptr);
    g_autofree char *text = json_write(document);
    g_autofree char *line = g_strconcat(text, "\n", nullptr);
    return g_file_set_contents_full(path, line, -1, G_FILE_SET_CONTENTS_NONE, 0666, nullptr) ||
           fail_errno(error, "write the results");
}

/* The earlier job.json goes first and the new one comes last, so none stands beside another run's
 * tables. */
static bool move_files(const char *from, Output output, const Method *method, GError **error) {
    if (!check_files(output, method, error))
        return false;
    g_autoptr(GPtrArray) earlier = earlier_file_names(output.folder);
    for (size_t i = earlier->len; i-- > 0;) {
        g_autofree char *path = g_build_filename(output.folder, earlier->pdata[i], nullptr);
        g_unlink(path);
    }
    g_autoptr(GPtrArray) names = file_names(method);
    for (size_t i = 0; i < names->len; i++) {
        g_autofree char *old_path = g_build_filename(from, names->pdata[i], nullptr);
        g_autofree char *new_path = g_build_filename(output.folder, names->pdata[i], nullptr);
        if (g_rename(old_path, new_path) != 0)
            return fail_path(error, "write", new_path);
    }
    return true;
}

static bool publish(const char *draft, Output output, const Method *method, GError **error) {
    if (exists(output.folder))
        return move_files(draft, output, method, error);
    g_autofree char *folder = plain_path(output.folder);
    g_autofree char *parent = g_path_get_dirname(folder);
    return (g_mkdir_with_parents(parent, 0777) == 0 && g_rename(draft, folder) == 0) ||
           fail_path(error, "write", folder);
}

json_t *output_write(Output output, const Service *service, const char *id, json_t *inputs,
                     Task task, GError **error) {
    g_autoptr(Run) job = run_open(service->store, service->config, id, error);
    g_autoptr(json_t) document = job ? jobs_get(service->store, id, error) : nullptr;
    g_autofree char *draft = document ? output_scratch(output, 0777, error) : nullptr;
    if (!draft)
        return nullptr;
    json_object_del(document, "progress");
    json_object_set(document, "inputs", inputs);
    bool written = write_files(draft, job, document, task, error) &&
                   publish(draft, output, job->method, error);
    folder_remove(draft);
    return written ? g_steal_pointer(&document) : nullptr;
}
