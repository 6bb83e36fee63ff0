// Where the ghosts of Bloch sides lie in a back end's arrays, and how they are refreshed.
#pragma once

#include "core/pool.h"
#include "plan/state_locator.h"

enum { LARGEST_GHOST_SPAN = 256 };
enum { CELL_REAL, CELL_IMAGINARY, GHOST_REAL, GHOST_IMAGINARY, GHOST_SPAN_ENDS };

// Rows of values that all turn by the same phase.
typedef struct {
    int64_t first[GHOST_SPAN_ENDS]; // elements
    int64_t pitch;                  // from one row to the next
    Real cosine, sine;
    int16_t length, rows;
    uint8_t arrays[GHOST_SPAN_ENDS]; // as for state_array
} GhostSpan;

typedef struct {
    const GhostSpan *items;
    int64_t count, value_count;
} GhostSpans;

// Sets the pool's `failed` if memory ran out.
GhostSpans ghost_spans_create(const StateLocator *locator, Pool *pool);

// The most steps that a pass may take after the first `done` of a batch, up to `depth`.
static inline int steps_to_refresh(const Problem *problem, const Batch *batch, int64_t done,
                                   int depth) {
    const int interval = problem->bloch.interval;
    return interval > 0 ? (int)index_min(depth, interval - (batch->steps_before + done) % interval)
                        : depth;
}

// Whether a refresh follows those steps. Their DFT sample comes first.
static inline bool refresh_is_due(const Problem *problem, const Batch *batch, int64_t done) {
    const int interval = problem->bloch.interval;
    return interval > 0 && (batch->steps_before + done) % interval == 0;
}

SHARED_INLINE Real *ghost_span_end(const State *state, const GhostSpan *span, int end) {
    return state_array(state, span->arrays[end]) + span->first[end];
}

SHARED_INLINE Real turned_real(const GhostSpan *span, Real real, Real imaginary) {
    return span->cosine * real - span->sine * imaginary;
}

SHARED_INLINE Real turned_imaginary(const GhostSpan *span, Real real, Real imaginary) {
    return span->sine * real + span->cosine * imaginary;
}
