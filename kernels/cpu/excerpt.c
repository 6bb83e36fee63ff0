// Copies a box of cells out, with its axes in any order.
#include "cpu/readout.h"
#include "cpu/workers.h"

typedef struct {
    const FieldView *view;
    Excerpt excerpt;
    CellIndex strides;
    Real *values;
} ExcerptWork;

static void copy_row(const void *context, int64_t row, int worker) {
    (void)worker;
    const ExcerptWork *work = context;
    const Excerpt *excerpt = &work->excerpt;
    const int64_t *strides = work->strides.at, height = box_extent(&excerpt->box, AXIS_Y);
    CellIndex place = box_row_place(&excerpt->box, row);
    Real *values = work->values + row % height * strides[AXIS_Y] + row / height * strides[AXIS_Z];
    for (int64_t c = 0; c < box_extent(&excerpt->box, AXIS_X); c++, place.at[AXIS_X]++) {
        values[c * strides[AXIS_X]] =
            excerpt_value(work->view, excerpt, fold_has_planes(&excerpt->fold), place);
    }
}

void cpu_excerpt(const FieldView *view, Excerpt excerpt, int threads, Real *values) {
    const Lattice *lattice = &view->problem.lattice;
    excerpt.box = box_solid(lattice, excerpt.box);
    ExcerptWork work = {.view = view, .excerpt = excerpt, .strides = excerpt_strides(&excerpt)};
    work.values = values;
    run_jobs(copy_row, &work, box_row_count(&excerpt.box),
             workers_for(threads, box_cell_count(lattice, &excerpt.box)));
}
