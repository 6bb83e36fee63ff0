// Anchors divide the axis into stretches, and each takes a whole number of cells. That makes its
// cells smaller than wanted, so the width jumps at its ends. Rounds then lower the size function
// where a jump exceeds `growth`, and drop anchors where cells have become too small, until neither
// is left.
#include "grid/grading.h"

#include <math.h>

#include "grid/grid.h"
#include "grid/size_function.h"

// After this many rounds, each jump that is still too high also drops one of its anchors. The
// rounds end when only the domain's edges are left.
enum { ROUNDS_KEEPING_ANCHORS = 60 };

// A sliver is narrower than this share of the axis's smallest limit, or of the size wanted there.
static const double SLIVER_OF_LEAST = 0.65, SLIVER_OF_LOCAL = 0.4;

// A jump is lowered by this much more than needed, so that rounding does not bring it back.
static const double JUMP_MARGIN = 2e-3;

// An anchor, and the stretch from it to the next.
typedef struct {
    size_t knot;
    double weight; // infinite on the domain's edges
    bool dropped, merged;
    double cells, cap, step;     // a cell takes this step of the integral of 1 / h
    double end_cell[SIDE_COUNT]; // the widths of the first and the last one
} Segment;

typedef struct {
    const AxisDemands *demands;
    SizeFunction function;
    Knot *wanted;  // the knots before any was lowered
    double least;  // of their sizes
    size_t middle; // the knot in the middle of the axis
    Segment *segments;
    size_t count;
} Grader;

static int by_place(const void *first, const void *second) {
    const double a = ((const Anchor *)first)->at, b = ((const Anchor *)second)->at;
    return (a > b) - (a < b);
}

// A limit past a periodic seam comes back on the other side. One past another edge has no effect.
static bool clip_limits(AxisDemands *demands) {
    const double period = demands->to - demands->from;
    bool fits = true;
    for (size_t k = demands->limits.count; k-- > 0 && demands->periodic && fits;) {
        CellLimit *limit = &demands->limits.items[k];
        const double length = fmin(limit->to - limit->from, period);
        limit->from = length < period
                          ? limit->from - period * floor((limit->from - demands->from) / period)
                          : demands->from;
        limit->to = limit->from + length;
        const CellLimit rest = {demands->from, limit->to - period, limit->cell};
        fits = rest.to < rest.from || LIST_PUSH(&demands->limits, rest);
    }
    size_t kept = 0;
    for (size_t k = 0; k < demands->limits.count; k++) {
        CellLimit limit = demands->limits.items[k];
        limit.from = fmax(limit.from, demands->from);
        limit.to = fmin(limit.to, demands->to);
        if (limit.from <= limit.to && limit.cell < demands->largest) {
            demands->limits.items[kept++] = limit;
        }
    }
    demands->limits.count = kept;
    return fits;
}

// Sorts the anchors, and puts the domain's edges at both ends.
static bool merge_anchors(AxisDemands *demands) {
    if (!LIST_PUSH(&demands->anchors, (Anchor){demands->from, INFINITY}) ||
        !LIST_RESERVE(&demands->anchors, 1)) {
        return false;
    }
    Anchor *anchors = demands->anchors.items;
    const double same = 1e-11 * (demands->to - demands->from);
    qsort(anchors, demands->anchors.count, sizeof *anchors, by_place);
    size_t kept = 1;
    for (size_t k = 1; k < demands->anchors.count; k++) {
        if (anchors[k].at <= demands->from + same || anchors[k].at >= demands->to - same) {
            continue;
        }
        if (kept > 1 && anchors[k].at < anchors[kept - 1].at + same) {
            anchors[kept - 1].weight += anchors[k].weight;
        } else {
            anchors[kept++] = anchors[k];
        }
    }
    anchors[0] = (Anchor){demands->from, INFINITY};
    anchors[kept] = (Anchor){demands->to, INFINITY};
    demands->anchors.count = kept + 1;
    return true;
}

