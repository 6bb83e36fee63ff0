// The poles of a window, of any media, which a GPU's tile holds in shared memory for a pass.
//
// The thread that has a site's field in its registers does not step the site's poles: they are
// dealt out to the warps in batches of alike items, so that all warps have as much to do. The two
// threads meet in an exchange, which has a value for each site. In every step the first takes Q
// from there and leaves the new field; the second takes that, and leaves the next step's Q.
#pragma once

#include "plan/pole_layout.h"
#include "plan/spans.h"
#include "plan/tiles.h"

// A Pole, and the inverse_share of its branch if it is the first one there, else 0.
typedef struct __attribute__((aligned(16))) {
    Real damping, spring, strength, inverse_share;
} PoleTerm;

// A place says which cells of a quad an item has, whether the tile owns them, and which value of
// the exchange belongs to the quad's first cell, or to the site. It is 0 for no item.
enum { PLACE_CELLS = (1 << QUAD) - 1, PLACE_OWNED = 1 << QUAD, PLACE_SHIFT = QUAD + 1 };

// One lane's work in a batch: a quad of an aligned run, or one site.
typedef struct __attribute__((aligned(16))) {
    size_t state; // the element of STATE_POLES that has its first p
    uint32_t stride, place;
} PoleItem;

// WARP_LANES items: quads of one medium, or sites with equally many poles.
typedef struct __attribute__((aligned(16))) {
    uint32_t data;       // where its terms and state start, in bytes
    uint32_t first_term; // quads have a term for each pole, and sites one for each pole and lane
    uint32_t pole_count;
    uint16_t has_quads, with_p; // as poles_with_p gives it, for quads
} PoleBatch;

// What a tile keeps of a batch. The data of quads are their terms, and then for each pole a quad of
// q for every lane, and one of p if there is any. Those of sites are each lane's C, and SitePoles.
typedef struct {
    PoleBatch batch;
    uint32_t places[WARP_LANES];
} BatchHead;

typedef struct {
    PoleTerm term[WARP_LANES];
    Real p[WARP_LANES], q[WARP_LANES];
    Real branch[WARP_LANES]; // P, at the first pole of a branch
} SitePoles;

// A tile's poles take an area of memory: the exchange, the BatchHeads, and the batches' data. The
// exchange is ordered by slot, by a thread's row, by thread and by cell. Where a loss acts on the
// poles, a second one follows it, for C - Q.
typedef struct {
    size_t first_batch, first_term;
    uint32_t batches[PHASE_COUNT + 1]; // those of a phase start here, counted from first_batch
    uint32_t first_slot;               // of the exchange
    uint32_t exchange_length;
    uint32_t heads, bytes; // where the BatchHeads start, and the area ends
    bool spilled;          // the area lies in global memory, for lack of room
    size_t start;          // of the area, in bytes of shared memory or of the pass's scratch
    // Which of a thread's sites have poles: a bit each, by slot from the kind's first, row and
    // cell.
    uint64_t sites[TILE_THREADS];
} HeldWindow;

typedef struct {
    LIST(HeldWindow) windows;
    LIST(PoleBatch) batches;
    LIST(PoleItem) items; // WARP_LANES for each batch
    LIST(PoleTerm) terms;
} HeldPoleLists;

// Appends the HeldWindow of a tile, with no place for its area yet. False if memory ran out.
bool held_poles_add(HeldPoleLists *lists, const PoleLayout *layout, const SpanIndex *runs,
                    const Tile *tile);
// False if memory ran out.
bool held_poles_append(HeldPoleLists *lists, HeldPoleLists *more);
// Keeps only the first `count` windows.
void held_poles_truncate(HeldPoleLists *lists, size_t count);
void held_poles_free(HeldPoleLists *lists);
