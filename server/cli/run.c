/* `oncostage run`: one job without a server. It takes the daemon's own path, from reading the files
 * to exporting the tables, through a store that lasts only as long as the command. */
#include <signal.h>
#include <stdio.h>
#include <string.h>

#include "server/cli/load.h"
#include "server/cli/output.h"
#include "server/cli/watch.h"
#include "server/cluster/executor.h"
#include "server/commands.h"
#include "server/folders.h"
#include "server/jobs/execute.h"
#include "server/jobs/submit.h"
#include "server/store/jobs.h"

/* Leaves out those that `said` has too. */
static void say_notes(Watch *watch, const json_t *document, const json_t *said) {
    g_auto(GStrv) notes = json_to_texts(member(document, "notes"));
    g_auto(GStrv) known = json_to_texts(member(said, "notes"));
    for (char **note = notes; note && *note; note++)
        if (!known || !g_strv_contains((const char *const *)known, *note))
            watch_say(watch, "Note: %s", *note);
}

static void say_result(Watch *watch, const json_t *job, const char *folder) {
    watch_finish(watch);
    say_notes(watch, job, member(member(job, "inputs"), "dataset"));
    const char *name;
    json_t *value;
    json_object_foreach (member(job, "summary"), name, value) {
        g_autofree char *text = json_to_label(value);
        if (text)
            watch_say(watch, "%s: %s", name, text);
    }
    watch_say(watch, "The results are in %s", folder);
}

static bool print_plan(json_t *plan, GError **error) {
    g_autofree char *text = plan ? json_write(plan) : nullptr;
    json_decref(plan);
    return text &&
           ((puts(text) >= 0 && fflush(stdout) == 0) || fail_errno(error, "print the plan"));
}

static bool execute(const Service *service, const char *id, Watch *watch, GError **error) {
    g_autoptr(GArray) waiting = jobs_waiting(service->store, error);
    if (!waiting || !jobs_start(service->store, id, error))
        return false;
    double seconds = g_array_index(waiting, WaitingJob, 0).estimate.seconds;
    return job_execute(service->store, service->config, id,
                       watch_step(watch, "starting", seconds / service->config->threads), error);
}

static bool run_in(Store *store, Command *command, Output output, Watch *watch, GError **error) {
    Service service = {&command->config, store};
    g_autoptr(json_t) inputs =
        load_inputs(&service, command, watch_step(watch, "reading the input", 0), error);
    if (!inputs)
        return false;
    say_notes(watch, member(inputs, "dataset"), nullptr);
    say_notes(watch, member(inputs, "gene_sets"), nullptr);
    const char *dataset = member_text(member(inputs, "dataset"), "id");
    const char *method = command->method->name;
    watch_step(watch, "checking the job", 0);
    if (member_flag(command->output, "dry_run"))
        return print_plan(job_dry_run(&service, dataset, method, command->parameters, error),
                          error);
    g_autofree char *id = job_submit(&service, dataset, method, command->parameters, error);
    if (!id || !execute(&service, id, watch, error))
        return false;
    g_autoptr(json_t) job = output_write(output, &service, id, inputs,
                                         watch_step(watch, "writing the tables", 0), error);
    if (job)
        say_result(watch, job, output.folder);
    return job;
}

/* Shards need a folder that other machines see, which the output's is likely to be. Only a folder
 * that the user has named outlasts a run that fails, for the next one to go on from. */
static bool run_with_work_folder(Store *store, Command *command, Output output, Watch *watch,
                                 GError **error) {
    Config *config = &command->config;
    const char *named = member_text(config->options, "work_dir");
    if (member_flag(command->output, "dry_run") || (!named && !config->cluster.shards))
        return run_in(store, command, output, watch, error);
    g_autofree char *own = nullptr;
    if (!named && !(own = output_scratch(output, 0700, error)))
        return false;
    if (named && g_mkdir_with_parents(named, 0777) != 0)
        return fail_path(error, "make the folder", named);
    cluster_settings_place(&config->cluster, own ? own : named, output.folder);
    bool done = run_in(store, command, output, watch, error);
    executor_cancel_all(config);
    folder_remove(own ? own : done ? config->cluster.root : nullptr);
    return done;
}

static bool run_watched(Command *command, Output output, Watch *watch, GError **error) {
    g_autofree char *scratch = g_build_filename(g_get_tmp_dir(), "oncostage-XXXXXX", nullptr);
    if (!g_mkdtemp(scratch))
        return fail_path(error, "make a folder in TMPDIR,", g_get_tmp_dir());
    Store *store = store_open_temporary(scratch, error);
    bool done = store && run_with_work_folder(store, command, output, watch, error);
    store_close(store);
    folder_remove(scratch);
    return done;
}

/* By the signal itself, so that a calling shell or workflow stops too. */
static void die_of(int number) {
    fputs("oncostage: Interrupted. No results were written.\n", stderr);
    signal(number, SIG_DFL);
    raise(number);
}

static void print_methods(FILE *out) {
    fputs("Usage: oncostage run METHOD --matrix FILE --samples FILE --stages A,B --out DIR "
          "[OPTION]...\n\n",
          out);
    for (const Method *const *method = methods; *method; method++)
        fprintf(out, "  %-14s%s\n", (*method)->name, (*method)->help);
    fputs("\noncostage run METHOD --help lists a method's options.\n", out);
}

bool run_command(int argc, char **argv, GError **error) {
    if (argc < 2 || argv[1][0] == '-') {
        bool asked = argc > 1 && (strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0);
        print_methods(asked ? stdout : stderr);
        return asked || fail(error, ERROR_INVALID, "Name a method first.");
    }
    g_auto(Command) command = {};
    if (!command_read(&command, argc - 1, argv + 1, error))
        return false;
    Output output = {member_text(command.output, "out"), member_flag(command.output, "overwrite")};
    if (!member_flag(command.output, "dry_run") && !output_check(output, command.method, error))
        return false;
    Watch *watch = watch_start(command.config.threads, member_flag(command.output, "quiet"));
    bool done = run_watched(&command, output, watch, error);
    int interruption = watch_stop(watch);
    if (interruption && !done)
        die_of(interruption);
    return done;
}
