/* Lists of labels and orders of stages: from the ways in which users write them to one JSON form,
 * and from that to the core's design. */
#pragma once

#include "core/prep/design.h"
#include "server/json.h"

/* Each gives a new value in which every label is a string, or nullptr for a value of the wrong
 * shape. A list may also be written as one comma-separated text. */
json_t *settle_label(const json_t *value);
json_t *settle_list(const json_t *value);
json_t *settle_named_lists(const json_t *value);
/* A list of stages, each a label, a list of labels, or {"name", "labels", "where"}. */
json_t *settle_stages(const json_t *value, GError **error);

/* From settled values: arrays of StageRule and of Condition, or nullptr for nullptr or an empty
 * value. */
GArray *stage_rules_of(const json_t *stages);
GArray *conditions_of(const json_t *where);

/* [{"name", "count"}] */
json_t *describe_stages(const Design *design);
