#include "model/layout.h"

#include <math.h>

#include "model/material.h"
#include "model/media.h"

enum {
    MOST_PERIODS = 32,    // of a long shape that are wrapped into the domain
    MOST_COPIES = 1 << 22 // of all shapes together
};

// In cells.
static const double CURVE_TOLERANCE = 1.0 / 256;
static const double TOUCHING = 1e-4; // a shape this close to the domain's edge touches it
static const double ON_FACE = 1e-6;

typedef struct {
    Layout *layout;
    Bounds window; // what lies outside is left out
    int64_t copies;
} Placer;

// The whole numbers from `first` to `last`.
typedef struct {
    int64_t first, last;
} Range;

// The k for which the patch, moved by k step, reaches into [from, to]; the step is not 0.
static void steps_within(const Patch *patch, Axis axis, double step, const Bounds *target,
                         double range[2]) {
    const double a = (target->from[axis] - patch->bounds.to[axis]) / step;
    const double b = (target->to[axis] - patch->bounds.from[axis]) / step;
    range[0] = ceil(fmin(a, b));
    range[1] = floor(fmax(a, b));
}

// Moves the patch to its first periodic image in the window, and returns how many there are.
static int64_t first_image(const Placer *placer, Patch *patch, Axis axis) {
    const Grid *grid = placer->layout->grid;
    if (!grid->lattice.periodic[axis]) {
        return patch->bounds.from[axis] < placer->window.to[axis] &&
               patch->bounds.to[axis] > placer->window.from[axis];
    }
    const double period = (double)grid->cells[axis];
    double range[2];
    steps_within(patch, axis, period, &placer->window, range);
    const double images = range[1] - range[0] + 1, kept = fmin(images, MOST_PERIODS);
    patch_move(patch, axis, (range[0] + floor((images - kept) / 2)) * period);
    return (int64_t)kept;
}

static bool continue_past_edges(Layout *layout, Patch *patch) {
    bool clipped = true;
    for (Axis axis = AXIS_X; axis < AXIS_COUNT; axis++) {
        const double far = (double)layout->grid->cells[axis] + 1;
        const Cut low = {axis, SIDE_LOW, layout->edges.from[axis], -far};
        const Cut high = {axis, SIDE_HIGH, layout->edges.to[axis], far};
        clipped = clipped && patch_clip(patch, low, &layout->vertices) &&
                  patch_clip(patch, high, &layout->vertices);
    }
    return clipped;
}

static bool place_copy(Placer *placer, Patch patch) {
    Layout *layout = placer->layout;
    placer->copies++;
    bool placed = continue_past_edges(layout, &patch);
    if (!placed || patch.count == 0) {
        return placed;
    }
    layout->placed[patch.shape] = true;
    const int64_t columns = first_image(placer, &patch, AXIS_X);
    const int64_t images = columns * first_image(placer, &patch, AXIS_Y);
    placer->copies += index_max(images - 1, 0);
    for (int64_t k = 0; k < images && placed; k++) {
        const int64_t periods[AXIS_COUNT] = {k % columns, k / columns};
        Patch image = patch;
        for (Axis axis = AXIS_X; axis < AXIS_COUNT; axis++) {
            patch_move(&image, axis, (double)(periods[axis] * layout->grid->cells[axis]));
        }
        placed = LIST_PUSH(&layout->patches, image);
    }
    return placed;
}

// The repeats that can reach into the domain.
static Range repeats_within(const Layout *layout, const Shape *shape, const Patch *patch,
                            Axis axis) {
    if (shape->repeat[axis] <= 1 || shape->pitch[axis] == 0) {
        return (Range){0, 0};
    }
    const double count = (double)shape->repeat[axis];
    double range[2];
    steps_within(patch, axis, shape->pitch[axis] / layout->grid->cell, &layout->edges, range);
    return (Range){(int64_t)fmin(fmax(range[0], 0), count),
                   (int64_t)fmax(fmin(range[1], count - 1), -1)};
}

