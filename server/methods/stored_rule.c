#include "server/methods/stored_rule.h"

#include "server/methods/findings.h"
#include "server/methods/rivals.h"

bool has_stored_rule(const Run *job) {
    return job->method == &sig_method || job->method == &daga_method;
}

static bool take_sig_null(void *context, const Cell *cells) {
    StoredRule *stored = context;
    size_t gene = stored->rows_read++;
    if (gene < stored->gene_count) {
        stored->nulls[gene] = (Null){cells[0].number, cells[1].number, cells[2].number};
        stored->bars[gene] = (Bars){{cells[3].number, cells[4].number}};
    }
    return true;
}

static bool take_daga_null(void *context, const Cell *cells) {
    StoredRule *stored = context;
    stored->daga.null.mean[stored->rows_read] = cells[0].number;
    stored->daga.null.sd[stored->rows_read] = cells[1].number;
    return ++stored->rows_read < STAGES;
}

static bool read_rule(const Run *job, const PairData *data, StoredRule *stored, GError **error) {
    if (job->method == &daga_method) {
        if (!run_read_columns(job, &daga_null_table, NAMES("mean", "sd"), take_daga_null, stored,
                              error))
            return false;
        stored->daga = daga_statistic(stored->daga.null, run_number(job, "alpha"));
        stored->rule.statistic = &stored->daga.base;
        return true;
    }
    SigOptions options = sig_options(job);
    stored->sig = sig_statistic(data->sizes, options.floor, stored->nulls);
    stored->rule.statistic = &stored->sig.base;
    sig_skip(options.directions, stored->rule.skipped);
    const char *const *columns = NAMES("mean", "sd", "step_variance", "gain_bar", "loss_bar");
    return run_read_columns(job, &sig_nulls_table, columns, take_sig_null, stored, error) &&
           (stored->rows_read == stored->gene_count || fail_changed(error));
}

StoredRule *stored_rule_read(const Run *job, const PairData *data, GError **error) {
    g_autoptr(StoredRule) stored = g_new0(StoredRule, 1);
    stored->gene_count = data->gene_count;
    stored->nulls = g_new(Null, data->gene_count);
    stored->rule.bars = stored->bars = equal_bars(data->gene_count, 1);
    return read_rule(job, data, stored, error) ? g_steal_pointer(&stored) : nullptr;
}

void stored_rule_free(StoredRule *stored) {
    if (!stored)
        return;
    g_free(stored->nulls);
    g_free(stored->bars);
    g_free(stored);
}
