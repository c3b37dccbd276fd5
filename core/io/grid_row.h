/* Turns one line of a table of values into numbers and texts. */
#pragma once

#include "core/io/layout.h"

/* The places of a row's texts; its labels follow. */
enum { TEXT_ID, TEXT_SPARE_ID, TEXT_SYMBOL, TEXT_FIRST_LABEL };

typedef enum { ROW_READ, ROW_NO_GENE, ROW_REMARK, ROW_FAILED } RowOutcome;

typedef struct {
    const Table *table;
    const Layout *layout;
    const size_t *run_ends; /* by column: where its run of ROLE_VALUE columns ends */
    Notation notation;      /* grows with what is seen */
} RowParser;

size_t *value_run_ends(const Layout *layout);

/* Cuts `text` up in place, and may read NUMBER_OVERREAD bytes past its NUL. */
RowOutcome parse_row(RowParser *parser, char *text, size_t line, double *values, const char **texts,
                     GError **error);
