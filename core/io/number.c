#include "core/io/number.h"

enum { MOST_DIGITS = 19, EXACT_TENS = 22, MOST_FIVES = 27, LONGEST_NUMBER = 400 };

const double exact_tens[EXACT_TENS + 1] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                           1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                           1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};

/* digits / 10^places by long division. The quotient has ten bits to spare, the last of which
 * records a remainder, so converting it rounds as the exact quotient would. */
static double divide_exactly(uint64_t digits, int places) {
    uint64_t fives =
        (uint64_t)(exact_tens[MIN(places, EXACT_TENS)] / (1 << MIN(places, EXACT_TENS)));
    for (int i = EXACT_TENS; i < places; i++)
        fives *= 5;
    int up = __builtin_clzll(digits), down = __builtin_clzll(fives);
    unsigned __int128 dividend = (unsigned __int128)(digits << up) << 63;
    uint64_t divisor = fives << down, quotient = (uint64_t)(dividend / divisor);
    quotient |= (unsigned __int128)quotient * divisor != dividend;
    uint64_t bits = (uint64_t)(1023 + down - up - 63 - places) << 52;
    double power_of_two;
    memcpy(&power_of_two, &bits, sizeof bits);
    return (double)quotient * power_of_two;
}

static bool scale_exactly(uint64_t digits, long exponent, double *value) {
    /* One operation on two exact doubles is correctly rounded. */
    if (digits <= UINT64_C(1) << 53 && labs(exponent) <= EXACT_TENS)
        *value = exponent > 0 ? (double)(int64_t)digits * exact_tens[exponent]
                              : (double)(int64_t)digits / exact_tens[-exponent];
    else if (digits > 0 && exponent <= 0 && exponent >= -MOST_FIVES)
        *value = divide_exactly(digits, (int)-exponent);
    else
        return false;
    return true;
}

/* Goes on from `at`, where the leading run of digits ended. */
const char *scan_fraction(const char *start, const char *at, uint64_t digits, char mark,
                          double *value) {
    bool negative = *start == '-';
    if (negative)
        at = scan_digits(++start, &digits);
    long count = at - start, exponent = 0;
    if (count == 0 || count > MOST_DIGITS)
        return nullptr;
    if (mark && *at == mark) {
        const char *fraction = ++at;
        at = scan_digits(fraction, &digits);
        exponent = fraction - at;
        count -= exponent;
        if (count > MOST_DIGITS && *start == '0' && fraction == start + 2)
            count -= 1 + (long)strspn(fraction, "0");
    }
    if ((*at | 0x20) == 'e') {
        const char *first = at + 1 + (at[1] == '-' || at[1] == '+');
        uint64_t power = 0;
        const char *end = scan_digits(first, &power);
        if (end == first || end - first > 3)
            return nullptr;
        exponent += at[1] == '-' ? -(long)power : (long)power;
        at = end;
    }
    if (count > MOST_DIGITS || !scale_exactly(digits, exponent, value))
        return nullptr;
    *value = copysign(*value, 0.5 - negative);
    return at;
}

static bool is_one_of(const char *text, const char *const *words) {
    for (; *words; words++)
        if ((*text | 0x20) == (**words | 0x20) && g_ascii_strcasecmp(text, *words) == 0)
            return true;
    return false;
}

bool is_missing_word(const char *text) {
    static const char *const words[] = {"NA",  "NaN",  "null", "#N/A", "N/A", "<NA>",
                                        "#NA", "-NaN", "n.a.", "#NV",  ".",   nullptr};
    return !*text || is_one_of(text, words);
}

/* A number taken apart: runs of digits, the marks between them, and the exponent. */
typedef struct {
    char plain[LONGEST_NUMBER + 2 + NUMBER_OVERREAD]; /* every mark as one byte, blanks as ' ' */
    size_t length, marks;
    char first_mark, last_mark;
    const char *exponent;
} Spelling;

