/* JSON bodies, and what a job reads from a sample sheet: stages, blocks, covariates and survival
 * times. The first line is a job, which is checked and not run. The rest is a study in JSON, or the
 * sheet of a fixed matrix. */
#include <stdlib.h>
#include <string.h>

#include "server/datasets/create.h"
#include "server/folders.h"
#include "server/jobs/submit.h"
#include "tests/fuzz/fuzz.h"

/* A temporary store only grows. */
enum { STUDIES_PER_STORE = 1000 };

static Config config;
static Service service = {&config};
static char *folder;

static void remove_store(void) {
    g_clear_pointer(&service.store, store_close);
    folder_remove(folder);
}

static void prepare_store(void) {
    static size_t uses;
    if (!folder) {
        g_autoptr(json_t) options = json_pack("{ss}", "threads", "1");
        g_assert(config_from_texts(&config, options, nullptr));
        folder = g_dir_make_tmp("oncostage-fuzz-XXXXXX", nullptr);
        atexit(remove_store);
    }
    if (uses++ % STUDIES_PER_STORE)
        return;
    remove_store();
    service.store = store_open_temporary(folder, nullptr);
    g_assert(service.store);
}

/* As a request's body is read. Our own writer must give the same value back. */
static json_t *read_json(const char *text) {
    json_t *value = json_loads(text, JSON_DECODE_INT_AS_REAL, nullptr);
    g_autofree char *written = json_write(value);
    g_autoptr(json_t) back = json_loads(written, JSON_DECODE_INT_AS_REAL, nullptr);
    g_assert(!value || json_equal(value, back));
    return value;
}

static char *store_study(const char *text, GError **error) {
    static const char matrix[] = "gene,a,b,c,d,e,f,g,h,i,j,k,l\n"
                                 "p,1,2,3,4,5,6,7,8,9,8,7,6.5\n"
                                 "q,5,1,7,2,9,3,4,4,8,1,6,2.5\n"
                                 "r,2,9,4,1,1,7,3,8,5,6,2,9.5\n";
    g_autoptr(json_t) body = read_json(text);
    if (json_is_object(body)) {
        g_autoptr(json_t) fields =
            parameters_check(GROUPS(name_fields, matrix_json_fields, label_fields), body, error);
        return fields ? dataset_from_json(&service, fields, error) : nullptr;
    }
    StudyFiles files = {fuzz_file(0, matrix, strlen(matrix)), fuzz_file(1, text, strlen(text))};
    return dataset_from_files(&service, &files, nullptr, error);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    g_auto(GStrv) parts = fuzz_lines(data, size, 2);
    if (!parts[0] || !parts[1])
        return 0;
    g_autoptr(json_t) job = read_json(parts[0]);
    const char *method = member_text(job, "method");
    if (!method || !json_is_object(member(job, "parameters")))
        return 0;
    prepare_store();
    g_autoptr(GError) error = nullptr;
    g_autofree char *dataset = store_study(parts[1], &error);
    g_autoptr(json_t) plan =
        dataset ? job_dry_run(&service, dataset, method, member(job, "parameters"), &error)
                : nullptr;
    g_assert(plan ? !error : error->code == ERROR_INVALID || error->code == ERROR_TOO_LARGE);
    return 0;
}
