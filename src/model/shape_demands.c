#include "model/shape_demands.h"

#include "geometry/sheets.h"
#include "model/curved_metal.h"
#include "model/edge_demands.h"
#include "model/face_search.h"

// The cells in the radius, or half the thickness, of a shape with curved or slanted faces.
static const double DIELECTRIC_RADIUS_CELLS = 3, METAL_RADIUS_CELLS = 6;
// The same for a thin wall, in half its thickness.
static const double WALL_RADIUS_CELLS = 1.5;
// A dielectric whose radius is under this share of the largest cell is left to subpixel smoothing.
static const double SMALLEST_DIELECTRIC = 0.05;

// An image gets no cells under this share of the largest.
static const double PIXEL_OF_LARGEST = 0.25;
// Holes are looked for in this many of the latest sheets.
enum { SEARCHED_SHEETS = 64 };

typedef struct {
    const Solid *solid;
    Axis normal;
} SheetSolid;

typedef struct {
    CellDemands *demands;
    SheetSolid sheets[SEARCHED_SHEETS];
    size_t sheet_count; // of all that were added

    // Of the shape in hand.
    const Shape *shape;
    const MaterialNeeds *needs;
    ShapeTraits traits;
    double gap; // m: to another metal
    Edges edges;
    const Solid *pierced; // the sheet in which it is a hole, or NULL
} ShapeNeeds;

static Axis axes_of(const ShapeNeeds *own) {
    return grid_axes(own->demands->geometry->grid);
}

// Sets `pierced`, and the edges of the hole.
static void find_hole(ShapeNeeds *own, const Solid *solid) {
    own->pierced = NULL;
    for (size_t k = 0; k < own->sheet_count && k < SEARCHED_SHEETS && !own->pierced; k++) {
        const Bounds *sheet = &own->sheets[k].solid->bounds;
        const Axis normal = own->sheets[k].normal;
        if (bounds_overlap(sheet, &solid->bounds) &&
            sheet_is_pierced(sheet, normal, solid->bounds.from[normal], solid->bounds.to[normal])) {
            own->pierced = own->sheets[k].solid;
            own->edges.thin = normal;
        }
    }
    own->edges.width = INFINITY;
    for (Axis axis = AXIS_X; axis < axes_of(own); axis++) {
        const double size = own->traits.axial || own->edges.thin != AXIS_Z
                                ? solid_extent(own->demands, solid, axis)
                                : own->traits.thickness;
        own->edges.width =
            axis == own->edges.thin ? own->edges.width : fmin(own->edges.width, size);
    }
}

static void demand_over(const ShapeNeeds *own, const Solid *solid, Axis axis, double cell,
                        FeatureKind kind) {
    const Feature feature = {kind, &own->shape->section, .size = 0};
    const double spare =
        kind == FEATURE_CURVE ? cell : 0; // for the cells that a curve's ends lie in
    const CellLimit limit = {solid->bounds.from[axis] - spare, solid->bounds.to[axis] + spare,
                             cell};
    if (cell >= THINNEST_FEATURE / GAP_CELLS * own->demands->axes[axis].largest) {
        demand_cells(own->demands, axis, limit, &feature);
    }
}

// A hole has the faces of the metal around it.
static bool meets_plasmonic(const ShapeNeeds *own, const Solid *solid) {
    const Geometry *geometry = own->demands->geometry;
    const MaterialNeeds *materials = own->demands->materials;
    return own->needs->plasmonic || materials[geometry->scenario->domain.background].plasmonic ||
           (!own->needs->metal && own->gap <= bounds_extent(&solid->bounds, AXIS_X) * (1 + 1e-2) &&
            own->demands->has_plasmonic);
}

// INFINITY if its faces ask for none.
static double curve_cell(const ShapeNeeds *own, const Solid *solid) {
    const Grid *grid = own->demands->geometry->grid;
    const double half = own->traits.thickness / 2, radius = own->traits.radius;
    const bool plasmonic = grid->polarization != POLARIZATION_TM && meets_plasmonic(own, solid);
    const bool metal = own->needs->metal || own->pierced || isfinite(own->gap);
    const double cells = plasmonic
                             ? plasmonic_radius_cells(&own->demands->geometry->scenario->domain)
                         : metal ? METAL_RADIUS_CELLS
                                 : DIELECTRIC_RADIUS_CELLS;
    if (!metal && half < SMALLEST_DIELECTRIC * own->demands->axes[AXIS_X].largest) {
        return INFINITY;
    }
    const double wall =
        fmax(half / WALL_RADIUS_CELLS, own->needs->conductor ? wall_cell(own->demands, solid) : 0);
    const double cell = fmin(own->traits.curved || plasmonic ? radius / cells : INFINITY, wall) /
                        own->demands->fineness;
    return own->needs->metal && !own->needs->conductor ? fmin(cell, own->needs->cell) : cell;
}

