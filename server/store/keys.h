/* Idempotency keys. A key is stored in the transaction that makes its data set, job or collection
 * visible, and lasts as long as that does. */
#pragma once

#include "server/digest.h"
#include "server/store/store.h"

typedef struct {
    char key[DIGEST_TEXT_SIZE];     /* the digest of the client's key, which may be a name */
    char request[DIGEST_TEXT_SIZE]; /* of all that was sent with it */
} RequestKey;

/* What was made under this key: {"request", "dataset", "job", "collection"}, with one id among the
 * last three, or null. */
json_t *keys_find(Store *store, const RequestKey *key, GError **error);
