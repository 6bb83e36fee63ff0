// The field components, the polarizations that hold them, and the kinds of boundary.
#pragma once

#include <stdbool.h>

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

// What a mirror plane through the domain's centre acts as.
typedef enum { SYMMETRY_NONE, SYMMETRY_PEC, SYMMETRY_PMC } Symmetry;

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

// In 2-D.
static inline Axis other_axis(Axis axis) {
    return axis == AXIS_X ? AXIS_Y : AXIS_X;
}

// "ex" ... "hz"
const char *component_name(Component component);
bool component_is_electric(Component component);
bool component_exists(Component component, Polarization polarization);
Slot component_slot(Component component, Polarization polarization);
Component slot_component(Slot slot, Polarization polarization);
