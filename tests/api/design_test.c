#include "tests/support/service.h"

static Reply dry_run(TestService *service, const char *dataset, const char *method,
                     const char *parameters) {
    return api_post(service, "/v1/jobs?dry_run=true",
                    "{'dataset': '%s', 'method': '%s', 'parameters': %s}", dataset, method,
                    parameters);
}

/* "a 3, b 4" */
static const char *sizes_of(TestService *service, Reply reply) {
    const char *sizes = "";
    size_t k;
    json_t *stage;
    json_array_foreach (json_at(assert_status(reply, 200), "stages"), k, stage)
        sizes = service_text(service, "%s%s%s %g", sizes, k ? ", " : "", text_at(stage, "name"),
                             number_at(stage, "count"));
    return sizes;
}

/* The part of a text from `from` to the next `to`, both included. */
static const char *part_of(TestService *service, const char *text, const char *from,
                           const char *to) {
    assert_contains(text, from);
    const char *start = strstr(text, from);
    assert_contains(start, to);
    return service_text(service, "%.*s", (int)(strstr(start, to) + strlen(to) - start), start);
}

TEST(the_kidney_refusal_holds_the_requests_that_mend_it) {
    TestService *service = *state;
    const char *matrix =
        service_text(service, "matrix=@%s", shared_data("formats/miRNA_HiSeq_gene.gz"));
    const char *sheet =
        service_text(service, "samples=@%s", shared_data("formats/KIRC_clinicalMatrix.gz"));
    Reply upload = api_upload(service, LIST(matrix, sheet, "stage_column=pathologic_stage",
                                            "stages=Stage I,Stage II,Stage III,Stage IV"));
    const char *kidney = text_at(assert_status(upload, 201), "id");
    Reply refusal = dry_run(service, kidney, "bsm", "{}");
    assert_problem(refusal, 422, "70 samples of normal tissue");
    const char *detail = text_at(refusal.json, "detail");

    const char *tumours = service_text(service, "{%s}", part_of(service, detail, "\"where\"", "}"));
    Reply mended = dry_run(service, kidney, "bsm", tumours);
    assert_string_equal(sizes_of(service, mended),
                        "Stage I 119, Stage II 27, Stage III 48, Stage IV 46");
    assert_true(json_array_size(json_at(mended.json, "notes")) <= 3);
    json_t *job = run_job(service, kidney, "bsm", tumours);
    Reply left_out = api_get(service, "/v1/jobs/%s/excluded?kind=sample", text_at(job, "id"));
    assert_int_equal(number_at(left_out.json, "total"), 71);

    const char *with_normal = service_text(
        service, "{'stages': [%s, ['Stage I', 'Stage II'], {'name': 'late', 'labels': %s}]}",
        part_of(service, detail, "{\"name\"", "}}"), "['stage iii', 'stage iv']");
    mended = dry_run(service, kidney, "bsm", with_normal);
    assert_string_equal(sizes_of(service, mended), "normal 70, Stage I+Stage II 146, late 94");
    assert_contains(mended.text, "patients have several samples");

    mended = dry_run(service, kidney, "bsm",
                     "{'stage_column': 'pathologic_T', 'stages': ['T1', 'T2', 'T3'], "
                     "'where': {'sample_type': ['Primary Tumor']}}");
    assert_status(mended, 200);
    assert_contains(mended.text, "T1b");
}

static const char *upload_small(TestService *service) {
    const char *matrix = file_field(service, "matrix",
                                    "gene,a,b,c,d,e,f,g,h,i,j\n"
                                    "x,1,2,3,4,5,6,7,8,9,10\n"
                                    "y,9,7,5,3,1,2,4,6,8,0\n"
                                    "z,2,9,4,7,6,3,8,1,5,11\n");
    const char *sheet =
        file_field(service, "samples",
                   "sample,stage,site,purity\n"
                   "a,I,x,0.1\nb,IA,x,0.2\nc,IB,x,0.3\nd,I,x,0.4\ne,I,x,\n"
                   "f,II,y,0.5\ng,II,y,0.6\nh,III,y,0.7\ni,III,y,0.8\nj,III,y,0.9\n");
    return text_at(assert_status(api_upload(service, LIST(matrix, sheet)), 201), "id");
}

TEST(a_design_is_shown_before_it_runs) {
    TestService *service = *state;
    const char *dataset = upload_small(service);
    Reply reply = dry_run(service, dataset, "bsm",
                          "{'stages': ['i', ['II', 'III']], 'exclude_samples': ['j']}");
    assert_string_equal(sizes_of(service, reply), "i 5, II+III 4");
    assert_contains(reply.text, "Left out 1 of 10 samples");
    assert_contains(reply.text, "\\\"site\\\" (completely)");
}

TEST(each_mistake_names_its_cause) {
    TestService *service = *state;
    const char *dataset = upload_small(service);
    const char *const cases[][3] = {
        {"bsm", "{}", "\"II\" (2), \"III\" (3)"},
        {"bsm", "{'stages': ['I', 'IV']}", "no sample has \"IV\""},
        {"bsm", "{'stages': ['I', 'II'], 'where': {'sight': ['x']}}", "no column \"sight\""},
        {"bsm", "{'stages': ['I', 'II'], 'exclude_samples': ['k']}", "no sample \"k\""},
        {"bsm", "{'stages': ['I', 'II'], 'blocks': 'site'}", "no power"},
        {"sig", "{'stages': ['I', 'III']}", "\"III\" has 3 samples"},
        {"sig", "{'stages': ['I', ['II', 'III']], 'covariates': ['purity']}", "at least 5 samples"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_problem(dry_run(service, dataset, cases[i][0], cases[i][1]), 422, cases[i][2]);
}

TEST(the_overview_agrees_with_numpy) {
    TestService *service = *state;
    const char *kim = upload_shared(service, "kim2014_colorectal_rnaseq_gse50760");
    json_t *overview = assert_status(api_get(service, "/v1/datasets/%s/overview", kim), 200);
    assert_string_equal(text_at(overview, "scale"), "linear");
    assert_int_equal(number_at(overview, "genes_used"), 1000);
    assert_string_equal(text_at(overview, "samples.0.name"), "GSM1228184");
    /* From NumPy's quantile and singular value decomposition. */
    assert_near(number_at(overview, "samples.0.q3"), 493, 0);
    assert_near(number_at(overview, "variance_explained.0"), 0.547687, 1e-6);
    assert_near(number_at(overview, "variance_explained.4"), 0.025080, 1e-6);
    assert_near(number_at(overview, "samples.0.components.1"), 30.0715, 1e-4);
    assert_status(api_get(service, "/v1/datasets/999/overview"), 404);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_kidney_refusal_holds_the_requests_that_mend_it),
        cmocka_unit_test(a_design_is_shown_before_it_runs),
        cmocka_unit_test(each_mistake_names_its_cause),
        cmocka_unit_test(the_overview_agrees_with_numpy),
    };
    return cmocka_run_group_tests(tests, service_setup, service_teardown);
}
