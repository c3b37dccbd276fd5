/* No screen may lose a pair, and no result may depend on the kernel or the threads. */
#include "tests/support/check.h"

#include "core/pairs/partners.h"
#include "core/rivals/daga.h"
#include "core/rivals/ecf.h"
#include "core/rivals/fisher.h"
#include "core/sig/sig.h"
#include "tests/support/pair_cases.h"
#include "tests/support/twin.h"

/* Genes, early samples and late samples: around the edges of panels, stripes, words and parts. */
static const size_t shapes[][3] = {{3, 4, 4},     {17, 5, 31},   {64, 18, 18},   {65, 63, 7},
                                   {131, 50, 52}, {70, 64, 129}, {40, 900, 1301}};

/* One awkward gene widens the sieve for its whole stripe, so only these try it at its tightest. */
static Staged tame_study(size_t shape, Random *random) {
    Staged study = noise_study(shapes[shape][0], shapes[shape][1], shapes[shape][2], random);
    add_hubs(&study, 2, 3, random);
    return study;
}

static Staged awkward_study(size_t shape, Random *random) {
    Staged study = tame_study(shape, random);
    make_awkward(&study, random);
    return study;
}

typedef struct {
    const Statistic *statistic;
    size_t genes;
    size_t slot; /* the one whose labelling is checked */
    bool lower_cut;
    Random *random;
    _Atomic float *cuts;
    Bars *bars;
    bool *visited;
    size_t required, screened_out;
} Probe;

static void measure(const Probe *probe, const Labelling *labelling, size_t a, size_t b,
                    double values[MAX_DIRECTIONS]) {
    Pair pair = labelling_pair(labelling, MIN(a, b), MAX(a, b));
    values[1] = 0;
    probe->statistic->measure(probe->statistic, &pair, values);
}

/* Each bar lies a hair below one of the gene's own values, where a screen has no room to err. */
static void set_close_bars(Probe *probe, const Labelling *labelling) {
    for (size_t gene = 0; gene < probe->genes; gene++) {
        double highest[MAX_DIRECTIONS] = {}, values[MAX_DIRECTIONS];
        for (size_t tries = 1 + random_below(probe->random, probe->genes); tries > 0; tries--) {
            size_t partner = gene + 1 + random_below(probe->random, probe->genes - 1);
            measure(probe, labelling, gene, partner % probe->genes, values);
            for (size_t d = 0; d < MAX_DIRECTIONS; d++)
                highest[d] = fmax(highest[d], values[d]);
        }
        for (size_t d = 0; d < MAX_DIRECTIONS; d++) {
            probe->bars[gene].of[d] = highest[d] * (1 - 1e-12);
            probe->cuts[(probe->slot * probe->genes + gene) * MAX_DIRECTIONS + d] =
                statistic_cut(probe->statistic, d, probe->bars[gene].of[d]);
        }
    }
}

static bool mark_visited(void *context, const Visit *visit) {
    Probe *probe = context;
    if (visit->slot != probe->slot)
        return false;
    assert_true(visit->pair.a < visit->pair.b && visit->pair.b < probe->genes);
    assert_false(probe->visited[visit->pair.a * probe->genes + visit->pair.b]);
    probe->visited[visit->pair.a * probe->genes + visit->pair.b] = true;
    return false;
}

static void begin_nothing([[maybe_unused]] void *context, [[maybe_unused]] size_t slot) {
}

static void check_visited(Probe *probe, const Labelling *labelling) {
    for (size_t a = 0; a < probe->genes; a++)
        for (size_t b = a + 1; b < probe->genes; b++) {
            double values[MAX_DIRECTIONS];
            measure(probe, labelling, a, b, values);
            bool matters = false;
            for (size_t d = 0; d < MAX_DIRECTIONS; d++) {
                assert_true(isfinite(values[d]) && values[d] >= 0);
                matters |= values[d] > (probe->lower_cut ? fmin : fmax)(probe->bars[a].of[d],
                                                                        probe->bars[b].of[d]);
            }
            bool visited = probe->visited[a * probe->genes + b];
            if (matters && !visited)
                fail_msg("%s lost pair %zu, %zu of %zu genes in screen %d",
                         kernel_name(labelling->kernel), a, b, probe->genes,
                         probe->statistic->screen);
            probe->required += matters;
            probe->screened_out += !visited;
        }
}

