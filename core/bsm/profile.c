#include "core/bsm/profile.h"

size_t profile_count(size_t stage_count) {
    size_t count = 1;
    for (size_t k = 0; k < stage_count; k++)
        count *= 3;
    return count;
}

Profile profile_of(const int *states, size_t stage_count) {
    Profile profile = 0;
    for (size_t k = 0; k < stage_count; k++)
        profile = 3 * profile + (Profile)(states[k] + 1);
    return profile;
}

static void profile_states(Profile profile, size_t stage_count, int *states) {
    for (size_t k = stage_count; k-- > 0; profile /= 3)
        states[k] = (int)(profile % 3) - 1;
}

void profile_format(Profile profile, size_t stage_count, char text[PROFILE_TEXT_SIZE]) {
    int states[MAX_STAGES] = {};
    profile_states(profile, stage_count, states);
    for (size_t k = 0; k < stage_count; k++) {
        if (states[k] < 0)
            *text++ = '-';
        *text++ = states[k] ? '1' : '0';
        *text++ = k + 1 < stage_count ? '.' : '\0';
    }
}

ProfileShape profile_shape(Profile profile, size_t stage_count) {
    int states[MAX_STAGES] = {}, last = 0;
    profile_states(profile, stage_count, states);
    ProfileShape shape = {CLASS_NONE};
    for (size_t k = 0; k < stage_count; k++) {
        if (states[k] * last < 0 && shape.transitions++ == 0)
            shape.onset = k;
        last = states[k] ? states[k] : last;
    }
    if (shape.transitions > 1)
        shape.class = CLASS_TRANSIENT;
    else if (shape.transitions == 1)
        shape.class = last > 0 ? CLASS_ONCOGENE : CLASS_SUPPRESSOR;
    return shape;
}

const char *profile_class_name(ProfileClass class) {
    static const char *const names[] = {"none", "oncogene-like", "suppressor-like", "transient"};
    return names[class];
}
