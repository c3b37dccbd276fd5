/* Addresses, written as HOST:PORT or [HOST]:PORT. */
#pragma once

#include <sys/socket.h>

#include "core/base/error.h"

typedef struct {
    struct sockaddr_storage socket;
    socklen_t size;
} Address;

bool address_resolve(const char *text, Address *address, GError **error);
bool address_is_loopback(const Address *address);
/* Whether a Host header names this machine. It looks nothing up: a name that merely resolves to
 * loopback is how another site would get in. */
bool authority_is_loopback(const char *authority);

/* A listening socket, or -1. Updates `address` with the port that it got. */
int address_listen(Address *address, GError **error);
/* The caller frees it. */
char *address_text(const Address *address);
