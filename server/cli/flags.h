/* The options of `oncostage run METHOD`, made from the method's descriptor. */
#pragma once

#include "server/config.h"
#include "server/methods/parameters.h"

/* Each gives a new array of Parameter that ends with a zeroed one. */
GArray *study_flags(void);
GArray *machine_flags(void);
/* One whose name another option has taken is named after its method, as in --survival-genes. */
GArray *method_flags(const Method *method);
extern const Parameter output_flags[];

typedef struct {
    const Method *method;
    json_t *study;       /* checked, with paths as they were typed */
    json_t *other_study; /* the paths typed for the study of an earlier job, under the same names */
    json_t *output;      /* checked */
    json_t *parameters;  /* only those that were typed; jobs and gene sets are still paths */
    Config config;
} Command;

/* argv[0] is the method's name. */
bool command_read(Command *command, int argc, char **argv, GError **error);
void command_clear(Command *command);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Command, command_clear)
