/* The bytes of a plain or gzipped file. zlib's own gzread passes over whatever follows a member
 * without being one, and so would lose the rows after a damaged header in silence. */
#pragma once

#include "core/base/error.h"

typedef struct Unpacker Unpacker;

/* nullptr with errno set. `name` is for messages, and is not copied. */
Unpacker *unpacker_open(const char *path, const char *name);
void unpacker_free(Unpacker *unpacker);

/* Fills `room`, except at the end of the file. */
bool unpacker_read(Unpacker *unpacker, char *into, size_t room, size_t *length, GError **error);
bool unpacker_rewind(Unpacker *unpacker, GError **error);

bool unpacker_is_gzip(const Unpacker *unpacker);
/* How many bytes it has taken from the file, and how many it has given. */
size_t unpacker_taken(const Unpacker *unpacker);
size_t unpacker_given(const Unpacker *unpacker);
