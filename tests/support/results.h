/* Jobs and their results, through the API. */
#pragma once

#include "tests/support/service.h"

/* A page of one of the job's tables. `query` is such as "genes?limit=5". */
json_t *job_page(TestService *service, const json_t *job, const char *query);
/* The page's items. */
json_t *job_rows(TestService *service, const json_t *job, const char *query);
/* The reply to submitting a job, whatever it is. */
Reply try_job(TestService *service, const char *dataset, const char *method,
              const char *parameters);
const char *job_status(TestService *service, const char *job);
bool job_has_status(TestService *service, const char *job, const char *status);
/* The `total` of a list such as "/v1/jobs". */
size_t list_total(TestService *service, const char *path);
/* Uploads a collection from a form field such as file_field gives, and returns its id. */
const char *upload_gene_sets(TestService *service, const char *field);
