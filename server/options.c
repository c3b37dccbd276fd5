#include "server/options.h"

#include <string.h>

#include "core/base/text.h"

/* Where GLib leaves one option's values. */
typedef struct {
    const Parameter *parameter;
    char *flag;
    GStrv texts; /* one for each time that it was given */
    gboolean is_set;
} Slot;

static void clear_slot(void *slot) {
    g_free(((Slot *)slot)->flag);
    g_strfreev(((Slot *)slot)->texts);
}

const char *option_placeholder(const Parameter *parameter) {
    switch (parameter->type) {
    case PARAMETER_BOOLEAN:
        return g_strcmp0(parameter->fallback, "true") == 0 ? "true|false" : nullptr;
    case PARAMETER_INTEGER:
    case PARAMETER_NUMBER:
        return "N";
    case PARAMETER_COLUMN:
        return "COLUMN";
    case PARAMETER_NAMES:
    case PARAMETER_COLUMNS:
    case PARAMETER_STAGES:
        return "A,B";
    case PARAMETER_WHERE:
        return "COLUMN=A,B";
    case PARAMETER_LISTS:
        return "NAME=A,B";
    case PARAMETER_JOBS:
        return "DIR,DIR";
    case PARAMETER_JOB:
    case PARAMETER_FOLDER:
        return "DIR";
    case PARAMETER_GENE_SETS:
        return "GMT";
    case PARAMETER_FILE:
        return "FILE";
    default:
        return "TEXT";
    }
}

char *option_help(const Parameter *parameter) {
    GString *help = g_string_new(parameter->help);
    if (parameter->choices) {
        g_autofree char *list = g_strjoinv(", ", (char **)parameter->choices);
        g_string_append_printf(help,
                               parameter->type == PARAMETER_CHOICE ? " One of: %s."
                                                                   : " An output folder of: %s.",
                               list);
    }
    if (parameter->type == PARAMETER_INTEGER || parameter->type == PARAMETER_NUMBER) {
        char low[NUMBER_TEXT_SIZE], high[NUMBER_TEXT_SIZE];
        format_number(parameter->minimum, low);
        format_number(parameter->maximum, high);
        g_string_append_printf(help, " From %s to %s.", low, high);
    }
    if (parameter->fallback && option_placeholder(parameter))
        g_string_append_printf(help, " Default: %s.", parameter->fallback);
    return g_string_free(g_string_append(help, parameter->required ? " Required." : ""), FALSE);
}

static GOptionEntry entry_for(Slot *slot, GStringChunk *texts) {
    const char *placeholder = option_placeholder(slot->parameter);
    g_autofree char *help = option_help(slot->parameter);
    slot->flag = flag_as_typed(slot->parameter->name);
    /* As a file name, a value is passed on in its own bytes, whatever the locale. */
    return (GOptionEntry){.long_name = slot->flag + 2,
                          .arg = placeholder ? G_OPTION_ARG_FILENAME_ARRAY : G_OPTION_ARG_NONE,
                          .arg_data = placeholder ? (void *)&slot->texts : (void *)&slot->is_set,
                          .description = g_string_chunk_insert(texts, help),
                          .arg_description = placeholder};
}

char *flag_as_typed(const char *name) {
    return g_strdelimit(g_strconcat("--", name, nullptr), "_", '-');
}

const char *option_in_environment(const char *name) {
    g_autofree char *upper = g_ascii_strup(name, -1);
    g_autofree char *variable = g_strconcat("ONCOSTAGE_", upper, nullptr);
    return g_getenv(variable);
}

static char *join_named_lists(const Slot *slot, GError **error) {
    g_autoptr(json_t) lists = json_object();
    for (char **text = slot->texts; *text; text++) {
        g_auto(GStrv) parts = g_strsplit(*text, "=", 2);
        if (!parts[0] || !parts[1] || json_object_get(lists, g_strstrip(parts[0]))) {
            fail(error, ERROR_INVALID, "%s takes %s, once for each name, or one JSON object.",
                 slot->flag, option_placeholder(slot->parameter));
            return nullptr;
        }
        g_auto(GStrv) items = g_strsplit(parts[1], ",", -1);
        json_object_set_new(lists, parts[0],
                            json_from_texts((const char *const *)items, g_strv_length(items)));
    }
    return json_write(lists);
}

