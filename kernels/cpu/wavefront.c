#include "cpu/wavefront.h"

#include "cell/coupling.h"
#include "cpu/processor.h"

_Static_assert(2 * MOST_CPU_DEPTH + 2 * SWEEP_ROWS + 1 <= RING_ROWS, "a pass must fit in the ring");

// One step's way up a window.
typedef struct {
    int step;
    int from, to;       // columns of the window that later steps still need
    int64_t low, high;  // rows, likewise
    int64_t sparse_row; // the next row with a current or a probe
    size_t next_op[OP_KIND_COUNT];
    int64_t h_row;                  // the last row whose H was updated ahead of its turn
    uint32_t next_flux, next_field; // the coupled sites that are next in each stage
} WavefrontStep;

typedef struct {
    const WavefrontPass *pass;
    const Problem *problem;
    const Tile *tile;
    Ring *ring;
    int64_t low, high; // the rows that are loaded
    const WindowSite *sites;
} Wavefront;

// Applies the currents or probes of one kind in row y, and passes over those of rows below it.
SIMD_CLONES static void apply_sparse_ops(const Wavefront *front, WavefrontStep *stage,
                                         SparseOpKind kind, int64_t y) {
    const Problem *problem = front->problem;
    const WavefrontPass *pass = front->pass;
    const RingRow *row = ring_row(front->ring, y);
    const int64_t bottom = front->tile->window.from[AXIS_Y];
    size_t k = stage->next_op[kind];
    for (; k < front->tile->first_op[kind + 1]; k++) {
        const SparseOp *op = &pass->plan->ops.items[k];
        if (bottom + op->y > y) {
            break;
        }
        if (bottom + op->y < y) {
            continue;
        }
        Real *field = row->field[op->slot] + op->x;
        if (kind == OPS_PROBES) {
            pass->traces[stage->step * problem->probe_site_count + op->index] =
                unsigned_zero(*field);
        } else {
            *field += current_value(problem, op->index,
                                    pass->signals + stage->step * problem->signal_count);
        }
    }
    stage->next_op[kind] = k;
}

// The first row in which a stage has yet to apply a current or probe of one kind.
static int64_t next_row_of(const Wavefront *front, const WavefrontStep *stage, SparseOpKind kind) {
    return stage->next_op[kind] < front->tile->first_op[kind + 1]
               ? front->tile->window.from[AXIS_Y] +
                     front->pass->plan->ops.items[stage->next_op[kind]].y
               : INT64_MAX;
}

static int64_t next_sparse_row(const Wavefront *front, const WavefrontStep *stage) {
    return index_min(next_row_of(front, stage, OPS_H_CURRENTS),
                     index_min(next_row_of(front, stage, OPS_E_CURRENTS),
                               next_row_of(front, stage, OPS_PROBES)));
}

static bool has_poles(const Ring *ring, Phase phase, int64_t y) {
    return ring_poles(ring, y)->first[phase] < ring_poles(ring, y)->first[phase + 1];
}

static void advance_poles(const Wavefront *front, Phase phase, int64_t y) {
    const RowPoles *poles = ring_poles(front->ring, y);
    const RingRow *row = ring_row(front->ring, y);
    for (int n = poles->first[phase]; n < poles->first[phase + 1]; n++) {
        const HeldGroup *held = &poles->groups[n];
        const PoleSites sites = {row->field[held->slot], row->inverse_material[held->slot],
                                 row->conductance[held->slot]};
        front->pass->loops->pole_group(front->ring->vectors, &held->group, held->state, &sites,
                                       held->origin);
    }
}

// Applies what follows a phase's curl in row y: the currents, the poles, and last the probes.
SHARED_INLINE void finish_phase(const Wavefront *front, WavefrontStep *stage, Phase phase,
                                int64_t y) {
    const Ring *ring = front->ring;
    const bool sparse = stage->sparse_row <= y;
    if (sparse) {
        apply_sparse_ops(front, stage, phase == PHASE_H ? OPS_H_CURRENTS : OPS_E_CURRENTS, y);
    }
    if (has_poles(ring, phase, y)) {
        advance_poles(front, phase, y);
    }
    if (sparse && phase == PHASE_E) {
        apply_sparse_ops(front, stage, OPS_PROBES, y);
        stage->sparse_row = next_sparse_row(front, stage);
    }
}

static const Real *field_or_zeros(const Wavefront *front, Slot slot, int64_t y) {
    return y >= front->low && y < front->high ? ring_row(front->ring, y)->field[slot]
                                              : front->ring->zeros;
}

// Removes a mask's first stretch of set bits, and gives its columns within a step's.
static void take_columns(ColumnMask *mask, const WavefrontStep *stage, int *from, int *to) {
    const int first = __builtin_ctzll(*mask);
    const ColumnMask carried = *mask + ((ColumnMask)1 << first);
    *mask &= carried;
    *from = (int)index_min(index_max(first * MASK_COLUMNS, stage->from), stage->to);
    *to = (int)index_min(index_max(__builtin_ctzll(carried) * MASK_COLUMNS, *from), stage->to);
}

