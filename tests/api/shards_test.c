/* Shards, their merging, and checkpoints. The test stands in for the cluster. */
#include "tests/support/command.h"

#include <glib/gstdio.h>
#include <signal.h>
#include <unistd.h>

#define QUICK TWO_STAGES " --controls 12 --local-seconds 0"
#define MANUAL "sig " QUICK " --permutations 40 --executor manual --shards 3"

typedef struct {
    const char *folder;
    Outcome outcome;
} Shard;

static Shard run_shard(TestService *service, const char *line) {
    g_auto(GStrv) words = nullptr;
    assert_true(g_shell_parse_argv(line, nullptr, &words, nullptr));
    return (Shard){service_text(service, "%s", words[2]),
                   run_program(service, (const char *const *)words)};
}

/* Returns how many there were. */
static size_t run_shards(Process run) {
    size_t count = 0;
    for (const char *line; (line = next_line(run)); count++)
        assert_outcome(run_shard(run.service, line).outcome, 0, "");
    return count;
}

TEST(shards_give_the_bytes_of_one_run) {
    TestService *service = *state;
    const char *jobs[] = {
        "sig --permutations 200",
        "sig --permutations 19 --direction loss --correlation spearman",
        "sig --permutations 60 --alpha 0.5 --covariates age --blocks batch --max-pairs 50",
        "sig --preset paper --max-pairs 300",
        "fisher --permutations 200 --blocks batch",
        "ecf",
        "daga",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(jobs); i++) {
        assert_runs(service, "%s " QUICK " --out whole --overwrite", jobs[i]);
        assert_true(number_at(job_in(service, "whole"), "summary.kept") > 0);
        const char *widths[] = {"1", "7", "1000"};
        for (size_t w = 0; w < (i == 0 ? 3 : 2); w++) {
            assert_runs(service, "%s " QUICK " --shards %s --out split --overwrite", jobs[i],
                        widths[w]);
            assert_same_folders(service, "split", "whole");
        }
    }
    assert_null(strstr(list_in(service, "split"), ".oncostage"));
}

TEST(the_progression_scores_are_split_too) {
    TestService *service = *state;
    for (const char *const *job = LIST("sig --permutations 19 --direction gain", "daga"); *job;
         job++) {
        assert_runs(service, "%s " QUICK " --out pairs --overwrite", *job);
#define PROGRESSION                                                                                \
    "progression --job pairs --top 30 --permutations 25 --overwrite --local-seconds 0"
        assert_runs(service, PROGRESSION " --out whole");
        Process run = start_run(service, PROGRESSION " --executor manual --shards 4 --out split");
        assert_int_equal(run_shards(run), 4);
        assert_outcome(finish_run(run), 0, "");
        assert_same_folders(service, "split", "whole");
    }
}

TEST(shards_run_in_any_order_and_with_any_kernel) {
    TestService *service = *state;
    assert_runs(service, "ecf " QUICK " --out one");
    Process run =
        start_run(service, "ecf " QUICK " --executor manual --shards 4 --out 'it'\\''s $two'");
    assert_outcome(run_shard(service, next_line(run)).outcome, 0, "");
    const char *lines[4];
    for (int i = 0; i < 4; i++)
        lines[i] = next_line(run);
    for (int i = 3; i >= 0; i--) {
        const char *line = service_text(service, "%s --kernel plain --threads %d", lines[i], i + 1);
        assert_outcome(run_shard(service, line).outcome, 0, "");
    }
    assert_outcome(finish_run(run), 0, "");
    assert_same_folders(service, "it's $two", "one");
}

TEST(a_small_job_is_not_split) {
    TestService *service = *state;
    Process run = start_run(service, "sig " TWO_STAGES " --executor manual --out small");
    assert_int_equal(run_shards(run), 0);
    assert_outcome(finish_run(run), 0, "");
}

#define VICTIM "maxima-0000001-0000002.shard"

/* Runs a job up to the step that merges its first three shards of maxima, and stops it there. Gives
 * that step's command, and the batch's folder. */
