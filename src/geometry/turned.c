// Any other solid, turned about its centre. Each question is turned back into the axes of that
// upright solid. Clipping keeps the upright solid's outline, and shrinks the bounds to the box.
#include "geometry/continued.h"
#include "geometry/strip_section.h"

enum { SECTION_STRIPS = 1024 };

// Of a box's extent: how far scan lines and the kept outline reach past it.
static const double MARGIN = 1e-3;
// Of a scan line: shorter pieces are rounding errors.
static const double SHORTEST = 1e-10;

typedef struct {
    Solid upright; // about the origin
    Rotation turn;
    Axis own_axis[AXES_3D]; // that lies along each of the domain's, or AXES_3D
    bool axial;
    Bounds edges;
} Turned;

static Shape upright_shape(const Shape *shape) {
    Shape upright = *shape;
    upright.is_turned = false;
    memset(upright.center, 0, sizeof upright.center);
    return upright;
}

// `forwards` goes from the upright solid's axes to the domain's.
static void turn_vector(const Rotation *turn, bool forwards, const double given[AXES_3D],
                        double turned[AXES_3D]) {
    for (Axis a = AXIS_X; a < AXES_3D; a++) {
        turned[a] = 0;
        for (Axis b = AXIS_X; b < AXES_3D; b++) {
            turned[a] += (forwards ? turn->of[a][b] : turn->of[b][a]) * given[b];
        }
    }
}

// The bounds of a turned box.
static Bounds turn_box(const Rotation *turn, bool forwards, const Bounds *box) {
    Bounds turned = {0};
    for (Axis a = AXIS_X; a < AXES_3D; a++) {
        for (Axis b = AXIS_X; b < AXES_3D; b++) {
            const double weight = forwards ? turn->of[a][b] : turn->of[b][a];
            turned.from[a] += weight * (weight > 0 ? box->from[b] : box->to[b]);
            turned.to[a] += weight * (weight > 0 ? box->to[b] : box->from[b]);
        }
    }
    return turned;
}

// The cells' widths along the upright solid's axes.
static void turn_cell(const Shape *shape, const double cell[AXES_3D], double own[AXES_3D]) {
    for (Axis b = AXIS_X; b < AXES_3D; b++) {
        own[b] = 0;
        for (Axis a = AXIS_X; a < AXES_3D; a++) {
            own[b] = hypot(own[b], shape->turn.of[a][b] * cell[a]);
        }
    }
}

// It is widened only if its height lies along an axis of the grid.
static ShapeTraits traits(const Shape *shape, const double cell[AXES_3D]) {
    const Shape upright = upright_shape(shape);
    double own_cell[AXES_3D];
    turn_cell(shape, cell, own_cell);
    bool quarter_turns = true, stands = false;
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        quarter_turns &= normal_axis(shape->turn.of[axis]) < AXES_3D;
        stands |= normal_axis(shape->turn.of[axis]) == AXIS_Z;
    }
    ShapeTraits traits = solid_kind(&upright)->traits(&upright, own_cell);
    const double height = shape->size[AXIS_Z];
    if (height > 0 && height < own_cell[AXIS_Z] * fmin(traits.thickness / traits.cell, 1)) {
        traits.thickness = height;
        traits.gapless = traits.cell = own_cell[AXIS_Z];
    }
    traits.axial &= quarter_turns;
    traits.can_widen &= stands;
    return traits;
}

static void widen(Shape *shape, const double cell[AXES_3D]) {
    if (traits(shape, cell).can_widen) {
        const Shape upright = upright_shape(shape);
        double own_cell[AXES_3D];
        turn_cell(shape, cell, own_cell);
        solid_kind(&upright)->widen(shape, own_cell);
        shape->size[AXIS_Z] = fmax(shape->size[AXIS_Z], own_cell[AXIS_Z]);
    }
}

