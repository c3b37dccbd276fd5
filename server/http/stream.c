#include "server/http/stream.h"

#include <string.h>

enum { BUFFER_BYTES = 1 << 16 };

typedef struct {
    GString *text;
    size_t sent; /* of the text */
    PieceWriter write;
    void *source;
    GDestroyNotify free_source;
    bool finished;
} Stream;

static ssize_t fill_buffer(void *context, [[maybe_unused]] uint64_t position, char *out,
                           size_t room) {
    Stream *stream = context;
    g_autoptr(GError) error = nullptr;
    if (stream->sent == stream->text->len) {
        stream->sent = 0;
        g_string_truncate(stream->text, 0);
        while (stream->text->len < room && !stream->finished && !error)
            stream->finished = !stream->write(stream->source, stream->text, &error);
    }
    size_t size = MIN(room, stream->text->len - stream->sent);
    if (error || size == 0)
        return error ? MHD_CONTENT_READER_END_WITH_ERROR : MHD_CONTENT_READER_END_OF_STREAM;
    memcpy(out, stream->text->str + stream->sent, size);
    stream->sent += size;
    return (ssize_t)size;
}

static void stream_free(void *context) {
    Stream *stream = context;
    stream->free_source(stream->source);
    g_string_free(stream->text, TRUE);
    g_free(stream);
}

bool reply_stream(Request *request, const char *content_type, GString *start, PieceWriter write,
                  void *source, GDestroyNotify free_source) {
    Stream *stream = g_new(Stream, 1);
    *stream = (Stream){start, 0, write, source, free_source};
    return reply_with(request, content_type,
                      MHD_create_response_from_callback(MHD_SIZE_UNKNOWN, BUFFER_BYTES, fill_buffer,
                                                        stream, stream_free));
}
