// The one interface to all kinds of solid, for painting and for drawing. Lengths are in metres. A
// kind is one file that fills a SolidKind, and a row of the table in solid.c.
#pragma once

#include "core/pool.h"
#include "geometry/box_facets.h"
#include "geometry/polygon.h"
#include "geometry/site_box.h"
#include "scenario/scenario.h"

typedef struct SolidKind SolidKind;

// One copy of a shape, or what is left of it after clipping.
typedef struct {
    const SolidKind *kind;
    const void *data;       // the kind's own, which copies share
    Polygon outline;        // of a kind that is extruded along z, without the offset
    double offset[AXES_3D]; // how far this copy has been moved
    Bounds bounds;          // with the offset; they may be infinite
    uint32_t shape;         // its index in the scenario
    bool may_cross_itself;
} Solid;

// Holds the pieces of clipped solids. It starts zeroed; `failed` stays set once memory has run out.
typedef struct {
    Vertices vertices;
    bool failed;
} SolidStore;

// What the making of a solid needs.
typedef struct {
    const Grid *grid;
    // What crosses one of these goes straight on through the PML. They are infinite along a
    // periodic axis.
    Bounds edges;
    double tolerance; // how far flat facets may stray from a curved surface
    bool conductor;   // whether the shape is a perfect conductor
    bool points_only; // no box will be asked about
    Pool pool;
    SolidStore store;
} SolidContext;

// What the warnings need to know of a shape, on cells of some size.
typedef struct {
    double thickness;   // in 3-D, a flat shape's height is not counted
    double radius;      // of its outer curve, or half its thickness
    double cell;        // the cells' width in the direction of the thickness
    double gapless;     // the least thickness at which a conductor leaves the grid no gap
    bool curved, axial; // it has curved faces; all its faces lie along the grid's axes
    bool can_widen, can_be_blank;
} ShapeTraits;

// Of a point near a curved surface.
typedef struct {
    double distance;        // negative inside the solid
    double normal[AXES_3D]; // outwards, of length 1
} SurfaceOffset;

typedef enum { COVER_OUTSIDE, COVER_CUT, COVER_INSIDE } Cover;

// 2-D shapes in the coordinates of slice_axis.
typedef struct {
    Shape *items; // as in a LIST
    size_t count, capacity;
    Pool pool; // what they point to, unless it is the scenario's
} FlatShapes;

// In cells: a shape this close to the domain's edge touches it.
static const double TOUCHING_CELLS = 1e-4;

struct SolidKind {
    bool extruded; // along z, so that its top and its bottom are flat
    ShapeTraits (*traits)(const Shape *shape, const double cell[AXES_3D]);
    // Makes the shape gapless, if its traits say that it can be widened.
    void (*widen)(Shape *shape, const double cell[AXES_3D]);
    // Sets the data and the bounds of the shape's first copy. False if memory ran out.
    bool (*create)(Solid *solid, const Shape *shape, SolidContext *context);
    // Continues the solid past the context's edges, and says along which axes it has merged with
    // its periodic images. False if it lies outside the edges.
    bool (*extend)(Solid *solid, SolidContext *context, bool endless[AXES_3D]);

    // How a box that meets the bounds lies to the solid, which may drop what is outside it. For a
    // cut box, it sets `varies` for the axes along which the solid changes there.
    Cover (*clip)(Solid *solid, const Bounds *box, SolidStore *store, bool varies[AXES_3D]);
    bool (*contains)(const Solid *solid, const double point[AXES_3D]);
    // Adds all crossings of the endless line through a point along an axis, at their coordinates.
    void (*scan)(const Solid *solid, Axis along, const double point[AXES_3D], Crossings *crossings);
    // Adds the crossings of a ray in any direction, at their shares of the way, with no winding. It
    // may add more: ones beyond the ends, and places where the density changes.
    void (*cast)(const Solid *solid, const double from[AXES_3D], const double to[AXES_3D],
                 Crossings *crossings);
    // Appends what a plane cuts out of the first copy, with the shape's repeats within the plane.
    // False if memory ran out.
    bool (*section)(const Solid *solid, const Shape *shape, Axis normal, double position,
                    FlatShapes *cuts);

    // The rest may be NULL.

    // For flat faces: a coordinate of vertex k, or false if there is none. Scan lines are placed
    // between vertices. Coordinates along x and y with the same k belong together.
    bool (*vertex)(const Solid *solid, size_t k, Axis axis, double *at);
    // For facets that stand for curves: how a point lies to true surface k, or false if there is
    // none.
    bool (*curve)(const Solid *solid, const Shape *shape, int k, const double point[AXES_3D],
                  SurfaceOffset *offset);
    // For a smooth surface, which is sampled: its normal near a site, of any length.
    void (*normal)(const Solid *solid, const SiteBox *site, double normal[AXES_3D]);
    // With `normal`: the share of a site's box that lies inside, or -1 where only a scan can tell.
    double (*fill)(const Solid *solid, const Bounds *box, const SiteBox *site);
    // For faces in any direction: adds those in a site's box, to which the solid has been clipped.
    void (*facets)(const Solid *solid, const Bounds *box, BoxFacets *all);
    // For a solid that is partly filled: the density, from 0 to 1, at a point and over a small box.
    double (*density)(const Solid *solid, const double point[AXES_3D]);
    double (*mean_density)(const Solid *solid, const Bounds *box);
};

extern const SolidKind extrusion_kind, tapered_kind, sphere_kind, image_mask_kind;
extern const SolidKind polyhedron_kind, voxel_block_kind, turned_kind;

const SolidKind *solid_kind(const Shape *shape);
// The shape's first copy. False if memory ran out.
bool solid_create(const Shape *shape, SolidContext *context, Solid *solid);
void solid_context_free(SolidContext *context);
void solid_move(Solid *solid, Axis axis, double distance);
// Whether the solid contains a point, with a density of at least a half.
bool solid_covers(const Solid *solid, const double point[AXES_3D]);

// The bounds of the shape's first copy, to within `tolerance`. False if memory ran out.
bool shape_bounds(const Shape *shape, double tolerance, Bounds *bounds);
// For sections: a 2-D shape with no size, and the material, centre and repeats of a 3-D one.
Shape flat_shape(const Shape *shape, Axis normal, ShapeKind kind);

// How much scan lines along an axis count near a smooth surface: those that graze it measure it
// poorly. It is never 0.
static const double LEAST_LINE_WEIGHT = 5e-4;
static inline double line_weight(const double normal[AXES_3D], Axis along) {
    const double squared = normal_squared(normal, along);
    return squared * squared + LEAST_LINE_WEIGHT;
}
