/* The files say what is done, and Slurm's queue what is under way. A batch's jobs have a name that
 * follows from its folder, so nothing else need outlive the process that submitted them. */
#include "server/cluster/slurm.h"

#include <glib/gstdio.h>
#include <string.h>
#include <unistd.h>

#include "server/folders.h"
#include "server/machine.h"
#include "server/methods/method.h"

/* Paths reach it as arguments, so the shell never reads one as code. While this file is in a
 * batch's folder, Slurm may hold tasks of that batch. */
#define SCRIPT "task.sh"
static const char script[] =
    "#!/bin/sh\nexport OPENBLAS_NUM_THREADS=1\n"
    "exec \"$@\" \"$SLURM_ARRAY_TASK_ID\" --threads \"${SLURM_CPUS_PER_TASK:-1}\"\n";

/* Every state in squeue's manual from which a task may yet finish. */
#define LIVE_STATES "--states=PD,CF,R,S,ST,CG,RD,RF,RH,RQ,RS,SI,SE,SO"
/* Marks a task's line, since squeue may also print the name of its cluster. */
#define TASK "task "

static bool is_reserved(const char *option) {
    static const char *const reserved[] = {
        "--array",   "-a",     "--job-name",  "-J",      "--dependency", "-d",   "--clusters",
        "--cluster", "-M",     "--chdir",     "-D",      "--output",     "-o",   "--wait",
        "-W",        "--wrap", "--test-only", "--quiet", "-Q",           nullptr};
    size_t length = g_str_has_prefix(option, "--") ? strcspn(option, "=") : 2;
    g_autofree char *name = g_strndup(option, length);
    return g_strv_contains(reserved, name);
}

GStrv slurm_check(const char *options, GError **error) {
    g_auto(GStrv) words = nullptr;
    if (options && !g_shell_parse_argv(options, nullptr, &words, nullptr)) {
        fail_field(error, "sbatch_options", "--sbatch-options has a quote that is not closed.");
        return nullptr;
    }
    for (char **word = words; word && *word; word++)
        if (is_reserved(*word)) {
            fail_field(error, "sbatch_options",
                       "--sbatch-options cannot hold %s: oncostage arranges that itself.", *word);
            return nullptr;
        }
    for (const char *const *name = NAMES("sbatch", "squeue", "scancel"); *name; name++) {
        g_autofree char *path = g_find_program_in_path(*name);
        if (!path) {
            fail_field(error, "executor", "--executor slurm needs %s, which is not on the PATH.",
                       *name);
            return nullptr;
        }
    }
    return words ? g_steal_pointer(&words) : g_new0(char *, 1);
}

/* Tasks inherit it. The user's own defaults for squeue and scancel could hide jobs. */
static GStrv slurm_environment(void) {
    g_auto(GStrv) own = g_get_environ();
    g_autoptr(GStrvBuilder) kept = g_strv_builder_new();
    for (char **entry = own; *entry; entry++)
        if (!g_str_has_prefix(*entry, "ONCOSTAGE_TOKEN") && !g_str_has_prefix(*entry, "SQUEUE_") &&
            !g_str_has_prefix(*entry, "SCANCEL_") && !g_str_has_prefix(*entry, "SBATCH_WAIT="))
            g_strv_builder_add(kept, *entry);
    /* Of the two, squeue and scancel read only the second. */
    const char *cluster = g_getenv("SBATCH_CLUSTERS");
    GStrv environment = g_strv_builder_end(kept);
    return cluster ? g_environ_setenv(environment, "SLURM_CLUSTERS", cluster, TRUE) : environment;
}

/* Gives what the command printed. */
static char *ask_slurm(GStrvBuilder *words, GError **error) {
    g_auto(GStrv) arguments = g_strv_builder_end(words);
    g_auto(GStrv) environment = slurm_environment();
    g_autofree char *output = nullptr, *complaint = nullptr;
    g_autoptr(GError) cause = nullptr;
    int status;
    if (g_spawn_sync(nullptr, arguments, environment, G_SPAWN_SEARCH_PATH, nullptr, nullptr,
                     &output, &complaint, &status, &cause) &&
        status == 0)
        return g_steal_pointer(&output);
    fail(error, ERROR_INTERNAL, "%s failed: %s", arguments[0],
         cause ? cause->message : g_strstrip(complaint));
    return nullptr;
}

static char *name_option(const char *option, const char *folder) {
    char sha256[DIGEST_TEXT_SIZE];
    digest_of(folder, strlen(folder), sha256);
    return g_strdup_printf("%s=oncostage-%.16s", option, sha256);
}

/* Runs squeue or scancel on this user's jobs of one batch. */
static char *ask_about_jobs(const char *const *command, const char *folder) {
    g_autofree char *name = name_option("--name", folder);
    g_autofree char *user = g_strdup_printf("--user=%u", getuid());
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    g_strv_builder_addv(words, (const char **)command);
    g_strv_builder_add_many(words, name, user, nullptr);
    return ask_slurm(words, nullptr);
}

static void cancel_jobs(const char *folder) {
    g_free(ask_about_jobs(NAMES("scancel"), folder));
}

