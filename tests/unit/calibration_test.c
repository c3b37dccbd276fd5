/* With no change in correlation, about `fdr` of all runs or fewer may report a pair. */
#include "tests/support/check.h"

#include "tests/support/pair_cases.h"

/* At a true rate of 0.1, more than MOST_REPORTING of RUNS happens once in 400 seeds. */
enum { RUNS = 60, MOST_REPORTING = 13, GENES = 48, SIZE = 30, SAMPLES = 2 * SIZE };

typedef void (*Twist)(Staged *study, Random *random);

static void with_hubs(Staged *study, Random *random) {
    add_hubs(study, 3, 1.5, random);
}

static void with_level_shifts(Staged *study, Random *random) {
    with_hubs(study, random);
    for (size_t gene = 0; gene < GENES; gene += 2) {
        double shift = 3 * random_normal(random), stretch = exp(random_normal(random));
        for (double *value = matrix_row(study->matrix, gene) + SIZE;
             value < matrix_row(study->matrix, gene + 1); value++)
            *value = shift + stretch * *value;
    }
}

static void with_heavy_tails(Staged *study, Random *random) {
    with_hubs(study, random);
    for (size_t i = 0; i < (size_t)GENES * SAMPLES; i++)
        study->matrix->values[i] = exp(study->matrix->values[i]);
}

static double *new_terms(Design *design, size_t count) {
    design->covariate_count = count;
    return design->covariates = g_new0(double, count *SAMPLES);
}

/* Purity varies in the late stage only. */
static void with_purity(Staged *study, Random *random) {
    double *purity = new_terms(study->design, 1);
    for (size_t s = SIZE; s < SAMPLES; s++)
        purity[s] = random_normal(random);
    add_factor(study, purity, 1, 1.5, random);
}

/* A quarter of the degrees of freedom goes to covariates, in one stage. */
static void with_many_covariates(Staged *study, Random *random) {
    double *terms = new_terms(study->design, 8);
    for (size_t i = 0; i < 8 * (size_t)SAMPLES; i++)
        terms[i] = i % SAMPLES < SIZE ? 0 : random_normal(random);
    add_factor(study, terms, 1, 1, random);
}

/* Half of the late samples, and one early sample, come from a second batch. */
static void with_batch_term(Staged *study, Random *random) {
    double *batch = new_terms(study->design, 1);
    for (size_t s = 0; s < SAMPLES; s++)
        batch[s] = s == 0 || s >= SIZE + SIZE / 2;
    add_factor(study, batch, 1, 3, random);
}

static void with_batch_blocks(Staged *study, Random *random) {
    with_batch_term(study, random);
    Design *design = study->design;
    design->covariate_count = 0;
    design->block_count = 2;
    design->blocks = g_new(size_t, SAMPLES);
    for (size_t s = 0; s < SAMPLES; s++)
        design->blocks[s] = (size_t)design->covariates[s];
}

static void with_batch_blocks_and_level_shifts(Staged *study, Random *random) {
    with_level_shifts(study, random);
    with_batch_blocks(study, random);
}

static size_t reporting(PairJob job, Twist twist, bool ignoring_design) {
    size_t count = 0;
    for (uint64_t run = 0; run < RUNS; run++) {
        Random random = random_stream(11, run);
        g_auto(Staged) study = noise_study(GENES, SIZE, SIZE, &random);
        twist(&study, &random);
        if (ignoring_design) {
            study.design->covariate_count = 0;
            g_clear_pointer(&study.design->blocks, g_free);
        }
        job.options = (SearchOptions){run, 39, 40, .max_pairs = 30};
        g_auto(Found) found = run_pairs(&study, job);
        count += ranking_significant(found.ranking, 0.1) > 0;
    }
    return count;
}

#define assert_quiet(twist, ...)                                                                   \
    assert_in_range(reporting((PairJob){__VA_ARGS__}, twist, false), 0, MOST_REPORTING)
#define assert_misled(twist) assert_in_range(reporting((PairJob){SIG}, twist, true), RUNS / 2, RUNS)

TEST(every_method_is_quiet_on_hubs) {
    for (PairMethod method = SIG; method < PAIR_METHOD_COUNT; method++)
        assert_quiet(with_hubs, method);
}

TEST(changes_of_level_and_spread_are_not_reported) {
    assert_quiet(with_level_shifts, SIG);
    assert_quiet(with_level_shifts, FISHER);
    assert_quiet(with_level_shifts, SIG, .correlation = CORRELATION_SPEARMAN);
}

TEST(heavy_tails_are_not_reported) {
    assert_quiet(with_heavy_tails, SIG);
    assert_quiet(with_heavy_tails, SIG, .correlation = CORRELATION_SPEARMAN);
}

TEST(uneven_purity_misleads_unless_it_is_a_covariate) {
    assert_misled(with_purity);
    assert_quiet(with_purity, SIG);
    assert_quiet(with_many_covariates, SIG);
    assert_quiet(with_many_covariates, FISHER, .correlation = CORRELATION_SPEARMAN);
}

TEST(an_uneven_batch_misleads_unless_it_is_a_covariate_or_a_block) {
    assert_misled(with_batch_term);
    assert_quiet(with_batch_term, SIG);
    assert_quiet(with_batch_blocks, SIG);
    assert_quiet(with_batch_blocks, FISHER);
    assert_quiet(with_batch_blocks_and_level_shifts, SIG);
    assert_quiet(with_batch_blocks_and_level_shifts, FISHER);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_method_is_quiet_on_hubs),
        cmocka_unit_test(changes_of_level_and_spread_are_not_reported),
        cmocka_unit_test(heavy_tails_are_not_reported),
        cmocka_unit_test(uneven_purity_misleads_unless_it_is_a_covariate),
        cmocka_unit_test(an_uneven_batch_misleads_unless_it_is_a_covariate_or_a_block),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
