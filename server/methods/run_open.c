#include "server/methods/run_state.h"

#include "core/base/text.h"
#include "server/methods/stages.h"
#include "server/store/jobs.h"
#include "server/store/matrices.h"

void run_free(Run *run) {
    if (!run)
        return;
    RunState *state = run->state;
    result_writer_free(state->writer);
    design_free(state->design);
    labels_clear(&state->labels);
    g_free(state->dataset);
    g_free(state->job);
    g_free(state);
    json_decref(run->parameters);
    json_decref(run->summary);
    report_free(run->report);
    g_free(run);
}

static Run *load(Store *store, const Config *config, const Method *method, const char *dataset,
                 const char *job, json_t *parameters, GError **error) {
    RunState *state = g_new(RunState, 1);
    *state = (RunState){store, config, g_strdup(job), g_strdup(dataset)};
    g_autoptr(Run) run = g_new(Run, 1);
    *run = (Run){.method = method,
                 .parameters = parameters,
                 .summary = json_object(),
                 .dataset = state->dataset,
                 .report = report_new(),
                 .state = state};
    for (const Column *column = method->summary; column && column->name; column++)
        json_object_set_new(run->summary, column->name, json_null());
    if (!sheets_load(store, dataset, job, &state->labels, error) ||
        !(run->gene_count = matrices_gene_count(store, dataset, error)))
        return nullptr;
    run->sheet = state->labels.sheet;
    return g_steal_pointer(&run);
}

static bool check_stage_count(const Run *run, const GArray *rules, GError **error) {
    const Method *method = run->method;
    if (!rules || (rules->len >= method->min_stages && rules->len <= method->max_stages))
        return true;
    const char *names[MAX_STAGES];
    for (size_t k = 0; k < rules->len; k++)
        names[k] = g_array_index(rules, StageRule, k).name;
    g_autofree char *list = text_list(names, rules->len, MAX_STAGES);
    g_autofree char *wanted =
        method->min_stages == method->max_stages
            ? g_strdup_printf("exactly %zu", method->min_stages)
            : g_strdup_printf("%zu to %zu", method->min_stages, method->max_stages);
    return fail_field(
        error, "stages",
        "%s compares %s stages, and was given %u: %s. List the ones to compare in the "
        "parameter stages, earliest first; an inner list merges several into one.",
        method->name, wanted, rules->len, list);
}

static bool build_design(Run *run, GError **error) {
    if (!run->method->max_stages)
        return true;
    const json_t *parameters = run->parameters;
    g_autoptr(GArray) rules = stage_rules_of(member(parameters, "stages"));
    g_autoptr(GArray) where = conditions_of(member(parameters, "where"));
    g_auto(GStrv) excluded = json_to_texts(member(parameters, "exclude_samples"));
    g_auto(GStrv) covariates = json_to_texts(member(parameters, "covariates"));
    DesignRequest request = {.stage_column = member_text(parameters, "stage_column"),
                             .stages = rules,
                             .where = where,
                             .exclude_samples = (const char *const *)excluded,
                             .blocks = member_text(parameters, "blocks"),
                             .covariates = (const char *const *)covariates,
                             .min_stage_size = run->method->min_stage_size};
    if (!check_stage_count(run, rules, error))
        return false;
    run->design = run->state->design = design_build(run->sheet, &request, run->report, error);
    return run->design;
}

/* The data set's order says nothing about another column's labels. */
static void default_stages(Run *run) {
    const Labels *labels = &run->state->labels;
    const char *column = member_text(run->parameters, "stage_column");
    if (!column)
        json_object_set_new(run->parameters, "stage_column", json_from_text(labels->stage_column));
    bool same_column =
        !column || (labels->stage_column && text_matches(column, labels->stage_column));
    if (same_column && !member(run->parameters, "stages"))
        json_object_set(run->parameters, "stages", labels->stage_order);
}

Run *run_new(Store *store, const Config *config, const Method *method, const char *dataset,
             json_t *parameters, GError **error) {
    g_autoptr(Run) run = load(store, config, method, dataset, nullptr, parameters, error);
    if (!run)
        return nullptr;
    if (method->max_stages)
        default_stages(run);
    return build_design(run, error) ? g_steal_pointer(&run) : nullptr;
}

static Run *load_stored(Store *store, const Config *config, const json_t *job, GError **error) {
    const Method *method = method_find(member_text(job, "method"));
    g_assert(method);
    g_autoptr(Run) run =
        load(store, config, method, member_text(job, "dataset"), member_text(job, "id"),
             json_incref(member(job, "parameters")), error);
    return run && build_design(run, error) ? g_steal_pointer(&run) : nullptr;
}

Run *run_resume(Store *store, const Config *config, const char *job, GError **error) {
    g_autoptr(json_t) document = jobs_get(store, job, error);
    return document ? load_stored(store, config, document, error) : nullptr;
}

Run *run_open(Store *store, const Config *config, const char *job, GError **error) {
    g_autoptr(json_t) document = jobs_get_succeeded(store, job, error);
    Run *run = document ? load_stored(store, config, document, error) : nullptr;
    if (run) {
        json_object_update(run->summary, member(document, "summary"));
        g_clear_pointer(&run->report, report_free);
    }
    return run;
}

Run *run_open_earlier(const Run *run, const char *job, GError **error) {
    Run *earlier = run_open(run->state->store, run->state->config, job, error);
    if (earlier)
        earlier->task = task_part(run->task, 0, 0);
    return earlier;
}
