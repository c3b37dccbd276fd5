#include "core/survival/survival.h"

#include "core/base/text.h"
#include "server/json.h"
#include "server/methods/survival_input.h"

static const Parameter survival_parameters[] = {
    {"job", PARAMETER_JOB,
     "The job whose genes form the signature. It may belong to another data set: genes then match "
     "by symbol.",
     .choices = NAMES(GENE_METHODS), .basic = true, .any_dataset = true},
    TOP_PARAMETER,
    {"genes", PARAMETER_NAMES, "In place of a job: the signature's row ids or symbols.",
     .basic = true},
    {"time_column", PARAMETER_COLUMN, "The time to the event, or to the last follow-up.",
     .required = true, .basic = true},
    {"event_column", PARAMETER_COLUMN, "Whether the event happened, such as 1/0 or Dead/Alive.",
     .required = true, .basic = true},
    {"event_values", PARAMETER_NAMES,
     "The values that mean an event, where the column's spelling leaves doubt."},
    {"covariates", PARAMETER_COLUMNS,
     "Columns such as stage or age. The risk score is then what the genes add to them.",
     .basic = true},
    PATIENT_PARAMETER,
    {"penalty", PARAMETER_NUMBER,
     "The ridge penalty. By default none with 10 events a gene, else chosen by cross-validation.",
     nullptr, 0, 1e9},
    {"permutations", PARAMETER_INTEGER,
     "The most shuffles of the outcomes to make for the log-rank p-value.", "1000", 1, 1e6},
    {"where", PARAMETER_WHERE, "Use only patients that have one of these values in each column."},
    {"exclude_samples", PARAMETER_NAMES, "Samples to leave out, by name."},
    {"scale", PARAMETER_CHOICE, "What the values are: linear, log2(x + 1) of such, or other.",
     "\"auto\"", .choices = NAMES("auto", "linear", "log2_plus_1", "other")},
    {},
};

static const ResultTable coefficients_table = {
    "coefficients",
    "survival_coefficients",
    "The Cox model fitted on all patients.",
    (const Column[]){
        {"gene", COLUMN_GENE, "The row's id."},
        {"symbol", COLUMN_SYMBOL, "Its symbol."},
        {"coefficient", COLUMN_NUMBER,
         "The log hazard ratio for one unit of its normalised value."},
        {},
    },
};

static const ResultTable curves_table = {
    "curves",
    "survival_curves",
    "Each risk group's Kaplan-Meier curve: its start, and every time at which a patient leaves it.",
    (const Column[]){
        {"group", COLUMN_TEXT, "low or high risk."},
        {"time", COLUMN_NUMBER, "In the unit of the time column."},
        {"survival", COLUMN_NUMBER, "The share without an event up to and including this time."},
        {"at_risk", COLUMN_INTEGER, "The patients followed until at least this time."},
        {"events", COLUMN_INTEGER, "Those with an event at this time."},
        {"censored", COLUMN_INTEGER, "Those last seen without one at this time."},
        {"lower", COLUMN_NUMBER, "The lower 95% confidence limit of survival."},
        {"upper", COLUMN_NUMBER, "The upper limit."},
        {},
    },
};

static const ResultTable risks_table = {
    "risks",
    "survival_risks",
    "Each patient's score from the model that was fitted without them, by time.",
    (const Column[]){
        {"sample", COLUMN_TEXT, "The sample's name."},
        {"score", COLUMN_NUMBER, "The risk score, in standard deviations."},
        {"group", COLUMN_TEXT, "high above the median score, else low."},
        {"time", COLUMN_NUMBER, "The time to the event, or to the last follow-up."},
        {"event", COLUMN_INTEGER, "1 for an event, 0 for a censored time."},
        {},
    },
};

static const Column survival_summary[] = {
    {"logrank_p", COLUMN_NUMBER,
     "The chance that shuffled outcomes make the high-risk group fare as badly."},
    {"concordance", COLUMN_NUMBER,
     "The share of pairs of patients whose scores order their outcomes rightly; 0.5 is chance."},
    {"hazard_ratio", COLUMN_NUMBER, "Of the high-risk group against the low."},
    {"logrank_chi_square", COLUMN_NUMBER, "The log-rank statistic of the two groups."},
    {"shuffles", COLUMN_INTEGER, "The shuffles that the log-rank p-value rests on."},
    {"patients", COLUMN_INTEGER, "The patients with an outcome."},
    {"events", COLUMN_INTEGER, "Those with an event."},
    {"genes", COLUMN_INTEGER, "The rows in the signature."},
    {"penalty", COLUMN_NUMBER, "The ridge penalty of the model fitted on all patients."},
    {"scale", COLUMN_TEXT, "The scale that the values were taken to have."},
    {"normalize", COLUMN_TEXT, "The normalisation that was applied."},
    {},
};

