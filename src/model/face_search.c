#include "model/face_search.h"

#include "geometry/copies.h"
#include "geometry/ray.h"

enum {
    ENDS_A_CAST = 32, // a ray on which more solids end is cast in halves, as it costs their square
    MOST_HALVINGS = 24,
    MOST_VERTICES = 512, // a polygon with more is searched through its middle only
};

// Work counts tests of a solid's bounds, and a solid that a ray meets costs as much as so many.
static const double WORK_A_MET_SOLID = 100, MOST_WORK = 2e8;
// The share of that which a layout may take along each axis.
static const double LAYOUT_SHARE = 0.2;
// The cells across a film of metal, and any other layer.
static const double FILM_CELLS = 4, LAYER_CELLS = 2;
// A dielectric layer under this share of the largest cell is left to subpixel smoothing.
static const double THINNEST_LAYER = 0.02;
// A metal has small cells to this many skin depths below a face.
static const double SKIN_DEPTHS = 3;
// Of a normal's squared component along a ray: the face is flat; it is met head-on.
static const double FLAT = 1 - 1e-12, HEAD_ON = 0.95;
// Two materials whose ε differs by this share, as air and vacuum do, have no face between them.
static const double NO_CONTRAST = 1e-3;
// Rays pass corners at this share of the shape's size.
static const double INSET = 1e-6;

// A ray through the whole domain, whose segments have their coordinates along the axis. Curved and
// slanted faces count only from `from` to `to`: elsewhere the ray may graze them. The two are equal
// for a ray past a tip, which looks only for gaps, and NAN where only flat faces count.
typedef struct {
    CellDemands *demands;
    const Solid *owner;
    Axis axis;
    double point[AXES_3D];
    double from, to, slack;
    RaySegments segments;
    double gaps[AXES_3D]; // the narrowest so far at the owner
} Search;

static bool are_alike(const CellDemands *demands, size_t first, size_t second) {
    const MaterialNeeds *a = &demands->materials[first], *b = &demands->materials[second];
    return a->mu == b->mu && a->crystal == b->crystal &&
           cabs(a->epsilon - b->epsilon) <= NO_CONTRAST * cabs(a->epsilon + b->epsilon);
}

// Or lengthens the last segment, if no face parts them.
static void append(Search *search, RaySegment segment) {
    RaySegments *all = &search->segments;
    if (all->count > 0 &&
        are_alike(search->demands, all->items[all->count - 1].material, segment.material)) {
        all->items[all->count - 1].to = segment.to;
    } else {
        search->demands->failed |= !LIST_PUSH(all, segment);
    }
}

static void append_cast(Search *search, const Region *region, double from, double to) {
    Ray ray = {.geometry = search->demands->geometry, .region = region};
    double start[AXES_3D];
    memcpy(start, search->point, sizeof start);
    start[search->axis] = from;
    ray_cast_along(&ray, start, search->axis, to - from);
    for (size_t k = 0; k < ray.segments.count; k++) {
        RaySegment segment = ray.segments.items[k];
        segment.from = from + segment.from * (to - from);
        segment.to = from + segment.to * (to - from);
        append(search, segment);
    }
    search->demands->failed |= !ray_close(&ray);
}

// A ray tests every edge of a layout, and does so again for each face that it finds.
static double work_of_layout(const Search *search, const Solid *solid) {
    const Shape *shape = &search->demands->geometry->scenario->shapes[solid->shape];
    return shape->kind == SHAPE_LAYOUT
               ? (double)solid->outline.count * (1 + sqrt((double)shape->layout.loop_count))
               : 0;
}

// The runs of dielectric voxels along a ray are no layers that the grid should follow.
static bool is_texture(const Search *search, const Solid *solid) {
    const Shape *shape = &search->demands->geometry->scenario->shapes[solid->shape];
    return shape->kind == SHAPE_VOXELS && !search->demands->materials[shape->material].metal;
}