// An outline's vertices give tighter bounds than its box does.
static Bounds turned_bounds(const Turned *turned) {
    const Solid *upright = &turned->upright;
    if (upright->outline.count == 0 || upright->kind == &tapered_kind) {
        return turn_box(&turned->turn, true, &upright->bounds);
    }
    Bounds all = {{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    for (size_t k = 0; k < upright->outline.count; k++) {
        Bounds edge = upright->bounds;
        for (Axis axis = AXIS_X; axis < AXES_2D; axis++) {
            edge.from[axis] = edge.to[axis] = polygon_vertex(upright->outline, k)->at[axis];
        }
        edge = turn_box(&turned->turn, true, &edge);
        for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
            all.from[axis] = fmin(all.from[axis], edge.from[axis]);
            all.to[axis] = fmax(all.to[axis], edge.to[axis]);
        }
    }
    return all;
}

static bool create(Solid *solid, const Shape *shape, SolidContext *context) {
    const Shape upright = upright_shape(shape);
    Turned turned = {.turn = shape->turn,
                     .axial = traits(shape, (const double[]){1, 1, 1}).axial,
                     context->edges};
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        turned.own_axis[axis] = normal_axis(shape->turn.of[axis]);
    }
    context->edges = ALL_SPACE;
    const bool created = solid_create(&upright, context, &turned.upright);
    context->edges = turned.edges;
    if (!created) {
        return false;
    }
    continued_place(solid, shape, turned_bounds(&turned));
    solid->data = pool_copy(&context->pool, &turned, 1, sizeof turned);
    return solid->data != NULL;
}

// With what clipping has left of its outline. Until then the turned solid shows none, as its
// coordinates are not the domain's.
static Solid upright_solid(const Solid *solid) {
    const Turned *turned = solid->data;
    Solid upright = turned->upright;
    upright.outline = solid->outline.store ? solid->outline : upright.outline;
    return upright;
}

// The part of a box within the domain's edges, with a margin, in the solid's coordinates.
static Bounds widened_box(const Solid *solid, const Bounds *box, double share) {
    const Turned *turned = solid->data;
    Bounds own = continued_box(&turned->edges, solid, box);
    double least = INFINITY;
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        least = fmin(least, bounds_extent(box, axis));
    }
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        own.from[axis] -= share * least;
        own.to[axis] += share * least;
    }
    return own;
}

// An outline marks both of its axes for any face, which would hide flat layers.
static void narrow_varies(const Solid *upright, bool varies[AXES_3D]) {
    varies[AXIS_X] = varies[AXIS_Y] = false;
    for (size_t k = 0; k < upright->outline.count; k++) {
        const Vertex *a = polygon_vertex(upright->outline, k),
                     *b = polygon_next(upright->outline, k);
        const double x = fabs(b->at[AXIS_X] - a->at[AXIS_X]),
                     y = fabs(b->at[AXIS_Y] - a->at[AXIS_Y]);
        varies[AXIS_X] |= a->face && y > NORMAL_TOLERANCE * x;
        varies[AXIS_Y] |= a->face && x > NORMAL_TOLERANCE * y;
    }
}

static Cover clip(Solid *solid, const Bounds *box, SolidStore *store, bool varies[AXES_3D]) {
    const Turned *turned = solid->data;
    const Bounds own = continued_box(&turned->edges, solid, box),
                 wide = widened_box(solid, box, MARGIN);
    const Bounds upright_box = turn_box(&turned->turn, false, &wide);
    Solid upright = upright_solid(solid);
    bool own_varies[AXES_3D] = {0};
    const Cover cover = bounds_overlap(&upright.bounds, &upright_box)
                            ? upright.kind->clip(&upright, &upright_box, store, own_varies)
                            : COVER_OUTSIDE;
    if (cover == COVER_CUT && upright.kind == &extrusion_kind) {
        narrow_varies(&upright, own_varies);
    }
    for (Axis a = AXIS_X; a < AXES_3D; a++) {
        for (Axis b = AXIS_X; b < AXES_3D; b++) {
            varies[a] |= own_varies[b] && turned->turn.of[a][b] != 0 && bounds_extent(&own, a) > 0;
        }
    }
    solid->outline = upright.outline;
    continued_keep(solid, box);
    return cover;
}

// An image is taken as filled where it is at least half filled.
static bool contains_own(const Solid *solid, const Solid *upright, const double own[AXES_3D]) {
    const Turned *turned = solid->data;
    double point[AXES_3D];
    turn_vector(&turned->turn, false, own, point);
    return solid_covers(upright, point);
}

