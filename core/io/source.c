#include "core/io/source.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

#include "core/io/unpack.h"
#include "core/io/xlsx.h"

enum { HEAD_SIZE = 512 };

struct Source {
    const char *name;
    const ReadOptions *options;
    Worksheet *worksheet;
    Unpacker *file;
    size_t file_size, unpacked;
    GIConv converter; /* or nullptr */
    char *pending;    /* read, and not yet converted */
    size_t pending_length;
};

bool fail_unpacked_size(const char *name, size_t limit, GError **error) {
    return fail(error, ERROR_TOO_LARGE,
                "%s unpacks to more than the limit of %zu bytes. Upload a part of it.", name,
                limit);
}

static bool refuse_other_kinds(const Source *source, const char *head, size_t length,
                               GError **error) {
    static const char save[] = "Save the table as TSV, CSV or xlsx";
    static const char unpack[] = "Unpack it and upload the table itself, plain or in gzip";
    static const struct {
        size_t offset;
        const char *magic, *kind, *remedy;
    } kinds[] = {
        {0, "\xD0\xCF\x11\xE0", "an old .xls workbook, or one with a password",
         "Save it as .xlsx without a password, or as CSV"},
        {0, "\x1F\x8B", "packed with gzip twice", unpack},
        {0, "PK\3\4", "a workbook or zip archive inside gzip", unpack},
        {4, "1AY&SY", "packed with bzip2", unpack},
        {0, "\3757zXZ", "packed with xz", unpack},
        {0, "\x28\xB5\x2F\xFD", "packed with zstd", unpack},
        {0, "7z\xBC\xAF", "a 7z archive", unpack},
        {0, "Rar!", "a RAR archive", unpack},
        {257, "ustar", "a tar archive", unpack},
        {0, "\x89HDF", "an HDF5 file (h5, h5ad, loom or gctx)", save},
        {0, "RDX2\n", "an R data file", save},
        {0, "RDX3\n", "an R data file", save},
        {0, "PAR1\x15", "a Parquet file", save},
        {0, "%PDF-", "a PDF document", save},
        {0, "%%MatrixMarket", "a sparse Matrix Market file", save},
        {0, "<?xml", "an XML document", save},
        {0, "<!DOCTYPE", "a web page", "Download the file itself"},
        {0, "<!doctype", "a web page", "Download the file itself"},
        {0, "<html", "a web page", "Download the file itself"},
        {0, "version https://git-lfs", "a Git LFS pointer", "Download the file itself"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        size_t size = strlen(kinds[i].magic);
        if (kinds[i].offset + size <= length &&
            memcmp(head + kinds[i].offset, kinds[i].magic, size) == 0)
            return fail(error, ERROR_INVALID, "%s is %s, which cannot be read. %s.", source->name,
                        kinds[i].kind, kinds[i].remedy);
    }
    return true;
}

static bool open_converter(Source *source, GError **error) {
    const char *encoding = source->options->encoding;
    if (!encoding || !*encoding)
        return true;
    /* After a slash iconv takes orders, such as to drop what it cannot read. */
    GIConv converter = strchr(encoding, '/') ? (GIConv)-1 : g_iconv_open("UTF-8", encoding);
    if (converter == (GIConv)-1)
        return fail_field(error, "encoding",
                          "encoding: \"%.40s\" is not known. Usual ones are UTF-8, windows-1252, "
                          "macintosh and UTF-16.",
                          encoding);
    source->converter = converter;
    source->pending = g_malloc(SOURCE_PIECE);
    return true;
}

static bool start(Source *source, InputFile file, Report *report, GError **error) {
    struct stat status;
    if (stat(file.path, &status) != 0 ||
        (S_ISREG(status.st_mode) && !(source->file = unpacker_open(file.path, file.name))))
        return fail(error, ERROR_INVALID, "Could not open %s: %s.", file.name, g_strerror(errno));
    if (!S_ISREG(status.st_mode))
        return fail(error, ERROR_INVALID, "%s is a folder or a pipe. Give a file.", file.name);
    source->file_size = (size_t)status.st_size;
    char head[HEAD_SIZE];
    size_t length = 0;
    if (!unpacker_read(source->file, head, sizeof head, &length, error))
        return false;
    if (!unpacker_is_gzip(source->file) && length >= 4 && memcmp(head, "PK\3\4", 4) == 0)
        return (source->worksheet = worksheet_open(file, source->options, report, error));
    return unpacker_rewind(source->file, error) &&
           refuse_other_kinds(source, head, length, error) && open_converter(source, error);
}

Source *source_open(InputFile file, const ReadOptions *options, Report *report, GError **error) {
    Source *source = g_new(Source, 1);
    *source = (Source){file.name, options};
    if (!start(source, file, report, error))
        g_clear_pointer(&source, source_free);
    return source;
}

void source_free(Source *source) {
    if (!source)
        return;
    worksheet_free(source->worksheet);
    unpacker_free(source->file);
    if (source->converter)
        g_iconv_close(source->converter);
    g_free(source->pending);
    g_free(source);
}

static bool read_converted(Source *source, char *into, size_t *length, GError **error) {
    size_t added = 0, room = SOURCE_PIECE;
    if (!unpacker_read(source->file, source->pending + source->pending_length,
                       SOURCE_PIECE - source->pending_length, &added, error))
        return false;
    source->pending_length += added;
    char *from = source->pending;
    g_iconv(source->converter, &from, &source->pending_length, &into, &room);
    memmove(source->pending, from, source->pending_length);
    *length = SOURCE_PIECE - room;
    /* What stopped the conversion early stands first next time, and then nothing comes out. */
    if (*length == 0 && source->pending_length > 0)
        return fail_field(error, "encoding",
                          "%s is not %s text at byte %zu. Set `encoding` to the one that all the "
                          "files were saved in.",
                          source->name, source->options->encoding,
                          unpacker_given(source->file) - source->pending_length + 1);
    return true;
}

bool source_read(Source *source, char *into, size_t *length, GError **error) {
    bool read =
        source->worksheet   ? worksheet_read(source->worksheet, into, SOURCE_PIECE, length, error)
        : source->converter ? read_converted(source, into, length, error)
                            : unpacker_read(source->file, into, SOURCE_PIECE, length, error);
    if (!read)
        return false;
    source->unpacked += *length;
    size_t limit = source->options->limits.unpacked_bytes;
    return source->unpacked <= limit || fail_unpacked_size(source->name, limit, error);
}

double source_fraction(const Source *source) {
    if (source->worksheet)
        return worksheet_fraction(source->worksheet);
    return (double)unpacker_taken(source->file) / (double)MAX(source->file_size, 1);
}

bool source_is_workbook(const Source *source) {
    return source->worksheet;
}
