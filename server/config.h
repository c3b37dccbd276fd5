/* The daemon's settings, from the command line and the environment. */
#pragma once

#include "core/io/study.h"
#include "server/json.h"
#include "server/methods/method.h"

typedef struct {
    const char *listen, *data_dir, *kernel;
    const char *token; /* or NULL */
    bool example;
    int workers, threads;

    ReadLimits read_limits;
    size_t upload_bytes, json_bytes, json_depth, permutations, queue_length, connections;
    size_t idle_seconds, memory_bytes;

    json_t *options; /* holds the texts */
} Config;

/* Reads the options of `serve`, and takes them out of the arguments. */
bool config_read(Config *config, int *argc, char ***argv, GError **error);
/* The same from options as options_read gives them. */
bool config_from_texts(Config *config, const json_t *texts, GError **error);
extern const Parameter *const *const config_options;
void config_clear(Config *config);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Config, config_clear)

/* The limits, as /v1/service-info shows them. */
json_t *config_limits(const Config *config);