static bool contains(const Solid *solid, const double point[AXES_3D]) {
    const Turned *turned = solid->data;
    const Solid upright = upright_solid(solid);
    double own[AXES_3D];
    continued_point(&turned->edges, solid, point, own);
    return contains_own(solid, &upright, own);
}

static void cast_own(const Solid *solid, const double from[AXES_3D], const double to[AXES_3D],
                     Crossings *crossings) {
    const Turned *turned = solid->data;
    const Solid upright = upright_solid(solid);
    double start[AXES_3D], end[AXES_3D];
    turn_vector(&turned->turn, false, from, start);
    turn_vector(&turned->turn, false, to, end);
    size_t kept = crossings->list.count;
    upright.kind->cast(&upright, start, end, crossings);
    for (size_t k = kept; k < crossings->list.count; k++) {
        const Crossing given = crossings->list.items[k];
        if (given.at > 0 && given.at < 1) {
            crossings->list.items[kept].at = given.at;
            turn_vector(&turned->turn, true, given.normal, crossings->list.items[kept++].normal);
        }
    }
    crossings->list.count = kept;
}

static void cast(const Solid *solid, const double from[AXES_3D], const double to[AXES_3D],
                 Crossings *crossings) {
    const Turned *turned = solid->data;
    continued_cast(&turned->edges, solid, cast_own, from, to, crossings);
}

// Of a ray's crossings from `first` on, keeps those at which it enters or leaves the solid.
static void keep_changes(const Solid *solid, const double *from, const double *to,
                         Crossings *crossings, size_t first) {
    const Solid upright = upright_solid(solid);
    Crossing *items = crossings->list.items + first;
    const size_t count = crossings->list.count - first;
    crossings_sort(&(Crossings){.list = {items, count, count}});
    crossings->list.count = first;
    bool was_inside = false;
    for (size_t k = 0; k < count; k++) {
        if (k + 1 < count && items[k + 1].at - items[k].at < SHORTEST) {
            continue;
        }
        double middle[AXES_3D];
        point_between(from, to, k + 1 < count ? (items[k].at + items[k + 1].at) / 2 : 1, middle);
        const bool inside = k + 1 < count && contains_own(solid, &upright, middle);
        if (inside != was_inside) {
            items[k].winding = inside ? 1 : -1;
            crossings->list.items[crossings->list.count++] = items[k];
        }
        was_inside = inside;
    }
}

static void scan(const Solid *solid, Axis along, const double point[AXES_3D],
                 Crossings *crossings) {
    const Turned *turned = solid->data;
    const Bounds reach = widened_box(solid, &solid->bounds, MARGIN / 2);
    double from[AXES_3D], to[AXES_3D];
    continued_point(&turned->edges, solid, point, from);
    memcpy(to, from, sizeof to);
    from[along] = reach.from[along];
    to[along] = reach.to[along];
    const size_t first = crossings->list.count;
    for (int end = 0; end < 2; end++) {
        Crossing crossing = {.at = end};
        crossing.normal[along] = 1;
        crossings_add(crossings, crossing);
    }
    cast_own(solid, from, to, crossings);
    keep_changes(solid, from, to, crossings, first);
    for (size_t k = first; k < crossings->list.count; k++) {
        Crossing *crossing = &crossings->list.items[k];
        crossing->at = from[along] + crossing->at * (to[along] - from[along]);
    }
    continued_scan(&turned->edges, solid, along, point, crossings, first);
}

static bool section(const Solid *solid, const Shape *shape, Axis normal, double position,
                    FlatShapes *cuts) {
    return strip_section(solid, shape, normal, position, SECTION_STRIPS, cuts);
}

// Adds the part in a box of the rectangle that has a corner and two sides in the upright axes.
static void add_rectangle(const Solid *solid, const Bounds *box, const double corner[AXES_3D],
                          const double first[AXES_3D], const double second[AXES_3D],
                          BoxFacets *all) {
    const Turned *turned = solid->data;
    Facet facet = {.count = 4};
    for (int k = 0; k < facet.count; k++) {
        double point[AXES_3D];
        for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
            point[axis] = corner[axis] + (k == 1 || k == 2) * first[axis] + (k >= 2) * second[axis];
        }
        turn_vector(&turned->turn, true, point, facet.corners[k].at);
    }
    const MeshVertex normal =
        area_vector(facet.corners[0].at, facet.corners[1].at, facet.corners[2].at);
    const Bounds own = continued_box(&turned->edges, solid, box);
    facet_clip(&facet, &own);
    facets_add(all, &facet, normal.at, solid->offset);
}

