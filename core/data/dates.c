#include "core/data/dates.h"

#include <glib.h>
#include <string.h>

#define MONTH "(jan|feb|mar|mrz|apr|may|jun|jul|aug|sept?|o[ck]t|nov|de[cz])"

bool looks_like_date(const char *name) {
    /* Nearly every name fails this first test, which is much the quicker. */
    if (!strpbrk(name, "-/. ") || (!g_ascii_isdigit(name[0]) && strlen(name) > strlen("Sept-01")))
        return false;
    return g_regex_match_simple("^(\\d\\d?[-/. ]+" MONTH "([-/. ]\\d{2,4})?|" MONTH "[-/ ]\\d\\d|"
                                "\\d{4}-\\d\\d-\\d\\d([ T][0:]+)?|\\d\\d?[/.]\\d\\d?[/.]\\d{2,4})$",
                                name, G_REGEX_CASELESS, 0);
}
