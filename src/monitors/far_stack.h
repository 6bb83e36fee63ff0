// What crosses the box of a far-field monitor, if that is not one medium: a stack of flat layers
// across one axis, and the guides or feeds that differ from it.
#pragma once

#include "grid/flux_faces.h"
#include "media/media.h"

typedef struct {
    bool is_present; // false for a cut in one medium, and then the rest is empty
    Axis axis;
    Site column; // the line through it along the axis holds the bare stack
    // By side of the box: the cells that differ from that line, or an empty box.
    Box crossings[AXES_3D][SIDE_COUNT];
    bool has_layers, has_guides;
    // The box has this many faces. Each on a side with a crossing has a twin among the later ones,
    // which lies one cell further in and counts inwards.
    size_t box_faces;
} FarStack;

// The rows of one frequency. A sphere's are rings from +z to -z, each with all the `angles`.
static inline size_t far_direction_count(const Monitor *monitor) {
    const size_t angles = (size_t)monitor->angles;
    return monitor->far_directions == FAR_CUT      ? angles
           : monitor->far_directions == FAR_SPHERE ? angles * (angles / 2 + 1)
                                                   : 1;
}

// Finds the stack that most of the faces' cells fit, and adds the twins of crossed faces.
Status far_stack_find(const Media *media, const Monitor *monitor, FluxFaces *faces, FarStack *stack,
                      Report *report);

static inline bool far_stack_is_crossed(const FarStack *stack, Axis axis, Side side) {
    return box_extent(&stack->crossings[axis][side], AXIS_X) > 0;
}

// Of one of the box's own faces.
static inline Side far_face_side(const FluxFace *face) {
    return face->weight > 0 ? SIDE_HIGH : SIDE_LOW;
}

// The column's site with this index along the axis.
Site far_stack_site(const FarStack *stack, Slot slot, int64_t index);
// The node just outside the box on an open side, whose medium is taken to fill the half-space.
int64_t far_stack_end(const Grid *grid, Axis axis, Side side);
