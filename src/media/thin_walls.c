#include "media/thin_walls.h"

#include <string.h>

#include "geometry/ray.h"

enum { MOST_WAYPOINTS = 48 };
// In cells.
static const double INSET = 2e-6; // of a face's edges from its box
static const double TIE = 1e-4;   // lengths this close are equal, so that symmetric scenes stay so
static const double NUDGE = 1e-3; // from a corner into the open
static const double WIDENING_MARGIN = 3; // more than widening adds to a shape

typedef struct {
    double at[AXES_3D];
} Point;

// Its ends are shares of the way along an edge.
typedef struct {
    double from, to;
    Point middle;
} OpenStretch;

// A point stands for each open edge. The waypoints, around which paths may bend, follow them.
typedef struct {
    Ray ray;
    Axis normal;
    SiteBox site;
    Point center;
    Point points[FACE_EDGES + MOST_WAYPOINTS];
    int side[FACE_EDGES + MOST_WAYPOINTS]; // the same for points that are known to be connected
    double length[FACE_EDGES];             // of the open stretch, or 0 for an edge with no point
    int count;
    unsigned sealed;
} FaceView;

// Whether its copies, or its periodic images, may touch. Upright boxes meet over their full width.
static bool may_touch_itself(const Shape *shape, const Grid *grid) {
    const double margin = WIDENING_MARGIN * grid_largest_cell(grid);
    Bounds bounds;
    if (shape_traits(shape, grid).axial) {
        return false;
    }
    if (!shape_bounds(shape, grid_smallest_cell(grid), &bounds)) {
        return true;
    }
    bool touches = false;
    for (Axis axis = AXIS_X; axis < grid_axes(grid); axis++) {
        const double reach = bounds_extent(&bounds, axis) + margin;
        const double pitch = fabs(shape->pitch[axis]), further = (double)shape->repeat[axis] - 1;
        touches |= further > 0 && pitch < reach;
        touches |= grid_is_periodic(grid, axis) &&
                   grid->to[axis] - grid->from[axis] < further * pitch + reach;
    }
    return touches;
}

// On a graded grid, a slanted shape may also reach cells that are wider than it was made.
static bool may_stay_thin(const Shape *shape, const Grid *grid) {
    const ShapeTraits traits = shape_traits(shape, grid);
    return !traits.can_widen || may_touch_itself(shape, grid) ||
           (grid_is_graded(grid) && !traits.axial);
}

bool thin_walls_possible(const Geometry *geometry) {
    const Scenario *scenario = geometry->scenario;
    if (scenario->run.release == 1) {
        return false; // its checkpoints hold fields on the edges that would be sealed
    }
    bool beneath = geometry->conductor[scenario->domain.background], possible = false;
    for (const Shape *shape = scenario->shapes; shape < scenario->shapes + scenario->shape_count;
         shape++) {
        if (shape_is_unpainted(geometry, shape)) {
            continue;
        }
        const bool conductor = geometry->conductor[shape->material];
        possible = possible || beneath || (conductor && may_stay_thin(shape, geometry->grid));
        beneath |= conductor;
    }
    return possible;
}

// Moves a point by so many cells, but keeps it within the box.
static Point moved(const FaceView *view, Point point, Axis axis, double cells) {
    const Bounds *box = &view->ray.region->box;
    const double width = view->site.width[axis];
    point.at[axis] = fmin(fmax(point.at[axis] + cells * width, box->from[axis] + INSET * width),
                          box->to[axis] - INSET * width);
    return point;
}

static Point edge_middle(const FaceView *view, int n) {
    const Axis axis = face_edge_offset(view->ray.geometry->grid, view->normal, n);
    return moved(view, view->center, axis, n % SIDE_COUNT ? 1 : -1);
}

// Without smoothing, an edge stands for its middle.
static double merit(const FaceView *view, const RaySegment *segment) {
    const bool smoothing = view->ray.geometry->scenario->domain.smoothing;
    const bool counts = smoothing || (segment->from <= 0.5 && segment->to >= 0.5);
    return counts && !ray_segment_is_conductor(&view->ray, segment) ? segment->to - segment->from
                                                                    : 0;
}

// Joins the open segments of the last cast, whose dielectrics do not matter here.
static void join_open_segments(Ray *ray) {
    size_t count = 0;
    for (size_t k = 0; k < ray->segments.count; k++) {
        RaySegment *items = ray->segments.items;
        if (count > 0 && !ray_segment_is_conductor(ray, &items[k]) &&
            !ray_segment_is_conductor(ray, &items[count - 1])) {
            items[count - 1].to = items[k].to;
        } else {
            items[count++] = items[k];
        }
    }
    ray->segments.count = count;
}

