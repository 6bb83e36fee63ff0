// A box and its mirror image are halved together until they hold little. Rays then pass through
// both, between any two vertices, and the materials are compared between any two faces on a ray.
#include "media/shape_symmetry.h"

#include "geometry/region.h"
#include "geometry/wire.h"
#include "grid/mirror.h"
#include "media/material.h"

enum { MOST_LEVELS = 96, FEW_VERTICES = 24, MOST_CUTS = 128, EVEN_CUTS = 8 };

// Of the smallest cell: faces this close to their mirror images match them.
static const double MATCHING_CELLS = 1e-5;
// The same for a curved mesh, whose triangles are seldom laid out symmetrically.
static const double TESSELLATION_CELLS = 0.02;
// Samples lie at this share of a gap, where no face is likely to be.
static const double SAMPLE_SHARE = 0.41371;
// Where solids meet, a box is halved down to this many cells, or to this share of the domain.
static const double MEETING_CELLS = 4, MEETING_SHARE = 1.0 / 256;

typedef struct {
    const Geometry *geometry;
    Axis axis;
    double tolerance; // m
    double *labels;   // by material: equal for equal ones
    bool *even;       // by shape: whether its keys alone show that it is its own mirror image
    RegionStore stores[MOST_LEVELS][2];
    Crossings crossings; // its `failed` serves the whole search
    ShapeAsymmetry *found;
} Search;

// The region of a box, and that of its mirror image.
typedef struct {
    Region own, image;
} RegionPair;

// Rising coordinates along one axis, from one side of a box to the other.
typedef struct {
    double at[MOST_CUTS];
    size_t count;
} Cuts;

static bool is_over(const Search *search) {
    return search->found->shape != NO_SHAPE || search->crossings.failed;
}

static double reflected(const Search *search, Axis axis, double at) {
    return axis == search->axis ? 2 * mirror_position(search->geometry->grid, axis) - at : at;
}

static void reflect_point(const Search *search, const double point[], double image[AXES_3D]) {
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        image[axis] = reflected(search, axis, point[axis]);
    }
}

// The mean label of the materials at a point, and the topmost shape that has a share in it.
static double label_at(const Search *search, const Region *region, const double point[],
                       size_t *shape) {
    const Scenario *scenario = search->geometry->scenario;
    *shape = region->background;
    double label = search->labels[shape_material(scenario, *shape)];
    for (const Solid *solid = region->solids; solid < region->solids + region->count; solid++) {
        if (solid->kind->contains(solid, point)) {
            const double density = solid->kind->density ? solid->kind->density(solid, point) : 1;
            label += density * (search->labels[shape_material(scenario, solid->shape)] - label);
            *shape = density > 0 ? solid->shape : *shape;
        }
    }
    return label;
}

// Whether a point lies so close to a curved mesh's surface that its triangles may explain a
// mismatch.
static bool is_near_facets(const Search *search, const Region *region, const double point[]) {
    const double reach = TESSELLATION_CELLS * grid_smallest_cell(search->geometry->grid);
    bool near = false;
    for (const Solid *solid = region->solids; solid < region->solids + region->count; solid++) {
        const bool curved = search->geometry->scenario->shapes[solid->shape].polyhedron.curved;
        for (int k = 0; k < SIDE_COUNT * AXES_3D && curved && !near; k++) {
            double moved[] = {point[AXIS_X], point[AXIS_Y], point[AXIS_Z]};
            moved[k / SIDE_COUNT] += k % SIDE_COUNT == SIDE_LOW ? -reach : reach;
            near = solid->kind->contains(solid, moved) != solid->kind->contains(solid, point);
        }
    }
    return near;
}

// Of two shapes that differ, the later one is named.
static void compare_at(Search *search, const RegionPair *pair, const double point[AXES_3D]) {
    double image[AXES_3D];
    reflect_point(search, point, image);
    size_t here, there;
    if (fabs(label_at(search, &pair->own, point, &here) -
             label_at(search, &pair->image, image, &there)) > 1e-9 &&
        !is_near_facets(search, &pair->own, point) &&
        !is_near_facets(search, &pair->image, image)) {
        const bool own = there == NO_SHAPE || (here != NO_SHAPE && here >= there);
        search->found->shape = own ? here : there;
        memcpy(search->found->point, own ? point : image, sizeof image);
    }
}

