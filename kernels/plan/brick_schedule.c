#include "plan/brick_schedule.h"

#include <stdlib.h>

// What it takes to start a block, in ordinary planes.
static const float START_TIME = 2;

typedef struct {
    const BrickColumns *columns;
    int32_t planes;
    int steps, multiprocessors;
    BrickColumns *queue; // the bricks so far, and then what is left of each column
    float *idle_at;      // for each multiprocessor
    bool failed;
} BrickScheduler;

// With the halo below it and above it.
static float brick_time(const BrickScheduler *scheduler, const BrickColumn *column) {
    const int32_t from = column->brick.from[AXIS_Z], to = column->brick.to[AXIS_Z];
    const float own = column->elapsed[to] - column->elapsed[from];
    return START_TIME + own * (1 + 2 * (float)scheduler->steps / (float)(to - from));
}

static float *first_idle(const BrickScheduler *scheduler) {
    float *first = scheduler->idle_at;
    for (int n = 1; n < scheduler->multiprocessors; n++) {
        first = scheduler->idle_at[n] < *first ? &scheduler->idle_at[n] : first;
    }
    return first;
}

// Ends a brick as high as it can within `time`. False if even the shortest takes longer.
static bool cut_brick(const BrickScheduler *scheduler, BrickColumn *next, float time) {
    const int32_t from = next->brick.from[AXIS_Z],
                  least = (int32_t)index_min(from + LEAST_BRICK_DEPTH, scheduler->planes);
    int32_t *to = &next->brick.to[AXIS_Z];
    *to = (int32_t)index_min(from + MOST_BRICK_DEPTH, scheduler->planes);
    while (*to >= least && brick_time(scheduler, next) > time) {
        --*to;
    }
    return *to >= least;
}

// Plays the GPU's scheduler: the first idle multiprocessor takes the next brick, which is cut short
// where it would miss the deadline. False if some cells are left over.
static bool meets_deadline(BrickScheduler *scheduler, float deadline) {
    BrickColumns *queue = scheduler->queue;
    queue->count = 0;
    for (size_t n = 0; n < scheduler->columns->count; n++) {
        scheduler->failed |= !LIST_PUSH(queue, scheduler->columns->items[n]);
    }
    for (int n = 0; n < scheduler->multiprocessors; n++) {
        scheduler->idle_at[n] = 0;
    }
    for (size_t taken = 0; taken < queue->count;) {
        float *now = first_idle(scheduler);
        if (*now == INFINITY) {
            return false;
        }
        BrickColumn *next = &queue->items[taken], rest = *next;
        if (!cut_brick(scheduler, next, deadline - *now)) {
            *now = INFINITY;
            continue;
        }
        *now += brick_time(scheduler, next);
        rest.brick.from[AXIS_Z] = next->brick.to[AXIS_Z];
        taken++;
        scheduler->failed |= rest.brick.from[AXIS_Z] < scheduler->planes && !LIST_PUSH(queue, rest);
    }
    return true;
}

// Finds the earliest deadline by bisection.
bool bricks_schedule(const BrickColumns *columns, int32_t planes, int steps, int multiprocessors,
                     BrickColumns *bricks) {
    BrickScheduler scheduler = {columns, planes,
                                steps,   multiprocessors,
                                bricks,  .idle_at = calloc((size_t)multiprocessors, sizeof(float))};
    if (!scheduler.idle_at) {
        return false;
    }
    float early = 0;
    for (size_t n = 0; n < columns->count; n++) {
        early += columns->items[n].elapsed[planes] / (float)multiprocessors;
    }
    float late = 2 * early + 4 * MOST_BRICK_DEPTH;
    while (late > 1.003F * early) {
        const float middle = (early + late) / 2;
        *(meets_deadline(&scheduler, middle) ? &late : &early) = middle;
    }
    if (!meets_deadline(&scheduler, late)) {
        meets_deadline(&scheduler, INFINITY);
    }
    free(scheduler.idle_at);
    return !scheduler.failed;
}