static const char *stop_before_merge(TestService *service, const char *flags, const char **folder) {
    Process run = start_run(service, MANUAL " --permutations 45 --work-dir work %s", flags);
    const char *line;
    while (!g_str_has_suffix(line = next_line(run), "search' 1 0\n"))
        *folder = run_shard(service, line).folder;
    kill(run.pid, SIGINT);
    assert_outcome(finish_run(run), 128 + SIGINT, "");
    return line;
}

static GBytes *read_shard(TestService *service, const char *folder, const char *name) {
    char *bytes;
    size_t size;
    assert_true(
        g_file_get_contents(service_text(service, "%s/%s", folder, name), &bytes, &size, nullptr));
    return g_bytes_new_take(bytes, size);
}

static void write_shard(const char *path, GBytes *bytes, size_t size) {
    assert_true(g_file_set_contents(path, g_bytes_get_data(bytes, nullptr), (gssize)size, nullptr));
}

TEST(the_merge_refuses_a_missing_repeated_cut_off_or_foreign_shard) {
    TestService *service = *state;
    const char *folder = nullptr;
    const char *foreign[][2] = {{"--seed 2 --out a", "belongs to other parameters"},
                                {"--where batch=b0,b1 --out b", "belongs to another input"}};
    GBytes *others[2];
    for (size_t i = 0; i < 2; i++) {
        stop_before_merge(service, service_text(service, "--shards 60 %s", foreign[i][0]), &folder);
        others[i] = read_shard(service, folder, VICTIM);
    }
    const char *merge = stop_before_merge(service, "--shards 60 --out c", &folder);
    const char *victim = service_text(service, "%s/" VICTIM, folder);
    g_autoptr(GBytes) good = read_shard(service, folder, VICTIM);
    size_t size = g_bytes_get_size(good);
#define assert_refused(reason) assert_outcome(run_shard(service, merge).outcome, 1, reason)

    for (size_t i = 0; i < 2; i++) {
        write_shard(victim, others[i], g_bytes_get_size(others[i]));
        g_bytes_unref(others[i]);
        assert_refused(foreign[i][1]);
    }
    const size_t cuts[] = {0, 100, 512, size - 8};
    for (size_t i = 0; i < G_N_ELEMENTS(cuts); i++) {
        write_shard(victim, good, cuts[i]);
        assert_refused(VICTIM " is cut off");
    }
    char *bytes = (char *)g_bytes_get_data(good, nullptr);
    char *flips[] = {bytes + size - 3, strstr(bytes, "\"version\":\"") + 11};
    for (size_t i = 0; i < 2; i++) {
        char before = *flips[i];
        *flips[i] = before == '0' ? '1' : '0';
        write_shard(victim, good, size);
        *flips[i] = before;
        assert_refused(i ? "another version" : "damaged");
    }
    g_autoptr(GBytes) first = read_shard(service, folder, "maxima-0000000-0000001.shard");
    write_shard(victim, first, g_bytes_get_size(first));
    assert_refused("repeats");
    g_unlink(victim);
    assert_refused("is missing");

    /* The same command goes on from what is there. */
    Process run = start_run(service, MANUAL " --permutations 45 --work-dir work --out c");
    const char *line = next_line(run);
    assert_true(g_str_has_suffix(line, "search' 0 1\n"));
    assert_outcome(run_shard(service, line).outcome, 0, "");
    run_shards(run);
    assert_outcome(finish_run(run), 0, "");
    assert_false(g_file_test(folder, G_FILE_TEST_EXISTS));
    assert_runs(service, "sig " QUICK " --permutations 45 --out d");
    assert_same_folders(service, "c", "d");
}

TEST(the_last_merge_refuses_too) {
    TestService *service = *state;
    Process run = start_run(service, "ecf " QUICK " --executor manual --shards 2 --out refused");
    run_shard(service, next_line(run));
    const char *folder = run_shard(service, next_line(run)).folder;
    assert_int_equal(link(service_text(service, "%s/controls-0000000-0000006.shard", folder),
                          service_text(service, "%s/controls-0000006-0000012.shard", folder)),
                     0);
    assert_outcome(finish_run(run), 1, "repeats");
    assert_false(exists_in(service, "refused"));
}

#define LONG_JOB "{'stages': ['normal', 'metastatic'], 'permutations': 1500, 'controls': 1500}"

