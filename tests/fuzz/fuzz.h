/* What the libFuzzer targets share. Beside the sanitizers' findings, a target aborts when a reader
 * breaks a promise of its header. */
#pragma once

#include <stdint.h>

#include "core/io/study.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* The last of `most` lines holds the rest; -1 splits them all. */
GStrv fuzz_lines(const uint8_t *data, size_t size, int most);

/* A file in memory that holds the bytes until the next call for the same slot, 0 or 1. */
InputFile fuzz_file(int slot, const void *data, size_t size);

/* Small limits, and options that the input's length picks, so that seeds stay plain files. */
ReadOptions fuzz_options(size_t size);

void fuzz_study(InputFile matrix, InputFile samples, InputFile genes, ReadOptions options);
/* A refusal must blame the input, and name a field. */
void fuzz_check_refusal(const GError *error);
void fuzz_check_text(const char *text);

/* Fuzzes the sheet or the genes file of a fixed matrix. */
void fuzz_companion(const uint8_t *data, size_t size, bool is_sheet);
