#include "server/config.h"

#include <gnutls/gnutls.h>
#include <string.h>

#include "core/pairs/kernel.h"
#include "server/machine.h"
#include "server/options.h"
#include "server/store/folder.h"

/* A connection may hold its socket and three uploaded files, or the database's files. */
enum { FILES_PER_CONNECTION = 4, OTHER_FILES = 192 };

const Parameter folder_options[] = {
    {"data_dir", PARAMETER_TEXT, "The folder of the database.", "\"oncostage-data\""},
    {},
};

static const Parameter options[] = {
    {"listen", PARAMETER_TEXT, "The address and port to serve on. Port 0 picks a free one.",
     "\"127.0.0.1:8080\""},
    {"tls_cert", PARAMETER_TEXT, "Serve HTTPS with this PEM file's certificate and its chain."},
    {"tls_key", PARAMETER_TEXT, "The PEM file of the certificate's private key."},
    {"workers", PARAMETER_INTEGER,
     "How many jobs run at once. Of two or more, one is kept for quick jobs.", "3", 1, 256},
    {"threads", PARAMETER_INTEGER, "The cores that the jobs share; by default all.", nullptr, 1,
     4096},
    {"example", PARAMETER_BOOLEAN, "Add a simulated study and two jobs to an empty database.",
     "false"},
    {"kernel", PARAMETER_TEXT, "The vector kernel, such as plain; by default the fastest."},
    {},
};

static const Parameter limits[] = {
    {"max_upload_mib", PARAMETER_NUMBER, "The size of one upload.", "2048", 0.001, 1e9},
    {"max_unpacked_mib", PARAMETER_NUMBER, "The size of a file once unpacked.", "8192", 0.001, 1e9},
    {"max_line_mib", PARAMETER_NUMBER, "The length of a line in a file.", "16", 0.001, 1024},
    {"max_rows", PARAMETER_INTEGER, "The rows of a matrix.", "1000000", 1, 1e8},
    {"max_samples", PARAMETER_INTEGER, "The samples of a matrix.", "20000", 1, 1e6},
    {"max_cells", PARAMETER_INTEGER,
     "The values of a matrix; by default what fits in the memory for uploads.", nullptr, 1, 1e12},
    {"max_json_mib", PARAMETER_NUMBER, "The size of a JSON request.", "32", 0.001, 1024},
    {"max_json_depth", PARAMETER_INTEGER, "The nesting of a JSON request.", "16", 8, 1024},
    {"max_permutations", PARAMETER_INTEGER, "The shuffles of a job.", "100000", 1, 1e9},
    {"max_queue", PARAMETER_INTEGER, "The jobs that wait.", "1000", 1, 1e6},
    {"max_connections", PARAMETER_INTEGER, "The open connections.", "256", 1, 1e4},
    {"max_idle_seconds", PARAMETER_INTEGER, "How long a connection may be silent.", "60", 1, 86400},
    {"max_memory_mib", PARAMETER_NUMBER,
     "The memory that running jobs share; by default three quarters of the machine's.", nullptr, 1,
     1e9},
    {"max_request_memory_mib", PARAMETER_NUMBER,
     "The memory that uploads and figures share; by default a quarter of the machine's.", nullptr,
     1, 1e9},
    {},
};

const Parameter *const *const config_options =
    GROUPS(folder_options, options, cluster_options, limits);

static size_t count(const Config *config, const char *name) {
    return (size_t)member_number(config->options, name);
}

static size_t bytes(const Config *config, const char *name) {
    return (size_t)(member_number(config->options, name) * 1024 * 1024);
}

static void settle_limits(Config *config) {
    size_t memory = bytes(config, "max_memory_mib"), cells = count(config, "max_cells");
    config->memory_bytes = memory ? memory : machine_memory() / 4 * 3;
    memory = bytes(config, "max_request_memory_mib");
    config->request_memory_bytes = memory ? memory : machine_memory() / 4;
    config->read_limits =
        (ReadLimits){.unpacked_bytes = bytes(config, "max_unpacked_mib"),
                     .line_bytes = bytes(config, "max_line_mib"),
                     .rows = count(config, "max_rows"),
                     .samples = count(config, "max_samples"),
                     .cells = cells ? cells : config->request_memory_bytes / sizeof(double)};
    config->upload_bytes = bytes(config, "max_upload_mib");
    config->json_bytes = bytes(config, "max_json_mib");
    config->json_depth = count(config, "max_json_depth");
    config->permutations = count(config, "max_permutations");
    config->queue_length = count(config, "max_queue");
    size_t files = MAX(machine_open_files(), OTHER_FILES + FILES_PER_CONNECTION);
    config->connections =
        MIN(count(config, "max_connections"), (files - OTHER_FILES) / FILES_PER_CONNECTION);
    config->idle_seconds = count(config, "max_idle_seconds");
}

