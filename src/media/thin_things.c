#include "media/thin_things.h"

#include "media/films.h"
#include "media/material.h"
#include "media/sheet_cells.h"
#include "media/wire_trial.h"
#include "media/wires.h"

// `arrays` may be NULL, which leaves out metal sheets.
static Marks marks_of(const Geometry *geometry, double frequency, const MarkedArrays *arrays) {
    Marks marks = {.grid = geometry->grid};
    wires_mark(geometry, frequency, &marks);
    films_mark(geometry, &marks);
    if (arrays) {
        sheet_cells_mark(arrays, &marks);
    }
    marks_merge(&marks);
    return marks;
}

// Every part of a split run must find the same share, so only the wires are tried.
double thin_things_corner_share(const Geometry *geometry, double frequency) {
    const Grid *grid = geometry->grid;
    Marks marks = {.grid = grid};
    wires_mark(geometry, frequency, &marks);
    marks_merge(&marks);
    const double share = wire_trial_share(
        &marks, grid->dt / material_stable_step(geometry->scenario, frequency, grid));
    LIST_FREE(&marks.list);
    return marks.failed ? -1 : share;
}

bool thin_things_apply(const MarkedArrays *arrays, double frequency) {
    const double share = thin_things_corner_share(arrays->geometry, frequency);
    Marks marks = marks_of(arrays->geometry, frequency, arrays);
    const bool applied = share >= 0 && !marks.failed && marks_apply(&marks, share, arrays);
    LIST_FREE(&marks.list);
    return applied;
}

bool thin_things_find_asymmetry(const Geometry *geometry, double frequency, Axis axis,
                                ShapeAsymmetry *found) {
    Marks marks = marks_of(geometry, frequency, NULL);
    const Mark *lone = marks_find_asymmetry(&marks, axis);
    found->shape = lone ? lone->shape : NO_SHAPE;
    if (lone) {
        place_position(geometry->grid, lone->place, found->point);
    }
    LIST_FREE(&marks.list);
    return !marks.failed;
}
