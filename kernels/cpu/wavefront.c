#include "cpu/wavefront.h"

#include "cpu/fused_rows.h"
#include "cpu/poles.h"
#include "cpu/processor.h"

_Static_assert(MOST_CPU_DEPTH + SWEEP_ROWS + 1 <= RING_ROWS, "a pass must fit in the ring");

// One step's way up a window.
typedef struct {
    int step;
    int from, to;       // columns of the window that later steps still need
    int64_t low, high;  // rows, likewise
    int64_t marked_row; // the next row with a mark
    size_t next_mark[MARK_KIND_COUNT];
} Stage;

typedef struct {
    const WavefrontPass *pass;
    const Problem *problem;
    const Tile *tile;
    Ring *ring;
    int64_t low, high; // the rows that are loaded
    FusedStep *fused;
} Wavefront;

static void advance_poles(const Wavefront *front, int step, const Row *row, const Mark *mark) {
    const WavefrontPass *pass = front->pass;
    const PoleArrays arrays = {pass->in.array[STATE_POLES], pass->out.array[STATE_POLES],
                               front->ring->scratch};
    cpu_poles_advance(front->problem, mark->medium, row->flux[mark->slot] + mark->x,
                      row->loss_factor[mark->slot] + mark->x,
                      mark_poles_before(mark, arrays, step == 0), mark_scratch(mark, arrays),
                      mark->length);
    if (step == pass->steps - 1) {
        mark_store_poles(mark, arrays, 0);
    }
}

// Applies the marks of one kind in row y, and passes over those of rows below it.
SIMD_CLONES static void apply_marks(const Wavefront *front, Stage *stage, MarkKind kind,
                                    int64_t y) {
    const Problem *problem = front->problem;
    const WavefrontPass *pass = front->pass;
    const Row *row = ring_row(front->ring, y);
    const int64_t bottom = front->tile->window.from[AXIS_Y];
    size_t k = stage->next_mark[kind];
    for (; k < front->tile->first_mark[kind + 1]; k++) {
        const Mark *mark = &pass->plan->marks.items[k];
        if (bottom + mark->y > y) {
            break;
        }
        if (bottom + mark->y < y) {
            continue;
        }
        Real *flux = row->flux[mark->slot] + mark->x;
        if (kind == MARKS_PROBES) {
            pass->traces[stage->step * problem->probe_site_count + mark->index] =
                unsigned_zero(row->inverse_material[mark->slot][mark->x] * *flux);
        } else if (kind == MARKS_FIRST_POLES || kind == MARKS_SECOND_POLES) {
            advance_poles(front, stage->step, row, mark);
        } else {
            *flux += current_value(problem, mark->index,
                                   pass->signals + stage->step * problem->signal_count);
        }
    }
    stage->next_mark[kind] = k;
}

static void apply_kinds(const Wavefront *front, Stage *stage, MarkKind first, MarkKind last,
                        int64_t y) {
    for (MarkKind kind = first; kind <= last; kind++) {
        if (stage->next_mark[kind] < front->tile->first_mark[kind + 1]) {
            apply_marks(front, stage, kind, y);
        }
    }
}

static int64_t next_marked_row(const Wavefront *front, const Stage *stage) {
    int64_t row = INT64_MAX;
    for (MarkKind kind = 0; kind < MARK_KIND_COUNT; kind++) {
        if (stage->next_mark[kind] < front->tile->first_mark[kind + 1]) {
            const Mark *mark = &front->pass->plan->marks.items[stage->next_mark[kind]];
            row = index_min(row, front->tile->window.from[AXIS_Y] + mark->y);
        }
    }
    return row;
}

static const Row *row_or_outside(const Wavefront *front, int64_t y) {
    return y >= front->low && y < front->high ? ring_row(front->ring, y) : &front->ring->outside;
}

// Advances the columns of a stage that lie left of `from`, or from `to` on.
static void advance_margins(const Ring *ring, const Stage *stage, Phase phase, const Row *row,
                            const Row *neighbour, int from, int to) {
    if (stage->from < from) {
        row_advance(phase, row, neighbour, &ring->columns, stage->from, from);
    }
    if (to < stage->to) {
        row_advance(phase, row, neighbour, &ring->columns, to, stage->to);
    }
}

// Takes one step on a row that has no marks. What lies in layers is left to the margins.
static void advance_unmarked_row(const Wavefront *front, const Stage *stage, int64_t y) {
    const Ring *ring = front->ring;
    const Row *row = ring_row(ring, y);
    const Row *below = row_or_outside(front, y - 1), *above = row_or_outside(front, y + 1);
    const int to = (int)index_max(index_min(ring->columns.high, stage->to), stage->from);
    const int from =
        row->in_layer ? to : (int)index_min(index_max(ring->columns.low, stage->from), to);
    advance_margins(ring, stage, PHASE_H, row, above, from, to);
    front->fused(row, below, above, from, to);
    advance_margins(ring, stage, PHASE_E, row, below, from, to);
    row->flux[SLOT_EZ][ring->width] = 0; // the last block may reach past the lattice
}

