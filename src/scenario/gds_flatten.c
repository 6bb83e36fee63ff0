#include "scenario/gds_flatten.h"

#include "core/constants.h"
#include "scenario/gds_outline.h"
#include "scenario/limits.h"

// No coordinate or magnification may be larger, so that products stay finite.
static const double LARGEST = 1e15;

// A point is reflected in the x axis, multiplied by `factor`, and moved to `origin`.
typedef struct {
    double complex origin, factor;
    double magnification, angle;
    bool reflected;
} Placement;

// An element that draws on the chosen layers.
typedef struct ChosenElement {
    const GdsElement *element;
    Extent extent;
} ChosenElement;

struct CellSummary {
    enum { CELL_UNSEEN, CELL_OPEN, CELL_DONE } state;
    int levels;          // of references below it
    size_t first, count; // its chosen elements
    Extent extent;
    double vertices;
    bool has_absolute; // a width, magnification or angle, so that `extent` does not hold everywhere
};

// Exact at right angles.
static double complex turn(double degrees) {
    static const double complex quarters[] = {1, I, -1, -I};
    const double count = round(degrees / 90);
    return fabs(degrees - 90 * count) < 1e-10 ? quarters[(int)count & 3]
                                              : cexp(I * degrees * PI / 180);
}

static double complex placed_vector(const Placement *placement, double complex vector) {
    return placement->factor * (placement->reflected ? conj(vector) : vector);
}

static double complex placed_point(const Placement *placement, double complex point) {
    return placement->origin + placed_vector(placement, point);
}

static Extent placed_extent(const Placement *placement, const Extent *extent) {
    Extent placed = NO_EXTENT;
    for (int corner = 0; corner < 4; corner++) {
        const double x = corner & 1 ? extent->to[0] : extent->from[0];
        const double y = corner & 2 ? extent->to[1] : extent->from[1];
        extent_include(&placed, placed_point(placement, x + I * y));
    }
    return placed;
}

static Placement turned(double angle) {
    return (Placement){.factor = turn(angle), .magnification = 1, .angle = angle};
}

static double complex point_of(const Flattener *flattener, const GdsElement *element, size_t k) {
    const GdsPoint point = flattener->library->points[element->first + k];
    return (double)point.x + I * (double)point.y;
}

// The copies that a reference makes.
typedef struct {
    Placement first;
    double complex column_step, row_step;
    int columns, rows;
} Array;

static Array array_of(const Flattener *flattener, const GdsElement *element,
                      const Placement *parent) {
    const GdsReference *own = &element->reference;
    const double complex origin = point_of(flattener, element, 0);
    Placement first = {
        .origin = placed_point(parent, origin),
        .magnification =
            own->magnification * (own->absolute_magnification ? 1 : parent->magnification),
        .angle =
            fmod(own->absolute_angle ? flattener->angle + own->angle
                                     : parent->angle + (parent->reflected ? -1 : 1) * own->angle,
                 360),
        .reflected = parent->reflected != own->reflected};
    first.factor = first.magnification * turn(first.angle);
    Array array = {first, .columns = own->columns, .rows = own->rows};
    if (element->count > 1) {
        array.column_step =
            placed_vector(parent, (point_of(flattener, element, 1) - origin) / own->columns);
        array.row_step =
            placed_vector(parent, (point_of(flattener, element, 2) - origin) / own->rows);
    }
    return array;
}

static Extent swept(Extent extent, double complex way) {
    for (int axis = 0; axis < 2; axis++) {
        extent.from[axis] += fmin(point_along(way, axis), 0);
        extent.to[axis] += fmax(point_along(way, axis), 0);
    }
    return extent;
}

static Extent array_extent(const Array *array, const Extent *cell) {
    return swept(
        swept(placed_extent(&array->first, cell), array->column_step * (array->columns - 1)),
        array->row_step * (array->rows - 1));
}

static Phrase name_of(const Flattener *flattener, uint32_t cell) {
    return phrase_excerpt(flattener->library->cells[cell].name);
}

static bool allocated(const Flattener *flattener, bool succeeded) {
    return succeeded || complain(flattener->complaint, "there is not enough memory for the layout");
}

static bool check_range(const Flattener *flattener, const Extent *extent, double magnification) {
    const Extent all = {{-LARGEST, -LARGEST}, {LARGEST, LARGEST}};
    return (extent_holds(&all, extent) && magnification < LARGEST && magnification > 1 / LARGEST) ||
           complain(flattener->complaint,
                    "the magnifications under cell '%s' are out of range; check them",
                    name_of(flattener, flattener->cell).text);
}