// Passes over the coupled sites below row y, and says whether the next one is in that row.
static bool has_sites(const Wavefront *front, uint32_t *next, int64_t y) {
    const int64_t j = y - front->tile->window.from[AXIS_Y];
    const uint32_t count = front->tile->coupling.site_count;
    while (*next < count && front->sites[*next].own.site.j < j) {
        ++*next;
    }
    return *next < count && front->sites[*next].own.site.j == j;
}

SIMD_CLONES static void advance_fluxes(const Wavefront *front, WavefrontStep *stage, int64_t y) {
    const RingRow *row = ring_row(front->ring, y);
    for (uint32_t *next = &stage->next_flux; has_sites(front, next, y); ++*next) {
        const CoupledSite *site = &front->sites[*next].own;
        coupled_advance_fluxes(front->problem, site, front->problem->coupling.fluxes, 1,
                               row->field[site->site.slot][site->site.i],
                               front->ring->coupled_state);
    }
}

SIMD_CLONES static void advance_coupled_fields(const Wavefront *front, WavefrontStep *stage,
                                               int64_t y) {
    const RingRow *row = ring_row(front->ring, y);
    const CouplingTerm *terms = front->pass->plan->terms.items + front->tile->coupling.first_term;
    for (uint32_t *next = &stage->next_field; has_sites(front, next, y); ++*next) {
        const CoupledSite *site = &front->sites[*next].own;
        row->field[site->site.slot][site->site.i] =
            coupled_advance_field(site, terms, 1, front->ring->coupled_state);
    }
}

static RowStencil stencil_of(const Wavefront *front, int64_t y) {
    return (RowStencil){ring_row(front->ring, y), field_or_zeros(front, SLOT_HX, y - 1),
                        field_or_zeros(front, SLOT_EZ, y + 1), &front->ring->columns};
}

static void advance_phase(const Wavefront *front, WavefrontStep *stage, Phase phase, int64_t y) {
    const RowStencil stencil = stencil_of(front, y);
    front->pass->loops->plane_row[problem_is_graded(front->problem)](
        &stencil, phase == PHASE_H ? ROW_H : ROW_E, stage->from, stage->to);
    stencil.row->field[SLOT_EZ][front->ring->width] = 0;
    finish_phase(front, stage, phase, y);
}

// A row with coupled sites needs the fluxes of the row above, whose H is therefore updated first.
static void advance_coupled_row(const Wavefront *front, WavefrontStep *stage, int64_t y) {
    const bool looks_ahead = has_sites(front, &stage->next_field, y) && y + 1 < front->high;
    for (int64_t row = y + (stage->h_row == y); row <= y + looks_ahead; row++) {
        advance_phase(front, stage, PHASE_H, row);
        advance_fluxes(front, stage, row);
        stage->h_row = row;
    }
    advance_coupled_fields(front, stage, y);
    advance_phase(front, stage, PHASE_E, y);
}

// One loop takes both phases, except in the columns where currents or poles act between them.
static void advance_row(const Wavefront *front, WavefrontStep *stage, int64_t y) {
    const Ring *ring = front->ring;
    PlaneRowLoop *plane_row = front->pass->loops->plane_row[problem_is_graded(front->problem)];
    const RowStencil stencil = stencil_of(front, y);
    const bool has_currents =
        stage->sparse_row <= y && next_row_of(front, stage, OPS_H_CURRENTS) <= y;
    const ColumnMask apart =
        has_currents ? ((ColumnMask)1 << MASK_BITS) - 1 : ring_poles(ring, y)->h_columns;
    int from, to, done = stage->from;
    for (ColumnMask left = apart; left;) {
        take_columns(&left, stage, &from, &to);
        plane_row(&stencil, ROW_H, from, to);
    }
    finish_phase(front, stage, PHASE_H, y);
    for (ColumnMask left = apart; left; done = to) {
        take_columns(&left, stage, &from, &to);
        if (done < from) {
            plane_row(&stencil, ROW_BOTH, done, from);
        }
        plane_row(&stencil, ROW_E, from, to);
    }
    if (done < stage->to) {
        plane_row(&stencil, ROW_BOTH, done, stage->to);
    }
    stencil.row->field[SLOT_EZ][ring->width] = 0; // the last block may reach past the lattice
    finish_phase(front, stage, PHASE_E, y);
}