static bool has_slanted_edges(const Solid *solid) {
    bool slanted = solid->outline.count == 0;
    for (size_t k = 0; k < solid->outline.count && !slanted; k++) {
        const double *a = polygon_vertex(solid->outline, k)->at;
        const double *b = polygon_next(solid->outline, k)->at;
        const double x = fabs(b[AXIS_X] - a[AXIS_X]), y = fabs(b[AXIS_Y] - a[AXIS_Y]);
        slanted = fmin(x, y) > 1e-6 * fmax(x, y);
    }
    return slanted;
}

static void demand_edges(const ShapeNeeds *own, const Solid *solid, Axis axis) {
    if (axis == own->edges.thin) {
        edges_demand_normal(&own->edges, own->pierced ? own->pierced : solid);
    } else {
        edges_demand(&own->edges, solid, axis);
    }
}

static void demand_solid(const ShapeNeeds *own, const Solid *solid, Axis axis) {
    const bool flat = solid->kind->facets ? own->traits.axial
                      : axis == AXIS_Z    ? solid->kind->extruded
                                          : !has_slanted_edges(solid);
    const Bitmap *bitmap = &own->shape->bitmap;
    if (!own->needs->metal) {
        demand_over(own, solid, axis, own->needs->cell, FEATURE_WAVELENGTH);
    }
    if (own->shape->kind == SHAPE_IMAGE && axis != AXIS_Z && !own->shape->is_turned) {
        const double pixel = fmin(own->shape->size[AXIS_X] / (double)bitmap->width,
                                  own->shape->size[AXIS_Y] / (double)bitmap->height);
        const double least = own->demands->axes[axis].largest * PIXEL_OF_LARGEST;
        demand_over(own, solid, axis, fmin(fmax(pixel, least), own->needs->cell), FEATURE_PIXELS);
        return;
    }
    if (!flat) {
        demand_over(own, solid, axis, curve_cell(own, solid), FEATURE_CURVE);
    }
    if (own->needs->metal || own->pierced) {
        demand_edges(own, solid, axis);
    }
}

// Of the copies in an array, one row along each axis speaks for all.
static bool is_in_first_row(const Solid *solid, const Solid *first, Axis along) {
    bool same = true;
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        same &= axis == along || solid->offset[axis] == first->offset[axis];
    }
    return same;
}

static void demand_shape(ShapeNeeds *own, const Solid *first, const Solid *last) {
    CellDemands *demands = own->demands;
    own->shape = &demands->geometry->scenario->shapes[first->shape];
    own->needs = &demands->materials[own->shape->material];
    own->traits = shape_traits(own->shape, demands->geometry->grid);
    own->edges = (Edges){demands, own->shape, own->traits.axial,
                         .metal_side = own->needs->metal ? 1 : -1, .thin = AXES_3D};
    own->pierced = NULL;
    face_search_shape(demands, first, last, own->edges.gaps);
    own->gap =
        fmin(fmin(own->edges.gaps[AXIS_X], own->edges.gaps[AXIS_Y]), own->edges.gaps[AXIS_Z]);
    for (const Solid *solid = first; solid <= last; solid++) {
        for (Axis axis = AXIS_X; axis < axes_of(own); axis++) {
            if (!is_in_first_row(solid, first, axis)) {
                continue;
            }
            if (own->needs->metal) {
                edges_measure(&own->edges, solid, own->traits, own->needs->conductor);
            } else {
                find_hole(own, solid);
            }
            demand_solid(own, solid, axis);
            if (own->needs->metal && axis == own->edges.thin) {
                own->sheets[own->sheet_count++ % SEARCHED_SHEETS] = (SheetSolid){solid, axis};
            }
        }
    }
}

size_t shape_demands_add(CellDemands *demands) {
    const Solids *solids = &demands->geometry->solids;
    ShapeNeeds own = {.demands = demands};
    size_t skipped = 0;
    for (size_t first = 0, next = 0; first < solids->count && !demands->failed; first = next) {
        while (next < solids->count && solids->items[next].shape == solids->items[first].shape) {
            next++;
        }
        demand_shape(&own, &solids->items[first], &solids->items[next - 1]);
        skipped += face_search_has_stopped(demands);
    }
    return skipped;
}
