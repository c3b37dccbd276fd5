/* The figure endpoints must show the very values that a job tested: from them, each test works out
 * again what the job's tables say. */
#include <gsl/gsl_statistics_double.h>

#include "tests/support/results.h"

enum { GENES = 60, SAMPLES = 48, PER_STAGE = 16 };

static void read_numbers(const json_t *array, double *numbers) {
    for (size_t i = 0; i < json_array_size(array); i++)
        numbers[i] = json_is_null(json_array_get(array, i))
                         ? NAN
                         : json_number_value(json_array_get(array, i));
}

/* Counts with a missing value, a row of zeros, a repeated id and a column of purity, whose samples
 * stand in no order: every step of preparation has work to do. */
static const char *upload_untidy(TestService *service) {
    static const char *const stages[] = {"early", "middle", "late"};
    g_autoptr(GRand) random = g_rand_new_with_seed(5);
    g_autoptr(GString) matrix = g_string_new("gene");
    g_autoptr(GString) sheet = g_string_new("sample\tstage\tpurity\n");
    for (int s = 0; s < SAMPLES; s++) {
        g_string_append_printf(matrix, "\ts%d", 99 - s);
        g_string_append_printf(sheet, "s%d\t%s\t%.3f\n", 99 - s, stages[s % 3],
                               g_rand_double(random));
    }
    for (int g = 0; g < GENES; g++) {
        g_string_append_printf(matrix, "\ng%d", g == 7 ? 6 : g);
        for (int s = 0; s < SAMPLES; s++) {
            int count = g_rand_int_range(random, 100, 5000) * (g % 10 == 1 && s % 3 == 2 ? 9 : 1);
            if (g % 9 == 4 && s == g)
                g_string_append(matrix, "\tNA");
            else
                g_string_append_printf(matrix, "\t%d", g == 3 ? 0 : count);
        }
    }
    Reply reply = api_upload(service, LIST(file_field(service, "matrix", matrix->str),
                                           file_field(service, "samples", sheet->str),
                                           "stages=early,middle,late"));
    return text_at(assert_status(reply, 201), "id");
}

static char *profile_from(const json_t *job, const json_t *stages, const double *values) {
    GString *profile = g_string_new(nullptr);
    for (size_t k = 0; k < json_array_size(stages); k++) {
        double size = number_at(json_array_get(stages, k), "count"), on = 0, off = 0;
        for (int i = 0; i < size; i++, values++) {
            on += *values > number_at(job, "summary.on_cutoff");
            off += *values < number_at(job, "summary.off_cutoff");
        }
        double need = ceil(number_at(job, "summary.mp") * size - 1e-9);
        g_string_append_printf(profile, "%s%d", k ? "." : "", (on >= need) - (off >= need));
    }
    return g_string_free(profile, FALSE);
}

TEST(heat_map_values_give_the_profiles) {
    TestService *service = *state;
    json_t *job =
        run_job(service, upload_untidy(service), "bsm", "{'u': 0.25, 'exclude_samples': ['s90']}");
    json_t *map = job_page(service, job, "figures/heatmap?max_q=1"), *rows = json_at(map, "genes");
    assert_int_equal(json_array_size(rows), GENES - 1);
    assert_int_equal(number_at(map, "total"), GENES - 1);
    json_t *used = job_rows(service, job, "samples");
    assert_int_equal(json_array_size(json_at(map, "samples")), SAMPLES - 1);
    for (size_t s = 0; s < SAMPLES - 1; s++)
        assert_string_equal(json_string_value(json_array_get(json_at(map, "samples"), s)),
                            text_at(json_array_get(used, s), "sample"));

    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *row = json_array_get(rows, i);
        double shown[SAMPLES] = {}, exact[SAMPLES] = {};
        json_t *one = job_page(
            service, job, service_text(service, "figures/values?gene=%s", text_at(row, "gene")));
        read_numbers(json_at(row, "values"), shown);
        read_numbers(json_at(one, "genes.0.values"), exact);
        for (size_t s = 0; s < SAMPLES - 1; s++)
            assert_true(isnan(exact[s]) ? isnan(shown[s]) : fabs(shown[s] - exact[s]) <= 5.1e-5);
        g_autofree char *profile = profile_from(job, json_at(one, "stages"), exact);
        assert_string_equal(profile, text_at(row, "profile"));
    }
    json_t *few = job_page(service, job, "figures/heatmap?max_q=1&limit=2&sort=-switch_score");
    assert_int_equal(json_array_size(json_at(few, "genes")), 2);
    assert_string_equal(
        text_at(few, "genes.1.gene"),
        text_at(job_page(service, job, "genes?max_q=1&sort=-switch_score"), "items.1.gene"));
}

