#include "server/methods/stages.h"

#include "server/methods/parameters.h"

json_t *settle_label(const json_t *value) {
    g_autofree char *label = json_to_label(value);
    return label && *label ? json_string(label) : nullptr;
}

static json_t *split_at_commas(const char *text) {
    json_t *list = json_array();
    g_auto(GStrv) parts = g_strsplit_set(text, ",", -1);
    for (char **part = parts; *part; part++)
        if (*g_strstrip(*part))
            json_array_append_new(list, json_string(*part));
    return list;
}

json_t *settle_list(const json_t *value) {
    if (json_is_string(value))
        return split_at_commas(json_string_value(value));
    if (!json_is_array(value))
        return nullptr;
    g_autoptr(json_t) list = json_array();
    for (size_t i = 0; i < json_array_size(value); i++)
        if (json_array_append_new(list, settle_label(json_array_get(value, i))) != 0)
            return nullptr;
    return g_steal_pointer(&list);
}

/* One label stands for a list of one, commas and all. */
static json_t *settle_labels(const json_t *value) {
    if (json_is_array(value))
        return json_array_size(value) ? settle_list(value) : nullptr;
    return json_pack("[o]", settle_label(value));
}

json_t *settle_named_lists(const json_t *value) {
    if (!json_is_object(value))
        return nullptr;
    g_autoptr(json_t) lists = json_object();
    const char *name;
    json_t *list;
    json_object_foreach ((json_t *)value, name, list)
        if (json_object_set_new(lists, name, settle_labels(list)) != 0)
            return nullptr;
    return g_steal_pointer(&lists);
}

static json_t *settle_stage_object(const json_t *value, GError **error) {
    static const Parameter members[] = {
        {"name", PARAMETER_TEXT, "Give each stage that is an object a name.", .required = true},
        {"labels", PARAMETER_NAMES},
        {"where", PARAMETER_WHERE},
        {"count", PARAMETER_INTEGER, .maximum = G_MAXINT}, /* as a data set shows its stages */
        {},
    };
    g_autoptr(GError) cause = nullptr;
    json_t *stage = parameters_check(GROUPS(members), value, &cause);
    if (!stage) {
        fail_field(error, "stages", "stages: %s", cause->message);
        return nullptr;
    }
    json_object_del(stage, "count");
    if (!json_array_size(member(stage, "labels")))
        json_object_del(stage, "labels");
    if (!json_object_size(member(stage, "where")))
        json_object_del(stage, "where");
    return stage;
}

json_t *settle_stages(const json_t *value, GError **error) {
    const char *text = json_string_value(value);
    bool is_broken_json = text && (g_str_has_prefix(text, "[\"") || g_str_has_prefix(text, "[[") ||
                                   g_str_has_prefix(text, "[{"));
    g_autoptr(json_t) given =
        text && !is_broken_json ? split_at_commas(text) : json_incref((json_t *)value);
    if (!json_is_array(given) || json_array_size(given) > MAX_STAGES) {
        fail_field(error, "stages",
                   "stages must list at most %d stages, earliest first, separated by commas or as "
                   "a JSON array such as [\"normal\", [\"I\", \"II\"], \"III\"].",
                   MAX_STAGES);
        return nullptr;
    }
    g_autoptr(json_t) stages = json_array();
    for (size_t k = 0; k < json_array_size(given); k++) {
        const json_t *item = json_array_get(given, k);
        json_t *stage = json_is_object(item)  ? settle_stage_object(item, error)
                        : json_is_array(item) ? settle_labels(item)
                                              : settle_label(item);
        if (json_array_append_new(stages, stage) == 0)
            continue;
        if (!json_is_object(item))
            fail_field(error, "stages",
                       "Stage %zu of stages must be a label, a list of labels, or an object with a "
                       "name and its labels or where.",
                       k + 1);
        return nullptr;
    }
    return g_steal_pointer(&stages);
}

static void clear_condition(void *data) {
    Condition *condition = data;
    g_free(condition->column);
    g_strfreev(condition->values);
}

GArray *conditions_of(const json_t *where) {
    if (!json_object_size(where))
        return nullptr;
    GArray *conditions = g_array_new(FALSE, FALSE, sizeof(Condition));
    g_array_set_clear_func(conditions, clear_condition);
    const char *column;
    json_t *values;
    json_object_foreach ((json_t *)where, column, values) {
        Condition condition = {g_strdup(column), json_to_texts(values)};
        g_array_append_val(conditions, condition);
    }
    return conditions;
}

static void clear_rule(void *data) {
    StageRule *rule = data;
    g_free(rule->name);
    g_strfreev(rule->labels);
    g_clear_pointer(&rule->where, g_array_unref);
}

static StageRule rule_of(const json_t *stage) {
    StageRule rule = {
        .name = g_strdup(json_string_value(json_is_object(stage) ? member(stage, "name") : stage)),
        .labels = json_to_texts(json_is_object(stage) ? member(stage, "labels") : stage),
        .where = conditions_of(member(stage, "where"))};
    if (!rule.name)
        rule.name = g_strjoinv("+", rule.labels);
    if (!rule.labels && !rule.where)
        rule.labels = g_strdupv((char *[]){rule.name, nullptr});
    return rule;
}

GArray *stage_rules_of(const json_t *stages) {
    if (!json_array_size(stages))
        return nullptr;
    GArray *rules = g_array_new(FALSE, FALSE, sizeof(StageRule));
    g_array_set_clear_func(rules, clear_rule);
    for (size_t k = 0; k < json_array_size(stages); k++) {
        StageRule rule = rule_of(json_array_get(stages, k));
        g_array_append_val(rules, rule);
    }
    return rules;
}

json_t *describe_stages(const Design *design) {
    json_t *stages = json_array();
    for (size_t k = 0; design && k < design->stage_count; k++)
        json_array_append_new(stages, json_pack("{ss sI}", "name", design->stage_names[k], "count",
                                                (json_int_t)design->stage_sizes[k]));
    return stages;
}
