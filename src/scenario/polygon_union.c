#include "scenario/polygon_union.h"

#include "scenario/boundary.h"
#include "scenario/segment_tree.h"

// The budget, in tests of a box: for any job, and for each vertex.
static const double BASE_TESTS = 2e8, VERTEX_TESTS = 600;
// A gap is at least this many times longer than it is wide.
static const double GAP_RATIO = 10;
// In whole coordinates: a gap that is no wider comes from their rounding.
static const double ROUNDING_GAP = 16;

// Whole coordinates count steps from an origin.
typedef struct {
    double complex origin;
    double step, gap; // the gap is in steps
    Budget budget;
    Segments edges;
    PolygonUnion *merged;
} Merger;

// The step is a power of 2, so that whole numbers in the polygons stay exact.
static Merger merger_for(const Loops *polygons, double gap, PolygonUnion *merged) {
    const Extent all = extent_of(polygons->points.items, polygons->points.count);
    int exponent = 0;
    frexp(fmax(all.to[0] - all.from[0], all.to[1] - all.from[1]) + gap, &exponent);
    const double step = ldexp(1, exponent - (COORDINATE_BITS - 1));
    return (Merger){step * round(all.from[0] / step) + I * step * round(all.from[1] / step),
                    step,
                    fmax(gap / step, ROUNDING_GAP),
                    {BASE_TESTS + VERTEX_TESTS * (double)polygons->points.count},
                    .merged = merged};
}

static WholePoint rounded(double complex point) {
    return (WholePoint){(int64_t)floor(creal(point) + 0.5), (int64_t)floor(cimag(point) + 0.5)};
}

static WholePoint whole_point(const Merger *merger, double complex point) {
    return rounded((point - merger->origin) / merger->step);
}

static double complex as_complex(WholePoint point) {
    return (double)point.x + I * (double)point.y;
}

// It turns one way at every vertex, and goes round once.
static bool is_convex(const double complex *points, size_t count, double direction) {
    int reversals = 0;
    double complex before = points[count - 1] - points[count - 2];
    for (size_t k = 0; k < count; k++) {
        const double complex edge = points[k] - points[k == 0 ? count - 1 : k - 1];
        if (direction * cross_product(before, edge) < 0 ||
            (cross_product(before, edge) == 0 && dot_product(before, edge) <= 0)) {
            return false;
        }
        reversals += (creal(before) > 0) != (creal(edge) > 0);
        before = edge;
    }
    return reversals == 2;
}

static bool add_result(Merger *merger, const double complex *points, size_t count, bool reversed) {
    Loops *loops = &merger->merged->loops;
    if (!loops_add(loops, points, count)) {
        return false;
    }
    for (size_t k = 0; k < count && reversed; k++) {
        loops->points.items[loops->points.count - 1 - k] = points[k];
    }
    return true;
}

// A convex polygon that is far from all others is a loop of the union as it is.
static bool add_polygon(Merger *merger, const double complex *points, size_t count, bool alone) {
    const int32_t winding = loop_area(points, count) < 0 ? -1 : 1;
    if (alone && is_convex(points, count, winding)) {
        return add_result(merger, points, count, winding < 0);
    }
    bool added = true;
    for (size_t k = 0; k < count && added; k++) {
        added = LIST_PUSH(&merger->edges,
                          (Segment){whole_point(merger, points[k == 0 ? count - 1 : k - 1]),
                                    whole_point(merger, points[k]), winding});
    }
    return added;
}

// Marks those whose boxes meet another's. Of a polygon that is marked, nothing more is asked.
static bool find_crowded(Merger *merger, const Loops *polygons, bool *crowded) {
    Segments diagonals = {0};
    SegmentTree tree = {0};
    bool sound = true;
    for (size_t k = 0; k < polygons->ends.count && sound; k++) {
        const size_t first = loop_start(polygons, k);
        const Extent own =
            extent_of(polygons->points.items + first, polygons->ends.items[k] - first);
        // The winding carries the polygon's index through the tree's reordering.
        sound = LIST_PUSH(&diagonals,
                          (Segment){whole_point(merger, own.from[0] + I * own.from[1]),
                                    whole_point(merger, own.to[0] + I * own.to[1]), (int32_t)k});
    }
    sound = sound && segment_tree_build(&diagonals, &merger->budget, &tree);
    for (size_t k = 0; k < diagonals.count && sound; k++) {
        if (!crowded[diagonals.items[k].winding]) {
            sound = segment_tree_search_box(&tree, &diagonals.items[k], (int64_t)merger->gap + 1);
            for (size_t n = 0; n < tree.found.count && tree.found.count > 1; n++) {
                crowded[diagonals.items[tree.found.items[n]].winding] = true;
            }
        }
    }
    segment_tree_free(&tree);
    LIST_FREE(&diagonals);
    return sound;
}

