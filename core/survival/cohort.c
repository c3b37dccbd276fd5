#include "core/survival/cohort.h"

#include <math.h>

#include "core/base/text.h"
#include "core/prep/design_steps.h"
#include "core/prep/patients.h"
#include "core/stats/ranks.h"
#include "core/survival/events.h"

enum { FEWEST_PATIENTS = 10, FEWEST_EVENTS = 5 };

static Design *select_samples(const Sheet *sheet, const DesignRequest *request, Report *report,
                              GError **error) {
    g_autoptr(GPtrArray) needed = g_ptr_array_new();
    for (const char *const *name = request->covariates; name && *name; name++) {
        const SheetColumn *column = sheet_require(sheet, *name, "covariates", error);
        if (!column)
            return nullptr;
        g_ptr_array_add(needed, (void *)column);
    }
    return assign_stages(sheet, request, needed, report, error);
}

/* Sets the time to NAN wherever either is unknown. */
static bool leave_out_unknown(const Sheet *sheet, const Design *design,
                              const CohortRequest *request, double *times, const double *events,
                              Report *report, GError **error) {
    size_t left_out = 0, censored = 0, censored_untimed = 0;
    for (size_t p = 0; p < design->sample_count; p++) {
        censored += events[p] == 0;
        censored_untimed += events[p] == 0 && isnan(times[p]);
        if (!isnan(times[p]) && !isnan(events[p]))
            continue;
        g_autofree char *reason = g_strdup_printf(
            "%s is not known", isnan(times[p]) ? request->time_column : request->event_column);
        report_exclude(report, "sample", sheet->samples[design->columns[p]], reason);
        times[p] = NAN;
        left_out++;
    }
    if (censored_untimed >= FEWEST_EVENTS && censored_untimed > censored * 9 / 10)
        return fail_field(
            error, "time_column",
            "time_column: %zu of the %zu patients without an event have no time in "
            "\"%s\", so it seems to hold the times of events alone. Use a column that "
            "gives the others their last follow-up.",
            censored_untimed, censored, request->time_column);
    if (left_out > 0)
        report_note(report, "Left out %zu sample%s without a time or an event.", left_out,
                    plural(left_out));
    return true;
}

static Cohort *order_by_time(const Design *candidates, const double *times, const double *events) {
    g_autofree Ranked *sorted = g_new(Ranked, 2 * candidates->sample_count);
    size_t count = sort_present(times, candidates->sample_count, sorted);
    double *own_times = g_new(double, count);
    bool *own_events = g_new(bool, count);
    Cohort *cohort = g_new(Cohort, 1);
    *cohort = (Cohort){design_from_sizes(&count, 1), {count, own_times, own_events}};
    g_strfreev(cohort->design->stage_names);
    cohort->design->stage_names = g_strdupv(candidates->stage_names);
    for (size_t p = 0; p < count; p++) {
        cohort->design->columns[p] = candidates->columns[sorted[p].index];
        own_times[p] = sorted[p].value;
        own_events[p] = events[sorted[p].index] == 1;
        cohort->event_count += own_events[p];
    }
    return cohort;
}

static bool check_patients(const Sheet *sheet, const Design *design, const char *column,
                           GError **error) {
    g_auto(GStrv) patients = sheet_patients(sheet, column, error);
    if (!patients)
        return false;
    g_autoptr(GHashTable) sample_of = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t p = 0; p < design->sample_count; p++) {
        size_t s = design->columns[p];
        const char *other = g_hash_table_lookup(sample_of, patients[s]);
        if (other)
            return fail_field(error, "where",
                              "Patient \"%s\" has the samples \"%s\" and \"%s\", and a patient's "
                              "outcome may count only once. Keep one sample for each patient with "
                              "`where`, such as the primary tumours, or with `exclude_samples`.",
                              patients[s], other, sheet->samples[s]);
        g_hash_table_insert(sample_of, patients[s], (void *)sheet->samples[s]);
    }
    return true;
}

static bool check_cohort(const Cohort *cohort, const Sheet *sheet, const DesignRequest *selection,
                         const char *patient_column, GError **error) {
    if (cohort->outcomes.count < FEWEST_PATIENTS || cohort->event_count < FEWEST_EVENTS)
        return fail_field(error, "event_column",
                          "%zu samples have an outcome, and %zu of them an event. A survival "
                          "analysis needs at least %d samples and %d events: check `time_column` "
                          "and `event_column`.",
                          cohort->outcomes.count, cohort->event_count, FEWEST_PATIENTS,
                          FEWEST_EVENTS);
    if (!check_patients(sheet, cohort->design, patient_column, error))
        return false;
    return check_tissues(cohort->design, sheet, selection, nullptr) ||
           fail_field(error, "where",
                      "The samples hold both normal and tumour tissue. Keep one kind with `where`, "
                      "by their sample type, or with `exclude_samples`.");
}

Cohort *cohort_new(const Sheet *sheet, const CohortRequest *request, Report *report,
                   GError **error) {
    const SheetColumn *time = sheet_require(sheet, request->time_column, "time_column", error);
    const SheetColumn *event =
        time ? sheet_require(sheet, request->event_column, "event_column", error) : nullptr;
    if (!event)
        return nullptr;
    g_autoptr(GArray) everyone = g_array_new(false, false, sizeof(StageRule));
    g_array_append_vals(everyone, &(StageRule){.name = "all patients"}, 1);
    DesignRequest selection = {.stages = everyone,
                               .where = request->where,
                               .exclude_samples = request->exclude_samples,
                               .covariates = request->covariates,
                               .min_stage_size = 1};
    g_autoptr(Design) candidates = select_samples(sheet, &selection, report, error);
    if (!candidates)
        return nullptr;
    g_autofree double *times = g_new(double, candidates->sample_count);
    g_autofree double *events = g_new(double, candidates->sample_count);
    if (!read_times(sheet, candidates, time, times, error) ||
        !read_events(candidates, event, request->event_values, report, events, error) ||
        !leave_out_unknown(sheet, candidates, request, times, events, report, error))
        return nullptr;
    g_autoptr(Cohort) cohort = order_by_time(candidates, times, events);
    if (!check_cohort(cohort, sheet, &selection, request->patient_column, error) ||
        !add_covariates(cohort->design, sheet, &selection, report, error))
        return nullptr;
    if (cohort->design->covariate_count >= cohort->event_count / 2) {
        fail_field(error, "covariates",
                   "covariates: they take %zu terms, too many for %zu events. Use fewer, or merge "
                   "rare categories.",
                   cohort->design->covariate_count, cohort->event_count);
        return nullptr;
    }
    return g_steal_pointer(&cohort);
}

void cohort_free(Cohort *cohort) {
    if (!cohort)
        return;
    design_free(cohort->design);
    g_free((void *)cohort->outcomes.times);
    g_free((void *)cohort->outcomes.events);
    g_free(cohort);
}
