#include "server/figures/documents.h"

#include "server/methods/stages.h"

json_t *figure_document(const Tested *tested) {
    return json_pack("{ss so}", "unit", tested->unit, "stages",
                     describe_stages(tested->job->design));
}

json_t *values_document(const Tested *tested, json_t *genes) {
    json_t *document = figure_document(tested);
    json_object_set_new(document, "samples",
                        json_from_texts(tested->matrix->samples, tested->matrix->sample_count));
    json_object_set_new(document, "genes", genes);
    return document;
}

json_t *gene_document(const Gene *gene, const char *name, json_t *value) {
    return json_pack("{ss ss? so}", "gene", gene->name, "symbol", gene->symbol, name, value);
}
