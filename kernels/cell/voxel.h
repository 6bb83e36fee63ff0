// One voxel of a picture in perspective: its reduction from cells, and its level between voxels.
#pragma once

#include "cell/pixel.h"
#include "core/perspective.h"

// NOLINTBEGIN(bugprone-macro-parentheses): `tap` is declared here
#define FOR_EACH_TAP(tap, axis, voxel)                                                             \
    for (int tap = (voxel) * (axis).taps;                                                          \
         (tap) < ((voxel) + 1) * (axis).taps && (axis).weights[tap] != 0; (tap)++)
// NOLINTEND(bugprone-macro-parentheses)

SHARED_INLINE bool voxels_show_plain_field(const VoxelRequest *request) {
    return request->show == SHOW_FIELD && !fold_has_planes(&request->fold);
}

// `plain` is voxels_show_plain_field. A loop that passes a constant for it has no branch.
SHARED_INLINE float voxel_value(const FieldView *view, const VoxelRequest *request, bool plain,
                                int i, int j, int k) {
    const VoxelAxis x = request->axes[AXIS_X], y = request->axes[AXIS_Y], z = request->axes[AXIS_Z];
    const Real scale = (Real)request->scale;
    Real all = 0;
    FOR_EACH_TAP (c, z, k) {
        FOR_EACH_TAP (b, y, j) {
            FOR_EACH_TAP (a, x, i) {
                const CellIndex cell = {{x.cells[a], y.cells[b], z.cells[c]}};
                const Real value = plain ? *field_at(view, request->slot, cell)
                                         : whole_cell_shown(view, &request->fold, request->show,
                                                            request->slot, cell);
                const Real weight =
                    request->reduce == REDUCE_MEAN ? x.weights[a] * y.weights[b] * z.weights[c] : 1;
                all = reduced(request->reduce, all, scale * weight * value);
            }
        }
    }
    return (float)all;
}

SHARED_INLINE float at_least(float value, float least) {
    return value > least ? value : least;
}

SHARED_INLINE float at_most(float value, float most) {
    return value < most ? value : most;
}

// NaN gives `least`.
SHARED_INLINE float held_within(float value, float least, float most) {
    return at_most(at_least(value, least), most);
}

// Two levels of 16 bits: a voxel's own in the lower half, and that of the next along x in the
// upper. So a trilinear sample takes four loads. They reach past ±1, or the interpolation would
// flatten beside saturated voxels.
typedef uint32_t LevelPair;
enum { LEVEL_ZERO = 1 << 15, LEVEL_UNIT = 1 << 12, LEVEL_MASK = 0xFFFF };

SHARED_INLINE uint32_t voxel_level(const RayField *field, bool decibels, float value) {
    const float share = value * field->inverse_range;
    const float level = decibels ? at_least(1 + field->per_octave * log2f(fabsf(share)), 0) : share;
    return (uint32_t)(int32_t)held_within(LEVEL_ZERO + 0.5F + LEVEL_UNIT * level, 0, LEVEL_MASK);
}

// `decibels` is per_octave > 0. `next` is the voxel itself at the end of a row.
SHARED_INLINE LevelPair level_pair(const RayField *field, bool decibels, float value, float next) {
    return voxel_level(field, decibels, value) | voxel_level(field, decibels, next) << 16;
}

SHARED_INLINE float between(float a, float b, float share) {
    return a + share * (b - a);
}

SHARED_INLINE float pair_between(LevelPair pair, float share) {
    return between((float)(int32_t)(pair & LEVEL_MASK), (float)(int32_t)(pair >> 16), share);
}

// Trilinear, at fractional indices of voxels, and held within ±1.
SHARED_INLINE float level_at(const LevelPair *pairs, const int32_t count[AXES_3D], float x, float y,
                             float z) {
    x = held_within(x, 0, (float)(count[AXIS_X] - 1));
    y = held_within(y, 0, (float)(count[AXIS_Y] - 1));
    z = held_within(z, 0, (float)(count[AXIS_Z] - 1));
    const int row = count[AXIS_X], plane = row * count[AXIS_Y];
    const int rows_on = count[AXIS_Y] > 1, planes_on = count[AXIS_Z] > 1;
    const int last_j = count[AXIS_Y] - 1 - rows_on, last_k = count[AXIS_Z] - 1 - planes_on;
    const int i = (int)x, j = (int)y < last_j ? (int)y : last_j,
              k = (int)z < last_k ? (int)z : last_k;
    const int n = k * plane + j * row + i;
    const LevelPair *behind = pairs + (ptrdiff_t)rows_on * row,
                    *above = pairs + (ptrdiff_t)planes_on * plane;
    const LevelPair *beyond = above + (behind - pairs);
    const float u = x - (float)i, v = y - (float)j;
    const float lower = between(pair_between(pairs[n], u), pair_between(behind[n], u), v);
    const float upper = between(pair_between(above[n], u), pair_between(beyond[n], u), v);
    return held_within((between(lower, upper, z - (float)k) - LEVEL_ZERO) * (1.0F / LEVEL_UNIT), -1,
                       1);
}

// The nearest entry of a table over the levels.
SHARED_INLINE int level_entry(float level, int entries) {
    return (int)((level * (float)(entries - 1) + (float)entries) / 2);
}
