#include "grid/size_function.h"

#include <math.h>

enum { BISECTIONS = 52 };

static int by_place(const void *first, const void *second) {
    const double a = ((const Knot *)first)->at, b = ((const Knot *)second)->at;
    return (a > b) - (a < b);
}

static int by_cell(const void *first, const void *second) {
    const double a = ((const CellLimit *)first)->cell, b = ((const CellLimit *)second)->cell;
    return (a > b) - (a < b);
}

static bool add_knots(const AxisDemands *demands, SizeFunction *function) {
    if (!LIST_RESERVE(&function->knots, 2 * demands->limits.count + demands->anchors.count)) {
        return false;
    }
    Knot *knots = function->knots.items, knot = {0, demands->largest, demands->largest};
    size_t count = 0;
    for (size_t k = 0; k < 2 * demands->limits.count; k++) {
        knot.at = k % 2 ? demands->limits.items[k / 2].to : demands->limits.items[k / 2].from;
        knots[count++] = knot;
    }
    for (size_t k = 0; k < demands->anchors.count; k++) {
        knot.at = demands->anchors.items[k].at;
        knots[count++] = knot;
    }
    qsort(knots, count, sizeof *knots, by_place);
    for (size_t k = 0; k < count; k++) {
        if (k == 0 || knots[k].at > knots[function->knots.count - 1].at) {
            knots[function->knots.count++] = knots[k];
        }
    }
    return true;
}

static size_t knot_at(const SizeFunction *function, double at) {
    const Knot *knots = function->knots.items;
    const Knot *found =
        bsearch(&(Knot){.at = at}, knots, function->knots.count, sizeof *knots, by_place);
    return (size_t)(found - knots);
}

// The first knot from this one on that has no cap yet, with path halving.
static size_t next_free(size_t *next, size_t knot) {
    while (next[knot] != knot) {
        knot = next[knot] = next[next[knot]];
    }
    return knot;
}

// The smallest limits come first, so each knot is capped once.
static bool apply_limits(AxisDemands *demands, SizeFunction *function) {
    Knot *knots = function->knots.items;
    size_t *next = calloc(function->knots.count + 1, sizeof *next);
    if (!next) {
        return false;
    }
    for (size_t k = 0; k <= function->knots.count; k++) {
        next[k] = k;
    }
    if (demands->limits.count > 0) {
        qsort(demands->limits.items, demands->limits.count, sizeof(CellLimit), by_cell);
    }
    for (size_t n = 0; n < demands->limits.count; n++) {
        const CellLimit limit = demands->limits.items[n];
        const size_t first = knot_at(function, limit.from), last = knot_at(function, limit.to);
        for (size_t k = next_free(next, first); k < last; k = next_free(next, k)) {
            knots[k].cap = fmin(knots[k].cap, limit.cell);
            knots[k].size = fmin(knots[k].size, limit.cell);
            next[k] = k + 1;
        }
        knots[last].size = fmin(knots[last].size, limit.cell);
    }
    free(next);
    return true;
}

bool size_function_create(AxisDemands *demands, SizeFunction *function) {
    *function = (SizeFunction){.slope = log(demands->growth), .periodic = demands->periodic};
    if (!add_knots(demands, function) || !apply_limits(demands, function)) {
        return false;
    }
    size_function_spread(function);
    return true;
}

static void ramp(Knot *knot, const Knot *from, double slope) {
    knot->size = fmin(knot->size, from->size + slope * fabs(knot->at - from->at));
}

void size_function_spread(SizeFunction *function) {
    Knot *first = function->knots.items, *last = first + function->knots.count - 1;
    for (int pass = 0; pass <= function->periodic; pass++) {
        if (pass > 0) {
            first->size = last->size = fmin(first->size, last->size);
        }
        for (Knot *knot = first; knot < last; knot++) {
            ramp(knot + 1, knot, function->slope);
        }
        for (Knot *knot = last; knot > first; knot--) {
            ramp(knot - 1, knot, function->slope);
        }
    }
}

// Between two knots h rises from `start` to `top`, stays there, and falls.
typedef struct {
    double start, top;
    double rise, flat, fall; // the cells of each part
    double rise_length, flat_length;
} Trapezoid;

static Trapezoid trapezoid_after(const Knot *knot, Stretch stretch) {
    const double length = knot[1].at - knot->at, slope = stretch.slope;
    const double start = fmin(knot->size, stretch.cap), end = fmin(knot[1].size, stretch.cap);
    const double peak = (start + end + slope * length) / 2;
    const double top = fmax(fmin(fmin(knot->cap, stretch.cap), peak), fmax(start, end));
    const double flat = fmax(length - (2 * top - start - end) / slope, 0);
    return (Trapezoid){start,
                       top,
                       top > start ? log(top / start) / slope : 0,
                       flat / top,
                       top > end ? log(top / end) / slope : 0,
                       (top - start) / slope,
                       flat};
}

static double trapezoid_cells(Trapezoid shape) {
    return shape.rise + shape.flat + shape.fall;
}

// How far so many cells reach.
static double trapezoid_length(Trapezoid shape, double slope, double cells) {
    if (cells < shape.rise) {
        return shape.start * expm1(slope * cells) / slope;
    }
    const double past = cells - shape.rise - shape.flat;
    return shape.rise_length + shape.flat_length +
           shape.top * (past < 0 ? past : -expm1(-slope * past) / slope);
}

double stretch_cells(Stretch stretch) {
    double cells = 0;
    for (const Knot *knot = stretch.first; knot < stretch.last; knot++) {
        cells += trapezoid_cells(trapezoid_after(knot, stretch));
    }
    return cells;
}

double stretch_fitting_cap(Stretch stretch, double cells) {
    double low = (stretch.last->at - stretch.first->at) / cells, high = low;
    stretch.cap = low;
    if (stretch_cells(stretch) <= cells * (1 + 1e-12)) {
        return low;
    }
    for (const Knot *knot = stretch.first; knot < stretch.last; knot++) {
        high = fmax(high, knot->cap);
    }
    for (int k = 0; k < BISECTIONS; k++) {
        stretch.cap = sqrt(low * high);
        *(stretch_cells(stretch) > cells ? &low : &high) = stretch.cap;
    }
    return high;
}

void stretch_lines(Stretch stretch, double first, double step, int64_t count, double *lines) {
    const Knot *knot = stretch.first;
    Trapezoid shape = trapezoid_after(knot, stretch);
    double passed = 0;
    for (int64_t k = 0; k < count; k++) {
        const double cells = first + (double)k * step;
        while (cells > passed + trapezoid_cells(shape) && knot + 1 < stretch.last) {
            passed += trapezoid_cells(shape);
            shape = trapezoid_after(++knot, stretch);
        }
        lines[k] = knot->at + trapezoid_length(shape, stretch.slope, cells - passed);
    }
}
