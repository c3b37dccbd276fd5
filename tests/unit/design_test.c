#include "tests/support/check.h"

#include "core/base/random.h"
#include "tests/support/staged.h"

#define LIST(...) ((char *[]){__VA_ARGS__, nullptr})

/* A sheet, a request that a test fills in, and what became of it. */
typedef struct {
    Sheet *sheet;
    GArray *stages, *where;
    DesignRequest request;
    Design *design;
    Report *report;
    GError *error;
    char *text;
} Trial;

static void trial_forget(Trial *trial) {
    g_clear_pointer(&trial->design, design_free);
    g_clear_pointer(&trial->report, report_free);
    g_clear_pointer(&trial->stages, g_array_unref);
    g_clear_pointer(&trial->text, g_free);
    g_clear_error(&trial->error);
}

static void trial_clear(Trial *trial) {
    trial_forget(trial);
    g_clear_pointer(&trial->where, g_array_unref);
    sheet_free(trial->sheet);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Trial, trial_clear)

/* Cells are separated by commas; an empty one is unknown. */
static void add_column(Trial *trial, const char *name, const char *cells) {
    g_auto(GStrv) values = g_strsplit(cells, ",", -1);
    assert_int_equal(g_strv_length(values), trial->sheet->sample_count);
    SheetColumn *column = sheet_add_column(trial->sheet, name);
    for (size_t s = 0; values[s]; s++)
        sheet_set(trial->sheet, column, s, *values[s] ? values[s] : nullptr);
}

static Trial trial_of(const char *samples, const char *labels) {
    g_auto(GStrv) names = g_strsplit(samples, ",", -1);
    Trial trial = {sheet_new((const char **)names, g_strv_length(names)),
                   .request = {.stage_column = "stage"}};
    add_column(&trial, "stage", labels);
    return trial;
}

static GArray *condition(char *column, GStrv values) {
    Condition only = {column, values};
    return g_array_append_val(g_array_new(FALSE, FALSE, sizeof(Condition)), only);
}

static void set_where(Trial *trial, char *column, GStrv values) {
    g_clear_pointer(&trial->where, g_array_unref);
    trial->request.where = trial->where = condition(column, values);
}

/* The samples by stage, as "a b|c d", or the field and message of the refusal. */
static const char *build_rules(Trial *trial, GArray *stages) {
    trial_forget(trial);
    trial->request.stages = trial->stages = stages;
    trial->report = report_new();
    const Design *design = trial->design =
        design_build(trial->sheet, &trial->request, trial->report, &trial->error);
    GString *text = g_string_new("");
    if (!design)
        g_string_printf(text, "[%s] %s", error_field(trial->error), trial->error->message);
    for (size_t p = 0; design && p < design->sample_count; p++) {
        if (p > 0)
            g_string_append_c(text,
                              design->stage_starts[design_stage_of(design, p)] == p ? '|' : ' ');
        g_string_append(text, trial->sheet->samples[design->columns[p]]);
    }
    return trial->text = g_string_free(text, FALSE);
}

static const char *build(Trial *trial, const char *stages) {
    return build_rules(trial, stage_rules(stages));
}

static const char *note_with(const Trial *trial, const char *part) {
    for (size_t i = 0; i < trial->report->notes->len; i++)
        if (strstr(trial->report->notes->pdata[i], part))
            return trial->report->notes->pdata[i];
    return "";
}

TEST(samples_stand_by_stage_then_name) {
    g_auto(Trial) trial = trial_of("f,e,d,c,b,a", "Late,early one,Late,mid,early one,");
    assert_string_equal(build(&trial, " EARLY  one,mid+late"), "b e|c d f");
    assert_string_equal(trial.design->stage_names[1], "mid+late");
    assert_string_equal(build(&trial, "late,early one"), "d f|b e");
    assert_contains(note_with(&trial, "Left out 2 of 6"), "1 because stage is \"mid\"");
    assert_string_equal(g_array_index(trial.report->exclusions, Exclusion, 0).reason,
                        "stage is not known");
}

TEST(substages_count_under_their_stage_unless_listed) {
    g_auto(Trial) trial = trial_of("a,b,c,d,e,f,g", "I,IA1,IB,II,IIa,II B,IIIA");
    assert_string_equal(build(&trial, "I,II"), "a b c|d e f");
    assert_contains(note_with(&trial, "Substages"), "\"IA1\", \"IB\", \"IIa\"");
    assert_string_equal(build(&trial, "I,IA,II,IIA,III"), "a c|b|d f|e|g");

    g_auto(Trial) words = trial_of("a,b,c,d,e", "T1,T1b,T10,PC,PCA");
    assert_string_equal(build(&words, "T1,PC"), "a b|d");
}

