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

/* For x < 1, to 15 digits, and never quite 0. The C library's cannot be vectorised. */
static inline double exponential(double x) {
    constexpr double ROUNDER = 0x1.8p52;
    constexpr double LN2_HIGH = 0x1.62e42fee00000p-1;
    constexpr double LN2_LOW = 0x1.a39ef35793c76p-33;
    static const double inverse_factorials[] = {
        1.0 / 479001600, 1.0 / 39916800, 1.0 / 3628800, 1.0 / 362880, 1.0 / 40320, 1.0 / 5040,
        1.0 / 720,       1.0 / 120,      1.0 / 24,      1.0 / 6,      1.0 / 2,     1};
    x = x > -700 ? x : -700;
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

WIDE_VECTORS static double take_weights(const double *scores, size_t count,
                                        double *restrict weights) {
    /* In whole numbers, of which a compiler may take the maximum in any order. */
    int32_t highest = 0;
    for (size_t i = 0; i < count; i++) {
        int32_t whole = (int32_t)(fabs(scores[i]) < 1e9 ? scores[i] : 1e9);
        highest = MAX(highest, whole);
    }
    for (size_t i = 0; i < count; i++)
        weights[i] = exponential(scores[i] - highest);
    return highest;
}

void risks_weigh(Risks *risks, size_t count) {
    risks->highest = take_weights(risks->scores, count, risks->weights);
}

double efron_likelihood(RiskSets *sets, const Risks *risks, double *slopes) {
    Patient *patients = sets->patients;
    Event *events = sets->events;
    double at_risk = 0, dying = 0;
    for (size_t i = sets->patient_count; i-- > 0;) {
        double weight = risks->weights[i];
        patients[i].at_risk = at_risk += weight * patients[i].used;
        patients[i].dying = dying += weight * patients[i].event;
    }
    double likelihood = 0, product = 1, hazard = 0, spared = 0;
    for (size_t k = 0; k < sets->event_count; k++) {
        const Patient *first = &patients[events[k].start], *after = &patients[events[k].end];
        double left = first->at_risk - events[k].gone * (first->dying - after->dying);
        likelihood += risks->scores[events[k].patient] - risks->highest;
        /* One logarithm serves as many events as a double can multiply. */
        product *= left;
        if (product < 1e-50 || product > 1e200) {
            likelihood -= log(product);
            product = 1;
        }
        double share = 1 / left;
        events[k + 1].hazard = hazard += share;
        events[k + 1].spared = spared += share * events[k].gone;
    }
    likelihood -= log(product);
    for (size_t i = 0; slopes && i < sets->patient_count; i++) {
        const Patient *own = &patients[i];
        const Event *next = &events[own->not_later];
        double exposure =
            own->used * next->hazard - own->event * (next->spared - events[own->earlier].spared);
        slopes[i] = own->event - risks->weights[i] * exposure;
    }
    return isfinite(likelihood) ? likelihood : -INFINITY;
}
