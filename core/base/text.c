#include "core/base/text.h"

#include <string.h>

static char *fold(const char *text) {
    if (g_str_is_ascii(text))
        return g_ascii_strdown(text, -1);
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    g_autofree char *plain = g_utf8_normalize(valid, -1, G_NORMALIZE_NFKC);
    return g_utf8_casefold(plain, -1);
}

char *text_key(const char *text) {
    char *key = fold(text), *end = key;
    bool gap = false;
    for (const char *at = key; *at;) {
        const char *next = g_utf8_next_char(at);
        bool is_space = g_unichar_isspace(g_utf8_get_char(at));
        if (gap && !is_space)
            *end++ = ' ';
        while (!is_space && at < next)
            *end++ = *at++;
        gap = is_space && end > key;
        at = next;
    }
    *end = '\0';
    return key;
}

bool text_matches(const char *a, const char *b) {
    g_autofree char *key_a = text_key(a);
    g_autofree char *key_b = text_key(b);
    return strcmp(key_a, key_b) == 0;
}

/* Levenshtein's distance, over the start of each text only. */
static size_t edit_distance(const char *a, const char *b) {
    enum { LONGEST = 64 };
    size_t length_a = strnlen(a, LONGEST), length_b = strnlen(b, LONGEST), row[LONGEST + 1];
    for (size_t j = 0; j <= length_b; j++)
        row[j] = j;
    for (size_t i = 0; i < length_a; i++) {
        size_t diagonal = row[0]++;
        for (size_t j = 0; j < length_b; j++) {
            size_t replace = diagonal + (g_ascii_tolower(a[i]) != g_ascii_tolower(b[j]));
            size_t insert_or_drop = MIN(row[j], row[j + 1]) + 1;
            diagonal = row[j + 1];
            row[j + 1] = MIN(replace, insert_or_drop);
        }
    }
    return row[length_b];
}

const char *text_nearest(const char *text, const char *const *candidates, size_t count) {
    const char *nearest = nullptr;
    size_t least = G_MAXSIZE;
    for (size_t i = 0; i < count; i++) {
        size_t distance = edit_distance(text, candidates[i]);
        if (distance < least) {
            least = distance;
            nearest = candidates[i];
        }
    }
    return nearest;
}

char *text_list(const char *const *items, size_t count, size_t most) {
    GString *list = g_string_new(count ? "" : "none");
    for (size_t i = 0; i < MIN(count, most); i++)
        g_string_append_printf(list, "%s\"%s\"", i ? ", " : "", items[i]);
    if (count > most)
        g_string_append_printf(list, " and %zu more", count - most);
    return g_string_free(list, FALSE);
}

char *text_list_of(const GPtrArray *items, size_t most) {
    return text_list((const char *const *)items->pdata, items->len, most);
}

const char *plural(size_t count) {
    return count == 1 ? "" : "s";
}
