#include "core/grid.h"

const char *component_name(Component component) {
    static const char *const names[COMPONENT_COUNT] = {"ex", "ey", "ez", "hx", "hy", "hz"};
    return names[component];
}

bool component_is_electric(Component component) {
    return component < COMPONENT_HX;
}

static Axis component_axis(Component component) {
    return (Axis)(component % VOLUME_AXES);
}

Slot component_slot(Component component, Polarization polarization) {
    const Phase phase = component_is_electric(component) ? PHASE_SECOND : PHASE_FIRST;
    const Axis axis = component_axis(component);
    return polarization == POLARIZATION_BOTH ? volume_slot(phase, axis) : (Slot)axis;
}

Component slot_component(Slot slot, Polarization polarization) {
    const bool electric = (slot_phase(slot) == PHASE_SECOND) != (polarization == POLARIZATION_TE);
    return (Component)((electric ? COMPONENT_EX : COMPONENT_HX) + slot_axis(slot));
}

bool component_exists(Component component, Polarization polarization) {
    return slot_component(component_slot(component, polarization), polarization) == component;
}

// How far index 0 lies past the first corner, in cells: -1/2, 0 or 1/2.
static double stagger(const Grid *grid, Slot slot, Axis axis) {
    const bool shifted = (slot_axis(slot) == axis) == (slot_phase(slot) == PHASE_SECOND);
    return (shifted ? 0.5 : 0) - (grid->polarization == POLARIZATION_TE ? 0.5 : 0);
}

double grid_position(const Grid *grid, Slot slot, Axis axis, double index) {
    const double cells = index + stagger(grid, slot, axis) - (double)grid->layer[axis][SIDE_LOW];
    return grid->from[axis] + cells * grid->cell;
}

double grid_index(const Grid *grid, Slot slot, Axis axis, double position) {
    const double cells = (position - grid->from[axis]) / grid->cell;
    return cells + (double)grid->layer[axis][SIDE_LOW] - stagger(grid, slot, axis);
}

Box grid_domain_box(const Grid *grid, Slot slot) {
    Box box = {.to[AXIS_Z] = 1};
    for (Axis axis = AXIS_X; axis < lattice_axes(&grid->lattice); axis++) {
        const double shift = grid->lattice.periodic[axis] ? 0 : stagger(grid, slot, axis);
        const int64_t last_corner = grid->cells[axis] - grid->layer[axis][SIDE_HIGH];
        box.from[axis] = grid->layer[axis][SIDE_LOW] + (shift < 0);
        box.to[axis] = index_min(last_corner + (shift <= 0), grid->lattice.count[axis]);
    }
    return box;
}

double grid_cell_count(const Grid *grid) {
    double cells = 1;
    for (Axis axis = AXIS_X; axis < lattice_axes(&grid->lattice); axis++) {
        cells *= (double)grid->cells[axis];
    }
    return cells;
}
