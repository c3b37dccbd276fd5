#pragma once

#include "core/io/study.h"
#include "server/json.h"

/* A study from the checked fields genes, symbols, samples, values and labels. */
bool study_from_json(const json_t *fields, Report *report, Study *study, GError **error);
