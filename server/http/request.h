/* A request as its handler sees it, and the ways to answer it. */
#pragma once

#include <microhttpd.h>

#include "server/methods/parameters.h"
#include "server/service.h"

typedef struct Route Route;
typedef struct Body Body;
typedef struct Metrics Metrics;

enum { MOST_PATH_VALUES = 2 };

typedef struct {
    const Service *service;
    Metrics *metrics;
    const Route *route;
    char *path[MOST_PATH_VALUES]; /* what stood for each {name} of the route */
    json_t *query;                /* checked against the route's; plain texts if that is open */
    json_t *fields;               /* of the body, checked against the route's */
    Body *body;

    unsigned status;
    struct MHD_Response *response;
} Request;

/* Replies and returns true, or fails, which is answered as a problem. */
typedef bool (*Handler)(Request *request, GError **error);

struct Route {
    const char *method;
    const char *path; /* {name} takes one segment; a final {gene} takes the rest */
    Handler handler;
    const char *summary;
    const Parameter *const *query; /* nullptr for none */
    const Parameter *const *json;  /* the fields of a JSON body, if it takes one */
    const Parameter *const *form;  /* the fields of a multipart body, if it takes one */
    bool open_query;               /* the handler checks the query itself */
    bool is_public;                /* needs no token */

    /* For the OpenAPI document. A route has a `reply` or `media`, or else the status 204. */
    unsigned status;          /* of success, if not 200 */
    const char *reply;        /* the shape of its JSON: see openapi/shape.h */
    const char *dry_reply;    /* of the 200 that it gives in place of `status` */
    const char *const *media; /* the other content types that it gives */
    const char *filters;      /* it takes the filters of the tables whose storage fits this glob */
};

static inline const char *request_header(struct MHD_Connection *connection, const char *name) {
    return MHD_lookup_connection_value(connection, MHD_HEADER_KIND, name);
}

/* The shape of one page of a list. */
#define PAGE_OF(item) "{'items':[" item "],'total':'integer','limit':'integer','offset':'integer'}"

/* limit and offset. */
extern const Parameter page_parameters[];
Page page_of(const json_t *query);

/* These take `document`. Where it is nullptr they return false, leaving the error of the call that
 * made it: `return reply_json(request, jobs_get(..., error))`. */
bool reply_json(Request *request, json_t *document);
/* With a Location: `collection`, a slash and the document's id. */
bool reply_created(Request *request, unsigned status, const char *collection, json_t *document);

bool reply_empty(Request *request);
/* Takes `response`, and sends it with status 200. */
bool reply_with(Request *request, const char *content_type, struct MHD_Response *response);
/* Takes `text`, from g_malloc. */
bool reply_text(Request *request, const char *content_type, char *text);
/* Marks the reply as a download. `name` is made by the program, not by a user. */
void reply_as_file(Request *request, const char *name);
void reply_problem(Request *request, const GError *error);
