#include "server/http/form.h"

#include <glib/gstdio.h>
#include <string.h>

#include "server/folders.h"
#include "server/http/request.h"

enum { PARSER_BYTES = 1 << 18, TEXT_FIELD_BYTES = 1 << 20 };

typedef struct {
    const Parameter *field;
    size_t size;
    GString *text; /* nullptr for a file */
    FormFile file;
    bool is_content; /* it came as a file, or has lines */
    FILE *stream;
    Digest *digest;
} Part;

struct Form {
    struct MHD_PostProcessor *parser;
    const Parameter *const *fields;
    const char *folder;
    GHashTable *parts; /* field name to Part */
    GError *error;
};

static bool close_file(Part *part, GError **error) {
    if (part->digest)
        digest_finish(g_steal_pointer(&part->digest), part->file.sha256);
    return !part->stream || fclose(g_steal_pointer(&part->stream)) == 0 ||
           fail_errno(error, "store the upload");
}

static void free_part(void *data) {
    Part *part = data;
    close_file(part, nullptr);
    if (part->file.path)
        g_unlink(part->file.path);
    if (part->text)
        g_string_free(part->text, TRUE);
    g_free(part->file.path);
    g_free(part->file.name);
    g_free(part);
}

static bool open_file(Form *form, Part *part, const char *filename) {
    part->file.name = g_utf8_make_valid(filename && *filename ? filename : part->field->name, -1);
    part->is_content = filename;
    part->digest = digest_new();
    part->stream = folder_new_file(form->folder, &part->file.path);
    return part->stream || fail_errno(&form->error, "store the upload");
}

static Part *begin_part(Form *form, const char *name, const char *filename) {
    const Parameter *field = parameter_find(form->fields, name);
    if (!field) {
        fail_unknown_parameter(&form->error, form->fields, name);
        return nullptr;
    }
    Part *part = g_new0(Part, 1);
    part->field = field;
    g_hash_table_insert(form->parts, (void *)field->name, part);
    if (field->type == PARAMETER_FILE)
        return open_file(form, part, filename) ? part : nullptr;
    part->text = g_string_new(nullptr);
    return part;
}

static bool add_to_part(Part *part, const char *bytes, size_t size, GError **error) {
    part->size += size;
    if (part->text && part->size > TEXT_FIELD_BYTES)
        return fail(error, ERROR_TOO_LARGE, "The field %s is longer than 1 MiB.",
                    part->field->name);
    if (part->text) {
        g_string_append_len(part->text, bytes, (gssize)size);
        return true;
    }
    part->is_content = part->is_content || memchr(bytes, '\n', size);
    digest_add(part->digest, bytes, size);
    return fwrite(bytes, 1, size, part->stream) == size || fail_errno(error, "store the upload");
}

static enum MHD_Result receive(void *context, [[maybe_unused]] enum MHD_ValueKind kind,
                               const char *name, const char *filename,
                               [[maybe_unused]] const char *type,
                               [[maybe_unused]] const char *encoding, const char *bytes,
                               uint64_t offset, size_t size) {
    Form *form = context;
    /* A browser sends a file field in which nothing was chosen, with an empty file name. */
    if (size == 0 && (!filename || !*filename))
        return MHD_YES;
    if (!name && !form->error)
        fail(&form->error, ERROR_MALFORMED,
             "A part of the form has no name in quotes, as in name=\"matrix\".");
    if (!name || form->error)
        return MHD_NO;
    Part *part = g_hash_table_lookup(form->parts, name);
    if (!part && !(part = begin_part(form, name, filename)))
        return MHD_NO;
    if (offset != part->size) {
        fail_field(&form->error, name, "The field %s was sent twice. Send it once.", name);
        return MHD_NO;
    }
    return add_to_part(part, bytes, size, &form->error) ? MHD_YES : MHD_NO;
}

/* libmicrohttpd takes everything after "boundary=" as the boundary, such as "; charset=UTF-8". The
 * header lies in the connection's own buffer, where it can be cut short. */
static void end_header_at_boundary(struct MHD_Connection *connection) {
    char *type = (char *)request_header(connection, "Content-Type");
    char *boundary = strstr(type, "boundary=");
    if (boundary)
        boundary[strcspn(boundary, ";")] = '\0';
}

static bool fail_form(Form *form, GError **error) {
    if (!form->error)
        return fail(error, ERROR_MALFORMED,
                    "The multipart form is cut off or cannot be read. Send it again.");
    g_propagate_error(error, g_error_copy(form->error));
    return false;
}

Form *form_new(struct MHD_Connection *connection, const Parameter *const *fields,
               const char *folder, GError **error) {
    end_header_at_boundary(connection);
    Form *form = g_new(Form, 1);
    *form = (Form){MHD_create_post_processor(connection, PARSER_BYTES, receive, form), fields,
                   folder, g_hash_table_new_full(g_str_hash, g_str_equal, nullptr, free_part)};
    if (form->parser)
        return form;
    form_free(form);
    fail(error, ERROR_MALFORMED,
         "The Content-Type names no boundary. Leave that header to your HTTP client.");
    return nullptr;
}

bool form_add(Form *form, const char *bytes, size_t size, GError **error) {
    return MHD_post_process(form->parser, bytes, size) == MHD_YES || fail_form(form, error);
}

/* Without its @, curl sends a file's name in place of the file. */
static bool check_is_content(const Part *part, GError **error) {
    const char *name = part->field->name;
    return part->text || part->is_content ||
           fail_field(error, name, "The field %s must hold a file, as in curl -F %s=@FILE.", name,
                      name);
}

json_t *form_finish(Form *form, GError **error) {
    if (MHD_destroy_post_processor(g_steal_pointer(&form->parser)) != MHD_YES || form->error) {
        fail_form(form, error);
        return nullptr;
    }
    g_autoptr(json_t) texts = json_object();
    GHashTableIter parts;
    g_hash_table_iter_init(&parts, form->parts);
    for (Part *part; g_hash_table_iter_next(&parts, nullptr, (void **)&part);) {
        const char *name = part->field->name;
        if (!close_file(part, error) || !check_is_content(part, error))
            return nullptr;
        const char *text = part->text ? part->text->str : part->file.name;
        if ((part->text && strlen(text) != part->size) ||
            json_object_set_new(texts, name, json_string(text))) {
            fail_field(error, name, "The field %s is not UTF-8 text.", name);
            return nullptr;
        }
    }
    return g_steal_pointer(&texts);
}

const FormFile *form_file(const Form *form, const char *field) {
    const Part *part = g_hash_table_lookup(form->parts, field);
    return part ? &part->file : nullptr;
}

void form_free(Form *form) {
    if (!form)
        return;
    if (form->parser)
        MHD_destroy_post_processor(form->parser);
    g_hash_table_unref(form->parts);
    g_clear_error(&form->error);
    g_free(form);
}
