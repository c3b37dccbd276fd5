/* A genetic search for the genes that classify best, after GALGO (Trevino and Falciani 2006). */
#pragma once

#include "core/base/task.h"
#include "core/signature/centroid.h"

/* Fills `best` with `size` rising places among the distances' genes, which must number more. */
bool search_signature(const Distances *distances, size_t size, uint64_t seed, Task task,
                      size_t *best, GError **error);
