/* The life of a request. libmicrohttpd calls `advance` once for the headers, once for each piece of
 * the body and once at its end, and takes a reply only at the first and the last of these. */
#include "server/http/server.h"

#include <poll.h>
#include <stdatomic.h>
#include <string.h>

#include "server/http/access.h"
#include "server/http/body.h"
#include "server/http/idempotency.h"
#include "server/http/metrics.h"
#include "server/http/routes.h"
#include "server/http/url.h"
#include "server/log.h"
#include "server/monitor.h"

enum {
    CONNECTION_BYTES = 1 << 18,
    /* Connections past the limit are accepted, up to this many, to be told so. */
    SPARE_CONNECTIONS = 64,
    /* How long the rest of a refused body is read, in the hope of delivering the refusal. */
    DRAIN_SECONDS = 10,
    SILENCE_MILLISECONDS = 1000,
};

struct Server {
    const Service *service;
    struct MHD_Daemon *daemon;
    Metrics *metrics;
    atomic_size_t requests;
};

typedef struct {
    Request request;
    size_t number;
    int64_t started, drain_until;
    bool answered_early; /* before its body was read */
    GError *error;
} Exchange;

static bool is_surplus(struct MHD_Connection *connection) {
    return MHD_get_connection_info(connection, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;
}

static bool admit(const Server *server, Exchange *exchange, struct MHD_Connection *connection,
                  const char *method, const char *path) {
    const Config *config = server->service->config;
    Request *request = &exchange->request;
    GError **error = &exchange->error;
    if (is_surplus(connection))
        return fail(error, ERROR_BUSY, "%zu connections are open (--max-connections). Try again.",
                    config->connections);
    g_autoptr(GError) no_route = nullptr;
    bool is_public = route_find(request, method, path, &no_route) && request->route->is_public;
    if (!access_check(config, connection, is_public, error))
        return false;
    if (no_route) {
        g_propagate_error(error, g_steal_pointer(&no_route));
        return false;
    }
    return url_read_query(request, connection, error) && body_begin(request, connection, error);
}

static void add_headers(Exchange *exchange, const char *path) {
    static const char *const always[][2] = {
        {"Content-Security-Policy",
         "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data: blob:; "
         "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"},
        {"X-Content-Type-Options", "nosniff"},
        {"Cross-Origin-Resource-Policy", "same-origin"},
        {"Referrer-Policy", "same-origin"},
        {"Cache-Control", "no-store"},
    };
    struct MHD_Response *response = exchange->request.response;
    for (size_t i = 0; i < G_N_ELEMENTS(always); i++)
        MHD_add_response_header(response, always[i][0], always[i][1]);
    g_autofree char *number = g_strdup_printf("%zu", exchange->number);
    MHD_add_response_header(response, "X-Request-Id", number);
    if (exchange->request.status == MHD_HTTP_METHOD_NOT_ALLOWED) {
        g_autofree char *allowed = route_methods(path);
        MHD_add_response_header(response, MHD_HTTP_HEADER_ALLOW, allowed);
    }
}

static enum MHD_Result respond(Exchange *exchange, struct MHD_Connection *connection,
                               const char *path) {
    Request *request = &exchange->request;
    g_clear_pointer(&request->fields, json_decref);
    g_clear_pointer(&request->body, body_free);
    if (!request->response && !exchange->error)
        fail(&exchange->error, ERROR_INTERNAL, "The reply could not be made.");
    if (!request->response)
        reply_problem(request, exchange->error);
    add_headers(exchange, path);
    return MHD_queue_response(connection, request->status, request->response);
}

static enum MHD_Result receive(Exchange *exchange, const char *bytes, size_t size) {
    Request *request = &exchange->request;
    if (request->body && !body_add(request->body, bytes, size, &exchange->error))
        g_clear_pointer(&request->body, body_free);
    if (request->body)
        return MHD_YES;
    if (!exchange->drain_until)
        exchange->drain_until = deadline_in(DRAIN_SECONDS);
    return g_get_monotonic_time() < exchange->drain_until ? MHD_YES : MHD_NO;
}

static bool has_body(struct MHD_Connection *connection) {
    const char *length = request_header(connection, "Content-Length");
    return request_header(connection, "Transfer-Encoding") || (length && strcmp(length, "0") != 0);
}

static enum MHD_Result advance(void *context, struct MHD_Connection *connection, const char *path,
                               const char *method, [[maybe_unused]] const char *version,
                               const char *bytes, size_t *size, void **state) {
    Server *server = context;
    Exchange *exchange = *state;
    if (!exchange) {
        exchange = *state = g_new(Exchange, 1);
        *exchange = (Exchange){
            {server->service, server->metrics}, ++server->requests, g_get_monotonic_time()};
        if (admit(server, exchange, connection, method, path))
            return MHD_YES;
        g_clear_pointer(&exchange->request.body, body_free);
        /* An early reply closes the connection, so the others wait for the next call. */
        exchange->answered_early = has_body(connection) || is_surplus(connection);
        return exchange->answered_early ? respond(exchange, connection, path) : MHD_YES;
    }
    if (*size) {
        size_t received = *size;
        *size = 0;
        return receive(exchange, bytes, received);
    }
    Request *request = &exchange->request;
    if (!exchange->error && body_finish(request, &exchange->error))
        handle_once(request, request_header(connection, "Idempotency-Key"), &exchange->error);
    return respond(exchange, connection, path);
}

/* The route's pattern is logged and not the path, which may name a gene. */
static void log_exchange(const Exchange *exchange, bool completed, double milliseconds) {
    const Request *request = &exchange->request;
    const Route *route = request->route;
    const char *id = request->path[0];
    log_event("request", "{sI ss? ss? ss* ss* si sb sf ss*}", "request",
              (json_int_t)exchange->number, "method", route ? route->method : nullptr, "route",
              route ? route->path : nullptr, "id",
              id && !id[strspn(id, "0123456789")] ? id : nullptr, "location",
              request->response ? MHD_get_response_header(request->response, "Location") : nullptr,
              "status", (int)request->status, "completed", completed, "milliseconds", milliseconds,
              "fault", loggable_fault(exchange->error));
}

/* Closing on a client that is still sending resets the connection, and it never sees its reply. */
static void linger(struct MHD_Connection *connection) {
    struct pollfd client = {
        MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd, POLLIN};
    shutdown(client.fd, SHUT_WR);
    char ignored[1 << 16];
    for (int64_t deadline = deadline_in(DRAIN_SECONDS);
         g_get_monotonic_time() < deadline && poll(&client, 1, SILENCE_MILLISECONDS) > 0 &&
         recv(client.fd, ignored, sizeof ignored, 0) > 0;) {
    }
}

static void conclude([[maybe_unused]] void *context, struct MHD_Connection *connection,
                     void **state, enum MHD_RequestTerminationCode how) {
    g_autofree Exchange *exchange = g_steal_pointer(state);
    if (!exchange)
        return;
    Request *request = &exchange->request;
    double milliseconds = (double)(g_get_monotonic_time() - exchange->started) / 1000;
    log_exchange(exchange, how == MHD_REQUEST_TERMINATED_COMPLETED_OK, milliseconds);
    metrics_add_request(request->metrics, request->route, request->status, milliseconds / 1000);
    if (exchange->answered_early)
        linger(connection);
    for (size_t i = 0; i < MOST_PATH_VALUES; i++)
        g_free(request->path[i]);
    json_decref(request->query);
    json_decref(request->fields);
    body_free(request->body);
    g_clear_pointer(&request->response, MHD_destroy_response);
    g_clear_error(&exchange->error);
}

static void count_connection(void *context, [[maybe_unused]] struct MHD_Connection *connection,
                             void **surplus, enum MHD_ConnectionNotificationCode code) {
    Server *server = context;
    bool opens = code == MHD_CONNECTION_NOTIFY_STARTED;
    size_t open = metrics_add_connection(server->metrics, opens ? 1 : -1);
    *surplus = GINT_TO_POINTER(open > server->service->config->connections);
}

Server *server_start(const Service *service, int listener, GError **error) {
    const Config *config = service->config;
    g_autofree Server *server = g_new0(Server, 1);
    server->service = service;
    server->metrics = metrics_new();
    struct MHD_OptionItem options[] = {
        {MHD_OPTION_LISTEN_SOCKET, listener},
        {MHD_OPTION_CONNECTION_LIMIT, (intptr_t)config->connections + SPARE_CONNECTIONS},
        {MHD_OPTION_CONNECTION_TIMEOUT, (intptr_t)config->idle_seconds},
        {MHD_OPTION_CONNECTION_MEMORY_LIMIT, CONNECTION_BYTES},
        {MHD_OPTION_NOTIFY_COMPLETED, (intptr_t)conclude},
        {MHD_OPTION_NOTIFY_CONNECTION, (intptr_t)count_connection, server},
        {MHD_OPTION_UNESCAPE_CALLBACK, (intptr_t)url_unescape},
        /* Without TLS the list ends here. */
        {config->tls_cert ? MHD_OPTION_HTTPS_MEM_CERT : MHD_OPTION_END, 0, config->tls_cert},
        {MHD_OPTION_HTTPS_MEM_KEY, 0, config->tls_key},
        {MHD_OPTION_HTTPS_PRIORITIES, 0, "NORMAL:-VERS-TLS1.0:-VERS-TLS1.1"},
        {MHD_OPTION_END},
    };
    unsigned flags = MHD_USE_THREAD_PER_CONNECTION | MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_ITC |
                     (config->tls_cert ? MHD_USE_TLS : 0);
    server->daemon = MHD_start_daemon(flags, 0, nullptr, nullptr, advance, server, MHD_OPTION_ARRAY,
                                      options, MHD_OPTION_END);
    if (server->daemon)
        return g_steal_pointer(&server);
    metrics_free(server->metrics);
    fail(error, ERROR_INTERNAL, "The HTTP server could not start.");
    return nullptr;
}

void server_stop(Server *server) {
    MHD_stop_daemon(server->daemon);
    metrics_free(server->metrics);
    g_free(server);
}
