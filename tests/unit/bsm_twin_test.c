/* BSM against its definition, written out with no bit sets, bins or keys. */
#include "tests/support/check.h"

#include "core/base/random.h"
#include "core/bsm/bsm.h"
#include "core/prep/prepare.h"
#include "core/stats/fdr.h"
#include "tests/support/staged.h"

enum { SHUFFLES = 12 };

typedef struct {
    const Matrix *quantiles;
    const Design *design;
    double sd;
} Twin;

typedef struct {
    Profile profile;
    size_t decided;
    double score;
} Outcome;

static Outcome judge_plainly(const Twin *twin, GridPoint point, size_t row, const size_t *order) {
    const Design *design = twin->design;
    int states[MAX_STAGES];
    double best_on = -INFINITY, best_off = -INFINITY;
    size_t decided = 0;
    for (size_t k = 0; k < design->stage_count; k++) {
        double size = (double)design->stage_sizes[k], on = 0, off = 0;
        for (size_t p = design->stage_starts[k]; p < design->stage_starts[k + 1]; p++) {
            double value = matrix_row(twin->quantiles, row)[order ? order[p] : p];
            on += value > point.t + point.u * twin->sd;
            off += value < point.t - point.u * twin->sd;
        }
        double needed = ceil(point.mp * size - 1e-9);
        states[k] = (on >= needed) - (off >= needed);
        decided += states[k] != 0;
        best_on = fmax(best_on, sqrt(size) * (2 * on / size - 1));
        best_off = fmax(best_off, sqrt(size) * (2 * off / size - 1));
    }
    return (Outcome){profile_of(states, design->stage_count), decided, fmin(best_on, best_off)};
}

static double sd_plainly(const Matrix *matrix) {
    double count = 0, sum = 0, squares = 0;
    for (size_t i = 0; i < matrix->gene_count * matrix->sample_count; i++)
        if (!isnan(matrix->values[i])) {
            count++;
            sum += matrix->values[i];
            squares += pow(matrix->values[i], 2);
        }
    return sqrt(squares / count - pow(sum / count, 2));
}

/* Sums the trinomial distribution over every count of samples on and off. */
static double chance_plainly(GridPoint point, size_t size) {
    double on = fmax(0, 1 - point.t - point.u / sqrt(12));
    double off = fmax(0, point.t - point.u / sqrt(12));
    double n = (double)size, needed = ceil(point.mp * n - 1e-9), chance = 0;
    for (size_t i = 0; i <= size; i++)
        for (size_t j = 0; i + j <= size; j++) {
            double a = (double)i, b = (double)j;
            if ((a >= needed) != (b >= needed))
                chance +=
                    exp(lgamma(n + 1) - lgamma(a + 1) - lgamma(b + 1) - lgamma(n - a - b + 1)) *
                    pow(on, a) * pow(off, b) * pow(fmax(0, 1 - on - off), n - a - b);
        }
    return chance;
}

static double nf_plainly(const Twin *twin, GridPoint point) {
    size_t stages = twin->design->stage_count, genes = twin->quantiles->gene_count;
    double chances[MAX_STAGES] = {}, observed[MAX_STAGES + 1] = {}, random[MAX_STAGES + 1] = {};
    for (size_t g = 0; g < genes; g++)
        observed[judge_plainly(twin, point, g, nullptr).decided]++;
    for (size_t k = 0; k < stages; k++)
        chances[k] = chance_plainly(point, twin->design->stage_sizes[k]);
    for (unsigned subset = 0; subset < 1U << stages; subset++) {
        double expected = (double)genes;
        for (size_t k = 0; k < stages; k++)
            expected *= subset >> k & 1 ? chances[k] : 1 - chances[k];
        random[__builtin_popcount(subset)] += expected;
    }
    double nf = 0;
    for (size_t j = 1; j <= stages; j++) {
        double by_chance = 0, seen = 0;
        for (size_t i = j; i <= stages; i++) {
            by_chance += random[i];
            seen += observed[i];
        }
        nf += (1 - fmin(1, by_chance / fmax(1, seen))) * observed[j];
    }
    return nf;
}

static void check_fit(const Twin *twin, const BsmFit *fit) {
    assert_near(fit->sd, sd_plainly(twin->quantiles), 1e-12);
    for (size_t i = 0; i < fit->grid_size; i++) {
        assert_near(fit->grid[i].nf, nf_plainly(twin, fit->grid[i]), 1e-8);
        assert_true(fit->grid[i].nf <= fit->best.nf + 1e-8);
    }
}

static void check_genes(const Twin *twin, const BsmResult *result, uint64_t seed) {
    size_t genes = result->gene_count, draws = genes * SHUFFLES;
    g_autofree size_t *order = g_new(size_t, twin->design->sample_count);
    g_autofree Outcome *null = g_new0(Outcome, draws);
    g_autofree double *counts = g_new0(double, profile_count(twin->design->stage_count));
    for (size_t i = 0; i < draws; i++) {
        design_shuffle(twin->design, seed, i / genes, order);
        null[i] = judge_plainly(twin, result->fit.best, i % genes, order);
        counts[null[i].profile]++;
    }
    g_autofree double *q = g_new0(double, genes);
    g_autofree double *switch_q = g_new0(double, genes);
    for (size_t i = 0; i < genes; i++) {
        const BsmGene *gene = &result->genes[i];
        Outcome own = judge_plainly(twin, result->fit.best, gene->row, nullptr);
        double p = fmin(1, (1 + counts[own.profile]) / (double)draws), as_rare = 1, as_high = 1;
        assert_int_equal(gene->profile->profile, own.profile);
        assert_near(gene->switch_score, own.score, 1e-9);
        assert_near(gene->profile->p, p, 1e-15);
        assert_near(gene->profile->expected, p * (double)genes, 1e-10);
        for (size_t d = 0; d < draws; d++) {
            as_rare += counts[null[d].profile] <= counts[own.profile] + 1;
            as_high += null[d].score >= own.score - 1e-9;
        }
        q[i] = fmin(1, as_rare / (double)draws);
        switch_q[i] = fmin(1, as_high / (double)draws);
    }
    benjamini_hochberg(q, genes, q);
    benjamini_hochberg(switch_q, genes, switch_q);
    for (size_t i = 0; i < genes; i++) {
        assert_near(result->genes[i].profile->q, q[i], 1e-15);
        assert_near(result->genes[i].switch_q, switch_q[i], 1e-15);
    }
}

