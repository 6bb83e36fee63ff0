// Moves the values of a StateBox between a state and a dense array.
#pragma once

#include "cell/state.h"

typedef struct {
    Problem problem;
    State state;
    Real *average;
    StateBox what; // with a solid box
    Real *values;  // zeroed before packing
    bool unpack;
} PackJob;

SHARED_INLINE void transfer_value(const PackJob *transfer, Real *stored, int64_t cell) {
    if (transfer->unpack) {
        *stored = transfer->values[cell];
    } else {
        transfer->values[cell] = unsigned_zero(*stored);
    }
}

// For all but poles. `offset` counts from the box's corner, and `cell` along its rows.
SHARED_INLINE void transfer_cell(const PackJob *transfer, CellIndex offset, int64_t cell) {
    const StateBox *what = &transfer->what;
    CellIndex place = offset;
    for (int axis = 0; axis < AXES_3D; axis++) {
        place.at[axis] += what->box.from[axis];
    }
    Real *array =
        what->kind == VARIABLE_AVERAGE ? transfer->average : transfer->state.array[what->slot];
    Real *stored = what->kind == VARIABLE_PSI
                       ? psi_at(&transfer->problem, &transfer->state, what->slot, what->axis, place)
                       : array + place_index(&transfer->problem, place);
    if (stored) {
        transfer_value(transfer, stored, cell);
    }
}

// For poles: every `stride`th cell of a run that lies in the box, from the `first` on.
SHARED_INLINE void transfer_run(const PackJob *transfer, const PoleRun *run, int first,
                                int stride) {
    const StateBox *what = &transfer->what;
    const Box *box = &what->box;
    const int64_t x = run->site.i - box->from[AXIS_X], y = run->site.j - box->from[AXIS_Y],
                  z = run->site.k - box->from[AXIS_Z];
    if (run->site.slot != what->slot || y < 0 || y >= box_extent(box, AXIS_Y) || z < 0 ||
        z >= box_extent(box, AXIS_Z) ||
        what->index >= 2 * transfer->problem.media[run->medium].pole_count) {
        return;
    }
    Real *stored =
        transfer->state.array[STATE_POLES] + run->first_state + what->index * (size_t)run->length;
    const int64_t width = box_extent(box, AXIS_X), row = z * box_extent(box, AXIS_Y) + y;
    for (int64_t c = index_max(-x, 0) + first; c < index_min(run->length, width - x); c += stride) {
        transfer_value(transfer, stored + c, row * width + x + c);
    }
}
