/* Chooses t, u and mp: the point of the grid that decides the most stages beyond chance.
 *
 * The whole grid takes one pass over the matrix. Its cut-offs divide [0, 1] into bins, and a
 * stage's histogram over those bins gives its samples on and off at every point. */
#include <gsl/gsl_randist.h>

#include "core/bsm/steps.h"
#include "core/stats/ranks.h"

enum { MAX_AXIS = 5, MAX_BANDS = MAX_AXIS * MAX_AXIS, MAX_CUTS = SIDES * MAX_BANDS };
enum { MAX_SHARES = MAX_GRID_POINTS / MAX_BANDS, SLOTS = 4096 };
/* The bands rounded up to whole vectors. */
enum { LANES = 32 };

typedef struct {
    size_t count;
    double values[MAX_AXIS];
} Axis;

/* By point and number of decided stages: how many genes. */
typedef size_t Histogram[MAX_GRID_POINTS][MAX_STAGES + 1];

/* A band is one pair of t and u. A value's bin is the number of cuts below it. */
typedef struct {
    const Matrix *matrix;
    const Design *design;
    size_t band_count, share_count;
    double cuts[MAX_CUTS + 1];
    uint8_t cut_of[MAX_BANDS][SIDES];
    uint8_t first_bin[SLOTS + 1]; /* the bin of slot / SLOTS */
    int32_t needed[MAX_STAGES][MAX_SHARES];
    Histogram *histograms; /* by worker */
} Search;

typedef struct {
    double count, sum, squares;
} Moments;

typedef struct {
    const Matrix *matrix;
    Moments *rows;
} Survey;

static void measure_row(void *context, size_t row, [[maybe_unused]] int worker) {
    const Survey *survey = context;
    const double *values = matrix_row(survey->matrix, row);
    Moments moments = {};
    for (size_t s = 0; s < survey->matrix->sample_count; s++) {
        double offset = values[s] - 0.5;
        if (isnan(offset))
            continue;
        moments.count++;
        moments.sum += offset;
        moments.squares += offset * offset;
    }
    survey->rows[row] = moments;
}

static bool find_sd(const Matrix *matrix, Task task, double *sd, GError **error) {
    g_autofree Moments *rows = g_new(Moments, matrix->gene_count);
    if (!for_each_row(matrix, task, measure_row, &(Survey){matrix, rows}, error))
        return false;
    Moments all = {};
    for (size_t g = 0; g < matrix->gene_count; g++) {
        all.count += rows[g].count;
        all.sum += rows[g].sum;
        all.squares += rows[g].squares;
    }
    if (all.count == 0)
        return fail(error, ERROR_INVALID, "Every value of the job's samples is missing.");
    *sd = sqrt(fmax(0, all.squares / all.count - pow(all.sum / all.count, 2)));
    return true;
}

static Axis axis_for(double given, Axis whole) {
    return isnan(given) ? whole : (Axis){1, {given}};
}

/* Returns the number of points for each band. */
static size_t lay_out_grid(const BsmOptions *options, BsmFit *fit) {
    Axis t = axis_for(options->t, (Axis){5, {0.3, 0.4, 0.5, 0.6, 0.7}});
    Axis u = axis_for(options->u, (Axis){5, {0, 0.25, 0.5, 0.75, 1}});
    Axis mp = axis_for(options->mp, (Axis){4, {0.5, 0.6, 0.7, 0.8}});
    fit->grid_size = t.count * u.count * mp.count;
    for (size_t i = 0; i < fit->grid_size; i++)
        fit->grid[i] = (GridPoint){t.values[i / mp.count / u.count],
                                   u.values[i / mp.count % u.count], mp.values[i % mp.count]};
    return mp.count;
}

static double cutoff(const GridPoint *point, double sd, Side side) {
    return side == ON ? point->t + point->u * sd : point->t - point->u * sd;
}

static void lay_out_bins(const BsmFit *fit, Search *search) {
    double cuts[MAX_BANDS][SIDES] = {};
    for (size_t band = 0; band < search->band_count; band++) {
        const GridPoint *point = &fit->grid[band * search->share_count];
        cuts[band][ON] = cutoff(point, fit->sd, ON);
        /* Below a cut-off is the same as not above the number before it. */
        cuts[band][OFF] = nextafter(cutoff(point, fit->sd, OFF), -INFINITY);
    }
    Ranked sorted[2 * MAX_CUTS];
    size_t count = sort_present((const double *)cuts, SIDES * search->band_count, sorted);
    for (size_t i = 0; i < count; i++) {
        search->cuts[i] = sorted[i].value;
        search->cut_of[sorted[i].index / SIDES][sorted[i].index % SIDES] = (uint8_t)i;
    }
    search->cuts[count] = INFINITY;
    for (size_t slot = 0, bin = 0; slot <= SLOTS; slot++) {
        while ((double)slot / SLOTS > search->cuts[bin])
            bin++;
        search->first_bin[slot] = (uint8_t)bin;
    }
}

