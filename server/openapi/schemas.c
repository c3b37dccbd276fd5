#include "server/openapi/schemas.h"

#include <float.h>

#include "server/openapi/shape.h"

#define LABELS "'labels?':['string'],'where?':{'*':['string']}"

/* A shape may extend those above it. */
static const char *const resources[][2] = {
    {"Problem", "{'type':'string','title':'string','status':'integer','detail':'string',"
                "'field?':'string'}"},
    {"StageSize", "{'name':'string','count':'integer'}"},
    {"Dataset",
     "{'id':'string','name':'string','example':'boolean','simulation':'object?',"
     "'gene_count':'integer','sample_count':'integer','missing_count':'integer','sha256':'string',"
     "'created_at':'time','notes':['string'],'stage_column':'string?',"
     "'stages':[{'+':'StageSize'," LABELS "}],'columns':[{'name':'string',"
     "'level_count':'integer','levels':[{'value':'string','count':'integer'}]}]}"},
    {"DatasetWithSamples", "{'+':'Dataset','samples':['string']}"},
    {"Gene", "{'gene':'string','symbol':'string?'}"},
    {"GeneValues", "{'+':'Gene','values':['number?']}"},
    {"GeneSets", "{'id':'string','name':'string','set_count':'integer','sha256':'string',"
                 "'notes':['string'],'created_at':'time'}"},
    {"Job", "{'id':'string','dataset':'string','method':'string',"
            "'status':'queued|running|succeeded|failed|cancelled',"
            "'progress':{'phase':'string','fraction':'number','eta_seconds':'number?'},"
            "'parameters':'object','stages':['StageSize'],'summary':'object?','notes':['string'],"
            "'error':'string?','version':'string','created_at':'time','started_at':'time?',"
            "'finished_at':'time?'}"},
    {"Figure", "{'unit':'string','stages':['StageSize']}"},
    {"Column", "{'name':'string','type':'string','help':'string'}"},
    {"Texts", "['string']"},
    {"Method",
     "{'name':'string','title':'string','help':'string','citation':'string?',"
     "'min_stages':'integer','max_stages':'integer','parameters':[{'+':'Column','default':'any',"
     "'minimum':'number?','maximum':'number?','choices':'Texts?','required':'boolean',"
     "'basic':'boolean','any_dataset':'boolean'}],'presets':{'*':'object'},'summary':['Column'],"
     "'tables':[{'name':'string','help':'string','significant_only':'boolean',"
     "'columns':['Column']}]}"},
};

static const char *shape_of(ParameterType type) {
    switch (type) {
    case PARAMETER_INTEGER:
        return "'integer'";
    case PARAMETER_NUMBER:
        return "'number'";
    case PARAMETER_BOOLEAN:
        return "'boolean'";
    case PARAMETER_NAMES:
    case PARAMETER_COLUMNS:
    case PARAMETER_JOBS:
        return "['string']";
    case PARAMETER_STAGES:
        return "['Stage']";
    case PARAMETER_WHERE:
    case PARAMETER_LISTS:
        return "{'*':['string']}";
    case PARAMETER_ARRAY:
        return "['any']";
    case PARAMETER_OBJECT:
        return "'object'";
    default:
        return "'string'";
    }
}

json_t *parameter_schema(const Parameter *parameter, bool as_text) {
    const char *shape = shape_of(parameter->type);
    json_t *schema = shape_schema(as_text && shape[0] != '\'' ? "'string'" : shape, nullptr);
    json_object_set_new(schema, "description", json_string(parameter->help));
    if (parameter->fallback)
        json_object_set_new(schema, "default", parameter_default(parameter));
    if (parameter->type == PARAMETER_FILE)
        json_object_update_new(schema, json_pack("{ss ss}", "format", "binary", "contentMediaType",
                                                 "application/octet-stream"));
    if (parameter->type == PARAMETER_CHOICE)
        json_object_set_new(
            schema, "enum",
            json_from_texts(parameter->choices, g_strv_length((char **)parameter->choices)));
    if ((parameter->type == PARAMETER_INTEGER || parameter->type == PARAMETER_NUMBER) &&
        parameter->maximum < DBL_MAX)
        json_object_update_new(schema, json_pack("{sf sf}", "minimum", parameter->minimum,
                                                 "maximum", parameter->maximum));
    return as_text || parameter->required ? schema : schema_or_null(schema);
}

json_t *fields_schema(const Parameter *const *groups, bool as_text) {
    json_t *schema = schema_object();
    json_object_set_new(schema, "additionalProperties", json_false());
    for (; *groups; groups++)
        for (const Parameter *field = *groups; field->name; field++)
            schema_add_member(schema, field->name, parameter_schema(field, as_text),
                              field->required);
    return schema;
}

static json_t *columns_schema(const Column *column) {
    json_t *schema = schema_object();
    for (; column && column->name; column++) {
        json_t *cell = shape_schema(column_is_text(column)           ? "'string?'"
                                    : column->type == COLUMN_INTEGER ? "'integer?'"
                                    : column->type == COLUMN_NUMBER  ? "'number?'"
                                                                     : "'boolean?'",
                                    nullptr);
        json_object_set_new(cell, "description", json_string(column->help));
        schema_add_member(schema, column->name, cell, true);
    }
    return schema;
}

/* Gives what a job's `parameters` and `summary` are when its `method` is this one. */
static json_t *add_method(json_t *named, const Method *method) {
    g_autofree char *parameters = g_strconcat(method->name, "_parameters", nullptr);
    g_autofree char *summary = g_strconcat(method->name, "_summary", nullptr);
    json_object_set_new(named, parameters, fields_schema(method->parameters, false));
    json_object_set_new(named, summary, columns_schema(method->summary));
    return json_pack("{ss s{s{ss} so so}}", "title", method->title, "properties", "method", "const",
                     method->name, "parameters", schema_reference(parameters), "summary",
                     schema_or_null(schema_reference(summary)));
}

static void add_rows(json_t *named, const Method *method, json_t *rows) {
    const ResultTable *table;
    for (size_t t = 0; (table = method_table_at(method, t)); t++) {
        if (member(named, table->storage))
            continue;
        json_t *row = columns_schema(table->columns);
        json_object_set_new(row, "description", json_string(table->help));
        json_object_set_new(named, table->storage, row);
        json_array_append_new(rows, schema_reference(table->storage));
    }
}

json_t *named_schemas(void) {
    json_t *named = json_object(), *by_method = json_array(), *rows = json_array();
    for (size_t i = 0; i < G_N_ELEMENTS(resources); i++)
        json_object_set_new(named, resources[i][0], shape_schema(resources[i][1], named));
    for (const Method *const *method = methods; *method; method++) {
        json_array_append_new(by_method, add_method(named, *method));
        add_rows(named, *method, rows);
    }
    json_object_update_new(named, json_pack("{s{so} s{so} s{s[ooo]}}", "ByMethod", "oneOf",
                                            by_method, "Row", "anyOf", rows, "Stage", "anyOf",
                                            shape_schema("'string'", named),
                                            shape_schema("['string']", named),
                                            shape_schema("{'name':'string'," LABELS "}", named)));
    json_object_update_new(member(named, "Job"), schema_reference("ByMethod"));
    return named;
}
