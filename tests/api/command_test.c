/* `oncostage run`, against the API and as people use it. */
#include "tests/support/command.h"

#include <glib/gstdio.h>
#include <signal.h>
#include <sys/stat.h>

#include "tests/support/results.h"

#define ALL_STAGES STUDY " --stages normal,primary,metastatic"
#define PAIRS "'stages': ['normal', 'metastatic'], 'controls': 20"
#define BSM "bsm " ALL_STAGES " --permutations 50"
#define ENDLESS "sig " TWO_STAGES " --permutations 100000 --controls 100000 --kernel plain"

/* Jobs 1 and 2 of the service are the folders bsm and sig. */
static const struct {
    const char *method, *flags, *parameters;
} cases[] = {
    {"bsm", ALL_STAGES " --permutations 200", "{'permutations': 200}"},
    {"sig", TWO_STAGES " --controls 20 --permutations 99 --covariates age",
     "{" PAIRS ", 'permutations': 99, 'covariates': ['age']}"},
    {"fisher", TWO_STAGES " --controls 20 --permutations=99 --blocks batch",
     "{" PAIRS ", 'permutations': 99, 'blocks': 'batch'}"},
    {"ecf", TWO_STAGES " --controls 20 --where batch=b0,b1 --where event=1",
     "{" PAIRS ", 'where': {'batch': ['b0', 'b1'], 'event': '1'}}"},
    {"daga", STUDY " --stages normal --stages metastatic --controls 20", "{" PAIRS "}"},
    {"progression", ALL_STAGES " --job sig --permutations 20", "{'job': '2', 'permutations': 20}"},
    {"differential", STUDY " --stages '[\"normal\", [\"primary\", \"metastatic\"]]' --test sam",
     "{'stages': ['normal', ['primary', 'metastatic']], 'test': 'sam'}"},
    {"overlap", "--jobs bsm,sig --lists mine=gS0,gS6",
     "{'jobs': ['1', '2'], 'lists': {'mine': ['gS0', 'gS6']}}"},
    {"enrichment", STUDY " --job bsm --gene-sets sets.gmt --by class",
     "{'job': '1', 'gene_sets': '1', 'by': 'class'}"},
    {"classify", "--job bsm --top 20 --folds 3", "{'job': '1', 'top': 20, 'folds': 3}"},
    {"survival", STUDY " --survival-genes g0,g6,g12 --time-column time --event-column event",
     "{'genes': ['g0', 'g6', 'g12'], 'time_column': 'time', 'event_column': 'event'}"},
    {"pathways", "--job sig/ --gene-sets sets.gmt", "{'job': '2', 'gene_sets': '1'}"},
};

TEST(every_method_gives_the_bytes_of_the_api) {
    TestService *service = *state;
    const char *dataset = upload_study(service);
    upload_gene_sets(service, service_text(service, "file=@%s", path_in(service, "sets.gmt")));
    json_t *methods = json_at(assert_status(api_get(service, "/v1/methods"), 200), "items");
    if (json_array_size(methods) != G_N_ELEMENTS(cases))
        fail_msg("Each method needs an entry in `cases`.");
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const char *method = cases[i].method;
        const char *job = submit(service, dataset, method, cases[i].parameters);
        assert_runs(service, "%s %s --out %s", method, cases[i].flags, method);
        assert_folder_is_job(service, method, job);
    }
    assert_true(number_at(job_in(service, "sig"), "summary.significant") > 50);
    assert_contains(read_in(service, "sig/pairs.tsv"), "\t''=g");
    assert_string_equal(list_in(service, "tmp"), "");
}

TEST(a_preset_changes_only_the_defaults) {
    TestService *service = *state;
    Outcome plan = command_run(service, "sig " TWO_STAGES " --preset paper --floor 2 --dry-run");
    assert_outcome(plan, 0, "\"floor\":2,\"step_variance\":2,\"selection\":\"nominal\"");
    assert_contains(plan.output, "\"estimate\"");
}

TEST(bad_usage_and_input_exit_with_2_and_leave_nothing) {
    TestService *service = *state;
    write_in(service, "ragged.tsv", "id\ta\tb\ng1\t1\t2\ng2\t1\t2\t3\t4\n");
    const char *refusals[][2] = {
        {"", "Name a method"},
        {"sog --out none/x", "Did you mean \"sig\""},
        {BSM, "--out is required"},
        {"bsm --out none/x", "--matrix is required"},
        {BSM " --out none/x --permutation 5", "Did you mean --permutations"},
        {BSM " --out none/x --fdr 7", "--fdr must be a number from 0 to 1"},
        {"survival --out none/x", "--time-column is required"},
        {BSM " --out none/x stray", "\"stray\" belongs to no option"},
        {BSM " --out none/x --where batch", "COLUMN=A,B"},
        {BSM " --out none/x --blocks nurse", "nurse"},
        {BSM " --out none/x --matrix absent.tsv", "Could not read absent.tsv"},
        {BSM " --out none/x --matrix logs", "Could not read logs"},
        {BSM " --out none/x --sbatch-options=--mem=1G", "needs --executor slurm"},
        {BSM " --out none/x --executor slurm --sbatch-options=--array=1", "cannot hold --array"},
        {BSM " --out matrix.tsv/x", "matrix.tsv is not a folder"},
        {"bsm --matrix ragged.tsv --out none/x", "ragged.tsv"},
        {"bsm " STUDY " --out none/x", "metastatic"},
        {"sig " ALL_STAGES " --out none/x", "exactly 2"},
        {"classify --job logs --out none/x", "not the output folder"},
    };
    const char *before = list_in(service, "");
    for (size_t i = 0; i < G_N_ELEMENTS(refusals); i++)
        assert_outcome(command_run(service, "%s", refusals[i][0]), 2, refusals[i][1]);
    assert_string_equal(list_in(service, ""), before);
    assert_string_equal(list_in(service, "tmp"), "");
}