TEST(profiles_count_and_average_their_genes) {
    TestService *service = *state;
    json_t *job = run_job(service, upload_untidy(service), "bsm", "{}");
    json_t *groups =
        json_at(job_page(service, job, "figures/profiles?max_q=1&lines=2"), "profiles");
    assert_int_equal(json_array_size(groups),
                     number_at(job_page(service, job, "profiles"), "total"));
    for (size_t i = 0; i < json_array_size(groups); i++) {
        const json_t *group = json_array_get(groups, i);
        const char *query =
            service_text(service, "figures/heatmap?max_q=1&profile=%s", text_at(group, "profile"));
        json_t *rows = json_at(job_page(service, job, query), "genes");
        assert_int_equal(number_at(group, "count"), json_array_size(rows));
        assert_int_equal(json_array_size(json_at(group, "genes")), MIN(2, json_array_size(rows)));
        double sum = 0, count = 0;
        for (size_t r = 0; r < json_array_size(rows); r++) {
            double values[SAMPLES] = {};
            read_numbers(json_at(json_array_get(rows, r), "values"), values);
            for (size_t s = SAMPLES - PER_STAGE; s < SAMPLES; s++) {
                sum += isnan(values[s]) ? 0 : values[s];
                count += !isnan(values[s]);
            }
            if (r == 0)
                assert_near(number_at(group, "genes.0.means.2"), sum / count, 1e-4);
        }
        assert_near(number_at(group, "means.2"), sum / count, 1e-4);
    }
}

static double correlation(const double *a, const double *b, bool of_ranks) {
    double work[2 * PER_STAGE];
    return of_ranks ? gsl_stats_spearman(a, 1, b, 1, PER_STAGE, work)
                    : gsl_stats_correlation(a, 1, b, 1, PER_STAGE);
}

TEST(pair_values_give_the_correlations) {
    TestService *service = *state;
    const char *dataset = upload_untidy(service);
    const char *const cases[][2] = {
        {"sig", "'top_variable': 40"},        {"sig", "'covariates': ['purity']"},
        {"sig", "'correlation': 'spearman'"}, {"fisher", "'normalize': 'median'"},
        {"ecf", "'collapse': 'none'"},
    };
    for (size_t c = 0; c < G_N_ELEMENTS(cases); c++) {
        json_t *job = run_job(
            service, dataset, cases[c][0],
            service_text(service, "{'stages': ['early', 'late'], 'alpha': 0.5, %s}", cases[c][1]));
        json_t *pairs = job_rows(service, job, "pairs?max_q=1&limit=25");
        assert_true(json_array_size(pairs) > 3);
        for (size_t i = 0; i < json_array_size(pairs); i++) {
            const json_t *pair = json_array_get(pairs, i);
            json_t *shown =
                job_page(service, job,
                         service_text(service, "figures/values?gene=%s&partner=%s",
                                      text_at(pair, "gene_a"), text_at(pair, "gene_b")));
            double a[2 * PER_STAGE], b[2 * PER_STAGE];
            read_numbers(json_at(shown, "genes.0.values"), a);
            read_numbers(json_at(shown, "genes.1.values"), b);
            bool of_ranks = strstr(cases[c][1], "spearman");
            assert_near(correlation(a, b, of_ranks), number_at(pair, "r_early"), 1e-9);
            assert_near(correlation(a + PER_STAGE, b + PER_STAGE, of_ranks),
                        number_at(pair, "r_late"), 1e-9);
        }
    }
}

