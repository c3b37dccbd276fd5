/* Names as people type them, and numbers and lists as people read them. */
#pragma once

#include <glib.h>

/* The form in which labels and column names are compared: NFKC, case folded, with no space at
 * either end and single spaces inside. The caller frees it. */
char *text_key(const char *text);
bool text_matches(const char *a, const char *b);

/* The candidate that is fewest edits away from `text`; nullptr only when there are none. */
const char *text_nearest(const char *text, const char *const *candidates, size_t count);

/* For messages: `"a", "b", "c" and 4 more`, showing at most `most`. The caller frees it. */
char *text_list(const char *const *items, size_t count, size_t most);
char *text_list_of(const GPtrArray *items, size_t most);

/* "" for a count of 1, else "s". */
const char *plural(size_t count);

enum { NUMBER_TEXT_SIZE = 48 };
/* The shortest text that reads back as exactly this finite value. Returns its length. */
size_t format_number(double value, char text[NUMBER_TEXT_SIZE]);
