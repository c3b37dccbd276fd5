/* overlap, enrichment, pathways and the network export as a client uses them. */
#include "tests/support/results.h"

#include "core/base/random.h"
#include "tests/support/operator.h"

#define QUICK "{'permutations': 99, 'controls': 20}"
#define ODD_NAME "a<b>&'c'é"

/* Of 60 genes, the first 8 are correlated in the late stage only, and the next 6 in the early. */
static const char *upload_modules_with(TestService *service, const char *field) {
    Random random = random_stream(1, 0);
    double factors[80];
    g_autoptr(GString) matrix = g_string_new("gene");
    for (size_t s = 0; s < 80; s++) {
        factors[s] = 4 * random_normal(&random);
        g_string_append(matrix, s < 40 ? "\tearly" : "\tlate");
    }
    for (size_t g = 0; g < 60; g++) {
        g_string_append(matrix, g ? service_text(service, "\ng%zu", g) : "\n" ODD_NAME);
        for (size_t s = 0; s < 80; s++) {
            bool shares = s < 40 ? g >= 8 && g < 14 : g < 8;
            g_string_append_printf(matrix, "\t%.3f", random_normal(&random) + shares * factors[s]);
        }
    }
    Reply reply = api_upload(service, LIST(file_field(service, "matrix", matrix->str),
                                           "header_is_stage=true", "stages=early,late", field));
    return text_at(assert_status(reply, 201), "id");
}

static const char *upload_modules(TestService *service) {
    return upload_modules_with(service, "name=modules");
}

static const char *module_sets(TestService *service) {
    g_autoptr(GString) file = g_string_new("gained\t\t" ODD_NAME "\tg1\tg2\tg3\tg4\tg5\tg6\tg7\n"
                                           "lost\t\tG8\tG9\tG10\tG11\tG12\tG13\nothers\t");
    for (size_t g = 14; g < 50; g++)
        g_string_append_printf(file, "\tg%zu", g);
    return upload_gene_sets(service, file_field(service, "file", file->str));
}

static json_t *against(TestService *service, const json_t *job, const char *method,
                       const char *sets, const char *more) {
    return run_job(service, text_at(job, "dataset"), method,
                   service_text(service, "{'job': '%s', 'gene_sets': '%s'%s}", text_at(job, "id"),
                                sets, more));
}

static json_t *overlap(TestService *service, const json_t *a, const json_t *b, const char *more) {
    return run_job(service, text_at(a, "dataset"), "overlap",
                   service_text(service, "{'jobs': ['%s', '%s']%s}", text_at(a, "id"),
                                text_at(b, "id"), more));
}

TEST(overlaps_count_what_the_jobs_own_tables_share) {
    TestService *service = *state;
    const char *tomlins = upload_shared(service, "tomlins2007_prostate_7340x86");
    json_t *bsm = run_job(service, tomlins, "bsm", "{}");
    json_t *f = run_job(service, tomlins, "differential", "{'test': 'f'}");
    json_t *ours = job_rows(service, bsm, "genes?limit=215"), *one, *other;
    json_t *theirs = job_rows(service, f, "genes?limit=215");
    size_t i, j, shared = 0;
    json_array_foreach (ours, i, one)
        json_array_foreach (theirs, j, other)
            shared += strcmp(text_at(one, "gene"), text_at(other, "gene")) == 0;

    json_t *job = overlap(service, bsm, f, ", 'top': 215");
    json_t *row = json_at(job_rows(service, job, "overlaps"), "0");
    assert_true(shared > 20 && number_at(row, "shared") == shared &&
                number_at(row, "universe") == 7340);
    assert_int_equal(number_at(job_rows(service, job, "intersections?pattern=yn"), "0.count"),
                     215 - shared);
    assert_int_equal(number_at(job_page(service, job, "members?pattern=yy"), "total"), shared);

    job = overlap(service, bsm, f, ", 'lists': {'known': ['mllt4', 'E2F5', 'ANXA1', 'NOPE']}");
    row = json_at(job_rows(service, job, "overlaps?b=known"), "0");
    assert_true(number_at(row, "shared") == 3 && number_at(row, "size_b") == 3);
    assert_string_equal(text_at(row, "unit"), "symbols");
    assert_string_equal(text_at(job_rows(service, job, "excluded"), "0.name"), "NOPE");
    assert_int_equal(number_at(job_rows(service, job, "overlaps"), "0.size_a"),
                     number_at(bsm, "summary.significant"));
}

