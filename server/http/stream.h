/* A reply that is written piece by piece while it is sent. */
#pragma once

#include "server/http/request.h"

/* Appends the next piece, and returns whether more follow. An error breaks the reply off. */
typedef bool (*PieceWriter)(void *source, GString *out, GError **error);

/* Sends `start`, then the pieces. Takes `start` and `source`. */
bool reply_stream(Request *request, const char *content_type, GString *start, PieceWriter write,
                  void *source, GDestroyNotify free_source);
