/* Files as their sources publish them, through the real upload. */
#include "tests/support/results.h"

static const char *shared_field(TestService *service, const char *field, const char *name) {
    return service_text(service, "%s=@%s/%s", field, shared_data("formats"), name);
}

static json_t *upload(TestService *service, const char *matrix, const char *samples,
                      const char *option) {
    const char *form[4] = {shared_field(service, "matrix", matrix), option};
    if (samples)
        form[option ? 2 : 1] = shared_field(service, "samples", samples);
    return assert_status(api_upload(service, form), 201);
}

static double level_count(const json_t *dataset, const char *column, const char *value) {
    size_t c, l;
    json_t *entry, *level;
    json_array_foreach (json_at(dataset, "columns"), c, entry) {
        json_array_foreach (json_at(entry, "levels"), l, level) {
            if (strcmp(text_at(entry, "name"), column) == 0 &&
                strcmp(text_at(level, "value"), value) == 0)
                return number_at(level, "count");
        }
    }
    return 0;
}

typedef struct {
    const char *matrix, *samples, *option;
    double gene_count, sample_count;
    const char *gene, *sample;
    double value;
    const char *column, *label;
    double label_count;
} Published;

static const Published published[] = {
    {"GSE42872_series_matrix.txt.gz", nullptr, nullptr, 33297, 6, "7892505", "GSM1052616", 4.45247,
     "cell line", "A375", 6},
    {"GDS507.soft.gz", nullptr, nullptr, 22645, 17, "200004_at", "GSM11832", 15813.6,
     "disease state", "RCC", 9},
    {"GSE104836_raw_counts_GRCh38.p13_NCBI.tsv", "GSE104836_series_matrix.txt", nullptr, 39376, 20,
     "100287102", "GSM2808512", 31, "tissue", "colon cancer tissue", 10},
    {"all_aml_test.gct", "all_aml_test.cls", nullptr, 7129, 35, "AFFX-BioC-3_at",
     "ALL 406 TA+ (ML) Norel", -224, "stage", "AML", 14},
    {"all_aml_train.res", "all_aml_train.cls", nullptr, 7129, 38, "AFFX-BioC-3_at",
     "ALL_23953_B-cell", -419, "stage", "AML", 11},
    {"test_n5x10.gct", nullptr, nullptr, 10, 5, "200814_at",
     "CPC001_HA1E_24H:BRD-K05906022-001-02-8:10", -0.4186, "cell_id", "HA1E", 5},
    {"data_expression_median.txt", "data_clinical_samples.txt", nullptr, 6, 526, "CREB3L1",
     "TCGA-A1-A0SE-01", 0.89075},
    {"miRNA_HiSeq_gene.gz", "KIRC_clinicalMatrix.gz", "stage_column=pathologic_stage", 2048, 311,
     "MIMAT0019868", "TCGA-CZ-4863-01", 1.0552, "pathologic_stage", "Stage I", 143},
    {"featureCounts.txt", nullptr, nullptr, 1378, 6, "AC007064.24",
     "/lab/RNASeq/mapping/UHR_1/UHR_1.bam", 3},
    {"Datos.Normalizados.Filtrados.csv2", nullptr, nullptr, 6201, 15, "203256_at", "GSM26883.CEL",
     9.48677569329599},
    {"GDS1390_after_anova.csv", nullptr, "samples_in_rows=true", 1932, 20, "200006_at", "sample_2",
     32088.9, "state", "D", 10},
    {"twoclass.xlsx", nullptr, "header_is_stage=true", 7129, 8, "100001", "1_1", 7.642522, "stage",
     "2", 4},
};

