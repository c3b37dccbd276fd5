#include "core/signature/classify.h"

#include <string.h>

#include "core/prep/columns.h"
#include "core/prep/patients.h"
#include "server/methods/rechoose.h"

static const Parameter classify_parameters[] = {
    {"job", PARAMETER_JOB, "The job whose genes, samples and stages to use.",
     .choices = NAMES(GENE_METHODS), .required = true, .basic = true},
    {"top", PARAMETER_INTEGER, "How many of the job's best genes to use.", "215", 1, 1e5,
     .basic = true},
    {"size", PARAMETER_INTEGER, "Search among those for this many that classify best.", nullptr, 1,
     200, .basic = true},
    {"folds", PARAMETER_INTEGER, "The parts into which the samples are split, each held out once.",
     "10", 2, 1000},
    PATIENT_PARAMETER,
    {},
};

static const ResultTable confusion_table = {
    "confusion",
    "classify_confusion",
    "The held-out samples by true and predicted stage, both in the stages' order.",
    (const Column[]){
        {"actual", COLUMN_TEXT, "The true stage."},
        {"predicted", COLUMN_TEXT, "The stage of the nearest centroid."},
        {"count", COLUMN_INTEGER, "How many samples."},
        {},
    },
};

static const ResultTable signature_table = {
    "signature",
    "classify_signature",
    "The genes chosen on all samples, in the job's order.",
    (const Column[]){
        {"gene", COLUMN_GENE, "The row's id."},
        {"symbol", COLUMN_SYMBOL, "Its symbol."},
        {"stability", COLUMN_NUMBER, "The share of the folds whose own choice holds it too."},
        {},
    },
};

static const ResultTable predictions_table = {
    "predictions",
    "classify_predictions",
    "Each sample's prediction while it was held out.",
    (const Column[]){
        {"sample", COLUMN_TEXT, "The sample's name."},
        {"actual", COLUMN_TEXT, "Its true stage."},
        {"predicted", COLUMN_TEXT, "The stage of the nearest centroid."},
        {"fold", COLUMN_INTEGER, "Its fold, from 1."},
        {},
    },
};

static const Column classify_summary[] = {
    {"accuracy", COLUMN_NUMBER,
     "The share of samples classified rightly, with the genes chosen anew without each fold."},
    {"apparent_accuracy", COLUMN_NUMBER, "The same with genes chosen on all samples: too high."},
    {"majority_rate", COLUMN_NUMBER, "The accuracy of always naming the largest stage."},
    {"balanced_accuracy", COLUMN_NUMBER, "The mean of the stages' own accuracies."},
    {"genes", COLUMN_INTEGER, "The size of the signature."},
    {"folds", COLUMN_INTEGER, "The folds used."},
    {},
};

/* Fills `patients`, one number for each of the job's samples. */
static bool read_options(Run *run, const Design *design, size_t *patients, ClassifyOptions *options,
                         GError **error) {
    g_auto(GStrv) names = sheet_patients(run->sheet, run_text(run, "patient_column"), error);
    if (!names)
        return false;
    size_t count = code_levels(design, (const char **)names, patients);
    /* A job's many small blocks are its patients, whatever their column is called. */
    if (count == design->sample_count && design->block_count >= run_count(run, "folds") &&
        !run_has(run, "patient_column")) {
        memcpy(patients, design->blocks, count * sizeof *patients);
        count = design->block_count;
    }
    *options = (ClassifyOptions){MIN(run_count(run, "folds"), count), run_count(run, "size"),
                                 run_count(run, "seed"), patients};
    if (count < design->sample_count)
        report_note(run->report,
                    "The %zu samples come from %zu patients, and each patient's share a fold.",
                    design->sample_count, count);
    if (count < run_count(run, "folds"))
        report_note(run->report, "There are only %zu patients, so each is a fold.", count);
    return classify_check(design, options, error);
}