TEST(mistakes_in_the_stages_are_named) {
    g_auto(Trial) trial = trial_of("a,b,c", "x,y,y");
    assert_contains(build(&trial, ""), "\"x\" (1), \"y\" (2)");
    assert_contains(build(&trial, "x,y+z"), "[stages] stages: no sample has \"z\"");
    assert_contains(build(&trial, "x,X"), "listed twice");
    assert_contains(build(&trial, "x+y,y"), "an earlier stage");
    assert_contains(build(&trial, "1,2,3,4,5,6,7,8,9,10,11,12,13"), "limit is 12");
    trial.request.min_stage_size = 2;
    assert_contains(build(&trial, "x,y"), "\"x\" has 1 sample, and needs at least 2");
    trial.request.stage_column = "grade";
    assert_contains(build(&trial, "x,y"), "[stage_column]");
    trial.request.stage_column = nullptr;
    assert_contains(build(&trial, "x,y"), "The columns: \"stage\"");
}

TEST(where_and_exclusions_select_samples) {
    g_auto(Trial) trial = trial_of("a1,a2,a3,b1,b2,b3", "x,x,x,y,y,y");
    add_column(&trial, "sex", "F,M,F,F,,F");
    set_where(&trial, "Sex", LIST("f"));
    trial.request.exclude_samples = (const char **)LIST("a3");
    assert_string_equal(build(&trial, "x,y"), "a1|b1 b3");
    assert_int_equal(trial.report->exclusions->len, 3);
    trial.request.min_stage_size = 2;
    assert_contains(build(&trial, "x,y"), "1 because the name is in `exclude_samples`");
    set_where(&trial, "sex", LIST("female"));
    assert_contains(build(&trial, "x,y"), "[where] where: no sample has \"female\"");
    trial.request.exclude_samples = (const char **)LIST("B_2");
    assert_contains(build(&trial, "x,y"), "nearest name is \"b2\"");
}

static const char *const barcodes = "TCGA-AA-0001-01,TCGA-AA-0001-11,TCGA-AA-0002-01A,"
                                    "TCGA.AA.0002.11A,TCGA-AA-0003-06";

TEST(normal_tissue_among_tumours_is_refused_with_the_mend) {
    g_auto(Trial) trial = trial_of("a,b,c,d,e", "I,I,II,II,II");
    add_column(&trial, "Sample_Type", "Tumor,Normal,Tumor,Normal,Metastatic");
    assert_contains(build(&trial, "I,II"),
                    "\"where\": {\"Sample_Type\": [\"Tumor\", \"Metastatic\"]}");
    assert_contains(trial.text,
                    "{\"name\": \"normal\", \"where\": {\"Sample_Type\": [\"Normal\"]}}");

    GArray *stages = stage_rules("I,II");
    StageRule normal = {g_strdup("normal"), nullptr, condition("sample_type", LIST("normal"))};
    assert_string_equal(build_rules(&trial, g_array_prepend_val(stages, normal)), "b d|a|c e");
    set_where(&trial, "sample_type", LIST("Tumor", "Metastatic"));
    assert_string_equal(build(&trial, "I,II"), "a|c e");
    set_where(&trial, "sample_type", LIST("Tumor", "Normal"));
    assert_string_equal(build(&trial, "I,II"), "a b|c d");
}

TEST(a_barcode_counts_whatever_the_sheet_says) {
    const char *mend = "\"exclude_samples\": [\"TCGA-AA-0001-11\", \"TCGA.AA.0002.11A\"]";
    g_auto(Trial) trial = trial_of(barcodes, "I,I,II,II,II");
    assert_contains(build(&trial, "I,II"), mend);
    add_column(&trial, "sample_type", "Primary,Primary,Primary,Primary,Primary");
    set_where(&trial, "sample_type", LIST("Primary"));
    assert_contains(build(&trial, "I,II"), mend);

    g_auto(Trial) paired = trial_of(barcodes, "t,n,t,n,t");
    build(&paired, "n,t");
    assert_contains(note_with(&paired, "2 patients have several samples"), "Set `blocks`");
}

TEST(blocks_must_let_half_of_the_samples_move) {
    g_auto(Trial) trial = trial_of("a,b,c,d,e,f,g", "x,x,x,y,y,y,y");
    add_column(&trial, "patient", "1,2,3,2,1,4,");
    add_column(&trial, "site", "p,q,q,p,r,r,r");
    trial.request.blocks = "patient";
    assert_string_equal(build(&trial, "x,y"), "a b c|d e f");
    assert_memory_equal(trial.design->blocks, ((size_t[]){0, 1, 2, 1, 0, 3}), 6 * sizeof(size_t));
    assert_string_equal(note_with(&trial, "several samples"), "");
    trial.request.blocks = "site";
    assert_contains(build(&trial, "x,y"), "[blocks] blocks: only 2 of 7");
}