/* Three genes make three pairs, which should each be drawn about a third of the time. */
TEST(background_draws_tested_pairs) {
    TestService *service = *state;
    json_t *job = run_job(service, upload_untidy(service), "sig",
                          "{'stages': ['early', 'late'], 'top_variable': 3}");
    json_t *genes = job_rows(service, job, "nulls");
    double values[3][2 * PER_STAGE], drawn[3] = {};
    for (size_t g = 0; g < 3; g++) {
        const char *query = service_text(service, "figures/values?gene=%s",
                                         text_at(json_array_get(genes, g), "gene"));
        read_numbers(json_at(job_page(service, job, query), "genes.0.values"), values[g]);
    }
    json_t *late = json_at(job_page(service, job, "figures/background"), "r_late");
    for (size_t g = 0; g < 3; g++) {
        double r = correlation(values[g] + PER_STAGE, values[(g + 1) % 3] + PER_STAGE, false);
        for (size_t i = 0; i < json_array_size(late); i++)
            drawn[g] += fabs(json_number_value(json_array_get(late, i)) - r) < 1e-9;
        assert_in_range(drawn[g], 580, 750);
    }
    assert_int_equal(drawn[0] + drawn[1] + drawn[2], 2000);
}

/* Where the null sets the bar, it puts `alpha` of the partners beyond it. */
TEST(ratios_and_null_agree_with_the_job) {
    TestService *service = *state;
    const char *dataset = simulate(service, "{'model': 'sig', 'gene_count': 400}");
    json_t *job = run_job(service, dataset, "sig",
                          "{'selection': 'nominal', 'direction': 'loss', 'alpha': 0.1}");
    const char *gene = text_at(job_page(service, job, "pairs?max_q=1&limit=1"), "items.0.gene_a");
    json_t *shown = job_page(service, job, service_text(service, "figures/null?gene=%s", gene));
    assert_int_equal(json_array_size(json_at(shown, "directions")), 1);
    json_t *loss = json_at(shown, "directions.0"), *bins = json_at(loss, "bins");
    assert_string_equal(text_at(loss, "direction"), "loss");
    double bar = number_at(loss, "bar"), observed = number_at(loss, "outside"), inside = 0;
    for (size_t i = 0; i < json_array_size(bins); i++) {
        const json_t *bin = json_array_get(bins, i);
        double from = number_at(bin, "from"), to = number_at(bin, "to");
        observed += number_at(bin, "observed");
        inside +=
            number_at(bin, "fitted") * fmax(0, fmin(to, bar) - fmax(from, -bar)) / (to - from);
    }
    assert_int_equal(observed, 399);
    assert_near(inside / 399, 0.9, 0.002);
    json_t *kept = job_page(service, job, service_text(service, "pairs?max_q=1&gene=%s", gene));
    assert_in_range(number_at(kept, "total"), 1, number_at(loss, "beyond_bar"));
}

static size_t count_near(const json_t *numbers, double value) {
    size_t count = 0;
    for (size_t i = 0; i < json_array_size(numbers); i++)
        count += fabs(json_number_value(json_array_get(numbers, i)) - value) < 1e-9;
    return count;
}

static bool has_pair(const json_t *pairs, const json_t *pair) {
    for (size_t i = 0; i < json_array_size(pairs); i++) {
        const json_t *other = json_array_get(pairs, i);
        if (json_equal(json_at(other, "gene_a"), json_at(pair, "gene_a")) &&
            json_equal(json_at(other, "gene_b"), json_at(pair, "gene_b")))
            return true;
    }
    return false;
}

