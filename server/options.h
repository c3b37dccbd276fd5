#pragma once

#include "server/methods/parameters.h"

/* Reads described parameters as command-line options, `max_rows` as --max-rows, and takes them out
 * of the arguments. Gives an object of the texts that were typed, for parameters_check_texts. With
 * `environment`, ONCOSTAGE_MAX_ROWS stands in for an absent option. --help prints and exits. */
json_t *options_read(const char *usage, const char *summary, const Parameter *const *groups,
                     bool environment, int *argc, char ***argv, GError **error);

/* "--max-rows" for max_rows. The caller frees it. */
char *flag_as_typed(const char *name);
/* The value of the variable that stands for an option, or nullptr. */
const char *option_in_environment(const char *name);
/* What stands for its value in a manual; nullptr for a switch. */
const char *option_placeholder(const Parameter *parameter);
/* With its choices, range and default. The caller frees it. */
char *option_help(const Parameter *parameter);
