/* The files of shards and checkpoints: one line of JSON that says what follows and whose it is, and
 * then a parcel. A file appears whole or not at all. */
#pragma once

#include "core/pairs/ledger.h"
#include "core/shards/parcel.h"
#include "server/digest.h"

/* Checksums of the prepared values, of the search's terms, and of the program itself. */
typedef struct {
    char input[DIGEST_TEXT_SIZE], parameters[DIGEST_TEXT_SIZE], version[DIGEST_TEXT_SIZE];
} Identity;

bool identity_of(const Ledger *ledger, Identity *identity, GError **error);
/* Sets only the version. */
bool identify_program(Identity *identity, GError **error);

typedef struct {
    const char *content; /* such as a pass's name */
    size_t first, end;
} Label;

Label span_label(Span span);

bool shard_file_write(const char *path, const Identity *identity, Label label, const Parcel *parcel,
                      GError **error);

typedef struct {
    char *path;
    Identity identity;
    size_t first, end;
    Unread unread;
    GMappedFile *mapping;
} ShardFile;

/* Fails unless the file is whole, holds this content, and has the checksums that `identity` does
 * not leave empty. */
ShardFile *shard_file_open(const char *path, const Identity *identity, const char *content,
                           GError **error);
void shard_file_close(ShardFile *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(ShardFile, shard_file_close)

/* Writes what the span has added to the ledger. */
bool shard_file_save(const char *path, const Identity *identity, const Ledger *ledger, Span span,
                     GError **error);
