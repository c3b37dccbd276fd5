#include "server/cluster/batch.h"

#include <string.h>

#include "core/shards/results.h"
#include "server/folders.h"

#define PLAN "plan"
#define SUFFIX ".shard"

void batch_clear(Batch *batch) {
    g_clear_pointer(&batch->folder, g_free);
}

static char *path_of(const Batch *batch, Label label) {
    if (label.end == 0)
        return g_build_filename(batch->folder, label.content, nullptr);
    return g_strdup_printf("%s/%s-%07zu-%07zu" SUFFIX, batch->folder, label.content, label.first,
                           label.end);
}

static Label samples_label(PassKind pass) {
    return (Label){pass_shuffles(pass) ? "pool" : "samples"};
}

static Label bars_label(size_t shuffles) {
    return (Label){"bars", 0, shuffles};
}

static char *shard_path(const Batch *batch, const Step *step, size_t index) {
    return path_of(batch,
                   step->merges ? bars_label(step->span.end) : span_label(step_shard(step, index)));
}

static ShardFile *open_file(const Batch *batch, Label label, GError **error) {
    g_autofree char *path = path_of(batch, label);
    g_autoptr(ShardFile) file = shard_file_open(path, &batch->identity, label.content, error);
    if (!file || (file->first == label.first && file->end == label.end))
        return g_steal_pointer(&file);
    fail(error, ERROR_CONFLICT, "The shard %s belongs to another step.", path);
    return nullptr;
}

/* Takes `parcel`. */
static bool write_file(const Batch *batch, Label label, Parcel *parcel, GError **error) {
    g_autoptr(Parcel) owned = parcel;
    g_autofree char *path = path_of(batch, label);
    return shard_file_write(path, &batch->identity, label, owned, error);
}

bool batch_open(Batch *batch, Replica *replica, const Kernel *kernel, GError **error) {
    g_autoptr(ShardFile) plan = open_file(batch, (Label){PLAN}, error);
    if (!plan)
        return false;
    batch->identity = plan->identity;
    return terms_unpack(replica, &plan->unread, kernel, error) &&
           parcel_read(&plan->unread, &batch->steps, 1, sizeof(Steps), error);
}

static bool write_samples(const Batch *batch, const Ledger *ledger, GError **error) {
    bool written[2] = {false, false};
    for (size_t step = 0; step < batch->steps.count; step++) {
        PassKind pass = batch->steps.steps[step].span.pass;
        if (!written[pass_shuffles(pass)] &&
            !write_file(batch, samples_label(pass), samples_pack(ledger->data, pass), error))
            return false;
        written[pass_shuffles(pass)] = true;
    }
    return true;
}

bool batch_create(Batch *batch, const Ledger *ledger, size_t width, GError **error) {
    if (g_mkdir_with_parents(batch->folder, 0700) != 0)
        return fail_path(error, "make the folder", batch->folder);
    batch->steps = steps_plan(ledger, width);
    g_autoptr(Parcel) plan = terms_pack(ledger, error);
    if (!plan)
        return false;
    parcel_lend(plan, &batch->steps, 1, sizeof(Steps));
    /* The plan comes last, so that it vouches for the rest. */
    return write_samples(batch, ledger, error) &&
           write_file(batch, (Label){PLAN}, g_steal_pointer(&plan), error);
}

static int compare_paths(const void *left, const void *right) {
    return strcmp(*(char *const *)left, *(char *const *)right);
}

/* In order. One listing is kinder to a shared file system than a look at each file. */
static GPtrArray *list_shards(const Batch *batch, const char *prefix) {
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GDir) folder = g_dir_open(batch->folder, 0, nullptr);
    for (const char *name; folder && (name = g_dir_read_name(folder));)
        if (g_str_has_prefix(name, prefix) && g_str_has_suffix(name, SUFFIX))
            g_ptr_array_add(paths, g_strconcat(batch->folder, "/", name, nullptr));
    g_ptr_array_sort(paths, compare_paths);
    return paths;
}

size_t batch_next_step(const Batch *batch, size_t from, GArray *left) {
    g_autoptr(GPtrArray) done = list_shards(batch, "");
    g_array_set_size(left, 0);
    for (; from < batch->steps.count; from++) {
        const Step *step = &batch->steps.steps[from];
        for (size_t index = 0; index < step->shard_count; index++) {
            g_autofree char *path = shard_path(batch, step, index);
            if (!done->len || !bsearch(&path, done->pdata, done->len, sizeof path, compare_paths))
                g_array_append_val(left, index);
        }
        if (left->len)
            break;
    }
    return from;
}

