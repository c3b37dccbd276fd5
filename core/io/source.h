/* The text of a file as a stream of UTF-8: unpacked, converted from its encoding, or, for a
 * workbook, one worksheet as tab-separated lines. */
#pragma once

#include "core/io/study.h"

typedef struct Source Source;

/* `options` has every limit set, and outlives the source. */
Source *source_open(InputFile file, const ReadOptions *options, Report *report, GError **error);
void source_free(Source *source);

enum { SOURCE_PIECE = 1 << 18 };
/* Reads up to SOURCE_PIECE bytes; *length is 0 only at the end. */
bool source_read(Source *source, char *into, size_t *length, GError **error);

/* How much of the file has been read, from 0 to 1. */
double source_fraction(const Source *source);
bool source_is_workbook(const Source *source);

/* Names and labels stay in memory, so one file may hold no more of them than this. */
enum { MOST_HELD_BYTES = 1 << 29 };
bool fail_unpacked_size(const char *name, size_t limit, GError **error);
