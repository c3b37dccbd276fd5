/* Matches the names in a sample sheet with a matrix's samples: exactly, and then by ever looser
 * rules, each of which applies only where it leaves no choice. */
#pragma once

#include <glib.h>

typedef enum {
    MATCH_EXACT,
    MATCH_CASE,
    MATCH_MANGLED,
    MATCH_FILE,
    MATCH_ACCESSION,
    MATCH_BARCODE,
    MATCH_PATIENT,
    MATCH_KINDS,
} MatchKind;

typedef struct {
    size_t sample, row;
    MatchKind kind;
} Match;

typedef struct Matcher Matcher;

/* The samples must outlive it. */
Matcher *matcher_new(const char *const *samples, size_t sample_count);
void matcher_free(Matcher *matcher);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Matcher, matcher_free)

/* An array of Match, by sample and then by row. A sample has several where the sheet repeats it; a
 * row has several where it is a patient's. A name may be nullptr. */
GArray *matcher_run(const Matcher *matcher, const char *const *names, size_t count);

static inline Match match_at(const GArray *matches, size_t index) {
    return g_array_index(matches, Match, index);
}

/* Whether this is its sample's first match. */
static inline bool starts_sample(const GArray *matches, size_t index) {
    return index == 0 || match_at(matches, index).sample != match_at(matches, index - 1).sample;
}

/* How many samples the names match. */
size_t matcher_count(const Matcher *matcher, const char *const *names, size_t count);

/* Completes "matched ...". */
const char *match_description(MatchKind kind);
