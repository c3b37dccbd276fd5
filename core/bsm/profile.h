/* A gene's profile: its state in each stage, 1 (on), -1 (off) or 0, and what that pattern is. */
#pragma once

#include <stdint.h>

#include "core/prep/design.h"

/* The states plus one, as digits in base 3 with the first stage highest. */
typedef uint32_t Profile;

enum { PROFILE_TEXT_SIZE = 3 * MAX_STAGES };

/* How many profiles there are: each is below this. */
size_t profile_count(size_t stage_count);
Profile profile_of(const int *states, size_t stage_count);
/* Such as "1.0.-1". */
void profile_format(Profile profile, size_t stage_count, char text[PROFILE_TEXT_SIZE]);

typedef enum { CLASS_NONE, CLASS_ONCOGENE, CLASS_SUPPRESSOR, CLASS_TRANSIENT } ProfileClass;

typedef struct {
    ProfileClass class;
    size_t transitions; /* changes of sign, with the zeros dropped */
    size_t onset;       /* the first stage that shows a changed state, if there is a transition */
} ProfileShape;

ProfileShape profile_shape(Profile profile, size_t stage_count);
const char *profile_class_name(ProfileClass class);
