// An element's R, L and C as a capacitance and poles. They are integrated by the trapezoidal rule,
// so that they are passive, and stable at any time step.
#pragma once

#include "scenario/element.h"

enum { MOST_CIRCUIT_POLES = 2 };

// As the Pole of core/problem.h, with the charge for p and the voltage for u.
typedef struct {
    double damping, spring;
    double strength; // F
} CircuitPole;

typedef struct {
    double capacitance; // F
    CircuitPole poles[MOST_CIRCUIT_POLES];
    int pole_count;
} Circuit;

Circuit circuit_of(const LumpedElement *element, double dt);
