/* Numbers in a table's cells. Every value is the double nearest to what is written. */
#pragma once

#include <glib.h>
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

/* Appends a run of digits to *digits, eight at a time, and returns its end. What it reads past the
 * run may be another thread's row, and is shifted out unused. */
__attribute__((no_sanitize("thread"))) static inline const char *scan_digits(const char *at,
                                                                             uint64_t *digits) {
    static const uint32_t scale[] = {1, 10, 100, 1000, 10000, 100000, 1000000, 10000000, 100000000};
    const uint64_t each = 0x0101010101010101;
    for (;;) {
        uint64_t word;
        memcpy(&word, at, sizeof word);
        word = GUINT64_FROM_LE(word) ^ (each * '0');
        uint64_t others = ((word + each * (0x80 - 10)) | word) & (each * 0x80);
        unsigned count = others ? (unsigned)__builtin_ctzll(others) / 8 : 8;
        if (count == 0)
            return at;
        word <<= 64 - 8 * count;
        word = (word * 10 + (word >> 8)) & 0x00FF00FF00FF00FF;
        word = (word * 100 + (word >> 16)) & 0x0000FFFF0000FFFF;
        *digits = *digits * scale[count] + (uint32_t)(word * 10000 + (word >> 32));
        at += count;
        if (count < 8)
            return at;
    }
}

/* The fast way for the usual spellings: returns the end of the number at `text`, or nullptr where
 * read_cell must decide. `mark` is the decimal mark, or 0 to take whole numbers only. */
static inline const char *scan_number(const char *text, char mark, char separator, double *value) {
    uint64_t digits = 0;
    const char *end = scan_digits(text, &digits);
    if (*end != separator || end == text || end - text > 18)
        return scan_fraction(text, end, digits, mark, value);
    *value = (double)(int64_t)digits;
    return end;
}
