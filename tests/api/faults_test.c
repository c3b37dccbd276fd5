#include <pthread.h>
#include <signal.h>
#include <sqlite3.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

#include "tests/support/operator.h"
#include "tests/support/results.h"

#define QUICK_JOB "{'permutations':10}"

static void assert_sound(TestService *service) {
    assert_string_equal(ask_database(service, "PRAGMA integrity_check"), "ok");
    assert_string_equal(ask_database(service, "PRAGMA foreign_key_check"), "");
    assert_string_equal(ask_database(service, "SELECT id FROM datasets WHERE NOT complete"), "");
    assert_string_equal(list_in(service, "data/oncostage.tmp"), "");
    assert_string_equal(list_in(service, "data"),
                        "oncostage.db oncostage.db-shm oncostage.db-wal oncostage.tmp");
}

/* Gives the id of what the request made, "" for another success, or nullptr without a reply. */
static const char *attempt(TestService *service, const char *request) {
    g_autofree char *reply = wire_read(wire_open(service, request));
    if (!strstr(reply, "\r\n\r\n"))
        return nullptr;
    if (wire_status(reply) >= 300)
        fail_msg("%s", reply);
    const char *id = wire_id(service, reply);
    return id ? id : "";
}

static const char *table_digest(TestService *service, const char *job) {
    g_autofree char *reply = wire_read(wire_open(
        service,
        service_text(service, "GET /v1/jobs/%s/genes?max_q=1&format=tsv HTTP/1.0\r\n\r\n", job)));
    assert_int_equal(wire_status(reply), 200);
    g_autofree char *digest =
        g_compute_checksum_for_string(G_CHECKSUM_MD5, strstr(reply, "\r\n\r\n"), -1);
    return service_text(service, "%s", digest);
}

/* A client's whole errand. Each member is set once the service has acknowledged that step. */
typedef struct {
    const char *dataset, *job, *ended, *deleted;
} Errand;

static const char *attempt_job(TestService *service, const char *dataset) {
    const char *body = service_text(
        service, "{\"dataset\":\"%s\",\"method\":\"bsm\",\"parameters\":{\"permutations\":10}}",
        dataset);
    return attempt(service, service_text(service,
                                         "POST /v1/jobs HTTP/1.0\r\nIdempotency-Key: job\r\n"
                                         "Content-Type: application/json\r\n"
                                         "Content-Length: %zu\r\n\r\n%s",
                                         strlen(body), body));
}

static const char *attempt_deletion(TestService *service, const char *dataset) {
    return attempt(
        service,
        service_text(service, "DELETE /v1/datasets/%s?with_jobs=true HTTP/1.0\r\n\r\n", dataset));
}

static Errand run_errand(TestService *service, const char *upload) {
    Errand errand = {attempt(service, upload)};
    errand.job = errand.dataset ? attempt_job(service, errand.dataset) : nullptr;
    if (errand.job)
        errand.ended = attempt(
            service, service_text(service, "GET /v1/jobs/%s?wait=60 HTTP/1.0\r\n\r\n", errand.job));
    errand.deleted = errand.ended ? attempt_deletion(service, errand.dataset) : nullptr;
    return errand;
}

/* Repeats the errand's requests, as a client would, and gives its table's digest. */
static const char *finish_errand(TestService *service, const char *upload, Errand errand) {
    const char *dataset = attempt(service, upload), *job = attempt_job(service, dataset);
    if (errand.deleted)
        assert_string_not_equal(dataset, errand.dataset);
    if (errand.dataset && !errand.ended)
        assert_string_equal(dataset, errand.dataset);
    if (errand.job && !errand.ended)
        assert_string_equal(job, errand.job);
    assert_string_equal(text_at(await_job(service, job), "status"), "succeeded");
    const char *digest = table_digest(service, job);
    attempt_deletion(service, dataset);
    return digest;
}

typedef struct {
    GPid pid;
    gulong microseconds;
} Fuse;