// The halves are unequal, so that they do not meet on a face of a regular scene.
static void cast(Search *search, const Solid *solids, size_t count, double from, double to,
                 int halvings) {
    Region region = {.background = NO_SHAPE};
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        region.box.from[axis] = axis == search->axis ? from : search->point[axis];
        region.box.to[axis] = axis == search->axis ? to : search->point[axis];
    }
    Solids met = {0};
    size_t ending = 0;
    for (size_t k = 0; k < count; k++) {
        if (bounds_overlap(&solids[k].bounds, &region.box) && !is_texture(search, &solids[k])) {
            search->demands->failed |= !LIST_PUSH(&met, solids[k]);
            ending += solids[k].bounds.from[search->axis] > from ||
                      solids[k].bounds.to[search->axis] < to;
        }
    }
    search->demands->search_work += (double)count;
    if (ending > ENDS_A_CAST && halvings < MOST_HALVINGS) {
        const double middle = from + (to - from) * (M_SQRT2 - 0.9);
        cast(search, met.items, met.count, from, middle, halvings + 1);
        cast(search, met.items, met.count, middle, to, halvings + 1);
    } else {
        region.solids = met.items;
        region.count = met.count;
        for (size_t k = 0; k < met.count; k++) {
            search->demands->search_work +=
                WORK_A_MET_SOLID + work_of_layout(search, &met.items[k]);
        }
        append_cast(search, &region, from, to);
    }
    LIST_FREE(&met);
}

static const MaterialNeeds *needs_of(const Search *search, const RaySegment *segment) {
    return &search->demands->materials[segment->material];
}

static const Section *material_section(const Search *search, const RaySegment *segment) {
    return &search->demands->geometry->scenario->materials[segment->material].section;
}

static bool begins_flat(const Search *search, const RaySegment *segment) {
    return segment->normal_squared[search->axis] > FLAT;
}

static void demand_skin(Search *search, const RaySegment *metal, double face) {
    const MaterialNeeds *needs = needs_of(search, metal);
    if (needs->metal && !needs->conductor && metal->to - metal->from > needs->cell) {
        const double depth = SKIN_DEPTHS * needs->skin_depth;
        const CellLimit limit = {fmax(face - depth, metal->from), fmin(face + depth, metal->to),
                                 needs->cell};
        const Feature skin = {
            FEATURE_SKIN, material_section(search, metal), needs->skin_depth, {0}};
        demand_cells(search->demands, search->axis, limit, &skin);
    }
}

// At the start of a segment.
static void demand_face(Search *search, const RaySegment *after) {
    const RaySegment *before = after - 1;
    demand_skin(search, before, after->from);
    demand_skin(search, after, after->from);
    if (begins_flat(search, after)) {
        const bool metal = needs_of(search, before)->metal || needs_of(search, after)->metal;
        demand_line(search->demands, search->axis, after->from,
                    metal ? METAL_FACE : DIELECTRIC_FACE);
    }
}

static bool lies_within(const Search *search, double at, double from, double to) {
    return at >= from - search->slack && at <= to + search->slack;
}

// Whether the distance between the starts of two segments is a true thickness.
static bool is_thickness(const Search *search, const RaySegment *first, const RaySegment *next) {
    const double squared =
        fmin(first->normal_squared[search->axis], next->normal_squared[search->axis]);
    const bool aimed = lies_within(search, first->from, search->from, search->to) ||
                       lies_within(search, next->from, search->from, search->to);
    return squared > FLAT || (aimed && (squared > HEAD_ON || search->from == search->to));
}

// From the start of one segment to that of another.
static Feature feature_between(const Search *search, const RaySegment *first,
                               const RaySegment *next, FeatureKind kind) {
    Feature feature = {kind, material_section(search, first), next->from - first->from, {0}};
    memcpy(feature.point, search->point, sizeof feature.point);
    feature.point[search->axis] = (first->from + next->from) / 2;
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        feature.point[axis] = fabs(feature.point[axis]) > search->slack ? feature.point[axis] : 0;
    }
    return feature;
}

// Returns whether it is thick enough to be resolved.
static bool demand_across(Search *search, const RaySegment *first, const RaySegment *next,
                          FeatureKind kind, double cells, double thinnest) {
    const Feature feature = feature_between(search, first, next, kind);
    const bool resolved = feature.size >= thinnest * search->demands->axes[search->axis].largest &&
                          is_thickness(search, first, next);
    if (resolved) {
        const CellLimit limit = {first->from, next->from,
                                 feature.size / round(cells * search->demands->fineness)};
        demand_cells(search->demands, search->axis, limit, &feature);
    }
    return resolved;
}

static bool touches_owner(const Search *search, double at) {
    const Bounds *owner = &search->owner->bounds;
    const double period = period_along(search->demands->geometry->grid, search->axis);
    const double from = owner->from[search->axis], to = owner->to[search->axis];
    return lies_within(search, at, from, to) || lies_within(search, at - period, from, to);
}

