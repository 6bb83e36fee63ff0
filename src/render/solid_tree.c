#include "render/solid_tree.h"

#include <stdatomic.h>

#include "render/box_plane.h"
#include "render/orbit.h"

// In radii of the domain: the side of a leaf on a curved surface, which is less on a small solid,
// and what counts as no distance.
static const double LARGEST_LEAF = 1.0 / 100, SMALLEST_LEAF = 1.0 / 600, LEAVES_ACROSS_SOLID = 56;
static const double TOUCHING = 1e-5;
// A leaf on a flat face may be this many times larger, and one on a crease is so much smaller.
static const double FLAT_GROWTH = 8, CREASE_SHRINKING = 3;
// A trial with leaves this many times larger tells which size gives the usual number of nodes.
// A tree that still gets too many starts again, with larger leaves.
static const double TRIAL_COARSENING = 8;
enum { USUAL_NODES = 300000, MOST_NODES = 1 << 20 };

typedef struct {
    const Geometry *geometry;
    double radius;         // m: of the domain
    double coarsening;     // how many times larger than usual the leaves are
    const Bounds **bounds; // by shape: of one of its copies, which clipping has not shrunk
    RegionStore stores[DEEPEST_TREE + 1];
    Ray ray;
    LIST(TreeNode) nodes;
    LIST(TreePlane) planes;
    bool failed;
} TreeBuilder;

// `axis` is AXES_3D for none.
typedef struct {
    Axis axis;
    double at; // m
    bool on_face;
} Division;

static Bounds box_within(const TreeBuilder *builder, Bounds box) {
    Bounds inner = box;
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        const double inset = fmin(TOUCHING * builder->radius, bounds_extent(&box, axis) / 4);
        inner.from[axis] += inset;
        inner.to[axis] -= inset;
    }
    return inner;
}

static Axis longest_varying_axis(const Region *region) {
    Axis longest = AXIS_X;
    for (Axis axis = AXIS_Y; axis < AXES_3D; axis++) {
        const bool is_longer =
            bounds_extent(&region->box, axis) > bounds_extent(&region->box, longest);
        longest = region->varies[axis] && (is_longer || !region->varies[longest]) ? axis : longest;
    }
    return longest;
}

// In metres.
static double leaf_size(const TreeBuilder *builder, const Region *region) {
    double size = LARGEST_LEAF * builder->radius;
    for (size_t k = 0; k < region->count; k++) {
        double extent = 0;
        for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
            extent =
                fmax(extent, region->varies[axis]
                                 ? bounds_extent(builder->bounds[region->solids[k].shape], axis)
                                 : 0);
        }
        size = fmin(size, extent / LEAVES_ACROSS_SOLID);
    }
    return builder->coarsening * fmax(size, SMALLEST_LEAF * builder->radius);
}

// The side of a solid's bounds that leaves the thickest box on its thinner side.
static Division division_at_bounds(const Region *region, double touching) {
    Division best = {AXES_3D, 0, true};
    double most = touching;
    for (size_t k = 0; k < region->count * AXES_3D * SIDE_COUNT; k++) {
        const Bounds *bounds = &region->solids[k / AXES_3D / SIDE_COUNT].bounds;
        const Axis axis = (Axis)(k / SIDE_COUNT % AXES_3D);
        const double at = k % SIDE_COUNT == SIDE_LOW ? bounds->from[axis] : bounds->to[axis];
        const double thinner = fmin(at - region->box.from[axis], region->box.to[axis] - at);
        if (thinner > most) {
            best = (Division){axis, at, true};
            most = thinner;
        }
    }
    return best;
}

static TreeNode leaf_of(TreeBuilder *builder, const BoxPlane *fit) {
    if (fit->below == fit->above) {
        return (TreeNode){.kind = NODE_FULL, .index = (uint32_t)fit->below};
    }
    const Float3 point = domain_vector(builder->geometry->grid, fit->point);
    TreePlane plane = {.below = (uint32_t)fit->below, .above = (uint32_t)fit->above};
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        plane.normal.at[axis] = (float)fit->normal[axis];
        plane.offset += plane.normal.at[axis] * point.at[axis];
    }
    builder->failed |= !LIST_PUSH(&builder->planes, plane);
    return (TreeNode){.kind = NODE_CUT, .index = (uint32_t)builder->planes.count - 1};
}

