#pragma once

#include "core/data/gene_sets.h"
#include "core/io/study.h"

/* The sets of a GMT file, as gene_sets_new holds them. */
GPtrArray *gmt_read(InputFile file, const ReadOptions *options, Report *report, GError **error);
