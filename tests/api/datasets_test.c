#include "tests/support/results.h"

static const char matrix[] = "gene\ta\tb\tc\td\n"
                             "TP53\t0.1\t1e-300\tNA\t-0\n"
                             "HLA-A/B\t1\t2\t3\t0.30000000000000004\n"
                             "ENSG00000141510.17\t5\t6\t7\t8\n";
static const char sheet[] = "sample\tstage\tgrade\nd\ttumor\tG2\nc\ttumor\tG1\nb\tnormal\tG1\n"
                            "a\tnormal\tG1\n";

static json_t *upload(TestService *service, const char *extra) {
    return assert_status(api_upload(service, LIST(file_field(service, "samples", sheet),
                                                  file_field(service, "matrix", matrix), extra)),
                         201);
}

static Reply relabel(TestService *service, const char *id, const char *json, const char *field) {
    const char *path = service_text(service, "/v1/datasets/%s/samples", id);
    return api_call(service, (Call){"PUT", path, json, field ? LIST(field) : nullptr});
}

TEST(an_upload_is_described_and_listed) {
    TestService *service = *state;
    Reply reply = api_upload(service, LIST("stages=normal, tumor", "name=<Étude> \"1\"",
                                           file_field(service, "matrix", matrix),
                                           file_field(service, "samples", sheet)));
    json_t *dataset = assert_status(reply, 201);
    const char *id = text_at(dataset, "id");
    assert_contains(reply.headers, service_text(service, "Location: /v1/datasets/%s\r", id));
    assert_string_equal(text_at(dataset, "name"), "<Étude> \"1\"");
    assert_contains(reply.text, "\"gene_count\":3,\"sample_count\":4,\"missing_count\":1");
    assert_contains(reply.text,
                    "[{\"name\":\"normal\",\"count\":2},{\"name\":\"tumor\",\"count\":2}]");
    assert_near(number_at(dataset, "columns.1.levels.0.count"), 3, 0);
    g_autofree char *sha256 = g_compute_checksum_for_string(G_CHECKSUM_SHA256, matrix, -1);
    assert_string_equal(text_at(dataset, "sha256"), sha256);
    assert_true(json_equal(api_get(service, "/v1/datasets/%s", id).json, dataset));
    assert_string_equal(text_at(api_get(service, "/v1/datasets?limit=1").json, "items.0.id"), id);
    assert_problem(api_get(service, "/v1/datasets/0%s", id), 404, "no data set");
}

TEST(values_come_back_exactly) {
    TestService *service = *state;
    const char *id = text_at(upload(service, nullptr), "id");
    assert_contains(api_get(service, "/v1/datasets/%s/genes/TP53", id).text,
                    "\"symbol\":null,\"samples\":[\"a\",\"b\",\"c\",\"d\"],"
                    "\"values\":[0.1,1e-300,null,-0]");
    assert_contains(api_get(service, "/v1/datasets/%s/genes/HLA-A%%2FB", id).text,
                    "[1,2,3,0.30000000000000004]");
    assert_contains(api_get(service, "/v1/datasets/%s/genes/ENSG00000141510", id).text,
                    "[5,6,7,8]");
    assert_problem(api_get(service, "/v1/datasets/%s/genes/MYC", id), 404, "MYC");
    assert_contains(api_get(service, "/v1/datasets/%s/genes?search=hla&sample_limit=2", id).text,
                    "\"values\":[1,2]}],\"total\":1");
}

TEST(values_come_back_from_every_block) {
    TestService *service = *state;
    g_autoptr(GString) text = g_string_new("gene,a,b\n");
    for (int g = 0; g < 70000; g++)
        g_string_append_printf(text, "g%d,%d,%s\n", g, -g,
                               g == 9000    ? "2147483648"
                               : g == 19999 ? "0.5"
                                            : "2147483647");
    Reply reply = api_upload(service, LIST(file_field(service, "matrix", text->str)));
    const char *id = text_at(assert_status(reply, 201), "id");
    static const char *const rows[][2] = {
        {"g8191", "[-8191,2147483647]"},   {"g8192", "[-8192,2147483647]"},
        {"g9000", "[-9000,2147483648]"},   {"g19999", "[-19999,0.5]"},
        {"g32768", "[-32768,2147483647]"}, {"g69999", "[-69999,2147483647]"}};
    for (size_t i = 0; i < G_N_ELEMENTS(rows); i++)
        assert_contains(api_get(service, "/v1/datasets/%s/genes/%s", id, rows[i][0]).text,
                        rows[i][1]);
}

