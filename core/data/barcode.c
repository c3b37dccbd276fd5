#include "core/data/barcode.h"

#include <glib.h>
#include <string.h>

/* In a pattern, - is a separator, x a letter or digit, and 9 a digit. */
static bool starts_like(const char *text, const char *pattern) {
    for (; *pattern; text++, pattern++) {
        bool fits = *pattern == '-'   ? *text && strchr("-._", *text)
                    : *pattern == 'x' ? g_ascii_isalnum(*text)
                    : *pattern == '9' ? g_ascii_isdigit(*text)
                                      : g_ascii_toupper(*text) == *pattern;
        if (!fits)
            return false;
    }
    return true;
}

bool barcode_parse(const char *name, Barcode *barcode) {
    size_t length = sizeof barcode->patient - 1;
    if (!starts_like(name, "TCGA-xx-xxxx") || g_ascii_isalnum(name[length]))
        return false;
    for (size_t i = 0; i < length; i++)
        barcode->patient[i] = g_ascii_isalnum(name[i]) ? g_ascii_toupper(name[i]) : '-';
    barcode->patient[length] = '\0';
    const char *rest = name + length;
    barcode->type = starts_like(rest, "-99") ? (rest[1] - '0') * 10 + (rest[2] - '0') : 0;
    return true;
}
