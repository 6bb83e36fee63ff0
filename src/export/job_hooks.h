// Runs and sweeps neither print nor handle signals, and leave both to their caller.
#pragma once

#include "export/outcome.h"

typedef struct {
    void *context;
    // Progress through an activity, as a share from 0 to 1. One thread calls them at a time.
    void (*begin)(void *context, const char *activity);
    void (*progress)(void *context, double share);
    void (*end)(void *context);
    // The files are written.
    void (*saved)(void *context, const Outcome *outcome, const Folder *folder);
    // Whether the job should end with what it has. Any thread may ask.
    bool (*is_interrupted)(void *context);
    // While this is on, nothing is unsaved and is_interrupted may not be asked for minutes.
    void (*set_up)(void *context, bool is_on);
    bool exits; // the process ends after an interrupt, so a sweep need not wait for its threads
} JobHooks;

static inline bool job_is_interrupted(const JobHooks *hooks) {
    return hooks->is_interrupted(hooks->context);
}
