// One cell's, one block's and one pixel's share of a picture.
#pragma once

#include "common/state.h"
#include "core/picture.h"

// What a picture is taken of. `average` is NULL until something has been averaged.
typedef struct {
    Problem problem;
    State state;
    const Real *average;
} Subject;

SHARED_INLINE Real cell_shown(const Subject *subject, Show show, Slot slot, int64_t at) {
    const Problem *problem = &subject->problem;
    const State *state = &subject->state;
    if (show == SHOW_FIELD) {
        return field_at(problem, state, slot, at);
    }
    if (show == SHOW_ENERGY) {
        return (Real)cell_energy(problem, state, at);
    }
    if (show == SHOW_AVERAGE) {
        return subject->average ? subject->average[at] : 0;
    }
    const Real gain = coefficient_at(problem->gain[slot], at);
    const Real lossless = (1 + coefficient_at(problem->keep[slot], at)) / 2;
    if (gain == 0) {
        return 0;
    }
    return show == SHOW_FLUX ? lossless * state->array[slot][at] : lossless / gain;
}

// Associative and commutative (a mean's sum, up to rounding), and 0 changes nothing.
SHARED_INLINE Real reduced(Reduce reduce, Real a, Real b) {
    if (reduce == REDUCE_MEAN) {
        return a + b;
    }
    const Real size_a = a < 0 ? -a : a, size_b = b < 0 ? -b : b;
    return size_a > size_b || (size_a == size_b && a > b) ? a : b;
}

SHARED_INLINE int64_t block_count(const PictureRequest *request, Axis axis) {
    return divide_up(box_extent(&request->region, axis), request->block);
}

SHARED_INLINE Box block_cells(const PictureRequest *request, int64_t column, int64_t row) {
    const int64_t place[AXIS_COUNT] = {column, row};
    Box box;
    for (int axis = 0; axis < AXIS_COUNT; axis++) {
        box.from[axis] = request->region.from[axis] + place[axis] * request->block;
        box.to[axis] = index_min(box.from[axis] + request->block, request->region.to[axis]);
    }
    return box;
}

// The value of a block, given the reduction of its cells.
SHARED_INLINE float block_value(const PictureRequest *request, const Box *cells, Real reduction) {
    return (float)(request->reduce == REDUCE_MEAN ? reduction / (Real)box_area(cells) : reduction);
}

// A request, with the divisions that all its pixels share.
typedef struct {
    PictureRequest request;
    double blocks_per_cell;
    int64_t block_count[AXIS_COUNT];
} Gather;

SHARED_INLINE Gather gather_for(const PictureRequest *request) {
    const Gather gather = {*request,
                           1 / (double)request->block,
                           {block_count(request, AXIS_X), block_count(request, AXIS_Y)}};
    return gather;
}

// Rotates by gathering, so that no pixel is left out. `blocks` lie row by row.
SHARED_INLINE float pixel_value(const Gather *gather, const float *blocks, int column, int row) {
    const PictureRequest *request = &gather->request;
    int64_t low[AXIS_COUNT], high[AXIS_COUNT];
    float share[AXIS_COUNT];
    for (int axis = 0; axis < AXIS_COUNT; axis++) {
        const double at =
            request->corner[axis] + column * request->across[axis] + row * request->down[axis];
        if (!(at >= request->clip_from[axis] && at <= request->clip_to[axis])) {
            return NAN;
        }
        const int64_t last = gather->block_count[axis] - 1;
        const double centred =
            (at - (double)request->region.from[axis] + 0.5) * gather->blocks_per_cell - 0.5;
        const double place = centred < 0 ? 0 : centred > (double)last ? (double)last : centred;
        low[axis] = (int64_t)place;
        high[axis] = index_min(low[axis] + 1, last);
        share[axis] = (float)(place - (double)low[axis]);
    }
    const float *below = blocks + low[AXIS_Y] * gather->block_count[AXIS_X];
    const float *above = blocks + high[AXIS_Y] * gather->block_count[AXIS_X];
    const int64_t left = low[AXIS_X], right = high[AXIS_X];
    const float lower = below[left] + share[AXIS_X] * (below[right] - below[left]);
    const float upper = above[left] + share[AXIS_X] * (above[right] - above[left]);
    return lower + share[AXIS_Y] * (upper - lower);
}
