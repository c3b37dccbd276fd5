#include "server/http/stream.h"

#include <string.h>

enum { BUFFER_BYTES = 1 << 16 };

typedef struct {
    GString *unsent;
    PieceWriter write;
    void *source;
    GDestroyNotify free_source;
    bool finished;
} Stream;

static ssize_t fill_buffer(void *context, [[maybe_unused]] uint64_t position, char *out,
                           size_t room) {
    Stream *stream = context;
    g_autoptr(GError) error = nullptr;
    while (stream->unsent->len < room && !stream->finished && !error)
        stream->finished = !stream->write(stream->source, stream->unsent, &error);
    size_t size = MIN(room, stream->unsent->len);
    if (error || size == 0)
        return error ? MHD_CONTENT_READER_END_WITH_ERROR : MHD_CONTENT_READER_END_OF_STREAM;
    memcpy(out, stream->unsent->str, size);
    g_string_erase(stream->unsent, 0, (gssize)size);
    return (ssize_t)size;
}

static void stream_free(void *context) {
    Stream *stream = context;
    stream->free_source(stream->source);
    g_string_free(stream->unsent, TRUE);
    g_free(stream);
}

bool reply_stream(Request *request, const char *content_type, GString *start, PieceWriter write,
                  void *source, GDestroyNotify free_source) {
    Stream *stream = g_new(Stream, 1);
    *stream = (Stream){start, write, source, free_source};
    return reply_with(request, content_type,
                      MHD_create_response_from_callback(MHD_SIZE_UNKNOWN, BUFFER_BYTES, fill_buffer,
                                                        stream, stream_free));
}
