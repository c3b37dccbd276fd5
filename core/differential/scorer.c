#include "core/differential/scorer.h"

#include <math.h>
#include <string.h>

#include "core/base/memory.h"
#include "core/differential/statistics.h"
#include "core/differential/transform.h"

/* COPA's other percentiles, the 75th and 90th, can never be the highest. */
static const double COPA_PERCENTILE = 0.95;

typedef struct {
    Scorer *scorer;
    const Matrix *matrix;
} Loading;

/* `rows` has the tile's genes one after the other. */
static void store_tile(Scorer *scorer, size_t tile, const double *rows) {
    size_t samples = scorer->design->sample_count, start = tile * TILE * samples;
    double *restrict values = scorer->values + start;
    double counts[TILE] = {}, squares[TILE] = {};
    for (size_t p = 0; p < samples; p++)
        for (size_t gene = 0; gene < TILE; gene++) {
            double value = rows[gene * samples + p], known = isnan(value) ? 0 : value;
            values[p * TILE + gene] = known;
            counts[gene] += isnan(value) ? 0 : 1;
            squares[gene] += known * known;
        }
    for (size_t gene = 0; gene < TILE; gene++) {
        scorer->counts[tile * TILE + gene] = (size_t)counts[gene];
        scorer->total_squares[tile * TILE + gene] = squares[gene];
    }
    for (size_t cell = 0; scorer->present && cell < TILE * samples; cell++)
        scorer->present[start + cell] = !isnan(rows[cell % TILE * samples + cell / TILE]);
}

static void store_sorted(Scorer *scorer, size_t gene, const double *values, Ranked *sorted) {
    size_t samples = scorer->design->sample_count, cell = gene * samples;
    scorer->counts[gene] = sort_present(values, samples, sorted);
    for (size_t i = scorer->counts[gene]; i-- > 0; cell++) {
        scorer->values[cell] = sorted[i].value;
        scorer->positions[cell] = (uint32_t)sorted[i].index;
    }
    for (size_t p = 0; p < samples; p++)
        if (isnan(values[p]))
            scorer->positions[cell++] = (uint32_t)p;
}

static void load_tile(void *context, size_t tile, [[maybe_unused]] int worker) {
    const Loading *loading = context;
    Scorer *scorer = loading->scorer;
    size_t samples = scorer->design->sample_count;
    g_autofree double *rows = g_new0(double, TILE *samples);
    g_autofree Ranked *sorted = g_new(Ranked, 2 * samples);
    for (size_t gene = tile * TILE; gene < (tile + 1) * TILE; gene++) {
        double *values = rows + gene % TILE * samples;
        if (gene < scorer->gene_count)
            memcpy(values, matrix_row(loading->matrix, gene), samples * sizeof(double));
        if (gene >= scorer->gene_count ||
            !transform_gene(scorer->test, scorer->design, values, sorted))
            for (size_t p = 0; p < samples; p++)
                values[p] = NAN;
        else if (scorer->test == TEST_COPA)
            store_sorted(scorer, gene, values, sorted);
    }
    if (scorer->test != TEST_COPA)
        store_tile(scorer, tile, rows);
}

Scorer *scorer_new(const Matrix *matrix, const Design *design, DifferentialTest test, Task task,
                   GError **error) {
    g_autoptr(Scorer) scorer = g_new(Scorer, 1);
    size_t tiles = (matrix->gene_count + TILE - 1) / TILE;
    size_t cells = tiles * TILE * design->sample_count;
    *scorer = (Scorer){.test = test,
                       .design = design,
                       .gene_count = matrix->gene_count,
                       .tile_count = tiles,
                       .unshuffled = g_new(size_t, design->sample_count),
                       .counts = g_new0(size_t, tiles *TILE),
                       .total_squares = g_new0(double, tiles *TILE)};
    for (size_t p = 0; p < design->sample_count; p++)
        scorer->unshuffled[p] = p;
    if (test == TEST_COPA)
        scorer->positions = try_new(uint32_t, cells, error);
    else if (matrix_has_missing(matrix))
        scorer->present = try_new(double, cells, error);
    scorer->values = try_new(double, cells, error);
    if (!scorer->values || !parallel_for(task, tiles, load_tile, &(Loading){scorer, matrix}, error))
        return nullptr;
    return g_steal_pointer(&scorer);
}

void scorer_free(Scorer *scorer) {
    if (!scorer)
        return;
    g_free(scorer->unshuffled);
    g_free(scorer->counts);
    g_free(scorer->total_squares);
    g_free(scorer->values);
    g_free(scorer->present);
    g_free(scorer->positions);
    g_free(scorer);
}

/* Unrolled, so that the running sums stay in vector registers. */
static inline void sum_rows(const double *tile, const size_t *rows, size_t count, bool squared,
                            double *result) {
    double sums[TILE] = {};
    for (size_t i = 0; i < count; i++) {
        const double *row = tile + rows[i] * TILE;
        UNROLLED for (size_t gene = 0; gene < TILE; gene++) {
            sums[gene] += squared ? row[gene] * row[gene] : row[gene];
        }
    }
    memcpy(result, sums, sizeof sums);
}