static bool start(AxisDemands *demands, Grader *grader, Pool *scratch) {
    *grader = (Grader){demands, .least = demands->largest};
    const double middle = (demands->from + demands->to) / 2;
    if (!clip_limits(demands) || !merge_anchors(demands) ||
        !LIST_PUSH(&demands->limits, (CellLimit){middle, middle, demands->largest}) ||
        !size_function_create(demands, &grader->function)) {
        return false;
    }
    const Knot *knots = grader->function.knots.items;
    grader->wanted = pool_copy(scratch, knots, grader->function.knots.count, sizeof *knots);
    grader->segments = pool_allocate(scratch, demands->anchors.count, sizeof(Segment));
    for (size_t k = 0; k < grader->function.knots.count && !scratch->failed; k++) {
        const Anchor *anchor = &demands->anchors.items[grader->count];
        grader->least = fmin(grader->least, knots[k].size);
        grader->middle = knots[k].at == middle ? k : grader->middle;
        if (knots[k].at == anchor->at) {
            grader->segments[grader->count++] = (Segment){k, anchor->weight, .dropped = false};
        }
    }
    return !scratch->failed;
}

static Stretch stretch_after(const Grader *grader, const Segment *segment, double cap) {
    const Knot *knots = grader->function.knots.items;
    return (Stretch){&knots[segment->knot], &knots[segment[1].knot], grader->function.slope, cap};
}

// Returns the cells of all stretches.
static double fit_stretches(const Grader *grader) {
    double total = 0;
    for (Segment *segment = grader->segments; segment + 1 < grader->segments + grader->count;
         segment++) {
        Stretch stretch = stretch_after(grader, segment, INFINITY);
        segment->cells = fmax(ceil(stretch_cells(stretch) - GRID_TOLERANCE), 1);
        stretch.cap = segment->cap = stretch_fitting_cap(stretch, segment->cells);
        segment->step = stretch_cells(stretch) / segment->cells;
        double second, last_but_one;
        stretch_lines(stretch, segment->step, 0, 1, &second);
        stretch_lines(stretch, (segment->cells - 1) * segment->step, 0, 1, &last_but_one);
        segment->end_cell[SIDE_LOW] = second - stretch.first->at;
        segment->end_cell[SIDE_HIGH] = stretch.last->at - last_but_one;
        total += segment->cells;
    }
    return total;
}

// Of equal weights the one nearer to the middle goes. A mirror pair merges in the middle.
static void drop_lighter(const Grader *grader, Segment pair[2]) {
    const AxisDemands *demands = grader->demands;
    const double sum = grader->wanted[pair[0].knot].at + grader->wanted[pair[1].knot].at;
    const double outwards = (sum - demands->from - demands->to) / (demands->to - demands->from);
    const bool mirrored = fabs(outwards) < 1e-10 && isfinite(pair[0].weight);
    const double second_more =
        pair[0].weight == pair[1].weight ? outwards : pair[1].weight - pair[0].weight;
    if (mirrored && pair[0].weight == pair[1].weight) {
        pair[0].merged = pair[1].dropped = true;
    } else {
        Segment *lighter = &pair[second_more < 0];
        lighter->dropped |= isfinite(lighter->weight);
    }
}

static void mark_slivers(const Grader *grader) {
    for (Segment *segment = grader->segments; segment + 1 < grader->segments + grader->count;
         segment++) {
        bool sliver = false;
        for (Side side = SIDE_LOW; side < SIDE_COUNT; side++) {
            const double wanted = grader->wanted[segment[side].knot].size;
            sliver |= segment->end_cell[side] * (1 + GRID_TOLERANCE) <
                      fmax(SLIVER_OF_LEAST * grader->least, SLIVER_OF_LOCAL * wanted);
        }
        if (sliver) {
            drop_lighter(grader, segment);
        }
    }
}

// Returns whether any anchor was marked. The size function then starts afresh.
static bool remove_dropped(Grader *grader) {
    const size_t before = grader->count;
    grader->count = 0;
    for (size_t k = 0; k < before; k++) {
        Segment segment = grader->segments[k];
        segment.knot = segment.merged ? grader->middle : segment.knot;
        if (!segment.dropped) {
            grader->segments[grader->count++] = segment;
        }
    }
    if (grader->count < before) {
        memcpy(grader->function.knots.items, grader->wanted,
               grader->function.knots.count * sizeof(Knot));
    }
    return grader->count < before;
}

