/* What the descriptors of the pair methods share, and what other methods read of their jobs. */
#pragma once

#include "core/pairs/search.h"
#include "server/methods/run.h"

/* controls, alpha, covariates, max_missing, collapse, top_variable and max_pairs. */
extern const Parameter pair_parameters[];
extern const Parameter permutation_parameters[], correlation_parameters[];

#define PAIR_METHODS "sig", "fisher", "ecf", "daga"
#define PAIR_STAGES .min_stages = 2, .max_stages = 2, .min_stage_size = MIN_PAIR_SAMPLES

/* Every table `pairs` begins with these, and has `score` and `q`. */
#define PAIR_GENE_COLUMNS                                                                          \
    {"gene_a", COLUMN_GENE, "The pair's earlier row of the file."},                                \
        {"gene_b", COLUMN_GENE, "Its later row."},                                                 \
        {"symbol_a", COLUMN_SYMBOL, "The first gene's symbol."},                                   \
        {"symbol_b", COLUMN_SYMBOL, "The second gene's symbol."}
#define PAIR_CORRELATION_COLUMNS                                                                   \
    {"r_early", COLUMN_NUMBER, "The pair's correlation in the early stage."},                      \
        {"r_late", COLUMN_NUMBER, "Its correlation in the late stage."}
#define PAIR_RANK_COLUMNS                                                                          \
    {"score", COLUMN_NUMBER, "The statistic over the bar that it had to pass: above 1."},          \
        {"q", COLUMN_NUMBER, "The share of false pairs to expect among those that score as high."}

extern const Column pair_summary[];
extern const ResultTable hubs_table;

/* A pair job's genes and values. */
typedef struct {
    Matrix *matrix; /* prepared; for its genes' names */
    Preparation preparation;
    PairData *data;
    Task task; /* what is left of the job for the search */
} PairInput;

void pair_input_clear(PairInput *input);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(PairInput, pair_input_clear)

/* Prepares the values as `job` asks: either `run` itself, or the earlier job that it builds on. */
bool pair_input_read(Run *run, const Run *job, PairInput *input, GError **error);
/* For a method without these parameters: Pearson's correlation, and no permutations. */
Correlation pair_correlation(const Run *job);
SearchOptions pair_search_options(const Run *job);

/* For `plan`. `permutations` set the bars, and `kept_share` of all pairs are expected to pass. */
bool pair_plan(Run *run, size_t permutations, double kept_share, Estimate *estimate,
               GError **error);
/* The cost of `work`, once its sizes are set to those of `job`. */
Estimate pair_estimate(const Run *run, const Run *job, Workload work);

/* Stores the summary, the notes and the table `hubs`. */
void pair_report(Run *run, const PairInput *input, const Found *found);

#define pair_gene_cells(matrix, kept)                                                              \
    text_cell((matrix)->genes[(kept)->a].name), text_cell((matrix)->genes[(kept)->b].name),        \
        text_cell((matrix)->genes[(kept)->a].symbol), text_cell((matrix)->genes[(kept)->b].symbol)
