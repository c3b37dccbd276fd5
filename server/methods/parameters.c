#include "server/methods/parameters.h"

#include <string.h>

#include "core/base/text.h"
#include "server/methods/stages.h"

const Parameter *parameter_find(const Parameter *const *groups, const char *name) {
    for (; *groups; groups++)
        for (const Parameter *parameter = *groups; parameter->name; parameter++)
            if (strcmp(parameter->name, name) == 0)
                return parameter;
    return nullptr;
}

int parameter_choice(const Parameter *parameter, const char *text) {
    for (int place = 0; parameter->choices[place]; place++)
        if (g_strcmp0(parameter->choices[place], text) == 0)
            return place;
    return -1;
}

json_t *parameter_default(const Parameter *parameter) {
    return parameter->fallback ? json_loads(parameter->fallback, JSON_DECODE_ANY, nullptr)
                               : json_null();
}

bool fail_unknown(GError **error, const char *what, const char *name, const char *const *known) {
    size_t count = g_strv_length((char **)known);
    if (count == 0)
        return fail(error, ERROR_INVALID, "Unknown %s \"%.80s\": none is taken here.", what, name);
    g_autofree char *list = text_list(known, count, 40);
    return fail(error, ERROR_INVALID, "Unknown %s \"%.80s\". Did you mean \"%s\"? Known: %s.", what,
                name, text_nearest(name, known, count), list);
}

const Method *method_require(const char *name, GError **error) {
    const Method *method = method_find(name);
    if (method)
        return method;
    g_autoptr(GPtrArray) known = g_ptr_array_new();
    for (const Method *const *other = methods; *other; other++)
        g_ptr_array_add(known, (void *)(*other)->name);
    g_ptr_array_add(known, nullptr);
    fail_unknown(error, "method", name, (const char *const *)known->pdata);
    blame_field(error, "method");
    return nullptr;
}

static json_t *refuse(const Parameter *parameter, const json_t *value, const char *wanted,
                      GError **error) {
    g_autofree char *shown = json_write(value);
    fail_field(error, parameter->name, "%s must be %s, not %.80s.", parameter->name, wanted, shown);
    return nullptr;
}

static json_t *check_number(const Parameter *parameter, const json_t *value, GError **error) {
    bool whole = parameter->type == PARAMETER_INTEGER;
    double number = json_number_value(value);
    if (json_is_number(value) && number >= parameter->minimum && number <= parameter->maximum &&
        (!whole || number == floor(number)))
        return whole ? json_integer((json_int_t)number) : json_real(number);
    char low[NUMBER_TEXT_SIZE], high[NUMBER_TEXT_SIZE];
    format_number(parameter->minimum, low);
    format_number(parameter->maximum, high);
    g_autofree char *wanted =
        g_strdup_printf("a %snumber from %s to %s", whole ? "whole " : "", low, high);
    return refuse(parameter, value, wanted, error);
}

static json_t *check_choice(const Parameter *parameter, const json_t *value, GError **error) {
    size_t count = 0;
    for (; parameter->choices[count]; count++)
        if (json_is_string(value) &&
            text_matches(parameter->choices[count], json_string_value(value)))
            return json_string(parameter->choices[count]);
    g_autofree char *list = text_list(parameter->choices, count, count);
    g_autofree char *wanted = g_strconcat("one of ", list, nullptr);
    return refuse(parameter, value, wanted, error);
}

static json_t *check_lists(const Parameter *parameter, const json_t *value, GError **error) {
    json_t *lists = settle_named_lists(value);
    if (lists)
        return lists;
    return refuse(parameter, value,
                  parameter->type == PARAMETER_WHERE
                      ? "an object of columns and their allowed values, such as {\"sex\": [\"F\"]}"
                      : "an object of names and their lists, such as {\"mine\": [\"TP53\"]}",
                  error);
}

static json_t *check_value(const Parameter *parameter, json_t *value, GError **error) {
    json_t *settled;
    switch (parameter->type) {
    case PARAMETER_INTEGER:
    case PARAMETER_NUMBER:
        return check_number(parameter, value, error);
    case PARAMETER_CHOICE:
        return check_choice(parameter, value, error);
    case PARAMETER_BOOLEAN:
        return json_is_boolean(value) ? value : refuse(parameter, value, "true or false", error);
    case PARAMETER_NAMES:
    case PARAMETER_COLUMNS:
    case PARAMETER_JOBS:
        settled = settle_list(value);
        return settled ? settled : refuse(parameter, value, "a list of texts", error);
    case PARAMETER_STAGES:
        return settle_stages(value, error);
    case PARAMETER_WHERE:
    case PARAMETER_LISTS:
        return check_lists(parameter, value, error);
    case PARAMETER_ARRAY:
        return json_is_array(value) ? json_incref(value)
                                    : refuse(parameter, value, "a list", error);
    case PARAMETER_OBJECT:
        return json_is_object(value) ? json_incref(value)
                                     : refuse(parameter, value, "an object", error);
    default:
        settled = json_is_boolean(value) ? nullptr : settle_label(value);
        return settled ? settled : refuse(parameter, value, "a text that is not empty", error);
    }
}

