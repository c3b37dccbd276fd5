#include <semaphore.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "server/commands.h"
#include "server/datasets/create.h"
#include "server/http/address.h"
#include "server/http/server.h"
#include "server/log.h"
#include "server/store/datasets.h"
#include "server/store/folder.h"
#include "server/token.h"
#include "server/version.h"

/* Whatever has not stopped by then is cut off, which the database is built to bear. */
enum { STOP_SECONDS = 4 };

static sem_t stop_asked;

static void exit_now([[maybe_unused]] int number) {
    _exit(0);
}

static void ask_to_stop([[maybe_unused]] int number) {
    unsigned left = alarm(STOP_SECONDS);
    if (left)
        alarm(left);
    sem_post(&stop_asked);
}

static void catch_stop_signals(void) {
    sem_init(&stop_asked, 0, 0);
    struct sigaction stop = {.sa_handler = ask_to_stop, .sa_flags = SA_RESTART};
    sigaction(SIGINT, &stop, nullptr);
    sigaction(SIGTERM, &stop, nullptr);
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = exit_now}, nullptr);
}

static bool add_example_if_empty(const Service *service, GError **error) {
    g_autoptr(json_t) list = datasets_list(service->store, (Page){}, error);
    if (!list || member_number(list, "total") > 0)
        return list;
    g_autofree char *id = dataset_example(service, error);
    return id;
}

/* Gives what to tell the user below the address, which the caller frees. */
static char *settle_token(Config *config, const Address *address, GError **error) {
    if (config->token || address_is_loopback(address))
        return g_strdup("");
    g_autofree char *path = g_build_filename(config->data_dir, TOKEN_NAME, nullptr);
    bool is_new;
    if (!(config->token = token_load(path, &is_new, error)))
        return nullptr;
    return is_new ? g_strdup_printf("token: %s\nIt is shown this once, and kept in %s\n",
                                    config->token, path)
                  : g_strdup_printf("The token is kept in %s\n", path);
}

static void announce_and_wait(const Config *config, const Address *address, const char *notice) {
    g_autofree char *where = address_text(address);
    log_event("started", "{ss ss si si}", "version", ONCOSTAGE_VERSION, "kernel", config->kernel,
              "workers", config->workers, "threads", config->threads);
    printf("listening on %s://%s\n%s", config->tls_cert ? "https" : "http", where, notice);
    fflush(stdout);
    while (sem_wait(&stop_asked) != 0) {
    }
    log_event("stopping", "{}");
}

static bool serve(Config *config, GError **error) {
    catch_stop_signals();
    Address address;
    if (!address_resolve(config->listen, &address, error))
        return false;
    g_autoptr(Store) store = store_open(config->data_dir, error);
    int listener = store ? address_listen(&address, error) : -1;
    if (listener < 0 || !datasets_recover(store, error))
        return false;
    /* The last run may have died in the middle of a deletion. */
    store_purge(store);
    g_autoptr(Budget) budget = budget_new(config->request_memory_bytes);
    Service service = {config, store, queue_start(store, config, error), budget};
    if (!service.queue)
        return false;
    g_autofree char *notice = nullptr;
    Server *server = nullptr;
    if ((!config->example || add_example_if_empty(&service, error)) &&
        (notice = settle_token(config, &address, error)))
        server = server_start(&service, listener, error);
    bool served = server;
    if (served)
        announce_and_wait(config, &address, notice);
    queue_stop(service.queue);
    g_clear_pointer(&server, server_stop);
    queue_free(service.queue);
    return served;
}

bool serve_command(int argc, char **argv, GError **error) {
    g_auto(Config) config = {};
    return config_read(&config,
                       "Serves the API and the page. With ONCOSTAGE_TOKEN set, requests must carry "
                       "that token.\nOn any address but loopback, a token is made if none is set.",
                       &argc, &argv, error) &&
           serve(&config, error);
}
