#include "tests/support/check.h"

#include "core/base/random.h"
#include "core/bsm/bsm.h"
#include "core/prep/prepare.h"
#include "core/simulate/simulate.h"
#include "core/stats/ranks.h"
#include "tests/support/staged.h"

static const char *const tomlins = "tomlins2007_prostate_7340x86";
static const char *const tomlins_stages = "benign,PIN,PCA,metastatic";
static const BsmOptions defaults = {
    NAN, NAN, NAN, .permutations = 1000, .seed = 1, .uniformize = true};

static BsmResult *analyse(Staged staged, BsmOptions options) {
    g_autoptr(GError) error = nullptr;
    Preparation preparation = {.min_cpm = 1};
    assert_ok(
        prepare_detected(staged.matrix, staged.design, &preparation, (Task){}, nullptr, &error),
        error);
    BsmResult *result = bsm_run(staged.matrix, staged.design, &options, (Task){}, nullptr, &error);
    assert_ok(result, error);
    return result;
}

static const BsmGene *gene_named(const BsmResult *result, const Matrix *matrix, const char *name) {
    size_t row = row_named(matrix, name), i = 0;
    while (result->genes[i].row != row)
        i++;
    return &result->genes[i];
}

static size_t genes_with(const BsmResult *result, const char *profile) {
    for (size_t i = 0; i < result->profile_count; i++)
        if (strcmp(result->profiles[i].text, profile) == 0)
            return result->profiles[i].count;
    return 0;
}

typedef struct {
    size_t profiles, switches;
} Found;

static Found found_at(const BsmResult *result, double fdr) {
    Found found = {};
    for (size_t i = 0; i < result->gene_count; i++) {
        found.profiles += result->genes[i].profile->q <= fdr;
        found.switches += result->genes[i].switch_q <= fdr;
    }
    return found;
}

static void check_fit(const BsmResult *result, GridPoint expected) {
    assert_near(result->fit.best.t, expected.t, 0);
    assert_near(result->fit.best.u, expected.u, 0);
    assert_near(result->fit.best.mp, expected.mp, 0);
    assert_near(result->fit.best.nf, expected.nf, 0.005);
}

TEST(profiles_have_their_classes) {
    const struct {
        int states[4];
        const char *text, *class;
        size_t transitions, onset;
    } cases[] = {{{-1, 0, 1, 1}, "-1.0.1.1", "oncogene-like", 1, 2},
                 {{0, 1, 0, -1}, "0.1.0.-1", "suppressor-like", 1, 3},
                 {{-1, 1, -1, 1}, "-1.1.-1.1", "transient", 3, 1},
                 {{1, 0, 1, 0}, "1.0.1.0", "none", 0, 0}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        Profile profile = profile_of(cases[i].states, 4);
        ProfileShape shape = profile_shape(profile, 4);
        char text[PROFILE_TEXT_SIZE];
        profile_format(profile, 4, text);
        assert_string_equal(text, cases[i].text);
        assert_string_equal(profile_class_name(shape.class), cases[i].class);
        assert_int_equal(shape.transitions, cases[i].transitions);
        assert_int_equal(shape.onset, cases[i].onset);
    }
}

TEST(tomlins_gives_the_papers_fit_and_genes) {
    g_auto(Staged) study = shared_staged(tomlins, tomlins_stages, nullptr);
    g_autoptr(BsmResult) result = analyse(study, defaults);
    check_fit(result, (GridPoint){0.5, 0, 0.7, 3865.32});
    assert_int_equal(result->gene_count, 7340);
    assert_int_equal(result->profile_count, 59);
    assert_int_equal(genes_with(result, "0.0.0.0"), 2220);
    assert_int_equal(genes_with(result, "0.0.0.1"), 632);
    assert_int_equal(genes_with(result, "-1.1.1.-1"), 50);
    assert_int_equal(genes_with(result, "1.0.-1.-1"), 14);
    assert_int_equal(genes_with(result, "1.1.1.-1"), 5);
    const struct {
        const char *name, *profile;
        double score;
    } named[] = {{"Hs6-11-5-11", "1.1.1.-1", 2.8368},
                 {"Hs6-12-6-11", "1.-1.-1.0", 2.4749},
                 {"Hs6-2-23-2", "1.-1.0.-1", 2.6833},
                 {"Hs6-13-2-12", "-1.1.1.0", 2.8284}};
    for (size_t i = 0; i < G_N_ELEMENTS(named); i++) {
        const BsmGene *gene = gene_named(result, study.matrix, named[i].name);
        assert_string_equal(gene->profile->text, named[i].profile);
        assert_near(gene->switch_score, named[i].score, 5e-5);
    }
    assert_in_range(found_at(result, 0.05).profiles, 1050, 1350);
    assert_in_range(found_at(result, 0.05).switches, 1750, 2050);
}