static bool place_repeats(Placer *placer, const Shape *shape, const Patch *patch) {
    const Range columns = repeats_within(placer->layout, shape, patch, AXIS_X);
    const Range rows = repeats_within(placer->layout, shape, patch, AXIS_Y);
    const double cell = placer->layout->grid->cell;
    for (int64_t j = rows.first; j <= rows.last && columns.first <= columns.last; j++) {
        for (int64_t i = columns.first; i <= columns.last; i++) {
            Patch copy = *patch;
            patch_move(&copy, AXIS_X, (double)i * shape->pitch[AXIS_X] / cell);
            patch_move(&copy, AXIS_Y, (double)j * shape->pitch[AXIS_Y] / cell);
            if (placer->copies > MOST_COPIES || !place_copy(placer, copy)) {
                return false;
            }
        }
    }
    return true;
}

double layout_least_thickness(const Layout *layout, const Shape *shape) {
    // A slanted conductor must not fit between two opposite corners of a cell.
    const double slant = shape->kind == SHAPE_RECTANGLE
                             ? fabs(cos(shape->angle)) + fabs(sin(shape->angle))
                             : sqrt(2);
    return layout->grid->cell * (layout->conductor[shape->material] ? slant : 1);
}

bool layout_can_widen(const Layout *layout, const Shape *shape) {
    return layout->conductor[shape->material] && shape->kind != SHAPE_POLYGON &&
           shape->kind != SHAPE_IMAGE;
}

static Shape widened(const Layout *layout, Shape shape) {
    if (layout_can_widen(layout, &shape)) {
        const double least = layout_least_thickness(layout, &shape);
        const double lack = fmax(least - (shape.outer_radius - shape.inner_radius), 0);
        shape.inner_radius = fmax(shape.inner_radius - lack / 2, 0);
        shape.outer_radius += lack / 2;
        for (Axis axis = AXIS_X; axis < AXIS_COUNT; axis++) {
            shape.size[axis] = fmax(shape.size[axis], least);
        }
    }
    return shape;
}

static bool place_shape(Placer *placer, size_t index) {
    Layout *layout = placer->layout;
    const Grid *grid = layout->grid;
    const Shape *given = &layout->scenario->shapes[index], shape = widened(layout, *given);
    Patch patch = {&layout->vertices, layout->vertices.count, .shape = index};
    if (!outline_of_shape(&shape, CURVE_TOLERANCE * grid->cell, &layout->vertices)) {
        return false;
    }
    patch.count = layout->vertices.count - patch.first;
    for (size_t k = patch.first; k < layout->vertices.count; k++) {
        double *at = layout->vertices.items[k].at;
        for (Axis axis = AXIS_X; axis < AXIS_COUNT; axis++) {
            at[axis] = (at[axis] - grid->from[axis]) / grid->cell;
        }
    }
    patch_measure(&patch);
    if (shape.kind == SHAPE_IMAGE) {
        layout->masks[index] = mask_of(given, grid);
    }
    return place_repeats(placer, &shape, &patch);
}

// The grid may round the domain up; a shape touches the edge that the user gave.
static Bounds edges_of(const Domain *domain, const Grid *grid) {
    Bounds edges;
    for (Axis axis = AXIS_X; axis < AXIS_COUNT; axis++) {
        const double from = fmax(domain->center[axis] - domain->size[axis] / 2, grid->from[axis]);
        const double to = fmin(domain->center[axis] + domain->size[axis] / 2, grid->to[axis]);
        const double inset = grid->lattice.periodic[axis] ? -INFINITY : TOUCHING;
        edges.from[axis] = (from - grid->from[axis]) / grid->cell + inset;
        edges.to[axis] = (to - grid->from[axis]) / grid->cell - inset;
    }
    return edges;
}

static bool layout_start(const Scenario *scenario, const Grid *grid, Layout *layout) {
    *layout = (Layout){scenario, grid, .edges = edges_of(&scenario->domain, grid)};
    layout->conductor = pool_allocate(&layout->pool, scenario->material_count, sizeof(bool));
    layout->placed = pool_allocate(&layout->pool, scenario->shape_count, sizeof(bool));
    layout->masks = pool_allocate(&layout->pool, scenario->shape_count, sizeof(Mask));
    return !layout->pool.failed;
}

