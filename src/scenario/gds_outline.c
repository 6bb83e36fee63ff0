// A path's outline runs along its right side, around its end, and back along the other side.
#include "scenario/gds_outline.h"

#include "core/constants.h"

enum { CAP_SEGMENTS = 32 }; // of a round end

// The points of a path, forwards or backwards.
typedef struct {
    const GdsPoint *first;
    ptrdiff_t step, count;
    double half_width;
    double extension[2]; // past the first point and the last
    bool round;
} Spine;

static double complex spine_point(const Spine *spine, ptrdiff_t k) {
    const GdsPoint point = spine->first[k * spine->step];
    return (double)point.x + I * (double)point.y;
}

// The next point that differs from point k, or the count.
static ptrdiff_t next_point(const Spine *spine, ptrdiff_t k) {
    ptrdiff_t next = k + 1;
    while (next < spine->count && spine_point(spine, next) == spine_point(spine, k)) {
        next++;
    }
    return next;
}

static void add(PlanePoints *outline, double complex point) {
    outline->items[outline->count++] = point;
}

// A corner is mitred. Outside a turn of more than 90°, the mitre is cut half a width past the
// point. Inside a turn whose mitre is too long for its segments, the outline passes through the
// point, so that each segment keeps its whole rectangle.
static void add_corner(PlanePoints *outline, double complex point, double complex before,
                       double complex after, double half_width) {
    const double complex in = before / cabs(before), out = after / cabs(after);
    const double cosine = dot_product(in, out), sine = cross_product(in, out);
    const bool outer = sine >= 0;
    const double room = fmin(cabs(before), cabs(after));
    if (outer ? cosine > -1e-9 : -sine * half_width <= room * (1 + cosine)) {
        add(outline, point - I * half_width * (in + out) / (1 + cosine));
    } else if (outer) {
        add(outline, point + half_width * in * (1 - I));
        add(outline, point - half_width * out * (1 + I));
    } else {
        add(outline, point - I * half_width * in);
        add(outline, point);
        add(outline, point - I * half_width * out);
    }
}

// The vertices lie just outside the half circle, so that the chords keep its area.
static void add_round_end(PlanePoints *outline, double complex center, double complex tip) {
    const double step = PI / CAP_SEGMENTS, swell = sqrt(step / sin(step));
    for (int k = 1; k < CAP_SEGMENTS; k++) {
        add(outline, center + swell * tip * cexp(I * (k * step - PI / 2)));
    }
}

// A path of one point lies along x.
static void add_side(const Spine *spine, PlanePoints *outline) {
    const double half = spine->half_width;
    ptrdiff_t next = next_point(spine, 0);
    double complex point = spine_point(spine, 0);
    double complex way =
        next < spine->count ? spine_point(spine, next) - point : (double)spine->step;
    add(outline, point - way / cabs(way) * (spine->extension[0] + I * half));
    while (next < spine->count) {
        point = spine_point(spine, next);
        next = next_point(spine, next);
        if (next < spine->count) {
            add_corner(outline, point, way, spine_point(spine, next) - point, half);
            way = spine_point(spine, next) - point;
        }
    }
    add(outline, point + way / cabs(way) * (spine->extension[1] - I * half));
    if (spine->round) {
        add_round_end(outline, point, half * way / cabs(way));
    }
}

static void add_path(Spine spine, const GdsPath *path, double magnification, PlanePoints *outline) {
    spine.half_width = fabs((double)path->width) / 2 / (path->width < 0 ? magnification : 1);
    spine.round = path->ends == PATH_ROUND;
    for (int end = 0; end < 2; end++) {
        spine.extension[end] = path->ends == PATH_EXTENDED ? path->extension[end]
                               : path->ends == PATH_SQUARE ? spine.half_width
                                                           : 0;
    }
    add_side(&spine, outline);
    const Spine back = {spine.first + spine.count - 1,
                        -1,
                        spine.count,
                        spine.half_width,
                        {spine.extension[1], spine.extension[0]},
                        spine.round};
    add_side(&back, outline);
}

bool gds_outline(const GdsLibrary *library, const GdsElement *element, double magnification,
                 PlanePoints *outline) {
    const Spine spine = {library->points + element->first, 1, .count = element->count};
    const size_t count = element->count;
    outline->count = 0;
    if (!LIST_RESERVE(outline,
                      element->kind == GDS_PATH ? 6 * count + 2 * (size_t)CAP_SEGMENTS : count)) {
        return false;
    }
    if (element->kind == GDS_POLYGON) {
        const bool closed = spine_point(&spine, 0) == spine_point(&spine, spine.count - 1);
        for (ptrdiff_t k = 0; k < spine.count - closed; k++) {
            add(outline, spine_point(&spine, k));
        }
    } else if (element->path.width != 0) {
        add_path(spine, &element->path, magnification, outline);
    }
    return true;
}