static void *kill_later(void *argument) {
    const Fuse *fuse = argument;
    g_usleep(fuse->microseconds);
    kill(fuse->pid, SIGKILL);
    return nullptr;
}

/* KILL_ROUNDS=200 runs more. */
TEST(a_kill_at_any_moment_loses_nothing_that_was_acknowledged) {
    int rounds = g_getenv("KILL_ROUNDS") ? (int)strtol(g_getenv("KILL_ROUNDS"), nullptr, 10) : 4;
    g_autoptr(TestService) service = service_start(nullptr);
    const char *bystander = text_at(
        run_job(service, simulate(service, "{'model':'bsm','gene_count':500}"), "bsm", "{}"), "id");
    const char *untouched = table_digest(service, bystander);
    /* Enough rows that the results are stored in several transactions. */
    g_autofree char *matrix = staged_matrix("G", rounds > 10 ? 70000 : 21000, 8);
    g_autofree char *upload = upload_request(matrix, "Idempotency-Key: upload\r\n");
    const char *expected = finish_errand(service, upload, (Errand){});
    int64_t start = g_get_monotonic_time();
    run_errand(service, upload);
    double duration = (double)(g_get_monotonic_time() - start);

    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    int cut[5] = {};
    for (int round = 0; round < rounds; round++) {
        Fuse fuse = {service->pid, (gulong)(duration * (round + g_rand_double(random)) / rounds)};
        pthread_t killer;
        pthread_create(&killer, nullptr, kill_later, &fuse);
        Errand errand = run_errand(service, upload);
        pthread_join(killer, nullptr);
        cut[!!errand.dataset + !!errand.job + !!errand.ended + !!errand.deleted]++;
        service_stop(service, SIGKILL);
        service_restart(service);
        assert_sound(service);
        assert_string_equal(finish_errand(service, upload, errand), expected);
        assert_string_equal(ask_database(service, "SELECT count(*) FROM datasets"), "1");
    }
    assert_string_equal(table_digest(service, bystander), untouched);
    print_message(
        "Killed while uploading: %d, submitting: %d, running: %d, deleting: %d, idle: %d\n", cut[0],
        cut[1], cut[2], cut[3], cut[4]);
}

/* A limit on the size of files stands in for the disk, and needs no privileges. */
TEST(a_full_disk_is_reported_and_survived) {
    g_autoptr(TestService) service = service_start(nullptr);
    g_autofree char *matrix = staged_matrix("G", 20000, 12);
    const char *const *form =
        LIST(file_field(service, "matrix", matrix), "header_is_stage=true", "stages=early,late");
    const char *dataset = text_at(assert_status(api_upload(service, form), 201), "id");
    service_stop(service, SIGTERM);
    service_restart(service);

    limit_service(service, RLIMIT_FSIZE, 1 << 20);
    assert_problem(api_upload(service, form), 507, "upload");
    assert_problem(api_post(service, "/v1/datasets/simulated", "{'model':'bsm'}"), 507, "full");
    json_t *job = await_job(service, submit(service, dataset, "bsm", QUICK_JOB));
    assert_contains(text_at(job, "error"), "full");
    assert_status(api_get(service, "/v1/datasets/%s/genes/G7", dataset), 200);
    assert_int_equal(list_total(service, "/v1/datasets"), 1);

    limit_service(service, RLIMIT_FSIZE, RLIM_INFINITY);
    run_job(service, text_at(assert_status(api_upload(service, form), 201), "id"), "bsm",
            QUICK_JOB);
    assert_sound(service);
}

#define MOUNT_SMALL_DISK "mount -t tmpfs -o size=24m none \"$0\" && exec \"$@\""

