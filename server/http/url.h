/* A request's URL: its escapes and its query. */
#pragma once

#include "server/http/request.h"

/* Sets request->query, for a request that has its route. */
bool url_read_query(Request *request, struct MHD_Connection *connection, GError **error);
/* For MHD_OPTION_UNESCAPE_CALLBACK. */
size_t url_unescape(void *context, struct MHD_Connection *connection, char *text);
