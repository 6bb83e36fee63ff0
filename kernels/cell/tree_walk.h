// Follows a ray through the k-d tree of solids, from each change of material to the next.
#pragma once

#include "core/perspective.h"

// Its points are eye + t way, where `way` has length 1 and no component of 0.
typedef struct {
    Float3 eye, way, inverse;
} SightLine;

SHARED_INLINE float dot_product(Float3 a, Float3 b) {
    return a.at[AXIS_X] * b.at[AXIS_X] + a.at[AXIS_Y] * b.at[AXIS_Y] + a.at[AXIS_Z] * b.at[AXIS_Z];
}

// A GPU keeps a vector in registers only if no variable indexes it.
SHARED_INLINE float component_of(const Float3 *vector, uint32_t axis) {
#ifdef __CUDA_ARCH__
    return axis == AXIS_X ? vector->at[AXIS_X]
                          : (axis == AXIS_Y ? vector->at[AXIS_Y] : vector->at[AXIS_Z]);
#else
    return vector->at[axis];
#endif
}

SHARED_INLINE Float3 unit_vector(uint32_t axis) {
    const Float3 unit = {
        {(float)(axis == AXIS_X), (float)(axis == AXIS_Y), (float)(axis == AXIS_Z)}};
    return unit;
}

// The t at which the ray meets a plane across an axis.
SHARED_INLINE float sight_crossing(const SightLine *ray, uint32_t axis, float at) {
    return (at - component_of(&ray->eye, axis)) * component_of(&ray->inverse, axis);
}

// A node that the ray has still to pass. It enters across `axis`, and leaves at `to`.
typedef struct {
    float to;
    uint32_t node;
    uint8_t axis;
    bool on_face;
} PendingNode;

typedef struct {
    PendingNode *stack; // with room for DEEPEST_TREE + 1
    int depth;
    float at;               // t
    uint32_t material;      // just before that
    const TreePlane *plane; // of the leaf there, or NULL
} TreeWalk;

typedef struct {
    float at;      // t
    Float3 normal; // of length 1, and either sign
    uint32_t before, after;
} SolidFace;

SHARED_INLINE void walk_push(TreeWalk *walk, uint32_t node, float to, uint32_t axis, bool on_face) {
    const PendingNode pending = {to, node, (uint8_t)axis, on_face};
    walk->stack[walk->depth++] = pending;
}

// Goes down to the first leaf on the ray, and shortens `to` to the place where it leaves that.
SHARED_INLINE uint32_t walk_to_leaf(TreeWalk *walk, const SolidTree *tree, const SightLine *ray,
                                    uint32_t index, float *to) {
    for (const TreeNode *node = &tree->nodes[index]; node->kind < AXES_3D;
         node = &tree->nodes[index]) {
        const float t = sight_crossing(ray, node->kind, node->at);
        const uint32_t falls = component_of(&ray->way, node->kind) < 0;
        const uint32_t nearer = node->index + falls, farther = node->index + 1 - falls;
        if (t <= walk->at) {
            index = farther;
            continue;
        }
        index = nearer;
        if (t < *to) {
            walk_push(walk, farther, *to, node->kind, node->on_face);
            *to = t;
        }
    }
    return index;
}

// The material at the walk's place in a cut leaf. If the plane lies ahead, the leaf comes again.
SHARED_INLINE uint32_t walk_to_plane(TreeWalk *walk, const TreePlane *plane, const SightLine *ray,
                                     uint32_t leaf, float *to) {
    const float slope = dot_product(plane->normal, ray->way);
    const float t = (plane->offset - dot_product(plane->normal, ray->eye)) / slope;
    if (t > walk->at && t < *to) {
        walk_push(walk, leaf, *to, AXIS_X, false);
        *to = t;
    }
    return (t > walk->at) == (slope >= 0) ? plane->below : plane->above;
}

// False once there is no further face. The planes of neighbouring leaves do not quite meet, so a
// step between them takes their normal, and not that of the split.
SHARED_INLINE bool walk_to_face(TreeWalk *walk, const SolidTree *tree, const SightLine *ray,
                                SolidFace *face) {
    while (walk->depth > 0) {
        const PendingNode entry = walk->stack[--walk->depth];
        float to = entry.to;
        const uint32_t index = walk_to_leaf(walk, tree, ray, entry.node, &to);
        const TreeNode leaf = tree->nodes[index];
        const TreePlane *plane = leaf.kind == NODE_CUT ? &tree->planes[leaf.index] : NULL;
        const TreePlane *beside = plane ? plane : walk->plane;
        face->at = walk->at;
        face->before = walk->material;
        face->after = plane ? walk_to_plane(walk, plane, ray, index, &to) : leaf.index;
        walk->at = to;
        walk->material = face->after;
        walk->plane = plane;
        if (face->after != face->before) {
            face->normal = beside && !entry.on_face ? beside->normal : unit_vector(entry.axis);
            return true;
        }
    }
    return false;
}
