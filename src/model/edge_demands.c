#include "model/edge_demands.h"

#include "core/constants.h"

// An edge has cells of at most these shares of the metal's width, of the gap to the next metal, and
// for a sheet of the largest cell. A gap within a sheet's plane counts as a width.
static const double EDGE_OF_WIDTH = 0.25, EDGE_OF_GAP = 0.5, EDGE_OF_LARGEST = 0.5;
// A conductor that is this many times thinner than it is wide is a sheet, which needs one line.
static const double SHEET_RATIO = 8;
// The grid sees a sheet's edge further out than it is. The rule of thirds makes up for that: it
// leaves the first share of the edge's cell in the metal. That is right where the cells across the
// sheet start at the second share of that cell.
static const double METAL_SHARE = 1.0 / 3, NORMAL_SHARE = 0.75;
// See wall_cell.
static const double WALL_OF_LARGEST = 0.25, WALL_OF_EXTENT = 0.025;
// A polygon has an edge where it turns by more than this, in radians.
static const double SHARP_TURN = PI / 5;
// Rounding makes a layout's curves jagged, so their turns are measured between chords this long.
static const double CHORD_OF_CELL = 0.5;
enum { MOST_CHORD_EDGES = 64 };

double wall_cell(const CellDemands *demands, const Solid *solid) {
    const double extent =
        fmax(solid_extent(demands, solid, AXIS_X), solid_extent(demands, solid, AXIS_Y));
    return fmin(WALL_OF_LARGEST * demands->axes[AXIS_X].largest, WALL_OF_EXTENT * extent);
}

void edges_measure(Edges *edges, const Solid *solid, ShapeTraits traits, bool conductor) {
    const double largest = edges->demands->axes[AXIS_X].largest;
    const double thickness =
        fmax(traits.thickness, conductor ? wall_cell(edges->demands, solid) / EDGE_OF_WIDTH : 0);
    double least = INFINITY, second = INFINITY;
    Axis thin = AXIS_X;
    for (Axis axis = AXIS_X; axis < grid_axes(edges->demands->geometry->grid); axis++) {
        const double size =
            traits.axial || axis == AXIS_Z ? solid_extent(edges->demands, solid, axis) : thickness;
        second = fmin(second, fmax(least, size));
        thin = size < least ? axis : thin;
        least = fmin(least, size);
    }
    const bool flat =
        isfinite(least) && least * SHEET_RATIO <= second && (traits.axial || thin == AXIS_Z);
    edges->thin = flat && conductor ? thin : AXES_3D;
    edges->width = flat && (conductor || least < THINNEST_FILM * largest) ? second : least;
}

static double edge_cell(const Edges *edges, Axis axis) {
    const double largest = edges->demands->axes[axis].largest;
    double cell = EDGE_OF_WIDTH * edges->width;
    for (Axis along = AXIS_X; along < AXES_3D; along++) {
        const bool in_plane = edges->thin != AXES_3D && edges->thin != along;
        cell = fmin(cell, (in_plane ? EDGE_OF_WIDTH : EDGE_OF_GAP) * edges->gaps[along]);
    }
    return fmin(fmax(cell / edges->demands->fineness, THINNEST_FEATURE * largest),
                (edges->thin == AXES_3D ? 1 : EDGE_OF_LARGEST) * largest);
}

// `outwards` is 1 or -1 at a straight edge of a sheet, and otherwise 0. A subdivided grid keeps the
// thirds in its own first cell.
static void demand_edge(const Edges *edges, Axis axis, double at, int outwards) {
    const AxisDemands *along = &edges->demands->axes[axis];
    const double cell = edge_cell(edges, axis);
    const double inner = at - outwards * METAL_SHARE * cell / round(along->subdivision);
    const double outer = inner + outwards * cell;
    const Feature feature = {FEATURE_EDGE, &edges->shape->section, .size = 0};
    if (at <= along->from || at >= along->to) {
        return;
    }
    demand_cells(edges->demands, axis, (CellLimit){fmin(inner, outer), fmax(inner, outer), cell},
                 &feature);
    if (outwards != 0) {
        demand_line(edges->demands, axis, inner, SHEET_EDGE);
        demand_line(edges->demands, axis, outer, SHEET_EDGE);
    }
}

// Whether its faces across an axis end within the domain.
static bool has_edges(const Edges *edges, const Solid *solid, Axis normal) {
    bool ends = false;
    for (Axis axis = AXIS_X; axis < grid_axes(edges->demands->geometry->grid); axis++) {
        const AxisDemands *along = &edges->demands->axes[axis];
        ends |= axis != normal &&
                (solid->bounds.from[axis] > along->from || solid->bounds.to[axis] < along->to);
    }
    return ends;
}

