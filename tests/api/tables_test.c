#include "tests/support/service.h"

#include <archive.h>
#include <archive_entry.h>

#include "core/base/random.h"

enum { GENES = 240, SAMPLES = 24 };

static const char *const odd_symbols[] = {"=SUM(A1)", "SEPT2", "50%_x", "it's, so"};

/* Job 1 is BSM on a study in which every tenth gene switches on or off. */
static int setup(void **state) {
    TestService *service = *state = service_start(nullptr);
    Random random = random_stream(1, 0);
    g_autoptr(GString) matrix = g_string_new("gene");
    g_autoptr(GString) sheet = g_string_new("sample\tstage\n");
    g_autoptr(GString) genes = g_string_new("gene\tsymbol\n");
    for (int s = 0; s < SAMPLES; s++) {
        g_string_append_printf(matrix, "\ts%d", s);
        g_string_append_printf(sheet, "s%d\t%s\n", s, s < SAMPLES / 2 ? "early" : "late");
    }
    for (int g = 0; g < GENES; g++) {
        g_string_append_printf(matrix, "\nENSG%011d.3", g);
        double level = g % 10 ? 0 : g % 20 ? 3 : -3;
        for (int s = 0; s < SAMPLES; s++)
            g_string_append_printf(matrix, "\t%.3f",
                                   random_normal(&random) + (s < SAMPLES / 2 ? level : -level));
        if (g % 10 == 0 && g < 40)
            g_string_append_printf(genes, "ENSG%011d.3\t%s\n", g, odd_symbols[g / 10]);
    }
    Reply reply =
        api_upload(service, LIST(file_field(service, "matrix", matrix->str),
                                 file_field(service, "samples", sheet->str),
                                 file_field(service, "genes", genes->str), "stages=early,late"));
    run_job(service, text_at(assert_status(reply, 201), "id"), "bsm", "{}");
    return 0;
}

static json_t *genes(TestService *service, const char *query) {
    return assert_status(api_get(service, "/v1/jobs/1/genes?%s", query), 200);
}

static size_t total(TestService *service, const char *query) {
    return (size_t)number_at(genes(service, query), "total");
}

static size_t count_at_most(const json_t *rows, const char *column, double limit) {
    size_t count = 0;
    for (size_t i = 0; i < json_array_size(rows); i++)
        count += number_at(json_array_get(rows, i), column) <= limit;
    return count;
}

TEST(significant_rows_are_shown_unless_a_q_is_given) {
    TestService *service = *state;
    json_t *all = json_at(genes(service, "max_q=1&limit=1000"), "items");
    assert_int_equal(json_array_size(all), GENES);
    assert_in_range(total(service, ""), GENES / 10, GENES / 2);
    assert_int_equal(total(service, ""), count_at_most(all, "q", 0.1));
    assert_int_equal(total(service, "max_switch_q=0.9"), count_at_most(all, "switch_q", 0.9));
    assert_int_equal(total(service, "max_q=1&max_switch_score=0"),
                     count_at_most(all, "switch_score", 0));
    assert_near(number_at(api_get(service, "/v1/jobs/1/grid?max_q=0").json, "total"), 100, 0);
}

TEST(pages_of_a_sorted_table_fit_together) {
    TestService *service = *state;
    json_t *all = json_at(genes(service, "max_q=1&sort=-switch_score&limit=1000"), "items");
    for (size_t i = 1; i < GENES; i++)
        assert_true(number_at(json_array_get(all, i - 1), "switch_score") >=
                    number_at(json_array_get(all, i), "switch_score"));
    json_t *joined = json_array();
    g_ptr_array_add(service->kept, joined);
    for (int offset = 0; offset < GENES + 100; offset += 70) {
        json_t *page =
            genes(service,
                  service_text(service, "max_q=1&sort=-switch_score&limit=70&offset=%d", offset));
        assert_near(number_at(page, "total"), GENES, 0);
        json_array_extend(joined, json_at(page, "items"));
    }
    assert_true(json_equal(joined, all));
    assert_string_equal(text_at(genes(service, "max_q=1&sort=symbol"), "items.0.symbol"), "50%_x");
    assert_int_equal(total(service, "max_q=1&limit=0"), GENES);
}

TEST(filters_take_users_text_as_text) {
    TestService *service = *state;
    assert_int_equal(total(service, "gene=sept2"), 1);
    assert_int_equal(total(service, "gene=ENSG00000000010"), 1);
    assert_int_equal(total(service, "search=ensg&gene=ENSG00000000010.3&profile=1.-1"), 1);
    assert_int_equal(total(service, "gene=ENSG00000000010&profile=-1.1"), 0);
    assert_int_equal(total(service, "symbol=it's,%20so"), 1);
    assert_int_equal(total(service, "search=%25"), 1);
    assert_int_equal(total(service, "search=_"), 1);
    assert_int_equal(total(service, "max_q=1&class=x'%20OR%201=1--"), 0);
    assert_in_range(total(service, "class=Oncogene-like"), GENES / 20, GENES / 10);
}