// The stretch for which the edge through `middle` stands. It is empty if none is the longest.
static OpenStretch longest_stretch(FaceView *view, Point middle, Axis along) {
    const Point from = moved(view, middle, along, -1), to = moved(view, middle, along, 1);
    ray_cast(&view->ray, from.at, to.at);
    join_open_segments(&view->ray);
    OpenStretch longest = {0};
    double second = 0;
    for (size_t k = 0; k < view->ray.segments.count; k++) {
        const RaySegment *segment = &view->ray.segments.items[k];
        const double length = merit(view, segment);
        second = fmax(second, fmin(length, longest.to - longest.from));
        if (length > longest.to - longest.from) {
            longest = (OpenStretch){.from = segment->from, .to = segment->to};
            point_between(from.at, to.at, (segment->from + segment->to) / 2, longest.middle.at);
        }
    }
    return longest.to - longest.from - second < TIE ? (OpenStretch){0} : longest;
}

static void view_edge(FaceView *view, int n) {
    const Axis along =
        third_axis(view->normal, face_edge_offset(view->ray.geometry->grid, view->normal, n));
    const OpenStretch stretch = longest_stretch(view, edge_middle(view, n), along);
    view->points[n] = stretch.middle;
    view->length[n] = stretch.to - stretch.from;
    view->sealed |= view->length[n] == 0 ? 1U << n : 0;
}

// In TM an edge is a point, which counts by its distance from the conductor.
static void view_node(FaceView *view, int n) {
    view->points[n] = edge_middle(view, n);
    ray_cast(&view->ray, view->points[n].at, edge_middle(view, 1 - n).at);
    const RaySegment *wall = ray_first_conductor(&view->ray);
    view->length[n] = wall ? wall->from : 1;
    view->sealed |= view->length[n] == 0 ? 1U << n : 0;
}

static bool has_point(const FaceView *view, int n) {
    return n >= FACE_EDGES || view->length[n] > 0;
}

static void join(FaceView *view, int a, int b) {
    const int old = view->side[b];
    for (int n = 0; n < view->count; n++) {
        view->side[n] = view->side[n] == old ? view->side[a] : view->side[n];
    }
}

typedef bool Connects(FaceView *view, Point a, Point b);

static bool in_sight(FaceView *view, Point a, Point b) {
    return ray_is_clear(&view->ray, a.at, b.at);
}

// A thick body that only grazes the face can be passed on one side of it. A wire can be passed on
// both, and must not vanish.
static bool around_graze(FaceView *view, Point a, Point b) {
    int ways = 0;
    for (Side side = SIDE_LOW; side < SIDE_COUNT; side++) {
        Point bend;
        point_between(a.at, b.at, 0.5, bend.at);
        bend = moved(view, bend, view->normal, side ? 1 : -1);
        ways += in_sight(view, a, bend) && in_sight(view, bend, b);
    }
    return ways == 1;
}

// Tries the pairs among the first `count` points. Returns whether the edges are all connected.
static bool connect(FaceView *view, int count, Connects *connects) {
    for (int a = 0; a < count; a++) {
        for (int b = 0; b < a && has_point(view, a); b++) {
            if (has_point(view, b) && view->side[a] != view->side[b] &&
                connects(view, view->points[a], view->points[b])) {
                join(view, b, a);
            }
        }
    }
    bool connected = true;
    for (int k = 0; k < FACE_EDGES * FACE_EDGES; k++) {
        const int a = k / FACE_EDGES, b = k % FACE_EDGES;
        connected &= !has_point(view, a) || !has_point(view, b) || view->side[a] == view->side[b];
    }
    return connected;
}

static void add_waypoint(FaceView *view, Point point) {
    const Geometry *geometry = view->ray.geometry;
    if (view->count < FACE_EDGES + MOST_WAYPOINTS &&
        !shape_is_conductor(geometry, region_shape_at(view->ray.region, point.at))) {
        view->side[view->count] = view->count;
        view->points[view->count++] = point;
    }
}

// A gap along an axis turns just before the wall that faces its edge.
static void add_far_walls(FaceView *view) {
    for (int n = 0; n < FACE_EDGES; n++) {
        const Axis axis = face_edge_offset(view->ray.geometry->grid, view->normal, n);
        const double inwards = n % SIDE_COUNT == SIDE_LOW ? 1 : -1;
        if (has_point(view, n) &&
            !in_sight(view, view->points[n], moved(view, view->points[n], axis, inwards))) {
            const double distance = ray_first_conductor(&view->ray)->from - NUDGE;
            add_waypoint(view, moved(view, view->points[n], axis, inwards * distance));
        }
    }
}

