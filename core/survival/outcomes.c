#include "core/survival/outcomes.h"

#include <math.h>

static const double normal_quantile_975 = 1.959963984540054;

double logrank_z(Outcomes outcomes, const bool *group) {
    double flagged = 0, excess = 0, variance = 0;
    for (size_t i = 0; i < outcomes.count; i++)
        flagged += group[i];
    for (size_t start = 0, end; start < outcomes.count; start = end) {
        end = time_end(outcomes, start);
        double at_risk = (double)(outcomes.count - start), share = flagged / at_risk, events = 0;
        for (size_t i = start; i < end; i++) {
            events += outcomes.events[i];
            excess += outcomes.events[i] * (group[i] - share);
            flagged -= group[i];
        }
        if (at_risk > 1)
            variance += events * share * (1 - share) * (at_risk - events) / (at_risk - 1);
    }
    return variance > 0 ? excess / sqrt(variance) : 0;
}

double concordance(Outcomes outcomes, const double *scores) {
    double agreeing = 0, comparable = 0;
    for (size_t start = 0, end; start < outcomes.count; start = end) {
        end = time_end(outcomes, start);
        for (size_t i = start; i < end; i++)
            for (size_t j = start; outcomes.events[i] && j < outcomes.count; j++)
                if (j >= end || !outcomes.events[j]) {
                    comparable++;
                    agreeing += scores[i] == scores[j] ? 0.5 : scores[i] > scores[j];
                }
    }
    return agreeing / comparable;
}

GArray *kaplan_meier(Outcomes outcomes, const bool *group, bool wanted) {
    GArray *curve = g_array_new(false, false, sizeof(CurvePoint));
    CurvePoint point = {.survival = 1, .lower = 1, .upper = 1};
    for (size_t i = 0; i < outcomes.count; i++)
        point.at_risk += group[i] == wanted;
    g_array_append_val(curve, point);
    double variance = 0;
    for (size_t start = 0, end; start < outcomes.count; start = end) {
        end = time_end(outcomes, start);
        point.at_risk -= point.events + point.censored;
        point.events = point.censored = 0;
        for (size_t i = start; i < end; i++) {
            point.events += group[i] == wanted && outcomes.events[i];
            point.censored += group[i] == wanted && !outcomes.events[i];
        }
        if (point.events + point.censored == 0)
            continue;
        double at_risk = (double)point.at_risk, events = (double)point.events;
        point.time = outcomes.times[start];
        point.survival *= 1 - events / at_risk;
        variance += events / (at_risk * (at_risk - events));
        double reach = exp(normal_quantile_975 * sqrt(variance));
        point.lower = point.survival > 0 ? point.survival / reach : NAN;
        point.upper = point.survival > 0 ? fmin(1, point.survival * reach) : NAN;
        g_array_append_val(curve, point);
    }
    return curve;
}
