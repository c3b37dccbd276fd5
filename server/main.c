#include <cblas.h>
#include <gsl/gsl_errno.h>
#include <locale.h>
#include <malloc.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#include "server/commands.h"
#include "server/machine.h"
#include "server/version.h"

enum { EXIT_FAILED = 1, EXIT_BAD_USAGE = 2 };

static const struct {
    const char *name;
    bool (*run)(int argc, char **argv, GError **error);
    const char *help;
    bool keeps_umask; /* its files are the user's own to share */
} commands[] = {
    {"serve", serve_command, "Serve the API and the browser page"},
    {"run", run_command, "Run one method on files, without a server", true},
    {"shard", shard_command, "Compute one shard of a job, as a task on a cluster"},
    {"manual", manual_command, "Print the manual page, for man -l -"},
    {"backup", backup_command, "Copy the database, also while it is being served"},
    {"health", health_command, "Check that the daemon answers"},
};

static void print_usage(FILE *out) {
    fputs("oncostage finds the genes that switch, and the gene pairs that rewire, between tumour "
          "stages.\n\nUsage: oncostage COMMAND [OPTION]...\n\n",
          out);
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++)
        fprintf(out, "  %-10s%s\n", commands[i].name, commands[i].help);
    fputs("\nCOMMAND --help lists a command's options, and --version gives the version.\n", out);
}

/* As it loads, OpenBLAS starts a thread with 128 MiB of address space for each core that it sees,
 * and never gets past a limit on that space. We use none of them, so it is shown one core. */
static cpu_set_t own_cores;

static void hide_cores(void) {
    cpu_set_t one = {};
    CPU_SET(sched_getcpu(), &one);
    if (sched_getaffinity(0, sizeof own_cores, &own_cores) == 0)
        sched_setaffinity(0, sizeof one, &one);
}
__attribute__((section(".preinit_array"), used)) static void (*before_libraries)(void) = hide_cores;

static bool prepare_process(GError **error) {
    sched_setaffinity(0, sizeof own_cores, &own_cores);
    /* Each of malloc's arenas, one to a thread, takes 64 MiB of that space. */
    if (machine_limits_address_space())
        mallopt(M_ARENA_MAX, 1);
    /* Numbers are read and written in the C locale, whatever the user's. */
    setlocale(LC_CTYPE, "C.UTF-8");
    gsl_set_error_handler_off();
    openblas_set_num_threads(1);
    /* A vanished client and a full quota are errors to answer, not reasons to die. */
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    return openblas_get_parallel() != OPENBLAS_SEQUENTIAL ||
           fail(error, ERROR_INTERNAL,
                "The serial build of OpenBLAS is in use, which gives wrong results under threads. "
                "Install its pthread build (Debian: libopenblas0-pthread).");
}

static int exit_status(const GError *error) {
    bool users_fault = error->code == ERROR_INVALID || error->code == ERROR_MALFORMED ||
                       error->code == ERROR_TOO_LARGE || error->code == ERROR_UNSUPPORTED;
    return users_fault ? EXIT_BAD_USAGE : EXIT_FAILED;
}

int main(int argc, char **argv) {
    const char *name = argc > 1 ? argv[1] : "";
    if (strcmp(name, "--version") == 0) {
        puts("oncostage " ONCOSTAGE_VERSION);
        return 0;
    }
    for (size_t i = 0; i < G_N_ELEMENTS(commands); i++) {
        if (strcmp(name, commands[i].name) != 0)
            continue;
        if (!commands[i].keeps_umask)
            umask(S_IRWXG | S_IRWXO);
        g_autofree char *title = g_strconcat("oncostage ", name, nullptr);
        g_set_prgname(title);
        g_autoptr(GError) error = nullptr;
        if (prepare_process(&error) && commands[i].run(argc - 1, argv + 1, &error))
            return 0;
        fprintf(stderr, "oncostage: %s\n", error->message);
        return exit_status(error);
    }
    bool asked = strcmp(name, "--help") == 0 || strcmp(name, "-h") == 0;
    print_usage(asked ? stdout : stderr);
    return asked ? 0 : EXIT_BAD_USAGE;
}