static bool plan_survival(Run *run, Estimate *estimate, GError **error) {
    if (run_has(run, "job") == (json_array_size(member(run->parameters, "genes")) > 0))
        return fail_field(error, "genes", "Give the signature either as a `job` or as `genes`.");
    g_auto(SurvivalInput) input = {.cohort = survival_cohort(run, error)};
    if (!input.cohort || (run_is_small(run) && !survival_input_read(run, &input, error)))
        return false;
    g_autoptr(Run) job = nullptr;
    if (run_has(run, "job") && !(job = run_open_earlier(run, run_text(run, "job"), error)))
        return false;
    double patients = (double)input.cohort->outcomes.count;
    double genes = input.rows ? input.rows->len : fmin(patients, MOST_SURVIVAL_GENES);
    *estimate = job ? rechoose_estimate(job, SURVIVAL_FOLDS) : (Estimate){};
    estimate->seconds +=
        run_number(run, "permutations") * patients * (1e-5 + 1e-7 * fmin(genes, patients));
    estimate->bytes += sizeof(double) * patients * ((double)run->gene_count + 30 * genes);
    return true;
}

static void add_tables(Run *run, const SurvivalInput *input, const Survival *result) {
    static const char *const groups[] = {"low", "high"};
    Outcomes outcomes = input->cohort->outcomes;
    size_t missing = 0;
    for (size_t i = 0; i < result->signature->len; i++) {
        size_t row = g_array_index(result->signature, size_t, i);
        const Gene *gene = &input->matrix->genes[row];
        run_add_row(run, &coefficients_table, text_cell(gene->name), text_cell(gene->symbol),
                    number_cell(result->coefficients[i]));
        for (size_t p = 0; p < outcomes.count; p++)
            missing += isnan(matrix_row(input->matrix, row)[p]) != 0;
    }
    if (missing > 0)
        report_note(run->report,
                    "The signature has %zu missing value%s; each counts as its gene's mean.",
                    missing, plural(missing));
    for (int high = 0; high < 2; high++) {
        g_autoptr(GArray) curve = kaplan_meier(outcomes, result->high, high);
        for (size_t i = 0; i < curve->len; i++) {
            CurvePoint point = g_array_index(curve, CurvePoint, i);
            run_add_row(run, &curves_table, text_cell(groups[high]), number_cell(point.time),
                        number_cell(point.survival), number_cell(point.at_risk),
                        number_cell(point.events), number_cell(point.censored),
                        number_cell(point.lower), number_cell(point.upper));
        }
    }
    for (size_t p = 0; p < outcomes.count; p++)
        run_add_row(run, &risks_table, text_cell(input->matrix->samples[p]),
                    number_cell(result->scores[p]), text_cell(groups[result->high[p]]),
                    number_cell(outcomes.times[p]), number_cell(outcomes.events[p]));
}

static void summarize(Run *run, const Cohort *cohort, const Survival *result) {
    run_summarize(run, "logrank_p", number_cell(result->logrank_p));
    run_summarize(run, "concordance", number_cell(result->concordance));
    run_summarize(run, "hazard_ratio", number_cell(result->hazard_ratio));
    run_summarize(run, "logrank_chi_square", number_cell(result->logrank_z * result->logrank_z));
    run_summarize(run, "shuffles", number_cell(result->shuffles));
    run_summarize(run, "patients", number_cell(cohort->outcomes.count));
    run_summarize(run, "events", number_cell(cohort->event_count));
    run_summarize(run, "genes", number_cell(result->signature->len));
    run_summarize(run, "penalty", number_cell(result->penalty));
    if (cohort->design->covariate_count > 0)
        report_note(run->report,
                    "The scores, groups and curves show only what the genes add to the "
                    "covariates.");
    if (result->logrank_p * (double)(result->shuffles + 1) < 1.5)
        report_note(run->report, "No shuffle did as well, so the log-rank p-value is an upper "
                                 "bound. More `permutations` would lower it.");
}

static bool run_survival(Run *run, GError **error) {
    Task preparing = task_phase(run->task, "preparing", 0, 0.05);
    Preparation preparation = run_preparation(run);
    g_auto(SurvivalInput) input = {.cohort = survival_cohort(run, error)};
    /* With no min_cpm this drops no row, so the signature's rows stay where they are. */
    if (!input.cohort || !survival_input_read(run, &input, error) ||
        !prepare_normalized(input.matrix, input.cohort->design, &preparation, preparing,
                            run->report, error))
        return false;
    SurvivalOptions options = {run_number(run, "penalty"), run_count(run, "permutations"),
                               run_count(run, "seed")};
    g_autoptr(Survival) result =
        survival_analyse(input.matrix, input.cohort, survival_chooser(&input), &options,
                         task_part(run->task, 0.05, 1), error);
    if (!result)
        return false;
    add_tables(run, &input, result);
    summarize(run, input.cohort, result);
    run_summarize_preparation(run, &preparation);
    return true;
}

const Method survival_method = {
    .name = "survival",
    .title = "Survival",
    .help = "Does a signature predict the outcome of patients on whom it was not fitted?",
    .citation = "Martinez and Trevino 2013, Theor Biol Med Model 10:37",
    .parameters = GROUPS(survival_parameters, normalize_parameters, seed_parameters),
    .summary = survival_summary,
    .tables = TABLES(&coefficients_table, &curves_table, &risks_table),
    .plan = plan_survival,
    .run = run_survival,
};