Status layout_build(const Scenario *scenario, const Grid *grid, double main_frequency,
                    Layout *layout, Report *report) {
    if (!layout_start(scenario, grid, layout)) {
        return report_out_of_memory(report);
    }
    for (size_t k = 0; k < scenario->material_count; k++) {
        layout->conductor[k] = material_is_conductor(scenario, k, main_frequency, grid->cell);
    }
    Placer placer = {.layout = layout};
    for (Axis axis = AXIS_X; axis < AXIS_COUNT; axis++) {
        placer.window.from[axis] = -1;
        placer.window.to[axis] = (double)grid->cells[axis] + 1;
    }
    for (size_t k = 0; k < scenario->shape_count; k++) {
        Mask *mask = &layout->masks[k];
        if (place_shape(&placer, k) && (!mask->bitmap || mask_add_sums(mask, &layout->pool))) {
            continue;
        }
        const Section *section = &scenario->shapes[k].section;
        return placer.copies <= MOST_COPIES
                   ? report_out_of_memory(report)
                   : report_error(report, section_origin(section, "repeat"),
                                  "shape '%s' brings the copies of shapes in the domain to more "
                                  "than %d; lower 'repeat'",
                                  section->name, MOST_COPIES);
    }
    return STATUS_OK;
}

void layout_free(Layout *layout) {
    LIST_FREE(&layout->patches);
    LIST_FREE(&layout->vertices);
    pool_free(&layout->pool);
}

Bounds layout_mask_box(const Layout *layout, const Patch *patch, const Bounds *box) {
    Bounds within;
    for (Axis axis = AXIS_X; axis < AXIS_COUNT; axis++) {
        const double from = layout->edges.from[axis], to = layout->edges.to[axis];
        within.from[axis] = fmin(fmax(box->from[axis], from), to) - patch->offset[axis];
        within.to[axis] = fmin(fmax(box->to[axis], from), to) - patch->offset[axis];
    }
    return within;
}

static bool patch_holds_box(const Layout *layout, const Patch *patch, const Bounds *box) {
    const Mask *mask = &layout->masks[patch->shape];
    for (int corner = 0; corner < 4; corner++) {
        const double x = corner & 1 ? box->to[AXIS_X] : box->from[AXIS_X];
        const double y = corner & 2 ? box->to[AXIS_Y] : box->from[AXIS_Y];
        const Bounds point = {{x, y}, {x, y}}, in_image = layout_mask_box(layout, patch, &point);
        if (!patch_contains(patch, point.from) ||
            (mask->bitmap && mask_at(mask, in_image.from) < 0.5)) {
            return false;
        }
    }
    return true;
}

static bool shape_holds_window(Placer *placer, size_t shape) {
    Layout *layout = placer->layout;
    layout->patches.count = layout->vertices.count = 0;
    const bool placed = place_shape(placer, shape);
    for (size_t k = 0; placed && k < layout->patches.count; k++) {
        if (patch_holds_box(layout, &layout->patches.items[k], &placer->window)) {
            return true;
        }
    }
    return false;
}

size_t material_at(const Scenario *scenario, const Grid *grid, const double point[AXIS_COUNT],
                   const Shape **shape) {
    Layout layout;
    Placer placer = {.layout = &layout};
    for (Axis axis = AXIS_X; axis < AXIS_COUNT; axis++) {
        const double at = (point[axis] - grid->from[axis]) / grid->cell;
        placer.window.from[axis] = at - ON_FACE;
        placer.window.to[axis] = at + ON_FACE;
    }
    size_t below = layout_start(scenario, grid, &layout) ? scenario->shape_count : 0;
    while (below > 0 && !shape_holds_window(&placer, below - 1)) {
        below--;
    }
    layout_free(&layout);
    if (shape) {
        *shape = below > 0 ? &scenario->shapes[below - 1] : NULL;
    }
    return layout_material(&layout, below > 0 ? below - 1 : NO_SHAPE);
}
