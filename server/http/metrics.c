#include "server/http/metrics.h"

#include <pthread.h>
#include <stdatomic.h>
#include <time.h>

#include "server/machine.h"
#include "server/store/jobs.h"
#include "server/store/usage.h"
#include "server/version.h"

static const double bounds[] = {0.001, 0.005, 0.025, 0.05, 0.25, 1, 5, 60, INFINITY};
enum { BUCKETS = G_N_ELEMENTS(bounds), STATUSES = 600 };

typedef struct {
    char labels[160];
    size_t by_status[STATUSES], within[BUCKETS];
    double seconds;
} Tally;

struct Metrics {
    double started;
    atomic_size_t connections;
    pthread_mutex_t lock;
    GHashTable *tallies; /* Route to Tally */
};

Metrics *metrics_new(void) {
    Metrics *metrics = g_new(Metrics, 1);
    *metrics = (Metrics){(double)time(nullptr), 0, PTHREAD_MUTEX_INITIALIZER,
                         g_hash_table_new_full(nullptr, nullptr, nullptr, g_free)};
    return metrics;
}

void metrics_free(Metrics *metrics) {
    g_hash_table_unref(metrics->tallies);
    g_free(metrics);
}

void metrics_add_request(Metrics *metrics, const Route *route, unsigned status, double seconds) {
    pthread_mutex_lock(&metrics->lock);
    Tally *tally = g_hash_table_lookup(metrics->tallies, route);
    if (!tally) {
        tally = g_new0(Tally, 1);
        g_snprintf(tally->labels, sizeof tally->labels, "method=\"%s\",route=\"%s\"",
                   route ? route->method : "", route ? route->path : "");
        g_hash_table_insert(metrics->tallies, (void *)route, tally);
    }
    tally->by_status[status]++;
    tally->seconds += seconds;
    for (size_t b = 0; b < BUCKETS; b++)
        tally->within[b] += seconds <= bounds[b];
    pthread_mutex_unlock(&metrics->lock);
}

size_t metrics_add_connection(Metrics *metrics, int change) {
    return atomic_fetch_add(&metrics->connections, change) + change;
}

static void add_heading(GString *out, const char *name, const char *type, const char *help) {
    g_string_append_printf(out, "# HELP %s %s\n# TYPE %s %s\n", name, help, name, type);
}

static void add_value(GString *out, const char *name, const char *help, double value) {
    add_heading(out, name, g_str_has_suffix(name, "_total") ? "counter" : "gauge", help);
    g_string_append_printf(out, "%s %.15g\n", name, value);
}

#define REQUESTS "oncostage_http_requests_total"
#define DURATION "oncostage_http_request_duration_seconds"

static void add_counts([[maybe_unused]] void *route, void *value, void *out) {
    const Tally *tally = value;
    for (int status = 0; status < STATUSES; status++)
        if (tally->by_status[status])
            g_string_append_printf(out, REQUESTS "{%s,status=\"%d\"} %zu\n", tally->labels, status,
                                   tally->by_status[status]);
}

static void add_durations([[maybe_unused]] void *route, void *value, void *out) {
    const Tally *tally = value;
    const char *labels = tally->labels;
    size_t count = tally->within[BUCKETS - 1];
    for (size_t b = 0; b < BUCKETS - 1; b++)
        g_string_append_printf(out, DURATION "_bucket{%s,le=\"%g\"} %zu\n", labels, bounds[b],
                               tally->within[b]);
    g_string_append_printf(out, DURATION "_bucket{%s,le=\"+Inf\"} %zu\n", labels, count);
    g_string_append_printf(out, DURATION "_sum{%s} %.6f\n", labels, tally->seconds);
    g_string_append_printf(out, DURATION "_count{%s} %zu\n", labels, count);
}

static void add_requests(GString *out, Metrics *metrics) {
    pthread_mutex_lock(&metrics->lock);
    add_heading(out, REQUESTS, "counter", "Requests. Status 0: the client left before the reply.");
    g_hash_table_foreach(metrics->tallies, add_counts, out);
    add_heading(out, DURATION, "histogram", "From the headers to the reply's last byte.");
    g_hash_table_foreach(metrics->tallies, add_durations, out);
    pthread_mutex_unlock(&metrics->lock);
}

static void add_usage(GString *out, const json_t *usage) {
    add_heading(out, "oncostage_jobs", "gauge", "Stored jobs.");
    for (const char *const *status = JOB_STATUSES; *status; status++)
        g_string_append_printf(out, "oncostage_jobs{status=\"%s\"} %.0f\n", *status,
                               member_number(member(usage, "jobs"), *status));
    add_value(out, "oncostage_datasets", "Stored data sets.", member_number(usage, "datasets"));
    add_value(out, "oncostage_database_bytes", "The size of the database.",
              member_number(usage, "database_bytes"));
    add_value(out, "oncostage_disk_free_bytes", "Room on the data folder's disk.",
              member_number(usage, "free_bytes"));
}

char *metrics_text(Metrics *metrics, const Service *service, GError **error) {
    g_autoptr(json_t) usage = store_usage(service->store, error);
    if (!usage)
        return nullptr;
    GString *out = g_string_new(nullptr);
    add_heading(out, "oncostage_build_info", "gauge", "The version and the kernel in use.");
    g_string_append_printf(out, "oncostage_build_info{version=\"%s\",kernel=\"%s\"} 1\n",
                           ONCOSTAGE_VERSION, service->config->kernel);
    add_requests(out, metrics);
    add_usage(out, usage);
    add_value(out, "oncostage_connections", "Open connections.", (double)metrics->connections);
    add_value(out, "oncostage_request_memory_bytes", "Memory that requests have reserved.",
              (double)budget_used(service->budget));
    add_value(out, "process_resident_memory_bytes", "Memory in use.",
              (double)machine_resident_bytes());
    add_value(out, "process_cpu_seconds_total", "Processor time.",
              (double)clock() / CLOCKS_PER_SEC);
    add_value(out, "process_start_time_seconds", "When it started, since 1970.", metrics->started);
    return g_string_free(out, FALSE);
}
