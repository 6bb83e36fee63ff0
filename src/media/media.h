// Puts the scenario's shapes, materials, walls and absorbers on the grid.
#pragma once

#include "core/pool.h"
#include "core/report.h"
#include "core/team.h"
#include "grid/scaling.h"
#include "media/paint.h"

// The coefficients that a coupled site would have without its neighbours. They are not stepped.
typedef struct {
    Real inverse_material, loss; // m and m g
    uint32_t medium;             // or NO_POLES
} DiagonalSite;

typedef enum { COEFFICIENT_INVERSE, COEFFICIENT_CONDUCTANCE, COEFFICIENT_KINDS } Coefficient;

static inline const Real *media_array(const Problem *problem, Coefficient kind, Slot slot) {
    return (kind == COEFFICIENT_INVERSE ? problem->inverse_material : problem->conductance)[slot];
}

// What every site has where that array is NULL.
static inline Real absent_coefficient(Coefficient kind) {
    return kind == COEFFICIENT_INVERSE ? 1 : 0;
}

// Answers for arrays that other parts hold. The site is one of the stepped lattice.
typedef struct {
    Real (*find)(const void *context, Coefficient kind, Site site);
    const void *context;
} CoefficientIndex;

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
    CoefficientIndex
        index; // in a split run, it takes the place of inverse_material and conductance
} Media;

// Fills `geometry` alone, which needs geometry_free even after a failure.
Status media_place_shapes(const Media *media, Pool *pool, Geometry *geometry, Report *report);
// Absorbers are graded for `absorber_index`. Warns of shapes that the grid does not show as they
// were given. `geometry` is filled, and needs geometry_free even after a failure.
Status media_build(Media *media, double absorber_index, Pool *pool, Geometry *geometry,
                   Report *report);

// The two stages of media_build after the shapes are placed. `team` is NULL unless its members
// paint one window each, and `findings` has one element a shape. False if memory ran out.
bool media_paint(Media *media, double absorber_index, Team *team, ShapeFindings *findings,
                 Pool *pool);
void media_review(const Media *media, Geometry *geometry, ShapeFindings *findings, Report *report);
