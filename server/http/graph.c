#include "server/http/graph.h"

#include "core/base/text.h"
#include "server/json.h"

/* XML has no way to write most control characters. */
static void append_xml(GString *out, const char *before, const char *text, const char *after) {
    g_autofree char *printable = g_strdup(text);
    for (char *letter = printable; *letter; letter++)
        *letter = g_ascii_iscntrl(*letter) ? ' ' : *letter;
    g_autofree char *escaped = g_markup_escape_text(printable, -1);
    g_string_append(g_string_append(g_string_append(out, before), escaped), after);
}

static void declare_keys(GString *out, const char *owner, const Column *columns) {
    for (; columns->name; columns++)
        g_string_append_printf(out,
                               "<key id=\"%s\" for=\"%s\" attr.name=\"%s\" attr.type=\"%s\"/>\n",
                               columns->name, owner, columns->name,
                               column_is_text(columns)           ? "string"
                               : columns->type == COLUMN_INTEGER ? "int"
                                                                 : "double");
}

static void append_data(GString *out, const Column *columns, const Cell *cells) {
    for (; columns->name; columns++, cells++) {
        if (column_is_text(columns) ? !cells->text : !isfinite(cells->number))
            continue;
        append_xml(out, "<data key=\"", columns->name, "\">");
        char number[NUMBER_TEXT_SIZE];
        if (!column_is_text(columns))
            format_number(cells->number, number);
        append_xml(out, "", column_is_text(columns) ? cells->text : number, "</data>");
    }
}

/* Takes `data`. */
static void append_element(GraphWriter *writer, GString *out, json_t *data, const Column *columns,
                           const Cell *cells) {
    for (; columns->name; columns++, cells++)
        json_object_set_new(data, columns->name, json_from_cell(columns, *cells));
    g_autofree char *text = json_write(data);
    json_decref(data);
    g_string_append_printf(out, "%s\n{\"data\":%s}", writer->has_item ? "," : "", text);
    writer->has_item = true;
}

void graph_start(GraphWriter *writer, GString *out, const char *name) {
    if (writer->format == GRAPH_CYJS) {
        g_autoptr(json_t) data = json_pack("{ss}", "name", name);
        g_autofree char *text = json_write(data);
        g_string_append_printf(out, "{\"data\":%s,\"elements\":{\"nodes\":[", text);
        return;
    }
    g_string_append(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
                         "<graphml xmlns=\"http://graphml.graphdrawing.org/xmlns\">\n");
    declare_keys(out, "node", writer->node_columns);
    declare_keys(out, "edge", writer->edge_columns);
    append_xml(out, "<graph id=\"", name, "\" edgedefault=\"undirected\">\n");
}

void graph_node(GraphWriter *writer, GString *out, const char *id, const Cell *cells) {
    if (writer->format == GRAPH_CYJS) {
        /* NetworkX takes a node's identity from `value`. */
        append_element(writer, out, json_pack("{ss ss}", "id", id, "value", id),
                       writer->node_columns, cells);
        return;
    }
    append_xml(out, "<node id=\"", id, "\">");
    append_data(out, writer->node_columns, cells);
    g_string_append(out, "</node>\n");
}

void graph_middle(GraphWriter *writer, GString *out) {
    writer->has_item = false;
    if (writer->format == GRAPH_CYJS)
        g_string_append(out, "\n],\"edges\":[");
}

void graph_edge(GraphWriter *writer, GString *out, const char *source, const char *target,
                const Cell *cells) {
    if (writer->format == GRAPH_CYJS) {
        append_element(writer, out, json_pack("{ss ss}", "source", source, "target", target),
                       writer->edge_columns, cells);
        return;
    }
    append_xml(out, "<edge source=\"", source, "\"");
    append_xml(out, " target=\"", target, "\">");
    append_data(out, writer->edge_columns, cells);
    g_string_append(out, "</edge>\n");
}

void graph_end(const GraphWriter *writer, GString *out) {
    g_string_append(out, writer->format == GRAPH_CYJS ? "\n]}}\n" : "</graph>\n</graphml>\n");
}
