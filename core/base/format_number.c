/* The shortest decimal text of a double. The C library finds it only by trial, twenty times too
 * slowly for an export, and the libraries that do better are C++. Here the ends of the interval
 * that reads back as the value are scaled exactly to 18 digits, and digits are dropped for as long
 * as a whole number stays between them. */
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/text.h"

enum { MOST_LIMBS = 15, MOST_FIVES = 341, PLAIN_DIGITS = 15, DIGITS_ROOM = 24 };

typedef struct {
    uint64_t limbs[MOST_LIMBS]; /* the lowest first */
    int count;
} Natural;

static void multiply(const Natural *number, uint64_t factor, Natural *product) {
    unsigned __int128 carry = 0;
    int count = number->count;
    for (int i = 0; i < count; i++, carry >>= 64) {
        carry += (unsigned __int128)number->limbs[i] * factor;
        product->limbs[i] = (uint64_t)carry;
    }
    product->limbs[count] = (uint64_t)carry;
    product->count = count + (carry > 0);
}

static Natural powers_of_five[MOST_FIVES + 1] = {{{1}, 1}};

[[gnu::constructor]] static void fill_powers(void) {
    for (int i = 0; i < MOST_FIVES; i++)
        multiply(&powers_of_five[i], 5, &powers_of_five[i + 1]);
}

typedef struct {
    uint64_t whole;
    bool exact;
} Scaled;

/* number * fives * 2^twos, which is known to fit. */
static inline Scaled scale(uint64_t number, const Natural *fives, int twos) {
    if (twos >= 0)
        return (Scaled){number * fives->limbs[0] << twos, true};
    int limb = -twos / 64;
    unsigned __int128 top = (unsigned __int128)number * fives->limbs[0];
    if (fives->count > 1) {
        Natural product;
        multiply(fives, number, &product);
        top = limb + 1 < product.count ? product.limbs[limb + 1] : 0;
        top = top << 64 | product.limbs[limb];
        twos += 64 * limb;
    }
    /* Powers of five are odd, so only `number` can cancel the twos. */
    return (Scaled){(uint64_t)(top >> -twos), limb == 0 && __builtin_ctzll(number) >= -twos};
}

typedef struct {
    uint64_t digits;
    int exponent;
} Decimal;

/* For 0 < value < 1e17. */
static Decimal shortest(double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    int biased = (int)(bits >> 52), twos = MAX(biased, 1) - 1075;
    uint64_t fraction = bits & ((UINT64_C(1) << 52) - 1);
    uint64_t mantissa = fraction | (uint64_t)(biased > 0) << 52;
    int tens = 17 - ((twos + 63 - __builtin_clzll(mantissa)) * 78913 >> 18); /* log10(2) */
    const Natural *fives = &powers_of_five[tens];
    twos += tens - 2;
    Scaled low = scale(4 * mantissa - (fraction == 0 && biased > 1 ? 1 : 2), fives, twos);
    Scaled middle = scale(4 * mantissa, fives, twos), high = scale(4 * mantissa + 2, fives, twos);

    /* A tie reads back as the even mantissa, so the ends belong to an even one. */
    bool even = mantissa % 2 == 0;
    uint64_t below = low.whole - (low.exact && even), most = high.whole - (high.exact && !even);
    uint64_t unit = 1;
    Decimal decimal = {0, -tens};
    for (; most / 10000 > below / 10000; most /= 10000, below /= 10000, unit *= 10000)
        decimal.exponent += 4;
    for (; most / 10 > below / 10; most /= 10, below /= 10, unit *= 10)
        decimal.exponent++;
    uint64_t digits = middle.whole / unit, twice_rest = 2 * (middle.whole % unit);
    digits += twice_rest > unit || (twice_rest == unit && (!middle.exact || digits % 2));
    decimal.digits = CLAMP(digits, below + 1, most);
    return decimal;
}

/* Splits into fours, twos and ones, all at the same time. */
static inline void write_eight_digits(uint64_t number, char *at) {
    uint64_t parts = number / 10000 | number % 10000 << 32;
    uint64_t upper = parts * 10486 >> 20 & 0x0000007F0000007F;
    parts = upper | (parts - 100 * upper) << 16;
    upper = parts * 103 >> 10 & 0x000F000F000F000F;
    parts = GUINT64_TO_LE(upper | (parts - 10 * upper) << 8 | 0x3030303030303030);
    memcpy(at, &parts, sizeof parts);
}

/* Writes 17 digits before `end`, zeros first, and returns how many digits the number has. */
static int write_digits(uint64_t number, char *end) {
    const uint64_t eight = 100000000;
    end[-17] = (char)('0' + number / eight / eight);
    write_eight_digits(number / eight % eight, end - 16);
    write_eight_digits(number % eight, end - 8);
    int fewest = (64 - __builtin_clzll(number | 1)) * 1233 >> 12; /* log10(2) */
    return fewest + ((number | 1) >= powers_of_five[fewest].limbs[0] << fewest);
}

/* Copying more than is needed, but always as much, takes no call and no branch. */
static char *copy_digits(char *at, const char *digits, int count) {
    memcpy(at, digits, DIGITS_ROOM);
    return at + count;
}

/* Lays the digits out as printf's %g does. */
static char *write_decimal(Decimal decimal, char *at) {
    char buffer[2 * DIGITS_ROOM] = {}, *end = buffer + DIGITS_ROOM;
    int count = write_digits(decimal.digits, end), point = count + decimal.exponent;
    bool scientific = point < -3 || point > MAX(count, PLAIN_DIGITS);
    if (!scientific && point <= 0) {
        memcpy(at, "0.000", sizeof "0.000");
        return copy_digits(at + 2 - point, end - count, count);
    }
    int whole = scientific ? 1 : MIN(point, count);
    at = copy_digits(at, end - count, whole);
    for (int i = whole; !scientific && i < point; i++)
        *at++ = '0';
    if (whole < count) {
        *at = '.';
        at = copy_digits(at + 1, end - count + whole, count - whole);
    }
    if (!scientific)
        return at;
    at = stpcpy(at, point > 0 ? "e+" : "e-");
    count = write_digits(abs(point - 1), end);
    return mempcpy(at, end - MAX(count, 2), MAX(count, 2));
}

size_t format_number(double value, char text[NUMBER_TEXT_SIZE]) {
    double size = fabs(value);
    /* No measurement is this large, so the slow way will do. */
    for (int digits = PLAIN_DIGITS; !(size < 1e17); digits++) {
        int length = snprintf(text, NUMBER_TEXT_SIZE, "%.*g", digits, value);
        if (digits == 17 || strtod(text, nullptr) == value)
            return (size_t)length;
    }
    *text = '-';
    bool whole = size < 1e15 && (double)(int64_t)size == size;
    char *end = write_decimal(whole ? (Decimal){(uint64_t)size} : shortest(size),
                              text + (signbit(value) != 0));
    *end = '\0';
    return (size_t)(end - text);
}
