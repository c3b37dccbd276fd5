#include "server/cli/flags.h"

#include <string.h>

#include "server/datasets/create.h"
#include "server/options.h"

#define OTHER_STUDY_PREFIX "job_"

const Parameter output_flags[] = {
    {"out", PARAMETER_FOLDER, "The folder for job.json and the tables."},
    {"overwrite", PARAMETER_BOOLEAN, "Replace the files of an earlier run in that folder.",
     "false"},
    {"dry_run", PARAMETER_BOOLEAN, "Only check the job, and print its estimated time and memory.",
     "false"},
    {"quiet", PARAMETER_BOOLEAN, "Print errors only.", "false"},
    {},
};

static const Parameter other_study_flags[] = {
    {OTHER_STUDY_PREFIX "matrix", PARAMETER_FILE, "The matrix of --job, if it has moved since."},
    {OTHER_STUDY_PREFIX "samples", PARAMETER_FILE, "Its sample sheet, likewise."},
    {OTHER_STUDY_PREFIX "genes", PARAMETER_FILE, "Its table of symbols, likewise."},
    {},
};

static GArray *flags_new(void) {
    return g_array_new(TRUE, TRUE, sizeof(Parameter));
}

static const Parameter *listed(const GArray *flags) {
    return (const Parameter *)flags->data;
}

static void add_flags(GArray *flags, const Parameter *group) {
    for (; group->name; group++)
        g_array_append_vals(flags, group, 1);
}

GArray *study_flags(void) {
    GArray *flags = flags_new();
    add_flags(flags, matrix_file_fields);
    add_flags(flags, sheet_file_fields);
    add_flags(flags, label_fields);
    /* The folder of an earlier job can name the files. */
    for (size_t i = 0; i < flags->len; i++)
        g_array_index(flags, Parameter, i).required = false;
    return flags;
}

GArray *machine_flags(void) {
    GArray *flags = flags_new();
    add_flags(flags, cluster_options);
    for (const char *const *name =
             NAMES("threads", "kernel", "max_memory_mib", "max_permutations", "max_rows",
                   "max_samples", "max_cells", "max_line_mib", "max_unpacked_mib");
         *name; name++)
        g_array_append_vals(flags, parameter_find(config_options, *name), 1);
    return flags;
}

/* nullptr for the stages and their column, which a job takes from its study. */
static const char *flag_name(const Method *method, const Parameter *parameter) {
    const char *name = parameter->name;
    if (parameter_find(GROUPS(label_fields), name))
        return nullptr;
    g_autoptr(GArray) study = study_flags();
    g_autoptr(GArray) machine = machine_flags();
    if (!parameter_find(GROUPS(listed(study), listed(machine), output_flags), name))
        return name;
    g_autofree char *longer = g_strconcat(method->name, "_", name, nullptr);
    return g_intern_string(longer);
}

GArray *method_flags(const Method *method) {
    GArray *flags = flags_new();
    for (const Parameter *const *group = method->parameters; *group; group++)
        for (const Parameter *parameter = *group; parameter->name; parameter++) {
            Parameter flag = *parameter;
            if ((flag.name = flag_name(method, parameter)))
                g_array_append_val(flags, flag);
            if (parameter->any_dataset)
                add_flags(flags, other_study_flags);
        }
    return flags;
}

static json_t *texts_of(const Parameter *flags, const json_t *typed, bool environment) {
    json_t *texts = json_object();
    for (; flags->name; flags++) {
        const char *text = member_text(typed, flags->name);
        text = text || !environment ? text : option_in_environment(flags->name);
        if (text)
            json_object_set_new(texts, flags->name, json_string(text));
    }
    return texts;
}

static json_t *check_flags(const Parameter *flags, const json_t *typed, GError **error) {
    g_autoptr(json_t) texts = texts_of(flags, typed, false);
    json_t *checked = parameters_check_texts(GROUPS(flags), texts, error);
    /* A path may begin or end with a space. */
    for (; checked && flags->name; flags++)
        if (member(checked, flags->name) &&
            (flags->type == PARAMETER_FILE || flags->type == PARAMETER_FOLDER))
            json_object_set(checked, flags->name, member(texts, flags->name));
    return checked;
}

/* Leaves out the defaults, so that a preset can change them. */
static json_t *check_parameters(const Method *method, const json_t *typed, GError **error) {
    g_autoptr(json_t) texts = json_object();
    for (const Parameter *const *group = method->parameters; *group; group++)
        for (const Parameter *parameter = *group; parameter->name; parameter++) {
            const char *flag = flag_name(method, parameter);
            if (flag && member(typed, flag))
                json_object_set(texts, parameter->name, member(typed, flag));
        }
    g_autoptr(json_t) checked = parameters_check_texts(method->parameters, texts, error);
    if (!checked)
        return nullptr;
    json_object_update_existing(texts, checked);
    return g_steal_pointer(&texts);
}

/* "time_column is required" becomes "--time-column is required". */
static bool name_the_flag(const Method *method, GError *error) {
    const char *field = error_field(error);
    if (!field || !g_str_has_prefix(error->message, field))
        return false;
    const Parameter *own = parameter_find(method->parameters, field);
    const char *name = own ? flag_name(method, own) : nullptr;
    g_autofree char *flag = flag_as_typed(name ? name : field);
    g_autofree char *before = error->message;
    error->message = g_strconcat(flag, before + strlen(field), nullptr);
    return false;
}

bool command_read(Command *command, int argc, char **argv, GError **error) {
    *command = (Command){method_require(argv[0], error), .other_study = json_object()};
    const Method *method = command->method;
    if (!method)
        return false;
    g_autoptr(GArray) study = study_flags();
    g_autoptr(GArray) own = method_flags(method);
    g_autoptr(GArray) machine = machine_flags();
    g_autofree char *program = g_strconcat("oncostage run ", method->name, nullptr);
    g_set_prgname(program);
    g_autofree char *summary = g_strdup_printf("%s\n%s", method->title, method->help);
    g_autoptr(json_t) typed = options_read(
        "--out DIR", summary, GROUPS(listed(study), output_flags, listed(own), listed(machine)),
        false, &argc, &argv, error);
    if (!typed)
        return false;
    if (argc > 1)
        return fail(error, ERROR_INVALID,
                    "\"%s\" belongs to no option. Put a value that has spaces in quotes, and "
                    "separate the items of a list by commas.",
                    argv[1]);
    for (const Parameter *flag = other_study_flags; flag->name; flag++)
        if (member(typed, flag->name))
            json_object_set(command->other_study, flag->name + strlen(OTHER_STUDY_PREFIX),
                            member(typed, flag->name));
    g_autoptr(json_t) settings = texts_of(listed(machine), typed, true);
    bool valid = (command->study = check_flags(listed(study), typed, error)) &&
                 (command->output = check_flags(output_flags, typed, error)) &&
                 (command->parameters = check_parameters(method, typed, error)) &&
                 config_from_texts(&command->config, settings, error);
    return valid || name_the_flag(method, *error);
}

void command_clear(Command *command) {
    json_decref(command->study);
    json_decref(command->other_study);
    json_decref(command->output);
    json_decref(command->parameters);
    config_clear(&command->config);
}
