/* The parts of a running daemon. */
#pragma once

#include "server/config.h"
#include "server/jobs/queue.h"
#include "server/store/store.h"

typedef struct {
    const Config *config;
    Store *store;
    Queue *queue; /* NULL on the command line, which executes its one job itself */
} Service;