TEST(covariates_become_terms) {
    g_auto(Trial) trial = trial_of("a,b,c,d,e,f,g,h,i,j,k", "x,x,x,x,x,y,y,y,y,y,y");
    add_column(&trial, "purity", "0.5,0.25,1,0.75,0.1,0.2,0.3,0.4,0.6,0.7,");
    add_column(&trial, "batch", "7,8,9,7,8,9,7,8,9,7,8");
    add_column(&trial, "age", "51,52,53,54,55,56,57,58,unknown,60,61");
    trial.request.covariates = (const char **)LIST("purity", "batch", "Purity", "stage");
    assert_string_equal(build(&trial, "x,y"), "a b c d e|f g h i j");
    assert_int_equal(trial.design->covariate_count, 3);
    const double terms[] = {0.5, 0.25, 1, 0.75, 0.1, 0.2, 0.3, 0.4, 0.6, 0.7, 0, 1, 0, 0, 1,
                            0,   0,    1, 0,    0,   0,   0,   1,   0,   0,   1, 0, 0, 1, 0};
    assert_memory_equal(trial.design->covariates, terms, sizeof terms);
    assert_contains(note_with(&trial, "\"stage\""), "adjusts nothing");

    trial.request.min_stage_size = 4;
    assert_contains(build(&trial, "x,y"), "needs at least 7 samples");
    trial.request.covariates = (const char **)LIST("age");
    assert_contains(build(&trial, "x,y"), "sample \"i\" has \"unknown\"");
}

TEST(only_columns_that_track_the_stages_are_noted) {
    enum { SAMPLES = 120 };
    g_autoptr(Matrix) names = named_matrix(1, SAMPLES, nullptr);
    g_auto(Trial) trial = {sheet_new(names->samples, SAMPLES),
                           .request = {.stage_column = "stage"}};
    Random random = random_stream(3, 0);
    const char *tracking[] = {"stage", "size", "batch"};
    for (size_t c = 0; c < 100; c++) {
        g_autofree char *noise = g_strdup_printf("noise %zu", c);
        SheetColumn *column = sheet_add_column(trial.sheet, c < 3 ? tracking[c] : noise);
        for (size_t s = 0; s < SAMPLES; s++) {
            size_t drawn = random_below(&random, 2 + c), late = s % 2;
            const size_t tracked[] = {late, 40 * late + random_below(&random, 50),
                                      drawn ? late : 1 - late};
            g_autofree char *cell = g_strdup_printf("%zu", c < 3 ? tracked[c] : drawn);
            sheet_set(trial.sheet, column, s, cell);
        }
    }
    build(&trial, "0,1");
    assert_int_equal(trial.report->notes->len, 1);
    assert_contains(note_with(&trial, "track"), "stages: \"batch\", \"size\".");

    g_auto(Trial) tiny = trial_of("a,b,c,d,e,f", "x,x,x,y,y,y");
    add_column(&tiny, "day", "mon,mon,mon,tue,tue,tue");
    add_column(&tiny, "title", "a,b,c,d,e,f");
    build(&tiny, "x,y");
    assert_contains(note_with(&tiny, "track"), "stages: \"day\" (completely).");
}

TEST(shuffles_stay_within_blocks_and_are_even) {
    g_autoptr(Design) design = design_from_sizes((size_t[]){3, 3}, 2);
    design->blocks = g_memdup2((size_t[]){0, 1, 0, 1, 0, 2}, 6 * sizeof(size_t));
    design->block_count = 3;
    size_t order[6], first[6] = {};
    for (size_t k = 0; k < 3000; k++) {
        design_shuffle(design, 1, k, order);
        unsigned seen = 0;
        for (size_t p = 0; p < 6; p++) {
            assert_int_equal(design->blocks[order[p]], design->blocks[p]);
            seen |= 1U << order[p];
        }
        assert_int_equal(seen, 63);
        first[order[0]]++;
    }
    for (size_t sample = 0; sample < 6; sample += 2)
        assert_in_range(first[sample], 900, 1100);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(samples_stand_by_stage_then_name),
        cmocka_unit_test(substages_count_under_their_stage_unless_listed),
        cmocka_unit_test(mistakes_in_the_stages_are_named),
        cmocka_unit_test(where_and_exclusions_select_samples),
        cmocka_unit_test(normal_tissue_among_tumours_is_refused_with_the_mend),
        cmocka_unit_test(a_barcode_counts_whatever_the_sheet_says),
        cmocka_unit_test(blocks_must_let_half_of_the_samples_move),
        cmocka_unit_test(covariates_become_terms),
        cmocka_unit_test(only_columns_that_track_the_stages_are_noted),
        cmocka_unit_test(shuffles_stay_within_blocks_and_are_even),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
