/* The daemon's process, for service.h. */
#include "tests/support/service.h"

#include <fcntl.h>
#include <ftw.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

/* A test that fails leaves no daemon behind. */
void die_with_parent([[maybe_unused]] void *context) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
}

static const char *log_of(TestService *service) {
    g_autofree char *log = nullptr;
    g_file_get_contents(service_text(service, "%s/log", service->folder), &log, nullptr, nullptr);
    size_t length = log ? strlen(log) : 0;
    return service_text(service, "%s", log ? log + length - MIN(length, 6000) : "");
}

const char *service_program(void) {
    const char *program = g_getenv("ONCOSTAGE_PROGRAM");
    return program ? program : "build/oncostage";
}

void service_restart(TestService *service) {
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    if (service->wrapper)
        g_strv_builder_addv(builder, (const char **)service->wrapper);
    g_strv_builder_add_many(builder, service_program(), "serve", "--listen", "127.0.0.1:0",
                            "--data-dir", service_text(service, "%s/data", service->folder),
                            nullptr);
    g_auto(GStrv) environment = g_environ_unsetenv(g_get_environ(), "ONCOSTAGE_TOKEN");
    for (char **option = service->arguments; option && *option; option++) {
        g_auto(GStrv) setting = g_strsplit(*option, "=", 2);
        if (g_ascii_isupper(**option) && setting[1])
            environment = g_environ_setenv(environment, setting[0], setting[1], TRUE);
        else
            g_strv_builder_add(builder, *option);
    }
    g_auto(GStrv) arguments = g_strv_builder_end(builder);
    int log =
        open(service_text(service, "%s/log", service->folder), O_WRONLY | O_CREAT | O_APPEND, 0600);
    int output;
    g_autoptr(GError) error = nullptr;
    assert_ok(g_spawn_async_with_pipes_and_fds(
                  nullptr, (const char *const *)arguments, (const char *const *)environment,
                  G_SPAWN_DO_NOT_REAP_CHILD | G_SPAWN_SEARCH_PATH, die_with_parent, nullptr, -1, -1,
                  log, nullptr, nullptr, 0, &service->pid, nullptr, &output, nullptr, &error),
              error);
    close(log);
    char greeting[1000] = "", url[200];
    bool greeted = read(output, greeting, sizeof greeting - 1) > 0;
    close(output);
    service->greeting = service_text(service, "%s", greeting);
    if (!greeted || sscanf(greeting, "listening on %199s", url) != 1)
        fail_msg("The service did not start:\n%s", log_of(service));
    service->url = g_strdup(url);
}

TestService *service_start(const char *const *options) {
    TestService *service = g_new(TestService, 1);
    *service = (TestService){.folder = g_dir_make_tmp("oncostage-test-XXXXXX", nullptr),
                             .arguments = g_strdupv((char **)options),
                             .kept = g_ptr_array_new_with_free_func((GDestroyNotify)json_decref),
                             .texts = g_string_chunk_new(4096)};
    service_restart(service);
    return service;
}

int service_stop(TestService *service, int signal) {
    int status = 0;
    kill(service->pid, signal);
    waitpid(service->pid, &status, 0);
    g_clear_pointer(&service->url, g_free);
    return status;
}

static int remove_entry(const char *path, [[maybe_unused]] const struct stat *about,
                        [[maybe_unused]] int kind, [[maybe_unused]] struct FTW *walk) {
    return remove(path);
}

void service_free(TestService *service) {
    if (service->url && service_stop(service, SIGTERM) != 0) {
        /* cmocka does not count a failure in a group's teardown. */
        fprintf(stderr, "The service did not exit cleanly:\n%s", log_of(service));
        _exit(1);
    }
    nftw(service->folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    g_free(service->folder);
    g_strfreev(service->arguments);
    g_ptr_array_unref(service->kept);
    g_string_chunk_free(service->texts);
    g_free(service);
}

int service_setup(void **state) {
    *state = service_start(nullptr);
    return 0;
}

int service_teardown(void **state) {
    service_free(*state);
    return 0;
}

const char *service_text(TestService *service, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return g_string_chunk_insert(service->texts, text);
}

const char *file_field(TestService *service, const char *name, const char *content) {
    const char *path = service_text(service, "%s/%s.txt", service->folder, name);
    assert_true(g_file_set_contents(path, content, -1, nullptr));
    return service_text(service, "%s=@%s", name, path);
}
