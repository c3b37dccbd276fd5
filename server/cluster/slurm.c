/* The files say what is done, and Slurm's queue what is under way. A batch's jobs have a name that
 * follows from its folder, so nothing else need outlive the process that submitted them. */
#include "server/cluster/slurm.h"

#include <glib/gstdio.h>
#include <string.h>
#include <unistd.h>

#include "server/folders.h"
#include "server/machine.h"

enum { MOST_ATTEMPTS = 3, LOG_SHOWN = 600 };
enum { FIRST_PAUSE = G_USEC_PER_SEC, LONGEST_PAUSE = 30 * G_USEC_PER_SEC };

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
    for (const char *const *name = (const char *[]){"sbatch", "squeue", "scancel", nullptr}; *name;
         name++) {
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
static char *ask_slurm(char **arguments, GError **error) {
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

static void cancel_jobs(const char *folder) {
    g_autofree char *name = name_option("--name", folder);
    g_autofree char *user = g_strdup_printf("--user=%u", getuid());
    g_free(ask_slurm((char *[]){"scancel", name, user, nullptr}, nullptr));
}

void slurm_cancel(const char *folder) {
    g_autofree char *path = g_build_filename(folder, SCRIPT, nullptr);
    if (g_file_test(path, G_FILE_TEST_EXISTS))
        cancel_jobs(folder);
}

void slurm_forget(const char *folder) {
    g_autofree char *path = g_build_filename(folder, SCRIPT, nullptr);
    g_unlink(path);
}

/* Gives `otherwise` while Slurm does not answer. Jobs that wait in vain, which Slurm itself is slow
 * to remove, are cancelled once no other is left. */
static bool has_tasks(const char *folder, bool otherwise) {
    g_autofree char *name = name_option("--name", folder);
    g_autofree char *user = g_strdup_printf("--user=%u", getuid());
    char format[] = "--format=" TASK "%r";
    g_autofree char *output = ask_slurm(
        (char *[]){"squeue", "--all", "--noheader", format, LIVE_STATES, name, user, nullptr},
        nullptr);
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

/* Returns the array's id. `after` is that of the one before, or nullptr. */
static char *submit_step(const Batch *batch, size_t step, const GArray *shards, const char *after,
                         GStrv options, GError **error) {
    g_autoptr(GPtrArray) words = g_ptr_array_new_with_free_func(g_free);
    /* The user's options come later, and so override these two. */
    for (char **word = (char *[]){"sbatch", "--cpus-per-task=1", "--requeue", nullptr}; *word;
         word++)
        g_ptr_array_add(words, g_strdup(*word));
    for (; *options; options++)
        g_ptr_array_add(words, g_strdup(*options));
    if (after)
        g_ptr_array_add(words, g_strconcat("--dependency=afterok:", after, nullptr));
    char *own[] = {g_strdup("--parsable"),
                   g_strdup("--kill-on-invalid-dep=yes"),
                   name_option("--job-name", batch->folder),
                   array_option(shards),
                   g_strconcat("--chdir=", batch->folder, nullptr),
                   output_option(batch->folder, step),
                   g_build_filename(batch->folder, SCRIPT, nullptr),
                   machine_program(),
                   g_strdup("shard"),
                   g_strdup(batch->folder),
                   g_strdup_printf("%zu", step),
                   nullptr};
    for (size_t i = 0; i < G_N_ELEMENTS(own); i++)
        g_ptr_array_add(words, own[i]);
    g_autofree char *output = ask_slurm((char **)words->pdata, error);
    if (!output)
        return nullptr;
    /* A site's wrapper may print lines of its own first. */
    const char *line_end = strrchr(g_strstrip(output), '\n'),
               *id = line_end ? line_end + 1 : output;
    if (g_ascii_isdigit(*id))
        return g_strndup(id, strspn(id, "0123456789"));
    fail(error, ERROR_INTERNAL, "sbatch gave no job id, but \"%.200s\".", output);
    return nullptr;
}

static bool submit(const Batch *batch, GStrv options, GError **error) {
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
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        cancel_jobs(batch->folder);
    return !*error;
}

static bool give_up(const Batch *batch, size_t step, size_t index, GError **error) {
    g_autofree char *path = g_strdup_printf("%s/step-%zu-%zu.log", batch->folder, step, index);
    g_autofree char *log = nullptr;
    size_t length = g_file_get_contents(path, &log, nullptr, nullptr) ? strlen(g_strchomp(log)) : 0;
    return fail(error, ERROR_INTERNAL,
                "A task on Slurm failed %d times (step %zu, shard %zu). %s%s", MOST_ATTEMPTS, step,
                index,
                length ? "Its log ends: "
                : log  ? "Its log is empty: it may need more memory or time (--sbatch-options)."
                       : "It left no log: it was cancelled, or the nodes cannot see --work-dir.",
                length ? log + length - MIN(length, LOG_SHOWN) : "");
}

static bool submit_again(SlurmWatch *watch, const Batch *batch, GStrv options, GError **error) {
    g_autoptr(GArray) left = g_array_new(FALSE, FALSE, sizeof(size_t));
    size_t step = batch_next_step(batch, 0, left);
    if (step == batch->steps.count)
        return true;
    if (step != watch->step || left->len != watch->left)
        *watch = (SlurmWatch){.step = step, .left = left->len};
    if (watch->attempts++ == MOST_ATTEMPTS)
        return give_up(batch, step, g_array_index(left, size_t, 0), error);
    watch->pause = (int64_t)FIRST_PAUSE * watch->attempts;
    /* A busy controller or a limit on waiting jobs can refuse now what it takes later. */
    g_autoptr(GError) refusal = nullptr;
    watch->was_refused = !submit(batch, options, &refusal);
    if (!watch->was_refused || watch->attempts < MOST_ATTEMPTS)
        return true;
    g_propagate_error(error, g_steal_pointer(&refusal));
    return false;
}

bool slurm_tend(SlurmWatch *watch, const Batch *batch, GStrv options, GError **error) {
    if (g_get_monotonic_time() < watch->next_look)
        return true;
    if (strchr(batch->folder, '\\'))
        return fail_field(error, "work_dir",
                          "Slurm cannot keep its logs in a folder with a backslash in its path: "
                          "%s. Choose another --work-dir.",
                          batch->folder);
    g_autofree char *path = g_build_filename(batch->folder, SCRIPT, nullptr);
    bool was_submitted = g_file_test(path, G_FILE_TEST_EXISTS);
    if (!(was_submitted && has_tasks(batch->folder, !watch->was_refused)) &&
        !submit_again(watch, batch, options, error))
        return false;
    watch->pause = CLAMP(watch->pause + watch->pause / 8, FIRST_PAUSE, LONGEST_PAUSE);
    watch->next_look = g_get_monotonic_time() + watch->pause;
    return true;
}
