#include "server/methods/bsm.h"

#include "core/bsm/bsm.h"
#include "server/methods/run.h"

static const Parameter bsm_parameters[] = {
    {"t", PARAMETER_NUMBER, "The quantile that divides on from off; by default it is fitted.",
     nullptr, 0, 1},
    {"u", PARAMETER_NUMBER,
     "How many standard deviations on either side of t are uncertain; by default it is fitted.",
     nullptr, 0, 3},
    {"mp", PARAMETER_NUMBER,
     "The share of a stage's samples that must agree on its state; by default it is fitted.",
     nullptr, 0.5, 1},
    {"permutations", PARAMETER_INTEGER, "How many times the stage labels are shuffled.", "1000", 10,
     1e6},
    {"uniformize", PARAMETER_BOOLEAN,
     "Replace each value by its quantile within its sample. Turn it off only for values between 0 "
     "and 1, such as methylation.",
     "true"},
    {},
};

#define PROFILE_COLUMN                                                                             \
    {"profile", COLUMN_PROFILE, "The state in each stage: 1 on, -1 off, 0 undecided."}
#define CLASS_COLUMN                                                                               \
    {"class", COLUMN_TEXT,                                                                         \
     "oncogene-like (off, then on), suppressor-like (on, then off), transient or none. It "        \
     "describes the profile, not the gene's function."}
#define P_COLUMN {"p", COLUMN_NUMBER, "The share of genes with this profile on shuffled labels."}
#define EXPECTED_COLUMN {"expected", COLUMN_NUMBER, "How many genes chance gives this profile."}
#define Q_COLUMN                                                                                   \
    {"q", COLUMN_NUMBER, "The false discovery rate among genes whose profile is at least as rare."}
#define FIT_COLUMNS                                                                                \
    {"t", COLUMN_NUMBER, "The quantile that divides on from off."},                                \
        {"u", COLUMN_NUMBER, "The uncertain zone on either side of t, in standard deviations."},   \
        {"mp", COLUMN_NUMBER, "The share of a stage's samples that must agree."},                  \
        {"nf", COLUMN_NUMBER, "Genes with a decided stage, less those that chance accounts for."}

static const ResultTable genes_table = {
    "genes",
    "bsm_genes",
    "Each gene's profile, the most significant first.",
    (const Column[]){
        {"gene", COLUMN_GENE, "The row's id."},
        {"symbol", COLUMN_SYMBOL, "The gene's symbol."},
        PROFILE_COLUMN,
        CLASS_COLUMN,
        {"onset", COLUMN_TEXT, "The first stage that shows the changed state."},
        {"transitions", COLUMN_INTEGER, "How often the state changes between on and off."},
        P_COLUMN,
        EXPECTED_COLUMN,
        Q_COLUMN,
        {"switch_score", COLUMN_NUMBER, "High when one stage is clearly on and one clearly off."},
        {"switch_q", COLUMN_NUMBER, "The false discovery rate among genes that score as high."},
        {},
    },
    .significant_only = true,
};

static const ResultTable profiles_table = {
    "profiles",
    "bsm_profiles",
    "The profiles that occur, the most significant first.",
    (const Column[]){
        PROFILE_COLUMN,
        CLASS_COLUMN,
        {"count", COLUMN_INTEGER, "How many genes have it."},
        EXPECTED_COLUMN,
        P_COLUMN,
        Q_COLUMN,
        {},
    },
};

static const ResultTable grid_table = {
    "grid",
    "bsm_grid",
    "The values of t, u and mp that were tried. The highest nf was chosen.",
    (const Column[]){FIT_COLUMNS, {}},
};

static const Column summary[] = {
    FIT_COLUMNS,
    {"genes_tested", COLUMN_INTEGER, "The genes that were detected, and so tested."},
    {"significant", COLUMN_INTEGER, "Genes whose states depend on the stage: q is at most fdr."},
    {"significant_switches", COLUMN_INTEGER, "Genes with a class whose switch_q is at most fdr."},
    {"scale", COLUMN_TEXT, "What the uploaded values were taken to be."},
    {"sd", COLUMN_NUMBER, "The standard deviation of all quantiles."},
    {"on_cutoff", COLUMN_NUMBER, "A sample is on above this quantile."},
    {"off_cutoff", COLUMN_NUMBER, "A sample is off below this quantile."},
    {},
};

static BsmOptions bsm_options(const Run *run) {
    return (BsmOptions){.t = run_number(run, "t"),
                        .u = run_number(run, "u"),
                        .mp = run_number(run, "mp"),
                        .permutations = run_count(run, "permutations"),
                        .seed = run_count(run, "seed"),
                        .uniformize = run_flag(run, "uniformize"),
                        .kernel = run_kernel(run)};
}

static bool plan_bsm(Run *run, Estimate *estimate, GError **error) {
    BsmOptions options = bsm_options(run);
    Preparation preparation = run_preparation(run);
    double genes = (double)run->gene_count, samples = (double)run->design->sample_count;
    double words = (double)run->design->stage_count * (1 + ceil(samples / 64));
    estimate->seconds =
        1e-9 * genes * (2500 + 30 * samples + 0.25 * words * (double)options.permutations);
    estimate->bytes = genes * (8.25 * samples + 400);

    /* With the defaults only a tiny matrix can fail, so a larger one is not read twice. */
    bool may_fail = !options.uniformize || preparation.scale != SCALE_AUTO ||
                    preparation.min_cpm > 1 || run->gene_count <= 1000;
    if (!may_fail || !run_is_small(run))
        return true;
    g_autoptr(Matrix) matrix = run_matrix(run, error);
    return matrix &&
           prepare_detected(matrix, run->design, &preparation, (Task){}, nullptr, error) &&
           bsm_check(matrix, &options, error);
}