TEST(deleting_makes_room_on_a_disk_that_uploads_have_filled) {
    g_autoptr(TestService) service = service_start(nullptr);
    service_stop(service, SIGTERM);
    service->wrapper =
        LIST("unshare", "-Urm", "sh", "-c", MOUNT_SMALL_DISK, path_in(service, "data"));
    if (run_program(service,
                    LIST("unshare", "-Urm", "sh", "-c", MOUNT_SMALL_DISK, service->folder, "true"))
            .status != 0) {
        g_clear_pointer(&service, service_free);
        skip();
    }
    service_restart(service);
    const char *study = "{'model':'bsm','gene_count':8000}";
    Reply reply;
    while ((reply = api_post(service, "/v1/datasets/simulated", "%s", study)).status == 201)
        g_usleep(300000); /* lets the log be copied, so that the next one reuses its room */
    assert_problem(reply, 507, "full");
    assert_status(api_delete(service, "/v1/datasets/1"), 204);
    assert_status(api_delete(service, "/v1/datasets/2"), 204);
    run_job(service, simulate(service, study), "bsm", QUICK_JOB);
}

static uint64_t address_space(TestService *service) {
    g_autofree char *pages = nullptr;
    g_file_get_contents(service_text(service, "/proc/%d/statm", service->pid), &pages, nullptr,
                        nullptr);
    return g_ascii_strtoull(pages, nullptr, 10) * sysconf(_SC_PAGESIZE);
}

TEST(a_failed_allocation_fails_only_its_request) {
    g_autoptr(TestService) service =
        service_start(LIST("--max-cells=1000000000", "ASAN_OPTIONS=allocator_may_return_null=1",
                           "TSAN_OPTIONS=allocator_may_return_null=1"));
    const char *dataset = simulate(service, "{'model':'bsm','gene_count':200}");
    limit_service(service, RLIMIT_AS, address_space(service) + (1 << 30));
    assert_problem(api_post(service, "/v1/datasets/simulated",
                            "{'model':'bsm','gene_count':60000,'samples_per_stage':1000}"),
                   503, "not enough memory");
    limit_service(service, RLIMIT_AS, RLIM_INFINITY);
    run_job(service, dataset, "bsm", QUICK_JOB);
    assert_sound(service);
}

static char *half_an_upload(void) {
    g_autofree char *matrix = staged_matrix("G", 20000, 12);
    char *request = upload_request(matrix, "");
    request[strlen(request) / 2] = '\0';
    return request;
}

TEST(a_client_that_vanishes_or_stalls_leaves_nothing) {
    g_autoptr(TestService) service = service_start(LIST("--max-idle-seconds=2"));
    g_autofree char *half = half_an_upload();
    int vanishing = wire_open(service, half), stalling = wire_open(service, half);
    int silent = wire_open(service, ""), mumbling = wire_open(service, "GET /v1/jo");
    setsockopt(vanishing, SOL_SOCKET, SO_LINGER, &(struct linger){1, 0}, sizeof(struct linger));
    close(vanishing);
    assert_status(api_get(service, "/healthz"), 200);
    g_free(wire_read(stalling));
    g_free(wire_read(silent));
    g_free(wire_read(mumbling));
    assert_soon(metric(service, "oncostage_connections") == 1);
    assert_int_equal(list_total(service, "/v1/datasets"), 0);
    assert_sound(service);
}

TEST(a_long_reader_only_delays_a_purge) {
    g_autoptr(TestService) service = service_start(nullptr);
    const char *dataset = simulate(service, "{'model':'bsm','gene_count':10000}");
    sqlite3 *reader;
    sqlite3_open(path_in(service, "data/oncostage.db"), &reader);
    assert_int_equal(
        sqlite3_exec(reader, "BEGIN; SELECT * FROM datasets", nullptr, nullptr, nullptr), 0);
    attempt_deletion(service, dataset);
    simulate(service, "{'model':'bsm','gene_count':10}");
    assert_true(database_bytes(service) > 2e6);
    sqlite3_close(reader);
    assert_soon(database_bytes(service) < 2e6);
}

