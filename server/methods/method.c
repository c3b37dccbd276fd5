#include "server/methods/method.h"

#include <string.h>

const Method *method_find(const char *name) {
    const Method *const *method = methods;
    while (*method && strcmp((*method)->name, name) != 0)
        method++;
    return *method;
}

const ResultTable *method_table_at(const Method *method, size_t index) {
    for (const ResultTable *const *table = method->tables; *table; table++)
        if (index-- == 0)
            return *table;
    if (method->max_stages && index-- == 0)
        return &samples_table;
    return index == 0 ? &excluded_table : nullptr;
}

const ResultTable *method_table(const Method *method, const char *name) {
    const ResultTable *table;
    for (size_t t = 0; (table = method_table_at(method, t)); t++)
        if (strcmp(table->name, name) == 0)
            break;
    return table;
}

size_t table_width(const ResultTable *table) {
    size_t width = 0;
    while (table->columns[width].name)
        width++;
    return width;
}

int table_column(const ResultTable *table, const char *name) {
    for (int c = 0; table->columns[c].name; c++)
        if (strcmp(table->columns[c].name, name) == 0)
            return c;
    return -1;
}