TEST(mistakes_in_a_query_are_named) {
    TestService *service = *state;
    assert_problem(api_get(service, "/v1/jobs/1/genes?sort=-qq"), 422, "\"qq\"", "\"q\"?");
    assert_problem(api_get(service, "/v1/jobs/1/genes?maxq=1"), 422, "\"max_q\"?");
    assert_problem(api_get(service, "/v1/jobs/1/genes?max_q=0,05"), 422, "max_q", "0,05");
    assert_problem(api_get(service, "/v1/jobs/1/genes?gene=A&gene=B"), 422, "twice");
    assert_problem(api_get(service, "/v1/jobs/1/genes?format=pdf"), 422, "xlsx");
    assert_problem(api_get(service, "/v1/jobs/1/pairs"), 404, "\"genes\"", "\"excluded\"");
}

TEST(text_exports_hold_all_matching_rows) {
    TestService *service = *state;
    Reply reply = api_get(service, "/v1/jobs/1/genes?max_q=1&format=tsv&limit=5&sort=gene");
    assert_contains(reply.headers, "filename=\"bsm-1-genes.tsv\"");
    g_auto(GStrv) lines = g_strsplit(reply.text, "\n", -1);
    assert_int_equal(g_strv_length(lines), 1 + GENES + 1);
    assert_string_equal(lines[0],
                        "gene\tsymbol\tprofile\tclass\tonset\ttransitions\tp\texpected\tq\t"
                        "switch_score\tswitch_q");
    assert_contains(lines[1], "ENSG00000000000.3\t'=SUM(A1)\t-1.1\toncogene-like\tlate\t1\t");
    g_auto(GStrv) cells = g_strsplit(lines[1], "\t", -1);
    assert_near(g_ascii_strtod(cells[8], nullptr),
                number_at(genes(service, "sort=gene"), "items.0.q"), 0);
    assert_contains(api_get(service, "/v1/jobs/1/genes?format=csv").text, ",\"it's, so\",1.-1,");
}

static void assert_line_is_row(const char *line, const json_t *row) {
    g_auto(GStrv) cells = g_strsplit(line, "\t", -1);
    assert_string_equal(cells[0], text_at(row, "gene"));
    const char *const numbers[] = {"rank", "statistic", "change", "p", "q"};
    for (size_t c = 0; c < G_N_ELEMENTS(numbers); c++)
        assert_near(g_ascii_strtod(cells[2 + c], nullptr), number_at(row, numbers[c]), 0);
}

/* A short page reads the stored rows, and a long export the index. */
TEST(a_long_export_is_the_same_from_the_rows_and_from_the_index) {
    TestService *service = *state;
    const char *dataset = simulate(
        service, "{'model': 'bsm', 'stage_count': 2, 'samples_per_stage': 4, 'gene_count': 60000}");
    json_t *job = run_job(service, dataset, "differential", "{'test': 'f', 'permutations': 1}");
    const char *const queries[] = {"max_q=1", "max_q=1&min_change=0", "max_q=1&sort=-change"};
    for (size_t i = 0; i < G_N_ELEMENTS(queries); i++) {
        const char *path =
            service_text(service, "/v1/jobs/%s/genes?%s", text_at(job, "id"), queries[i]);
        g_autoptr(GPtrArray) lines = g_ptr_array_new();
        g_autofree char *text = g_strdup(api_get(service, "%s&format=tsv", path).text);
        /* The table's own order is by p. */
        if (!strstr(queries[i], "sort")) {
            assert_true(strlen(text) > 1000000);
            assert_true(g_str_equal(text, api_get(service, "%s&format=tsv&sort=p", path).text));
        }
        for (char *rest = text; rest;)
            g_ptr_array_add(lines, strsep(&rest, "\n"));
        assert_true(lines->len > 25000);
        for (size_t offset = 0; offset < lines->len; offset += 3990) {
            json_t *page = api_get(service, "%s&limit=110&offset=%zu", path, offset).json;
            assert_int_equal(number_at(page, "total") + 2, lines->len);
            for (size_t row = 0; row < json_array_size(json_at(page, "items")); row++)
                assert_line_is_row(lines->pdata[1 + offset + row],
                                   json_array_get(json_at(page, "items"), row));
        }
    }
}

TEST(a_workbook_keeps_names_as_text) {
    Reply reply = api_get(*state, "/v1/jobs/1/genes?format=xlsx&gene=SEPT2");
    struct archive *zip = archive_read_new();
    archive_read_support_format_zip(zip);
    assert_int_equal(archive_read_open_memory(zip, reply.text, reply.size), ARCHIVE_OK);
    char sheet[8192] = "";
    for (struct archive_entry *entry; archive_read_next_header(zip, &entry) == ARCHIVE_OK;)
        if (g_str_has_suffix(archive_entry_pathname(entry), "sheet1.xml"))
            archive_read_data(zip, sheet, sizeof sheet - 1);
    archive_read_free(zip);
    assert_contains(sheet, "<t>SEPT2</t>");
    assert_contains(sheet, "<t>1.-1</t>");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(significant_rows_are_shown_unless_a_q_is_given),
        cmocka_unit_test(pages_of_a_sorted_table_fit_together),
        cmocka_unit_test(filters_take_users_text_as_text),
        cmocka_unit_test(mistakes_in_a_query_are_named),
        cmocka_unit_test(text_exports_hold_all_matching_rows),
        cmocka_unit_test(a_long_export_is_the_same_from_the_rows_and_from_the_index),
        cmocka_unit_test(a_workbook_keeps_names_as_text),
    };
    return cmocka_run_group_tests(tests, setup, service_teardown);
}