TEST(liver_metastases_are_enriched_in_liver_genes) {
    TestService *service = *state;
    const char *file = shared_data("genesets/hallmark_v7.0.symbols.gmt");
    const char *sets = upload_gene_sets(service, service_text(service, "file=@%s", file));
    json_t *bsm = run_job(service, upload_shared(service, "kim2014_colorectal_rnaseq_gse50760"),
                          "bsm", "{'permutations': 200}");
    json_t *job = against(service, bsm, "enrichment", sets, ", 'by': 'profile'");
    json_t *liver = job_rows(service, job, "sets?group=-1.-1.1&set=HALLMARK_COAGULATION");
    assert_true(number_at(liver, "0.q") < 1e-6);
    assert_contains(text_at(liver, "0.genes"), "FGA");
    assert_true(number_at(job_page(service, job, "links?kind=set"), "total") > 0);
    assert_int_equal(number_at(job_page(service, job, "links?kind=group"), "total"),
                     number_at(job, "summary.significant"));

    job = against(service, bsm, "enrichment", sets, ", 'by': 'direction'");
    assert_true(number_at(job_rows(service, job, "sets?group=up&set=HALLMARK_COAGULATION"), "0.q") <
                0.01);
    job = against(service, bsm, "enrichment", sets, ", 'top': 100");
    assert_int_equal(number_at(job_page(service, job, "sets"), "total"), 50);
}

TEST(pairs_are_set_against_their_modules) {
    TestService *service = *state;
    const char *dataset = upload_modules(service), *sets = module_sets(service);
    json_t *sig = run_job(service, dataset, "sig", QUICK),
           *fisher = run_job(service, dataset, "fisher", QUICK);
    json_t *job = against(service, fisher, "pathways", sets, ", 'top': 43");
    assert_true(number_at(job, "summary.tp") == 43 && number_at(job, "summary.tpr") == 1);
    assert_near(number_at(job, "summary.tpr_background"), (28 + 15 + 630) / 1225.0, 1e-12);
    assert_int_equal(number_at(job_rows(service, job, "sets?set=gained"), "0.hits"), 28);
    assert_near(number_at(job_rows(service, job, "sets?set=others"), "0.p"), 1, 0);

    job = against(service, fisher, "enrichment", sets, ", 'by': 'direction', 'min_partners': 4");
    assert_string_equal(text_at(job_rows(service, job, "sets?group=gain"), "0.set"), "gained");
    assert_string_equal(text_at(job_rows(service, job, "sets?group=loss"), "0.genes"),
                        "g8,g9,g10,g11,g12,g13");

    json_t *row = job_rows(service, overlap(service, sig, fisher, ""), "overlaps?unit=pairs");
    assert_true(number_at(row, "0.universe") == 1770 && number_at(row, "0.shared") >= 30);
    json_t *t = run_job(service, dataset, "differential", "{'test': 't'}");
    row = job_rows(service, overlap(service, fisher, t, ", 'top': 43"), "overlaps?unit=genes");
    assert_int_equal(number_at(row, "0.size_a"), 14);
}

TEST(pairs_within_one_gene_are_noted) {
    TestService *service = *state;
    const char *dataset = upload_modules_with(
        service, file_field(service, "genes", "gene\tsymbol\ng1\tg1\ng2\tg1\ng3\tg1\n"));
    json_t *fisher = run_job(service, dataset, "fisher", QUICK);
    json_t *job = against(service, fisher, "pathways", module_sets(service), ", 'top': 43");
    assert_contains(text_at(job, "notes.1"), "In 3 of the pairs");
}

static json_t *read_by_networkx(TestService *service, const json_t *job, const char *format,
                                const char *query) {
    Reply reply =
        api_get(service, "/v1/jobs/%s/network?format=%s%s", text_at(job, "id"), format, query);
    assert_status(reply, 200);
    assert_true(g_file_set_contents(path_in(service, "network"), reply.text, -1, nullptr));
    Outcome read = run_program(service, LIST("/usr/bin/python3", "tests/api/read_network.py",
                                             format, path_in(service, "network")));
    json_t *graph = json_loads(read.output, 0, nullptr);
    if (!graph)
        fail_msg("%s", read.output);
    return graph;
}

