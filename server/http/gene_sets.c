#include "core/io/gmt.h"
#include "server/datasets/create.h"
#include "server/http/body.h"
#include "server/http/routes.h"
#include "server/store/collections.h"

static bool post_collection(Request *request, GError **error) {
    Store *store = request->service->store;
    InputFile file = body_file(request->body, "file");
    ReadOptions options = read_options_of(request->service->config, request->fields);
    g_autoptr(Report) report = report_new();
    g_autoptr(GPtrArray) sets = gmt_read(file, &options, report, error);
    if (!sets)
        return false;
    const char *name = member_text(request->fields, "name");
    g_autoptr(json_t) notes = json_from_notes(report);
    g_autofree char *id =
        collections_add(store, name ? name : file.name, body_file_sha256(request->body, "file"),
                        sets, notes, request->service->key, error);
    return id && reply_created(request, MHD_HTTP_CREATED, "/v1/gene-sets",
                               collections_get(store, id, error));
}

static bool list_collections(Request *request, GError **error) {
    return reply_json(request,
                      collections_list(request->service->store, page_of(request->query), error));
}

static bool get_collection(Request *request, GError **error) {
    return reply_json(request, collections_get(request->service->store, request->path[0], error));
}

static bool delete_collection(Request *request, GError **error) {
    return collections_delete(request->service->store, request->path[0], error) &&
           reply_empty(request);
}

static const Parameter upload_fields[] = {
    {"file", PARAMETER_FILE, "A GMT file: on each line a set's name, a description, and its genes.",
     .required = true},
    {"encoding", PARAMETER_TEXT, "The file's text encoding, if not UTF-8."},
    {},
};

const Route gene_set_routes[] = {
    {"POST", "/v1/gene-sets", post_collection, "Upload a collection of gene sets",
     .form = GROUPS(name_fields, upload_fields), .status = 201, .reply = "'GeneSets'"},
    {"GET", "/v1/gene-sets", list_collections, "The collections, newest first",
     GROUPS(page_parameters), .reply = PAGE_OF("'GeneSets'")},
    {"GET", "/v1/gene-sets/{id}", get_collection, "One collection", .reply = "'GeneSets'"},
    {"DELETE", "/v1/gene-sets/{id}", delete_collection, "Delete a collection", .status = 204},
    {},
};
