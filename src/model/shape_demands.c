#include "model/shape_demands.h"

#include "core/constants.h"
#include "model/face_search.h"

// The cells in the radius, or half the thickness, of a shape with curved or slanted faces. The grid
// staircases a plasmonic face, except in TM.
static const double DIELECTRIC_RADIUS_CELLS = 3, METAL_RADIUS_CELLS = 6,
                    STAIRCASE_RADIUS_CELLS = 20;
// The same for a thin wall, in half its thickness.
static const double WALL_RADIUS_CELLS = 1.5;
// A dielectric whose radius is under this share of the largest cell is left to subpixel smoothing.
static const double SMALLEST_DIELECTRIC = 0.05;

// A metal's edge has cells of at most these shares of its width, of its gap to the next metal, and
// for a sheet of the largest cell.
static const double EDGE_OF_WIDTH = 0.25, EDGE_OF_GAP = 0.5, EDGE_OF_LARGEST = 0.5;
// A conductor that is this many times thinner than it is wide is a sheet, which needs one line.
static const double SHEET_RATIO = 8;
// The field at a sheet's edge is singular, so the grid sees the edge further out than it is. The
// rule of thirds makes up for that: it leaves this share of the edge's cell in the metal.
static const double METAL_SHARE_OF_EDGE_CELL = 1.0 / 3;
// A polygon has an edge where it turns by more than this, in radians.
static const double SHARP_TURN = PI / 5;

typedef struct {
    CellDemands *demands;
    const Shape *shape;
    const MaterialNeeds *needs;
    ShapeTraits traits;
    double gap;   // to another metal
    Axis thin;    // across a sheet, or AXES_3D
    double width; // its least size along the other axes
} ShapeNeeds;

static Axis axes_of(const ShapeNeeds *own) {
    return grid_axes(own->demands->geometry->grid);
}

static void measure(ShapeNeeds *own, const Solid *solid) {
    double sizes[AXES_3D], least = INFINITY, second = INFINITY;
    own->thin = AXIS_X;
    for (Axis axis = AXIS_X; axis < axes_of(own); axis++) {
        sizes[axis] = own->traits.axial || axis == AXIS_Z ? bounds_extent(&solid->bounds, axis)
                                                          : own->traits.thickness;
        second = fmin(second, fmax(least, sizes[axis]));
        own->thin = sizes[axis] < least ? axis : own->thin;
        least = fmin(least, sizes[axis]);
    }
    const bool sheet = own->needs->conductor && least * SHEET_RATIO <= second &&
                       (own->traits.axial || own->thin == AXIS_Z);
    own->thin = sheet ? own->thin : AXES_3D;
    own->width = sheet ? second : least;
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
    const bool staircased = grid->polarization != POLARIZATION_TM && meets_plasmonic(own, solid);
    const bool metal = own->needs->metal || isfinite(own->gap);
    const double cells = staircased            ? STAIRCASE_RADIUS_CELLS
                         : !own->traits.curved ? WALL_RADIUS_CELLS
                         : metal               ? METAL_RADIUS_CELLS
                                               : DIELECTRIC_RADIUS_CELLS;
    if (!metal && half < SMALLEST_DIELECTRIC * own->demands->axes[AXIS_X].largest) {
        return INFINITY;
    }
    const double cell = fmin(radius / cells, half / WALL_RADIUS_CELLS) / own->demands->fineness;
    return own->needs->metal && !own->needs->conductor ? fmin(cell, own->needs->cell) : cell;
}

static bool has_slanted_edges(const Solid *solid) {
    bool slanted = solid->outline.count == 0;
    for (size_t k = 0; k < solid->outline.count && !slanted; k++) {
        const double *a = polygon_vertex(solid->outline, k)->at;
        const double *b = polygon_vertex(solid->outline, k + 1)->at;
        const double x = fabs(b[AXIS_X] - a[AXIS_X]), y = fabs(b[AXIS_Y] - a[AXIS_Y]);
        slanted = fmin(x, y) > 1e-6 * fmax(x, y);
    }
    return slanted;
}

static double edge_cell(const ShapeNeeds *own, Axis axis) {
    const double largest = own->demands->axes[axis].largest;
    const double cell =
        fmin(EDGE_OF_WIDTH * own->width, EDGE_OF_GAP * own->gap) / own->demands->fineness;
    return fmin(fmax(cell, THINNEST_FEATURE * largest),
                (own->thin == AXES_3D ? 1 : EDGE_OF_LARGEST) * largest);
}

// `outwards` is 1 or -1 at a straight edge of a sheet, and otherwise 0. A subdivided grid keeps the
// thirds in its own first cell.
static void demand_edge(const ShapeNeeds *own, Axis axis, double at, int outwards) {
    const AxisDemands *along = &own->demands->axes[axis];
    const double cell = edge_cell(own, axis);
    const double inner =
        at - outwards * METAL_SHARE_OF_EDGE_CELL * cell / round(along->subdivision);
    const double outer = inner + outwards * cell;
    const Feature feature = {FEATURE_EDGE, &own->shape->section, .size = 0};
    if (at <= along->from || at >= along->to) {
        return;
    }
    demand_cells(own->demands, axis, (CellLimit){fmin(inner, outer), fmax(inner, outer), cell},
                 &feature);
    if (outwards != 0) {
        demand_line(own->demands, axis, inner, SHEET_EDGE);
        demand_line(own->demands, axis, outer, SHEET_EDGE);
    }
}