static void demand_gap(Search *search, const RaySegment *first, const RaySegment *metal) {
    CellDemands *demands = search->demands;
    const bool perfect =
        needs_of(search, first - 1)->conductor && needs_of(search, metal)->conductor;
    if (demand_across(search, first, metal, FEATURE_GAP, GAP_CELLS,
                      perfect ? THINNEST_FEATURE : THINNEST_FILM)) {
        if (touches_owner(search, first->from) || touches_owner(search, metal->from)) {
            search->gaps[search->axis] =
                fmin(search->gaps[search->axis], metal->from - first->from);
        }
    } else if (begins_flat(search, first) && begins_flat(search, metal) &&
               demands->thin_gap_count < MOST_THIN_GAPS) {
        demands->thin_gaps[demands->thin_gap_count].gap =
            feature_between(search, first, metal, FEATURE_GAP);
        demands->thin_gaps[demands->thin_gap_count++].axis = search->axis;
    }
}

// The first and the last segment go on past the domain, or into their images.
static void demand_segments(Search *search) {
    const RaySegment *first = search->segments.items, *last_metal = NULL;
    const RaySegment *end = first + search->segments.count;
    for (const RaySegment *segment = first; segment < end; segment++) {
        const MaterialNeeds *needs = needs_of(search, segment);
        if (segment > first) {
            demand_face(search, segment);
        }
        if (segment > first && segment + 1 < end && !needs->conductor &&
            search->from != search->to) {
            demand_across(search, segment, segment + 1, FEATURE_LAYER,
                          needs->metal ? FILM_CELLS : LAYER_CELLS,
                          needs->metal ? THINNEST_FILM : THINNEST_LAYER);
        }
        const bool between_walls =
            last_metal && last_metal->from == last_metal->to && segment->from == segment->to;
        if (needs->metal && last_metal && last_metal + 1 < segment && !between_walls) {
            demand_gap(search, last_metal + 1, segment);
        }
        last_metal = needs->metal ? segment : last_metal;
    }
}

// A wall counts as a face of a conductor, since a metal near it has a gap to its image.
static void add_wall(Search *search, Side side, double at) {
    const Geometry *geometry = search->demands->geometry;
    if (side_is_wall(geometry->grid, search->axis, side)) {
        RaySegment wall = {at, at, geometry->scenario->material_count, {0}};
        wall.normal_squared[search->axis] = 1;
        search->demands->failed |= !LIST_PUSH(&search->segments, wall);
    }
}

bool face_search_has_stopped(const CellDemands *demands) {
    return demands->search_work > MOST_WORK;
}

// So that the features across the seam are seen whole.
static void append_next_period(Search *search, double period) {
    const size_t count = search->segments.count;
    const double last_end = search->segments.items[count - 1].to;
    for (size_t k = 0; k < count; k++) {
        RaySegment image = search->segments.items[k];
        image.from += period;
        image.to = (k + 1 < count ? image.to : last_end) + period;
        append(search, image);
    }
}

static void search_ray(Search *search, const double point[AXES_3D], double from, double to) {
    if (face_search_has_stopped(search->demands)) {
        return;
    }
    const Geometry *geometry = search->demands->geometry;
    const AxisDemands *along = &search->demands->axes[search->axis];
    memcpy(search->point, point, sizeof search->point);
    search->from = from;
    search->to = to;
    search->segments.count = 0;
    add_wall(search, SIDE_LOW, along->from);
    const size_t first = search->segments.count;
    const double inset = TOUCHING_CELLS * grid_cell_at(geometry->grid, search->axis, along->from);
    cast(search, geometry->solids.items, geometry->solids.count, along->from + inset,
         along->to - inset, 0);
    if (search->demands->failed || search->segments.count == first) {
        return;
    }
    search->segments.items[first].from = along->from;
    search->segments.items[first].normal_squared[search->axis] = 1;
    if (along->periodic) {
        append_next_period(search, along->to - along->from);
    }
    add_wall(search, SIDE_HIGH, along->to);
    demand_segments(search);
}

// The part of a solid's bounds in the domain, a little smaller.
static Bounds inner_bounds(const Grid *grid, const Solid *solid) {
    Bounds inner = {0};
    for (Axis axis = AXIS_X; axis < grid_axes(grid); axis++) {
        const double from = fmax(solid->bounds.from[axis], grid->from[axis]);
        const double to = fmin(solid->bounds.to[axis], grid->to[axis]);
        inner.from[axis] = from + INSET * (to - from);
        inner.to[axis] = to - INSET * (to - from);
    }
    return inner;
}

static void search_corners(Search *search, const Bounds *inner) {
    const Axis axes = grid_axes(search->demands->geometry->grid);
    for (int corner = 0; corner < 1 << axes; corner++) {
        double point[AXES_3D] = {0};
        for (Axis axis = AXIS_X; axis < axes; axis++) {
            point[axis] = corner >> axis & 1 ? inner->to[axis] : inner->from[axis];
        }
        if (!(corner >> search->axis & 1)) {
            search_ray(search, point, NAN, NAN);
        }
    }
}