static void cast_through(const Region *region, const double from[], const double to[],
                         Crossings *crossings) {
    for (size_t k = 0; k < region->count; k++) {
        region->solids[k].kind->cast(&region->solids[k], from, to, crossings);
    }
}

static void compare_ray(Search *search, const RegionPair *pair, double point[AXES_3D], Axis along) {
    double ends[2][AXES_3D], images[2][AXES_3D];
    for (int end = 0; end < 2; end++) {
        point[along] = end ? pair->own.box.to[along] : pair->own.box.from[along];
        memcpy(ends[end], point, sizeof ends[end]);
        reflect_point(search, point, images[end]);
    }
    Crossings *crossings = &search->crossings;
    crossings->list.count = 0;
    crossings_add(crossings, (Crossing){.at = 1});
    cast_through(&pair->own, ends[0], ends[1], crossings);
    cast_through(&pair->image, images[0], images[1], crossings);
    crossings_sort(crossings);
    const double least = search->tolerance / bounds_extent(&pair->own.box, along);
    double from = 0;
    for (size_t k = 0; k < crossings->list.count && !is_over(search); k++) {
        const double to = fmin(crossings->list.items[k].at, 1);
        if (to - from > least) {
            point_between(ends[0], ends[1], from + SAMPLE_SHARE * (to - from), point);
            compare_at(search, pair, point);
        }
        from = fmax(from, to);
    }
}

static void add_cut(const Search *search, Cuts *cuts, double at) {
    size_t above = 0;
    while (above < cuts->count && cuts->at[above] < at) {
        above++;
    }
    if (above > 0 && above < cuts->count && cuts->count < MOST_CUTS &&
        fmin(at - cuts->at[above - 1], cuts->at[above] - at) > search->tolerance) {
        memmove(cuts->at + above + 1, cuts->at + above, (cuts->count++ - above) * sizeof at);
        cuts->at[above] = at;
    }
}

// Whether vertices and bounds may not tell where the materials change along an axis: among pixels,
// on slanted sidewalls, and where solids meet.
static bool hides_changes(const Region *region, Axis axis) {
    bool hides = false;
    for (size_t k = 0; k < region->count; k++) {
        const SolidKind *kind = region->solids[k].kind;
        hides |= (region->count > 1 || kind->density) && (axis != AXIS_Z || !kind->vertex);
        hides |= kind == &tapered_kind || kind == &wire_kind || kind->facets;
    }
    return hides;
}

static Cuts cuts_along(const Search *search, const RegionPair *pair, Axis axis) {
    const Bounds *box = &pair->own.box;
    Cuts cuts = {{box->from[axis], box->to[axis]}, 2};
    const bool even = hides_changes(&pair->own, axis) || hides_changes(&pair->image, axis);
    for (int k = 1; even && k < EVEN_CUTS; k++) {
        add_cut(search, &cuts, box->from[axis] + bounds_extent(box, axis) * k / EVEN_CUTS);
    }
    for (size_t k = 0; k < pair->own.count + pair->image.count; k++) {
        const bool own = k < pair->own.count;
        const Solid *solid = own ? &pair->own.solids[k] : &pair->image.solids[k - pair->own.count];
        double at;
        for (size_t n = 0; solid->kind->vertex ? solid->kind->vertex(solid, n, axis, &at) : n < 2;
             n++) {
            if (!solid->kind->vertex) {
                at = n == 0 ? solid->bounds.from[axis] : solid->bounds.to[axis];
            }
            add_cut(search, &cuts, own ? at : reflected(search, axis, at));
        }
    }
    return cuts;
}

static double sample_in(const Cuts *cuts, size_t gap) {
    return cuts->at[gap] + SAMPLE_SHARE * (cuts->at[gap + 1] - cuts->at[gap]);
}