static bool plan_classify(Run *run, Estimate *estimate, GError **error) {
    g_autoptr(Run) job = run_open_earlier(run, run_text(run, "job"), error);
    if (!job)
        return false;
    size_t genes = findings_count(run, job, nullptr);
    size_t size = run_count(run, "size");
    if (size > genes)
        return fail_field(error, "size",
                          "size is %zu, but the search has only the best %zu genes to choose from. "
                          "Lower `size`, or raise `top`.",
                          size, genes);
    g_autofree size_t *patients = g_new(size_t, job->design->sample_count);
    ClassifyOptions options;
    if (!read_options(run, job->design, patients, &options, error))
        return false;
    double terms = (double)(job->design->sample_count * job->design->stage_count);
    *estimate = rechoose_estimate(job, options.fold_count);
    estimate->seconds +=
        size ? (double)(options.fold_count + 1) * terms * 1e-5 * (double)(size + 10) : 0;
    estimate->bytes += sizeof(float) * terms * (double)genes;
    return true;
}

static void add_tables(Run *run, const Matrix *matrix, const Design *design,
                       const Classification *result, size_t fold_count) {
    size_t confusion[MAX_STAGES][MAX_STAGES] = {};
    char **stages = design->stage_names;
    for (size_t p = 0; p < design->sample_count; p++) {
        size_t actual = design_stage_of(design, p);
        confusion[actual][result->predicted[p]]++;
        run_add_row(run, &predictions_table, text_cell(matrix->samples[p]),
                    text_cell(stages[actual]), text_cell(stages[result->predicted[p]]),
                    number_cell(result->folds[p] + 1));
    }
    for (size_t actual = 0; actual < design->stage_count; actual++)
        for (size_t predicted = 0; predicted < design->stage_count; predicted++)
            run_add_row(run, &confusion_table, text_cell(stages[actual]),
                        text_cell(stages[predicted]), number_cell(confusion[actual][predicted]));
    for (size_t i = 0; i < result->signature->len; i++) {
        size_t row = g_array_index(result->signature, size_t, i);
        run_add_row(run, &signature_table, text_cell(matrix->genes[row].name),
                    text_cell(matrix->genes[row].symbol),
                    number_cell((double)result->times_chosen[row] / (double)fold_count));
    }
    run_summarize(run, "accuracy", number_cell(result->accuracy));
    run_summarize(run, "apparent_accuracy", number_cell(result->apparent_accuracy));
    run_summarize(run, "majority_rate", number_cell(result->majority_rate));
    run_summarize(run, "balanced_accuracy", number_cell(result->balanced_accuracy));
    run_summarize(run, "genes", number_cell(result->signature->len));
    run_summarize(run, "folds", number_cell(fold_count));
}

static bool run_classify(Run *run, GError **error) {
    Task preparing = task_phase(run->task, "preparing", 0, 0.05);
    g_autoptr(Findings) findings = findings_read(run, run_text(run, "job"), nullptr, error);
    if (!findings)
        return false;
    findings_note(findings, run->report);
    const Design *design = findings->job->design;
    Preparation preparation = run_preparation(findings->job);
    g_autofree size_t *patients = g_new(size_t, design->sample_count);
    ClassifyOptions options;
    g_autoptr(Matrix) matrix = run_matrix(findings->job, error);
    if (!matrix || !read_options(run, design, patients, &options, error) ||
        !prepare_detected(matrix, design, &preparation, preparing, nullptr, error) ||
        !uniformize(matrix, preparing, error))
        return false;
    g_autoptr(Rechooser) rechooser = rechooser_new(run, findings, matrix, design, error);
    if (!rechooser)
        return false;
    g_autoptr(Classification) result =
        classify(matrix, design, rechooser_chooser(rechooser), &options,
                 task_phase(run->task, "cross-validating", 0.05, 1), error);
    if (result)
        add_tables(run, matrix, design, result, options.fold_count);
    return result;
}

const Method classify_method = {
    .name = "classify",
    .title = "Stage classification",
    .help = "How well do a job's genes, or a few of them, tell the stage of a new sample?",
    .citation = "Martinez and Trevino 2013, Theor Biol Med Model 10:37",
    .parameters = GROUPS(classify_parameters, seed_parameters),
    .summary = classify_summary,
    .tables = TABLES(&confusion_table, &signature_table, &predictions_table),
    .plan = plan_classify,
    .run = run_classify,
};
