/* Rounds a group's values, and bounds what the rounding does to each correlation.
 *
 * A gene's parts in one stage, each times its scale, make a vector near the true one, of length 1,
 * plus a constant. Taking off the product of the means centres it, which cannot lengthen its error.
 * Errors of lengths a and b then move a correlation by at most a + b + ab. */
#include <math.h>
#include <string.h>

#include "core/pairs/group.h"

/* Covers the rounding of floats, here and in the screens. */
constexpr float FLOAT_SLACK = 2e-5F;
/* For a gene that 16 bits cannot hold. It lets every pair through. */
constexpr float WIDEST_MARGIN = 2;
/* With a shorter vector, the squares of its errors could vanish. */
constexpr double LEAST_LENGTH = 1e-6;

static void pack_parts(const Group *group, size_t panel, float *scratch, Rounding *roundings) {
    const Labelling *first = group->members[0];
    bool alone = group->count == 1;
    const double *values = alone ? first->vectors.values : first->samples->values;
    size_t stride = alone ? first->vectors.stride : first->samples->design->sample_count;
    size_t end = MIN((panel + 1) * PANEL, first->vectors.gene_count);
    for (size_t p = 0; p < group->part_count; p++) {
        const Part *part = &group->parts[p];
        const size_t *order = group->order + part->first;
        memset(scratch, 0, group->multiplier->most_samples * sizeof(float[PANEL]));
        for (size_t gene = panel * PANEL; gene < end; gene++)
            for (size_t i = 0; i < part->count; i++)
                scratch[i * PANEL + gene % PANEL] = (float)values[gene * stride + order[i]];
        group->multiplier->pack(scratch, part->rows, group_packed(group, panel, part),
                                &roundings[p]);
    }
}

/* One stage of one member, for the genes of a panel. */
typedef struct {
    float factor[PANEL]; /* from a value to a share of the stage's length; 0 for a constant */
    float missed[PANEL], sum[PANEL], lost[PANEL], largest_scale[PANEL];
} Account;

static void open_account(Account *account, const Group *group, size_t member, size_t panel,
                         int stage) {
    const Labelling *labelling = group->members[member];
    double root = sqrt((double)labelling->samples->design->stage_sizes[stage] - 1);
    *account = (Account){};
    for (size_t i = 0; i < PANEL; i++) {
        double length =
            group->count == 1 ? 1 : root * labelling->moments[panel * PANEL + i].sd[stage];
        account->factor[i] = length < LEAST_LENGTH ? 0 : (float)(1 / length);
        account->missed[i] = length > 0 && length < LEAST_LENGTH ? INFINITY : 0;
    }
}

static void scale_stage(const Group *group, size_t member, size_t panel, int stage,
                        const Rounding *roundings) {
    size_t stripe = panel / STRIPE_PANELS, first = panel % STRIPE_PANELS * PANEL;
    /* The scale of a step that is as long as the whole vector, and the same for a mean. */
    float full_scale = sqrtf(ldexpf(ONE, 30 + group->multiplier->dropped_bits));
    float full_mean = sqrtf(ldexpf(ONE, 15)), parts = 0;
    Account account;
    open_account(&account, group, member, panel, stage);
    for (size_t p = 0; p < group->part_count; p++) {
        if (group->parts[p].stages[member] != stage)
            continue;
        int16_t *scales = group_scales(group, stripe, p, member) + first;
        parts++;
        for (size_t i = 0; i < PANEL; i++) {
            float step = roundings[p].unit[i] * account.factor[i], scale = step * full_scale + 0.5F;
            scales[i] = (int16_t)MIN(scale, INT16_MAX);
            account.largest_scale[i] = MAX(account.largest_scale[i], scale);
            account.missed[i] += roundings[p].missed[i] * step * step;
            account.sum[i] += roundings[p].sum[i] * scales[i];
            /* The gene's half of what is lost as a product is narrowed and scaled twice. */
            account.lost[i] += 0.25F + scales[i] * 0x1p-15F;
        }
    }
    /* A scale is off by half a unit, and a part is at most this many steps long. */
    float misscaled =
        sqrtf(parts * ldexpf(1, 15 + group->multiplier->dropped_bits)) * 0.51F / full_scale;
    float root = sqrtf((float)group->members[member]->samples->design->stage_sizes[stage]);
    Traits *traits = group_traits(group, stripe, member);
    float widest = 0;
    for (size_t i = 0; i < PANEL; i++) {
        float mean = account.sum[i] / (full_scale * root),
              error = sqrtf(account.missed[i]) * 1.001F + misscaled;
        float margin = error + error * error / 2 + (account.lost[i] + 0.25F) / ONE +
                       (fabsf(mean) + 1) * (0.51F / full_mean + FLOAT_SLACK);
        bool fits = account.largest_scale[i] < INT16_MAX && fabsf(mean) < 2 && error < 0.5F;
        traits->mean[stage][first + i] =
            (int16_t)(fits ? mean * full_mean + copysignf(0.5F, mean) : 0);
        traits->margin[stage][first + i] = fits ? margin : WIDEST_MARGIN;
        widest = MAX(widest, traits->margin[stage][first + i]);
        for (size_t p = 0; !fits && p < group->part_count; p++)
            if (group->parts[p].stages[member] == stage)
                group_scales(group, stripe, p, member)[first + i] = 0;
    }
    traits->widest_margin[stage][panel % STRIPE_PANELS] = widest;
}

static void take_moments(Traits *traits, size_t place, const Moments *moments) {
    double larger = MAX(moments->sd[EARLY], moments->sd[LATE]);
    double shift = moments->mean[EARLY] - moments->mean[LATE];
    /* A shift that a float could not square counts as no spread at all, which passes a screen. */
    double scale = larger > 1e-9 * fabs(shift) ? 1 / larger : 0;
    for (int stage = 0; stage < STAGES; stage++)
        traits->spread[stage][place] = (float)(moments->sd[stage] * scale);
    traits->shift[place] = (float)(shift * scale);
}

void group_fill_stripe(Group *group, size_t stripe) {
    g_autofree float *scratch = g_new(float, group->multiplier->most_samples *PANEL);
    g_autofree Rounding *roundings = g_new(Rounding, group->part_count);
    for (size_t member = 0; member < group->count; member++) {
        labelling_fill_stripe(group->members[member], stripe);
        for (size_t place = 0; place < STRIPE; place++)
            take_moments(group_traits(group, stripe, member), place,
                         &group->members[member]->moments[stripe * STRIPE + place]);
    }
    for (size_t panel = stripe * STRIPE_PANELS; panel < (stripe + 1) * STRIPE_PANELS; panel++) {
        pack_parts(group, panel, scratch, roundings);
        for (size_t member = 0; member < group->count; member++)
            for (int stage = 0; stage < STAGES; stage++)
                scale_stage(group, member, panel, stage, roundings);
    }
}
