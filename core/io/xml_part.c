#include "core/io/xml_part.h"

#include <archive.h>
#include <archive_entry.h>
#include <expat.h>
#include <string.h>

#include "core/io/source.h"

/* No workbook comes near these, and past them expat's time or memory would have no bound. */
enum { PIECE = 1 << 16, DEEPEST = 64, LONGEST_TAG = 1 << 20, MOST_MEMBERS = 100000 };

struct XmlPart {
    const char *name;
    struct archive *archive;
    XML_Parser parser;
    XmlHandlers handlers;
    void *context;
    size_t size, fed, most_bytes, depth;
    bool finished;
    GError *error;
};

bool fail_damaged_workbook(const char *name, const char *cause, GError **error) {
    return fail(error, ERROR_INVALID,
                "%s is a damaged or cut-off workbook (%s). Save it again as .xlsx, or as CSV.",
                name, cause ? cause : "unreadable");
}

static const char *local_name(const char *name) {
    for (const char *at = name; *at; at++)
        if (*at == ':')
            return at + 1;
    return name;
}

const char *xml_attribute(const char **attributes, const char *name) {
    for (; *attributes; attributes += 2)
        if (strcmp(local_name(attributes[0]), name) == 0)
            return attributes[1];
    return "";
}

static void on_start(void *data, const char *element, const char **attributes) {
    XmlPart *part = data;
    if (++part->depth > DEEPEST && !part->error)
        fail_damaged_workbook(part->name, "nested too deeply", &part->error);
    if (part->handlers.start && !part->error)
        part->handlers.start(part->context, local_name(element), attributes, &part->error);
}

static void on_end(void *data, const char *element) {
    XmlPart *part = data;
    part->depth--;
    if (part->handlers.end && !part->error)
        part->handlers.end(part->context, local_name(element), &part->error);
}

static void on_text(void *data, const char *text, int length) {
    XmlPart *part = data;
    if (part->handlers.text && !part->error)
        part->handlers.text(part->context, text, (size_t)length, &part->error);
}

/* A document type is where entities that expand without end are declared. */
static void on_doctype(void *data, [[maybe_unused]] const char *name,
                       [[maybe_unused]] const char *system, [[maybe_unused]] const char *public,
                       [[maybe_unused]] int has_subset) {
    XML_StopParser(((XmlPart *)data)->parser, XML_FALSE);
}

static bool find_member(XmlPart *part, const char *path, const char *member, GError **error) {
    archive_read_support_format_zip_seekable(part->archive);
    int status = archive_read_open_filename(part->archive, path, PIECE);
    for (size_t i = 0; i < MOST_MEMBERS && status >= ARCHIVE_WARN; i++) {
        struct archive_entry *entry;
        status = archive_read_next_header(part->archive, &entry);
        if (status == ARCHIVE_EOF)
            return false;
        const char *found = status >= ARCHIVE_WARN ? archive_entry_pathname(entry) : nullptr;
        if (found && g_ascii_strcasecmp(found, member) == 0) {
            part->size = (size_t)archive_entry_size(entry);
            return part->size <= part->most_bytes ||
                   fail_unpacked_size(part->name, part->most_bytes, error);
        }
    }
    return fail_damaged_workbook(part->name, archive_error_string(part->archive), error);
}

XmlPart *xml_part_open(InputFile file, const char *member, size_t most_bytes, XmlHandlers handlers,
                       void *context, GError **error) {
    g_autoptr(XmlPart) part = g_new(XmlPart, 1);
    *part = (XmlPart){file.name, archive_read_new(),      XML_ParserCreate(nullptr), handlers,
                      context,   .most_bytes = most_bytes};
    if (!part->archive || !part->parser) {
        fail_errno(error, "open the workbook");
        return nullptr;
    }
    XML_SetUserData(part->parser, part);
    XML_SetElementHandler(part->parser, on_start, on_end);
    XML_SetCharacterDataHandler(part->parser, on_text);
    XML_SetStartDoctypeDeclHandler(part->parser, on_doctype);
    return find_member(part, file.path, member, error) ? g_steal_pointer(&part) : nullptr;
}

void xml_part_free(XmlPart *part) {
    if (!part)
        return;
    archive_read_free(part->archive);
    XML_ParserFree(part->parser);
    g_free(part);
}

bool xml_part_advance(XmlPart *part, GError **error) {
    if (part->finished)
        return false;
    void *buffer = XML_GetBuffer(part->parser, PIECE);
    if (!buffer)
        return fail_errno(error, "read the workbook");
    la_ssize_t length = archive_read_data(part->archive, buffer, PIECE);
    if (length < 0)
        return fail_damaged_workbook(part->name, archive_error_string(part->archive), error);
    /* The size in the archive's index may be false. */
    if ((part->fed += (size_t)length) > part->most_bytes)
        return fail_unpacked_size(part->name, part->most_bytes, error);
    part->finished = length == 0;
    bool parsed = XML_ParseBuffer(part->parser, (int)length, part->finished) == XML_STATUS_OK;
    if (part->error) {
        g_propagate_error(error, g_steal_pointer(&part->error));
        return false;
    }
    if (!parsed)
        return fail_damaged_workbook(part->name, XML_ErrorString(XML_GetErrorCode(part->parser)),
                                     error);
    XML_Index reached = XML_GetCurrentByteIndex(part->parser);
    if (reached >= 0 && part->fed - (size_t)reached > LONGEST_TAG)
        return fail_damaged_workbook(part->name, "a tag has no end", error);
    return true;
}

double xml_part_fraction(const XmlPart *part) {
    return (double)part->fed / (double)MAX(part->size, 1);
}