static bool add_polygons(Merger *merger, const Loops *polygons) {
    bool *crowded = calloc(polygons->ends.count, sizeof *crowded);
    bool sound = crowded && find_crowded(merger, polygons, crowded);
    for (size_t k = 0; k < polygons->ends.count && sound; k++) {
        const size_t first = loop_start(polygons, k);
        sound = add_polygon(merger, polygons->points.items + first, polygons->ends.items[k] - first,
                            !crowded[k]);
    }
    free(crowded);
    return sound;
}

static void note_gap(Merger *merger, double width) {
    if (width > ROUNDING_GAP) {
        merger->merged->widest_gap = fmax(merger->merged->widest_gap, width * merger->step);
    }
}

// Adds the quadrilateral between two edges that face each other across a gap. Snap rounding
// bends both through its corners, so no new gap is left.
static bool fill_gap(Merger *merger, const Segment *own, const Segment *other, Segments *fillers) {
    const double complex start = as_complex(own->from), way = as_complex(own->to) - start;
    const double length = cabs(way);
    // In this frame `own` runs along x from 0, and has the outside below it.
    const double complex turn = way / length;
    const double complex a = (as_complex(other->to) - start) * conj(turn);
    const double complex b = (as_complex(other->from) - start) * conj(turn);
    const double from = fmax(creal(a), 0), to = fmin(creal(b), length);
    if (to - from < ROUNDING_GAP) {
        return true;
    }
    const double slope = cimag(b - a) / creal(b - a);
    const double near = -cimag(a) - slope * (from - creal(a)), far = near - slope * (to - from);
    const double width = fmax(near, far);
    if (fmin(near, far) < -1 || width > merger->gap || to - from < GAP_RATIO * width) {
        return true;
    }
    note_gap(merger, width);
    const double complex corners[] = {from - I * near, to - I * far, to, from};
    bool added = true;
    for (size_t k = 0; k < COUNT_OF(corners) && added; k++) {
        added = LIST_PUSH(fillers, (Segment){rounded(start + turn * corners[k]),
                                             rounded(start + turn * corners[(k + 1) % 4]), 1});
    }
    return added;
}

static bool close_gaps(Merger *merger) {
    Segments *edges = &merger->edges, fillers = {0};
    SegmentTree tree;
    bool sound = segment_tree_build(edges, &merger->budget, &tree);
    for (size_t k = 0; k < edges->count && sound; k++) {
        sound = segment_tree_search(&tree, &edges->items[k], (int64_t)merger->gap + 1);
        for (size_t n = 0; n < tree.found.count && sound; n++) {
            sound =
                tree.found.items[n] <= k ||
                fill_gap(merger, &edges->items[k], &edges->items[tree.found.items[n]], &fillers);
        }
        merger->budget.tests -= 10 * (double)tree.found.count;
    }
    segment_tree_free(&tree);
    sound = sound && (fillers.count == 0 ||
                      (LIST_APPEND(edges, &fillers) && boundary_find(edges, &merger->budget)));
    LIST_FREE(&fillers);
    return sound;
}

// Holes that are narrower than a gap are left out, such as remain where two gaps met.
static bool add_loops(Merger *merger) {
    Loops loops = {0};
    bool sound = boundary_join(&merger->edges, &loops);
    for (size_t k = 0; k < loops.ends.count && sound; k++) {
        double complex *points = loops.points.items + loop_start(&loops, k);
        const size_t count = loops.ends.items[k] - loop_start(&loops, k);
        const double width = 2 * loop_area(points, count) / loop_perimeter(points, count);
        for (size_t n = 0; n < count; n++) {
            points[n] = merger->origin + merger->step * points[n];
        }
        if (width > 0 || width < -merger->gap / 2) {
            sound = add_result(merger, points, count, false);
        } else {
            note_gap(merger, -width);
        }
    }
    loops_free(&loops);
    return sound;
}

bool polygon_union(const Loops *polygons, double gap, PolygonUnion *merged, Complaint *complaint) {
    if (polygons->ends.count == 0) {
        return true;
    }
    Merger merger = merger_for(polygons, gap, merged);
    const bool sound = add_polygons(&merger, polygons) &&
                       boundary_find(&merger.edges, &merger.budget) && close_gaps(&merger) &&
                       add_loops(&merger);
    LIST_FREE(&merger.edges);
    return sound ||
           complain(complaint, "%s",
                    merger.budget.tests < 0
                        ? "the polygons' edges cross or crowd each other too often to be merged; "
                          "merge the layer in a layout editor, or simulate a smaller part"
                        : "there is not enough memory for the layout");
}
