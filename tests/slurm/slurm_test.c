/* --executor slurm, on the cluster that with-slurm starts. */
#include "tests/support/command.h"

#include <signal.h>

#define ON_SLURM " --executor slurm --local-seconds 0"
#define SMALL "fisher " TWO_STAGES " --permutations 30 --controls 8"
#define ENDLESS "ecf " TWO_STAGES " --controls 100000 --alpha 0.5"
#define SERVE_OPTIONS "--executor", "slurm", "--shards", "3", "--local-seconds", "0"

/* One line for each task in one of these states. */
static const char *tasks(TestService *service, const char *states, const char *format) {
    Outcome listed = run_program(service, LIST("squeue", "--all", "--noheader", "--array",
                                               "--states", states, "--format", format));
    assert_outcome(listed, 0, "");
    return listed.output;
}

static size_t count_lines(const char *text) {
    size_t count = 0;
    for (; (text = strchr(text, '\n')); text++)
        count++;
    return count;
}

/* Slurm remembers the tasks that have ended for five minutes. */
static size_t count_tasks(TestService *service, const char *states) {
    return count_lines(tasks(service, states, "%i"));
}

static bool is_idle(TestService *service) {
    return count_tasks(service, "PENDING,RUNNING,COMPLETING") == 0;
}

/* The id of a running task with this number in its array. */
static const char *await_task(TestService *service, const char *number) {
    const char *found, *running;
    assert_soon((found = strstr(running = tasks(service, "RUNNING", "%i"), number)));
    while (found > running && found[-1] != '\n')
        found--;
    return service_text(service, "%.*s", (int)strcspn(found, "\n"), found);
}

static void release(TestService *service, const char *lines_of_ids) {
    g_autofree char *held = g_strdelimit(g_strchomp(g_strdup(lines_of_ids)), "\n", ',');
    assert_outcome(run_program(service, LIST("scontrol", "release", held)), 0, "");
}

/* A run whose squeue is this shell script. */
static Process start_with_squeue(TestService *service, const char *script, const char *arguments) {
    const char *path = service_text(service, "%s", g_getenv("PATH"));
    write_in(service, "squeue", service_text(service, "#!/bin/sh\nPATH='%s'\n%s\n", path, script));
    g_setenv("PATH", service_text(service, "%s:%s", service->folder, path), TRUE);
    Process run = start_run(service, "%s", arguments);
    g_setenv("PATH", path, TRUE);
    return run;
}

TEST(singh_in_8_shards_gives_the_bytes_of_one_run_also_when_a_task_is_killed) {
    TestService *service = *state;
    g_autofree char *folder = g_canonicalize_filename(shared_data("singh2002_prostate"), nullptr);
    const char *job = service_text(
        service,
        "sig --matrix '%s/expression.tsv.gz' --samples '%s/samples.tsv' --stages normal,tumor",
        folder, folder);
    assert_runs(service, "%s --out whole", job);

    Process run = start_run(service, "%s --executor slurm --shards 8 --out split", job);
    assert_soon(strstr(tasks(service, "PENDING", "%E"), "afterok"));
    const char *victim = await_task(service, "_5\n");
    assert_outcome(run_program(service, LIST("scancel", "--signal=KILL", "--full", victim)), 0, "");
    assert_outcome(finish_run(run), 0, "% shuffling labels");
    assert_contains(tasks(service, "CANCELLED,FAILED", "%i"), victim);
    assert_same_folders(service, "split", "whole");
    assert_soon(is_idle(service));
    assert_null(strstr(list_in(service, ""), ".oncostage"));
}

TEST(options_and_odd_paths_pass_through_as_they_are) {
    TestService *service = *state;
    assert_runs(service, "daga " TWO_STAGES " --controls 8 --out here");
    assert_runs(service, "daga " TWO_STAGES " --controls 8 --shards 2" ON_SLURM
                         " --work-dir '100%%a $(touch ran);\"' --out there"
                         " --sbatch-options \"-p other -c 2 --comment='a; touch ran'\"");
    assert_same_folders(service, "there", "here");
    assert_contains(tasks(service, "all", "%P %C %k"), "other 2 a; touch ran\n");
    assert_false(exists_in(service, "ran"));
}

TEST(a_small_job_stays_local) {
    TestService *service = *state;
    size_t before = count_tasks(service, "all");
    assert_runs(service, SMALL " --executor slurm --shards 8 --out small");
    assert_true(count_tasks(service, "all") <= before);
}

TEST(a_preempted_task_runs_again) {
    TestService *service = *state;
    const char *job = "ecf " TWO_STAGES " --controls 3000";
    assert_runs(service, "%s --out calm", job);
    Process run = start_run(service, "%s --shards 2 --out preempted" ON_SLURM, job);
    const char *victim = await_task(service, "_1\n");
    assert_outcome(run_program(service, LIST("scontrol", "requeue", victim)), 0, "");
    /* Slurm would otherwise hold it back for two minutes. */
    assert_soon(strstr(tasks(service, "PENDING", "%i"), victim));
    run_program(service, LIST("scontrol", "update", service_text(service, "JobId=%s", victim),
                              "StartTime=now"));
    assert_outcome(finish_run(run), 0, "");
    assert_same_folders(service, "preempted", "calm");
}

