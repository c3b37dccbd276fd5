#include "core/io/unpack.h"

#include <stdio.h>
#include <string.h>
#include <zlib.h>

enum { PACKED_BYTES = 1 << 17, GZIP_ONLY = 16 };

struct Unpacker {
    const char *name;
    FILE *file;
    size_t given;
    bool is_gzip, is_bgzip, in_member;
    z_stream stream;
    unsigned char packed[PACKED_BYTES];
};

Unpacker *unpacker_open(const char *path, const char *name) {
    FILE *file = fopen(path, "rbe");
    if (!file)
        return nullptr;
    Unpacker *unpacker = g_new0(Unpacker, 1);
    unpacker->name = name;
    unpacker->file = file;
    char head[14];
    size_t length = fread(head, 1, sizeof head, file);
    unpacker->is_gzip = length >= 2 && memcmp(head, "\x1F\x8B", 2) == 0;
    unpacker->is_bgzip = length == sizeof head && head[3] == 4 && memcmp(head + 12, "BC", 2) == 0;
    if (inflateInit2(&unpacker->stream, MAX_WBITS + GZIP_ONLY) != Z_OK)
        g_error("out of memory for zlib");
    if (!unpacker_rewind(unpacker, nullptr))
        g_clear_pointer(&unpacker, unpacker_free);
    return unpacker;
}

void unpacker_free(Unpacker *unpacker) {
    if (!unpacker)
        return;
    inflateEnd(&unpacker->stream);
    fclose(unpacker->file);
    g_free(unpacker);
}

bool unpacker_rewind(Unpacker *unpacker, GError **error) {
    unpacker->given = unpacker->stream.avail_in = 0;
    unpacker->in_member = false;
    return fseek(unpacker->file, 0, SEEK_SET) == 0 || fail_errno(error, "read the file");
}

/* Gives what is wrong with the file, or nullptr. */
static const char *inflate_members(Unpacker *unpacker) {
    z_stream *stream = &unpacker->stream;
    while (stream->avail_out) {
        if (!stream->avail_in) {
            stream->next_in = unpacker->packed;
            stream->avail_in = fread(unpacker->packed, 1, PACKED_BYTES, unpacker->file);
        }
        /* bgzip ends a whole file with an empty member. */
        if (!stream->avail_in)
            return unpacker->in_member || (unpacker->is_bgzip && stream->total_out) ? "cut off"
                                                                                    : nullptr;
        /* Archives pad a file with zeros. */
        if (!unpacker->in_member && *stream->next_in == 0) {
            stream->next_in++;
            stream->avail_in--;
            continue;
        }
        if (!unpacker->in_member)
            inflateReset(stream);
        int status = inflate(stream, Z_NO_FLUSH);
        if (status != Z_OK && status != Z_STREAM_END)
            return "damaged";
        unpacker->in_member = status == Z_OK;
    }
    return nullptr;
}

bool unpacker_read(Unpacker *unpacker, char *into, size_t room, size_t *length, GError **error) {
    const char *fault = nullptr;
    if (unpacker->is_gzip) {
        unpacker->stream.next_out = (unsigned char *)into;
        unpacker->stream.avail_out = room;
        fault = inflate_members(unpacker);
        *length = room - unpacker->stream.avail_out;
    } else {
        *length = fread(into, 1, room, unpacker->file);
    }
    unpacker->given += *length;
    if (ferror(unpacker->file))
        return fail_errno(error, "read the file");
    return !fault ||
           fail(error, ERROR_INVALID, "%s is a gzip file that is %s. Download or copy it again.",
                unpacker->name, fault);
}

bool unpacker_is_gzip(const Unpacker *unpacker) {
    return unpacker->is_gzip;
}

size_t unpacker_taken(const Unpacker *unpacker) {
    return (size_t)ftell(unpacker->file) - unpacker->stream.avail_in;
}

size_t unpacker_given(const Unpacker *unpacker) {
    return unpacker->given;
}
