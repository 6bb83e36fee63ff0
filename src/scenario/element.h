// A lumped element: a [shape] of that type, or the resistor of a lumped port.
#pragma once

#include "core/lattice.h"
#include "scenario/section.h"

typedef struct {
    Section section;
    double from[AXES_3D], to[AXES_3D]; // m: the ends of its gap, or opposite corners
    Axis axis;                         // of its current
    // In ohms, henries and farads. A part that is not there has 0.
    double resistance, inductance, capacitance;
    bool in_series, is_port;
} LumpedElement;

// 1 if `to`, where its voltage counts as positive, lies above `from`, and else -1.
static inline int element_sign(const LumpedElement *element) {
    return element->to[element->axis] > element->from[element->axis] ? 1 : -1;
}

// For messages.
static inline const char *element_noun(const LumpedElement *element) {
    return element->is_port ? "port" : "shape";
}
