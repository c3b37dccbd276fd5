/* The columns and cells of a result table. */
#pragma once

#include <math.h>
#include <stddef.h>
#include <stdint.h>

typedef enum {
    COLUMN_TEXT,
    COLUMN_GENE,    /* text: a Gene's name */
    COLUMN_SYMBOL,  /* text: a Gene's symbol */
    COLUMN_PROFILE, /* text that the product makes and that looks like a number, such as -1.0 */
    COLUMN_INTEGER,
    COLUMN_NUMBER,
    COLUMN_BOOLEAN, /* in summaries only */
} ColumnType;

typedef struct {
    const char *name;
    ColumnType type;
    const char *help;
} Column;

/* The column's type says which member counts. nullptr and NAN are missing values. */
typedef union {
    const char *text;
    double number; /* integers too */
} Cell;

typedef struct {
    const Cell *const *cells; /* of each row */
    size_t count, width;
} Rows;

static inline Cell text_cell(const char *text) {
    return (Cell){.text = text};
}

static inline Cell number_cell(double number) {
    return (Cell){.number = number};
}

static inline int column_is_text(const Column *column) {
    return column->type < COLUMN_INTEGER;
}
