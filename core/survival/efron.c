/* A permutation test takes a million likelihoods, so the ties are sorted out beforehand, and the
 * loops have no branch that depends on a patient. */
#include "core/survival/efron.h"

#include <math.h>
#include <stdint.h>
#include <string.h>

#include "core/base/vectors.h"

typedef struct {
    double used, event;          /* 1 or 0 */
    uint32_t earlier, not_later; /* the events before this patient's time, and up to it */
    double at_risk, dying;       /* the weight of all from here on, and of those with an event */
} Patient;

typedef struct {
    uint32_t patient, start, end; /* the patients with this time are start to end - 1 */
    double gone;                  /* the share of the tied events that count as earlier */
    double hazard, spared;        /* sums over the events before this one */
} Event;

/* Both arrays have one more at the end. */
struct RiskSets {
    size_t patient_count, event_count;
    Patient *patients;
    Event *events;
};

RiskSets *risk_sets_new(Outcomes outcomes, const bool *used) {
    Patient *patients = g_new(Patient, outcomes.count + 1);
    Event *events = g_new(Event, outcomes.count + 1);
    uint32_t count = 0;
    for (uint32_t start = 0, end; start < outcomes.count; start = end) {
        end = (uint32_t)time_end(outcomes, start);
        uint32_t earlier = count;
        for (uint32_t i = start; i < end; i++) {
            bool is_used = !used || used[i], event = is_used & outcomes.events[i];
            patients[i] = (Patient){is_used, event, earlier};
            events[count] = (Event){i, start, end};
            count += event;
        }
        for (uint32_t i = start; i < end; i++)
            patients[i].not_later = count;
        for (uint32_t k = earlier + 1; k < count; k++)
            events[k].gone = (double)(k - earlier) / (count - earlier);
    }
    patients[outcomes.count] = (Patient){};
    events[count] = (Event){};
    return g_memdup2(&(RiskSets){outcomes.count, count, patients, events}, sizeof(RiskSets));
}

void risk_sets_free(RiskSets *sets) {
    if (!sets)
        return;
    g_free(sets->patients);
    g_free(sets->events);
    g_free(sets);
}

size_t risk_sets_events(const RiskSets *sets) {
    return sets->event_count;
}

/* To 15 digits from -700 to 1, and level beyond. The C library's cannot be vectorised. */
static inline double exponential(double x) {
    constexpr double ROUNDER = 0x1.8p52;
    constexpr double LN2_HIGH = 0x1.62e42fee00000p-1;
    constexpr double LN2_LOW = 0x1.a39ef35793c76p-33;
    static const double inverse_factorials[] = {
        1.0 / 479001600, 1.0 / 39916800, 1.0 / 3628800, 1.0 / 362880, 1.0 / 40320, 1.0 / 5040,
        1.0 / 720,       1.0 / 120,      1.0 / 24,      1.0 / 6,      1.0 / 2,     1};
    x = x > -700 ? x : -700;
    x = x < 1 ? x : 1;
    double rounded = x * (1 / G_LN2) + ROUNDER, doublings = rounded - ROUNDER;
    double rest = x - doublings * LN2_HIGH - doublings * LN2_LOW, square = rest * rest;
    double even = inverse_factorials[0], odd = inverse_factorials[1], scale;
    UNROLLED for (size_t i = 2; i < 12; i += 2) {
        even = even * square + inverse_factorials[i];
        odd = odd * square + inverse_factorials[i + 1];
    }
    double series = 1 + (odd * rest + even * square);
    uint64_t bits;
    memcpy(&bits, &rounded, sizeof bits);
    bits = (bits + 1023) << 52;
    memcpy(&scale, &bits, sizeof scale);
    return series * scale;
}

WIDE_VECTORS static void take_weights(const double *scores, size_t count, double highest,
                                      double *restrict weights) {
    for (size_t i = 0; i < count; i++)
        weights[i] = exponential(scores[i] - highest);
}

/* In whole numbers, of which a compiler may take the maximum in any order. */
WIDE_VECTORS static double rough_maximum(const double *scores, size_t count) {
    int32_t highest = 0;
    for (size_t i = 0; i < count; i++) {
        int32_t whole = (int32_t)(fabs(scores[i]) < INT32_MAX ? scores[i] : INT32_MAX);
        highest = MAX(highest, whole);
    }
    return highest < INT32_MAX ? (double)highest : INFINITY;
}

void risks_weigh(Risks *risks, size_t count) {
    risks->highest = rough_maximum(risks->scores, count);
    take_weights(risks->scores, count, risks->highest, risks->weights);
}

/* Adds the events from `first` on, until those still at risk weigh too little to keep their digits.
 * Returns the event at which it stopped. */
static size_t add_events(RiskSets *sets, const Risks *risks, size_t first, double *likelihood) {
    Patient *patients = sets->patients;
    Event *events = sets->events;
    double at_risk = 0, dying = 0;
    for (size_t i = sets->patient_count; i-- > 0;) {
        double weight = risks->weights[i];
        patients[i].at_risk = at_risk += weight * patients[i].used;
        patients[i].dying = dying += weight * patients[i].event;
    }
    double sum = 0, product = 1, hazard = 0, spared = 0;
    for (size_t k = 0; k <= first; k++)
        events[k].hazard = events[k].spared = 0;
    size_t end = first;
    for (; end < sets->event_count && patients[events[end].start].at_risk > 1e-100; end++) {
        const Patient *own = &patients[events[end].start], *after = &patients[events[end].end];
        double left = own->at_risk - events[end].gone * (own->dying - after->dying);
        sum += risks->scores[events[end].patient] - risks->highest;
        /* One logarithm serves many events. */
        product *= left;
        if (product < 1e-150 || product > 1e150) {
            sum -= log(product);
            product = 1;
        }
        double share = 1 / left;
        events[end + 1].hazard = hazard += share;
        events[end + 1].spared = spared += share * events[end].gone;
    }
    for (size_t k = end + 1; k <= sets->event_count; k++) {
        events[k].hazard = hazard;
        events[k].spared = spared;
    }
    *likelihood += sum - log(product);
    return end;
}

/* For the events that were added last. */
static void add_slopes(const RiskSets *sets, const Risks *risks, bool anew, double *slopes) {
    for (size_t i = 0; slopes && i < sets->patient_count; i++) {
        const Patient *own = &sets->patients[i];
        const Event *next = &sets->events[own->not_later];
        double exposure = own->used * next->hazard -
                          own->event * (next->spared - sets->events[own->earlier].spared);
        slopes[i] = (anew ? own->event : slopes[i]) - risks->weights[i] * exposure;
    }
}

double efron_likelihood(RiskSets *sets, const Risks *risks, double *slopes) {
    double likelihood = 0;
    size_t done = add_events(sets, risks, 0, &likelihood), count = sets->patient_count;
    add_slopes(sets, risks, true, slopes);
    /* Once an outlier has left, the others are weighed among themselves. */
    while (done < sets->event_count) {
        g_autofree double *weights = g_new(double, count);
        Risks rest = {risks->scores, weights, -INFINITY};
        for (size_t i = sets->events[done].start; i < count; i++)
            if (sets->patients[i].used > 0)
                rest.highest = fmax(rest.highest, rest.scores[i]);
        if (!isfinite(rest.highest))
            return -INFINITY;
        take_weights(rest.scores, count, rest.highest, weights);
        done = add_events(sets, &rest, done, &likelihood);
        add_slopes(sets, &rest, false, slopes);
    }
    return isfinite(likelihood) ? likelihood : -INFINITY;
}
