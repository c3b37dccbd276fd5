/* The parts of a running daemon. */
#pragma once

#include "server/budget.h"
#include "server/config.h"
#include "server/jobs/queue.h"
#include "server/store/keys.h"

typedef struct {
    const Config *config;
    Store *store;
    Queue *queue; /* nullptr on the command line, which executes its one job itself */
    Budget *budget;
    /* nullptr, except in the copy that a request with an Idempotency-Key gets. */
    const RequestKey *key;
} Service;