// How a box that solids cut is divided. If it is not, `fit` is its plane.
static Division choose_division(TreeBuilder *builder, const Region *region, int depth,
                                BoxPlane *fit) {
    const Axis axis = longest_varying_axis(region);
    const double leaf = leaf_size(builder, region), size = bounds_extent(&region->box, axis) / leaf;
    const bool may_divide = depth < DEEPEST_TREE && size > 1 / CREASE_SHRINKING;
    const Division face = division_at_bounds(region, 2 * TOUCHING * builder->radius);
    const Division half = {axis, bounds_middle(&region->box, axis), false};
    if (may_divide && (face.axis != AXES_3D || size > FLAT_GROWTH)) {
        return face.axis != AXES_3D ? face : half;
    }
    // Clipping may have cut the solids off at the very sides of the region.
    Region inner = *region;
    inner.box = box_within(builder, region->box);
    builder->ray.region = &inner;
    *fit = box_plane_fit(&builder->ray);
    builder->ray.region = NULL;
    const bool fits = size > 1 ? fit->surface == SURFACE_FLAT : fit->surface != SURFACE_CREASED;
    return may_divide && !fits ? half : (Division){.axis = AXES_3D};
}

static TreeNode build_node(TreeBuilder *builder, const Region *outer, Bounds box, int depth);

// Two leaves of one material become one.
static TreeNode divide(TreeBuilder *builder, const Region *region, Bounds box, Division division,
                       int depth) {
    const size_t first = builder->nodes.count;
    builder->failed |= !LIST_RESERVE(&builder->nodes, SIDE_COUNT);
    if (builder->failed || first > MOST_NODES) {
        return (TreeNode){.kind = NODE_FULL};
    }
    builder->nodes.count += SIDE_COUNT;
    Bounds below = box, above = box;
    below.to[division.axis] = above.from[division.axis] = division.at;
    const TreeNode low = build_node(builder, region, below, depth + 1);
    const TreeNode high = build_node(builder, region, above, depth + 1);
    if (low.kind == NODE_FULL && high.kind == NODE_FULL && low.index == high.index &&
        builder->nodes.count <= MOST_NODES) {
        builder->nodes.count = first;
        return low;
    }
    builder->nodes.items[first] = low;
    builder->nodes.items[first + 1] = high;
    return (TreeNode){domain_vector(builder->geometry->grid, above.from).at[division.axis],
                      (uint8_t)division.axis, division.on_face, (uint32_t)first};
}

// The solids are clipped a little within the box, so that a face on its side does not cut it.
static TreeNode build_node(TreeBuilder *builder, const Region *outer, Bounds box, int depth) {
    Region region;
    builder->failed |=
        !region_clip(outer, box_within(builder, box), &builder->stores[depth], &region);
    const size_t material = shape_material(builder->geometry->scenario, region.background);
    BoxPlane fit = {.below = material, .above = material};
    const Division division = region.count > 0 && !builder->failed
                                  ? choose_division(builder, &region, depth, &fit)
                                  : (Division){.axis = AXES_3D};
    return division.axis == AXES_3D ? leaf_of(builder, &fit)
                                    : divide(builder, &region, box, division, depth);
}

static void build_root(TreeBuilder *builder, const Region *all, Bounds domain, double coarsening) {
    for (bool fits = false; !fits && !builder->failed; coarsening *= 2) {
        builder->coarsening = coarsening;
        builder->nodes.count = 1;
        builder->planes.count = 0;
        const TreeNode root = build_node(builder, all, domain, 0);
        builder->nodes.items[0] = root;
        fits = builder->nodes.count <= MOST_NODES;
    }
}

bool solid_tree_build(const Geometry *geometry, Pool *pool, SolidTree *tree) {
    static atomic_uint_fast64_t trees_built;
    TreeBuilder builder = {geometry, domain_radius(geometry->grid), .ray = {geometry}};
    const Region all = region_of_geometry(geometry);
    Bounds domain;
    memcpy(domain.from, geometry->grid->from, sizeof domain.from);
    memcpy(domain.to, geometry->grid->to, sizeof domain.to);
    builder.bounds = calloc(geometry->scenario->shape_count + 1, sizeof(const Bounds *));
    for (size_t k = 0; k < all.count && builder.bounds; k++) {
        builder.bounds[all.solids[k].shape] = &all.solids[k].bounds;
    }
    builder.failed = !builder.bounds || !LIST_RESERVE(&builder.nodes, 1);
    build_root(&builder, &all, domain, TRIAL_COARSENING);
    const double wanted = builder.coarsening * sqrt((double)builder.nodes.count / USUAL_NODES);
    if (wanted < builder.coarsening) {
        build_root(&builder, &all, domain, fmax(wanted, 1));
    }
    *tree = (SolidTree){++trees_built, pool_adopt(pool, builder.nodes.items),
                        builder.planes.items ? pool_adopt(pool, builder.planes.items) : NULL,
                        builder.nodes.count, builder.planes.count};
    for (size_t k = 0; k < COUNT_OF(builder.stores); k++) {
        region_store_free(&builder.stores[k]);
    }
    free(builder.bounds);
    return ray_close(&builder.ray) && !builder.failed && !pool->failed;
}
