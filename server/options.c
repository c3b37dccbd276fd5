#include "server/options.h"

/* Where GLib leaves one option's value. */
typedef struct {
    const Parameter *parameter;
    char *text;
    gboolean is_set;
} Slot;

static GOptionEntry entry_for(Slot *slot, GStringChunk *texts) {
    const Parameter *parameter = slot->parameter;
    g_autofree char *flag = g_strdelimit(g_strdup(parameter->name), "_", '-');
    bool is_switch =
        parameter->type == PARAMETER_BOOLEAN && g_strcmp0(parameter->fallback, "true") != 0;
    bool numeric = parameter->type == PARAMETER_INTEGER || parameter->type == PARAMETER_NUMBER;
    g_autofree char *help =
        parameter->fallback && !is_switch
            ? g_strdup_printf("%s Default: %s.", parameter->help, parameter->fallback)
            : g_strdup(parameter->help);
    /* As a file name, a value is passed on in its own bytes, whatever the locale. */
    return (GOptionEntry){.long_name = g_string_chunk_insert(texts, flag),
                          .arg = is_switch ? G_OPTION_ARG_NONE : G_OPTION_ARG_FILENAME,
                          .arg_data = is_switch ? (void *)&slot->is_set : (void *)&slot->text,
                          .description = g_string_chunk_insert(texts, help),
                          .arg_description = is_switch ? NULL
                                             : numeric ? "N"
                                                       : "TEXT"};
}

static const char *typed_text(const Slot *slot, bool environment) {
    if (slot->is_set)
        return "true";
    if (slot->text || !environment)
        return slot->text;
    g_autofree char *upper = g_ascii_strup(slot->parameter->name, -1);
    g_autofree char *variable = g_strconcat("ONCOSTAGE_", upper, NULL);
    return g_getenv(variable);
}

json_t *options_read(const char *usage, const char *summary, const Parameter *const *groups,
                     bool environment, int *argc, char ***argv, GError **error) {
    g_autoptr(GArray) slots = g_array_new(FALSE, FALSE, sizeof(Slot));
    for (; *groups; groups++)
        for (const Parameter *parameter = *groups; parameter->name; parameter++)
            g_array_append_vals(slots, &(Slot){parameter}, 1);
    g_autoptr(GStringChunk) texts = g_string_chunk_new(4096);
    g_autofree GOptionEntry *entries = g_new0(GOptionEntry, slots->len + 1);
    for (size_t i = 0; i < slots->len; i++)
        entries[i] = entry_for(&g_array_index(slots, Slot, i), texts);

    g_autoptr(GOptionContext) context = g_option_context_new(usage);
    g_option_context_set_summary(context, summary);
    g_option_context_add_main_entries(context, entries, NULL);
    g_autoptr(GError) cause = NULL;
    if (!g_option_context_parse(context, argc, argv, &cause)) {
        fail(error, ERROR_INVALID, "%s. --help lists the options.", cause->message);
        return NULL;
    }
    g_autoptr(json_t) given = json_object();
    bool valid = true;
    for (size_t i = 0; i < slots->len; i++) {
        Slot *slot = &g_array_index(slots, Slot, i);
        const char *name = slot->parameter->name, *text = typed_text(slot, environment);
        if (valid && text && json_object_set_new(given, name, json_string(text)) != 0)
            valid = fail_field(error, name, "The option %s is not UTF-8 text.", name);
        g_free(slot->text);
    }
    return valid ? g_steal_pointer(&given) : NULL;
}