/* A list that is given several times holds them all; of any other option the last counts. */
static char *join_texts(const Slot *slot, GError **error) {
    ParameterType type = slot->parameter->type;
    bool is_named = type == PARAMETER_WHERE || type == PARAMETER_LISTS;
    bool is_list = type == PARAMETER_NAMES || type == PARAMETER_COLUMNS ||
                   type == PARAMETER_STAGES || type == PARAMETER_JOBS;
    size_t count = g_strv_length(slot->texts);
    bool has_json = false;
    for (size_t i = 0; i < count; i++) {
        if (!g_utf8_validate(slot->texts[i], -1, nullptr)) {
            fail(error, ERROR_INVALID, "The value of %s is not UTF-8 text.", slot->flag);
            return nullptr;
        }
        has_json |= slot->texts[i][0] == (is_named ? '{' : '[');
    }
    if (!(is_named || is_list) || (count == 1 && (has_json || !*slot->texts[0])))
        return g_strdup(slot->texts[count - 1]);
    if (!has_json)
        return is_named ? join_named_lists(slot, error) : g_strjoinv(",", slot->texts);
    fail(error, ERROR_INVALID, "As JSON, %s can be given only once.", slot->flag);
    return nullptr;
}

static bool take_value(const Slot *slot, bool environment, json_t *given, GError **error) {
    const char *name = slot->parameter->name;
    g_autofree char *typed = slot->texts ? join_texts(slot, error) : nullptr;
    if (slot->texts && !typed)
        return false;
    const char *text = slot->is_set            ? "true"
                       : typed || !environment ? typed
                                               : option_in_environment(name);
    return !text || json_object_set_new(given, name, json_string(text)) == 0 ||
           fail_field(error, name, "The option %s is not UTF-8 text.", name);
}

static bool check_leftovers(const GArray *slots, int argc, char **argv, GError **error) {
    g_autofree const char **known = g_new(const char *, slots->len);
    for (size_t i = 0; i < slots->len; i++)
        known[i] = g_array_index(slots, Slot, i).flag;
    for (int i = 1; i < argc; i++)
        if (argv[i][0] == '-') {
            g_autofree char *typed = g_utf8_make_valid(argv[i], (gssize)strcspn(argv[i], "="));
            return fail(error, ERROR_INVALID,
                        "Unknown option %s. Did you mean %s? --help lists the options.", typed,
                        text_nearest(typed, known, slots->len));
        }
    return true;
}

json_t *options_read(const char *usage, const char *summary, const Parameter *const *groups,
                     bool environment, int *argc, char ***argv, GError **error) {
    g_autoptr(GArray) slots = g_array_new(FALSE, FALSE, sizeof(Slot));
    g_array_set_clear_func(slots, clear_slot);
    for (; *groups; groups++)
        for (const Parameter *parameter = *groups; parameter->name; parameter++)
            g_array_append_vals(slots, &(Slot){parameter}, 1);
    g_autoptr(GStringChunk) texts = g_string_chunk_new(4096);
    g_autofree GOptionEntry *entries = g_new0(GOptionEntry, slots->len + 1);
    for (size_t i = 0; i < slots->len; i++)
        entries[i] = entry_for(&g_array_index(slots, Slot, i), texts);

    g_autoptr(GOptionContext) context = g_option_context_new(usage);
    g_option_context_set_summary(context, summary);
    g_option_context_set_ignore_unknown_options(context, TRUE);
    g_option_context_add_main_entries(context, entries, nullptr);
    g_autoptr(GError) cause = nullptr;
    if (!g_option_context_parse(context, argc, argv, &cause)) {
        fail(error, ERROR_INVALID, "%s. --help lists the options.", cause->message);
        return nullptr;
    }
    g_autoptr(json_t) given = json_object();
    bool valid = check_leftovers(slots, *argc, *argv, error);
    for (size_t i = 0; valid && i < slots->len; i++)
        valid = take_value(&g_array_index(slots, Slot, i), environment, given, error);
    return valid ? g_steal_pointer(&given) : nullptr;
}
