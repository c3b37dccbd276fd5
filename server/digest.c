#include "server/digest.h"

#include <glib.h>
#include <gnutls/crypto.h>

Digest *digest_new(void) {
    gnutls_hash_hd_t digest;
    if (gnutls_hash_init(&digest, GNUTLS_DIG_SHA256) != 0)
        g_error("SHA-256 is not available");
    return digest;
}

void digest_add(Digest *digest, const void *bytes, size_t size) {
    gnutls_hash(digest, bytes, size);
}

void digest_finish(Digest *digest, char text[DIGEST_TEXT_SIZE]) {
    unsigned char bytes[DIGEST_TEXT_SIZE / 2];
    gnutls_hash_deinit(digest, bytes);
    size_t size = DIGEST_TEXT_SIZE;
    gnutls_hex_encode(&(gnutls_datum_t){bytes, sizeof bytes}, text, &size);
}

void digest_of(const void *bytes, size_t size, char text[DIGEST_TEXT_SIZE]) {
    Digest *digest = digest_new();
    digest_add(digest, bytes, size);
    digest_finish(digest, text);
}
