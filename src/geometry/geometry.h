// Every copy of every shape as a solid: repeated, wrapped around periodic sides, and continued
// past the other sides.
#pragma once

#include "geometry/shape_cells.h"

// The solids are right up to this many cells past the ends of the grid.
enum { GEOMETRY_MARGIN = 4 };

typedef LIST(Solid) Solids;

// A conductor of no thickness, which its solids extend from where it lies to a plane of the grid.
// A slanted one has AXES_3D for its normal, and is thickened on both sides.
typedef struct {
    size_t solid;
    Axis normal;
    double at; // m
} PlacedSheet;

// It points into itself, so it must not be moved.
typedef struct {
    const Scenario *scenario;
    const Grid *grid;
    const bool *conductor; // by material: whether it is painted as a perfect conductor
    Solids solids;         // a later one covers an earlier one
    // These are not painted: thin wires, without their periodic images; and resistive sheets.
    Solids wires, films;
    LIST(PlacedSheet) metal_sheets;
    bool *placed;        // by shape: whether any of it lies in the domain
    bool *cut_short;     // by shape: whether it spans so many periods that it lost its ends
    uint8_t *cuts_sheet; // by shape: see sheets_extend_cut
    bool coarse_metal;   // set by painting: a curved metal has too few cells for any result to hold
    SolidContext context;
} Geometry;

// With `conductor` NULL, every wire counts as thin. Conductors are widened until they leave no gap,
// where their kind allows it. Call geometry_free even after a failure.
Status geometry_build(const Scenario *scenario, const Grid *grid, const bool *conductor,
                      Geometry *geometry, Report *report);
void geometry_free(Geometry *geometry);

// The topmost shape as it was given, or NO_SHAPE, at a point with one coordinate for each of the
// grid's axes. A point on a face is outside the shape. False if memory ran out.
bool shape_at_point(const Scenario *scenario, const Grid *grid, const double point[],
                    size_t *shape);

// Whether it is among the wires or the films, unless it lies outside.
bool shape_is_unpainted(const Geometry *geometry, const Shape *shape);

static inline size_t shape_material(const Scenario *scenario, size_t shape) {
    return shape == NO_SHAPE ? scenario->domain.background : scenario->shapes[shape].material;
}

static inline bool shape_is_conductor(const Geometry *geometry, size_t shape) {
    return geometry->conductor[shape_material(geometry->scenario, shape)];
}
