/* Follow-up times, and the classical statistics on them, as R's package survival defines them. */
#pragma once

#include <glib.h>

/* The patients stand by rising time. */
typedef struct {
    size_t count;
    const double *times;
    const bool *events; /* false for a censored time */
} Outcomes;

/* The end of the run of equal times that begins at `start`. */
static inline size_t time_end(Outcomes outcomes, size_t start) {
    size_t end = start + 1;
    while (end < outcomes.count && outcomes.times[end] == outcomes.times[start])
        end++;
    return end;
}

/* Positive where the flagged group has more events than expected. Its square is the chi-square. */
double logrank_z(Outcomes outcomes, const bool *group);
/* Harrell's: the share of comparable pairs in which the higher score has the earlier event. */
double concordance(Outcomes outcomes, const double *scores);

typedef struct {
    double time, survival;
    double lower, upper; /* 95% limits, by Greenwood's variance on the log scale */
    size_t at_risk, events, censored;
} CurvePoint;

/* The Kaplan-Meier curve of the patients whose flag equals `wanted`: a CurvePoint for time 0 and
 * for each of their times. */
GArray *kaplan_meier(Outcomes outcomes, const bool *group, bool wanted);
