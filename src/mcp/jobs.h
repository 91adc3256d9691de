/* Runs tool calls on threads, so that the reader stays free for cancellations and pings. */
#pragma once

#include "base/call.h"

enum {
    JOBS_MAX_THREADS = 64,
    JOBS_MAX_PENDING = 4096,
};

typedef struct Job Job;
struct Job {
    /* The request's id, serialised. */
    const char *id;
    /* Jobs with the same lane run one at a time, in order. May be NULL. */
    const char *lane;
    Call call;
    void (*run)(Job *job);
    /* Called after `run`, when nothing else refers to the job. */
    void (*dispose)(Job *job);

    Job *next;
    bool started;
    bool waits_for_lane;
};

/* False if too many are pending. */
bool jobs_submit(Job *job);
/* NULL cancels them all. */
void jobs_cancel(const char *id);
/* Whether all were done within that time. */
bool jobs_finish_within(uint64_t milliseconds);
