#include "tests/support/check.h"

#include <stdlib.h>

void check_failed(const char *file, int line, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vprint_error(format, arguments);
    va_end(arguments);
    print_error("\n");
    _fail(file, line);
    abort();
}

void check_near(double actual, double expected, double tolerance, const char *file, int line) {
    if (!(fabs(actual - expected) <= tolerance))
        check_failed(file, line, "%.12g is not within %g of %.12g", actual, tolerance, expected);
}

void check_contains(const char *text, const char *part, const char *file, int line) {
    if (!text || !strstr(text, part))
        check_failed(file, line, "\"%s\" is not in: %s", part, text ? text : "(null)");
}

const char *shared_data(const char *relative_path) {
    static const char folder[] = "../shared/data";
    if (!g_file_test(folder, G_FILE_TEST_IS_DIR))
        skip();
    g_autofree char *path = g_build_filename(folder, relative_path, nullptr);
    return g_intern_string(path);
}