static void check_order(const BsmResult *result) {
    for (size_t i = 1; i < result->gene_count; i++) {
        const BsmGene *a = &result->genes[i - 1], *b = &result->genes[i];
        const double steps[] = {b->profile->q - a->profile->q, b->profile->p - a->profile->p,
                                a->switch_score - b->switch_score, (double)b->row - (double)a->row};
        size_t key = 0;
        while (key < 3 && steps[key] == 0)
            key++;
        assert_true(steps[key] > 0);
    }
}

typedef struct {
    size_t genes, stage_count, sizes[MAX_STAGES], blocks;
    double missing;
    bool tenths; /* values are 0, 0.1, ..., 1 and are taken as they are, so many meet a cut-off */
    double t, u, mp;
} Case;

static Staged draw_study(const Case *shape, Random random) {
    Design *design = design_from_sizes(shape->sizes, shape->stage_count);
    design->block_count = shape->blocks;
    design->blocks = shape->blocks ? g_new(size_t, design->sample_count) : nullptr;
    for (size_t p = 0; shape->blocks && p < design->sample_count; p++)
        design->blocks[p] = random_below(&random, shape->blocks);
    Matrix *matrix = named_matrix(shape->genes, design->sample_count, nullptr);
    for (size_t g = 0; g < shape->genes; g++) {
        double level = random_normal(&random), slope = g % 3 ? 0 : random_normal(&random);
        for (size_t p = 0; p < design->sample_count; p++) {
            double value =
                level + slope * (double)design_stage_of(design, p) + random_normal(&random);
            value = shape->tenths ? round(fmax(0, fmin(10, 5 + 2 * value))) / 10 : value;
            matrix_row(matrix, g)[p] = random_uniform(&random) < shape->missing ? NAN : value;
        }
    }
    return (Staged){design, matrix};
}

TEST(every_kernel_and_thread_count_gives_the_definition) {
    const Case cases[] = {
        {1, 2, {2, 2}, 0, 0, false, NAN, NAN, NAN},
        {65, 2, {32, 32}, 0, 0, false, NAN, NAN, NAN},
        {301, 4, {8, 2, 32, 18}, 0, 0.1, false, NAN, NAN, NAN},
        {130, 3, {70, 5, 54}, 4, 0.3, true, NAN, NAN, NAN},
        {128, 3, {10, 10, 7}, 0, 0, true, 0.3, 0, 0.7},
        {90, 12, {2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13}, 0, 0.05, false, NAN, 0.25, NAN},
        {70, 2, {300, 511}, 0, 0, false, 0.45, 0.1, 0.5},
        {40, 2, {4, 6}, 0, 0, true, 0, 0, 0.5},
        {40, 2, {4, 6}, 0, 0, true, 1, 3, 1},
    };
    const char *kernels[] = {"plain", "avx2", nullptr};
    for (size_t c = 0; c < G_N_ELEMENTS(cases); c++)
        for (int variant = 0; variant < 3; variant++) {
            g_auto(Staged) study = draw_study(&cases[c], random_stream(5, c));
            g_autoptr(Control) control = control_new(1 + variant);
            BsmOptions options = {cases[c].t, cases[c].u,       cases[c].mp,     SHUFFLES,
                                  c,          !cases[c].tenths, kernels[variant]};
            g_autoptr(BsmResult) result = bsm_run(study.matrix, study.design, &options,
                                                  task_whole(control), nullptr, nullptr);
            Twin twin = {study.matrix, study.design, result->fit.sd};
            if (variant == 2)
                check_fit(&twin, &result->fit);
            check_genes(&twin, result, options.seed);
            check_order(result);
            assert_near(control_fraction(control), 1, 1e-12);
        }
}

/* More shuffles than one batch holds. */
TEST(batches_of_shuffles_neither_repeat_nor_skip) {
    enum { MANY = 9000 };
    g_auto(Staged) study = draw_study(&(Case){5, 2, {40, 30}}, random_stream(6, 0));
    BsmOptions options = {0.5, 0, 0.6, MANY, 3, true};
    g_autoptr(BsmResult) result =
        bsm_run(study.matrix, study.design, &options, (Task){}, nullptr, nullptr);
    Twin twin = {study.matrix, study.design, result->fit.sd};
    double counts[9] = {};
    size_t order[70];
    for (size_t k = 0; k < MANY; k++) {
        design_shuffle(study.design, options.seed, k, order);
        for (size_t g = 0; g < 5; g++)
            counts[judge_plainly(&twin, result->fit.best, g, order).profile]++;
    }
    for (size_t i = 0; i < result->profile_count; i++)
        assert_near(result->profiles[i].expected, (1 + counts[result->profiles[i].profile]) / MANY,
                    1e-12);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kernel_and_thread_count_gives_the_definition),
        cmocka_unit_test(batches_of_shuffles_neither_repeat_nor_skip),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
