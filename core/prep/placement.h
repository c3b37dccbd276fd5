/* Each sample's stage, or the reason why it is left out, and the design that follows from them. */
#pragma once

#include "core/prep/design.h"

constexpr size_t NO_STAGE = SIZE_MAX;

typedef struct {
    const Sheet *sheet;
    size_t *stages;       /* by sample. One that is left out may have a stage too */
    const char **reasons; /* by sample: why it is left out, or nullptr */
    size_t *by_name;      /* the samples in the order of their names */
    GStringChunk *text;
} Placement;

/* With no sample in a stage yet. */
Placement placement_for(const Sheet *sheet);
void placement_clear(Placement *placement);

/* The first reason that a sample is given stands. */
void leave_out(Placement *placement, size_t sample, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Once each sample has a stage or a reason. Refuses a stage with fewer than `least` samples. */
Design *placement_design(const Placement *placement, const GArray *rules, size_t least,
                         GError **error);
void report_left_out(const Placement *placement, Report *report);
