/* Parameters that arrive as texts, one to a line. After a path, they are a Host and then
 * name=value, of a query or a form; after anything else, the arguments of `oncostage run`. */
#include <string.h>

#include "server/cli/flags.h"
#include "server/http/address.h"
#include "server/http/routes.h"
#include "server/http/selection.h"
#include "tests/fuzz/fuzz.h"

static void check_outcome(bool accepted, GError **error) {
    g_assert(accepted ? !*error : (*error)->code != ERROR_INTERNAL);
    g_clear_error(error);
}

static void check_texts(const Parameter *const *groups, const json_t *texts) {
    g_autoptr(GError) error = nullptr;
    g_autoptr(json_t) checked = parameters_check_texts(groups, texts, &error);
    check_outcome(checked, &error);
}

/* A method's name stands in the path where its job's id would. */
static void check_selection(char *const *path, const json_t *texts) {
    const Method *method = path[1] ? method_find(path[0]) : nullptr;
    const ResultTable *table = method ? method_table(method, path[1]) : nullptr;
    if (!table)
        return;
    Selection selection;
    g_autoptr(GError) error = nullptr;
    g_autoptr(json_t) query =
        selection_read(nullptr, table, GROUPS(page_parameters), texts, &selection, &error);
    check_outcome(query, &error);
}

static void check_route(const char *method, const char *path, const json_t *texts) {
    Request request = {};
    g_autoptr(GError) error = nullptr;
    check_outcome(route_find(&request, method, path, &error), &error);
    if (request.route && request.route->query)
        check_texts(request.route->query, texts);
    if (request.route && request.route->form)
        check_texts(request.route->form, texts);
    check_selection(request.path, texts);
    for (size_t i = 0; i < MOST_PATH_VALUES; i++)
        g_free(request.path[i]);
}

static void check_request(char **lines) {
    g_autoptr(json_t) texts = json_object();
    authority_is_loopback(lines[1]);
    for (char **line = lines + 2; *line; line++) {
        g_auto(GStrv) parts = g_strsplit(*line, "=", 2);
        if (parts[0])
            json_object_set_new(texts, parts[0], json_string(parts[1]));
    }
    for (const char *const *method = NAMES("GET", "POST", "PUT", "DELETE"); *method; method++)
        check_route(*method, lines[0], texts);
}

/* GLib would print the help, and exit. */
static bool may_ask_for_help(const char *word) {
    return word[0] == '-' && (word[1] == '-' ? strspn(word + 2, "h?") && !strstr(word, "--hea")
                                             : strpbrk(word, "h?") != nullptr);
}

static void check_command(char **words) {
    size_t count = g_strv_length(words);
    for (size_t i = 0; i < count; i++)
        if (may_ask_for_help(words[i]))
            return;
    g_autofree char **arguments = g_memdup2(words, (count + 1) * sizeof *words);
    g_auto(Command) command = {};
    g_autoptr(GError) error = nullptr;
    check_outcome(command_read(&command, (int)count, arguments, &error), &error);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    g_auto(GStrv) lines = fuzz_lines(data, size, -1);
    if (lines[0] && lines[1])
        (lines[0][0] == '/' ? check_request : check_command)(lines);
    return 0;
}
