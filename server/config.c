#include "server/config.h"

#include "core/pairs/kernel.h"
#include "server/machine.h"
#include "server/options.h"

static const Parameter options[] = {
    {"listen", PARAMETER_TEXT, "The address and port to serve on. Port 0 picks a free one.",
     "\"127.0.0.1:8080\""},
    {"data_dir", PARAMETER_TEXT, "The folder of the database.", "\"oncostage-data\""},
    {"workers", PARAMETER_INTEGER,
     "How many jobs run at once. Of two or more, one is kept for quick jobs.", "3", 1, 256},
    {"threads", PARAMETER_INTEGER, "The cores that the jobs share; by default all.", NULL, 1, 4096},
    {"example", PARAMETER_BOOLEAN, "Add a simulated study and two jobs to an empty database.",
     "false"},
    {"kernel", PARAMETER_TEXT, "The vector kernel, such as plain; by default the fastest."},
    {0},
};

static const Parameter limits[] = {
    {"max_upload_mib", PARAMETER_NUMBER, "The size of one upload.", "2048", 0.001, 1e9},
    {"max_unpacked_mib", PARAMETER_NUMBER, "The size of a file once unpacked.", "8192", 0.001, 1e9},
    {"max_line_mib", PARAMETER_NUMBER, "The length of a line in a file.", "16", 0.001, 1024},
    {"max_rows", PARAMETER_INTEGER, "The rows of a matrix.", "1000000", 1, 1e8},
    {"max_samples", PARAMETER_INTEGER, "The samples of a matrix.", "20000", 1, 1e6},
    {"max_cells", PARAMETER_INTEGER,
     "The values of a matrix; by default what fits in half of --max-memory-mib.", NULL, 1, 1e12},
    {"max_json_mib", PARAMETER_NUMBER, "The size of a JSON request.", "32", 0.001, 1024},
    {"max_json_depth", PARAMETER_INTEGER, "The nesting of a JSON request.", "16", 8, 1024},
    {"max_permutations", PARAMETER_INTEGER, "The shuffles of a job.", "100000", 1, 1e9},
    {"max_queue", PARAMETER_INTEGER, "The jobs that wait.", "1000", 1, 1e6},
    {"max_connections", PARAMETER_INTEGER, "The open connections.", "256", 1, 1e4},
    {"max_idle_seconds", PARAMETER_INTEGER, "How long a connection may be silent.", "60", 1, 86400},
    {"max_memory_mib", PARAMETER_NUMBER,
     "The memory that running jobs share; by default three quarters of the machine's.", NULL, 1,
     1e9},
    {0},
};

const Parameter *const *const config_options = GROUPS(options, limits);

static size_t count(const Config *config, const char *name) {
    return (size_t)member_number(config->options, name);
}

static size_t bytes(const Config *config, const char *name) {
    return (size_t)(member_number(config->options, name) * 1024 * 1024);
}

static void settle_limits(Config *config) {
    size_t memory = bytes(config, "max_memory_mib"), cells = count(config, "max_cells");
    config->memory_bytes = memory ? memory : machine_memory() / 4 * 3;
    config->read_limits =
        (ReadLimits){.unpacked_bytes = bytes(config, "max_unpacked_mib"),
                     .line_bytes = bytes(config, "max_line_mib"),
                     .rows = count(config, "max_rows"),
                     .samples = count(config, "max_samples"),
                     .cells = cells ? cells : config->memory_bytes / 2 / sizeof(double)};
    config->upload_bytes = bytes(config, "max_upload_mib");
    config->json_bytes = bytes(config, "max_json_mib");
    config->json_depth = count(config, "max_json_depth");
    config->permutations = count(config, "max_permutations");
    config->queue_length = count(config, "max_queue");
    config->connections = count(config, "max_connections");
    config->idle_seconds = count(config, "max_idle_seconds");
}

bool config_read(Config *config, int *argc, char ***argv, GError **error) {
    *config = (Config){0};
    g_autoptr(json_t) texts = options_read(
        "",
        "Serves the API and the page. Each option is also a variable, such as ONCOSTAGE_DATA_DIR.\n"
        "With ONCOSTAGE_TOKEN set, requests must carry that token.",
        config_options, true, argc, argv, error);
    return texts && config_from_texts(config, texts, error);
}

bool config_from_texts(Config *config, const json_t *texts, GError **error) {
    *config = (Config){.options = parameters_check_texts(config_options, texts, error)};
    if (!config->options)
        return false;
    const char *token = g_getenv("ONCOSTAGE_TOKEN");
    config->token = token && *token ? token : NULL;
    config->listen = member_text(config->options, "listen");
    config->data_dir = member_text(config->options, "data_dir");
    config->example = member_flag(config->options, "example");
    config->workers = (int)count(config, "workers");
    config->threads = count(config, "threads") ? (int)count(config, "threads") : machine_cores();
    settle_limits(config);
    const Kernel *kernel = kernel_find(member_text(config->options, "kernel"), error);
    config->kernel = kernel ? kernel_name(kernel) : NULL;
    return kernel;
}

void config_clear(Config *config) {
    json_decref(config->options);
}

json_t *config_limits(const Config *config) {
    const struct {
        const char *name;
        size_t value;
    } shown[] = {
        {"upload_bytes", config->upload_bytes},
        {"unpacked_bytes", config->read_limits.unpacked_bytes},
        {"line_bytes", config->read_limits.line_bytes},
        {"rows", config->read_limits.rows},
        {"samples", config->read_limits.samples},
        {"cells", config->read_limits.cells},
        {"json_bytes", config->json_bytes},
        {"json_depth", config->json_depth},
        {"permutations", config->permutations},
        {"queue_length", config->queue_length},
        {"connections", config->connections},
        {"idle_seconds", config->idle_seconds},
        {"memory_bytes", config->memory_bytes},
    };
    json_t *object = json_object();
    for (size_t i = 0; i < G_N_ELEMENTS(shown); i++)
        json_object_set_new(object, shown[i].name, json_integer((json_int_t)shown[i].value));
    return object;
}
