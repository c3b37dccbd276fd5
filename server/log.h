/* The log: one JSON object a line on standard error. It holds ids, sizes and times, and never a
 * name, a value or a message about users' data. */
#pragma once

#include "core/base/error.h"

/* `format` and what follows are json_pack's, for the event's own members. */
void log_event(const char *event, const char *format, ...);

/* The message of a failure that is the machine's or the program's. nullptr for any other, whose
 * message may quote users' data, and for no failure. */
const char *loggable_fault(const GError *error);