static bool was_submitted(const char *folder) {
    g_autofree char *path = g_build_filename(folder, SCRIPT, nullptr);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

void slurm_cancel(const char *folder) {
    if (was_submitted(folder))
        cancel_jobs(folder);
}

void slurm_forget(const char *folder) {
    g_autofree char *path = g_build_filename(folder, SCRIPT, nullptr);
    g_unlink(path);
}

/* Jobs that wait in vain, which Slurm itself is slow to remove, are cancelled once no other is
 * left. */
bool slurm_has_tasks(const char *folder, bool otherwise) {
    if (!was_submitted(folder))
        return false;
    const char *format = "--format=" TASK "%r";
    g_autofree char *output =
        ask_about_jobs(NAMES("squeue", "--all", "--noheader", format, LIVE_STATES), folder);
    if (!output)
        return otherwise;
    g_auto(GStrv) lines = g_strsplit(output, "\n", -1);
    bool any = false, doomed = false;
    for (char **line = lines; *line; line++) {
        if (!g_str_has_prefix(*line, TASK))
            continue;
        if (!g_str_has_prefix(*line, TASK "Dependency"))
            return true;
        any = true;
        doomed |= strcmp(*line, TASK "DependencyNeverSatisfied") == 0;
    }
    if (doomed)
        cancel_jobs(folder);
    return any && !doomed;
}

static char *array_option(const GArray *shards) {
    GString *option = g_string_new("--array");
    const size_t *numbers = (const size_t *)shards->data;
    for (size_t first = 0, last = 0; first < shards->len; first = ++last) {
        while (last + 1 < shards->len && numbers[last + 1] == numbers[last] + 1)
            last++;
        g_string_append_printf(option, "%c%zu-%zu", first ? ',' : '=', numbers[first],
                               numbers[last]);
    }
    return g_string_free(option, FALSE);
}

/* Slurm reads the whole path as a pattern. */
static char *output_option(const char *folder, size_t step) {
    g_autoptr(GString) escaped = g_string_new(folder);
    g_string_replace(escaped, "%", "%%", 0);
    return g_strdup_printf("--output=%s/step-%zu-%%a.log", escaped->str, step);
}

char *slurm_read_log(const char *folder, size_t step, size_t index) {
    g_autofree char *path = g_strdup_printf("%s/step-%zu-%zu.log", folder, step, index);
    char *log;
    return g_file_get_contents(path, &log, nullptr, nullptr) ? g_strchomp(log) : nullptr;
}

/* Returns the array's id. `after` is that of the one before, or nullptr. */
static char *submit_step(const Batch *batch, size_t step, const GArray *shards, const char *after,
                         GStrv options, GError **error) {
    g_autofree char *dependency =
        after ? g_strconcat("--dependency=afterok:", after, nullptr) : nullptr;
    g_autofree char *name = name_option("--job-name", batch->folder);
    g_autofree char *array = array_option(shards);
    g_autofree char *place = g_strconcat("--chdir=", batch->folder, nullptr);
    g_autofree char *log = output_option(batch->folder, step);
    g_autofree char *path = g_build_filename(batch->folder, SCRIPT, nullptr);
    g_autofree char *program = machine_program();
    g_autofree char *number = g_strdup_printf("%zu", step);
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    /* The user's options come later, and so override these two. */
    g_strv_builder_add_many(words, "sbatch", "--cpus-per-task=1", "--requeue", nullptr);
    g_strv_builder_addv(words, (const char **)options);
    if (dependency)
        g_strv_builder_add(words, dependency);
    g_strv_builder_add_many(words, "--parsable", "--kill-on-invalid-dep=yes", name, array, place,
                            log, path, program, "shard", batch->folder, number, nullptr);
    g_autofree char *output = ask_slurm(words, error);
    if (!output)
        return nullptr;
    /* A site's wrapper may print lines of its own first. */
    const char *line_end = strrchr(g_strstrip(output), '\n');
    const char *id = line_end ? line_end + 1 : output;
    if (g_ascii_isdigit(*id))
        return g_strndup(id, strspn(id, "0123456789"));
    fail(error, ERROR_INTERNAL, "sbatch gave no job id, but \"%.200s\".", output);
    return nullptr;
}

bool slurm_submit(const Batch *batch, GStrv options, GError **error) {
    g_autofree char *path = g_build_filename(batch->folder, SCRIPT, nullptr);
    if (!g_file_set_contents(path, script, -1, nullptr))
        return fail_path(error, "write", path);
    g_autoptr(GArray) shards = g_array_new(FALSE, FALSE, sizeof(size_t));
    g_autofree char *last = nullptr;
    for (size_t step = 0; (step = batch_next_step(batch, step, shards)) < batch->steps.count;
         step++) {
        g_autofree char *before = last;
        if (!(last = submit_step(batch, step, shards, before, options, error)))
            break;
    }
    /* The job was cancelled, and its folder removed, in the meantime. */
    if (!was_submitted(batch->folder))
        cancel_jobs(batch->folder);
    return !*error;
}