// Through the middle of each edge that the ray meets head-on, and past each tip that points along
// it.
static void search_outline(Search *search, const double middle[AXES_3D]) {
    const Solid *solid = search->owner;
    const Axis along = search->axis, across = other_axis(along);
    const size_t count = solid->outline.count;
    const double nudge = INSET * search->demands->axes[across].largest;
    for (size_t k = count; k < 2 * count && count <= MOST_VERTICES; k++) {
        const double *before = polygon_vertex(solid->outline, (k - 1) % count)->at;
        const double *at = polygon_vertex(solid->outline, k % count)->at;
        const double *after = polygon_vertex(solid->outline, (k + 1) % count)->at;
        double point[AXES_3D] = {[AXIS_Z] = middle[AXIS_Z]};
        const double tip = at[along] + solid->offset[along];
        if (fabs(after[along] - at[along]) < INSET * fabs(after[across] - at[across])) {
            point[across] = (at[across] + after[across]) / 2 + solid->offset[across];
            search_ray(search, point, NAN, NAN);
        } else if ((before[along] - at[along]) * (after[along] - at[along]) > 0) {
            for (int side = -1; side <= 1; side += 2) {
                point[across] = at[across] + solid->offset[across] + side * nudge;
                search_ray(search, point, tip, tip);
            }
        }
    }
}

// Through the middle of edges that the ray meets head-on, unless the last ray has met them. Those
// shorter than a cell are passed over: rounding makes them out of curves.
static void search_layout(Search *search, const double middle[AXES_3D]) {
    const Solid *solid = search->owner;
    const Axis along = search->axis, across = other_axis(along);
    const AxisDemands *range = &search->demands->axes[across];
    const double last_work = search->demands->search_work + LAYOUT_SHARE * MOST_WORK;
    double point[AXES_3D] = {middle[AXIS_X], middle[AXIS_Y], middle[AXIS_Z]};
    for (size_t k = 0; k < solid->outline.count && search->demands->search_work < last_work; k++) {
        const double *a = polygon_vertex(solid->outline, k)->at;
        const double *b = polygon_next(solid->outline, k)->at;
        const double from = fmax(fmin(a[across], b[across]) + solid->offset[across], range->from);
        const double to = fmin(fmax(a[across], b[across]) + solid->offset[across], range->to);
        if (to - from >= range->largest && fabs(b[along] - a[along]) < INSET * (to - from) &&
            point[across] != (from + to) / 2) {
            point[across] = (from + to) / 2;
            search_ray(search, point, NAN, NAN);
        }
    }
}

static void search_solid(Search *search, const Solid *solid) {
    const Geometry *geometry = search->demands->geometry;
    const Shape *shape = &geometry->scenario->shapes[solid->shape];
    const Bounds inner = inner_bounds(geometry->grid, solid);
    double middle[AXES_3D];
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        middle[axis] = bounds_middle(&inner, axis);
        if (bounds_extent(&inner, axis) < 0) {
            return;
        }
    }
    search->owner = solid;
    for (Axis axis = AXIS_X; axis < grid_axes(geometry->grid); axis++) {
        search->axis = axis;
        search->slack = THINNEST_FEATURE * search->demands->axes[axis].largest;
        search_ray(search, middle, solid->bounds.from[axis], solid->bounds.to[axis]);
        if (shape_traits(shape, geometry->grid).axial) {
            search_corners(search, &inner);
        } else if (shape->kind == SHAPE_LAYOUT && axis != AXIS_Z) {
            search_layout(search, middle);
        } else if (solid->may_cross_itself && axis != AXIS_Z) {
            search_outline(search, middle);
        }
    }
}

void face_search_shape(CellDemands *demands, const Solid *first, const Solid *last,
                       double gaps[AXES_3D]) {
    Search search = {demands, .gaps = {INFINITY, INFINITY, INFINITY}};
    const Grid *grid = demands->geometry->grid;
    const Bounds domain = bounds_around(grid, grid->from, grid->to, 0);
    while (first < last && !bounds_overlap(&first->bounds, &domain)) {
        first++;
    }
    while (first < last && !bounds_overlap(&last->bounds, &domain)) {
        last--;
    }
    if (!is_texture(&search, first)) {
        search_solid(&search, first);
    }
    if (last != first && !is_texture(&search, last)) {
        search_solid(&search, last);
    }
    LIST_FREE(&search.segments);
    memcpy(gaps, search.gaps, sizeof search.gaps);
}
