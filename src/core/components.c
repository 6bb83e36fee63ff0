#include "core/components.h"

const char *component_name(Component component) {
    static const char *const names[COMPONENT_COUNT] = {"ex", "ey", "ez", "hx", "hy", "hz"};
    return names[component];
}

bool component_is_electric(Component component) {
    return component < COMPONENT_HX;
}

static Axis component_axis(Component component) {
    return (Axis)(component % AXES_3D);
}

Slot component_slot(Component component, Polarization polarization) {
    const Phase phase = component_is_electric(component) ? PHASE_E : PHASE_H;
    const Axis axis = component_axis(component);
    return polarization == POLARIZATION_BOTH ? slot_of(phase, axis) : (Slot)axis;
}

Component slot_component(Slot slot, Polarization polarization) {
    const bool electric = (slot_phase(slot) == PHASE_E) != (polarization == POLARIZATION_TE);
    return (Component)((electric ? COMPONENT_EX : COMPONENT_HX) + slot_axis(slot));
}

bool component_exists(Component component, Polarization polarization) {
    return slot_component(component_slot(component, polarization), polarization) == component;
}
