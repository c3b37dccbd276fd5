#include "server/http/address.h"

#include <errno.h>
#include <netdb.h>
#include <netinet/in.h>
#include <string.h>
#include <unistd.h>

/* The host, which the caller frees, or nullptr. *port is -1 where there is none. */
static char *split(const char *authority, int *port) {
    g_autofree char *url = g_strconcat("http://", authority, nullptr);
    char *host = nullptr;
    if (!strpbrk(authority, "/@?#"))
        g_uri_split_network(url, G_URI_FLAGS_NONE, nullptr, &host, port, nullptr);
    return host;
}

static int look_up(const char *host, int port, int flags, Address *address) {
    char service[16];
    g_snprintf(service, sizeof service, "%d", port);
    struct addrinfo hints = {.ai_socktype = SOCK_STREAM, .ai_flags = flags}, *found;
    int code = getaddrinfo(host, service, &hints, &found);
    if (code != 0)
        return code;
    memcpy(&address->socket, found->ai_addr, found->ai_addrlen);
    address->size = found->ai_addrlen;
    freeaddrinfo(found);
    return 0;
}

bool address_resolve(const char *text, Address *address, GError **error) {
    int port = -1;
    g_autofree char *host = split(text, &port);
    if (!host || port < 0)
        return fail(error, ERROR_INVALID,
                    "--listen takes HOST:PORT, such as 127.0.0.1:8080, and not \"%s\".", text);
    int code = look_up(host, port, 0, address);
    return code == 0 || fail(error, ERROR_INVALID, "--listen %s: %s.", text, gai_strerror(code));
}

bool address_is_loopback(const Address *address) {
    if (address->socket.ss_family == AF_INET6)
        return IN6_IS_ADDR_LOOPBACK(&((const struct sockaddr_in6 *)&address->socket)->sin6_addr);
    uint32_t number = ntohl(((const struct sockaddr_in *)&address->socket)->sin_addr.s_addr);
    return number >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET;
}

bool authority_is_loopback(const char *authority) {
    int port;
    g_autofree char *host = split(authority, &port);
    Address address;
    return host &&
           (g_ascii_strcasecmp(host, "localhost") == 0 ||
            (look_up(host, 0, AI_NUMERICHOST, &address) == 0 && address_is_loopback(&address)));
}

int address_listen(Address *address, GError **error) {
    g_autofree char *text = address_text(address);
    struct sockaddr *name = (struct sockaddr *)&address->socket;
    int listener = socket(name->sa_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (listener >= 0 &&
        setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) == 0 &&
        bind(listener, name, address->size) == 0 && listen(listener, SOMAXCONN) == 0 &&
        getsockname(listener, name, &address->size) == 0)
        return listener;
    fail(error, ERROR_CONFLICT, "Could not listen on %s: %s. Choose another with --listen.", text,
         g_strerror(errno));
    if (listener >= 0)
        close(listener);
    return -1;
}

char *address_text(const Address *address) {
    char host[NI_MAXHOST] = "", port[NI_MAXSERV] = "";
    getnameinfo((const struct sockaddr *)&address->socket, address->size, host, sizeof host, port,
                sizeof port, NI_NUMERICHOST | NI_NUMERICSERV);
    return g_strdup_printf(strchr(host, ':') ? "[%s]:%s" : "%s:%s", host, port);
}
