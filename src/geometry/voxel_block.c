// The voxels of one material. Each is a small box, so they need not match the grid's cells.
#include "geometry/continued.h"
#include "geometry/strip_section.h"

// In voxels: a face this close to a box's side lies outside it.
static const double ON_SIDE = 1e-9;
// m: in 2-D, voxels reach past the sites' boxes along z.
static const double FLAT_DEPTH = 4;

typedef struct {
    Voxels voxels;
    double corner[AXES_3D], side[AXES_3D]; // of voxel [0, 0, 0]
    int64_t stride[AXES_3D];
    Bounds edges;
} VoxelBlock;

static ShapeTraits traits(const Shape *shape, const double cell[AXES_3D]) {
    Axis thin = AXIS_X;
    for (Axis axis = AXIS_Y; axis < AXES_3D && shape->size[axis] > 0; axis++) {
        thin = shape->size[axis] * cell[thin] < shape->size[thin] * cell[axis] ? axis : thin;
    }
    return (ShapeTraits){.thickness = shape->size[thin],
                         .radius = shape->size[thin] / 2,
                         .cell = cell[thin],
                         .gapless = cell[thin],
                         .axial = true};
}

static double plane_at(const VoxelBlock *block, Axis axis, int64_t index) {
    return block->corner[axis] + (double)index * block->side[axis];
}

// A section's first shape has the bounds of the whole, for [refine] and for warnings.
static bool create(Solid *solid, const Shape *shape, SolidContext *context) {
    const int64_t *count = shape->voxels.count;
    VoxelBlock block = {shape->voxels, .stride = {1, count[AXIS_X], count[AXIS_X] * count[AXIS_Y]},
                        context->edges};
    if (block.voxels.place == 0) {
        block.voxels.extent = (Box){.to = {count[AXIS_X], count[AXIS_Y], count[AXIS_Z]}};
    }
    Bounds own;
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        const double size = shape->size[axis] > 0 ? shape->size[axis] : FLAT_DEPTH;
        block.corner[axis] = -size / 2;
        block.side[axis] = size / (double)count[axis];
        own.from[axis] = plane_at(&block, axis, block.voxels.extent.from[axis]);
        own.to[axis] = plane_at(&block, axis, block.voxels.extent.to[axis]);
    }
    continued_place(solid, shape, own);
    solid->data = pool_copy(&context->pool, &block, 1, sizeof block);
    return solid->data != NULL;
}

// Of the voxel at a coordinate that is moved by so many voxels; at most one outside the array.
static int64_t index_at(const VoxelBlock *block, Axis axis, double at, double move) {
    const double place = (at - block->corner[axis]) / block->side[axis] + move;
    const int64_t count = block->voxels.count[axis];
    return place < 0 ? -1 : place < (double)count ? (int64_t)place : count;
}

// The voxels that a box in the block's coordinates reaches, and those just outside the array.
static Box voxels_under(const VoxelBlock *block, const Bounds *own) {
    Box under;
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        under.from[axis] = index_at(block, axis, own->from[axis], ON_SIDE);
        under.to[axis] =
            index_max(index_at(block, axis, own->to[axis], -ON_SIDE), under.from[axis]) + 1;
    }
    return under;
}

static const uint8_t *row_of(const VoxelBlock *block, const Box *voxels, int64_t j, int64_t k) {
    return block->voxels.labels + k * block->stride[AXIS_Z] + j * block->stride[AXIS_Y] +
           voxels->from[AXIS_X];
}

static bool holds_label(const VoxelBlock *block, const Box *voxels) {
    const int64_t width = box_extent(voxels, AXIS_X);
    for (int64_t k = voxels->from[AXIS_Z]; k < voxels->to[AXIS_Z] && width > 0; k++) {
        for (int64_t j = voxels->from[AXIS_Y]; j < voxels->to[AXIS_Y]; j++) {
            if (memchr(row_of(block, voxels, j, k), block->voxels.label, (size_t)width)) {
                return true;
            }
        }
    }
    return false;
}

// Whether the label ends between two neighbours along an axis.
static bool ends_along(const VoxelBlock *block, Box voxels, Axis axis) {
    const uint8_t label = block->voxels.label;
    voxels.to[axis]--;
    bool ends = false;
    for (int64_t k = voxels.from[AXIS_Z]; k < voxels.to[AXIS_Z] && !ends; k++) {
        for (int64_t j = voxels.from[AXIS_Y]; j < voxels.to[AXIS_Y] && !ends; j++) {
            const uint8_t *row = row_of(block, &voxels, j, k), *next = row + block->stride[axis];
            for (int64_t i = 0; i < box_extent(&voxels, AXIS_X); i++) {
                ends |= (row[i] == label) != (next[i] == label);
            }
        }
    }
    return ends;
}

