/* Reads studies from texts, and writes down what came of it in a form that tests can compare. */
#pragma once

#include "core/io/study.h"
#include "tests/support/check.h"

/* Files in memory, which last until the next assert_read or assert_refused has ended. */
const char *bytes_file(const void *bytes, size_t size);
const char *gzip_file(const char *text, size_t bytes_cut_off);

/* A file is given by its text, or by its path. */
typedef struct {
    const char *matrix, *samples, *genes;
    const char *matrix_path, *samples_path;
    ReadOptions options;
} Files;

/* `expected` is the samples, each row as name[=symbol] and values, and each column of the sheet:
 * "a b|TP53 1 2|p1=MYC 3 nan|stage:I,-". `note`, unless nullptr, is part of a note. */
void check_read(Files files, const char *expected, const char *note, const char *file, int line);
#define assert_read(expected, note, ...)                                                           \
    check_read((Files){__VA_ARGS__}, expected, note, __FILE__, __LINE__)

/* `part` is part of "CODE FIELD: MESSAGE", where CODE is "invalid" or "too large". */
void check_refused(Files files, const char *part, const char *file, int line);
#define assert_refused(part, ...) check_refused((Files){__VA_ARGS__}, part, __FILE__, __LINE__)

/* The path of a new, empty file in memory. */
const char *memory_file(void);
