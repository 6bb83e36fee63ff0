// Walks over the cells of planes and volumes alike.
#pragma once

#include "core/problem.h"

typedef struct {
    int64_t at[AXES_3D];
} Cell;

static inline Cell first_cell(Box box) {
    return (Cell){{box.from[AXIS_X], box.from[AXIS_Y], box.from[AXIS_Z]}};
}

static inline void next_cell(Box box, Cell *cell) {
    for (Axis axis = 0; ++cell->at[axis] == box.to[axis] && axis < AXIS_Z; axis++) {
        cell->at[axis] = box.from[axis];
    }
}

// Along rows, in a solid box that is not empty.
#define FOR_EACH_CELL(cell, box)                                                                   \
    for (Cell cell = first_cell(box); (cell).at[AXIS_Z] < (box).to[AXIS_Z]; next_cell(box, &(cell)))

static inline Cell cell_of(Site site) {
    return (Cell){{site.i, site.j, site.k}};
}

static inline Site site_of(Cell cell, Slot slot) {
    return (Site){(int32_t)cell.at[AXIS_X], (int32_t)cell.at[AXIS_Y], (int32_t)cell.at[AXIS_Z],
                  slot};
}

static inline int64_t element_of(const Lattice *lattice, Cell cell) {
    return lattice_element(lattice, cell.at[AXIS_X], cell.at[AXIS_Y], cell.at[AXIS_Z]);
}

// It is solid.
static inline Box whole_lattice(const Lattice *lattice) {
    return (Box){.to = {lattice->count[AXIS_X], lattice->count[AXIS_Y], lattice_planes(lattice)}};
}