/* libmicrohttpd would only say that it could not start. */
static int check_key_pair(char *certificate, char *key) {
    gnutls_certificate_credentials_t credentials;
    int code = gnutls_certificate_allocate_credentials(&credentials);
    if (code < 0)
        return code;
    code = gnutls_certificate_set_x509_key_mem(
        credentials, &(gnutls_datum_t){(unsigned char *)certificate, strlen(certificate)},
        &(gnutls_datum_t){(unsigned char *)key, strlen(key)}, GNUTLS_X509_FMT_PEM);
    gnutls_certificate_free_credentials(credentials);
    return code;
}

static bool read_tls(Config *config, GError **error) {
    const char *certificate = member_text(config->options, "tls_cert");
    const char *key = member_text(config->options, "tls_key");
    if (!certificate || !key)
        return (!certificate && !key) ||
               fail(error, ERROR_INVALID, "Give both --tls-cert and --tls-key, or neither.");
    g_autoptr(GError) cause = nullptr;
    if (!g_file_get_contents(certificate, &config->tls_cert, nullptr, &cause) ||
        !g_file_get_contents(key, &config->tls_key, nullptr, &cause))
        return fail(error, ERROR_INVALID, "--tls-cert, --tls-key: %s.", cause->message);
    int code = check_key_pair(config->tls_cert, config->tls_key);
    return code >= 0 ||
           fail(error, ERROR_INVALID,
                "%s and %s must be a PEM certificate and its key, without a passphrase: %s",
                certificate, key, gnutls_strerror(code));
}

bool config_read(Config *config, const char *summary, int *argc, char ***argv, GError **error) {
    *config = (Config){};
    g_autofree char *help = g_strconcat(
        summary, "\nEach option is also a variable, such as ONCOSTAGE_DATA_DIR.", nullptr);
    g_autoptr(json_t) texts = options_read("", help, config_options, true, argc, argv, error);
    if (texts && *argc > 1)
        return fail(error, ERROR_INVALID, "This command takes options only, not \"%s\".",
                    (*argv)[1]);
    if (!texts || !config_from_texts(config, texts, error))
        return false;
    const char *work_dir = member_text(config->options, "work_dir");
    g_autofree char *own = g_build_filename(config->data_dir, WORK_NAME, nullptr);
    if (work_dir)
        cluster_settings_place(&config->cluster, work_dir, config->data_dir);
    else
        config->cluster.root = g_canonicalize_filename(own, nullptr);
    return true;
}

bool config_from_texts(Config *config, const json_t *texts, GError **error) {
    *config = (Config){.options = parameters_check_texts(config_options, texts, error)};
    if (!config->options)
        return false;
    /* A header loses the space around it, so a token pasted with some could never be shown. */
    const char *token = g_getenv("ONCOSTAGE_TOKEN");
    config->token = g_strstrip(g_strdup(token ? token : ""));
    if (!*config->token)
        g_clear_pointer(&config->token, g_free);
    config->listen = member_text(config->options, "listen");
    config->data_dir = member_text(config->options, "data_dir");
    config->example = member_flag(config->options, "example");
    config->workers = (int)count(config, "workers");
    config->threads = count(config, "threads") ? (int)count(config, "threads") : machine_cores();
    settle_limits(config);
    const Kernel *kernel = kernel_find(member_text(config->options, "kernel"), error);
    config->kernel = kernel ? kernel_name(kernel) : nullptr;
    return kernel && read_tls(config, error) &&
           cluster_settings_read(&config->cluster, config->options, error);
}

void config_clear(Config *config) {
    cluster_settings_clear(&config->cluster);
    g_free(config->token);
    g_free(config->tls_cert);
    g_free(config->tls_key);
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
        {"request_memory_bytes", config->request_memory_bytes},
    };
    json_t *object = json_object();
    for (size_t i = 0; i < G_N_ELEMENTS(shown); i++)
        json_object_set_new(object, shown[i].name, json_integer((json_int_t)shown[i].value));
    return object;
}
