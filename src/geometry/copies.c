#include "geometry/copies.h"

// The whole numbers k from `least` to `most` for which the bounds, moved by k steps, meet the
// window.
static Copies steps_within(const Bounds *bounds, Axis axis, double step, const Bounds *window,
                           double least, double most) {
    const double back = window->from[axis] - bounds->to[axis];
    const double on = window->to[axis] - bounds->from[axis];
    if (step == 0 || least == most) {
        return (Copies){.count = back <= 0 && on >= 0};
    }
    const double first = fmax(ceil(fmin(back / step, on / step)), least);
    const double last = fmin(floor(fmax(back / step, on / step)), most);
    return (Copies){first, fmax(last - first + 1, 0), step};
}

Copies copies_in_array(const Shape *shape, Axis axis, const Bounds *first, const Bounds *window) {
    return steps_within(first, axis, shape->pitch[axis], window, 0,
                        (double)shape->repeat[axis] - 1);
}

Copies copies_in_periods(double period, Axis axis, const Bounds *bounds, const Bounds *window) {
    return steps_within(bounds, axis, period, window, -INFINITY, INFINITY);
}

Copies copies_middle(Copies copies, double most) {
    const double count = fmin(copies.count, most);
    return (Copies){copies.first + floor((copies.count - count) / 2), count, copies.step};
}

Bounds array_bounds(const Shape *shape, Bounds first) {
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        const double length = (double)(shape->repeat[axis] - 1) * shape->pitch[axis];
        first.from[axis] += fmin(length, 0);
        first.to[axis] += fmax(length, 0);
    }
    return first;
}