static void probe_screen(Probe *probe, const PairData *data, const Shuffles *shuffle) {
    g_autoptr(Labelling) labelling =
        labelling_new(data, shuffle ? &data->pool : &data->observed, nullptr);
    probe->slot = shuffle ? random_below(probe->random, shuffle->count) : 0;
    if (shuffle)
        labelling_shuffle(labelling, shuffle->seed, shuffle->first + probe->slot);
    for (size_t stripe = 0; stripe < labelling->stripe_count; stripe++)
        labelling_fill_stripe(labelling, stripe);
    size_t genes = probe->genes = data->gene_count;
    g_autofree _Atomic float *cuts = g_new(_Atomic float, MAX_GROUP * genes * MAX_DIRECTIONS);
    for (size_t i = 0; i < MAX_GROUP * genes * MAX_DIRECTIONS; i++)
        cuts[i] = 0.99F;
    g_autofree Bars *bars = g_new(Bars, genes);
    g_autofree bool *visited = g_new0(bool, genes *genes);
    probe->cuts = cuts;
    probe->bars = bars;
    probe->visited = visited;
    set_close_bars(probe, labelling);
    Walk walk = {probe->statistic, cuts, probe->lower_cut, probe, mark_visited, begin_nothing};
    assert_true(walk_pairs(data, shuffle, &walk, (Task){}, nullptr));
    check_visited(probe, labelling);
}

static void probe_all_statistics(Probe *probe, const PairData *data, uint64_t seed) {
    SigStatistic sig = sig_statistic(data->sizes, 1, nullptr);
    SigStatistic paper = sig_statistic(data->sizes, 0, nullptr);
    Statistic fisher = fisher_statistic(data->sizes);
    EcfStatistic ecf = ecf_statistic(data->sizes);
    DagaStatistic daga = daga_statistic((DagaNull){{0.1, 0.2}, {0.3, 0.2}}, 0.05);
    const Statistic *statistics[] = {&sig.base, &paper.base, &fisher, &ecf.base, &daga.base};
    for (size_t i = 0; i < G_N_ELEMENTS(statistics); i++) {
        probe->statistic = statistics[i];
        probe->lower_cut = random_below(probe->random, 2);
        probe_screen(probe, data, seed % 4 ? &(Shuffles){seed, 0, seed % 4} : nullptr);
    }
}

static void probe_kernel(Kernel kernel, size_t rounds, size_t least_required) {
    Random random = random_stream(1, 0);
    Probe probe = {.random = &random};
    /* Small stages are the hardest for shared products. */
    kernel.shares_from[0] = kernel.shares_from[1] = 0;
    for (uint64_t seed = 0; seed < rounds * G_N_ELEMENTS(shapes); seed++) {
        g_auto(Staged) study =
            (seed % 3 ? awkward_study : tame_study)(seed % G_N_ELEMENTS(shapes), &random);
        g_autoptr(PairData) data = study_data(&study, seed % 5 == 0, &kernel);
        probe_all_statistics(&probe, data, seed);
    }
    print_message("kernel %s\n", kernel.name);
    assert_true(probe.required > least_required);
    assert_true(probe.screened_out > 5 * probe.required);
}

TEST(screens_lose_no_pair) {
    for (size_t k = 0; kernel_at(k); k++)
        probe_kernel(*kernel_at(k), 24, 10000);
}

TEST(screens_of_floats_lose_no_pair) {
    for (size_t k = 0; kernel_at(k); k++) {
        Kernel floats = *kernel_at(k);
        floats.bytes = floats.floats;
        probe_kernel(floats, 6, 2500);
    }
}

TEST(the_screen_stays_tight_in_stages_of_thousands) {
    Random random = random_stream(5, 0);
    g_auto(Staged) study = noise_study(66, 5000, 4000, &random);
    g_autoptr(PairData) data = study_data(&study, false, nullptr);
    SigStatistic sig = sig_statistic(data->sizes, 1, nullptr);
    Probe probe = {&sig.base, .random = &random};
    probe_screen(&probe, data, &(Shuffles){1, 0, MAX_GROUP});
    assert_in_range(pair_count(66) - probe.screened_out, 1, 3 * probe.required);
}

TEST(a_sieve_stays_below_the_curve_of_every_cut_in_its_range) {
    Random random = random_stream(4, 0);
    for (int trial = 0; trial < 2000; trial++) {
        double floor = pow(10, -3 * random_uniform(&random)),
               typical = 0.1 + 0.9 * random_uniform(&random);
        Sieve sieve;
        assert_true(sieve_fit(&sieve, floor, typical));
        assert_true(sieve.lowest <= sieve.highest && sieve.highest >= MIN(typical, 0.99));
        for (int step = 0; step <= 10; step++) {
            double cut = sieve.lowest + (sieve.highest - sieve.lowest) * step / 10.0;
            for (int place = 0; place <= 200; place++) {
                double above = place / 200.0,
                       line = fmin(above * sieve.slope / 0x1p15, (double)sieve.rise / ONE);
                assert_true(cut + line <= tanh(atanh(cut) * (floor + above) / floor) + 1e-6);
            }
        }
    }
}

