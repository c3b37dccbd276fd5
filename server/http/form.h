/* multipart/form-data, with each file written to the disk as it arrives. */
#pragma once

#include <microhttpd.h>

#include "server/digest.h"
#include "server/methods/parameters.h"

typedef struct Form Form;

typedef struct {
    char *path;
    char *name; /* the sender's name for it */
    char sha256[DIGEST_TEXT_SIZE];
} FormFile;

Form *form_new(struct MHD_Connection *connection, const Parameter *const *fields,
               const char *folder, GError **error);
bool form_add(Form *form, const char *bytes, size_t size, GError **error);
/* The fields as an object of texts, in which a file stands as its name. */
json_t *form_finish(Form *form, GError **error);
/* nullptr when it was not sent. */
const FormFile *form_file(const Form *form, const char *field);
/* Removes the files. */
void form_free(Form *form);