static bool choose(Flattener *flattener, CellSummary *summary, ChosenElement chosen,
                   double vertices) {
    extent_include(&summary->extent, chosen.extent.from[0] + I * chosen.extent.from[1]);
    extent_include(&summary->extent, chosen.extent.to[0] + I * chosen.extent.to[1]);
    summary->vertices = fmin(summary->vertices + vertices, 1e100);
    summary->count++;
    return allocated(flattener, LIST_PUSH(&flattener->chosen, chosen));
}

// Whether its extent depends on where its cell is placed.
static bool is_absolute(const Flattener *flattener, const GdsElement *element) {
    const GdsReference *reference = &element->reference;
    return element->kind == GDS_REFERENCE
               ? reference->absolute_angle || reference->absolute_magnification ||
                     flattener->summaries[reference->cell].has_absolute
               : element->kind == GDS_PATH && element->path.width < 0;
}

static bool summarise_element(Flattener *flattener, CellSummary *summary,
                              const GdsElement *element) {
    const PlanePoints *outline = &flattener->outline;
    if (element->kind != GDS_REFERENCE) {
        return !layer_is_chosen(flattener->layers, element->layer) ||
               (allocated(flattener,
                          gds_outline(flattener->library, element, 1, &flattener->outline)) &&
                (outline->count < 3 ||
                 choose(flattener, summary,
                        (ChosenElement){element, extent_of(outline->items, outline->count)},
                        (double)outline->count)));
    }
    if (element->reference.cell == GDS_NO_CELL) {
        flattener->missing_cell = flattener->library->names + element->reference.name;
        return true;
    }
    const CellSummary *child = &flattener->summaries[element->reference.cell];
    if (child->count == 0) {
        return true;
    }
    const Placement upright = turned(0);
    const Array array = array_of(flattener, element, &upright);
    const Extent extent = array_extent(&array, &child->extent);
    return check_range(flattener, &extent, array.first.magnification) &&
           choose(flattener, summary, (ChosenElement){element, extent},
                  child->vertices * array.columns * array.rows);
}

// NOLINTNEXTLINE(misc-no-recursion): at most LIMIT_LAYOUT_LEVELS deep
static bool summarise(Flattener *flattener, uint32_t cell, int level) {
    CellSummary *summary = &flattener->summaries[cell];
    if (summary->state == CELL_OPEN) {
        return complain(flattener->complaint,
                        "cell '%s' contains itself, as its references form a cycle",
                        name_of(flattener, cell).text);
    }
    if (level + summary->levels > LIMIT_LAYOUT_LEVELS) {
        return complain(flattener->complaint, "the cells are nested more than %d deep",
                        LIMIT_LAYOUT_LEVELS);
    }
    if (summary->state == CELL_DONE) {
        return true;
    }
    const size_t count = flattener->library->cells[cell].count;
    *summary = (CellSummary){CELL_OPEN, .extent = NO_EXTENT};
    for (size_t k = 0; k < count; k++) {
        const uint32_t child = gds_element(flattener->library, cell, k)->reference.cell;
        if (child != GDS_NO_CELL && !summarise(flattener, child, level + 1)) {
            return false;
        }
        if (child != GDS_NO_CELL && flattener->summaries[child].levels >= summary->levels) {
            summary->levels = flattener->summaries[child].levels + 1;
        }
    }
    summary->state = CELL_DONE;
    summary->first = flattener->chosen.count;
    for (size_t k = 0; k < count; k++) {
        if (!summarise_element(flattener, summary, gds_element(flattener->library, cell, k))) {
            return false;
        }
    }
    for (size_t k = summary->first; k < flattener->chosen.count; k++) {
        summary->has_absolute |= is_absolute(flattener, flattener->chosen.items[k].element);
    }
    return true;
}

bool flattener_start(Flattener *flattener) {
    flattener->summaries = calloc(flattener->library->cell_count, sizeof(CellSummary));
    if (!allocated(flattener, flattener->summaries) || !summarise(flattener, flattener->cell, 0)) {
        return false;
    }
    const CellSummary *top = &flattener->summaries[flattener->cell];
    if (top->count == 0) {
        return complain(flattener->complaint,
                        "cell '%s' has only lines with no width there, which cover no area",
                        name_of(flattener, flattener->cell).text);
    }
    const Placement placement = turned(flattener->angle);
    flattener->extent = placed_extent(&placement, &top->extent);
    return true;
}

static bool has_room(const Flattener *flattener, double vertices) {
    return flattener->vertices + vertices <= flattener->most_vertices ||
           complain(flattener->complaint,
                    "cell '%s' takes the vertices of all polygons in the domain past the limit of "
                    "%d; check its arrays, or simulate a smaller part",
                    name_of(flattener, flattener->cell).text, LIMIT_ALL_VERTICES);
}

