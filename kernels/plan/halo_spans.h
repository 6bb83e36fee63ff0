// Where the state that parts exchange lies in a back end's arrays, and when they exchange it.
//
// A link's buffer holds, for each of its boxes, every variable that its cells have: by slot the
// field, the psi and the poles, each along x, then y, then z, and at last the coupled sites'
// states. That order does not depend on how a back end stores them.
#pragma once

#include "plan/dft.h"
#include "plan/state_locator.h"

enum { LONGEST_HALO_SPAN = 256 };

// Values that follow each other both in an array and in the buffer.
typedef struct {
    int64_t stored, packed; // the first one's element in each
    int32_t array, length;  // as for state_array
} HaloSpan;

// For one way. The links follow each other in one buffer.
typedef struct {
    const HaloSpan *spans;
    size_t span_count, length;
    Transfer *transfers; // by link
} HaloSpans;

// Also sets the halo's `sent_bytes`, and the pool's `failed` if memory ran out.
HaloSpans halo_spans_create(Halo *halo, HaloWay way, const StateLocator *locator, Pool *pool);
// Points the transfers into a buffer.
void halo_spans_place(const Halo *halo, HaloSpans *spans, Real *buffer);
// Each list has one transfer a link. False if the team has failed.
bool halo_exchange(const Halo *halo, const Transfer *sent, const Transfer *received);

// The passes of a batch, and the exchanges after some of them. It starts zeroed.
typedef struct {
    int64_t done, exchange_at; // steps of the batch
} PassClock;

// The most steps that the next pass may take, as far as `depth` and any halo allow.
int pass_depth(PassClock *clock, const Batch *batch, const Halo *halo, int depth);

// Whether an exchange follows the next pass.
static inline bool pass_exchanges(const PassClock *clock, int steps) {
    return steps > 0 && clock->done + steps == clock->exchange_at;
}

// The cells that can be stepped while the halo travels. The coupled sites that are sent need the
// fluxes of one more cell.
Box halo_interior(const Halo *halo);
// The cells that a step must update if `later` more steps follow it before the exchange.
Box halo_needed(const Halo *halo, const Problem *problem, int64_t later);
