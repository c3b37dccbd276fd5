/* `oncostage shard`: what a task on a cluster runs. */
#include "server/cluster/batch.h"
#include "server/commands.h"
#include "server/config.h"
#include "server/options.h"

static bool read_number(const char *text, guint64 *number) {
    return g_ascii_string_to_unsigned(text, 10, 0, G_MAXINT, number, nullptr);
}

bool shard_command(int argc, char **argv, GError **error) {
    const Parameter options[] = {
        *parameter_find(config_options, "threads"), *parameter_find(config_options, "kernel"), {}};
    g_autoptr(json_t) texts = options_read(
        "FOLDER STEP SHARD", "Computes one shard of a job that run or serve has split.",
        GROUPS(options), true, &argc, &argv, error);
    g_auto(Config) config = {};
    if (!texts || !config_from_texts(&config, texts, error))
        return false;
    guint64 step, index;
    if (argc != 4 || !read_number(argv[2], &step) || !read_number(argv[3], &index))
        return fail(error, ERROR_INVALID,
                    "shard takes a folder, and the numbers of a step and a shard.");
    g_autoptr(Control) control = control_new(config.threads);
    return batch_run_shard(argv[1], step, index, kernel_find(config.kernel, nullptr),
                           task_whole(control), error);
}
