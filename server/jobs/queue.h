/* The workers, which take jobs from the store's queue and share the cores and the memory. */
#pragma once

#include "server/config.h"
#include "server/store/store.h"

typedef struct Queue Queue;

Queue *queue_start(Store *store, const Config *config, GError **error);
/* Ends all waits, and tells the running jobs to stop and go back to the queue. */
void queue_stop(Queue *queue);
/* Waits for the workers, after queue_stop. */
void queue_free(Queue *queue);

/* To be called after a job is added, cancelled or deleted in the store. */
void queue_refresh(Queue *queue);

/* A job's document with its progress, once it has ended or `wait_seconds` have passed. */
json_t *queue_job(Queue *queue, const char *id, double wait_seconds, GError **error);
void queue_add_progress(Queue *queue, json_t *job);
