// The gradient of an objective by the densities of the designs, from one forward and one adjoint
// run (Lalau-Keraly and others, Optics Express 21, 21693, 2013). Both keep only DFT sums, so the
// memory does not grow with their steps.
#pragma once

#include "adjoint/sensitivity.h"

// It starts zeroed.
typedef struct {
    Sensitivities sensitivities;
    Record forward;
    AdjointSource source;
    Simulation *adjoint; // NULL before its start, and if the objective depends on no field
    bool is_started;
    Pool pool;
} Gradient;

// Refuses a scene that the method does not cover, and notes what mirror planes leave of it.
Status gradient_check(const Simulation *forward, Report *report);
// Makes the adjoint run for the sensitivities. `results` are those of the stopped `forward`, and
// both must outlive the gradient.
Status gradient_start(Gradient *gradient, Simulation *forward, const Results *results,
                      const SimulationOptions *options, Report *report);
// Once that has stopped. `by_filtered` holds what the objective takes directly from the filtered
// densities, and is spoiled. Both arrays are [x][y].
Status gradient_read(Gradient *gradient, size_t design, double *by_filtered, double *by_density,
                     Report *report);
void gradient_free(Gradient *gradient);
