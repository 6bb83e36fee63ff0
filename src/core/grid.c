#include "core/grid.h"

const char *component_name(Component component) {
    static const char *const names[COMPONENT_COUNT] = {"ex", "ey", "ez", "hx", "hy", "hz"};
    return names[component];
}

bool component_is_electric(Component component) {
    return component < COMPONENT_HX;
}

Slot component_slot(Component component) {
    return (Slot)(component_is_electric(component) ? component : component - COMPONENT_HX);
}

Component slot_component(Slot slot, Polarization polarization) {
    const bool electric = (slot == SLOT_Z) == (polarization == POLARIZATION_TM);
    return (Component)((electric ? COMPONENT_EX : COMPONENT_HX) + slot);
}

bool component_exists(Component component, Polarization polarization) {
    return slot_component(component_slot(component), polarization) == component;
}

// How far index 0 lies past the first corner, in cells: -1/2, 0 or 1/2.
static double stagger(const Grid *grid, Slot slot, Axis axis) {
    const bool shifted = slot == (axis == AXIS_X ? SLOT_Y : SLOT_X);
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
    Box box;
    for (Axis axis = AXIS_X; axis < AXIS_COUNT; axis++) {
        const double shift = grid->lattice.periodic[axis] ? 0 : stagger(grid, slot, axis);
        const int64_t last_corner = grid->cells[axis] - grid->layer[axis][SIDE_HIGH];
        box.from[axis] = grid->layer[axis][SIDE_LOW] + (shift < 0);
        box.to[axis] = index_min(last_corner + (shift <= 0), grid->lattice.count[axis]);
    }
    return box;
}
