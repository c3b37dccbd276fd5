#include "server/cluster/settings.h"

#include <string.h>

#include "server/cluster/slurm.h"
#include "server/digest.h"
#include "server/methods/parameters.h"

enum { DEFAULT_SHARDS = 16 };

const Parameter cluster_options[] = {
    {"executor", PARAMETER_CHOICE,
     "Where pair methods do their long work. manual prints each shard's command, and waits.",
     "\"local\"", .choices = NAMES("local", "slurm", "manual")},
    /* Slurm's arrays end at index 1000, unless MaxArraySize says otherwise. */
    {"shards", PARAMETER_INTEGER,
     "How many shards of a job can run at once; by default 16, or none with the local executor.",
     nullptr, 1, 1000},
    {"sbatch_options", PARAMETER_TEXT,
     "Options for each task, such as \"--partition=short --mem=4G\"."},
    {"work_dir", PARAMETER_FOLDER,
     "The folder for shards and checkpoints, which all nodes must see."},
    {"local_seconds", PARAMETER_NUMBER,
     "Work that is expected to take less processor time is not split into shards.", "5", 0, 1e9},
    {"checkpoint_seconds", PARAMETER_NUMBER, "The time between the checkpoints of a long job.",
     "30", 0.001, 1e9},
    {},
};

bool cluster_settings_read(ClusterSettings *settings, const json_t *options, GError **error) {
    const Parameter *executor = parameter_find(GROUPS(cluster_options), "executor");
    *settings =
        (ClusterSettings){.kind = parameter_choice(executor, member_text(options, "executor")),
                          .shards = (size_t)member_number(options, "shards"),
                          .local_seconds = member_number(options, "local_seconds"),
                          .checkpoint_seconds = member_number(options, "checkpoint_seconds")};
    if (settings->kind != EXECUTOR_LOCAL && !settings->shards)
        settings->shards = DEFAULT_SHARDS;
    const char *sbatch = member_text(options, "sbatch_options");
    if (settings->kind == EXECUTOR_SLURM)
        return (settings->sbatch_options = slurm_check(sbatch, error));
    return !sbatch ||
           fail_field(error, "sbatch_options", "--sbatch-options needs --executor slurm.");
}

void cluster_settings_clear(ClusterSettings *settings) {
    g_strfreev(settings->sbatch_options);
    g_free(settings->root);
}

void cluster_settings_place(ClusterSettings *settings, const char *work_dir, const char *owner) {
    g_autofree char *whole = g_canonicalize_filename(owner, nullptr);
    char sha256[DIGEST_TEXT_SIZE];
    digest_of(whole, strlen(whole), sha256);
    g_autofree char *path = g_strdup_printf("%s/oncostage-%.12s", work_dir, sha256);
    settings->root = g_canonicalize_filename(path, nullptr);
}
