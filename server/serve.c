#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "server/commands.h"
#include "server/datasets/create.h"
#include "server/http/address.h"
#include "server/http/server.h"
#include "server/log.h"
#include "server/store/datasets.h"
#include "server/version.h"

/* Whatever has not stopped by then is cut off, which the database is built to bear. */
enum { STOP_SECONDS = 4 };

static bool add_example_if_empty(const Service *service, GError **error) {
    g_autoptr(json_t) list = datasets_list(service->store, (Page){0}, error);
    if (!list || member_number(list, "total") > 0)
        return list;
    g_autofree char *id = dataset_example(service, error);
    return id;
}

static int listen_on(const Config *config, Address *address, GError **error) {
    if (!address_resolve(config->listen, address, error))
        return -1;
    if (config->token || address_is_loopback(address))
        return address_listen(address, error);
    fail(error, ERROR_INVALID,
         "%s can be reached from other machines. Set ONCOSTAGE_TOKEN to a long secret first.",
         config->listen);
    return -1;
}

static void exit_now(G_GNUC_UNUSED int number) {
    _exit(0);
}

static void announce_and_wait(const Config *config, const Address *address,
                              const sigset_t *stop_signals) {
    g_autofree char *where = address_text(address);
    log_event("started", "{ss ss si si}", "version", ONCOSTAGE_VERSION, "kernel", config->kernel,
              "workers", config->workers, "threads", config->threads);
    printf("listening on http://%s\n", where);
    fflush(stdout);
    int number;
    sigwait(stop_signals, &number);
    log_event("stopping", "{si}", "signal", number);
    signal(SIGALRM, exit_now);
    alarm(STOP_SECONDS);
}

static bool serve(const Config *config, GError **error) {
    /* Blocked before any thread starts, so that only sigwait receives them. */
    sigset_t stop_signals;
    sigemptyset(&stop_signals);
    sigaddset(&stop_signals, SIGINT);
    sigaddset(&stop_signals, SIGTERM);
    pthread_sigmask(SIG_BLOCK, &stop_signals, NULL);

    Address address;
    int listener = listen_on(config, &address, error);
    g_autoptr(Store) store = listener < 0 ? NULL : store_open(config->data_dir, error);
    if (!store || !datasets_recover(store, error))
        return false;
    Service service = {config, store, queue_start(store, config, error)};
    if (!service.queue)
        return false;
    Server *server = NULL;
    if (!config->example || add_example_if_empty(&service, error))
        server = server_start(&service, listener, error);
    bool served = server;
    if (served)
        announce_and_wait(config, &address, &stop_signals);
    queue_stop(service.queue);
    g_clear_pointer(&server, server_stop);
    queue_free(service.queue);
    return served;
}

bool serve_command(int argc, char **argv, GError **error) {
    g_auto(Config) config = {0};
    if (!config_read(&config, &argc, &argv, error))
        return false;
    if (argc > 1)
        return fail(error, ERROR_INVALID, "serve takes options only, not \"%s\".", argv[1]);
    return serve(&config, error);
}
