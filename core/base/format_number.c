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

enum { MOST_LIMBS = 16, FIVES_IN_A_LIMB = 27, PLAIN_DIGITS = 15 };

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

static void power_of_five(int exponent, Natural *power) {
    power->limbs[0] = power->count = 1;
    for (uint64_t square = 5, rest = exponent % FIVES_IN_A_LIMB; rest; rest /= 2, square *= square)
        power->limbs[0] *= rest % 2 ? square : 1;
    for (int i = 0; i < exponent / FIVES_IN_A_LIMB; i++)
        multiply(power, UINT64_C(7450580596923828125), power);
}

typedef struct {
    uint64_t whole;
    bool exact;
} Scaled;

/* number * fives * 2^twos, which is known to fit. */
static Scaled scale(uint64_t number, const Natural *fives, int twos) {
    if (twos >= 0)
        return (Scaled){number * fives->limbs[0] << twos, true};
    Natural product;
    multiply(fives, number, &product);
    int limb = -twos / 64;
    unsigned __int128 top = limb + 1 < product.count ? product.limbs[limb + 1] : 0;
    /* Powers of five are odd, so only `number` can cancel the twos. */
    return (Scaled){(uint64_t)((top << 64 | product.limbs[limb]) >> -twos % 64),
                    __builtin_ctzll(number) >= -twos};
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
    Natural fives;
    power_of_five(tens, &fives);
    twos += tens - 2;
    Scaled low = scale(4 * mantissa - (fraction == 0 && biased > 1 ? 1 : 2), &fives, twos);
    Scaled middle = scale(4 * mantissa, &fives, twos), high = scale(4 * mantissa + 2, &fives, twos);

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

/* Writes backwards, and returns the start. */
static char *write_digits(uint64_t number, char *end) {
    for (; number >= 100; number /= 100) {
        unsigned pair = (unsigned)(number % 100);
        *--end = (char)('0' + pair % 10);
        *--end = (char)('0' + pair / 10);
    }
    *--end = (char)('0' + number % 10);
    if (number >= 10)
        *--end = (char)('0' + number / 10);
    return end;
}

/* Lays the digits out as printf's %g does. */
static char *write_decimal(Decimal decimal, char *at) {
    char buffer[NUMBER_TEXT_SIZE], *end = buffer + sizeof buffer;
    const char *digits = write_digits(decimal.digits, end);
    int count = (int)(end - digits), point = count + decimal.exponent;
    bool scientific = point < -3 || point > MAX(count, PLAIN_DIGITS);
    int whole = scientific ? 1 : CLAMP(point, 0, count);
    at = mempcpy(at, digits, whole);
    for (int i = whole; !scientific && i < point; i++)
        *at++ = '0';
    if (whole == 0)
        at = mempcpy(at, "0.000", 2 - point);
    else if (whole < count)
        *at++ = '.';
    at = mempcpy(at, digits + whole, count - whole);
    if (!scientific)
        return at;
    at = stpcpy(at, point > 0 ? "e+" : point > -9 ? "e-0" : "e-");
    digits = write_digits(abs(point - 1), end);
    return mempcpy(at, digits, end - digits);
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