void scorer_moments(const Scorer *scorer, size_t tile, const size_t *order, Moments *moments) {
    const Design *design = scorer->design;
    size_t start = tile * TILE * design->sample_count;
    bool complete = true;
    for (size_t gene = 0; gene < TILE; gene++) {
        moments[gene].stage_count = design->stage_count;
        moments[gene].count = (double)scorer->counts[tile * TILE + gene];
        moments[gene].total_squares = scorer->total_squares[tile * TILE + gene];
        complete &= !scorer->present || scorer->counts[tile * TILE + gene] == design->sample_count;
    }
    for (size_t stage = 0; stage < design->stage_count; stage++) {
        const size_t *rows = order + design->stage_starts[stage];
        size_t size = design->stage_sizes[stage];
        double sums[TILE], counts[TILE];
        sum_rows(scorer->values + start, rows, size, false, sums);
        if (!complete)
            sum_rows(scorer->present + start, rows, size, false, counts);
        for (size_t gene = 0; gene < TILE; gene++) {
            moments[gene].sums[stage] = sums[gene];
            moments[gene].counts[stage] = complete ? (double)size : counts[gene];
        }
        if (scorer->test != TEST_T)
            continue;
        sum_rows(scorer->values + start, rows, size, true, sums);
        for (size_t gene = 0; gene < TILE; gene++)
            moments[gene].squares[stage] = sums[gene];
    }
}

/* A stage's percentile lies `weight` of the way from its value number `depth`, counted down from
 * its highest, to the next. */
typedef struct {
    size_t depth;
    double weight;
} Percentile;

static Percentile percentile_among(size_t count) {
    double place = (1 - COPA_PERCENTILE) * (double)(count - (count > 0));
    return (Percentile){(size_t)place, place - floor(place)};
}

static double copa_of(const Scorer *scorer, size_t gene, const uint8_t *stages,
                      const Percentile *percentiles) {
    size_t samples = scorer->design->sample_count, present = scorer->counts[gene];
    const double *values = scorer->values + gene * samples;
    const uint32_t *positions = scorer->positions + gene * samples;
    Percentile own[MAX_STAGES];
    if (present == 0)
        return NAN;
    if (present < samples) {
        size_t sizes[MAX_STAGES];
        memcpy(sizes, scorer->design->stage_sizes, sizeof sizes);
        for (size_t i = present; i < samples; i++)
            sizes[stages[positions[i]]]--;
        for (size_t stage = 0; stage < scorer->design->stage_count; stage++)
            own[stage] = percentile_among(sizes[stage]);
        percentiles = own;
    }
    uint32_t seen[MAX_STAGES] = {};
    double highest = -INFINITY;
    for (size_t i = 0; i < present && values[i] > highest; i++) {
        uint8_t stage = stages[positions[i]];
        if (seen[stage]++ != percentiles[stage].depth)
            continue;
        double percentile = values[i];
        if (percentiles[stage].weight > 0) {
            size_t next = i + 1;
            while (stages[positions[next]] != stage)
                next++;
            percentile += percentiles[stage].weight * (values[next] - values[i]);
        }
        highest = MAX(highest, percentile);
    }
    return highest;
}

static void run_copa(const Scorer *scorer, const size_t *orders, size_t shuffle_count,
                     double *statistics) {
    const Design *design = scorer->design;
    size_t samples = design->sample_count;
    g_autofree uint8_t *stages = g_new(uint8_t, shuffle_count *samples);
    Percentile percentiles[MAX_STAGES];
    for (size_t stage = 0; stage < design->stage_count; stage++)
        percentiles[stage] = percentile_among(design->stage_sizes[stage]);
    for (size_t shuffle = 0; shuffle < shuffle_count; shuffle++)
        for (size_t p = 0, start = shuffle * samples; p < samples; p++)
            stages[start + orders[start + p]] = (uint8_t)design_stage_of(design, p);
    for (size_t gene = 0; gene < scorer->gene_count; gene++)
        for (size_t shuffle = 0; shuffle < shuffle_count; shuffle++)
            statistics[shuffle * scorer->gene_count + gene] =
                copa_of(scorer, gene, stages + shuffle * samples, percentiles);
}

void scorer_run(const Scorer *scorer, const size_t *orders, size_t shuffle_count,
                double *statistics) {
    if (scorer->test == TEST_COPA) {
        run_copa(scorer, orders, shuffle_count, statistics);
        return;
    }
    Moments moments[TILE];
    for (size_t tile = 0; tile < scorer->tile_count; tile++) {
        size_t first = tile * TILE, genes = MIN(TILE, scorer->gene_count - first);
        for (size_t shuffle = 0; shuffle < shuffle_count; shuffle++) {
            scorer_moments(scorer, tile, orders + shuffle * scorer->design->sample_count, moments);
            for (size_t gene = 0; gene < genes; gene++)
                statistics[shuffle * scorer->gene_count + first + gene] =
                    statistic_of(scorer, &moments[gene]);
        }
    }
}
