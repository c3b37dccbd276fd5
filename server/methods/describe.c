#include "server/methods/describe.h"

#include "server/methods/parameters.h"

static json_t *describe_parameter(const Parameter *parameter) {
    static const char *const types[] = {
        "integer", "number", "boolean", "choice", "text", "names",     "column",
        "columns", "stages", "where",   "job",    "jobs", "gene_sets", "lists",
    };
    bool numeric = parameter->type == PARAMETER_INTEGER || parameter->type == PARAMETER_NUMBER;
    const char *const *choices = parameter->choices;
    return json_pack(
        "{ss ss ss so so so so? sb sb sb}", "name", parameter->name, "type", types[parameter->type],
        "help", parameter->help, "default", parameter_default(parameter), "minimum",
        json_from_number(numeric ? parameter->minimum : NAN), "maximum",
        json_from_number(numeric ? parameter->maximum : NAN), "choices",
        choices ? json_from_texts(choices, g_strv_length((char **)choices)) : nullptr, "required",
        parameter->required, "basic", parameter->basic, "any_dataset", parameter->any_dataset);
}

static json_t *describe_columns(const Column *columns) {
    static const char *const types[] = {"text",    "gene",   "symbol", "profile",
                                        "integer", "number", "boolean"};
    json_t *list = json_array();
    for (; columns && columns->name; columns++)
        json_array_append_new(list, json_pack("{ss ss ss}", "name", columns->name, "type",
                                              types[columns->type], "help", columns->help));
    return list;
}

json_t *describe_method(const Method *method) {
    json_t *parameters = json_array(), *presets = json_object(), *tables = json_array();
    for (const Parameter *const *group = method->parameters; *group; group++)
        for (const Parameter *parameter = *group; parameter->name; parameter++)
            json_array_append_new(parameters, describe_parameter(parameter));
    for (const Preset *preset = method->presets; preset && preset->name; preset++)
        json_object_set_new(presets, preset->name, json_loads(preset->defaults, 0, nullptr));
    const ResultTable *table;
    for (size_t t = 0; (table = method_table_at(method, t)); t++)
        json_array_append_new(tables,
                              json_pack("{ss ss sb so}", "name", table->name, "help", table->help,
                                        "significant_only", table->significant_only, "columns",
                                        describe_columns(table->columns)));
    return json_pack("{ss ss ss ss? si si so so so so}", "name", method->name, "title",
                     method->title, "help", method->help, "citation", method->citation,
                     "min_stages", (int)method->min_stages, "max_stages", (int)method->max_stages,
                     "parameters", parameters, "presets", presets, "summary",
                     describe_columns(method->summary), "tables", tables);
}
