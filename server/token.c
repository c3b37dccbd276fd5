#include "server/token.h"

#include <unistd.h>

#include "server/digest.h"

static bool make_token(const char *path, GError **cause) {
    unsigned char secret[32];
    if (getentropy(secret, sizeof secret) != 0)
        return fail_errno(cause, "get random bytes");
    char token[DIGEST_TEXT_SIZE];
    digest_of(secret, sizeof secret, token);
    g_autofree char *line = g_strconcat(token, "\n", nullptr);
    return g_file_set_contents_full(
        path, line, -1, G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_DURABLE, 0600, cause);
}

char *token_load(const char *path, bool *is_new, GError **error) {
    g_autofree char *token = nullptr;
    g_autoptr(GError) cause = nullptr;
    *is_new = !g_file_test(path, G_FILE_TEST_EXISTS);
    if ((*is_new && !make_token(path, &cause)) ||
        !g_file_get_contents(path, &token, nullptr, &cause))
        fail(error, ERROR_INTERNAL, "Could not keep the token: %s.", cause->message);
    else if (!*g_strstrip(token))
        fail(error, ERROR_INVALID, "%s is empty. Remove it, and a new token is made.", path);
    else
        return g_steal_pointer(&token);
    return nullptr;
}
