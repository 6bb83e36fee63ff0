// Puts the scenario's shapes, materials, walls and absorbers on the grid.
#pragma once

#include "core/pool.h"
#include "core/report.h"
#include "geometry/geometry.h"
#include "grid/part.h"
#include "grid/scaling.h"

// The coefficients that a coupled site would have without its neighbours. They are not stepped.
typedef struct {
    Real inverse_material, loss; // m and m g
    uint32_t medium;             // or NO_POLES
} DiagonalSite;

// The materials as the kernels step them. Sources, modes and monitors are fitted to these.
typedef struct {
    const Scenario *scenario;
    const Grid *grid;
    Part part;
    Band band;        // of the sources
    double frequency; // Hz: the main one, which decides what counts as a perfect conductor

    // From media_build.
    const Geometry *geometry;
    // Only its lattice, inverse_material, conductance, runs, media, branches, poles and coupling,
    // with their counts. Runs are in the grid's indices, and sorted by site_compare.
    Problem coefficients;
    const DiagonalSite *diagonals; // by coupled site
} Media;

// Fills `geometry` alone, which needs geometry_free even after a failure.
Status media_place_shapes(const Media *media, Pool *pool, Geometry *geometry, Report *report);
// Absorbers are graded for `absorber_index`. Warns of shapes that the grid does not show as they
// were given. `geometry` is filled, and needs geometry_free even after a failure.
Status media_build(Media *media, double absorber_index, Pool *pool, Geometry *geometry,
                   Report *report);
