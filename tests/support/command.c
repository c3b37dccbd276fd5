#include "tests/support/command.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/base/random.h"
#include "core/simulate/simulate.h"

void write_in(TestService *service, const char *name, const char *content) {
    assert_true(g_file_set_contents_full(path_in(service, name), content, -1,
                                         G_FILE_SET_CONTENTS_CONSISTENT, 0700, nullptr));
}

bool exists_in(TestService *service, const char *name) {
    return g_file_test(path_in(service, name), G_FILE_TEST_EXISTS);
}

/* Takes `text`. */
static void write_part(TestService *service, const char *prefix, const char *name, GString *text) {
    write_in(service, service_text(service, "%s%s", prefix, name), text->str);
    g_string_free(text, TRUE);
}

static const char *awkward_start(size_t gene) {
    static const char *const starts[] = {"g", "=g", "'=g", "-g;@", "'g", "g\"+"};
    return starts[gene % G_N_ELEMENTS(starts)];
}

static GString *sheet_text(const Sheet *sheet, uint64_t seed) {
    Random random = random_stream(seed, 0);
    GString *text = g_string_new("sample\tstage\tbatch\tage\ttime\tevent\n");
    for (size_t s = 0; s < sheet->sample_count; s++) {
        double age = 40 + 40 * random_uniform(&random), time = 1 + 99 * random_uniform(&random);
        g_string_append_printf(text, "%s\t%s\tb%zu\t%.1f\t%.1f\t%d\n", sheet->samples[s],
                               sheet_find(sheet, "stage")->cells[s], s % 3, age, time, s % 4 > 0);
    }
    return text;
}

void write_study(TestService *service, const char *prefix, size_t gene_count, uint64_t seed) {
    g_auto(Study) study = {};
    g_autoptr(GError) error = nullptr;
    g_autoptr(GArray) truth =
        simulate_study(&(Simulation){MODEL_MIXED, 3, 40, gene_count, seed}, &study, &error);
    assert_ok(truth, error);
    const Matrix *matrix = study.matrix;
    GString *values = g_string_new("id"), *genes = g_string_new("id\tsymbol\n");
    GString *sets = g_string_new(nullptr);
    for (size_t s = 0; s < matrix->sample_count; s++)
        g_string_append_printf(values, "\t%s", matrix->samples[s]);
    for (size_t g = 0; g < gene_count; g++) {
        g_string_append_printf(values, "\n%s%zu", awkward_start(g), g);
        for (size_t s = 0; s < matrix->sample_count; s++)
            g_string_append_printf(values, "\t%.4f", matrix_row(matrix, g)[s]);
        g_string_append_printf(genes, "%s%zu\t%sS%zu\n", awkward_start(g), g, awkward_start(g), g);
        if (g % 50 == 0)
            g_string_append_printf(sets, "%sset %zu\t-", g ? "\n" : "", g / 50);
        g_string_append_printf(sets, "\t%sS%zu", awkward_start(g), g);
    }
    write_part(service, prefix, "matrix.tsv", g_string_append_c(values, '\n'));
    write_part(service, prefix, "genes.tsv", genes);
    write_part(service, prefix, "sets.gmt", g_string_append_c(sets, '\n'));
    write_part(service, prefix, "samples.tsv", sheet_text(study.sheet, seed));
}

int study_setup(void **state) {
    service_setup(state);
    write_study(*state, "", 400, 1);
    return 0;
}

const char *upload_study(TestService *service) {
    const char *form[] = {"matrix", "samples", "genes", "stages=normal,primary,metastatic",
                          nullptr};
    for (int i = 0; i < 3; i++)
        form[i] = service_text(service, "%s=@%s/%s.tsv", form[i], service->folder, form[i]);
    return text_at(assert_status(api_upload(service, form), 201), "id");
}

Process start_run(TestService *service, const char *format, ...) {
    static int count;
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *typed = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_auto(GStrv) words = nullptr;
    assert_true(g_shell_parse_argv(service_text(service, "program run %s", typed), nullptr, &words,
                                   nullptr));
    g_free(words[0]);
    words[0] = g_canonicalize_filename(service_program(), nullptr);
    g_mkdir_with_parents(path_in(service, "tmp"), 0700);
    g_mkdir_with_parents(path_in(service, "logs"), 0700);
    g_auto(GStrv) environment =
        g_environ_setenv(g_get_environ(), "TMPDIR", path_in(service, "tmp"), TRUE);
    Process process = {service, .log = service_text(service, "logs/%d", ++count)};
    int log = open(path_in(service, process.log), O_WRONLY | O_CREAT | O_CLOEXEC, 0600), output;
    assert_true(g_spawn_async_with_pipes_and_fds(
        service->folder, (const char *const *)words, (const char *const *)environment,
        G_SPAWN_DO_NOT_REAP_CHILD, die_with_parent, nullptr, -1, -1, log, nullptr, nullptr, 0,
        &process.pid, nullptr, &output, nullptr, nullptr));
    close(log);
    process.output = fdopen(output, "r");
    return process;
}

const char *next_line(Process process) {
    g_autofree char *line = nullptr;
    size_t room = 0;
    return getline(&line, &room, process.output) < 0 ? nullptr
                                                     : service_text(process.service, "%s", line);
}

Outcome finish_run(Process process) {
    g_autoptr(GString) output = g_string_new(nullptr);
    for (const char *line; (line = next_line(process));)
        g_string_append(output, line);
    fclose(process.output);
    int status;
    waitpid(process.pid, &status, 0);
    TestService *service = process.service;
    return (Outcome){WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
                     service_text(service, "%s%s", output->str, read_in(service, process.log))};
}

void check_outcome(Outcome outcome, int status, const char *part, const char *file, int line) {
    if (outcome.status != status)
        check_failed(file, line, "Status %d, not %d:\n%s", outcome.status, status, outcome.output);
    check_contains(outcome.output, part, file, line);
}

json_t *job_in(TestService *service, const char *folder) {
    json_t *job =
        json_loads(read_in(service, service_text(service, "%s/job.json", folder)), 0, nullptr);
    assert_non_null(job);
    g_ptr_array_add(service->kept, job);
    return job;
}

/* With the folder `other`, or else the service's `job`. */
static void compare(TestService *service, const char *folder, const char *other, const char *job) {
    json_t *own = job_in(service, folder);
    json_t *theirs = other ? job_in(service, other) : await_job(service, job);
    assert_string_equal(text_at(theirs, "status"), "succeeded");
    assert_true(json_equal(json_at(own, "summary"), json_at(theirs, "summary")));
    json_t *methods = json_at(assert_status(api_get(service, "/v1/methods"), 200), "items");
    size_t m = 0, t;
    while (strcmp(text_at(json_array_get(methods, m), "name"), text_at(own, "method")) != 0)
        m++;
    json_t *table;
    json_array_foreach (json_at(json_array_get(methods, m), "tables"), t, table) {
        const char *name = text_at(table, "name");
        const char *wanted =
            other ? read_in(service, service_text(service, "%s/%s.tsv", other, name))
                  : api_get(service, "/v1/jobs/%s/%s?format=tsv&max_q=1", job, name).text;
        if (strcmp(read_in(service, service_text(service, "%s/%s.tsv", folder, name)), wanted) != 0)
            fail_msg("%s/%s/%s.tsv differs", service->folder, folder, name);
    }
}

void assert_same_folders(TestService *service, const char *folder, const char *other) {
    compare(service, folder, other, nullptr);
}

void assert_folder_is_job(TestService *service, const char *folder, const char *job) {
    compare(service, folder, nullptr, job);
}