TEST(networkx_reads_both_exports) {
    TestService *service = *state;
    const char *dataset = upload_modules(service), *sets = module_sets(service);
    json_t *fisher = run_job(service, dataset, "fisher", QUICK);
    json_t *pair = job_rows(service, fisher, "pairs?gene_a=g8&gene_b=g9");
    for (const char *const *format = LIST("graphml", "cyjs"); *format; format++) {
        json_t *graph = read_by_networkx(service, fisher, *format, "");
        assert_int_equal(number_at(graph, "edge_count"), number_at(fisher, "summary.significant"));
        assert_string_equal(text_at(graph, "nodes." ODD_NAME ".name"), ODD_NAME);
        assert_true(number_at(graph, "nodes." ODD_NAME ".gains") >= 7);
        assert_string_equal(text_at(graph, "edges.g8.g9.direction"), "loss");
        assert_near(number_at(graph, "edges.g8.g9.r_early"), number_at(pair, "0.r_early"), 0);
        json_decref(graph);
    }

    json_t *pathways = against(service, fisher, "pathways", sets, ", 'top': 30, 'permutations': 1");
    double hits = number_at(job_rows(service, pathways, "sets?set=gained"), "0.hits");
    const struct {
        const json_t *job;
        const char *query;
        double edges;
    } cases[] = {
        {fisher, "set=lost", 15},
        {fisher, service_text(service, "set=gained&gene_sets=%s&gene=g1", sets), 7},
        {fisher, "limit=3", 3},
        {fisher, "min_score=1000", 0},
        {pathways, "set=gained", hits},
        {pathways, "max_q=1", 30},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        json_t *graph = job_page(service, cases[i].job,
                                 service_text(service, "network?format=cyjs&%s", cases[i].query));
        assert_int_equal(json_array_size(json_at(graph, "elements.edges")), cases[i].edges);
    }
    assert_problem(api_get(service, "/v1/jobs/%s/network?set=nope", text_at(fisher, "id")), 422,
                   "no gene set \"nope\"");
}

TEST(what_cannot_run_is_refused_at_once) {
    TestService *service = *state;
    const char *dataset = upload_modules(service), *sets = module_sets(service);
    const char *entrez =
        upload_gene_sets(service, file_field(service, "file", "p53\t\t7157\t4193\n"));
    const char *job = text_at(run_job(service, dataset, "differential", "{'test': 't'}"), "id");
    const char *start = service_text(service, "{'job': '%s', 'top': 9, 'gene_sets'", job);
    const char *const cases[][4] = {
        {"enrichment", service_text(service, "%s: '%s'}", start, entrez), "\"g1\"", "\"7157\""},
        {"enrichment", service_text(service, "%s: '%s', 'by': 'class'}", start, sets),
         "only a bsm job"},
        {"pathways", service_text(service, "%s: '%s'}", start, sets), "ran differential"},
        {"overlap", service_text(service, "{'jobs': ['%s']}", job), "from 2 to 16"},
        {"overlap", service_text(service, "{'jobs': ['%s', '%s']}", job, job), "twice"},
        {"overlap", "{'lists': {'a': ['g1'], 'b': ['TP53']}}", "\"TP53\"", "\"g1\""},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_problem(try_job(service, dataset, cases[i][0], cases[i][1]), 422, cases[i][2],
                       cases[i][3]);
    assert_problem(api_get(service, "/v1/jobs/%s/network", job), 404, "no pairs");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(overlaps_count_what_the_jobs_own_tables_share),
        cmocka_unit_test(liver_metastases_are_enriched_in_liver_genes),
        cmocka_unit_test(pairs_are_set_against_their_modules),
        cmocka_unit_test(pairs_within_one_gene_are_noted),
        cmocka_unit_test(networkx_reads_both_exports),
        cmocka_unit_test(what_cannot_run_is_refused_at_once),
    };
    return cmocka_run_group_tests(tests, service_setup, service_teardown);
}
