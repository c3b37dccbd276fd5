#include "core/io/match.h"

#include <stdint.h>
#include <string.h>

#include "core/base/text.h"
#include "core/data/barcode.h"

enum { LONGEST_NAME = 1024, MOST_SAMPLES_OF_PATIENT = 200 };
constexpr size_t AMBIGUOUS = SIZE_MAX;

struct Matcher {
    const char *const *samples;
    size_t sample_count;
    GHashTable *by_key[MATCH_BARCODE]; /* the sample's number from 1, or AMBIGUOUS */
    GHashTable *by_patient;            /* a GArray of the patient's samples */
};

const char *match_description(MatchKind kind) {
    static const char *const descriptions[MATCH_KINDS] = {
        "exactly",
        "apart from case and spacing",
        "as R or a spreadsheet rewrites names",
        "without the folder and ending of a file name",
        "by the GEO accession at the start of the name",
        "by the start of the TCGA barcode",
        "by the patient in the TCGA barcode",
    };
    return descriptions[kind];
}

/* What is left of a name once R's make.names has had it, or a spreadsheet has read 007 as 7. */
static char *mangled(const char *name) {
    char *key = text_key(name), *start = key;
    for (char *at = key; *at; at++)
        *at = g_ascii_isalnum(*at) || (unsigned char)*at >= 0x80 ? *at : '.';
    if (*start == 'x' && (g_ascii_isdigit(start[1]) || start[1] == '.'))
        start++;
    if (!start[strspn(start, "0123456789")])
        while (*start == '0' && start[1])
            start++;
    return memmove(key, start, strlen(start) + 1);
}

static bool strip_ending(char *name) {
    static const char *const endings[] = {
        "gz",       "cel",     "bam",     "sam",      "cram",          "txt",
        "tsv",      "csv",     "fastq",   "fq",       "idat",          "sf",
        "counts",   "count",   "htseq",   "results",  "genes",         "sorted",
        "sort",     "dedup",   "markdup", "rmdup",    "out",           "tab",
        "quant",    "aligned", "hits",    "accepted", "sortedByCoord", "ReadsPerGene",
        "abundance"};
    size_t length = strlen(name);
    for (size_t i = 0; i < G_N_ELEMENTS(endings); i++) {
        size_t size = strlen(endings[i]);
        if (size > length || g_ascii_strcasecmp(name + length - size, endings[i]) != 0)
            continue;
        /* STAR appends "Aligned" to its prefix without a dot. */
        char *start = name + length - size;
        bool apart = start > name && strchr("._-/", start[-1]);
        if (apart || strcmp(start, "Aligned") == 0 || strcmp(start, "ReadsPerGene") == 0) {
            start[-(int)apart] = '\0';
            return true;
        }
    }
    return false;
}

/* S1/Aligned.out.bam is named by its folder, since nothing else is left of it. */
static char *file_stem(const char *name) {
    g_autofree char *path = g_strdelimit(g_strdup(name), "\\", '/');
    while (strpbrk(path, "._-/A") && strip_ending(path)) {
    }
    const char *slash = strrchr(path, '/');
    /* A slash in a name without an ending, such as 12/05, is no folder. */
    bool is_path = strlen(path) < strlen(name) || *path == '/' || *path == '.';
    return g_strdup(slash && is_path ? slash + 1 : path);
}

static char *key_of(const char *name, MatchKind kind) {
    if (kind == MATCH_EXACT)
        return g_strdup(name);
    if (strlen(name) > LONGEST_NAME)
        return nullptr;
    if (kind == MATCH_CASE)
        return text_key(name);
    if (kind == MATCH_MANGLED)
        return mangled(name);
    g_autofree char *stem = file_stem(name);
    if (kind == MATCH_FILE)
        return *stem ? mangled(stem) : nullptr;
    if (g_ascii_strncasecmp(stem, "GSM", 3) != 0 || !g_ascii_isdigit(stem[3]))
        return nullptr;
    return g_strndup(stem + 3, strspn(stem + 3, "0123456789"));
}

/* CD4+ and CD4- have one key, but neither is a rewriting of the other. */
static bool could_be_rewritten(const char *a, const char *b) {
    g_autofree char *stem_a = file_stem(a);
    g_autofree char *stem_b = file_stem(b);
    for (const char *x = stem_a + strlen(stem_a), *y = stem_b + strlen(stem_b);
         x-- > stem_a && y-- > stem_b;)
        if (*x != *y && g_ascii_ispunct(*x) && g_ascii_ispunct(*y) && !strchr("._", *x) &&
            !strchr("._", *y))
            return false;
    return true;
}

Matcher *matcher_new(const char *const *samples, size_t sample_count) {
    Matcher *matcher = g_new(Matcher, 1);
    *matcher = (Matcher){samples, sample_count};
    for (MatchKind kind = 0; kind < MATCH_BARCODE; kind++) {
        GHashTable *keys = matcher->by_key[kind] =
            g_hash_table_new_full(g_str_hash, g_str_equal, g_free, nullptr);
        for (size_t s = 0; s < sample_count; s++) {
            char *key = key_of(samples[s], kind);
            if (key)
                g_hash_table_insert(
                    keys, key,
                    GSIZE_TO_POINTER(g_hash_table_contains(keys, key) ? AMBIGUOUS : s + 1));
        }
    }
    matcher->by_patient =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_array_unref);
    for (size_t s = 0; s < sample_count; s++) {
        Barcode barcode;
        if (!barcode_parse(samples[s], &barcode))
            continue;
        GArray *own = g_hash_table_lookup(matcher->by_patient, barcode.patient);
        if (!own)
            g_hash_table_insert(matcher->by_patient, g_strdup(barcode.patient),
                                own = g_array_new(FALSE, FALSE, sizeof(size_t)));
        if (own->len < MOST_SAMPLES_OF_PATIENT)
            g_array_append_val(own, s);
    }
    return matcher;
}

