#include "server/machine.h"

#include <glib.h>
#include <math.h>
#include <sched.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

/* The first number in a control group's file, divided by the second if it has one. Infinite where
 * there is no file or no limit. */
static double read_limit(const char *folder, const char *name) {
    g_autofree char *path = g_build_filename("/sys/fs/cgroup", folder, name, nullptr);
    g_autofree char *text = nullptr;
    if (!g_file_get_contents(path, &text, nullptr, nullptr))
        return INFINITY;
    char *rest;
    double limit = g_ascii_strtod(text, &rest), period = g_ascii_strtod(rest, nullptr);
    return limit <= 0 ? INFINITY : period > 0 ? limit / period : limit;
}

/* The tightest limit on this process's control group and those above it. */
static double group_limit(const char *name) {
    g_autofree char *groups = nullptr;
    const char *own = g_file_get_contents("/proc/self/cgroup", &groups, nullptr, nullptr)
                          ? strstr(groups, "0::/")
                          : nullptr;
    g_autofree char *folder = own ? g_strndup(own + 3, strcspn(own + 3, "\n")) : g_strdup("/");
    double limit = read_limit(folder, name);
    for (char *slash; (slash = strrchr(folder, '/'));) {
        *slash = '\0';
        limit = fmin(limit, read_limit(folder, name));
    }
    return limit;
}

int machine_cores(void) {
    cpu_set_t allowed;
    double cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0
                       ? CPU_COUNT(&allowed)
                       : (int)g_get_num_processors();
    /* fmin passes over the NAN that version 1's two absent files give. */
    double quota = fmin(group_limit("cpu.max"), read_limit("cpu", "cpu.cfs_quota_us") /
                                                    read_limit("cpu", "cpu.cfs_period_us"));
    return (int)fmax(1, fmin(cores, ceil(quota)));
}

static double process_limit(int resource) {
    struct rlimit limit;
    return getrlimit(resource, &limit) == 0 ? (double)limit.rlim_cur : INFINITY;
}

size_t machine_memory(void) {
    double bytes = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE);
    bytes = fmin(bytes, group_limit("memory.max"));
    bytes = fmin(bytes, read_limit("memory", "memory.limit_in_bytes"));
    bytes = fmin(bytes, process_limit(RLIMIT_AS));
    return (size_t)fmin(bytes, process_limit(RLIMIT_DATA));
}

bool machine_limits_address_space(void) {
    return process_limit(RLIMIT_AS) < (double)RLIM_INFINITY;
}

size_t machine_open_files(void) {
    struct rlimit files;
    if (getrlimit(RLIMIT_NOFILE, &files) == 0)
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){files.rlim_max, files.rlim_max});
    return (size_t)fmin(process_limit(RLIMIT_NOFILE), G_MAXINT);
}

size_t machine_resident_bytes(void) {
    g_autofree char *pages = nullptr;
    if (!g_file_get_contents("/proc/self/statm", &pages, nullptr, nullptr))
        return 0;
    return g_ascii_strtoull(pages + strcspn(pages, " "), nullptr, 10) *
           (size_t)sysconf(_SC_PAGESIZE);
}

char *machine_program(void) {
    char *path = g_file_read_link("/proc/self/exe", nullptr);
    return path ? path : g_strdup("oncostage");
}
