#include "server/methods/stored_test.h"

#include "server/methods/findings.h"
#include "server/methods/rivals.h"

static bool take_sig_null(void *context, const Cell *cells) {
    StoredTest *test = context;
    size_t gene = test->rows_read++;
    if (gene < test->gene_count) {
        test->nulls[gene] = (Null){cells[1].number, cells[2].number, cells[3].number};
        test->bars[gene] = (Bars){{cells[4].number, cells[5].number}};
    }
    return true;
}

static bool take_daga_null(void *context, const Cell *cells) {
    StoredTest *test = context;
    test->daga.null.mean[test->rows_read] = cells[1].number;
    test->daga.null.sd[test->rows_read] = cells[2].number;
    return ++test->rows_read < STAGES;
}

static bool read_rule(const Run *job, const PairData *data, StoredTest *test, GError **error) {
    if (job->method == &daga_method) {
        if (!run_read_table(job, &daga_null_table, take_daga_null, test, error))
            return false;
        test->daga = daga_statistic(test->daga.null, run_number(job, "alpha"));
        test->rule.statistic = &test->daga.base;
        return true;
    }
    SigOptions options = sig_options(job);
    test->sig = sig_statistic(data->sizes, options.floor, test->nulls);
    test->rule.statistic = &test->sig.base;
    sig_skip(options.directions, test->rule.skipped);
    return run_read_table(job, &sig_nulls_table, take_sig_null, test, error) &&
           (test->rows_read == test->gene_count || fail_changed(error));
}

StoredTest *stored_test_read(const Run *job, const PairData *data, GError **error) {
    g_autoptr(StoredTest) test = g_new0(StoredTest, 1);
    test->gene_count = data->gene_count;
    test->nulls = g_new(Null, data->gene_count);
    test->rule.bars = test->bars = equal_bars(data->gene_count, 1);
    return read_rule(job, data, test, error) ? g_steal_pointer(&test) : nullptr;
}

void stored_test_free(StoredTest *test) {
    if (!test)
        return;
    g_free(test->nulls);
    g_free(test->bars);
    g_free(test);
}