TEST(other_studies_give_their_fits) {
    const struct {
        const char *folder, *stages;
        GridPoint fit;
    } studies[] = {{"tomlins2007_prostate_2315x104", tomlins_stages, {0.5, 0.5, 0.5, 1223.07}},
                   {"singh2002_prostate", "normal,tumor", {0.5, 0, 0.6, 11260.41}},
                   {"kim2014_colorectal_rnaseq_gse50760",
                    "normal,primary,liver_metastasis",
                    {0.5, 0, 0.7, 17874.52}}};
    BsmOptions options = defaults;
    options.permutations = 10;
    for (size_t i = 0; i < G_N_ELEMENTS(studies); i++) {
        g_auto(Staged) study = shared_staged(studies[i].folder, studies[i].stages, nullptr);
        g_autoptr(BsmResult) result = analyse(study, options);
        check_fit(result, studies[i].fit);
    }
}

/* Gives each gene its own high half of an undecided stage. */
static void scatter_within_stages(Matrix *matrix, const Design *design) {
    Random random = random_stream(1, 0);
    for (size_t gene = 0; gene < matrix->gene_count; gene++)
        for (size_t stage = 0; stage < design->stage_count; stage++) {
            double *values = matrix_row(matrix, gene) + design->stage_starts[stage];
            for (size_t left = design->stage_sizes[stage]; left > 1; left--) {
                size_t drawn = random_below(&random, left);
                double value = values[drawn];
                values[drawn] = values[left - 1];
                values[left - 1] = value;
            }
        }
}

/* Planted genes, and those among as many of the best, by the table's order and by switch score. */
typedef struct {
    double planted, listed, scored;
} Recall;

static void add_recall(Simulation simulation, bool scattered, Recall *recall) {
    g_auto(Study) study = {};
    g_autoptr(GArray) truth = simulate_study(&simulation, &study, nullptr);
    size_t size = simulation.samples_per_stage, genes = simulation.gene_count;
    g_autoptr(Design) design =
        design_from_sizes((size_t[]){size, size, size, size}, simulation.stage_count);
    if (scattered)
        scatter_within_stages(study.matrix, design);
    BsmOptions options = defaults;
    options.permutations = 100;
    g_autoptr(BsmResult) result = analyse((Staged){design, study.matrix}, options);
    g_autofree bool *is_planted = g_new0(bool, genes);
    g_autofree double *negated = g_new0(double, genes);
    g_autofree Ranked *by_score = g_new(Ranked, 2 * genes);
    for (size_t i = 0; i < truth->len; i++)
        is_planted[row_named(study.matrix, g_array_index(truth, Planted, i).gene)] = true;
    for (size_t i = 0; i < result->gene_count; i++)
        negated[result->genes[i].row] = -result->genes[i].switch_score;
    sort_present(negated, result->gene_count, by_score);
    for (size_t i = 0; i < truth->len; i++) {
        recall->listed += is_planted[result->genes[i].row];
        recall->scored += is_planted[by_score[i].index];
    }
    recall->planted += truth->len;
}

/* As shares of the planted genes. */
static Recall simulated_recall(bool scattered) {
    Recall sum = {};
    for (size_t stages = 2; stages <= 4; stages++)
        for (size_t size = 10; size <= 50; size += 10)
            add_recall((Simulation){MODEL_BSM, stages, size, 5000, stages * size}, scattered, &sum);
    Recall recall = {1, sum.listed / sum.planted, sum.scored / sum.planted};
    print_message("recall: %.3f as listed, %.3f by switch score\n", recall.listed, recall.scored);
    return recall;
}

TEST(the_papers_simulation_is_recovered) {
    Recall recall = simulated_recall(false);
    assert_near(recall.listed, 0.82, 0.03);
    assert_true(recall.scored >= 0.87);
}

TEST(its_other_reading_is_easier) {
    assert_true(simulated_recall(true).listed > 0.9);
}

TEST(the_example_shows_its_planted_profiles) {
    g_auto(Study) study = {};
    g_autoptr(GArray) truth = simulate_study(&example_simulation, &study, nullptr);
    g_auto(Staged) staged = stage_study(&study, "normal,primary,metastatic", nullptr);
    g_autoptr(BsmResult) result = analyse(staged, defaults);
    size_t planted = 0, found = 0;
    for (size_t i = 0; i < truth->len; i++) {
        const Planted *effect = &g_array_index(truth, Planted, i);
        if (effect->partner)
            continue;
        const BsmProfile *profile = gene_named(result, staged.matrix, effect->gene)->profile;
        planted++;
        found += strcmp(profile->text, effect->effect) == 0 && profile->q <= 0.1;
    }
    assert_int_equal(planted, 120);
    assert_in_range(found, 114, 120);
    assert_in_range(found_at(result, 0.1).profiles, found, found + 20);
}

