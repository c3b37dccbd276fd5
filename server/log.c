#include "server/log.h"

#include <stdio.h>

#include "server/json.h"

void log_event(const char *event, const char *format, ...) {
    g_autoptr(GDateTime) now = g_date_time_new_now_utc();
    g_autofree char *time = g_date_time_format_iso8601(now);
    g_autoptr(json_t) line = json_pack("{ss ss}", "time", time, "event", event);
    va_list arguments;
    va_start(arguments, format);
    json_object_update_new(line, json_vpack_ex(nullptr, 0, format, arguments));
    va_end(arguments);
    g_autofree char *text = json_write(line);
    fprintf(stderr, "%s\n", text);
}

const char *loggable_fault(const GError *error) {
    bool is_ours = error && (error->code == ERROR_INTERNAL || error->code == ERROR_DISK_FULL ||
                             error->code == ERROR_NO_MEMORY || error->code == ERROR_BUSY);
    return is_ours ? error->message : nullptr;
}
