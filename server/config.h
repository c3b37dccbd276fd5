/* The daemon's settings, from the command line and the environment. */
#pragma once

#include "core/io/study.h"
#include "server/cluster/settings.h"
#include "server/methods/parameters.h"

typedef struct {
    const char *listen, *data_dir, *kernel;
    char *token;              /* or nullptr */
    char *tls_cert, *tls_key; /* the files' contents; both or neither */
    bool example;
    int workers, threads;

    ReadLimits read_limits;
    size_t upload_bytes, json_bytes, json_depth, permutations, queue_length, connections;
    size_t idle_seconds, memory_bytes, request_memory_bytes;

    ClusterSettings cluster;

    json_t *options; /* holds the texts */
} Config;

/* Reads the daemon's options, and takes no other arguments. `summary` heads --help. */
bool config_read(Config *config, const char *summary, int *argc, char ***argv, GError **error);
/* The same from options as options_read gives them. */
bool config_from_texts(Config *config, const json_t *texts, GError **error);
extern const Parameter *const *const config_options;
/* Of these, data_dir. */
extern const Parameter folder_options[];
void config_clear(Config *config);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Config, config_clear)

/* The limits, as /v1/service-info shows them. */
json_t *config_limits(const Config *config);
