// Puts the scenario's shapes, materials, walls and absorbers on the lattice.
#pragma once

#include <complex.h>

#include "core/pool.h"
#include "core/problem.h"
#include "core/report.h"
#include "geometry/scenery.h"
#include "grid/grid.h"
#include "grid/scaling.h"

// The materials as the kernels step them. Sources, modes and monitors are fitted to these.
typedef struct {
    const Scenario *scenario;
    const Grid *grid;
    Band band;        // of the sources
    double frequency; // Hz: the main one
    const Scenery *scenery;
    Problem coefficients; // only what media_build fills
} Media;

// Fills the problem's gain, keep, runs, media, branches and poles, with their counts, from `pool`.
// Runs are sorted by slot, plane, row and column. Absorbers are graded for `absorber_index`. Warns
// of shapes that the grid does not show as they were given, and sets the scenery's `coarse_metal`.
Status media_build(Scenery *scenery, double absorber_index, Pool *pool, Problem *problem,
                   Report *report);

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