bool batch_merge(const Batch *batch, Ledger *ledger, Span whole, Task task, GError **error) {
    const char *content = span_label(whole).content;
    g_autoptr(GPtrArray) paths = list_shards(batch, content);
    size_t merged = 0, resumes = whole.end;
    for (size_t i = 0; i < paths->len; i++) {
        g_autoptr(ShardFile) file =
            shard_file_open(paths->pdata[i], &batch->identity, content, error);
        if (!file || !task_continues(task, error))
            return false;
        if (file->first < merged)
            return fail(
                error, ERROR_CONFLICT,
                "The shard %s repeats the work of another. Delete it, and run the job again.",
                file->path);
        if (file->first > merged || file->end > whole.end) {
            resumes = MIN(file->first, whole.end);
            break;
        }
        if (!results_merge(ledger, (Span){whole.pass, file->first, file->end}, &file->unread,
                           error))
            return false;
        merged = file->end;
    }
    return merged == whole.end ||
           fail(error, ERROR_CONFLICT,
                "A shard is missing from %s: %s %zu to %zu. Run the job again.", batch->folder,
                content, merged, resumes);
}

static bool merge_bars(const Batch *batch, Ledger *ledger, size_t shuffles, Task task,
                       GError **error) {
    if (!ledger_begin(ledger, PASS_BARS, shuffles, error) ||
        !batch_merge(batch, ledger, (Span){PASS_BARS, 0, shuffles}, task, error))
        return false;
    ledger_set_bars(ledger);
    return true;
}

static bool write_bars(const Batch *batch, Ledger *ledger, size_t shuffles, Task task,
                       GError **error) {
    if (!merge_bars(batch, ledger, shuffles, task, error))
        return false;
    Parcel *parcel = parcel_new();
    parcel_lend(parcel, ledger->bars, ledger->data->gene_count, sizeof(Bars));
    return write_file(batch, bars_label(shuffles), parcel, error);
}

/* Takes in what the earlier steps have found. */
static bool catch_up(const Batch *batch, Ledger *ledger, Span step, Task task, GError **error) {
    size_t permutations = ledger->options.permutations;
    if (step.pass == PASS_CONTROLS)
        return batch_merge(batch, ledger, (Span){PASS_OBSERVED, 0, 1}, task, error);
    if (step.pass == PASS_OBSERVED && permutations)
        return merge_bars(batch, ledger, permutations, task, error);
    if (step.pass != PASS_BARS || step.first == 0)
        return true;
    g_autoptr(ShardFile) file = open_file(batch, bars_label(step.first), error);
    return file &&
           parcel_read(&file->unread, ledger->bars, ledger->data->gene_count, sizeof(Bars), error);
}

bool batch_run_shard(const char *folder, size_t number, size_t index, const Kernel *kernel,
                     Task task, GError **error) {
    g_auto(Batch) batch = {g_strdup(folder)};
    g_auto(Replica) replica = {};
    if (!identify_program(&batch.identity, error) || !batch_open(&batch, &replica, kernel, error))
        return false;
    if (number >= batch.steps.count || index >= batch.steps.steps[number].shard_count)
        return fail(error, ERROR_INVALID, "The plan in %s has no shard %zu in step %zu.", folder,
                    index, number);
    const Step *step = &batch.steps.steps[number];
    g_autofree char *path = shard_path(&batch, step, index);
    if (g_file_test(path, G_FILE_TEST_EXISTS))
        return true;
    Ledger *ledger = &replica.ledger;
    if (step->merges)
        return write_bars(&batch, ledger, step->span.end, task, error);
    Span span = step_shard(step, index);
    g_autoptr(ShardFile) samples = open_file(&batch, samples_label(span.pass), error);
    return samples && samples_unpack(&replica, span.pass, &samples->unread, error) &&
           catch_up(&batch, ledger, step->span, task, error) &&
           ledger_begin(ledger, span.pass, span.end - span.first, error) &&
           ledger_add(ledger, span, task, error) &&
           shard_file_save(path, &batch.identity, ledger, span, error);
}
