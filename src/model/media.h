// Puts the scenario's shapes, materials, walls and absorbers on the lattice.
#pragma once

#include <complex.h>

#include "core/grid.h"
#include "core/pool.h"
#include "core/problem.h"
#include "core/report.h"
#include "model/scaling.h"
#include "scenario/scenario.h"

// Fills the problem's gain, keep, runs, media, branches and poles, with their counts, from `pool`.
// Runs are sorted by slot, plane, row and column. Warns of shapes that are thin, hidden or outside.
// `main_frequency`, in Hz, decides which materials are good conductors; it may be 0.
Status media_build(const Scenario *scenario, const Grid *grid, double main_frequency, Pool *pool,
                   Problem *problem, Report *report);

// Upper estimates, in bytes, that cost no painting.
typedef struct {
    double coefficients; // what media_build allocates
    double pole_state;   // one copy of STATE_POLES
} MediaBytes;

MediaBytes media_bytes(const Scenario *scenario, const Grid *grid, double main_frequency);

// The relative ε of an electric site, or μ of a magnetic one, at a frequency in Hz, exactly as the
// kernels step it, absorber included: curl H = -i Ω ε0 ε E with Ω = (2 / dt) sin(ω dt / 2).
// It is INFINITY where the gain is 0.
double complex media_response(const Problem *problem, const Scaling *scaling, const Grid *grid,
                              Site site, double frequency);

// The index of the material at a point, given in metres along the grid's axes. Unless `shape` is
// NULL, it receives the topmost shape there, or NULL for the background. A point on a face is
// outside the shape.
size_t material_at(const Scenario *scenario, const Grid *grid, const double point[],
                   const Shape **shape);
