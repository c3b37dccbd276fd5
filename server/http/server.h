#pragma once

#include "server/service.h"

typedef struct Server Server;

/* Serves on `listener`, a socket that it takes, with a thread for each connection. */
Server *server_start(const Service *service, int listener, GError **error);
/* Closes all connections, once their handlers have returned. */
void server_stop(Server *server);
