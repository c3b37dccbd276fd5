#include "server/http/idempotency.h"

#include <string.h>

#include "server/http/body.h"
#include "server/store/collections.h"
#include "server/store/datasets.h"

bool route_takes_key(const Route *route) {
    return strcmp(route->method, "POST") == 0 && (route->json || route->form);
}

static int add_bytes(const char *bytes, size_t size, void *digest) {
    digest_add(digest, bytes, size);
    return 0;
}

/* Of the content and not the bytes, since a client draws a new multipart boundary each time. */
static void digest_request(const Request *request, char text[DIGEST_TEXT_SIZE]) {
    g_autoptr(json_t) content =
        json_pack("[s O O]", request->route->path, request->query, request->fields);
    const char *name;
    json_t *value;
    json_object_foreach (request->fields, name, value)
        if (body_file(request->body, name).path)
            json_array_append_new(content, json_string(body_file_sha256(request->body, name)));
    Digest *digest = digest_new();
    json_dump_callback(content, add_bytes, digest, JSON_SORT_KEYS | JSON_COMPACT);
    digest_finish(digest, text);
}

static bool reply_again(Request *request, const RequestKey *key, const json_t *made,
                        GError **error) {
    if (strcmp(member_text(made, "request"), key->request) != 0)
        return fail_field(error, "Idempotency-Key",
                          "This Idempotency-Key was used for a different request. Give each "
                          "request a key of its own.");
    const Service *service = request->service;
    const char *dataset = member_text(made, "dataset"), *job = member_text(made, "job");
    json_t *document =
        dataset ? datasets_get(service->store, dataset, error)
        : job   ? queue_job(service->queue, job, 0, error)
                : collections_get(service->store, member_text(made, "collection"), error);
    const char *collection = dataset ? "/v1/datasets" : job ? "/v1/jobs" : "/v1/gene-sets";
    if (!reply_created(request, request->route->status, collection, document))
        return false;
    MHD_add_response_header(request->response, "Idempotent-Replayed", "true");
    return true;
}

static bool handle_with_key(Request *request, const RequestKey *key, GError **error) {
    const Service *shared = request->service;
    Service own = *shared;
    own.key = key;
    request->service = &own;
    bool handled = request->route->handler(request, error);
    request->service = shared;
    return handled;
}

bool handle_once(Request *request, const char *key_text, GError **error) {
    if (!key_text || !*key_text || !route_takes_key(request->route))
        return request->route->handler(request, error);
    RequestKey key;
    digest_of(key_text, strlen(key_text), key.key);
    digest_request(request, key.request);
    g_autoptr(json_t) earlier = keys_find(request->service->store, &key, error);
    if (!json_is_null(earlier))
        return earlier && reply_again(request, &key, earlier, error);
    if (handle_with_key(request, &key, error))
        return true;
    /* Of two that overlap, the one that commits second fails, and gets the first one's reply. */
    g_autoptr(json_t) rival = keys_find(request->service->store, &key, nullptr);
    if (!json_is_object(rival))
        return false;
    g_clear_error(error);
    return reply_again(request, &key, rival, error);
}
