/* The program's commands. Each gets the arguments from its own name on. */
#pragma once

#include "core/base/error.h"

bool serve_command(int argc, char **argv, GError **error);
bool run_command(int argc, char **argv, GError **error);
bool manual_command(int argc, char **argv, GError **error);
bool backup_command(int argc, char **argv, GError **error);
bool health_command(int argc, char **argv, GError **error);
bool shard_command(int argc, char **argv, GError **error);
