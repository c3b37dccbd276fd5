/* What the daemon has done and is doing, in Prometheus's text format. */
#pragma once

#include "server/http/request.h"

Metrics *metrics_new(void);
void metrics_free(Metrics *metrics);

/* `route` is nullptr for a path that has none, and `status` 0 if the client left before a reply. */
void metrics_add_request(Metrics *metrics, const Route *route, unsigned status, double seconds);
/* Adds 1 or -1, and gives the number of open connections. */
size_t metrics_add_connection(Metrics *metrics, int change);

/* The caller frees it. */
char *metrics_text(Metrics *metrics, const Service *service, GError **error);
