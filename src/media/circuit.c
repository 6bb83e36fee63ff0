// A branch of R, L and C in series holds the charge V / (L s² + R s + 1 / C). The trapezoidal rule
// puts s = (2 / dt) (z - 1) / (z + 1).
#include "media/circuit.h"

#include <math.h>

// A branch is split into two real poles if R² is above this many times L / C, and R dt above this
// share of L. Closer or slower poles would cancel in single precision.
static const double OVERDAMPED = 8, FAST_DECAY = 0.01;

static void add_pole(Circuit *circuit, double capacitance, CircuitPole pole) {
    const int count = circuit->pole_count;
    circuit->capacitance += capacitance;
    circuit->poles[count] = pole;
    circuit->pole_count = count + 1;
}

// Adds residue / (s + rate).
static void add_real_pole(Circuit *circuit, double residue, double rate, double dt) {
    const double half = rate * dt / 2, capacitance = residue * dt / (2 * (1 + half));
    add_pole(circuit, capacitance,
             (CircuitPole){1, 2 * half / (1 + half), 2 * capacitance / (1 + half)});
}

// The capacitance cancels the pole at the Nyquist frequency. Without R this is the rule exactly.
static void add_pole_pair(Circuit *circuit, double r, double l, double elastance, double dt) {
    const double inertia = l / (dt * dt) + r / (2 * dt) + elastance / 4;
    const double damping = r / dt / inertia, spring = elastance / inertia;
    const double capacitance = 1 / (inertia * (4 - 2 * damping));
    add_pole(circuit, capacitance,
             (CircuitPole){damping, spring, capacitance * (4 - spring - 2 * damping)});
}

static void add_branch(Circuit *circuit, double r, double l, double c, double dt) {
    const double elastance = c > 0 ? 1 / c : 0;
    if (l == 0 && r == 0) {
        circuit->capacitance += c;
    } else if (l == 0) {
        add_real_pole(circuit, 1 / r, elastance / r, dt);
    } else if (r * r > OVERDAMPED * l * elastance && r * dt > FAST_DECAY * l) {
        const double root = sqrt(r * r - 4 * l * elastance);
        add_real_pole(circuit, 1 / root, 2 * elastance / (r + root), dt);
        add_real_pole(circuit, -1 / root, (r + root) / (2 * l), dt);
    } else {
        add_pole_pair(circuit, r, l, elastance, dt);
    }
}

Circuit circuit_of(const LumpedElement *element, double dt) {
    Circuit circuit = {0};
    if (element->in_series) {
        add_branch(&circuit, element->resistance, element->inductance, element->capacitance, dt);
    } else {
        add_branch(&circuit, element->resistance, 0, 0, dt);
        add_branch(&circuit, 0, element->inductance, 0, dt);
        add_branch(&circuit, 0, 0, element->capacitance, dt);
    }
    return circuit;
}