// Facets may lie across z anywhere.
static void compare_upwards(Search *search, const RegionPair *pair) {
    const Cuts x = cuts_along(search, pair, AXIS_X), y = cuts_along(search, pair, AXIS_Y);
    for (size_t k = 0; k + 1 < y.count; k++) {
        for (size_t n = 0; n + 1 < x.count && !is_over(search); n++) {
            compare_ray(search, pair, (double[]){sample_in(&x, n), sample_in(&y, k), 0}, AXIS_Z);
        }
    }
}

// Rays along x and y suffice for other solids, since they pass between any two flat faces across z.
static void compare_rays(Search *search, const RegionPair *pair) {
    if ((region_has_facets(&pair->own) || region_has_facets(&pair->image)) &&
        (pair->own.varies[AXIS_Z] || pair->image.varies[AXIS_Z])) {
        compare_upwards(search, pair);
    }
    const Cuts heights = cuts_along(search, pair, AXIS_Z);
    for (Axis along = AXIS_X; along < AXES_2D; along++) {
        const Cuts across = cuts_along(search, pair, other_axis(along));
        for (size_t k = 0; k + 1 < heights.count; k++) {
            for (size_t n = 0; n + 1 < across.count && !is_over(search); n++) {
                double point[AXES_3D] = {[AXIS_Z] = sample_in(&heights, k)};
                point[other_axis(along)] = sample_in(&across, n);
                compare_ray(search, pair, point, along);
            }
        }
    }
}

// The longest side, in metres, that a box with this region may have when rays are cast through it.
static double longest_side(const Search *search, const Region *region, Axis axis) {
    const Grid *grid = search->geometry->grid;
    const double cell = axis_smallest_cell(grid, axis);
    double side = region->count > 1 ? fmax(MEETING_CELLS * cell,
                                           MEETING_SHARE * (grid->to[axis] - grid->from[axis]))
                                    : INFINITY;
    size_t vertices = 0;
    for (const Solid *solid = region->solids; solid < region->solids + region->count; solid++) {
        const Shape *shape = &search->geometry->scenario->shapes[solid->shape];
        vertices += solid->kind->vertex ? solid->outline.count : 2;
        if (solid->kind->facets && region->varies[axis]) {
            const double voxel = shape->voxels.labels
                                     ? shape->size[axis] / (double)shape->voxels.count[axis]
                                     : INFINITY;
            return EVEN_CUTS * fmin(fmax(voxel, cell / EVEN_CUTS), cell / 2);
        }
        if (solid->kind->density && axis != AXIS_Z) {
            side = fmin(side, EVEN_CUTS * fmin(shape->size[AXIS_X] / (double)shape->bitmap.width,
                                               shape->size[AXIS_Y] / (double)shape->bitmap.height));
        }
    }
    const bool flat = axis == AXIS_Z && region->count < 2;
    return !region->varies[axis] || flat ? INFINITY
           : vertices > FEW_VERTICES     ? fmin(side, cell)
                                         : side;
}

// The longest of the axes along which the box is too long, or AXES_3D.
static Axis axis_to_halve(const Search *search, const RegionPair *pair) {
    Axis longest = AXES_3D;
    double most = 0;
    for (Axis axis = AXIS_X; axis < grid_axes(search->geometry->grid); axis++) {
        const double extent = bounds_extent(&pair->own.box, axis);
        if (extent > most && extent > fmin(longest_side(search, &pair->own, axis),
                                           longest_side(search, &pair->image, axis))) {
            longest = axis;
            most = extent;
        }
    }
    return longest;
}

static bool holds_only_even_shapes(const Search *search, const Region *region) {
    bool even = region->background == NO_SHAPE || search->even[region->background];
    for (size_t k = 0; k < region->count && even; k++) {
        even = search->even[region->solids[k].shape];
    }
    return even;
}