/* How many of 40 runs on relabelled samples report anything. `truth` says how labels move. */
static Found runs_that_report(const Matrix *quantiles, const Design *truth, const Design *tested) {
    Found runs = {};
    g_autofree size_t *order = g_new(size_t, truth->sample_count);
    for (size_t run = 0; run < 40; run++) {
        design_shuffle(truth, 99, run, order);
        g_autoptr(Matrix) shuffled =
            matrix_select(quantiles, order, truth->sample_count, (Task){}, nullptr);
        BsmOptions options = {NAN, NAN, NAN, .permutations = 100, .seed = run};
        g_autoptr(BsmResult) result =
            bsm_run(shuffled, tested, &options, (Task){}, nullptr, nullptr);
        runs.profiles += found_at(result, 0.1).profiles > 0;
        runs.switches += found_at(result, 0.1).switches > 0;
    }
    print_message("of 40 runs, %zu report a profile and %zu a switch\n", runs.profiles,
                  runs.switches);
    return runs;
}

/* At a rate of 0.1, more than 8 of 40 has a chance of 1.5%. */
enum { MOST_FALSE_RUNS = 8 };

TEST(shuffled_labels_rarely_report_anything) {
    g_auto(Staged) study = shared_staged("tomlins2007_prostate_2315x104", tomlins_stages, nullptr);
    assert_true(uniformize(study.matrix, (Task){}, nullptr));
    Found runs = runs_that_report(study.matrix, study.design, study.design);
    assert_true(runs.profiles <= MOST_FALSE_RUNS && runs.switches <= MOST_FALSE_RUNS);
}

TEST(an_uneven_batch_is_false_unless_it_is_a_block) {
    enum { GENES = 500, SIZE = 30, SAMPLES = 2 * SIZE };
    g_autoptr(Design) plain = design_from_sizes((size_t[]){SIZE, SIZE}, 2);
    g_autoptr(Design) blocked = design_from_sizes((size_t[]){SIZE, SIZE}, 2);
    blocked->blocks = g_new(size_t, SAMPLES);
    blocked->block_count = 2;
    for (size_t p = 0; p < SAMPLES; p++)
        blocked->blocks[p] = (p % 6 == 0) != (p >= SIZE);
    g_autoptr(Matrix) matrix = named_matrix(GENES, SAMPLES, nullptr);
    Random random = random_stream(4, 0);
    for (size_t g = 0; g < GENES; g++) {
        double effect = g % 5 ? 0 : 3 * random_normal(&random);
        for (size_t p = 0; p < SAMPLES; p++)
            matrix_row(matrix, g)[p] =
                random_normal(&random) + (blocked->blocks[p] ? effect : -effect);
    }
    assert_true(uniformize(matrix, (Task){}, nullptr));
    Found ignored = runs_that_report(matrix, blocked, plain);
    Found heeded = runs_that_report(matrix, blocked, blocked);
    assert_true(ignored.profiles >= 36 && ignored.switches >= 36);
    assert_true(heeded.profiles <= MOST_FALSE_RUNS && heeded.switches <= MOST_FALSE_RUNS);
}

TEST(values_that_are_no_shares_need_uniformizing) {
    g_autoptr(Design) design = design_from_sizes((size_t[]){2, 2}, 2);
    g_autoptr(Matrix) matrix = named_matrix(1, 4, (double[]){0, NAN, 1, 1.5});
    g_autoptr(GError) error = nullptr;
    assert_null(bsm_run(matrix, design, &(BsmOptions){}, (Task){}, nullptr, &error));
    assert_contains(error->message, "gene \"g0\" has 1.5 in sample \"s3\"");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(profiles_have_their_classes),
        cmocka_unit_test(tomlins_gives_the_papers_fit_and_genes),
        cmocka_unit_test(other_studies_give_their_fits),
        cmocka_unit_test(the_papers_simulation_is_recovered),
        cmocka_unit_test(its_other_reading_is_easier),
        cmocka_unit_test(the_example_shows_its_planted_profiles),
        cmocka_unit_test(shuffled_labels_rarely_report_anything),
        cmocka_unit_test(an_uneven_batch_is_false_unless_it_is_a_block),
        cmocka_unit_test(values_that_are_no_shares_need_uniformizing),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
