/* The route table. Each file of handlers holds its own part, which ends with a zeroed entry. */
#pragma once

#include "server/http/request.h"

extern const Route service_routes[], dataset_routes[], gene_set_routes[], job_routes[];
extern const Route values_routes[], bsm_figure_routes[], pair_figure_routes[];
extern const Route progression_figure_routes[], volcano_routes[];
extern const Route overview_routes[];
extern const Route network_routes[];
extern const Route table_routes[], page_routes[];

/* All parts, ending with nullptr. The first route that fits is taken. */
extern const Route *const route_table[];

/* Sets the request's route and path values. */
bool route_find(Request *request, const char *method, const char *path, GError **error);
/* The methods that a path has, for the header Allow. The caller frees it. */
char *route_methods(const char *path);
