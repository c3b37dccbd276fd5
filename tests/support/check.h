/* cmocka, and the assertions that all tests share. */
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

/* The name is the core's; tests use fail_msg. */
#undef fail
#undef fail_msg
#define fail_msg(...) (check_failed(__FILE__, __LINE__, __VA_ARGS__))

#include <math.h>
#include <string.h>

#include "core/base/error.h"

G_NORETURN void check_failed(const char *file, int line, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

#define TEST(name) static void name([[maybe_unused]] void **state)

void check_near(double actual, double expected, double tolerance, const char *file, int line);
#define assert_near(actual, expected, tolerance)                                                   \
    check_near(actual, expected, tolerance, __FILE__, __LINE__)

void check_contains(const char *text, const char *part, const char *file, int line);
#define assert_contains(text, part) check_contains(text, part, __FILE__, __LINE__)

/* For a call that should succeed: shows the error's message when it does not. */
#define assert_ok(call, error)                                                                     \
    do {                                                                                           \
        if (!(call))                                                                               \
            fail_msg("%s", (error) ? (error)->message : "failed without an error");                \
    } while (0)

/* The path of a file under ../shared/data, valid for the whole run. Where that folder is absent it
 * skips the test, so call it before allocating anything. */
const char *shared_data(const char *relative_path);