TEST(no_file_is_replaced_unasked) {
    TestService *service = *state;
    const char *sheet = read_in(service, "samples.tsv");
    assert_outcome(command_run(service, BSM " --out . --overwrite"), 2, "no earlier run wrote it");
    assert_string_equal(read_in(service, "samples.tsv"), sheet);

    g_mkdir(path_in(service, "kept"), 0700);
    write_in(service, "kept/notes.txt", "mine");
    assert_runs(service, BSM " --out kept");
    assert_outcome(command_run(service, BSM " --out kept"), 2, "--overwrite");
    assert_runs(service, "differential " ALL_STAGES " --test f --out kept --overwrite");
    assert_string_equal(text_at(job_in(service, "kept"), "method"), "differential");
    assert_false(exists_in(service, "kept/profiles.tsv"));
    assert_string_equal(read_in(service, "kept/notes.txt"), "mine");
    assert_null(strstr(list_in(service, "kept"), ".oncostage"));
}

TEST(results_follow_the_umask_and_quiet_prints_nothing) {
    TestService *service = *state;
    mode_t before = umask(027);
    Outcome outcome = command_run(service, BSM " --out 'deep/er/a b/' --quiet");
    umask(before);
    assert_outcome(outcome, 0, "");
    assert_string_equal(outcome.output, "");
    GStatBuf about;
    assert_int_equal(g_stat(path_in(service, "deep/er/a b/genes.tsv"), &about), 0);
    assert_int_equal(about.st_mode & 0777, 0640);
}

TEST(a_matrix_may_come_through_a_pipe) {
    TestService *service = *state;
    assert_runs(service, BSM " --out unpiped");
    assert_int_equal(mkfifo(path_in(service, "pipe"), 0600), 0);
    Process run = start_run(service, BSM " --matrix pipe --out piped");
    FILE *pipe = fopen(path_in(service, "pipe"), "w");
    if (!pipe)
        fail_msg("The pipe did not open.");
    fputs(read_in(service, "matrix.tsv"), pipe);
    fclose(pipe);
    assert_outcome(finish_run(run), 0, "");
    assert_same_folders(service, "piped", "unpiped");
}

TEST(an_earlier_job_must_be_intact_and_of_the_same_study) {
    TestService *service = *state;
    write_study(service, "other-", 400, 2);
    assert_runs(service, BSM " --out first");
#define CLASSIFY "classify --job first --top 5 --folds 2 --out second "
    assert_outcome(command_run(service, CLASSIFY STUDY " --matrix other-matrix.tsv"), 2,
                   "its --matrix differs");
    assert_outcome(command_run(service, CLASSIFY "--matrix matrix.tsv --samples samples.tsv"), 2,
                   "its --genes differs");
    g_autoptr(GString) sheet = g_string_new(read_in(service, "samples.tsv"));
    g_string_replace(sheet, "\tnormal\t", "\tprimary\t", 1);
    write_in(service, "relabelled.tsv", sheet->str);
    assert_outcome(command_run(service, CLASSIFY "--samples relabelled.tsv"), 2, "other stages");
    assert_outcome(command_run(service, "progression --job first --out second"), 2,
                   "first holds a job of bsm");
    g_autofree char *genes = g_strdup(read_in(service, "first/genes.tsv"));
    *strrchr(g_strchomp(genes), '\n') = '\0';
    write_in(service, "first/genes.tsv", service_text(service, "%s\n", genes));
    assert_outcome(command_run(service, CLASSIFY), 2, "changed or cut off");
    assert_false(exists_in(service, "second"));
}

