#include "server/openapi/shape.h"

#include <string.h>

#include "server/methods/method.h"

json_t *schema_reference(const char *name) {
    return json_pack("{ss+}", "$ref", "#/components/schemas/", name);
}

json_t *schema_or_null(json_t *schema) {
    if (!member_text(schema, "type"))
        return json_pack("{s[o{ss}]}", "anyOf", schema, "type", "null");
    json_object_set_new(schema, "type", json_pack("[Os]", member(schema, "type"), "null"));
    json_array_append(member(schema, "enum"), json_null());
    return schema;
}

json_t *schema_object(void) {
    return json_pack("{ss s{} s[]}", "type", "object", "properties", "required");
}

void schema_add_member(json_t *schema, const char *name, json_t *member_schema, bool required) {
    json_t *members = member(schema, "properties");
    if (required && !member(members, name))
        json_array_append_new(member(schema, "required"), json_string(name));
    json_object_set_new(members, name, member_schema);
}

static json_t *schema_of_word(const char *word) {
    if (g_strv_contains(NAMES("string", "integer", "number", "boolean", "object"), word))
        return json_pack("{ss}", "type", word);
    if (strcmp(word, "any") == 0)
        return json_object();
    if (strcmp(word, "time") == 0)
        return json_pack("{ss ss}", "type", "string", "format", "date-time");
    if (!strchr(word, '|'))
        return schema_reference(word);
    g_auto(GStrv) choices = g_strsplit_set(word, "|", -1);
    return json_pack("{ss so}", "type", "string", "enum",
                     json_from_texts((const char *const *)choices, g_strv_length(choices)));
}

static json_t *schema_of(json_t *shape, const json_t *named) {
    if (json_is_array(shape))
        return json_pack("{ss so}", "type", "array", "items",
                         schema_of(json_array_get(shape, 0), named));
    if (json_is_string(shape)) {
        const char *text = json_string_value(shape);
        g_autofree char *word = g_strndup(text, strcspn(text, "?"));
        return strchr(text, '?') ? schema_or_null(schema_of_word(word)) : schema_of_word(word);
    }
    const char *base = member_text(shape, "+"), *key;
    json_t *schema = base ? json_deep_copy(member(named, base)) : schema_object(), *value;
    if (!schema)
        g_error("a shape extends the unknown schema %s", base);
    json_object_foreach (shape, key, value) {
        g_autofree char *name = g_strndup(key, strcspn(key, "?"));
        if (strcmp(key, "*") == 0)
            json_object_set_new(schema, "additionalProperties", schema_of(value, named));
        else if (strcmp(key, "+") != 0)
            schema_add_member(schema, name, schema_of(value, named), !strchr(key, '?'));
    }
    return schema;
}

json_t *shape_schema(const char *shape, const json_t *named) {
    g_autofree char *text = g_strdelimit(g_strdup(shape), "'", '"');
    g_autoptr(json_t) parsed = json_loads(text, JSON_DECODE_ANY, nullptr);
    if (!parsed)
        g_error("the shape %s is not JSON", shape);
    return schema_of(parsed, named);
}
