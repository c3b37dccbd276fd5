/* What an operator does to a running service, and clients that libcurl is too polite to be. */
#pragma once

#include "tests/support/service.h"

/* A socket on which `text` has been sent, or -1 once the service is gone. */
int wire_open(TestService *service, const char *text);
/* All that arrives until the service closes the socket, which is then closed here too. The caller
 * frees it. */
char *wire_read(int wire);
/* The status at the start of such a text, or 0; and the id in its Location, or nullptr. */
int wire_status(const char *reply);
const char *wire_id(TestService *service, const char *reply);

/* A whole request that uploads `matrix`, whose columns are headed "early" and "late". `headers` are
 * whole lines. The caller frees it. */
char *upload_request(const char *matrix, const char *headers);
/* Such a matrix, with rows named `prefix`0, `prefix`1... The caller frees it. */
char *staged_matrix(const char *prefix, int genes, int samples);

typedef struct {
    int status;
    const char *output; /* both streams */
} Outcome;

/* Runs a program to its end. "oncostage" stands for the one under test. */
Outcome run_program(TestService *service, const char *const *arguments);
/* Skips the test where this program is not installed. Call it before allocating anything. */
void need_program(const char *name);

/* These name a file by its path from the service's scratch folder, such as "data/oncostage.db". */
const char *path_in(TestService *service, const char *name);
const char *read_in(TestService *service, const char *name);
size_t size_in(TestService *service, const char *name);
/* The names in a folder, sorted and separated by spaces. */
const char *list_in(TestService *service, const char *name);

/* The size of the database and its log. */
size_t database_bytes(TestService *service);
/* The first value that a query gives on the service's database. */
const char *ask_database(TestService *service, const char *sql);
/* The value of the line of /metrics that starts with `name`. */
double metric(TestService *service, const char *name);
/* Sets one of the daemon's soft limits. */
void limit_service(TestService *service, int resource, uint64_t value);

/* For what a service does in its own time. */
#define assert_soon(condition)                                                                     \
    for (int tries = 0; !(condition); tries++, g_usleep(20000))                                    \
        if (tries == 6000)                                                                         \
    fail_msg("Never true: %s", #condition)
