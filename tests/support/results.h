/* Reading a job's results through the API. */
#pragma once

#include "tests/support/service.h"

/* A page of one of the job's tables. `query` is such as "genes?limit=5". */
json_t *job_page(TestService *service, const json_t *job, const char *query);
/* The page's items. */
json_t *job_rows(TestService *service, const json_t *job, const char *query);
/* The reply to submitting a job, whatever it is. */
Reply try_job(TestService *service, const char *dataset, const char *method,
              const char *parameters);
/* Uploads a collection from a form field such as file_field gives, and returns its id. */
const char *upload_gene_sets(TestService *service, const char *field);