TEST(deleting_ends_in_a_database_that_cannot_shrink) {
    g_autoptr(TestService) service = service_start(nullptr);
    const char *dataset = simulate(service, "{'model':'bsm','gene_count':1000}");
    service_stop(service, SIGTERM);
    sqlite3 *database;
    sqlite3_open(path_in(service, "data/oncostage.db"), &database);
    assert_int_equal(
        sqlite3_exec(database, "PRAGMA auto_vacuum = NONE; VACUUM", nullptr, nullptr, nullptr), 0);
    sqlite3_close(database);
    service_restart(service);
    assert_status(api_delete(service, "/v1/datasets/%s", dataset), 204);
    assert_int_equal(service_stop(service, SIGTERM), 0);
}

TEST(sigterm_ends_waits_and_uploads_and_the_job_resumes) {
    g_autoptr(TestService) service = service_start(nullptr);
    const char *dataset = simulate(service, "{'model':'sig','gene_count':4000}");
    submit(service, dataset, "sig", "{'permutations':100000}");
    assert_soon(metric(service, "oncostage_jobs{status=\"running\"}") == 1);
    g_autofree char *half = half_an_upload();
    int waiting = wire_open(service, "GET /v1/jobs/1?wait=60 HTTP/1.0\r\n\r\n");
    int uploading = wire_open(service, half);
    assert_soon(*list_in(service, "data/oncostage.tmp"));
    assert_int_equal(service_stop(service, SIGTERM), 0);
    close(waiting);
    close(uploading);
    /* SQLite removes its log only when it is closed in good order, before the deadline. */
    assert_string_equal(list_in(service, "data"), "oncostage.db oncostage.tmp");
    assert_string_equal(list_in(service, "data/oncostage.tmp"), "");
    service_restart(service);
    assert_soon(metric(service, "oncostage_jobs{status=\"running\"}") == 1);
    assert_string_equal(ask_database(service, "SELECT crashes FROM jobs"), "0");
}

static void assert_start_refused(TestService *service, const char *reason) {
    Outcome outcome = run_program(service, LIST("oncostage", "serve", "--listen", "127.0.0.1:0",
                                                "--data-dir", path_in(service, "data")));
    assert_int_equal(outcome.status, 1);
    assert_contains(outcome.output, reason);
}

TEST(a_folder_in_use_and_a_newer_or_damaged_database_are_refused) {
    g_autoptr(TestService) service = service_start(nullptr);
    assert_start_refused(service, "Another oncostage");
    simulate(service, "{'model':'bsm','gene_count':10}");
    service_stop(service, SIGTERM);
    ask_database(service, "PRAGMA user_version = 9999");
    assert_start_refused(service, "newer oncostage");
    assert_string_equal(ask_database(service, "PRAGMA user_version"), "9999");
    ask_database(service, "PRAGMA user_version = 2");
    assert_start_refused(service, "migration 003_sig.sql. The database failed: table");
    assert_string_equal(ask_database(service, "PRAGMA user_version"), "2");
    ask_database(service, "PRAGMA user_version = -1");
    assert_start_refused(service, "damaged");
    g_file_set_contents(path_in(service, "data/oncostage.db"), "Not a database at all.", -1,
                        nullptr);
    assert_start_refused(service, "damaged");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_kill_at_any_moment_loses_nothing_that_was_acknowledged),
        cmocka_unit_test(a_full_disk_is_reported_and_survived),
        cmocka_unit_test(deleting_makes_room_on_a_disk_that_uploads_have_filled),
        cmocka_unit_test(a_failed_allocation_fails_only_its_request),
        cmocka_unit_test(a_client_that_vanishes_or_stalls_leaves_nothing),
        cmocka_unit_test(a_long_reader_only_delays_a_purge),
        cmocka_unit_test(deleting_ends_in_a_database_that_cannot_shrink),
        cmocka_unit_test(sigterm_ends_waits_and_uploads_and_the_job_resumes),
        cmocka_unit_test(a_folder_in_use_and_a_newer_or_damaged_database_are_refused),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
