/* Numbers in a table's cells. Every value is the double nearest to what is written. */
#pragma once

#include <glib.h>
#include <math.h>
#include <stdint.h>
#include <string.h>

typedef enum { CELL_NUMBER, CELL_MISSING, CELL_INFINITE, CELL_TEXT } CellKind;

typedef struct {
    CellKind kind;
    double value;
    char mark;    /* the decimal mark that this spelling implies, or 0 */
    bool unsure;  /* as in 1,234, whose mark could also separate thousands */
    bool grouped; /* thousands are separated by the other of point and comma */
} Reading;

/* Any spelling of a trimmed cell. `thousands` is the mark known to separate thousands, or 0. */
Reading read_cell(const char *text, char thousands);

/* NA and its kin, in any case. */
bool is_missing_word(const char *text);

/* scan_number reads this many bytes past the end of a number. */
enum { NUMBER_OVERREAD = 8 };

const char *scan_fraction(const char *start, const char *at, uint64_t digits, char mark,
                          double *value);

extern const double exact_tens[];
constexpr uint64_t EACH_BYTE = 0x0101010101010101;

/* Eight characters, of which the digits become their values. What lies past a number may be another
 * thread's row, and is shifted out unused. */
__attribute__((no_sanitize("thread"))) static inline uint64_t word_at(const char *at) {
    uint64_t word;
    memcpy(&word, at, sizeof word);
    return GUINT64_FROM_LE(word) ^ (EACH_BYTE * '0');
}

/* A bit for each character that is no digit. */
static inline uint64_t non_digits(uint64_t word) {
    return ((word + EACH_BYTE * (0x80 - 10)) | word) & (EACH_BYTE * 0x80);
}

static inline unsigned first_marked(uint64_t bits) {
    return bits ? (unsigned)__builtin_ctzll(bits) / 8 : 8;
}

/* The number that the first 1 to 8 digits of a word spell. */
static inline uint32_t spelled(uint64_t word, unsigned count) {
    word <<= 64 - 8 * count;
    word = (word * 10 + (word >> 8)) & 0x00FF00FF00FF00FF;
    word = (word * 100 + (word >> 16)) & 0x0000FFFF0000FFFF;
    return (uint32_t)(word * 10000 + (word >> 32));
}

/* Appends a run of digits to *digits, eight at a time, and returns its end. */
static inline const char *scan_digits(const char *at, uint64_t *digits) {
    static const uint32_t scale[] = {1, 10, 100, 1000, 10000, 100000, 1000000, 10000000, 100000000};
    for (;;) {
        uint64_t word = word_at(at);
        unsigned count = first_marked(non_digits(word));
        if (count == 0)
            return at;
        *digits = *digits * scale[count] + spelled(word, count);
        at += count;
        if (count < 8)
            return at;
    }
}

/* A fraction that fits one word with its separator, as 12.3456 does; else nullptr. */
static inline const char *scan_short_fraction(const char *text, char mark, char separator,
                                              double *value) {
    bool negative = *text == '-';
    text += negative;
    uint64_t word = word_at(text), others = non_digits(word);
    unsigned point = first_marked(others), end = first_marked(others & (others - 1));
    if (end == 8 || point == 0 || text[point] != mark || text[end] != separator)
        return nullptr;
    uint64_t whole = (UINT64_C(1) << 8 * point) - 1;
    uint32_t digits = spelled((word & whole) | (word >> 8 & ~whole), end - 1);
    *value = copysign(digits / exact_tens[end - point - 1], 0.5 - negative);
    return text + end;
}

/* The fast way for the usual spellings: returns the end of the number at `text`, or nullptr where
 * read_cell must decide. `mark` is the decimal mark, or 0 to take whole numbers only. */
static inline const char *scan_number(const char *text, char mark, char separator, double *value) {
    const char *end = mark ? scan_short_fraction(text, mark, separator, value) : nullptr;
    if (end)
        return end;
    uint64_t digits = 0;
    end = scan_digits(text, &digits);
    if (*end != separator || end == text || end - text > 18)
        return scan_fraction(text, end, digits, mark, value);
    *value = (double)(int64_t)digits;
    return end;
}
