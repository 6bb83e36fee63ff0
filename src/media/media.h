// Puts the scenario's shapes, materials, walls and absorbers on the lattice.
#pragma once

#include <complex.h>

#include "core/pool.h"
#include "core/problem.h"
#include "core/report.h"
#include "geometry/geometry.h"
#include "grid/grid.h"
#include "grid/scaling.h"
#include "media/storage.h"

// The materials as the kernels step them. Sources, modes and monitors are fitted to these.
typedef struct {
    const Scenario *scenario;
    const Grid *grid;
    Band band;        // of the sources
    double frequency; // Hz: the main one
    const Geometry *geometry;
    Problem coefficients; // only what media_build fills
} Media;

// Lays out the shapes, with the materials that count as perfect conductors at the main frequency.
// Call geometry_free even after a failure.
Status media_place_shapes(const Scenario *scenario, const Grid *grid, double main_frequency,
                          Pool *pool, Geometry *geometry, Report *report);

// Fills the problem's inverse_material, loss_factor, runs, media, branches and poles, with their
// counts, from `pool`. Runs are sorted by site_compare. Absorbers are graded for `absorber_index`.
// Warns of shapes that the grid does not show as they were given, and sets `coarse_metal`.
Status media_build(Geometry *geometry, double main_frequency, double absorber_index, Pool *pool,
                   Problem *problem, Report *report);

// The relative ε of an electric site, or μ of a magnetic one, at a frequency in Hz, exactly as the
// kernels step it, absorber included: curl H = -i Ω ε0 ε E with Ω = (2 / dt) sin(ω dt / 2).
// It is INFINITY in a perfect conductor.
double complex media_response(const Problem *problem, const Scaling *scaling, const Grid *grid,
                              Site site, double frequency);