TEST(published_files_read_to_their_size_and_values) {
    TestService *service = *state;
    for (const Published *file = published; file < published + G_N_ELEMENTS(published); file++) {
        json_t *dataset = upload(service, file->matrix, file->samples, file->option);
        assert_near(number_at(dataset, "gene_count"), file->gene_count, 0);
        assert_near(number_at(dataset, "sample_count"), file->sample_count, 0);
        if (file->column)
            assert_near(level_count(dataset, file->column, file->label), file->label_count, 0);
        json_t *gene =
            api_get(service, "/v1/datasets/%s/genes/%s", text_at(dataset, "id"), file->gene).json;
        size_t s = 0;
        while (strcmp(text_at(gene, service_text(service, "samples.%zu", s)), file->sample) != 0)
            s++;
        assert_near(number_at(gene, service_text(service, "values.%zu", s)), file->value, 0);
    }
}

TEST(published_files_that_need_a_word_say_which) {
    TestService *service = *state;
    static const char *const cases[][2] = {{"GSE104836_series_matrix.txt", "values is empty"},
                                           {"GDS1390_after_anova.csv", "samples_in_rows"},
                                           {"twoclass.xlsx", "header_is_stage"}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_problem(api_upload(service, LIST(shared_field(service, "matrix", cases[i][0]))), 422,
                       cases[i][0], cases[i][1]);
}

TEST(repeated_ids_can_each_be_retrieved) {
    TestService *service = *state;
    Reply reply = api_upload(
        service, LIST(file_field(service, "matrix", "g;X1;X2\nG\xE8ne;1,5;2\nx;3;4\nx;5;6\n"),
                      file_field(service, "samples", "id;group\n1;N\n2;T\n"), "encoding=latin1"));
    const char *id = text_at(assert_status(reply, 201), "id");
    assert_string_equal(text_at(reply.json, "stage_column"), "group");
    assert_contains(reply.text, "Repeated ids");
    assert_contains(reply.text, "matched 2 samples as R");
    assert_contains(api_get(service, "/v1/datasets/%s/genes/G%%C3%%A8ne", id).text, "[1.5,2]");
    assert_contains(api_get(service, "/v1/datasets/%s/genes/x", id).text, "[3,4]");
    assert_contains(api_get(service, "/v1/datasets/%s/genes/x~2", id).text, "[5,6]");
}

TEST(a_refused_file_stores_nothing) {
    static const struct {
        const char *matrix, *samples;
        long status;
        const char *cause;
    } cases[] = {
        {"g,a,b\nx,1,2\ny,3\n", "id,s\na,I\n", 422, "line 3"},
        {"g,a,b\nx,1,2\ny,3,Inf\n", "id,s\na,I\n", 422, "infinite"},
        {"g\ta\tb\nx\t1,234\t2\n", "id,s\na,I\n", 422, "thousands"},
        {"\x1F\x8B\x08", "id,s\na,I\n", 422, "cut off"},
        {"\xD0\xCF\x11\xE0", "id,s\na,I\n", 422, ".xls"},
        {"g,a,b\nG\xE8ne,1,2\n", "id,s\na,I\n", 422, "`encoding`"},
        {"g,a,b\nx,1,2\n", "id,s\na,I\na,II\n", 422, "two stages"},
        {"g,a,b\nx,1,2\n", "id,s\nu,I\n", 422, "in common"},
        {"g,a,b\nw,1,2\nx,1,2\ny,1,2\nz,1,2\n", "id,s\na,I\n", 413, "limit of 3 rows"},
    };
    g_autoptr(TestService) service = service_start(LIST("ONCOSTAGE_MAX_ROWS=3"));
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_problem(api_upload(service, LIST(file_field(service, "matrix", cases[i].matrix),
                                                file_field(service, "samples", cases[i].samples))),
                       cases[i].status, cases[i].cause);
    assert_int_equal(list_total(service, "/v1/datasets"), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(published_files_read_to_their_size_and_values),
        cmocka_unit_test(published_files_that_need_a_word_say_which),
        cmocka_unit_test(repeated_ids_can_each_be_retrieved),
        cmocka_unit_test(a_refused_file_stores_nothing),
    };
    return cmocka_run_group_tests(tests, service_setup, service_teardown);
}