static void middle_in_domain(const Edges *edges, const Solid *solid, double point[AXES_3D]) {
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        const AxisDemands *along = &edges->demands->axes[axis];
        point[axis] = (fmax(solid->bounds.from[axis], along->from) +
                       fmin(solid->bounds.to[axis], along->to)) /
                      2;
    }
}

static void demand_box_edges(const Edges *edges, const Solid *solid, Axis axis) {
    for (int outwards = -1; outwards <= 1 && has_edges(edges, solid, axis); outwards += 2) {
        const double at = outwards < 0 ? solid->bounds.from[axis] : solid->bounds.to[axis];
        demand_edge(edges, axis, at, edges->thin == AXES_3D ? 0 : edges->metal_side * outwards);
    }
}

// The next vertex, in steps of so many, that lies at least `chord` from vertex k.
static const Vertex *vertex_beyond(Polygon loop, size_t k, size_t step, double chord) {
    const double *from = polygon_vertex(loop, k)->at;
    for (int taken = 1;; taken++) {
        k = (k + step) % loop.count;
        const Vertex *next = polygon_vertex(loop, k);
        if (taken == MOST_CHORD_EDGES ||
            hypot(next->at[AXIS_X] - from[AXIS_X], next->at[AXIS_Y] - from[AXIS_Y]) >= chord) {
            return next;
        }
    }
}

// The seam at which a ring's outline is cut open has no corners.
static bool is_corner(Polygon loop, size_t k, double chord) {
    const Vertex *a = vertex_beyond(loop, k, loop.count - 1, chord);
    const Vertex *b = polygon_vertex(loop, k), *c = vertex_beyond(loop, k, 1, chord);
    const double ux = b->at[AXIS_X] - a->at[AXIS_X], uy = b->at[AXIS_Y] - a->at[AXIS_Y];
    const double vx = c->at[AXIS_X] - b->at[AXIS_X], vy = c->at[AXIS_Y] - b->at[AXIS_Y];
    return a->face && b->face && fabs(atan2(ux * vy - uy * vx, ux * vx + uy * vy)) > SHARP_TURN;
}

// For an edge that lies across the axis. A layout has its material on the left of every edge.
static bool lies_above(const Edges *edges, const Solid *solid, const Vertex *a, const Vertex *b,
                       Axis axis) {
    const Axis across = other_axis(axis);
    const double way = b->at[across] - a->at[across];
    if (edges->shape->kind == SHAPE_LAYOUT) {
        return (way > 0) == (axis == AXIS_Y);
    }
    double point[AXES_3D];
    middle_in_domain(edges, solid, point);
    point[across] = (a->at[across] + b->at[across]) / 2 + solid->offset[across];
    point[axis] = a->at[axis] + solid->offset[axis] + 1e-6 * fabs(way);
    return solid->kind->contains(solid, point);
}

static void demand_loop_edges(const Edges *edges, const Solid *solid, Polygon loop, Axis axis) {
    const double chord =
        edges->shape->kind == SHAPE_LAYOUT ? CHORD_OF_CELL * edge_cell(edges, axis) : 0;
    const Axis across = other_axis(axis);
    for (size_t k = 0; k < loop.count; k++) {
        const Vertex *a = polygon_vertex(loop, k), *b = polygon_vertex(loop, k + 1);
        const double at = a->at[axis] + solid->offset[axis];
        const double length = fabs(b->at[across] - a->at[across]);
        if (edges->thin == AXIS_Z && a->face && fabs(b->at[axis] - a->at[axis]) < 1e-6 * length &&
            length > edge_cell(edges, across)) {
            demand_edge(edges, axis, at,
                        edges->metal_side * (lies_above(edges, solid, a, b, axis) ? -1 : 1));
        } else if (is_corner(loop, k, chord)) {
            demand_edge(edges, axis, at, 0);
        }
    }
}

void edges_demand(const Edges *edges, const Solid *solid, Axis axis) {
    if (edges->axial || (axis == AXIS_Z && solid->kind->extruded)) {
        demand_box_edges(edges, solid, axis);
    } else if (axis != AXIS_Z) {
        for (size_t k = 0; k < solid->outline.count;) {
            const Polygon loop = polygon_loop(solid->outline, k);
            demand_loop_edges(edges, solid, loop, axis);
            k += loop.count;
        }
    }
}

void edges_demand_normal(const Edges *edges, const Solid *sheet) {
    const Axis normal = edges->thin;
    const Feature feature = {FEATURE_EDGE, &edges->shape->section, .size = 0};
    const CellLimit limit = {sheet->bounds.from[normal], sheet->bounds.to[normal],
                             NORMAL_SHARE * edge_cell(edges, normal)};
    if (edges->metal_side < 0 || has_edges(edges, sheet, normal)) {
        demand_cells(edges->demands, normal, limit, &feature);
    }
    if (edges->metal_side > 0) {
        demand_line(edges->demands, normal, limit.from, SHEET_FACE);
        demand_line(edges->demands, normal, limit.to, SHEET_FACE);
    }
}
