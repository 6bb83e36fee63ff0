// Where and when the lattice's values lie, in metres and seconds.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "core/lattice.h"

typedef enum { SIDE_LOW, SIDE_HIGH, SIDE_COUNT } Side;

// A volume has both.
typedef enum { POLARIZATION_TM, POLARIZATION_TE, POLARIZATION_BOTH } Polarization;

typedef enum {
    BOUNDARY_PML,
    BOUNDARY_ABSORBER,
    BOUNDARY_PEC,
    BOUNDARY_PMC,
    BOUNDARY_PERIODIC
} Boundary;

static inline bool boundary_is_open(Boundary boundary) {
    return boundary == BOUNDARY_PML || boundary == BOUNDARY_ABSORBER;
}

typedef enum {
    COMPONENT_EX,
    COMPONENT_EY,
    COMPONENT_EZ,
    COMPONENT_HX,
    COMPONENT_HY,
    COMPONENT_HZ,
    COMPONENT_COUNT
} Component;

// Ez lies on the cells' corners and Hz at their centres, so that tangential E lies on every wall.
// An axis of n cells has n + 1 indices, or n if it is periodic. In TE, index 0 of slot Z lies half
// a cell before the first corner. In a volume, E lies on the cells' edges and H on their faces.
typedef struct {
    Polarization polarization;
    double cell;                               // m
    double dt;                                 // s
    double from[VOLUME_AXES], to[VOLUME_AXES]; // m: the domain, in whole cells, without its layers
    Boundary boundary[VOLUME_AXES][SIDE_COUNT];
    int64_t layer[VOLUME_AXES][SIDE_COUNT]; // cells of PML or absorber outside the domain
    int64_t cells[VOLUME_AXES];             // with the layers
    Lattice lattice;
} Grid;

// In a plane.
static inline Axis other_axis(Axis axis) {
    return axis == AXIS_X ? AXIS_Y : AXIS_X;
}

// "ex" ... "hz"
const char *component_name(Component component);
bool component_is_electric(Component component);
bool component_exists(Component component, Polarization polarization);
Slot component_slot(Component component, Polarization polarization);
Component slot_component(Slot slot, Polarization polarization);

// The position, in metres, of a slot's value with this index.
double grid_position(const Grid *grid, Slot slot, Axis axis, double index);
// The inverse of grid_position: a fractional index.
double grid_index(const Grid *grid, Slot slot, Axis axis, double position);
// The cells whose value in `slot` lies in the domain or on its edge.
Box grid_domain_box(const Grid *grid, Slot slot);
// With the layers.
double grid_cell_count(const Grid *grid);