TEST(json_makes_a_data_set) {
    TestService *service = *state;
    Reply reply = api_post(service, "/v1/datasets",
                           "{'genes':['A','A',7],'samples':['x','y','z'],'labels':[1,2,null],"
                           "'values':[[1,2,3],[4,null,0.1],[7,8,9]],'stages':[1,2]}");
    const char *id = text_at(assert_status(reply, 201), "id");
    assert_contains(reply.text, "[{\"name\":\"1\",\"count\":1},{\"name\":\"2\",\"count\":1}]");
    assert_contains(api_get(service, "/v1/datasets/%s/genes/A", id).text, "[1,2,3]");
    assert_contains(api_get(service, "/v1/datasets/%s/genes/A~2", id).text, "[4,null,0.1]");
    assert_contains(api_get(service, "/v1/datasets/%s/genes/7", id).text, "[7,8,9]");
    assert_true(json_is_null(
        json_at(api_get(service, "/v1/datasets/%s/samples", id).json, "items.2.stage")));
}

TEST(bad_json_names_its_fault_and_stores_nothing) {
    TestService *service = *state;
    size_t before = list_total(service, "/v1/datasets");
    static const struct {
        const char *json, *detail;
        long status;
    } cases[] = {
        {"{'genes':['A'],'samples':['x','y'],'values':[[1]]}", "(gene \"A\") has 1 values", 422},
        {"{'genes':['A'],'samples':['x'],'values':[['high']]}", "\"high\" is not a number", 422},
        {"{'genes':['A','B'],'samples':['x'],'values':[[1]]}", "genes has 2", 422},
        {"{'genes':['A'],'samples':['x','x'],'values':[[1,2]]}", "\"x\"", 422},
        {"{'genes':[],'samples':[],'values':[]}", "at least one", 422},
        {"{'genes':['A'],'samples':['x'],'values':[[1]],'labels':['a'],'stages':['a','b']}",
         "\"b\"", 422},
        {"{'genes':['A'],'samples':['x'],'values':[[1]],'lables':[]}", "\"labels\"?", 422},
        {"{'genes':['A'],'samples':['x']}", "values is required", 422},
        {"{'genes':['A'],'samples':['x'],'values':[[1e999]]}", "line 1", 400},
        {"{'genes':", "line 1", 400},
        {"[]", "object", 400},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_problem(api_post(service, "/v1/datasets", "%s", cases[i].json), cases[i].status,
                       cases[i].detail);
    assert_int_equal(list_total(service, "/v1/datasets"), before);
}

static Reply post_form(TestService *service, const char *type, const char *ending) {
    const char *bytes = service_text(
        service,
        "--BOUND\r\nContent-Disposition: form-data; name=\"genes\"; filename=\"\"\r\n\r\n\r\n"
        "--BOUND\r\nContent-Disposition: form-data; name=\"matrix\"; filename=\"m\"\r\n\r\n%s%s",
        matrix, ending);
    return api_call(service, (Call){"POST", "/v1/datasets", .bytes = bytes, .headers = LIST(type)});
}

TEST(forms_are_read_as_clients_send_them) {
    TestService *service = *state;
    const char *type = "Content-Type: multipart/form-data; boundary=BOUND; charset=UTF-8";
    assert_status(post_form(service, type, "\r\n--BOUND--\r\n"), 201);
    size_t before = list_total(service, "/v1/datasets");
    assert_problem(post_form(service, type, ""), 400, "cut off");
    assert_problem(post_form(service, "Content-Type: multipart/form-data", ""), 400, "boundary");
    assert_problem(post_form(service, "Content-Type: text/plain", ""), 415, "multipart/form-data");
    const char *file = file_field(service, "matrix", matrix);
    assert_problem(api_upload(service, LIST(file, file)), 422, "matrix", "twice");
    assert_problem(api_upload(service, LIST(file, "stage=a")), 422, "\"stages\"?");
    assert_problem(api_upload(service, LIST("name=x")), 422, "matrix is required");
    assert_problem(api_upload(service, LIST("matrix=expression.tsv")), 422, "matrix", "@");
    assert_int_equal(list_total(service, "/v1/datasets"), before);
}

TEST(the_order_of_stages_is_never_guessed) {
    TestService *service = *state;
    json_t *dataset = upload(service, nullptr);
    assert_int_equal(json_array_size(json_at(dataset, "stages")), 0);
    assert_problem(
        api_post(service, "/v1/jobs", "{'dataset':'%s','method':'bsm'}", text_at(dataset, "id")),
        422, "normal", "tumor");
}

TEST(relabelling_changes_only_what_it_names) {
    TestService *service = *state;
    const char *id = text_at(upload(service, "stages=normal,tumor"), "id");
    Reply reply = relabel(service, id, nullptr,
                          file_field(service, "samples", "id,stage\na,normal\nb,tumor\nc,tumor\n"));
    assert_contains(reply.text,
                    "[{\"name\":\"normal\",\"count\":1},{\"name\":\"tumor\",\"count\":2}]");
    assert_problem(relabel(service, id, "{'stages':['normal','late']}", nullptr), 422, "late");
    assert_true(json_equal(api_get(service, "/v1/datasets/%s", id).json, reply.json));

    assert_status(relabel(service, id, nullptr, file_field(service, "samples", sheet)), 200);
    json_t *by_grade =
        assert_status(relabel(service, id, "{'stage_column':'GRADE'}", nullptr), 200);
    assert_string_equal(text_at(by_grade, "stage_column"), "grade");
    assert_int_equal(json_array_size(json_at(by_grade, "stages")), 0);
    assert_int_equal(json_array_size(json_at(by_grade, "notes")), 1);
    reply = relabel(service, id, "{'stages':[{'name':'low','labels':['G1']},'G2']}", nullptr);
    assert_contains(reply.text, "{\"name\":\"low\",\"count\":3,\"labels\":[\"G1\"]}");
}

TEST(a_data_set_with_jobs_is_deleted_only_with_them) {
    TestService *service = *state;
    const char *id = text_at(upload(service, "stages=normal,tumor"), "id");
    const char *job = text_at(run_job(service, id, "bsm", "{'min_cpm':0}"), "id");
    assert_problem(api_delete(service, "/v1/datasets/%s", id), 409, "with_jobs");
    assert_status(api_delete(service, "/v1/datasets/%s?with_jobs=true", id), 204);
    assert_status(api_get(service, "/v1/datasets/%s", id), 404);
    assert_status(api_get(service, "/v1/jobs/%s", job), 404);
    assert_string_not_equal(text_at(upload(service, nullptr), "id"), id);
}

TEST(a_simulation_repeats_with_its_seed_and_has_a_truth) {
    TestService *service = *state;
    const char *sums[3], *id = nullptr;
    for (int i = 0; i < 3; i++) {
        id = simulate(service, i < 2 ? "{'model':'sig'}" : "{'model':'sig','seed':2}");
        sums[i] = text_at(api_get(service, "/v1/datasets/%s", id).json, "sha256");
    }
    assert_string_equal(sums[0], sums[1]);
    assert_string_not_equal(sums[0], sums[2]);
    assert_near(number_at(api_get(service, "/v1/datasets/%s/truth", id).json, "total"), 760, 0);
    assert_problem(
        api_get(service, "/v1/datasets/%s/truth", text_at(upload(service, nullptr), "id")), 404,
        "simulated");
    assert_problem(api_post(service, "/v1/datasets/simulated", "{'model':'bsm','gene_count':5e7}"),
                   413, "--max-rows");
}

TEST(gene_sets_are_stored_and_deleted) {
    TestService *service = *state;
    const char *file = file_field(service, "file", "one\t\tA\tB\ntwo\tnote\tB\tC\n");
    json_t *sets = assert_status(
        api_call(service, (Call){"POST", "/v1/gene-sets", .form = LIST(file, "name=mine")}), 201);
    assert_near(number_at(sets, "set_count"), 2, 0);
    assert_string_equal(text_at(api_get(service, "/v1/gene-sets").json, "items.0.name"), "mine");
    assert_status(api_delete(service, "/v1/gene-sets/%s", text_at(sets, "id")), 204);
    assert_status(api_get(service, "/v1/gene-sets/%s", text_at(sets, "id")), 404);
}

TEST(wrong_paths_and_methods_are_problems) {
    TestService *service = *state;
    assert_problem(api_get(service, "/v1/nothing/here"), 404, "/v1/nothing/here");
    Reply reply = api_delete(service, "/v1/datasets");
    assert_problem(reply, 405, "GET, POST");
    assert_contains(reply.headers, "Allow: GET, POST");
    assert_problem(api_get(service, "/v1/datasets?limit=10001"), 422, "limit", "10000");
    assert_problem(api_get(service, "/v1/datasets/%%FF"), 400, "UTF-8");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_upload_is_described_and_listed),
        cmocka_unit_test(values_come_back_exactly),
        cmocka_unit_test(values_come_back_from_every_block),
        cmocka_unit_test(json_makes_a_data_set),
        cmocka_unit_test(bad_json_names_its_fault_and_stores_nothing),
        cmocka_unit_test(forms_are_read_as_clients_send_them),
        cmocka_unit_test(the_order_of_stages_is_never_guessed),
        cmocka_unit_test(relabelling_changes_only_what_it_names),
        cmocka_unit_test(a_data_set_with_jobs_is_deleted_only_with_them),
        cmocka_unit_test(a_simulation_repeats_with_its_seed_and_has_a_truth),
        cmocka_unit_test(gene_sets_are_stored_and_deleted),
        cmocka_unit_test(wrong_paths_and_methods_are_problems),
    };
    return cmocka_run_group_tests(tests, service_setup, service_teardown);
}