TEST(progression_groups_hold_the_jobs_scores) {
    TestService *service = *state;
    const char *dataset = upload_untidy(service);
    const char *loose = "{'stages': ['early', 'late'], 'alpha': 0.5}";
    json_t *rival = run_job(service, dataset, "fisher", loose);
    json_t *theirs = job_rows(service, rival, "pairs?max_q=1&limit=12");
    const char *query = service_text(service, "figures/progression?rival=%s", text_at(rival, "id"));
    for (const char *const *method = LIST("sig", "daga"); *method; method++) {
        const char *found = text_at(run_job(service, dataset, *method, loose), "id");
        json_t *job =
            run_job(service, dataset, "progression",
                    service_text(service, "{'job': '%s', 'top': 12, 'permutations': 5}", found));
        json_t *groups = json_at(job_page(service, job, query), "groups");
        json_t *ours = job_rows(service, job, "scores");
        size_t shared = 0;
        assert_int_equal(json_array_size(ours), 12);
        for (size_t i = 0; i < 12; i++) {
            const json_t *pair = json_array_get(ours, i);
            bool is_shared = has_pair(theirs, pair);
            shared += is_shared;
            const json_t *scores = json_at(groups, is_shared ? "2.scores" : "0.scores");
            assert_int_equal(count_near(scores, number_at(pair, "ps")), 1);
        }
        assert_int_equal(number_at(groups, "0.total"), 12 - shared);
        assert_int_equal(number_at(groups, "1.total"), json_array_size(theirs) - shared);
        assert_int_equal(number_at(groups, "2.total"), shared);

        /* With two genes in one set and every other alone, only one pair can be drawn. */
        const json_t *best = json_array_get(ours, 0);
        g_autoptr(GString) gmt = g_string_new(nullptr);
        g_string_printf(gmt, "two\t\t%s\t%s\n", text_at(best, "gene_a"), text_at(best, "gene_b"));
        for (int g = 0; g < GENES; g++)
            g_string_append_printf(gmt, "lone%d\t\tg%d\n", g, g);
        const char *sets = upload_gene_sets(service, file_field(service, "file", gmt->str));
        json_t *within =
            job_page(service, job, service_text(service, "figures/progression?gene_sets=%s", sets));
        assert_int_equal(number_at(within, "groups.0.total"), 1);
        size_t drawn = count_near(json_at(within, "groups.3.scores"), number_at(best, "ps"));
        assert_true(drawn > 0 && drawn == number_at(within, "groups.3.total"));

        assert_problem(api_get(service, "/v1/jobs/%s/figures/progression", found), 404,
                       "progression");
        const char *id = text_at(job, "id");
        assert_problem(api_get(service, "/v1/jobs/%s/figures/progression?rival=%s", id, id), 422,
                       "no pair job");
    }
}

/* Whether some gene of `shown` lies within `width` and `height` of this one, in the same colour. */
static bool is_covered(const json_t *gene, const json_t *shown, double width, double height) {
    for (size_t i = 0; i < json_array_size(shown); i++) {
        const json_t *other = json_array_get(shown, i);
        if (fabs(number_at(other, "change") - number_at(gene, "change")) <= width &&
            fabs(log10(number_at(other, "p") / number_at(gene, "p"))) <= height &&
            (number_at(other, "q") <= 0.05) == (number_at(gene, "q") <= 0.05))
            return true;
    }
    return false;
}