/* Adds one to `decided` at each point where this stage of a gene is on or off. */
static void judge_stage(const Search *search, const double *row, size_t stage,
                        int32_t decided[MAX_SHARES][LANES]) {
    int32_t up_to[MAX_CUTS + 1] = {}, present = 0, on[LANES] = {}, off[LANES] = {};
    const size_t *starts = search->design->stage_starts;
    for (size_t s = starts[stage]; s < starts[stage + 1]; s++) {
        if (isnan(row[s]))
            continue;
        size_t bin = search->first_bin[(int)(row[s] * SLOTS)];
        while (row[s] > search->cuts[bin])
            bin++;
        up_to[bin]++;
    }
    for (size_t bin = 0; bin <= SIDES * search->band_count; bin++)
        up_to[bin] = present += up_to[bin];
    for (size_t band = 0; band < search->band_count; band++) {
        on[band] = present - up_to[search->cut_of[band][ON]];
        off[band] = up_to[search->cut_of[band][OFF]];
    }
    for (size_t share = 0; share < search->share_count; share++) {
        int32_t needed = search->needed[stage][share];
        for (size_t band = 0; band < LANES; band++)
            decided[share][band] += (on[band] >= needed) != (off[band] >= needed);
    }
}

static void search_row(void *context, size_t row, int worker) {
    const Search *search = context;
    int32_t decided[MAX_SHARES][LANES] = {};
    for (size_t k = 0; k < search->design->stage_count; k++)
        judge_stage(search, matrix_row(search->matrix, row), k, decided);
    size_t (*point)[MAX_STAGES + 1] = search->histograms[worker];
    for (size_t band = 0, bands = search->band_count; band < bands; band++)
        for (size_t share = 0, shares = search->share_count; share < shares; share++)
            (*point++)[decided[share][band]]++;
}

static double binomial_tail(size_t from, size_t trials, double chance) {
    double tail = 0;
    for (size_t hits = from; hits <= trials; hits++)
        tail += gsl_ran_binomial_pdf((unsigned)hits, chance, (unsigned)trials);
    return tail;
}

/* That a stage of uniform random values is on or off, but not both. */
static double chance_decided(const GridPoint *point, size_t size) {
    double on = CLAMP(1 - point->t - point->u / sqrt(12), 0, 1);
    double off = CLAMP(point->t - point->u / sqrt(12), 0, 1);
    size_t needed = samples_needed(point->mp, size);
    double both = 2 * needed == size && on < 1
                      ? gsl_ran_binomial_pdf((unsigned)needed, on, (unsigned)size) *
                            pow(off / (1 - on), (double)needed)
                      : 0;
    return binomial_tail(needed, size, on) + binomial_tail(needed, size, off) - 2 * both;
}

/* NF: the genes with decided stages, less the share of them that random values account for. */
static double non_false_genes(const GridPoint *point, const size_t *observed, const Design *design,
                              size_t gene_count) {
    double expected[MAX_STAGES + 1] = {(double)gene_count};
    for (size_t k = 0; k < design->stage_count; k++) {
        double chance = chance_decided(point, design->stage_sizes[k]);
        for (size_t j = k + 1; j > 0; j--)
            expected[j] = expected[j] * (1 - chance) + expected[j - 1] * chance;
        expected[0] *= 1 - chance;
    }
    double nf = 0, expected_tail = 0, observed_tail = 0;
    for (size_t j = design->stage_count; j > 0; j--) {
        expected_tail += expected[j];
        observed_tail += (double)observed[j];
        nf += (1 - fmin(1, expected_tail / fmax(1, observed_tail))) * (double)observed[j];
    }
    return nf;
}

static void choose_best(const Search *search, int workers, BsmFit *fit) {
    for (size_t i = 0; i < fit->grid_size; i++) {
        size_t observed[MAX_STAGES + 1] = {};
        for (int worker = 0; worker < workers; worker++)
            for (size_t j = 0; j <= MAX_STAGES; j++)
                observed[j] += search->histograms[worker][i][j];
        GridPoint *point = &fit->grid[i];
        point->nf = non_false_genes(point, observed, search->design, search->matrix->gene_count);
        /* Rounding must not put a later point ahead of its equal. */
        if (i == 0 || point->nf > fit->best.nf * (1 + 1e-12))
            fit->best = *point;
    }
    fit->on_cutoff = cutoff(&fit->best, fit->sd, ON);
    fit->off_cutoff = cutoff(&fit->best, fit->sd, OFF);
}

bool fit_parameters(const Matrix *matrix, const Design *design, const BsmOptions *options,
                    Task task, BsmFit *fit, GError **error) {
    if (!find_sd(matrix, task_part(task, 0, 0.2), &fit->sd, error))
        return false;
    g_autofree Histogram *histograms = g_malloc0_n((size_t)task_threads(task), sizeof(Histogram));
    Search search = {matrix, design, .share_count = lay_out_grid(options, fit),
                     .histograms = histograms};
    search.band_count = fit->grid_size / search.share_count;
    lay_out_bins(fit, &search);
    for (size_t k = 0; k < design->stage_count; k++)
        for (size_t share = 0; share < search.share_count; share++)
            search.needed[k][share] =
                (int32_t)samples_needed(fit->grid[share].mp, design->stage_sizes[k]);
    if (!for_each_row(matrix, task_part(task, 0.2, 1), search_row, &search, error))
        return false;
    choose_best(&search, task_threads(task), fit);
    return true;
}