// Takes one step on some rows. Unless they are fused, all have their first phase first: a loop that
// read values just stored, shifted by a cell, would wait for the stores.
static void advance_rows(const Wavefront *front, Stage *stage, int64_t low, int64_t high) {
    const Ring *ring = front->ring;
    const bool marked = stage->marked_row < high;
    if (front->fused && !marked) {
        for (int64_t y = low; y < high; y++) {
            advance_unmarked_row(front, stage, y);
        }
        return;
    }
    for (int64_t y = low; y < high; y++) {
        row_advance(PHASE_H, ring_row(ring, y), row_or_outside(front, y + 1), &ring->columns,
                    stage->from, stage->to);
    }
    for (int64_t y = low; y < high && marked; y++) {
        apply_kinds(front, stage, MARKS_FIRST_CURRENTS, MARKS_FIRST_POLES, y);
    }
    for (int64_t y = low; y < high; y++) {
        const Row *row = ring_row(ring, y);
        row_advance(PHASE_E, row, row_or_outside(front, y - 1), &ring->columns, stage->from,
                    stage->to);
        row->flux[SLOT_EZ][ring->width] = 0; // the last block may reach past the lattice
    }
    for (int64_t y = low; y < high && marked; y++) {
        apply_kinds(front, stage, MARKS_SECOND_CURRENTS, MARKS_PROBES, y);
    }
    if (marked) {
        stage->marked_row = next_marked_row(front, stage);
    }
}

static Stage stage_for(const Wavefront *front, int step) {
    const Tile *tile = front->tile;
    const int later = front->pass->steps - 1 - step;
    const int64_t left = tile->owned.from[AXIS_X] - tile->window.from[AXIS_X] - later - 1;
    const int64_t right = tile->owned.to[AXIS_X] - tile->window.from[AXIS_X] + later;
    Stage stage = {.step = step,
                   .from = (int)index_max(left, 0) / ROW_BLOCK * ROW_BLOCK,
                   .to = (int)round_up(index_min(right, front->ring->width), ROW_BLOCK),
                   .low = index_max(tile->owned.from[AXIS_Y] - later - 1, front->low),
                   .high = index_min(tile->owned.to[AXIS_Y] + later, front->high)};
    for (MarkKind kind = 0; kind < MARK_KIND_COUNT; kind++) {
        stage.next_mark[kind] = tile->first_mark[kind];
    }
    stage.marked_row = next_marked_row(front, &stage);
    return stage;
}

// Each sweep loads a few rows and carries them down through all steps. The next step works one row
// lower, so it finds most of its rows in the first-level cache.
void wavefront_advance(const void *context, int64_t index, int worker) {
    const WavefrontPass *pass = context;
    const Tile *tile = &pass->plan->tiles.items[index];
    const int64_t bottom = tile->owned.from[AXIS_Y], top = tile->owned.to[AXIS_Y];
    const Wavefront front = {.pass = pass,
                             .problem = pass->rings[worker].map->problem,
                             .tile = tile,
                             .ring = &pass->rings[worker],
                             .fused = fused_step(),
                             .low = index_max(bottom - pass->steps, tile->window.from[AXIS_Y]),
                             .high = index_min(top + pass->steps, tile->window.to[AXIS_Y])};
    ring_start(front.ring, tile);
    const int parts = pass->steps / SWEEP_ROWS;
    Stage stages[MOST_CPU_DEPTH];
    for (int step = 0; step < pass->steps; step++) {
        stages[step] = stage_for(&front, step);
    }
    for (int64_t sweep = front.low; sweep - pass->steps < top; sweep += SWEEP_ROWS) {
        const int64_t end = sweep + SWEEP_ROWS;
        for (int64_t y = sweep; y < index_min(end, front.high); y++) {
            ring_load(front.ring, &pass->in, y);
        }
        for (int step = 0; step < pass->steps; step++) {
            // Main memory works while the core does: a few lines of the next rows with each step.
            const int row = step % SWEEP_ROWS;
            if (step < parts * SWEEP_ROWS) {
                ring_prefetch(front.ring, &pass->in, &pass->out, end + row,
                              sweep - pass->steps + row, step / SWEEP_ROWS, parts);
            }
            Stage *stage = &stages[step];
            advance_rows(&front, stage, index_max(sweep - 1 - step, stage->low),
                         index_min(end - 1 - step, stage->high));
        }
        for (int64_t y = index_max(sweep - pass->steps, bottom);
             y < index_min(end - pass->steps, top); y++) {
            ring_store(front.ring, &pass->out, y);
        }
    }
    finish_streaming();
}
