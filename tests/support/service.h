/* Drives the real program over HTTP. Every helper fails the test when it cannot do its part. */
#pragma once

#include <jansson.h>

#include "tests/support/check.h"

typedef struct {
    char *folder; /* a scratch folder of its own; the data folder is `data` in it, the log `log` */
    char *url;    /* nullptr while it is stopped */
    const char *greeting;       /* what it printed at its start */
    const char *certificate;    /* for the client to trust, or nullptr */
    const char *const *wrapper; /* a command that a restart runs it through, or nullptr */
    GPid pid;
    GStrv arguments;
    GPtrArray *kept; /* what the helpers have returned; freed with the service */
    GStringChunk *texts;
} TestService;

/* A list of options, form fields or headers. */
#define LIST(...) ((const char *const[]){__VA_ARGS__, nullptr})

/* $ONCOSTAGE_PROGRAM, or the ordinary build. */
const char *service_program(void);
/* For g_spawn, so that a test that crashes leaves no child. */
void die_with_parent(void *context);

/* Starts the program on an empty folder. An entry of `options` such as "ONCOSTAGE_TOKEN=x"
 * goes into its environment. `options` may be nullptr. */
TestService *service_start(const char *const *options);
/* Stops it, checks that it exits cleanly (a sanitizer's finding does not), and removes its folder.
 */
void service_free(TestService *service);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TestService, service_free)
/* Sends the signal and waits; returns the wait status. */
int service_stop(TestService *service, int signal);
/* Starts a stopped service again, on the same folder. */
void service_restart(TestService *service);

/* For cmocka_run_group_tests: one service, in *state, for all the tests of a program. */
int service_setup(void **state);
int service_teardown(void **state);

/* Everything in a reply belongs to the service. */
typedef struct {
    long status;
    const char *headers, *text;
    size_t size;
    json_t *json; /* nullptr when the body is not JSON */
} Reply;

typedef struct {
    const char *method, *path;
    const char *json;           /* in which ' stands for " */
    const char *const *form;    /* each "name=value" or "name=@path" */
    const char *bytes;          /* a body as it is */
    const char *const *headers; /* each "Name: value" */
} Call;

Reply api_call(TestService *service, Call call);
Reply api_get(TestService *service, const char *path_format, ...) G_GNUC_PRINTF(2, 3);
Reply api_delete(TestService *service, const char *path_format, ...) G_GNUC_PRINTF(2, 3);
Reply api_post(TestService *service, const char *path, const char *json_format, ...)
    G_GNUC_PRINTF(3, 4);
Reply api_upload(TestService *service, const char *const *form);

/* Texts that last as long as the service. */
const char *service_text(TestService *service, const char *format, ...) G_GNUC_PRINTF(2, 3);
/* Writes a file into the service's scratch folder, and gives the form field "name=@path" for it. */
const char *file_field(TestService *service, const char *name, const char *content);

/* These return the new data set's id. `study` is a folder of ../shared/data; without it the test is
 * skipped. */
const char *upload_shared(TestService *service, const char *study);
const char *simulate(TestService *service, const char *json);
/* Queues a job, and returns its id. `parameters` is a JSON object, with ' for ". */
const char *submit(TestService *service, const char *dataset, const char *method,
                   const char *parameters);
/* The job once it has ended. */
json_t *await_job(TestService *service, const char *job);
/* submit and await_job; the job must succeed. */
json_t *run_job(TestService *service, const char *dataset, const char *method,
                const char *parameters);

/* The value at a path such as "items.0.gene". It must exist, and be of the type asked for. */
json_t *json_at(const json_t *json, const char *path);
const char *text_at(const json_t *json, const char *path);
double number_at(const json_t *json, const char *path);

/* Checks the status, and gives the body's JSON. */
json_t *check_status(Reply reply, long status, const char *file, int line);
#define assert_status(reply, status) check_status(reply, status, __FILE__, __LINE__)
/* A problem reply whose detail contains each of the given texts. */
void check_problem(Reply reply, long status, const char *const *parts, const char *file, int line);
#define assert_problem(reply, status, ...)                                                         \
    check_problem(reply, status, LIST(__VA_ARGS__), __FILE__, __LINE__)
