/* Lets a client repeat a POST whose reply it did not get, without making a second of anything. */
#pragma once

#include "server/http/request.h"

/* Whether the header Idempotency-Key counts for a route. The other POSTs can be repeated anyway. */
bool route_takes_key(const Route *route);

/* Calls the route's handler, unless this key has made something: that is then the reply. */
bool handle_once(Request *request, const char *key, GError **error);
