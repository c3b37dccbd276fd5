/* Failures. A function that can fail returns false or nullptr and sets its last argument, a GError
 * whose message tells the user what is wrong, where, and what to do about it. */
#pragma once

#include <glib.h>

typedef enum {
    ERROR_INVALID,     /* readable, but unusable data or parameters */
    ERROR_MALFORMED,   /* a request that cannot be read at all */
    ERROR_TOO_LARGE,   /* past a stated limit */
    ERROR_UNSUPPORTED, /* a kind of content that is not read */
    ERROR_NOT_FOUND,
    ERROR_CONFLICT, /* not possible in the present state */
    ERROR_UNAUTHORIZED,
    ERROR_FORBIDDEN,
    ERROR_WRONG_METHOD,
    ERROR_BUSY,
    ERROR_NO_MEMORY,
    ERROR_DISK_FULL,
    ERROR_CANCELLED,
    ERROR_INTERNAL,
} ErrorCode;

#define ONCOSTAGE_ERROR (oncostage_error_quark())
GQuark oncostage_error_quark(void);

/* These set *error and return false, so that a caller can `return fail(...)`. */
bool fail(GError **error, ErrorCode code, const char *format, ...) G_GNUC_PRINTF(3, 4);
/* ERROR_INVALID, laid at the door of one parameter or form field. */
bool fail_field(GError **error, const char *field, const char *format, ...) G_GNUC_PRINTF(3, 4);
/* From errno, after a failed attempt at `action`, such as "write the upload". */
bool fail_errno(GError **error, const char *action);
/* Lays an error that is already set at the door of `field`, unless it names one. */
bool blame_field(GError **error, const char *field);

/* The parameter or form field at fault, or nullptr. */
const char *error_field(const GError *error);