static Cover clip(Solid *solid, const Bounds *box, SolidStore *store, bool varies[AXES_3D]) {
    (void)store;
    const VoxelBlock *block = solid->data;
    const Bounds own = continued_box(&block->edges, solid, box);
    const Box under = voxels_under(block, &own), kept = box_overlap(&under, &block->voxels.extent);
    if (!holds_label(block, &kept)) {
        return COVER_OUTSIDE;
    }
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        varies[axis] =
            box_extent(&kept, axis) < box_extent(&under, axis) || ends_along(block, kept, axis);
    }
    continued_keep(solid, box);
    return varies[AXIS_X] || varies[AXIS_Y] || varies[AXIS_Z] ? COVER_CUT : COVER_INSIDE;
}

// The voxel at a point, without its index along one axis. NULL outside the array.
static const uint8_t *voxel_at(const Solid *solid, const double point[AXES_3D], Axis skipped) {
    const VoxelBlock *block = solid->data;
    double own[AXES_3D];
    continued_point(&block->edges, solid, point, own);
    const uint8_t *voxel = block->voxels.labels;
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        const int64_t index = axis == skipped ? 0 : index_at(block, axis, own[axis], 0);
        if (index < 0 || index == block->voxels.count[axis]) {
            return NULL;
        }
        voxel += index * block->stride[axis];
    }
    return voxel;
}

static bool contains(const Solid *solid, const double point[AXES_3D]) {
    const VoxelBlock *block = solid->data;
    const uint8_t *voxel = voxel_at(solid, point, AXES_3D);
    return voxel && *voxel == block->voxels.label;
}

// Only the voxels within the solid's bounds, which clipping has shrunk, are looked at.
static void scan(const Solid *solid, Axis along, const double point[AXES_3D],
                 Crossings *crossings) {
    const VoxelBlock *block = solid->data;
    const uint8_t *line = voxel_at(solid, point, along);
    const Bounds own = continued_box(&block->edges, solid, &solid->bounds);
    const int64_t from = index_max(index_at(block, along, own.from[along], -ON_SIDE), 0);
    const int64_t to =
        index_min(index_at(block, along, own.to[along], ON_SIDE) + 1, block->voxels.count[along]);
    const size_t first = crossings->list.count;
    bool was_inside = false;
    for (int64_t k = from; line && k <= to; k++) {
        const bool inside = k < to && line[k * block->stride[along]] == block->voxels.label;
        if (inside != was_inside) {
            Crossing crossing = {plane_at(block, along, k), .winding = inside ? 1 : -1};
            crossing.normal[along] = 1;
            crossings_add(crossings, crossing);
        }
        was_inside = inside;
    }
    continued_scan(&block->edges, solid, along, point, crossings, first);
}

static void cast_own(const Solid *solid, const double from[AXES_3D], const double to[AXES_3D],
                     Crossings *crossings) {
    const VoxelBlock *block = solid->data;
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        const int64_t last = index_at(block, axis, fmax(from[axis], to[axis]), 0);
        for (int64_t k = index_at(block, axis, fmin(from[axis], to[axis]), 0) + 1; k <= last; k++) {
            Crossing crossing = {.at = (plane_at(block, axis, k) - from[axis]) /
                                       (to[axis] - from[axis])};
            crossing.normal[axis] = 1;
            crossings_add(crossings, crossing);
        }
    }
}

static void cast(const Solid *solid, const double from[AXES_3D], const double to[AXES_3D],
                 Crossings *crossings) {
    const VoxelBlock *block = solid->data;
    continued_cast(&block->edges, solid, cast_own, from, to, crossings);
}

static bool section(const Solid *solid, const Shape *shape, Axis normal, double position,
                    FlatShapes *cuts) {
    const VoxelBlock *block = solid->data;
    const Axis across = normal == AXIS_Z ? AXIS_Y : AXIS_Z;
    return strip_section(solid, shape, normal, position, box_extent(&block->voxels.extent, across),
                         cuts);
}

static void facets(const Solid *solid, const Bounds *box, BoxFacets *all) {
    const VoxelBlock *block = solid->data;
    const Bounds own = continued_box(&block->edges, solid, box);
    const Box under = voxels_under(block, &own);
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        for (int64_t k = under.from[axis] + 1; k < under.to[axis]; k++) {
            facets_add_level(all, box, axis, plane_at(block, axis, k) + solid->offset[axis]);
        }
    }
}

const SolidKind voxel_block_kind = {.traits = traits,
                                    .widen = continued_widen,
                                    .create = create,
                                    .extend = continued_extend,
                                    .clip = clip,
                                    .contains = contains,
                                    .scan = scan,
                                    .cast = cast,
                                    .section = section,
                                    .facets = facets};
