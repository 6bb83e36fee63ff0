// A material's permittivity, and the time step that it allows. Of a crystal, these functions see
// one axis, unless they say otherwise.
#pragma once

#include <complex.h>

#include "grid/grid.h"
#include "scenario/scenario.h"

// The relative permittivity at a frequency in Hz, for exp(-iωt). Not for a perfect conductor.
double complex material_epsilon(const Material *material, double frequency);

// The complex refractive index, whose parts are not negative.
double complex material_index(const Material *material, double frequency);
// The real refractive index, or 0 for a metal: one with Re ε < 0, or with Im ε > Re ε.
double dielectric_index(const Material *material, double frequency);
// In metres. A field that only decays counts 4π skin depths as a wavelength. Not for a perfect
// conductor.
double material_wavelength(const Material *material, double frequency);
// In metres: how far a wave goes until its amplitude is 1/e. Not for a perfect conductor.
double material_skin_depth(const Material *material, double frequency);
// Whether it is a perfect conductor, or a cell holds more than this many of its skin depths.
enum { OPAQUE_SKIN_DEPTHS = 10 };
bool material_is_opaque(const Material *material, double frequency, double cell);
// Whether it is stepped as a perfect conductor: it is one, or it is opaque to the grid's
// skin_cell, and not a background that leaves waves no room. `frequency` may be 0.
bool material_is_conductor(const Scenario *scenario, size_t index, double frequency,
                           const Grid *grid);

// Whether it has no loss and no poles, along any axis.
bool material_is_constant(const Material *material);
// Whether it has a conductivity or a Debye term.
bool material_is_resistive(const Material *material);
// Its terms, and a conductivity beside them, which is a pole on faces and with an absorber.
size_t material_pole_count(const Material *material);
// Whether Re ε < 0 along some axis at `frequency`, which may be 0.
bool material_is_plasmonic(const Material *material, double frequency);
// Whether Im ε > Re ε along some axis there.
bool material_is_metallic(const Material *material, double frequency);

// Whether two materials, or those of two scenarios, are the same term by term and axis by axis.
bool material_equals(const Material *a, const Material *b);
bool materials_equal(const Scenario *a, const Scenario *b);
// Whether two frequencies give the same media. They decide which materials are conductors and
// which plasmonic, and the ε at which split flux joins materials into one piece.
bool materials_act_alike(const Scenario *scenario, double first, double second, const Grid *grid);

// The stepped ε at the Nyquist frequency, where a field changes sign every step.
double material_nyquist_epsilon(const Material *material, double dt);
// Among the scenario's materials.
double material_least_mu(const Scenario *scenario);
// The least such ε at which a material of this scenario is stable.
double material_least_epsilon(const Scenario *scenario, const Grid *grid, double dt);
// The largest stable time step, in seconds, for all the scenario's materials and their mixtures.
// The poles of those that are conductors at `frequency` do not count. The grid's dt is not read.
double material_stable_step(const Scenario *scenario, double frequency, const Grid *grid);
// How many times shorter than that of vacuum the material's poles make the stable time step.
double material_step_shortening(const Material *material, const Grid *grid);
