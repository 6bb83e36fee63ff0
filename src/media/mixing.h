// Turns a mixture of materials into the kernels' coefficients. Drude, Lorentz and Debye terms are
// stepped by the auxiliary differential equation (ADE) method (Taflove and Hagness, Computational
// Electrodynamics, 3rd edition, chapter 9).
//
// With n the faces' normal along the field, 1/ε = n² <1/ε> + (1 - n²) / <ε>, at every frequency.
// That is a circuit: one branch with all materials in parallel, in series with one branch for each.
#pragma once

#include <complex.h>

#include "core/problem.h"
#include "geometry/geometry.h"
#include "media/subpixel.h"

typedef struct {
    double inverse_material; // 1/ε, or 1/μ, for a change within one step
    double loss;             // m g: the share of the field that one step takes away
    bool has_poles;
} Coefficients;

typedef struct {
    LIST(Branch) branches;
    LIST(Pole) poles;
} PoleLists;

// Whether a site with poles keeps its conduction in its conductance, or else as one more pole. An
// absorber's conductance acts on the poles too, and release 1's checkpoints hold that pole.
bool mixing_has_conductance_beside_poles(const Scenario *scenario, const Grid *grid);

// The mixture must not be empty.
Coefficients mixing_electric(const Geometry *geometry, const Mixture *mixture);
Coefficients mixing_magnetic(const Material *materials, const Mixture *mixture);

// Appends the branches and poles of a mixture that has some. False if memory ran out.
bool mixing_add_poles(const Geometry *geometry, const Mixture *mixture, PoleLists *lists);

// A material's ε at a frequency in Hz as it is stepped, in the sense of media_response.
double complex mixing_stepped_epsilon(const Material *material, double dt, double frequency);

// The numbers that a site within the material stores for its poles.
int mixing_cost(const Material *material, double dt);
// In seconds: a Debye term that is at least this slow stores one number, and a faster one two.
double mixing_shortest_cheap_tau(double dt);
