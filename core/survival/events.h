/* Times and events as clinical tables spell them. */
#pragma once

#include "core/prep/design.h"

/* Each fills one value for each of the design's positions, NAN where it is not known. */
bool read_times(const Sheet *sheet, const Design *design, const SheetColumn *column, double *times,
                GError **error);
/* 1 for an event and 0 for a censored time. `event_values` may be nullptr. */
bool read_events(const Design *design, const SheetColumn *column, const char *const *event_values,
                 Report *report, double *events, GError **error);
