/* SHA-256, by GnuTLS: it uses the processor's own instructions, which GLib's does not. */
#pragma once

#include <stddef.h>

enum { DIGEST_TEXT_SIZE = 65 };

typedef struct hash_hd_st Digest;

Digest *digest_new(void);
void digest_add(Digest *digest, const void *bytes, size_t size);
/* Writes it in hexadecimal, and frees it. */
void digest_finish(Digest *digest, char text[DIGEST_TEXT_SIZE]);
void digest_of(const void *bytes, size_t size, char text[DIGEST_TEXT_SIZE]);
