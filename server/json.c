#include "server/json.h"

#include "core/base/text.h"

static int append(const char *bytes, size_t size, void *out) {
    g_string_append_len(out, bytes, (gssize)size);
    return 0;
}

/* Jansson allocates three times to write one text, and few texts have anything to escape. */
static void write_text(GString *out, const char *text) {
    const char *end = text;
    while ((unsigned char)*end >= ' ' && *end != '"' && *end != '\\')
        end++;
    if (*end) {
        g_autoptr(json_t) string = json_string_nocheck(text);
        json_dump_callback(string, append, out, JSON_ENCODE_ANY);
        return;
    }
    g_string_append_c(out, '"');
    g_string_append_len(out, text, end - text);
    g_string_append_c(out, '"');
}

static void write_value(GString *out, const json_t *value) {
    if (json_is_real(value)) {
        char text[NUMBER_TEXT_SIZE];
        append(text, format_number(json_real_value(value), text), out);
    } else if (json_is_string(value)) {
        write_text(out, json_string_value(value));
    } else if (json_is_array(value)) {
        g_string_append_c(out, '[');
        for (size_t i = 0; i < json_array_size(value); i++) {
            g_string_append(out, i ? "," : "");
            write_value(out, json_array_get(value, i));
        }
        g_string_append_c(out, ']');
    } else if (json_is_object(value)) {
        const char *name, *separator = "";
        json_t *item;
        g_string_append_c(out, '{');
        json_object_foreach ((json_t *)value, name, item) {
            g_string_append(out, separator);
            write_text(out, name);
            g_string_append_c(out, ':');
            write_value(out, item);
            separator = ",";
        }
        g_string_append_c(out, '}');
    } else {
        json_dump_callback(value ? value : json_null(), append, out, JSON_ENCODE_ANY);
    }
}

char *json_write(const json_t *value) {
    GString *out = g_string_new(nullptr);
    write_value(out, value);
    return g_string_free(out, FALSE);
}

json_t *json_from_text(const char *text) {
    json_t *string = json_string(text);
    return string ? string : json_null();
}

json_t *json_from_number(double number) {
    return isfinite(number) ? json_real(number) : json_null();
}

json_t *json_from_cell(const Column *column, Cell cell) {
    if (column_is_text(column))
        return json_from_text(cell.text);
    if (column->type == COLUMN_NUMBER || !isfinite(cell.number))
        return json_from_number(cell.number);
    return column->type == COLUMN_BOOLEAN ? json_boolean(cell.number != 0)
                                          : json_integer((json_int_t)cell.number);
}

json_t *json_from_texts(const char *const *texts, size_t count) {
    json_t *array = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(array, json_from_text(texts[i]));
    return array;
}

json_t *json_from_numbers(const double *numbers, size_t count) {
    json_t *array = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(array, json_from_number(numbers[i]));
    return array;
}

json_t *item_of(json_t *value, size_t index) {
    return json_is_array(value) ? json_array_get(value, index) : index == 0 ? value : nullptr;
}

json_t *json_from_notes(const Report *report) {
    if (!report)
        return json_array();
    return json_from_texts((const char *const *)report->notes->pdata, report->notes->len);
}

json_t *page_document(json_t *items, size_t total, Page page) {
    return json_pack("{so sI sI sI}", "items", items, "total", (json_int_t)total, "limit",
                     (json_int_t)page.limit, "offset", (json_int_t)page.offset);
}

GStrv json_to_texts(const json_t *array) {
    if (!json_is_array(array))
        return nullptr;
    GStrv texts = g_new0(char *, json_array_size(array) + 1);
    for (size_t i = 0; i < json_array_size(array); i++)
        texts[i] = g_strdup(json_string_value(json_array_get(array, i)));
    return texts;
}

char *json_to_label(const json_t *value) {
    if (json_is_number(value) || json_is_boolean(value))
        return json_write(value);
    return json_is_string(value) ? g_strstrip(g_strdup(json_string_value(value))) : nullptr;
}

json_t *member(const json_t *object, const char *name) {
    json_t *value = json_object_get(object, name);
    return json_is_null(value) ? nullptr : value;
}

const char *member_text(const json_t *object, const char *name) {
    return json_string_value(member(object, name));
}

double member_number(const json_t *object, const char *name) {
    return json_number_value(member(object, name));
}

bool member_flag(const json_t *object, const char *name) {
    return json_is_true(member(object, name));
}