static bool visit(Flattener *flattener, double count) {
    flattener->visits += count;
    return flattener->visits <= LIMIT_LAYOUT_VISITS ||
           complain(flattener->complaint,
                    "cell '%s' has more than the limit of %d references and polygons in or near "
                    "the domain; check its arrays, or simulate a smaller part",
                    name_of(flattener, flattener->cell).text, LIMIT_LAYOUT_VISITS);
}

static bool add_polygon(Flattener *flattener, const GdsElement *element,
                        const Placement *placement) {
    PlanePoints *outline = &flattener->outline;
    if (!allocated(flattener,
                   gds_outline(flattener->library, element, placement->magnification, outline)) ||
        !has_room(flattener, (double)outline->count)) {
        return false;
    }
    flattener->vertices += (double)outline->count;
    for (size_t k = 0; k < outline->count; k++) {
        outline->items[k] = placed_point(placement, outline->items[k]);
    }
    const Extent extent = extent_of(outline->items, outline->count);
    return allocated(flattener,
                     (extent_holds(&flattener->window, &extent) ||
                      loop_clip(outline, &flattener->window, &flattener->spare)) &&
                         (outline->count < 3 ||
                          loops_add(&flattener->polygons, outline->items, outline->count)));
}

typedef struct {
    int from, to;
} Steps;

// The steps below `count` after which an extent meets the window. NULL meets it always.
static Steps steps_within(const Extent *extent, double complex step, int count,
                          const Extent *window) {
    double first = 0, last = count - 1;
    for (int axis = 0; axis < 2 && extent; axis++) {
        const double back = window->from[axis] - extent->to[axis];
        const double on = window->to[axis] - extent->from[axis], size = point_along(step, axis);
        if (size != 0) {
            first = fmax(first, ceil(fmin(back / size, on / size)));
            last = fmin(last, floor(fmax(back / size, on / size)));
        } else if (back > 0 || on < 0) {
            last = -1;
        }
    }
    return first <= last ? (Steps){(int)first, (int)last + 1} : (Steps){0};
}

static bool add_cell(Flattener *flattener, const CellSummary *summary, const Placement *placement);

// NOLINTNEXTLINE(misc-no-recursion): at most LIMIT_LAYOUT_LEVELS deep
static bool add_array(Flattener *flattener, const Array *array, const CellSummary *cell) {
    const Extent *window = &flattener->window, all = array_extent(array, &cell->extent);
    if (!check_range(flattener, &all, array->first.magnification) ||
        (extent_holds(window, &all) &&
         !has_room(flattener, cell->vertices * array->columns * array->rows))) {
        return false;
    }
    Placement copy = array->first;
    const Extent first_row =
        swept(placed_extent(&copy, &cell->extent), array->column_step * (array->columns - 1));
    const Steps rows =
        steps_within(cell->has_absolute ? NULL : &first_row, array->row_step, array->rows, window);
    bool added = visit(flattener, rows.to - rows.from);
    for (int row = rows.from; row < rows.to && added; row++) {
        const double complex start = copy.origin = array->first.origin + row * array->row_step;
        const Extent first = placed_extent(&copy, &cell->extent);
        const Steps columns = steps_within(cell->has_absolute ? NULL : &first, array->column_step,
                                           array->columns, window);
        for (int column = columns.from; column < columns.to && added; column++) {
            copy.origin = start + column * array->column_step;
            added = add_cell(flattener, cell, &copy);
        }
    }
    return added;
}

// NOLINTNEXTLINE(misc-no-recursion): at most LIMIT_LAYOUT_LEVELS deep
static bool add_cell(Flattener *flattener, const CellSummary *summary, const Placement *placement) {
    bool added = visit(flattener, (double)summary->count);
    for (size_t k = 0; k < summary->count && added; k++) {
        const ChosenElement *chosen = &flattener->chosen.items[summary->first + k];
        const GdsElement *element = chosen->element;
        const Extent extent = placed_extent(placement, &chosen->extent);
        if (!extents_meet(&extent, &flattener->window) && !is_absolute(flattener, element)) {
            continue;
        }
        if (element->kind == GDS_REFERENCE) {
            const Array array = array_of(flattener, element, placement);
            added = add_array(flattener, &array, &flattener->summaries[element->reference.cell]);
        } else {
            added = add_polygon(flattener, element, placement);
        }
    }
    return added;
}

bool flattener_add(Flattener *flattener, double complex shift, Extent window) {
    Array alone = {turned(flattener->angle), .columns = 1, .rows = 1};
    alone.first.origin = shift;
    flattener->window = window;
    return visit(flattener, 1) &&
           add_array(flattener, &alone, &flattener->summaries[flattener->cell]);
}

void flattener_free(Flattener *flattener) {
    free(flattener->summaries);
    loops_free(&flattener->polygons);
    LIST_FREE(&flattener->chosen);
    LIST_FREE(&flattener->outline);
    LIST_FREE(&flattener->spare);
}
