#include "server/cli/inputs.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <stdlib.h>

#include "core/io/gmt.h"
#include "server/cli/flags.h"
#include "server/datasets/create.h"
#include "server/digest.h"
#include "server/folders.h"
#include "server/store/collections.h"

enum { PIECE_BYTES = 1 << 18 };

G_DEFINE_AUTOPTR_CLEANUP_FUNC(FILE, fclose)

static bool fail_reading(GError **error, const char *path) {
    return fail(error, ERROR_INVALID, "Could not read %s: %s.", path, g_strerror(errno));
}

/* `copy` may be nullptr. */
static bool read_through(FILE *file, const char *path, FILE *copy, Task task,
                         char sha256[DIGEST_TEXT_SIZE], GError **error) {
    Digest *digest = digest_new();
    g_autofree char *piece = g_malloc(PIECE_BYTES);
    bool copied = true;
    for (size_t size;
         copied && task_continues(task, nullptr) && (size = fread(piece, 1, PIECE_BYTES, file));) {
        digest_add(digest, piece, size);
        copied = !copy || fwrite(piece, 1, size, copy) == size;
    }
    digest_finish(digest, sha256);
    if (ferror(file))
        return fail_reading(error, path);
    if (!copied || (copy && fflush(copy) != 0))
        return fail_path(error, "keep a copy of", path);
    return task_continues(task, error);
}

/* A pipe can be read only once, so it is copied, and its record's path is the copy's. */
static json_t *file_record(const Service *service, const char *path, Task task, GError **error) {
    g_autoptr(FILE) file = fopen(path, "rbe");
    struct stat about;
    if (!file || fstat(fileno(file), &about) != 0) {
        fail_reading(error, path);
        return nullptr;
    }
    g_autofree char *kept = S_ISFIFO(about.st_mode) ? nullptr : realpath(path, nullptr);
    g_autoptr(FILE) copy = nullptr;
    if (!kept) {
        if (!(copy = folder_new_file(store_scratch_folder(service->store), &kept))) {
            fail_path(error, "keep a copy of", path);
            return nullptr;
        }
    }
    char sha256[DIGEST_TEXT_SIZE];
    if (!read_through(file, path, copy, task, sha256, error))
        return nullptr;
    g_autofree char *name = g_path_get_basename(path);
    return json_pack("{ss ss ss}", "name", name, "path",
                     g_utf8_validate(kept, -1, nullptr) ? kept : path, "sha256", sha256);
}

static InputFile file_of(const json_t *file, const char *field) {
    return (InputFile){member_text(file, "path"), member_text(file, "name"), field};
}

json_t *study_record(const Service *service, const json_t *given, const json_t *earlier, Task task,
                     GError **error) {
    g_autoptr(json_t) record = json_object();
    g_autoptr(GArray) flags = study_flags();
    for (const Parameter *flag = (const Parameter *)flags->data; flag->name; flag++) {
        json_t *value = member(given, flag->name), *before = member(earlier, flag->name);
        if (flag->type != PARAMETER_FILE) {
            value = value && !json_is_false(value) ? value : before;
            if (value)
                json_object_set(record, flag->name, value);
            continue;
        }
        const char *path = value ? json_string_value(value) : member_text(before, "path");
        if (path &&
            json_object_set_new(record, flag->name, file_record(service, path, task, error)) != 0)
            return nullptr;
    }
    if (member(record, "matrix"))
        return g_steal_pointer(&record);
    fail_field(error, "matrix", "--matrix is required: the expression file, with genes in rows.");
    return nullptr;
}

const char *study_difference(const json_t *record, const json_t *other) {
    for (const Parameter *field = matrix_file_fields; field->name; field++) {
        const json_t *first = member(record, field->name), *second = member(other, field->name);
        if (field->type == PARAMETER_FILE
                ? g_strcmp0(member_text(first, "sha256"), member_text(second, "sha256")) != 0
                : first != second && !json_equal(first, second))
            return field->name;
    }
    return g_strcmp0(member_text(record, "sheet"), member_text(other, "sheet")) ? "sheet" : nullptr;
}

char *study_store(const Service *service, const json_t *record, Task task, GError **error) {
    StudyFiles files = {file_of(member(record, "matrix"), "matrix"),
                        file_of(member(record, "samples"), "samples"),
                        file_of(member(record, "genes"), "genes"),
                        member_text(member(record, "matrix"), "sha256"), task};
    return dataset_from_files(service, &files, record, error);
}

json_t *gene_sets_store(const Service *service, const char *path, Task task, GError **error) {
    g_autoptr(json_t) record = file_record(service, path, task, error);
    ReadOptions options = read_options_of(service->config, nullptr);
    g_autoptr(Report) report = report_new();
    g_autoptr(GPtrArray) sets =
        record ? gmt_read(file_of(record, "gene_sets"), &options, report, error) : nullptr;
    if (!sets)
        return nullptr;
    json_object_set_new(record, "notes", json_from_notes(report));
    g_autofree char *id =
        collections_add(service->store, member_text(record, "name"), member_text(record, "sha256"),
                        sets, member(record, "notes"), nullptr, error);
    return json_object_set_new(record, "id", json_string(id)) == 0 ? g_steal_pointer(&record)
                                                                   : nullptr;
}
