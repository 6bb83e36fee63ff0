#include "scenario/loops.h"

Extent extent_of(const double complex *points, size_t count) {
    Extent extent = NO_EXTENT;
    for (size_t k = 0; k < count; k++) {
        extent_include(&extent, points[k]);
    }
    return extent;
}

double loop_area(const double complex *points, size_t count) {
    double twice = 0;
    for (size_t k = 2; k < count; k++) {
        twice += cross_product(points[k - 1] - points[0], points[k] - points[0]);
    }
    return twice / 2;
}

double loop_perimeter(const double complex *points, size_t count) {
    double length = 0;
    for (size_t k = 0; k < count; k++) {
        const double complex edge = points[k] - points[k == 0 ? count - 1 : k - 1];
        length += sqrt(dot_product(edge, edge));
    }
    return length;
}

// One pass of the Sutherland-Hodgman algorithm. A cut is measured from the edge's inner end, so
// that two polygons that share the edge agree on it.
static bool clip_side(const PlanePoints *loop, int axis, double at, double outwards,
                      PlanePoints *kept) {
    kept->count = 0;
    if (!LIST_RESERVE(kept, 2 * loop->count + 1)) {
        return false;
    }
    for (size_t k = 0; k < loop->count; k++) {
        const double complex a = loop->items[k], b = loop->items[(k + 1) % loop->count];
        const bool a_stays = outwards * (point_along(a, axis) - at) <= 0;
        if (a_stays) {
            kept->items[kept->count++] = a;
        }
        if (a_stays != (outwards * (point_along(b, axis) - at) <= 0)) {
            const double complex inner = a_stays ? a : b, way = a_stays ? b - a : a - b;
            const double complex cut =
                inner + way * ((at - point_along(inner, axis)) / point_along(way, axis));
            kept->items[kept->count++] = axis == 0 ? at + I * cimag(cut) : creal(cut) + I * at;
        }
    }
    return true;
}

bool loop_clip(PlanePoints *loop, const Extent *window, PlanePoints *spare) {
    bool clipped = true;
    for (int axis = 0; axis < 2 && clipped; axis++) {
        clipped = clip_side(loop, axis, window->from[axis], -1, spare) &&
                  clip_side(spare, axis, window->to[axis], 1, loop);
    }
    return clipped;
}

bool loops_add(Loops *loops, const double complex *points, size_t count) {
    if (!LIST_RESERVE(&loops->points, count)) {
        return false;
    }
    memcpy(loops->points.items + loops->points.count, points, count * sizeof *points);
    loops->points.count += count;
    return LIST_PUSH(&loops->ends, (uint32_t)loops->points.count);
}

void loops_free(Loops *loops) {
    LIST_FREE(&loops->points);
    LIST_FREE(&loops->ends);
}
