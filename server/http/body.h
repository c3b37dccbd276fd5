/* A request's body, as it arrives: JSON into memory, and the files of a form onto the disk. */
#pragma once

#include "server/http/request.h"

/* Refuses, from the headers alone, a body that is too large or of a type that the route does not
 * take. Leaves request->body nullptr where there is none. */
bool body_begin(Request *request, struct MHD_Connection *connection, GError **error);
bool body_add(Body *body, const char *bytes, size_t size, GError **error);
/* Waits for the memory that the body will come to, and sets request->fields. */
bool body_finish(Request *request, GError **error);
/* Removes its files too. */
void body_free(Body *body);

bool body_is_form(const Body *body);
/* Its path is nullptr when the field was not sent. */
InputFile body_file(const Body *body, const char *field);
const char *body_file_sha256(const Body *body, const char *field);