void matcher_free(Matcher *matcher) {
    for (MatchKind kind = 0; kind < MATCH_BARCODE; kind++)
        g_hash_table_unref(matcher->by_key[kind]);
    g_hash_table_unref(matcher->by_patient);
    g_free(matcher);
}

typedef struct {
    const Matcher *matcher;
    const char *const *names;
    size_t count;
    GArray *matches;
    bool *row_is_used, *sample_is_matched;
    size_t unmatched;
} Run;

static void accept(Run *run, Match match) {
    run->unmatched -= !run->sample_is_matched[match.sample];
    run->row_is_used[match.row] = run->sample_is_matched[match.sample] = true;
    g_array_append_val(run->matches, match);
}

static void match_by_key(Run *run, MatchKind kind) {
    const Matcher *matcher = run->matcher;
    g_autoptr(GArray) found = g_array_new(FALSE, FALSE, sizeof(Match));
    g_autofree const char **claimant = g_new0(const char *, matcher->sample_count);
    g_autofree bool *contested = g_new0(bool, matcher->sample_count);
    for (size_t r = 0; r < run->count && g_hash_table_size(matcher->by_key[kind]) > 0; r++) {
        const char *name = run->names[r];
        g_autofree char *key = name && !run->row_is_used[r] ? key_of(name, kind) : nullptr;
        size_t number = key ? GPOINTER_TO_SIZE(g_hash_table_lookup(matcher->by_key[kind], key)) : 0;
        if (number == 0 || number == AMBIGUOUS || run->sample_is_matched[number - 1])
            continue;
        Match match = {number - 1, r, kind};
        if ((kind == MATCH_MANGLED || kind == MATCH_FILE) &&
            !could_be_rewritten(name, matcher->samples[match.sample]))
            continue;
        contested[match.sample] |=
            claimant[match.sample] && strcmp(claimant[match.sample], name) != 0;
        claimant[match.sample] = name;
        g_array_append_val(found, match);
    }
    for (size_t i = 0; i < found->len; i++)
        if (!contested[match_at(found, i).sample])
            accept(run, match_at(found, i));
}

/* The length of the shorter barcode if the longer starts with it, else 0. */
static size_t shared_length(const char *a, const char *b) {
    size_t length = 0;
    for (; a[length] && b[length]; length++)
        if (g_ascii_toupper(a[length]) != g_ascii_toupper(b[length]) &&
            (g_ascii_isalnum(a[length]) || g_ascii_isalnum(b[length])))
            return 0;
    return length;
}

/* Each sample takes the rows that share the most of its barcode. */
static void match_by_barcode(Run *run) {
    const Matcher *matcher = run->matcher;
    g_autofree size_t *longest = g_new0(size_t, matcher->sample_count);
    g_autoptr(GArray) found = g_array_new(FALSE, FALSE, sizeof(Match));
    for (int pass = 0; pass < 2; pass++) {
        for (size_t r = 0; r < run->count; r++) {
            Barcode barcode;
            const char *name = run->names[r];
            bool is_patient = name && strlen(name) < sizeof barcode.patient;
            if (!name || !barcode_parse(name, &barcode) || !(is_patient || barcode.type))
                continue;
            const GArray *own = g_hash_table_lookup(matcher->by_patient, barcode.patient);
            for (size_t i = 0; own && i < own->len; i++) {
                size_t s = g_array_index(own, size_t, i);
                size_t length =
                    run->sample_is_matched[s] ? 0 : shared_length(name, matcher->samples[s]);
                Match match = {s, r,
                               length < sizeof barcode.patient ? MATCH_PATIENT : MATCH_BARCODE};
                longest[s] = MAX(longest[s], length);
                if (pass == 1 && length > 0 && length == longest[s])
                    g_array_append_val(found, match);
            }
        }
    }
    for (size_t i = 0; i < found->len; i++)
        accept(run, match_at(found, i));
}

static int compare_matches(const void *a, const void *b) {
    const Match *x = a, *y = b;
    if (x->sample != y->sample)
        return x->sample < y->sample ? -1 : 1;
    return (x->row > y->row) - (x->row < y->row);
}

GArray *matcher_run(const Matcher *matcher, const char *const *names, size_t count) {
    g_autofree bool *row_is_used = g_new0(bool, count);
    g_autofree bool *sample_is_matched = g_new0(bool, matcher->sample_count);
    Run run = {matcher,
               names,
               count,
               g_array_new(FALSE, FALSE, sizeof(Match)),
               row_is_used,
               sample_is_matched,
               matcher->sample_count};
    for (MatchKind kind = 0; kind < MATCH_BARCODE && run.unmatched > 0; kind++)
        match_by_key(&run, kind);
    if (run.unmatched > 0)
        match_by_barcode(&run);
    g_array_sort(run.matches, compare_matches);
    return run.matches;
}

size_t matcher_count(const Matcher *matcher, const char *const *names, size_t count) {
    g_autoptr(GArray) matches = matcher_run(matcher, names, count);
    size_t samples = 0;
    for (size_t i = 0; i < matches->len; i++)
        samples += starts_sample(matches, i);
    return samples;
}
