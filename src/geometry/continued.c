#include "geometry/continued.h"

void continued_point(const Bounds *edges, const Solid *solid, const double point[AXES_3D],
                     double own[AXES_3D]) {
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        own[axis] = bounds_clamp(edges, axis, point[axis]) - solid->offset[axis];
    }
}

Bounds continued_box(const Bounds *edges, const Solid *solid, const Bounds *box) {
    Bounds own;
    continued_point(edges, solid, box->from, own.from);
    continued_point(edges, solid, box->to, own.to);
    return own;
}

bool continued_is_within(const Bounds *edges, const Bounds *box) {
    bool within = true;
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        within &= box->from[axis] >= edges->from[axis] && box->to[axis] <= edges->to[axis];
    }
    return within;
}

// An end that lies past an edge has no end.
static double continued_end(const Bounds *edges, Axis axis, double end) {
    return end < edges->from[axis] ? -INFINITY : end > edges->to[axis] ? INFINITY : end;
}

// Past an edge, faces lie along the axis that leads there.
static void straighten(const Bounds *edges, const double point[AXES_3D], Axis kept,
                       double normal[AXES_3D]) {
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        normal[axis] *= axis == kept || bounds_clamp(edges, axis, point[axis]) == point[axis];
    }
}

void continued_scan(const Bounds *edges, const Solid *solid, Axis along,
                    const double point[AXES_3D], Crossings *crossings, size_t first) {
    for (size_t k = first; k < crossings->list.count; k++) {
        Crossing *crossing = &crossings->list.items[k];
        crossing->at = continued_end(edges, along, crossing->at + solid->offset[along]);
        straighten(edges, point, along, crossing->normal);
    }
}

// The next share of the way at which a ray passes an edge, or 1.
static double next_bend(const Bounds *edges, const double *from, const double *to, double after) {
    double next = 1;
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        for (Side side = SIDE_LOW; side < SIDE_COUNT && from[axis] != to[axis]; side++) {
            const double edge = side == SIDE_LOW ? edges->from[axis] : edges->to[axis];
            const double share = (edge - from[axis]) / (to[axis] - from[axis]);
            next = share > after && share < next ? share : next;
        }
    }
    return next;
}

void continued_cast(const Bounds *edges, const Solid *solid, OwnCast *cast,
                    const double from[AXES_3D], const double to[AXES_3D], Crossings *crossings) {
    double end = 0;
    while (end < 1) {
        const double start = end;
        end = next_bend(edges, from, to, start);
        double ends[2][AXES_3D], middle[AXES_3D];
        for (int k = 0; k < 2; k++) {
            point_between(from, to, k == 0 ? start : end, middle);
            continued_point(edges, solid, middle, ends[k]);
        }
        point_between(from, to, (start + end) / 2, middle);
        size_t kept = crossings->list.count;
        cast(solid, ends[0], ends[1], crossings);
        for (size_t k = kept; k < crossings->list.count; k++) {
            Crossing crossing = crossings->list.items[k];
            if (crossing.at >= 0 && crossing.at <= 1) {
                crossing.at = start + crossing.at * (end - start);
                straighten(edges, middle, AXES_3D, crossing.normal);
                crossings->list.items[kept++] = crossing;
            }
        }
        crossings->list.count = kept;
    }
}

bool continued_extend(Solid *solid, SolidContext *context, bool endless[AXES_3D]) {
    const bool within = bounds_overlap(&solid->bounds, &context->edges);
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        solid->bounds.from[axis] = continued_end(&context->edges, axis, solid->bounds.from[axis]);
        solid->bounds.to[axis] = continued_end(&context->edges, axis, solid->bounds.to[axis]);
        endless[axis] = false;
    }
    return within;
}

void continued_widen(Shape *shape, const double cell[AXES_3D]) {
    (void)shape;
    (void)cell;
}

void continued_place(Solid *solid, const Shape *shape, Bounds own) {
    solid->bounds = own;
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        solid_move(solid, axis, shape->center[axis]);
    }
}

void continued_keep(Solid *solid, const Bounds *box) {
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        solid->bounds.from[axis] = bounds_clamp(box, axis, solid->bounds.from[axis]);
        solid->bounds.to[axis] = bounds_clamp(box, axis, solid->bounds.to[axis]);
    }
}
