#include "server/jobs/execute.h"

#include "server/cluster/executor.h"
#include "server/methods/run_state.h"
#include "server/store/jobs.h"

static void add_common_tables(Run *run) {
    const Design *design = run->design;
    for (size_t p = 0; design && p < design->sample_count; p++)
        run_add_row(run, &samples_table, text_cell(run->sheet->samples[design->columns[p]]),
                    text_cell(design->stage_names[design_stage_of(design, p)]));
    for (size_t i = 0; i < run->report->exclusions->len; i++) {
        const Exclusion *left_out = &g_array_index(run->report->exclusions, Exclusion, i);
        run_add_row(run, &excluded_table, text_cell(left_out->kind), text_cell(left_out->name),
                    text_cell(left_out->reason));
    }
}

bool job_execute(Store *store, const Config *config, const char *id, Task task, GError **error) {
    g_autoptr(Run) run = run_resume(store, config, id, error);
    if (!run)
        return false;
    g_autoptr(Executor) executor = executor_new(store, config, id);
    run->executor = executor;
    run->task = task;
    run->state->writer = result_writer_new(store, id);
    if (!run->method->run(run, error))
        return false;
    add_common_tables(run);
    g_autoptr(json_t) notes = json_from_notes(run->report);
    return task_continues(task, error) && result_writer_finish(run->state->writer, error) &&
           jobs_succeed(store, id, run->summary, notes, error);
}
