#include "server/http/access.h"

#include <gnutls/gnutls.h>
#include <string.h>

#include "server/digest.h"
#include "server/http/address.h"

/* Compares digests, so that the time taken tells neither the token's bytes nor its length. */
static bool shows_token(const char *authorization, const char *token) {
    static const char scheme[] = "Bearer ";
    if (!authorization || g_ascii_strncasecmp(authorization, scheme, strlen(scheme)) != 0)
        return false;
    const char *shown = authorization + strlen(scheme);
    shown += strspn(shown, " ");
    char shown_digest[DIGEST_TEXT_SIZE], token_digest[DIGEST_TEXT_SIZE];
    digest_of(shown, strlen(shown), shown_digest);
    digest_of(token, strlen(token), token_digest);
    return gnutls_memcmp(shown_digest, token_digest, DIGEST_TEXT_SIZE) == 0;
}

static bool is_own_origin(const char *origin, const char *host) {
    const char *authority = strstr(origin, "://");
    return host && authority && g_ascii_strcasecmp(authority + strlen("://"), host) == 0;
}

bool access_check(const Config *config, struct MHD_Connection *connection, bool is_public,
                  GError **error) {
    if (config->token)
        return is_public ||
               shows_token(request_header(connection, "Authorization"), config->token) ||
               fail(error, ERROR_UNAUTHORIZED,
                    "This service needs its token, in the header Authorization: Bearer TOKEN.");
    const char *host = request_header(connection, "Host"),
               *origin = request_header(connection, "Origin");
    if (host && !authority_is_loopback(host))
        return fail(
            error, ERROR_FORBIDDEN,
            "Without a token this service answers only to localhost and 127.0.0.1. To reach "
            "it by another name, start it with ONCOSTAGE_TOKEN.");
    if (origin && !is_own_origin(origin, host))
        return fail(error, ERROR_FORBIDDEN, "Requests from other web sites are refused.");
    return true;
}
