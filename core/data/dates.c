#include "core/data/dates.h"

#include <glib.h>
#include <pthread.h>
#include <string.h>

#define MONTH "(jan|feb|mar|mrz|apr|may|jun|jul|aug|sept?|o[ck]t|nov|de[cz])"

static GRegex *date_pattern;

static void compile_pattern(void) {
    date_pattern = g_regex_new("^(\\d\\d?[-/. ]+" MONTH "([-/. ]\\d{2,4})?|" MONTH "[-/ ]\\d\\d|"
                               "\\d{4}-\\d\\d-\\d\\d([ T][0:]+)?|\\d\\d?[/.]\\d\\d?[/.]\\d{2,4})$",
                               G_REGEX_CASELESS, 0, nullptr);
}

bool looks_like_date(const char *name) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    /* Nearly every name fails this first test, which is much the quicker. */
    if (!strpbrk(name, "-/. ") || (!g_ascii_isdigit(name[0]) && strlen(name) > strlen("Sept-01")))
        return false;
    pthread_once(&once, compile_pattern);
    return g_regex_match(date_pattern, name, 0, nullptr);
}