// Any other gap in a face normal to z turns at a vertex.
static void add_corners(FaceView *view, const Solid *solid) {
    Point corner = view->center;
    for (size_t k = 0; solid->kind->vertex(solid, k / 4, AXIS_X, &corner.at[AXIS_X]); k++) {
        solid->kind->vertex(solid, k / 4, AXIS_Y, &corner.at[AXIS_Y]);
        bool inner = true;
        for (Axis axis = AXIS_X; axis < AXES_2D; axis++) {
            const double nudge = NUDGE * view->site.width[axis];
            inner &= corner.at[axis] > view->ray.region->box.from[axis] + 2 * nudge &&
                     corner.at[axis] < view->ray.region->box.to[axis] - 2 * nudge;
            corner.at[axis] += k >> axis & 1 ? nudge : -nudge;
        }
        if (inner) {
            add_waypoint(view, corner);
        }
    }
}

// Facets may meet anywhere, so a gap among them is sought through a lattice of points.
static void add_lattice(FaceView *view) {
    enum { SIDE = 5 };
    const Axis b = next_axis(view->normal), c = next_axis(b);
    for (int k = 0; k < SIDE * SIDE; k++) {
        const div_t place = div(k, SIDE);
        const double step = (1 - 2 * NUDGE) / (SIDE - 1), first = NUDGE - 0.5;
        const Point point = moved(view, view->center, b, first + step * place.rem);
        add_waypoint(view, moved(view, point, c, first + step * place.quot));
    }
}

static bool is_connected(FaceView *view) {
    const Polarization polarization = view->ray.geometry->grid->polarization;
    if (connect(view, FACE_EDGES, in_sight)) {
        return true;
    }
    if (polarization != POLARIZATION_TM) {
        add_far_walls(view);
    }
    const Region *region = view->ray.region;
    if (region_has_facets(region) && polarization != POLARIZATION_TM) {
        add_lattice(view);
    }
    for (size_t k = 0; k < region->count && view->normal == AXIS_Z; k++) {
        if (region->solids[k].kind->vertex) {
            add_corners(view, &region->solids[k]);
        }
    }
    return connect(view, view->count, in_sight) ||
           (polarization != POLARIZATION_TE && connect(view, FACE_EDGES, around_graze));
}

static void seal_lesser_sides(FaceView *view) {
    double totals[FACE_EDGES] = {0};
    for (int k = 0; k < FACE_EDGES * FACE_EDGES; k++) {
        const int a = k / FACE_EDGES, b = k % FACE_EDGES;
        totals[a] += view->side[a] == view->side[b] ? view->length[b] : 0;
    }
    for (int k = 0; k < FACE_EDGES * FACE_EDGES; k++) {
        const int a = k / FACE_EDGES, b = k % FACE_EDGES;
        const bool rivals =
            has_point(view, a) && has_point(view, b) && view->side[a] != view->side[b];
        view->sealed |= rivals && totals[a] < totals[b] + TIE ? 1U << a : 0;
    }
}

bool thin_walls_find(const Geometry *geometry, const Region *region, Site face, unsigned *edges) {
    FaceView view = {{.geometry = geometry, region},
                     slot_axis(face.slot),
                     site_box(geometry->grid, face),
                     .side = {0, 1, 2, 3},
                     .count = FACE_EDGES};
    memcpy(view.center.at, view.site.at, sizeof view.center.at);
    view.center = moved(&view, view.center, view.normal, INSET);
    const bool nodes = geometry->grid->polarization == POLARIZATION_TM;
    for (int n = 0; n < (nodes ? SIDE_COUNT : FACE_EDGES); n++) {
        (nodes ? view_node : view_edge)(&view, n);
    }
    if (!is_connected(&view)) {
        seal_lesser_sides(&view);
    }
    *edges = view.sealed;
    return ray_close(&view.ray);
}

bool thin_walls_check_edge(const Geometry *geometry, const Region *region, Site edge,
                           bool *sealed) {
    FaceView view = {.ray = {.geometry = geometry, region}, .site = site_box(geometry->grid, edge)};
    const Axis along = slot_axis(edge.slot), b = next_axis(along), c = next_axis(b);
    memcpy(view.center.at, view.site.at, sizeof view.center.at);
    double from = 0, to = 1;
    for (int corner = 0; corner < 4; corner++) {
        const Point beside = moved(&view, view.center, b, corner & 1 ? INSET : -INSET);
        const OpenStretch stretch =
            longest_stretch(&view, moved(&view, beside, c, corner & 2 ? INSET : -INSET), along);
        from = fmax(from, stretch.from);
        to = fmin(to, stretch.to);
    }
    *sealed = to - from < TIE;
    return ray_close(&view.ray);
}
