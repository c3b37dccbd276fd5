/* Finds what separates a table's cells, from some of its lines. */
#pragma once

#include <stddef.h>

enum { SEPARATOR_KINDS = 5, SEPARATOR_LINES = 60 };

typedef struct {
    size_t line_count;
    size_t counts[SEPARATOR_KINDS][SEPARATOR_LINES];
} SeparatorVotes;

/* Takes up to SEPARATOR_LINES lines. */
void separator_vote(SeparatorVotes *votes, const char *line, size_t length);
char separator_chosen(const SeparatorVotes *votes);