TEST(a_signature_may_come_from_another_study) {
    TestService *service = *state;
    write_study(service, "old-", 400, 3);
    assert_runs(service, BSM " --matrix old-matrix.tsv --out old");
    const char *form[] = {service_text(service, "matrix=@%s", path_in(service, "old-matrix.tsv")),
                          service_text(service, "samples=@%s", path_in(service, "samples.tsv")),
                          service_text(service, "genes=@%s", path_in(service, "genes.tsv")),
                          "stages=normal,primary,metastatic", nullptr};
    const char *old = text_at(assert_status(api_upload(service, form), 201), "id");
    const char *signature = text_at(run_job(service, old, "bsm", "{'permutations': 50}"), "id");
    const char *job = submit(
        service, upload_study(service), "survival",
        service_text(service,
                     "{'job': '%s', 'top': 5, 'time_column': 'time', 'event_column': 'event'}",
                     signature));
    g_rename(path_in(service, "old-matrix.tsv"), path_in(service, "moved.tsv"));
#define SURVIVAL                                                                                   \
    "survival " STUDY " --job old --top 5 --time-column time --event-column event --out new"
    assert_outcome(command_run(service, SURVIVAL), 2, "--job-matrix");
    assert_outcome(command_run(service, SURVIVAL " --job-matrix matrix.tsv"), 2,
                   "--matrix differs");
    assert_runs(service, SURVIVAL " --job-matrix moved.tsv");
    assert_folder_is_job(service, "new", job);
}

TEST(an_interruption_leaves_nothing) {
    TestService *service = *state;
    const char *before = list_in(service, "");
    const int signals[] = {SIGINT, SIGTERM};
    for (size_t i = 0; i < G_N_ELEMENTS(signals); i++) {
        Process run = start_run(service, ENDLESS " --out stopped");
        assert_soon(strstr(read_in(service, run.log), "% shuffling labels"));
        kill(run.pid, signals[i]);
        Outcome outcome = finish_run(run);
        assert_outcome(outcome, 128 + signals[i], "Interrupted");
        assert_null(strchr(outcome.output, '\r'));
    }
    assert_string_equal(list_in(service, ""), before);
    assert_string_equal(list_in(service, "tmp"), "");
}

TEST(a_terminal_gets_a_bar) {
    need_program("script");
    TestService *service = *state;
    g_autofree char *program = g_canonicalize_filename(service_program(), nullptr);
    write_in(service, "on-a-terminal",
             service_text(service, "#!/bin/sh\nTERM=xterm timeout 3 '%s' run " ENDLESS " --out bar",
                          program));
    Outcome shown = run_program(service, LIST("env", "-C", service->folder, "script", "-qc",
                                              "./on-a-terminal", "/dev/null"));
    assert_contains(shown.output, "\r\033[K[  ");
}

TEST(the_help_and_the_manual_list_every_parameter) {
    TestService *service = *state;
    Outcome manual = run_program(service, LIST("oncostage", "manual"));
    assert_outcome(manual, 0, ".TH ONCOSTAGE 1");
    json_t *methods = json_at(assert_status(api_get(service, "/v1/methods"), 200), "items");
    json_t *method, *parameter;
    size_t m, p;
    json_array_foreach (methods, m, method) {
        Outcome help = command_run(service, "%s --help", text_at(method, "name"));
        assert_outcome(help, 0, text_at(method, "help"));
        json_array_foreach (json_at(method, "parameters"), p, parameter) {
            g_autoptr(GString) flag = g_string_new(text_at(parameter, "name"));
            g_string_replace(flag, "_", "-", 0);
            assert_contains(help.output, service_text(service, "--%s", flag->str));
            g_string_replace(flag, "-", "\\-", 0);
            assert_contains(manual.output, service_text(service, "\\-\\-%s", flag->str));
        }
    }
}

TEST(the_snakemake_example_runs) {
    need_program("snakemake");
    TestService *service = *state;
    g_autofree char *program = g_canonicalize_filename(service_program(), nullptr);
    g_autofree char *folder = g_path_get_dirname(program);
    const char *path = service_text(service, "PATH=%s:%s", folder, g_getenv("PATH"));
    const char *const *snakemake = LIST("env", path, "snakemake", "--cores", "2", "--snakefile",
                                        "docs/examples/Snakefile", "--directory", service->folder);
    assert_outcome(run_program(service, snakemake), 0, "(100%) done");
    assert_true(number_at(job_in(service, "results/pathways"), "summary.tp") > 0);
    assert_contains(read_in(service, "results/enrichment/sets.tsv"), "set 0");
    assert_outcome(run_program(service, snakemake), 0, "Nothing to be done");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_method_gives_the_bytes_of_the_api),
        cmocka_unit_test(a_preset_changes_only_the_defaults),
        cmocka_unit_test(bad_usage_and_input_exit_with_2_and_leave_nothing),
        cmocka_unit_test(no_file_is_replaced_unasked),
        cmocka_unit_test(results_follow_the_umask_and_quiet_prints_nothing),
        cmocka_unit_test(a_matrix_may_come_through_a_pipe),
        cmocka_unit_test(an_earlier_job_must_be_intact_and_of_the_same_study),
        cmocka_unit_test(a_signature_may_come_from_another_study),
        cmocka_unit_test(an_interruption_leaves_nothing),
        cmocka_unit_test(a_terminal_gets_a_bar),
        cmocka_unit_test(the_help_and_the_manual_list_every_parameter),
        cmocka_unit_test(the_snakemake_example_runs),
    };
    return cmocka_run_group_tests(tests, study_setup, service_teardown);
}