// An extrusion's walls, and the whole planes of its ends. `around` holds the box, in its axes.
static void add_extrusion(const Solid *solid, const Solid *upright, const Bounds *box,
                          const Bounds *around, BoxFacets *all) {
    const double bottom = bounds_clamp(around, AXIS_Z, upright->bounds.from[AXIS_Z]);
    const double top = bounds_clamp(around, AXIS_Z, upright->bounds.to[AXIS_Z]);
    const double *low = around->from, up[] = {0, 0, top - bottom};
    const double x[] = {bounds_extent(around, AXIS_X), 0, 0},
                 y[] = {0, bounds_extent(around, AXIS_Y), 0};
    if (bottom > low[AXIS_Z]) {
        add_rectangle(solid, box, (const double[]){low[AXIS_X], low[AXIS_Y], bottom}, y, x, all);
    }
    if (top < around->to[AXIS_Z]) {
        add_rectangle(solid, box, (const double[]){low[AXIS_X], low[AXIS_Y], top}, x, y, all);
    }
    for (size_t k = 0; k < upright->outline.count; k++) {
        const Vertex *a = polygon_vertex(upright->outline, k),
                     *b = polygon_next(upright->outline, k);
        const double side[] = {b->at[AXIS_X] - a->at[AXIS_X], b->at[AXIS_Y] - a->at[AXIS_Y], 0};
        if (a->face) {
            add_rectangle(solid, box, (const double[]){a->at[AXIS_X], a->at[AXIS_Y], bottom}, side,
                          up, all);
        }
    }
}

// An outline may run either way, so the normal is turned outwards here.
static bool is_plane(const Solid *solid, const Bounds *box, BoxFacets *all) {
    const Turned *turned = solid->data;
    double behind[AXES_3D], before[AXES_3D];
    if (!continued_is_within(&turned->edges, box) || !facets_are_flat(all, box, behind, before)) {
        return false;
    }
    const bool points_inwards = contains(solid, before);
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        all->normal[axis] *= points_inwards ? -1 : 1;
    }
    return contains(solid, behind) != points_inwards;
}

// Those along the upright solid's axes that are also the domain's.
static void add_levels(const Solid *solid, const Solid *upright, const Bounds *box,
                       const Bounds *around, BoxFacets *all) {
    const Turned *turned = solid->data;
    BoxFacets inner = {0};
    if (upright->kind->facets) {
        upright->kind->facets(upright, around, &inner);
    }
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        const Axis own = turned->own_axis[axis];
        if (own == AXES_3D) {
            continue;
        }
        double at;
        for (size_t k = 0; upright->kind->vertex && upright->kind->vertex(upright, k, own, &at);
             k++) {
            facets_add_level(&inner, around, own, at);
        }
        for (int k = 0; k < inner.level_count[own]; k++) {
            facets_add_level(all, box, axis,
                             turned->turn.of[axis][own] * inner.levels[own][k] +
                                 solid->offset[axis]);
        }
    }
    all->sampled |= !turned->axial || inner.sampled || upright->kind->density;
}

static void facets(const Solid *solid, const Bounds *box, BoxFacets *all) {
    const Turned *turned = solid->data;
    const Solid upright = upright_solid(solid);
    const Bounds wide = widened_box(solid, box, MARGIN),
                 around = turn_box(&turned->turn, false, &wide);
    add_levels(solid, &upright, box, &around, all);
    if (upright.kind == &extrusion_kind) {
        add_extrusion(solid, &upright, box, &around, all);
        all->is_plane = is_plane(solid, box, all);
    }
}

const SolidKind turned_kind = {.traits = traits,
                               .widen = widen,
                               .create = create,
                               .extend = continued_extend,
                               .clip = clip,
                               .contains = contains,
                               .scan = scan,
                               .cast = cast,
                               .section = section,
                               .facets = facets};