TEST(exact_values_match_plain_arithmetic) {
    Random random = random_stream(2, 0);
    for (size_t run = 0; run < 2 * G_N_ELEMENTS(shapes); run++) {
        const size_t *shape = shapes[run / 2];
        g_auto(Staged) study = noise_study(MIN(shape[0], 21), shape[1], shape[2], &random);
        add_hubs(&study, 2, 30, &random);
        const Matrix *matrix = study.matrix;
        for (size_t i = 0; i < matrix->gene_count * matrix->sample_count; i++)
            matrix->values[i] = round(8 * matrix->values[i]) + 500;
        g_autoptr(PairData) data = study_data(&study, run % 2, nullptr);
        g_autoptr(Labelling) labelling = labelling_observed(data, (Task){}, nullptr);
        g_autofree PartnerSums *sums = sum_partners_of_all(data, (Task){}, nullptr);
        for (size_t a = 0; a < matrix->gene_count; a++) {
            PartnerSums plain = {};
            for (size_t b = 0; b < matrix->gene_count; b++) {
                TwinPair twin = {
                    matrix_row(matrix, a), matrix_row(matrix, b), {shape[1], shape[2]}, run % 2};
                Pair pair = labelling_pair(labelling, a, b);
                for (int stage = 0; stage < STAGES; stage++) {
                    assert_near(pair.r[stage], twin_r(twin, stage), 1e-13);
                    assert_near(pair.z[stage], atanh(CLAMP(pair.r[stage], -0.999999, 0.999999)),
                                1e-14);
                    plain.z[stage] += a == b ? 0 : pair.z[stage];
                    plain.squares[stage] += a == b ? 0 : pow(pair.z[stage], 2);
                }
                plain.steps += pow(pair.z[LATE] - pair.z[EARLY], 2);
            }
            for (int stage = 0; stage < STAGES; stage++) {
                assert_near(sums[a].z[stage], plain.z[stage], 1e-8);
                assert_near(sums[a].squares[stage], plain.squares[stage], 1e-7);
            }
            assert_near(sums[a].steps, plain.steps, 1e-8);
        }
    }
}

static void assert_same_bytes(const Found *a, const Found *b) {
    size_t stored = a->ranking->stored;
    assert_int_equal(stored, b->ranking->stored);
    assert_memory_equal(a->bars, b->bars, a->gene_count * sizeof(Bars));
    assert_memory_equal(a->details, b->details, stored * sizeof(Details));
    assert_memory_equal(a->ranking->levels, b->ranking->levels, stored * sizeof(double));
    assert_memory_equal(a->ranking->q, b->ranking->q, stored * sizeof(double));
    assert_true(ranking_expected(a->ranking) == ranking_expected(b->ranking));
    for (size_t i = 0; i < stored; i++) {
        const Kept *x = &a->ranking->pairs[i], *y = &b->ranking->pairs[i];
        assert_true(x->a == y->a && x->b == y->b && x->direction == y->direction);
    }
}

TEST(every_kernel_and_thread_count_gives_the_same_bytes) {
    Random random = random_stream(3, 0);
    for (PairMethod method = SIG; method < PAIR_METHOD_COUNT; method++) {
        size_t stored = 0;
        for (size_t shape = 1 + method % 2; shape < G_N_ELEMENTS(shapes); shape += 2) {
            g_auto(Staged) study = awkward_study(shape, &random);
            PairJob job = {method, {7, 39, 10, 0.1, 150}, shape == 3, .threads = 1};
            g_auto(Found) first = run_pairs(&study, job);
            stored += first.ranking->stored;
            for (size_t k = 0; (job.kernel = kernel_at(k)); k++) {
                job.threads = 2 + (int)k;
                g_auto(Found) other = run_pairs(&study, job);
                assert_same_bytes(&first, &other);
            }
        }
        assert_true(stored > 20);
    }
}

TEST(kernels_are_found_by_name) {
    g_autoptr(GError) error = nullptr;
    assert_string_equal(kernel_name(kernel_find("plain", nullptr)), "plain");
    assert_ptr_equal(kernel_find("", nullptr), kernel_best());
    assert_null(kernel_find("mmx", &error));
    assert_contains(error->message, "\"plain\"");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(screens_lose_no_pair),
        cmocka_unit_test(screens_of_floats_lose_no_pair),
        cmocka_unit_test(the_screen_stays_tight_in_stages_of_thousands),
        cmocka_unit_test(a_sieve_stays_below_the_curve_of_every_cut_in_its_range),
        cmocka_unit_test(exact_values_match_plain_arithmetic),
        cmocka_unit_test(every_kernel_and_thread_count_gives_the_same_bytes),
        cmocka_unit_test(kernels_are_found_by_name),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