TEST(a_volcano_counts_all_genes_and_leaves_out_only_hidden_ones) {
    TestService *service = *state;
    const char *dataset = simulate(service, "{'model': 'bsm', 'gene_count': 4000}");
    json_t *job = run_job(service, dataset, "differential", "{'test': 'f', 'fdr': 0.05}");
    json_t *genes = job_rows(service, job, "genes?max_q=1&limit=10000");
    json_t *volcano = job_page(service, job, "figures/volcano"), *shown = json_at(volcano, "genes");
    assert_string_equal(text_at(volcano, "height"), "p");
    assert_string_equal(text_at(shown, "99.gene"), text_at(genes, "99.gene"));
    assert_in_range(json_array_size(shown), 500, 3500);
    double reach = 0, higher = 0, top = -log10(number_at(genes, "0.p"));
    for (size_t g = 0; g < 4000; g++) {
        const json_t *gene = json_array_get(genes, g);
        reach = fmax(reach, fabs(number_at(gene, "change")));
        higher += number_at(gene, "q") <= 0.05 && number_at(gene, "change") > 0;
    }
    for (size_t g = 0; g < 4000; g += 37)
        assert_true(is_covered(json_array_get(genes, g), shown, 2 * reach / 352, top / 200));
    double significant = number_at(job, "summary.significant");
    assert_true(higher > 0 && higher < significant);
    assert_int_equal(number_at(volcano, "higher"), higher);
    assert_int_equal(number_at(volcano, "lower"), significant - higher);
    assert_int_equal(number_at(volcano, "not_significant"), 4000 - significant);

    job = run_job(service, dataset, "differential", "{'test': 'sam', 'permutations': 5}");
    assert_string_equal(text_at(job_page(service, job, "figures/volcano"), "height"), "statistic");
    assert_string_equal(text_at(job_page(service, job, "figures/volcano?height=p"), "height"), "p");
}

/* Large enough to be stored in several batches, and loaded in several parts. */
TEST(a_large_matrix_is_loaded_as_it_was_stored) {
    TestService *service = *state;
    const char *dataset = simulate(
        service, "{'model': 'bsm', 'stage_count': 2, 'samples_per_stage': 4, 'gene_count': 70001}");
    json_t *job = run_job(service, dataset, "differential", "{'test': 'f', 'permutations': 1}");
    const size_t places[] = {0, 23332, 23333, 32767, 32768, 46666, 46667, 65536, 70000};
    for (size_t i = 0; i < G_N_ELEMENTS(places); i++) {
        json_t *stored = assert_status(
            api_get(service, "/v1/datasets/%s/genes?limit=1&sample_limit=8&offset=%zu", dataset,
                    places[i]),
            200);
        const char *query =
            service_text(service, "figures/values?gene=%s", text_at(stored, "items.0.gene"));
        assert_true(json_equal(json_at(stored, "items.0.values"),
                               json_at(job_page(service, job, query), "genes.0.values")));
    }
}

TEST(refusals_name_their_cause) {
    TestService *service = *state;
    const char *id = text_at(run_job(service, upload_untidy(service), "bsm", "{}"), "id");
    assert_status(api_get(service, "/v1/jobs/%s/figures/values?gene=G5", id), 200);
    assert_problem(api_get(service, "/v1/jobs/%s/figures/values?gene=g3", id), 404, "g3",
                   "excluded");
    assert_problem(api_get(service, "/v1/jobs/%s/figures/values", id), 422, "gene");
    assert_problem(api_get(service, "/v1/jobs/%s/figures/null?gene=g5", id), 404, "sig");
    assert_problem(api_get(service, "/v1/jobs/%s/figures/background", id), 404, "pairs");
    assert_problem(api_get(service, "/v1/jobs/%s/figures/volcano", id), 404, "differential");
    assert_problem(api_get(service, "/v1/jobs/%s/figures/heatmap?limit=10001", id), 422, "limit");
    assert_status(api_delete(service, "/v1/jobs/%s", id), 204);
    assert_status(api_get(service, "/v1/jobs/%s/figures/values?gene=g5", id), 404);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(heat_map_values_give_the_profiles),
        cmocka_unit_test(profiles_count_and_average_their_genes),
        cmocka_unit_test(pair_values_give_the_correlations),
        cmocka_unit_test(background_draws_tested_pairs),
        cmocka_unit_test(ratios_and_null_agree_with_the_job),
        cmocka_unit_test(progression_groups_hold_the_jobs_scores),
        cmocka_unit_test(a_volcano_counts_all_genes_and_leaves_out_only_hidden_ones),
        cmocka_unit_test(a_large_matrix_is_loaded_as_it_was_stored),
        cmocka_unit_test(refusals_name_their_cause),
    };
    return cmocka_run_group_tests(tests, service_setup, service_teardown);
}
