/* The log: one JSON object a line on standard error. It holds ids, sizes and times, and never a
 * name, a value or a message about users' data. */
#pragma once

/* `format` and what follows are json_pack's, for the event's own members. */
void log_event(const char *event, const char *format, ...);