static void compare_box(Search *search, const RegionPair *outer, Bounds box, int level) {
    Bounds image = box;
    image.from[search->axis] = reflected(search, search->axis, box.to[search->axis]);
    image.to[search->axis] = reflected(search, search->axis, box.from[search->axis]);
    RegionPair pair;
    search->crossings.failed |=
        !region_clip(&outer->own, box, &search->stores[level][0], &pair.own) ||
        !region_clip(&outer->image, image, &search->stores[level][1], &pair.image);
    if (is_over(search) || (holds_only_even_shapes(search, &pair.own) &&
                            holds_only_even_shapes(search, &pair.image))) {
        return;
    }
    const Axis axis = level + 1 < MOST_LEVELS ? axis_to_halve(search, &pair) : AXES_3D;
    if (axis == AXES_3D) {
        compare_rays(search, &pair);
        return;
    }
    Bounds low = box, high = box;
    low.to[axis] = high.from[axis] = bounds_middle(&box, axis);
    compare_box(search, &pair, low, level + 1);
    compare_box(search, &pair, high, level + 1);
}

// The labels are irrational, so that no blend of two materials equals a third.
static void label_materials(const Scenario *scenario, double *labels) {
    for (size_t k = 0; k < scenario->material_count; k++) {
        size_t first = 0;
        while (!material_equals(&scenario->materials[first], &scenario->materials[k])) {
            first++;
        }
        labels[k] = log((double)first + 2);
    }
}

// A conductor that is lower than a cell is moved along z.
static bool is_even(const Search *search, size_t index) {
    const Grid *grid = search->geometry->grid;
    const Shape *shape = &search->geometry->scenario->shapes[index];
    const Axis axis = search->axis;
    const bool whole_ring = shape->kind == SHAPE_RING && !section_has(&shape->section, "arc");
    const bool plain = shape->kind == SHAPE_RECTANGLE || shape->kind == SHAPE_ELLIPSE ||
                       shape->kind == SHAPE_SPHERE || whole_ring;
    const bool sheet = shape_is_conductor(search->geometry, index) &&
                       shape->size[AXIS_Z] < axis_largest_cell(grid, AXIS_Z);
    const double middle =
        shape->center[axis] + (double)(shape->repeat[axis] - 1) * shape->pitch[axis] / 2;
    return plain && !shape->is_turned &&
           (axis == AXIS_Z ? !sheet && shape->taper == 0 : shape->angle == 0) &&
           !search->geometry->cut_short[index] &&
           fabs(middle - reflected(search, axis, middle)) <= search->tolerance;
}

// The upper half, up to the edges past which shapes go straight on.
static Bounds half_of_domain(const Geometry *geometry, Axis normal) {
    const Grid *grid = geometry->grid;
    Bounds half = bounds_around(grid, grid->from, grid->to, 0);
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        half.from[axis] = bounds_clamp(&geometry->context.edges, axis, half.from[axis]);
        half.to[axis] = bounds_clamp(&geometry->context.edges, axis, half.to[axis]);
    }
    half.from[normal] = mirror_position(grid, normal);
    return half;
}

bool shapes_find_asymmetry(const Geometry *geometry, Axis axis, ShapeAsymmetry *found) {
    const Scenario *scenario = geometry->scenario;
    *found = (ShapeAsymmetry){.shape = NO_SHAPE};
    Pool pool = {0};
    Search search = {geometry,
                     axis,
                     MATCHING_CELLS * grid_smallest_cell(geometry->grid),
                     pool_allocate(&pool, scenario->material_count, sizeof(double)),
                     pool_allocate(&pool, scenario->shape_count, sizeof(bool)),
                     .found = found};
    search.crossings.failed = pool.failed;
    if (!pool.failed) {
        label_materials(scenario, search.labels);
        for (size_t k = 0; k < scenario->shape_count; k++) {
            search.even[k] = is_even(&search, k);
        }
        const RegionPair all = {region_of_geometry(geometry), region_of_geometry(geometry)};
        compare_box(&search, &all, half_of_domain(geometry, axis), 0);
    }
    for (int level = 0; level < MOST_LEVELS; level++) {
        region_store_free(&search.stores[level][0]);
        region_store_free(&search.stores[level][1]);
    }
    LIST_FREE(&search.crossings.list);
    pool_free(&pool);
    return !search.crossings.failed;
}
