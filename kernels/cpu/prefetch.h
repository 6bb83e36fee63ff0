// A queue of memory that will soon be needed. Asked for a few lines at a time, it arrives while the
// core computes.
#pragma once

#include "core/lattice.h"

enum { MOST_PREFETCH_RANGES = 48, CACHE_LINE_REALS = 64 / sizeof(Real) };

typedef struct {
    struct {
        const Real *next;
        int64_t lines;
    } ranges[MOST_PREFETCH_RANGES];
    int first, count;
    int64_t lines; // in all that were queued
} PrefetchQueue;

static inline void prefetch_clear(PrefetchQueue *queue) {
    queue->first = queue->count = 0;
    queue->lines = 0;
}

// A full queue drops the range.
static inline void prefetch_add(PrefetchQueue *queue, const Real *first, int64_t count) {
    if (queue->count < MOST_PREFETCH_RANGES && count > 0) {
        queue->ranges[queue->count].next = first;
        queue->lines += queue->ranges[queue->count++].lines = divide_up(count, CACHE_LINE_REALS);
    }
}

// Asks the second-level cache for the next lines.
static inline void prefetch_some(PrefetchQueue *queue, int64_t lines) {
    while (lines > 0 && queue->first < queue->count) {
        const Real *next = queue->ranges[queue->first].next;
        const int64_t taken = index_min(lines, queue->ranges[queue->first].lines);
        for (int64_t line = 0; line < taken; line++) {
            __builtin_prefetch(next + line * CACHE_LINE_REALS, 0, 2);
        }
        lines -= taken;
        queue->ranges[queue->first].next += taken * CACHE_LINE_REALS;
        queue->ranges[queue->first].lines -= taken;
        queue->first += queue->ranges[queue->first].lines == 0;
    }
}
