/* Where and how the pair methods do their long work. `run` and `serve` share these options. */
#pragma once

#include "server/json.h"
#include "server/methods/method.h"

typedef enum { EXECUTOR_LOCAL, EXECUTOR_SLURM, EXECUTOR_MANUAL } ExecutorKind;

typedef struct {
    ExecutorKind kind;
    size_t shards; /* 0 for none */
    double local_seconds, checkpoint_seconds;
    GStrv sbatch_options;
    /* Holds a folder for each job that has shards or checkpoints; nullptr for neither. */
    char *root;
} ClusterSettings;

extern const Parameter cluster_options[];

/* From checked options. The root is left to cluster_settings_place. */
bool cluster_settings_read(ClusterSettings *settings, const json_t *options, GError **error);
void cluster_settings_clear(ClusterSettings *settings);

/* Puts the root into `work_dir`, under a name that is the same whenever `owner` is. That is the
 * data folder or the output folder, so several can share one `work_dir`. */
void cluster_settings_place(ClusterSettings *settings, const char *work_dir, const char *owner);
