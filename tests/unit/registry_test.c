/* What every method's descriptor must hold, so that a new one fails here and not in a job. */
#include "tests/support/check.h"

#include <sqlite3.h>

#include "server/embedded.h"
#include "server/methods/findings.h"
#include "server/methods/parameters.h"

#define REQUIRE(condition, name, what)                                                             \
    do {                                                                                           \
        if (!(condition))                                                                          \
            fail_msg("%s: %s", name, what);                                                        \
    } while (false)

static sqlite3 *migrated_database(void) {
    sqlite3 *database;
    assert_int_equal(sqlite3_open(":memory:", &database), SQLITE_OK);
    for (int i = 0; migration_files[i].name; i++) {
        const char *name = migration_files[i].name;
        REQUIRE(g_ascii_strtoll(name, nullptr, 10) == i + 1, name, "must take the next number");
        REQUIRE(sqlite3_exec(database, migration_files[i].bytes, nullptr, nullptr, nullptr) ==
                    SQLITE_OK,
                name, sqlite3_errmsg(database));
    }
    return database;
}

static void assert_answer(sqlite3 *database, const char *sql, const char *table,
                          const char *expected) {
    sqlite3_stmt *query;
    assert_int_equal(sqlite3_prepare_v2(database, sql, -1, &query, nullptr), SQLITE_OK);
    sqlite3_bind_text(query, 1, table, -1, SQLITE_STATIC);
    assert_int_equal(sqlite3_step(query), SQLITE_ROW);
    const char *found = (const char *)sqlite3_column_text(query, 0);
    if (g_strcmp0(found, expected) != 0)
        fail_msg("%s has\n  %s\nbut needs\n  %s", table, found ? found : "nothing", expected);
    sqlite3_finalize(query);
}

static const char *sql_type(ColumnType type) {
    return type == COLUMN_NUMBER ? "REAL" : type == COLUMN_INTEGER ? "INTEGER" : "TEXT";
}

TEST(tables_are_stored_as_described_and_go_with_their_job) {
    sqlite3 *database = migrated_database();
    for (const Method *const *method = methods; *method; method++) {
        const ResultTable *table;
        for (size_t i = 0; (table = method_table_at(*method, i)); i++) {
            g_autoptr(GString) columns = g_string_new("job INTEGER, position INTEGER");
            for (const Column *column = table->columns; column->name; column++)
                g_string_append_printf(columns, ", %s %s", column->name, sql_type(column->type));
            assert_answer(
                database,
                "SELECT group_concat(name || ' ' || type, ', ') FROM pragma_table_info(?)",
                table->storage, columns->str);
            assert_answer(database,
                          "SELECT group_concat(`table` || ' ON DELETE ' || on_delete) FROM "
                          "pragma_foreign_key_list(?)",
                          table->storage, "jobs ON DELETE CASCADE");
            REQUIRE(!table->significant_only || table_column(table, "q") >= 0, table->storage,
                    "significant_only needs a column q");
        }
    }
    sqlite3_close(database);
}

static void check_parameter(const Parameter *parameter) {
    if (parameter->type == PARAMETER_INTEGER || parameter->type == PARAMETER_NUMBER)
        REQUIRE(parameter->minimum < parameter->maximum, parameter->name, "needs a range");
    if (!parameter->fallback)
        return;
    g_autoptr(GError) error = nullptr;
    g_autoptr(json_t) given = json_pack("{so}", parameter->name, parameter_default(parameter));
    g_autoptr(json_t) checked =
        parameters_check(GROUPS((const Parameter[]){*parameter, {}}), given, &error);
    REQUIRE(checked, parameter->name, error->message);
}

TEST(descriptors_are_whole) {
    for (const Method *const *each = methods; *each; each++) {
        const Method *method = *each;
        REQUIRE(method->title && method->help && method->summary && method->plan && method->run,
                method->name, "needs a title, help, a summary, plan and run");
        REQUIRE(method->min_stages <= method->max_stages && method->max_stages <= MAX_STAGES,
                method->name, "needs max_stages");
        for (const Parameter *const *group = method->parameters; *group; group++)
            for (const Parameter *parameter = *group; parameter->name; parameter++)
                check_parameter(parameter);
    }
}

static bool summarizes(const Method *method, const char *name) {
    return table_column(&(ResultTable){.columns = method->summary}, name) >= 0;
}

TEST(methods_that_others_build_on_give_what_those_read) {
    for (const char *const *name = NAMES(GENE_METHODS, PAIR_METHODS); *name; name++) {
        const Method *method = method_find(*name);
        const ResultTable *table = findings_table(method);
        REQUIRE(table && table_column(table, "q") >= 0 && summarizes(method, "significant"), *name,
                "needs a table genes or pairs with q, and `significant` in its summary");
        if (g_strv_contains(NAMES(GENE_METHODS), *name))
            REQUIRE(method->rank_genes && summarizes(method, "genes_tested") &&
                        table_column(table, "gene") == 0 && table_column(table, "symbol") == 1 &&
                        (table_column(table, "direction") >= 0 ||
                         table_column(table, "change") >= 0 || table_column(table, "profile") >= 0),
                    *name,
                    "needs rank_genes, `genes_tested`, and columns gene, symbol and one of "
                    "direction, change and profile");
        else
            REQUIRE(summarizes(method, "kept") && table_column(table, "gene_a") == 0 &&
                        table_column(table, "gene_b") == 1 && table_column(table, "r_early") >= 0 &&
                        table_column(table, "r_late") >= 0,
                    *name, "needs `kept`, and columns gene_a, gene_b, r_early and r_late");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tables_are_stored_as_described_and_go_with_their_job),
        cmocka_unit_test(descriptors_are_whole),
        cmocka_unit_test(methods_that_others_build_on_give_what_those_read),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
