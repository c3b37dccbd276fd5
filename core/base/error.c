#include "core/base/error.h"

#include <errno.h>

typedef struct {
    char *field;
} OncostageErrorPrivate;

static void oncostage_error_private_init(OncostageErrorPrivate *detail) {
    detail->field = nullptr;
}

static void oncostage_error_private_copy(const OncostageErrorPrivate *from,
                                         OncostageErrorPrivate *to) {
    to->field = g_strdup(from->field);
}

static void oncostage_error_private_clear(OncostageErrorPrivate *detail) {
    g_free(detail->field);
}

G_DEFINE_EXTENDED_ERROR(OncostageError, oncostage_error)

/* Before there are threads: ThreadSanitizer cannot see the lock that GLib takes for it. */
__attribute__((constructor)) static void register_error(void) {
    oncostage_error_quark();
}

/* Messages quote users' bytes, and must stay valid text wherever they are shown. */
G_GNUC_PRINTF(3, 0)
static void set_error(GError **error, ErrorCode code, const char *format, va_list arguments) {
    g_autofree char *raw = g_strdup_vprintf(format, arguments);
    g_autofree char *message = g_utf8_make_valid(raw, -1);
    g_set_error_literal(error, ONCOSTAGE_ERROR, (int)code, message);
}

bool fail(GError **error, ErrorCode code, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    set_error(error, code, format, arguments);
    va_end(arguments);
    return false;
}

bool fail_field(GError **error, const char *field, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    set_error(error, ERROR_INVALID, format, arguments);
    va_end(arguments);
    return blame_field(error, field);
}

bool fail_errno(GError **error, const char *action) {
    int cause = errno;
    ErrorCode code = cause == ENOSPC || cause == EDQUOT || cause == EFBIG ? ERROR_DISK_FULL
                     : cause == ENOMEM                                    ? ERROR_NO_MEMORY
                                                                          : ERROR_INTERNAL;
    return fail(error, code, "Could not %s: %s.", action, g_strerror(cause));
}

bool blame_field(GError **error, const char *field) {
    if (error && *error && (*error)->domain == ONCOSTAGE_ERROR && field && !error_field(*error))
        oncostage_error_get_private(*error)->field = g_utf8_make_valid(field, -1);
    return false;
}

const char *error_field(const GError *error) {
    return error->domain == ONCOSTAGE_ERROR ? oncostage_error_get_private(error)->field : nullptr;
}
