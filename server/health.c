/* The health check of the container, which holds no other program. */
#include <gnutls/gnutls.h>
#include <string.h>
#include <unistd.h>

#include "server/commands.h"
#include "server/config.h"
#include "server/http/address.h"

enum { PATIENCE_SECONDS = 5 };

static const char question[] = "GET /healthz HTTP/1.0\r\n\r\n";

static void ask_plainly(int peer, char *answer, size_t room) {
    if (send(peer, question, strlen(question), 0) > 0)
        recv(peer, answer, room, MSG_WAITALL);
}

/* Nothing secret is sent, so the certificate is not checked. */
static void ask_over_tls(int peer, char *answer, size_t room) {
    gnutls_certificate_credentials_t credentials = nullptr;
    gnutls_session_t session = nullptr;
    if (gnutls_certificate_allocate_credentials(&credentials) == 0 &&
        gnutls_init(&session, GNUTLS_CLIENT) == 0 && gnutls_set_default_priority(session) == 0 &&
        gnutls_credentials_set(session, GNUTLS_CRD_CERTIFICATE, credentials) == 0) {
        gnutls_transport_set_int(session, peer);
        if (gnutls_handshake(session) == 0 &&
            gnutls_record_send(session, question, strlen(question)) > 0)
            gnutls_record_recv(session, answer, room);
    }
    gnutls_deinit(session);
    g_clear_pointer(&credentials, gnutls_certificate_free_credentials);
}

bool health_command(int argc, char **argv, GError **error) {
    g_auto(Config) config = {};
    Address address;
    if (!config_read(&config, "Succeeds if the daemon that has these options answers.", &argc,
                     &argv, error) ||
        !address_resolve(config.listen, &address, error))
        return false;
    char answer[sizeof "HTTP/1.1 200"] = "";
    struct timeval patience = {PATIENCE_SECONDS};
    int peer = socket(address.socket.ss_family, SOCK_STREAM, 0);
    if (peer < 0)
        return fail_errno(error, "open a socket");
    if (setsockopt(peer, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience) == 0 &&
        setsockopt(peer, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience) == 0 &&
        connect(peer, (struct sockaddr *)&address.socket, address.size) == 0)
        (config.tls_cert ? ask_over_tls : ask_plainly)(peer, answer, sizeof answer - 1);
    close(peer);
    return g_str_has_suffix(answer, " 200") ||
           fail(error, ERROR_BUSY, "No healthy daemon answers on %s.", config.listen);
}