static size_t blank_length(const char *text) {
    if (*text == ' ' || *text == '\'')
        return 1;
    return g_str_has_prefix(text, "\u00A0") ? 2 : g_str_has_prefix(text, "\u202F") ? 3 : 0;
}

static bool take_apart(const char *text, Spelling *spelling) {
    spelling->length = spelling->marks = 0;
    spelling->first_mark = spelling->last_mark = 0;
    while (*text && (*text | 0x20) != 'e') {
        char character = *text;
        size_t length = 1;
        if (character < '0' || character > '9') {
            if (character != '.' && character != ',') {
                character = ' ';
                if (!(length = blank_length(text)))
                    return false;
            }
            if (spelling->marks++ == 0)
                spelling->first_mark = character;
            spelling->last_mark = character;
        }
        spelling->plain[spelling->length++] = character;
        text += length;
    }
    spelling->plain[spelling->length] = '\0';
    spelling->exponent = text;
    return spelling->length > spelling->marks;
}

/* One to three digits, then threes, each after `mark`. */
static bool is_grouped(const char *text, size_t length, char mark) {
    if (length < 5 || length % 4 == 0 || *text == '0')
        return false;
    for (size_t i = 0; i < length; i++)
        if ((length - i) % 4 == 0 ? text[i] != mark : !g_ascii_isdigit(text[i]))
            return false;
    return true;
}

/* Settles which mark is the decimal one, and returns it in *decimal (0 for none). */
static bool settle_marks(const Spelling *spelling, char thousands, Reading *reading,
                         char *decimal) {
    char first = spelling->first_mark, last = spelling->last_mark;
    const char *text = spelling->plain;
    *decimal = 0;
    if (spelling->marks == 0)
        return true;
    bool all_groups = !*spelling->exponent && is_grouped(text, spelling->length, first);
    if (spelling->marks == 1 && last != ' ' && !(all_groups && last == thousands)) {
        reading->mark = *decimal = last;
        reading->unsure = all_groups;
        return true;
    }
    if (!all_groups) {
        if (last == first || last == ' ' || !is_grouped(text, strrchr(text, last) - text, first))
            return false;
        *decimal = last;
    }
    reading->grouped = first != ' ';
    reading->mark = first == ' ' ? *decimal : first == ',' ? '.' : ',';
    return true;
}

static bool read_unsigned(const char *text, char thousands, Reading *reading) {
    Spelling spelling;
    char decimal;
    if (strlen(text) > LONGEST_NUMBER || !take_apart(text, &spelling) ||
        !settle_marks(&spelling, thousands, reading, &decimal))
        return false;
    char *plain = spelling.plain, *end = plain;
    for (const char *at = plain; *at; at++)
        if (*at == decimal || g_ascii_isdigit(*at))
            *end++ = *at == decimal ? '.' : *at;
    memset(stpcpy(end, spelling.exponent), 0, NUMBER_OVERREAD + 1);
    const char *stop = scan_number(plain, '.', '\0', &reading->value);
    if (!stop) {
        reading->value = g_ascii_strtod(plain, &end);
        stop = end;
    }
    return !*stop;
}

Reading read_cell(const char *text, char thousands) {
    static const char *const infinities[] = {"Inf", "Infinity", "1.#INF", "∞", nullptr};
    size_t minus = *text == '-' ? 1 : strncmp(text, "\u2212", 3) == 0 ? 3 : 0;
    const char *rest = text + minus + (*text == '+');
    Reading reading = {CELL_NUMBER};
    if (read_unsigned(rest, thousands, &reading)) {
        reading.kind = isinf(reading.value) ? CELL_INFINITE : CELL_NUMBER;
        reading.value = minus ? -reading.value : reading.value;
        return reading;
    }
    if (is_missing_word(text) || strcmp(text, "None") == 0)
        return (Reading){CELL_MISSING, NAN};
    return (Reading){is_one_of(rest, infinities) ? CELL_INFINITE : CELL_TEXT, NAN};
}