TEST(a_refusal_and_a_task_that_keeps_failing_end_the_job) {
    TestService *service = *state;
    assert_outcome(
        command_run(service, SMALL ON_SLURM " --sbatch-options '-p nowhere' --out refused"), 1,
        "invalid partition");
    assert_outcome(command_run(service, SMALL ON_SLURM " --work-dir 'a\\b' --out refused"), 2,
                   "backslash");
    Outcome failed = finish_run(
        start_with_squeue(service, "echo CLUSTER: test; exec squeue \"$@\"",
                          SMALL ON_SLURM " --shards 2 --out failed"
                                         " --sbatch-options --export=ALL,ONCOSTAGE_KERNEL=abacus"));
    assert_outcome(failed, 1, "failed 3 times");
    assert_contains(failed.output, "abacus");
    assert_false(exists_in(service, "failed"));
    assert_soon(is_idle(service));
}

TEST(while_squeue_does_not_answer_the_job_waits) {
    TestService *service = *state;
    Process run =
        start_with_squeue(service, "echo >>\"$0.asked\"; exit 1",
                          SMALL ON_SLURM " --shards 2 --sbatch-options --hold --out waited");
    assert_soon(exists_in(service, "squeue.asked"));
    const char *before = tasks(service, "PENDING", "%i");
    assert_soon(size_in(service, "squeue.asked") >= 4);
    assert_string_equal(tasks(service, "PENDING", "%i"), before);
    release(service, before);
    assert_outcome(finish_run(run), 0, "");
    assert_soon(is_idle(service));
}

TEST(a_controller_that_is_down_ends_the_job) {
    TestService *service = *state;
    const char *real = service_text(service, "%s", g_getenv("SLURM_CONF"));
    write_in(service, "down.conf",
             service_text(service, "Include %s\nSlurmctldPort=6900\nMessageTimeout=1\n", real));
    g_setenv("SLURM_CONF", path_in(service, "down.conf"), TRUE);
    Process run = start_run(service, SMALL ON_SLURM " --out down");
    g_setenv("SLURM_CONF", real, TRUE);
    assert_outcome(finish_run(run), 1, "Unable to contact slurm controller");
}

TEST(an_interruption_cancels_the_tasks) {
    TestService *service = *state;
    Process run = start_run(service, ENDLESS ON_SLURM " --shards 6 --out stopped");
    const char *running = await_task(service, "_1\n");
    kill(run.pid, SIGINT);
    assert_outcome(finish_run(run), 128 + SIGINT, "Interrupted");
    assert_soon(is_idle(service));
    assert_contains(tasks(service, "CANCELLED", "%i"), running);
}

TEST(the_daemon_cancels_its_tasks) {
    g_autoptr(TestService) service = service_start(LIST(SERVE_OPTIONS));
    write_study(service, "", 400, 1);
    const char *job =
        submit(service, upload_study(service), "ecf",
               "{'stages': ['normal', 'metastatic'], 'controls': 100000, 'alpha': 0.5}");
    const char *running = await_task(service, "_1\n");
    assert_status(api_post(service, service_text(service, "/v1/jobs/%s/cancel", job), "{}"), 200);
    assert_soon(is_idle(service));
    assert_contains(tasks(service, "CANCELLED", "%i"), running);
    assert_soon(!*list_in(service, "data/oncostage.work"));
}

TEST(the_daemon_finds_its_arrays_after_a_restart) {
    g_autoptr(TestService) service =
        service_start(LIST(SERVE_OPTIONS, "--sbatch-options", "--hold -p other --comment=held"));
    write_study(service, "", 400, 1);
    assert_runs(service, SMALL " --out whole");
    const char *job =
        submit(service, upload_study(service), "fisher",
               "{'stages': ['normal', 'metastatic'], 'permutations': 30, 'controls': 8}");
    assert_soon(strstr(tasks(service, "PENDING", "%o"), "search/task.sh"));
    g_usleep(G_USEC_PER_SEC);
    const char *before = tasks(service, "PENDING", "%i");
    const int signals[] = {SIGKILL, SIGTERM};
    for (size_t i = 0; i < G_N_ELEMENTS(signals); i++) {
        service_stop(service, signals[i]);
        service_restart(service);
        g_usleep((gulong)2 * G_USEC_PER_SEC);
        assert_string_equal(text_at(api_get(service, "/v1/jobs/%s", job).json, "status"),
                            "running");
        assert_string_equal(tasks(service, "PENDING", "%i"), before);
    }

    /* The arrays need no daemon to finish. */
    service_stop(service, SIGTERM);
    release(service, before);
    assert_soon(is_idle(service));
    service_restart(service);
    assert_folder_is_job(service, "whole", job);
    assert_soon(!*list_in(service, "data/oncostage.work"));
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_small_job_stays_local),
        cmocka_unit_test(options_and_odd_paths_pass_through_as_they_are),
        cmocka_unit_test(a_preempted_task_runs_again),
        cmocka_unit_test(a_refusal_and_a_task_that_keeps_failing_end_the_job),
        cmocka_unit_test(while_squeue_does_not_answer_the_job_waits),
        cmocka_unit_test(a_controller_that_is_down_ends_the_job),
        cmocka_unit_test(an_interruption_cancels_the_tasks),
        cmocka_unit_test(the_daemon_cancels_its_tasks),
        cmocka_unit_test(the_daemon_finds_its_arrays_after_a_restart),
        cmocka_unit_test(singh_in_8_shards_gives_the_bytes_of_one_run_also_when_a_task_is_killed),
    };
    if (!g_getenv("INSIDE_OWN_NETWORK"))
        g_error("These tests cancel Slurm jobs. Run them with `make test-slurm`.");
    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    return cmocka_run_group_tests(tests, study_setup, service_teardown);
}