bool fail_unknown_parameter(GError **error, const Parameter *const *groups, const char *name) {
    g_autoptr(GPtrArray) known = g_ptr_array_new();
    for (; *groups; groups++)
        for (const Parameter *parameter = *groups; parameter->name; parameter++)
            g_ptr_array_add(known, (void *)parameter->name);
    g_ptr_array_add(known, nullptr);
    fail_unknown(error, "parameter", name, (const char *const *)known->pdata);
    return blame_field(error, name);
}

static bool check_names(const Parameter *const *groups, const json_t *given, GError **error) {
    const char *name;
    json_t *value;
    json_object_foreach ((json_t *)given, name, value)
        if (!parameter_find(groups, name))
            return fail_unknown_parameter(error, groups, name);
    return true;
}

json_t *parameters_check(const Parameter *const *groups, const json_t *given, GError **error) {
    if (!check_names(groups, given, error))
        return nullptr;
    g_autoptr(json_t) checked = json_object();
    for (; *groups; groups++) {
        for (const Parameter *parameter = *groups; parameter->name; parameter++) {
            json_t *value = member(given, parameter->name);
            if (!value && parameter->required) {
                fail_field(error, parameter->name, "%s is required. %s", parameter->name,
                           parameter->help);
                return nullptr;
            }
            value = value ? check_value(parameter, value, error) : parameter_default(parameter);
            if (json_object_set_new(checked, parameter->name, value) != 0)
                return nullptr;
        }
    }
    return g_steal_pointer(&checked);
}

/* A text that is not of its parameter's kind stays a text, for check_value to refuse. */
static json_t *value_of_text(const Parameter *parameter, const char *text) {
    g_autofree char *bare = g_strstrip(g_strdup(text));
    char *end;
    json_t *parsed;
    if (!*bare)
        return json_null();
    switch (parameter->type) {
    case PARAMETER_INTEGER:
    case PARAMETER_NUMBER:
        parsed = json_real(g_ascii_strtod(bare, &end));
        if (parsed && !*end)
            return parsed;
        json_decref(parsed);
        break;
    case PARAMETER_BOOLEAN:
        if (text_matches(bare, "true") || strcmp(bare, "1") == 0)
            return json_true();
        if (text_matches(bare, "false") || strcmp(bare, "0") == 0)
            return json_false();
        break;
    case PARAMETER_NAMES:
    case PARAMETER_COLUMNS:
    case PARAMETER_JOBS:
    case PARAMETER_STAGES:
    case PARAMETER_WHERE:
    case PARAMETER_LISTS:
        if ((parsed = json_loads(bare, JSON_REJECT_DUPLICATES, nullptr)))
            return parsed;
        break;
    default:
        break;
    }
    return json_string(bare);
}

json_t *parameters_check_texts(const Parameter *const *groups, const json_t *texts,
                               GError **error) {
    if (!check_names(groups, texts, error))
        return nullptr;
    g_autoptr(json_t) given = json_object();
    const char *name;
    json_t *text;
    json_object_foreach ((json_t *)texts, name, text)
        json_object_set_new(given, name,
                            value_of_text(parameter_find(groups, name), json_string_value(text)));
    return parameters_check(groups, given, error);
}

json_t *method_check_parameters(const Method *method, const json_t *given, GError **error) {
    g_autoptr(json_t) checked = parameters_check(method->parameters, given, error);
    const char *chosen = member_text(checked, "preset");
    for (const Preset *preset = method->presets; chosen && preset && preset->name; preset++) {
        if (strcmp(preset->name, chosen) != 0)
            continue;
        g_autoptr(json_t) defaults = json_loads(preset->defaults, 0, nullptr);
        const char *name;
        json_t *value;
        json_object_foreach (defaults, name, value)
            if (!member(given, name))
                json_object_set(checked, name, value);
    }
    return g_steal_pointer(&checked);
}