/* The units that a job's checkpoint holds. */
static double saved(TestService *service, const char *job, const char *pass) {
    const char *name = service_text(service, "data/oncostage.work/%s/%s.checkpoint", job, pass);
    const char *end =
        exists_in(service, name) ? strstr(read_in(service, name), "\"end\":") : nullptr;
    return end ? g_ascii_strtod(end + 6, nullptr) : 0;
}

static TestService *start_checkpointing(void) {
    TestService *service = service_start(LIST("--checkpoint-seconds", "0.005", "--threads", "1",
                                              "--workers", "1", "--kernel", "plain"));
    write_study(service, "", 400, 1);
    return service;
}

TEST(a_job_goes_on_from_its_checkpoints_however_often_the_daemon_dies) {
    g_autoptr(TestService) service = start_checkpointing();
    const char *job = submit(service, upload_study(service), "sig", LONG_JOB);
    const char *passes[] = {"maxima", "maxima", "maxima", "maxima", "controls"};
    for (size_t i = 0; i < G_N_ELEMENTS(passes); i++) {
        double before = saved(service, job, passes[i]), now;
        /* A job that began again would first write a shorter checkpoint. */
        assert_soon((now = saved(service, job, passes[i])) > before + 100 || now < before);
        assert_true(now > before);
        service_stop(service, i == 3 ? SIGTERM : SIGKILL);
        service_restart(service);
    }
    assert_runs(service, "sig " TWO_STAGES " --permutations 1500 --controls 1500 --out whole");
    assert_folder_is_job(service, "whole", job);
    assert_soon(!*list_in(service, "data/oncostage.work"));
}

TEST(a_damaged_checkpoint_is_passed_over) {
    g_autoptr(TestService) service = start_checkpointing();
    const char *job = submit(service, upload_study(service), "sig", LONG_JOB);
    assert_soon(saved(service, job, "maxima") > 0);
    service_stop(service, SIGKILL);
    assert_int_equal(truncate(path_in(service, "data/oncostage.work/1/maxima.checkpoint"), 2000),
                     0);
    service_restart(service);
    assert_runs(service, "sig " TWO_STAGES " --permutations 1500 --controls 1500 --out whole");
    assert_folder_is_job(service, "whole", job);
}

TEST(checkpoints_go_with_their_job) {
    g_autoptr(TestService) service = start_checkpointing();
    const char *dataset = upload_study(service);
    for (int deletes = 0; deletes < 2; deletes++) {
        const char *job = submit(service, dataset, "sig",
                                 "{'stages': ['normal', 'metastatic'], 'controls': 100000}");
        assert_soon(saved(service, job, "maxima") > 0);
        if (deletes)
            assert_status(api_delete(service, "/v1/datasets/%s?with_jobs=true", dataset), 204);
        else
            assert_status(api_post(service, service_text(service, "/v1/jobs/%s/cancel", job), "{}"),
                          200);
        assert_soon(!*list_in(service, "data/oncostage.work"));
    }
}

TEST(an_ordinary_job_writes_no_checkpoint) {
    TestService *service = *state;
    run_job(service, upload_study(service), "sig",
            "{'stages': ['normal', 'metastatic'], 'permutations': 99}");
    assert_false(exists_in(service, "data/oncostage.work"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shards_give_the_bytes_of_one_run),
        cmocka_unit_test(the_progression_scores_are_split_too),
        cmocka_unit_test(shards_run_in_any_order_and_with_any_kernel),
        cmocka_unit_test(a_small_job_is_not_split),
        cmocka_unit_test(the_merge_refuses_a_missing_repeated_cut_off_or_foreign_shard),
        cmocka_unit_test(the_last_merge_refuses_too),
        cmocka_unit_test(a_job_goes_on_from_its_checkpoints_however_often_the_daemon_dies),
        cmocka_unit_test(a_damaged_checkpoint_is_passed_over),
        cmocka_unit_test(checkpoints_go_with_their_job),
        cmocka_unit_test(an_ordinary_job_writes_no_checkpoint),
    };
    return cmocka_run_group_tests(tests, study_setup, service_teardown);
}
