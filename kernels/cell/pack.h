// Moves the values of a StateBox between a state and a dense array.
#pragma once

#include "cell/state.h"

typedef struct {
    FieldView view;
    StateBox what; // with a solid box
    Real *values;  // zeroed before packing
    bool unpack;
    CpmlAxis cpml; // along what.axis, as the problem was given: a back end may store thicker layers
    Real **
        addresses; // NULL, or zeroed: it then gets where each value is stored, in place of `values`
} PackJob;

SHARED_INLINE void transfer_value(const PackJob *job, Real *stored, int64_t cell) {
    if (job->addresses) {
        job->addresses[cell] = stored;
    } else if (job->unpack) {
        *stored = job->values[cell];
    } else {
        job->values[cell] = unsigned_zero(*stored);
    }
}

// For all but poles. `place` counts from the box's corner, and `cell` along its rows.
SHARED_INLINE void transfer_cell(const PackJob *job, CellIndex place, int64_t cell) {
    const FieldView *view = &job->view;
    const StateBox *what = &job->what;
    for (int axis = 0; axis < AXES_3D; axis++) {
        place.at[axis] += what->box.from[axis];
    }
    if (what->kind == VARIABLE_FIELD) {
        transfer_value(job, field_at(view, what->slot, place), cell);
    } else if (what->kind == VARIABLE_AVERAGE) {
        transfer_value(job, view->average + place_index(&view->problem, place), cell);
    } else if (what->kind == VARIABLE_COUPLED) {
        transfer_value(job, view->state.array[STATE_COUPLED] + place.at[AXIS_X], cell);
    } else if (layer_depth(&job->cpml, place.at[what->axis]) >= 0) {
        transfer_value(job, psi_at(&view->problem, &view->state, what->slot, what->axis, place),
                       cell);
    }
}

// The bulk runs are numbered after the others.
SHARED_INLINE size_t all_run_count(const FieldView *view) {
    return view->problem.run_count + view->bulk.run_count;
}

// Where the first cell of a run has the variable.
SHARED_INLINE Real *run_variable(const FieldView *view, const PoleRun *run, bool bulk,
                                 uint32_t index) {
    if (!bulk) {
        const int32_t stride =
            view->run_strides ? view->run_strides[run - view->problem.runs] : run->length;
        return view->state.array[STATE_POLES] + run->first_state + index * (size_t)stride;
    }
    const Problem *problem = &view->problem;
    const int k = bulk_pole_of(&view->bulk, problem->poles + problem->media[run->medium].first_pole,
                               index / 2);
    return bulk_variable(view, index % 2 ? view->bulk.poles[k].q : view->bulk.poles[k].p,
                         slot_axis(run->site.slot)) +
           site_offset(problem, run->site);
}

// For poles: every `stride`th cell of a run that lies in the box, from the `first` on.
SHARED_INLINE void transfer_run(const PackJob *job, size_t number, int first, int stride) {
    const Problem *problem = &job->view.problem;
    const bool bulk = number >= problem->run_count;
    const PoleRun *run =
        bulk ? &job->view.bulk.runs[number - problem->run_count] : &problem->runs[number];
    const Medium *medium = &problem->media[run->medium];
    const StateBox *what = &job->what;
    const Box *box = &what->box;
    const int64_t x = run->site.i - box->from[AXIS_X], y = run->site.j - box->from[AXIS_Y],
                  z = run->site.k - box->from[AXIS_Z];
    if (run->site.slot != what->slot || y < 0 || y >= box_extent(box, AXIS_Y) || z < 0 ||
        z >= box_extent(box, AXIS_Z) || what->index >= 2 * medium->pole_count ||
        (what->index % 2 == 0 && !pole_has_p(problem, medium, what->index / 2))) {
        return;
    }
    Real *stored = run_variable(&job->view, run, bulk, what->index);
    const int64_t width = box_extent(box, AXIS_X), row = z * box_extent(box, AXIS_Y) + y;
    for (int64_t c = index_max(-x, 0) + first; c < index_min(run->length, width - x); c += stride) {
        transfer_value(job, stored + c, row * width + x + c);
    }
}
