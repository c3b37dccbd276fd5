/* What a computation tells its user beside the result: notes, and whatever it left out. The
 * functions that add to a report accept nullptr, for a caller that does not want one. */
#pragma once

#include <glib.h>

typedef struct {
    const char *kind; /* "gene" or "sample" */
    const char *name;
    const char *reason;
} Exclusion;

typedef struct {
    GPtrArray *notes;   /* of char *: whole sentences */
    GArray *exclusions; /* of Exclusion */
    GStringChunk *text;
} Report;

Report *report_new(void);
void report_free(Report *report);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Report, report_free)

/* A note that the report already holds is not repeated. */
void report_note(Report *report, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Lists one thing left out, and copies the texts. The caller counts them in a note. */
void report_exclude(Report *report, const char *kind, const char *name, const char *reason);