// A ramp from the new size starts with a cell that is just under `growth` times the smaller one.
// Returns whether there was a jump.
static bool lower_jumps(Grader *grader, bool keeps_anchors) {
    const double growth = grader->demands->growth, first_of_ramp = (growth - 1) / log(growth);
    Segment *first = grader->segments, *last = first + grader->count - 1;
    bool found = false;
    for (Segment *segment = first + !grader->demands->periodic; segment < last; segment++) {
        Segment *before = (segment > first ? segment : last) - 1;
        const double a = before->end_cell[SIDE_HIGH], b = segment->end_cell[SIDE_LOW];
        if (fmax(a, b) <= growth * fmin(a, b) * (1 + 1e-9)) {
            continue;
        }
        found = true;
        double *size = &grader->function.knots.items[segment->knot].size;
        *size = fmin(*size, fmin(a, b) * growth / first_of_ramp * (1 - JUMP_MARGIN));
        if (!keeps_anchors) {
            drop_lighter(grader, a < b ? before : segment);
        }
    }
    size_function_spread(&grader->function);
    return found;
}

static void settle(Grader *grader, double most_cells) {
    for (int round = 0;; round++) {
        const double cells = fit_stretches(grader);
        mark_slivers(grader);
        if (remove_dropped(grader)) {
            continue;
        }
        const bool stops =
            cells > most_cells || (round > ROUNDS_KEEPING_ANCHORS && grader->count == 2);
        if (stops || !lower_jumps(grader, round < ROUNDS_KEEPING_ANCHORS)) {
            return;
        }
        remove_dropped(grader);
    }
}

static double subdivided(const Grader *grader, const Segment *segment) {
    return round(segment->cells * grader->demands->subdivision);
}

static void write_lines(const Grader *grader, double *lines) {
    for (const Segment *segment = grader->segments; segment + 1 < grader->segments + grader->count;
         segment++) {
        const double cells = subdivided(grader, segment);
        stretch_lines(stretch_after(grader, segment, segment->cap), 0,
                      segment->step * segment->cells / cells, (int64_t)cells, lines);
        lines += (int64_t)cells;
    }
    *lines = grader->demands->to;
}

// The rounds magnify rounding errors, which would spoil a mirror plane.
static void restore_symmetry(double *lines, int64_t cells) {
    const double sum = lines[0] + lines[cells];
    for (int64_t k = 1; k <= cells / 2; k++) {
        if (fabs(lines[k] + lines[cells - k] - sum) > 1e-5 * (lines[k] - lines[k - 1])) {
            return;
        }
    }
    for (int64_t k = 1; k <= cells / 2; k++) {
        lines[cells - k] = 2 * k < cells ? sum - lines[k] : sum / 2;
    }
}

static bool are_even(const double *lines, int64_t cells) {
    const double mean = (lines[cells] - lines[0]) / (double)cells;
    bool even = true;
    for (int64_t k = 0; k < cells && even; k++) {
        even = fabs(lines[k + 1] - lines[k] - mean) < 1e-9 * mean;
    }
    return even;
}

GradedAxis grading_place_lines(AxisDemands *demands, double most_cells, Pool *pool) {
    Pool scratch = {0};
    Grader grader;
    GradedAxis axis = {.cells = 1};
    if (start(demands, &grader, &scratch)) {
        settle(&grader, most_cells);
        axis.cells = 0;
        for (size_t k = 0; k + 1 < grader.count; k++) {
            axis.cells += subdivided(&grader, &grader.segments[k]);
        }
    } else {
        pool->failed = true;
    }
    double *lines = axis.cells <= most_cells && !pool->failed
                        ? pool_allocate(pool, (size_t)axis.cells + 1, sizeof *lines)
                        : NULL;
    if (lines) {
        write_lines(&grader, lines);
        restore_symmetry(lines, (int64_t)axis.cells);
        axis.lines = are_even(lines, (int64_t)axis.cells) ? NULL : lines;
    }
    LIST_FREE(&grader.function.knots);
    pool_free(&scratch);
    return axis;
}
