// A material's permittivity, and the time step that it allows.
#pragma once

#include <complex.h>

#include "scenario/scenario.h"

// The relative permittivity at a frequency in Hz, for exp(-iωt). Not for a perfect conductor.
double complex material_epsilon(const Material *material, double frequency);

// Whether a material is stepped as a perfect conductor: it is one, or it is not the background and
// its skin depth at `frequency`, which may be 0, is a small part of a cell.
bool material_is_conductor(const Scenario *scenario, size_t index, double frequency, double cell);

// The largest stable time step, in seconds, for all the scenario's materials and their mixtures.
double material_stable_step(const Scenario *scenario, double cell);
