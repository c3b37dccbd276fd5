/* Small additions to Jansson. */
#pragma once

#include <jansson.h>

#include "core/base/report.h"
#include "core/data/table.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

/* Compact JSON with each number in its shortest exact form: Jansson writes 0.1 as
 * 0.10000000000000001. The caller frees it. */
char *json_write(const json_t *value);

/* These make new references, and give null for nullptr, NAN and infinity. */
json_t *json_from_text(const char *text);
json_t *json_from_number(double number);
json_t *json_from_cell(const Column *column, Cell cell);
json_t *json_from_texts(const char *const *texts, size_t count);
json_t *json_from_numbers(const double *numbers, size_t count);
json_t *json_from_notes(const Report *report);

/* One page of a list. */
typedef struct {
    size_t limit, offset;
} Page;

/* {"items", "total", "limit", "offset"}; takes `items`. */
json_t *page_document(json_t *items, size_t total, Page page);

/* An array of strings as a new GStrv; nullptr for anything else. */
GStrv json_to_texts(const json_t *array);
/* A string, number or boolean as a label's new text; nullptr for anything else. */
char *json_to_label(const json_t *value);

/* Members of an object: nullptr, 0 or false when absent or null. */
json_t *member(const json_t *object, const char *name);
const char *member_text(const json_t *object, const char *name);
double member_number(const json_t *object, const char *name);
bool member_flag(const json_t *object, const char *name);

/* Takes a value that is no list for a list of one. nullptr past the end. */
json_t *item_of(json_t *value, size_t index);
