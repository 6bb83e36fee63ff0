// Requests for a picture of a volume in perspective. The field is first reduced to voxels, which
// stay on the device. Each pixel then casts a ray through those, the solids and the lines.
#pragma once

#include <stddef.h>

#include "core/picture.h"

// Along one axis, voxel n is made of the cells at n taps, n taps + 1, ... in these arrays, up to
// the first weight of 0.
typedef struct {
    int32_t count, taps;
    const int32_t *cells;
    const float *weights;
} VoxelAxis;

// A voxel is the weighted sum of its cells, or their peak. Voxels run along x, then y, then z.
typedef struct VoxelRequest {
    Show show;
    Slot slot;
    double scale;
    Reduce reduce;
    VoxelAxis axes[AXES_3D];
    Fold fold;             // if it has planes, the cells are those of the whole lattice
    int64_t sample_stride; // voxels 0, sample_stride, ... are copied out
} VoxelRequest;

SHARED_INLINE int64_t voxel_count(const VoxelRequest *request) {
    const VoxelAxis *axes = request->axes;
    return (int64_t)axes[AXIS_X].count * axes[AXIS_Y].count * axes[AXIS_Z].count;
}

SHARED_INLINE int64_t voxel_sample_count(const VoxelRequest *request) {
    return divide_up(voxel_count(request), request->sample_stride);
}

static inline void voxels_sample(const VoxelRequest *request, const float *voxels, float *samples) {
    for (int64_t n = 0; n < voxel_sample_count(request); n++) {
        samples[n] = voxels[n * request->sample_stride];
    }
}

// Lengths below count from the domain's middle, in halves of its diagonal.
typedef struct {
    float at[AXES_3D];
} Float3;

// Red, green, blue and opacity. A colour is the square of its coded value, which is about linear in
// light. Unless it is called plain, it has been multiplied by the opacity.
enum { OPACITY = 3, SHADE_CHANNELS };
typedef struct Shade {
    float of[SHADE_CHANNELS];
} Shade;

// The solids are a k-d tree. A node that splits an axis has that axis for its kind, and its
// children, below and above `at`, at `index` and the next place. A full leaf has the material
// `index`, and a cut leaf is divided by the plane `index`.
enum { NODE_FULL = AXES_3D, NODE_CUT, DEEPEST_TREE = 56 };
typedef struct TreeNode {
    float at;
    uint8_t kind;
    bool on_face; // the split lies on a solid's bounds, and so does not just halve a box
    uint32_t index;
} TreeNode;

// The plane normal . point = offset, between two materials.
typedef struct TreePlane {
    Float3 normal;
    float offset;
    uint32_t below, above;
} TreePlane;

typedef struct SolidTree {
    uint64_t serial; // not 0, and unique in the process, so that a device can keep its copy
    const TreeNode *nodes;
    const TreePlane *planes;
    size_t node_count, plane_count;
} SolidTree;

// A straight line, as the camera sees it.
typedef struct Stroke {
    float x[2], y[2];  // pixels
    float nearness[2]; // 1 / depth, which is linear along the line in the picture
    float radius;      // pixels
    Shade color;       // plain
    bool is_round;     // it is shaded as a cylinder
} Stroke;

// The picture is divided into square tiles, row by row, each with the strokes that come within a
// margin of it.
enum { STROKE_TILE = 16, STROKE_MARGIN = 2 };
typedef struct {
    const Stroke *items;
    const uint32_t *starts; // in `members`: one for each tile, and then their count
    const uint32_t *members;
    size_t count;
} Strokes;

// A voxel's level runs from -1 to 1 over the colour map. These tables divide that span evenly.
enum { GLOW_LEVELS = 129, SLICE_LEVELS = 511 };

typedef struct RayField {
    int32_t count[AXES_3D]; // all 0 for a picture with no field
    Float3 first, spacing;  // of the voxels' centres
    const float *values;    // in the host's memory; NULL for those that the back end last reduced
    // The level is value / range, or on a dB scale 1 + per_octave log2 |value / range|.
    float inverse_range, per_octave;
    float step;         // between two samples along a ray
    const Shade *glow;  // [level before][level after]: of one step
    const Shade *slice; // [level]
} RayField;

typedef struct RayRequest {
    // The ray through (x, y), in pixels from the top left corner, runs from the eye along
    // corner + x across + y down. That vector has a depth of 1.
    int width, height;
    Float3 eye, corner, across, down;
    Float3 light;     // towards it, of length 1
    Float3 half_size; // of the domain
    Shade paper;
    Shade walls[AXES_3D]; // the domain's far sides, by their normals

    Cutaway cutaway;
    Axis cut_normal;
    float cut_at;

    RayField field;
    SolidTree tree;
    const Shade *materials; // plain, with the opacity of a face that is seen head on
    size_t material_count;
    uint32_t background; // the material around the domain
    Strokes strokes;
    bool smooths_edges; // pixels on the edges of solids cast several rays
} RayRequest;

SHARED_INLINE int64_t ray_voxel_count(const RayField *field) {
    return (int64_t)field->count[AXIS_X] * field->count[AXIS_Y] * field->count[AXIS_Z];
}

SHARED_INLINE int64_t stroke_tile_count(const RayRequest *request) {
    return divide_up(request->width, STROKE_TILE) * divide_up(request->height, STROKE_TILE);
}