static WavefrontStep stage_for(const Wavefront *front, int step) {
    const Tile *tile = front->tile;
    const int later = front->pass->steps - 1 - step;
    const int64_t left = tile->owned.from[AXIS_X] - tile->window.from[AXIS_X] - later - 1;
    const int64_t right =
        tile->owned.to[AXIS_X] - tile->window.from[AXIS_X] + later + wavefront_lag(tile) - 1;
    WavefrontStep stage = {.step = step,
                           .from = (int)index_max(left, 0) / ROW_BLOCK * ROW_BLOCK,
                           .to = (int)round_up(index_min(right, front->ring->width), ROW_BLOCK),
                           .low = index_max(tile->owned.from[AXIS_Y] - later - 1, front->low),
                           .high = index_min(tile->owned.to[AXIS_Y] + later, front->high),
                           .h_row = INT64_MIN};
    for (SparseOpKind kind = 0; kind < OP_KIND_COUNT; kind++) {
        stage.next_op[kind] = tile->first_op[kind];
    }
    stage.sparse_row = next_sparse_row(front, &stage);
    return stage;
}

// Carries a sweep's rows down through all steps. The next step works a little lower, so it finds
// most of its rows in the first-level cache.
static void advance_sweep(const Wavefront *front, WavefrontStep *stages, int64_t sweep,
                          PrefetchQueue *queue) {
    const int steps = front->pass->steps, lag = wavefront_lag(front->tile);
    const int64_t lines_a_step = divide_up(queue->lines, steps);
    for (WavefrontStep *stage = stages; stage < stages + steps; stage++) {
        prefetch_some(queue, lines_a_step);
        sweep -= lag;
        const int64_t high = index_min(sweep + SWEEP_ROWS, stage->high);
        for (int64_t y = index_max(sweep, stage->low); y < high; y++) {
            if (lag > 1 && (stage->h_row == y || has_sites(front, &stage->next_field, y))) {
                advance_coupled_row(front, stage, y);
            } else {
                advance_row(front, stage, y);
            }
        }
    }
}

// Each sweep loads a few rows, and stores those that have taken all steps.
static void stream_rows(const Wavefront *front, WavefrontStep *stages) {
    const WavefrontPass *pass = front->pass;
    const int64_t bottom = front->tile->owned.from[AXIS_Y], top = front->tile->owned.to[AXIS_Y];
    const int delay = wavefront_lag(front->tile) * pass->steps;
    PrefetchQueue queue;
    for (int64_t sweep = front->low - SWEEP_ROWS; sweep - delay < top; sweep += SWEEP_ROWS) {
        const int64_t end = sweep + SWEEP_ROWS;
        const int64_t first_stored = index_max(sweep - delay, bottom),
                      end_stored = index_min(end - delay, top);
        for (int64_t y = index_max(sweep, front->low); y < index_min(end, front->high); y++) {
            ring_load(front->ring, &pass->in, y);
        }
        prefetch_clear(&queue);
        for (int64_t y = first_stored; y < end_stored; y++) {
            ring_prepare_store(front->ring, &pass->out, y, &queue);
        }
        for (int64_t y = end; y < index_min(end + SWEEP_ROWS, front->high); y++) {
            ring_prepare_load(front->ring, &pass->in, y, &queue);
        }
        advance_sweep(front, stages, sweep, &queue);
        for (int64_t y = first_stored; y < end_stored; y++) {
            ring_store(front->ring, &pass->out, y);
        }
    }
    finish_streaming();
}

void wavefront_advance(const void *context, int64_t index, int worker) {
    const WavefrontPass *pass = context;
    const Tile *tile = &pass->plan->tiles.items[index];
    const uint32_t site_count = tile->coupling.site_count;
    const Wavefront front = {
        .pass = pass,
        .problem = pass->rings[worker].map->problem,
        .tile = tile,
        .ring = &pass->rings[worker],
        .low = index_max(tile->owned.from[AXIS_Y] - pass->steps, tile->window.from[AXIS_Y]),
        .high = index_min(tile->owned.to[AXIS_Y] + pass->steps, tile->window.to[AXIS_Y]),
        .sites = site_count > 0 ? pass->plan->sites.items + tile->coupling.first_site : NULL};
    ring_start(front.ring, tile, wavefront_rows(tile, pass->steps));
    WavefrontStep stages[MOST_CPU_DEPTH];
    for (int step = 0; step < pass->steps; step++) {
        stages[step] = stage_for(&front, step);
    }
    for (uint32_t n = 0; n < site_count; n++) {
        const WindowSite *site = &front.sites[n];
        memcpy(front.ring->coupled_state + site->own.first_state,
               pass->in.array[STATE_COUPLED] + site->source, site->state_count * sizeof(Real));
    }
    stream_rows(&front, stages);
    for (uint32_t n = 0; n < site_count; n++) {
        const WindowSite *site = &front.sites[n];
        memcpy(pass->out.array[STATE_COUPLED] + site->source,
               front.ring->coupled_state + site->own.first_state,
               site->owned ? site->state_count * sizeof(Real) : 0);
    }
}