// Whether it has a face across an axis within the domain.
static bool ends_along(const ShapeNeeds *own, const Solid *solid, Axis axis) {
    const AxisDemands *along = &own->demands->axes[axis];
    return solid->bounds.from[axis] > along->from || solid->bounds.to[axis] < along->to;
}

static void middle_in_domain(const ShapeNeeds *own, const Solid *solid, double point[AXES_3D]) {
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        const AxisDemands *along = &own->demands->axes[axis];
        point[axis] = (fmax(solid->bounds.from[axis], along->from) +
                       fmin(solid->bounds.to[axis], along->to)) /
                      2;
    }
}

static void demand_box_edges(const ShapeNeeds *own, const Solid *solid, Axis axis) {
    bool has_edge = false;
    for (Axis other = AXIS_X; other < axes_of(own); other++) {
        has_edge |= other != axis && ends_along(own, solid, other);
    }
    for (int outwards = -1; outwards <= 1 && has_edge; outwards += 2) {
        const double at = outwards < 0 ? solid->bounds.from[axis] : solid->bounds.to[axis];
        const bool thirds = own->thin != AXES_3D && own->thin != axis;
        demand_edge(own, axis, at, thirds ? outwards : 0);
    }
}

// The seam at which a ring's outline is cut open has no corners.
static bool is_corner(Polygon outline, size_t k) {
    const Vertex *a = polygon_vertex(outline, (k + outline.count - 1) % outline.count);
    const Vertex *b = polygon_vertex(outline, k), *c = polygon_vertex(outline, k + 1);
    const double ux = b->at[AXIS_X] - a->at[AXIS_X], uy = b->at[AXIS_Y] - a->at[AXIS_Y];
    const double vx = c->at[AXIS_X] - b->at[AXIS_X], vy = c->at[AXIS_Y] - b->at[AXIS_Y];
    return a->face && b->face && fabs(atan2(ux * vy - uy * vx, ux * vx + uy * vy)) > SHARP_TURN;
}

static void demand_outline_edges(const ShapeNeeds *own, const Solid *solid, Axis axis) {
    const Axis across = other_axis(axis);
    for (size_t k = 0; k < solid->outline.count; k++) {
        const Vertex *a = polygon_vertex(solid->outline, k),
                     *b = polygon_vertex(solid->outline, k + 1);
        const double at = a->at[axis] + solid->offset[axis];
        const double length = fabs(b->at[across] - a->at[across]);
        if (own->thin == AXIS_Z && a->face && fabs(b->at[axis] - a->at[axis]) < 1e-6 * length &&
            length > edge_cell(own, across)) {
            double point[AXES_3D];
            middle_in_domain(own, solid, point);
            point[across] = (a->at[across] + b->at[across]) / 2 + solid->offset[across];
            point[axis] = at + 1e-6 * length;
            demand_edge(own, axis, at, solid->kind->contains(solid, point) ? -1 : 1);
        } else if (is_corner(solid->outline, k)) {
            demand_edge(own, axis, at, 0);
        }
    }
}

static void demand_solid(const ShapeNeeds *own, const Solid *solid, Axis axis) {
    const bool flat = axis == AXIS_Z ? solid->kind->extruded : !has_slanted_edges(solid);
    const Bitmap *bitmap = &own->shape->bitmap;
    if (!own->needs->metal) {
        demand_over(own, solid, axis, own->needs->cell, FEATURE_WAVELENGTH);
    }
    if (bitmap->fill && axis != AXIS_Z) {
        const double pixel = fmin(own->shape->size[AXIS_X] / (double)bitmap->width,
                                  own->shape->size[AXIS_Y] / (double)bitmap->height);
        const double least = own->demands->axes[axis].largest * EDGE_OF_WIDTH;
        demand_over(own, solid, axis, fmin(fmax(pixel, least), own->needs->cell), FEATURE_PIXELS);
        return;
    }
    if (!flat) {
        demand_over(own, solid, axis, curve_cell(own, solid), FEATURE_CURVE);
    }
    if (own->needs->metal && (own->traits.axial || (axis == AXIS_Z && flat))) {
        demand_box_edges(own, solid, axis);
    } else if (own->needs->metal && axis != AXIS_Z) {
        demand_outline_edges(own, solid, axis);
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

static void demand_shape(CellDemands *demands, const Solid *first, const Solid *last) {
    const Geometry *geometry = demands->geometry;
    const Shape *shape = &geometry->scenario->shapes[first->shape];
    ShapeNeeds own = {demands, shape, &demands->materials[shape->material],
                      shape_traits(shape, geometry->grid),
                      .gap = face_search_shape(demands, first, last)};
    for (const Solid *solid = first; solid <= last; solid++) {
        for (Axis axis = AXIS_X; axis < axes_of(&own); axis++) {
            if (is_in_first_row(solid, first, axis)) {
                measure(&own, solid);
                demand_solid(&own, solid, axis);
            }
        }
    }
}

size_t shape_demands_add(CellDemands *demands) {
    const Solids *solids = &demands->geometry->solids;
    size_t skipped = 0;
    for (size_t first = 0, next = 0; first < solids->count && !demands->failed; first = next) {
        while (next < solids->count && solids->items[next].shape == solids->items[first].shape) {
            next++;
        }
        demand_shape(demands, &solids->items[first], &solids->items[next - 1]);
        skipped += face_search_has_stopped(demands);
    }
    return skipped;
}
