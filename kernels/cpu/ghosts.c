#include "cpu/ghosts.h"

#include "cpu/workers.h"

enum { SPANS_A_JOB = 64 };

typedef struct {
    const GhostSpans *spans;
    const State *state;
} Refresh;

static void refresh_span(const State *state, GhostSpan span) {
    const Real *restrict real = ghost_span_end(state, &span, CELL_REAL);
    const Real *restrict imaginary = ghost_span_end(state, &span, CELL_IMAGINARY);
    Real *restrict ghost_real = ghost_span_end(state, &span, GHOST_REAL);
    Real *restrict ghost_imaginary = ghost_span_end(state, &span, GHOST_IMAGINARY);
    for (int64_t row = 0; row < span.rows; row++) {
#pragma omp simd
        for (int64_t n = row * span.pitch; n < row * span.pitch + span.length; n++) {
            ghost_real[n] = turned_real(&span, real[n], imaginary[n]);
            ghost_imaginary[n] = turned_imaginary(&span, real[n], imaginary[n]);
        }
    }
}

static void refresh_some_spans(const void *context, int64_t job, int worker) {
    (void)worker;
    const Refresh *refresh = context;
    const int64_t end = index_min((job + 1) * SPANS_A_JOB, refresh->spans->count);
    for (int64_t n = job * SPANS_A_JOB; n < end; n++) {
        refresh_span(refresh->state, refresh->spans->items[n]);
    }
}

void cpu_refresh_ghosts(const GhostSpans *spans, const State *state, int threads) {
    run_jobs(refresh_some_spans, &(Refresh){spans, state}, divide_up(spans->count, SPANS_A_JOB),
             workers_for(threads, spans->value_count));
}