static void add_rows(Run *run, const Matrix *matrix, const BsmResult *result) {
    for (size_t i = 0; i < result->gene_count; i++) {
        const BsmGene *found = &result->genes[i];
        const BsmProfile *profile = found->profile;
        const Gene *gene = &matrix->genes[found->row];
        ProfileShape shape = profile->shape;
        run_add_row(run, &genes_table, text_cell(gene->name), text_cell(gene->symbol),
                    text_cell(profile->text), text_cell(profile_class_name(shape.class)),
                    text_cell(shape.transitions ? run->design->stage_names[shape.onset] : nullptr),
                    number_cell((double)shape.transitions), number_cell(profile->p),
                    number_cell(profile->expected), number_cell(profile->q),
                    number_cell(found->switch_score), number_cell(found->switch_q));
    }
    for (size_t i = 0; i < result->profile_count; i++) {
        const BsmProfile *profile = &result->profiles[i];
        run_add_row(run, &profiles_table, text_cell(profile->text),
                    text_cell(profile_class_name(profile->shape.class)),
                    number_cell((double)profile->count), number_cell(profile->expected),
                    number_cell(profile->p), number_cell(profile->q));
    }
    for (size_t i = 0; i < result->fit.grid_size; i++) {
        const GridPoint *point = &result->fit.grid[i];
        run_add_row(run, &grid_table, number_cell(point->t), number_cell(point->u),
                    number_cell(point->mp), number_cell(point->nf));
    }
}

static void summarize(Run *run, const BsmResult *result) {
    double fdr = run_number(run, "fdr"), significant = 0, switches = 0;
    for (size_t i = 0; i < result->gene_count; i++) {
        const BsmGene *gene = &result->genes[i];
        significant += gene->profile->q <= fdr;
        switches += gene->profile->shape.class != CLASS_NONE && gene->switch_q <= fdr;
    }
    const BsmFit *fit = &result->fit;
    run_summarize(run, "t", number_cell(fit->best.t));
    run_summarize(run, "u", number_cell(fit->best.u));
    run_summarize(run, "mp", number_cell(fit->best.mp));
    run_summarize(run, "nf", number_cell(fit->best.nf));
    run_summarize(run, "genes_tested", number_cell((double)result->gene_count));
    run_summarize(run, "significant", number_cell(significant));
    run_summarize(run, "significant_switches", number_cell(switches));
    run_summarize(run, "sd", number_cell(fit->sd));
    run_summarize(run, "on_cutoff", number_cell(fit->on_cutoff));
    run_summarize(run, "off_cutoff", number_cell(fit->off_cutoff));
}

static bool run_bsm(Run *run, GError **error) {
    BsmOptions options = bsm_options(run);
    Preparation preparation = run_preparation(run);
    double shuffling = (double)options.permutations / 2000, whole = 1.5 + shuffling;
    double read = 0.25 / whole, computed = 1 - 0.5 / whole;
    Task reading = task_phase(run->task, "preparing", 0, read);
    g_autoptr(Matrix) matrix = run_matrix(run, error);
    if (!matrix || !prepare_detected(matrix, run->design, &preparation, task_part(reading, 0.6, 1),
                                     run->report, error))
        return false;
    g_autoptr(BsmResult) result = bsm_run(matrix, run->design, &options,
                                          task_part(run->task, read, computed), run->report, error);
    if (!result)
        return false;
    task_phase(run->task, "storing", computed, 1);
    add_rows(run, matrix, result);
    summarize(run, result);
    run_summarize_preparation(run, &preparation);
    return true;
}

static bool rank_bsm(const Run *job, Matrix *matrix, const Design *design, Task task, size_t *order,
                     GError **error) {
    BsmOptions options = bsm_options(job);
    Preparation preparation = run_preparation(job);
    if (!prepare_detected(matrix, design, &preparation, task_part(task, 0, 0.1), nullptr, error))
        return false;
    g_autoptr(BsmResult) result =
        bsm_run(matrix, design, &options, task_part(task, 0.1, 1), nullptr, error);
    for (size_t i = 0; result && i < result->gene_count; i++)
        order[i] = result->genes[i].row;
    return result;
}

const Method bsm_method = {
    .name = "bsm",
    .title = "Switching genes (BSM)",
    .help = "Which genes switch on or off, and at which stage?",
    .citation = "Martinez and Trevino 2013, Theor Biol Med Model 10:37",
    .min_stages = 2,
    .max_stages = MAX_STAGES,
    .min_stage_size = 2,
    .parameters = GROUPS(stage_parameters, bsm_parameters, seed_parameters),
    .summary = summary,
    .tables = TABLES(&genes_table, &profiles_table, &grid_table),
    .plan = plan_bsm,
    .run = run_bsm,
    .rank_genes = rank_bsm,
};
