#include "model/scenery.h"

#include <math.h>

#include "model/material.h"
#include "model/media.h"

enum {
    MOST_IMAGES = 1024,   // periodic images of one copy; a longer shape loses its ends
    MOST_COPIES = 1 << 22 // of all shapes together
};

// In cells.
static const double CURVE_TOLERANCE = 1.0 / 256;
static const double TOUCHING = 1e-4; // a shape this close to the domain's edge touches it
static const double ON_FACE = 1e-6;

typedef struct {
    Scenery *scenery;
    Bounds window; // what lies outside is left out
    int64_t copies;
} Placer;

// The whole numbers from `first` to `last`.
typedef struct {
    int64_t first, last;
} Range;

// The first and last k for which the patch, moved by k steps, reaches into the target.
static void steps_within(const Patch *patch, Axis axis, double step, const Bounds *target,
                         double range[2]) {
    const double a = (target->from[axis] - patch->bounds.to[axis]) / step;
    const double b = (target->to[axis] - patch->bounds.from[axis]) / step;
    range[0] = ceil(fmin(a, b));
    range[1] = floor(fmax(a, b));
}

// Moves the patch to its first periodic image in the window, and returns how many there are.
static int64_t first_image(const Placer *placer, Patch *patch, Axis axis, bool endless) {
    const Grid *grid = placer->scenery->grid;
    if (endless || !grid->lattice.periodic[axis]) {
        return patch->bounds.from[axis] < placer->window.to[axis] &&
               patch->bounds.to[axis] > placer->window.from[axis];
    }
    const double period = (double)grid->cells[axis];
    double range[2];
    steps_within(patch, axis, period, &placer->window, range);
    const double most = grid->lattice.periodic[other_axis(axis)] ? sqrt(MOST_IMAGES) : MOST_IMAGES;
    const double images = range[1] - range[0] + 1, kept = fmin(images, most);
    patch_move(patch, axis, (range[0] + floor((images - kept) / 2)) * period);
    return (int64_t)kept;
}

// Cuts the patch at `from` and `to`, and draws the cut ends out past both ends of the lattice.
static bool draw_out(Scenery *scenery, Patch *patch, Axis axis, double from, double to) {
    const double far = (double)scenery->grid->cells[axis] + 2;
    return patch_clip(patch, (Cut){axis, SIDE_LOW, from, -far}, &scenery->vertices) &&
           patch_clip(patch, (Cut){axis, SIDE_HIGH, to, far}, &scenery->vertices);
}

// Whether the patch is an upright rectangle that joins its own periodic images.
static bool is_endless(const Scenery *scenery, const Patch *patch, Axis axis) {
    const double length = bounds_extent(&patch->bounds, axis);
    const double width = bounds_extent(&patch->bounds, other_axis(axis));
    return scenery->grid->lattice.periodic[axis] && !scenery->masks[patch->shape].bitmap &&
           length > (double)scenery->grid->cells[axis] - TOUCHING &&
           fabs(patch_area(patch) / length - width) < ON_FACE;
}

static bool place_copy(Placer *placer, Patch patch) {
    Scenery *scenery = placer->scenery;
    const Bounds *edges = &scenery->edges;
    bool placed = true, endless[PLANE_AXES];
    for (Axis axis = AXIS_X; axis < PLANE_AXES; axis++) {
        placed = placed && draw_out(scenery, &patch, axis, edges->from[axis], edges->to[axis]);
    }
    for (Axis axis = AXIS_X; axis < PLANE_AXES; axis++) {
        endless[axis] = patch.count > 0 && is_endless(scenery, &patch, axis);
        if (endless[axis]) {
            patch_move(&patch, axis, -bounds_middle(&patch.bounds, axis));
            placed = placed && draw_out(scenery, &patch, axis, -0.25, 0.25);
        }
    }
    placer->copies++;
    if (!placed || patch.count == 0) {
        return placed;
    }
    scenery->placed[patch.shape] = true;
    const int64_t columns = first_image(placer, &patch, AXIS_X, endless[AXIS_X]);
    const int64_t images = columns * first_image(placer, &patch, AXIS_Y, endless[AXIS_Y]);
    placer->copies += index_max(images - 1, 0);
    for (int64_t k = 0; k < images && placed; k++) {
        const int64_t periods[PLANE_AXES] = {k % columns, k / columns};
        Patch image = patch;
        for (Axis axis = AXIS_X; axis < PLANE_AXES; axis++) {
            patch_move(&image, axis, (double)(periods[axis] * scenery->grid->cells[axis]));
        }
        placed = LIST_PUSH(&scenery->patches, image);
    }
    return placed;
}

// The repeats that can reach into the domain.
static Range repeats_within(const Scenery *scenery, const Shape *shape, const Patch *patch,
                            Axis axis) {
    if (shape->repeat[axis] <= 1 || shape->pitch[axis] == 0) {
        return (Range){0, 0};
    }
    const double count = (double)shape->repeat[axis];
    double range[2];
    steps_within(patch, axis, shape->pitch[axis] / scenery->grid->cell, &scenery->edges, range);
    return (Range){(int64_t)fmin(fmax(range[0], 0), count),
                   (int64_t)fmax(fmin(range[1], count - 1), -1)};
}

static bool place_repeats(Placer *placer, const Shape *shape, const Patch *patch) {
    const Range columns = repeats_within(placer->scenery, shape, patch, AXIS_X);
    const Range rows = repeats_within(placer->scenery, shape, patch, AXIS_Y);
    const double cell = placer->scenery->grid->cell;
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

double scenery_least_thickness(const Scenery *scenery, const Shape *shape) {
    // A slanted conductor must not fit between two opposite corners of a cell.
    const double slant = shape->kind == SHAPE_RECTANGLE
                             ? fabs(cos(shape->angle)) + fabs(sin(shape->angle))
                             : sqrt(2);
    return scenery->grid->cell * (scenery->conductor[shape->material] ? slant : 1);
}

bool scenery_can_widen(const Scenery *scenery, const Shape *shape) {
    return scenery->conductor[shape->material] && shape->kind != SHAPE_POLYGON &&
           shape->kind != SHAPE_IMAGE;
}

static Shape widened(const Scenery *scenery, Shape shape) {
    if (scenery_can_widen(scenery, &shape)) {
        const double least = scenery_least_thickness(scenery, &shape);
        const double lack = fmax(least - (shape.outer_radius - shape.inner_radius), 0);
        shape.inner_radius = fmax(shape.inner_radius - lack / 2, 0);
        shape.outer_radius += lack / 2;
        for (Axis axis = AXIS_X; axis < PLANE_AXES; axis++) {
            shape.size[axis] = fmax(shape.size[axis], least);
        }
    }
    return shape;
}

static bool place_shape(Placer *placer, size_t index) {
    Scenery *scenery = placer->scenery;
    const Grid *grid = scenery->grid;
    const Shape *given = &scenery->scenario->shapes[index], shape = widened(scenery, *given);
    Patch patch = {&scenery->vertices, scenery->vertices.count, .shape = index};
    if (!outline_of_shape(&shape, CURVE_TOLERANCE * grid->cell, &scenery->vertices)) {
        return false;
    }
    patch.count = scenery->vertices.count - patch.first;
    for (size_t k = patch.first; k < scenery->vertices.count; k++) {
        double *at = scenery->vertices.items[k].at;
        for (Axis axis = AXIS_X; axis < PLANE_AXES; axis++) {
            at[axis] = (at[axis] - grid->from[axis]) / grid->cell;
        }
    }
    patch_measure(&patch);
    if (shape.kind == SHAPE_IMAGE) {
        scenery->masks[index] = mask_of(given, grid);
    }
    return place_repeats(placer, &shape, &patch);
}

// The grid may round the domain up; a shape touches the edge that the user gave.
static Bounds edges_of(const Domain *domain, const Grid *grid) {
    Bounds edges;
    for (Axis axis = AXIS_X; axis < PLANE_AXES; axis++) {
        const double from = fmax(domain->center[axis] - domain->size[axis] / 2, grid->from[axis]);
        const double to = fmin(domain->center[axis] + domain->size[axis] / 2, grid->to[axis]);
        const double inset = grid->lattice.periodic[axis] ? -INFINITY : TOUCHING;
        edges.from[axis] = (from - grid->from[axis]) / grid->cell + inset;
        edges.to[axis] = (to - grid->from[axis]) / grid->cell - inset;
    }
    return edges;
}

static bool scenery_start(const Scenario *scenario, const Grid *grid, Scenery *scenery) {
    *scenery = (Scenery){scenario, grid, .edges = edges_of(&scenario->domain, grid)};
    scenery->conductor = pool_allocate(&scenery->pool, scenario->material_count, sizeof(bool));
    scenery->plasmonic = pool_allocate(&scenery->pool, scenario->material_count, sizeof(bool));
    scenery->placed = pool_allocate(&scenery->pool, scenario->shape_count, sizeof(bool));
    scenery->masks = pool_allocate(&scenery->pool, scenario->shape_count, sizeof(Mask));
    return !scenery->pool.failed;
}

Status scenery_build(const Scenario *scenario, const Grid *grid, double main_frequency,
                     Scenery *scenery, Report *report) {
    if (!scenery_start(scenario, grid, scenery)) {
        return report_out_of_memory(report);
    }
    for (size_t k = 0; k < scenario->material_count; k++) {
        const Material *material = &scenario->materials[k];
        scenery->plasmonic[k] =
            main_frequency > 0 && creal(material_epsilon(material, main_frequency)) < 0;
        scenery->conductor[k] = material_is_conductor(scenario, k, main_frequency, grid->cell);
    }
    Placer placer = {.scenery = scenery};
    for (Axis axis = AXIS_X; axis < PLANE_AXES; axis++) {
        placer.window.from[axis] = -1;
        placer.window.to[axis] = (double)grid->cells[axis] + 1;
    }
    for (size_t k = 0; k < scenario->shape_count; k++) {
        Mask *mask = &scenery->masks[k];
        if (place_shape(&placer, k) && (!mask->bitmap || mask_add_sums(mask, &scenery->pool))) {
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

void scenery_free(Scenery *scenery) {
    LIST_FREE(&scenery->patches);
    LIST_FREE(&scenery->vertices);
    pool_free(&scenery->pool);
}

Bounds scenery_mask_box(const Scenery *scenery, const Patch *patch, const Bounds *box) {
    Bounds within;
    for (Axis axis = AXIS_X; axis < PLANE_AXES; axis++) {
        const double from = scenery->edges.from[axis], to = scenery->edges.to[axis];
        within.from[axis] = fmin(fmax(box->from[axis], from), to) - patch->offset[axis];
        within.to[axis] = fmin(fmax(box->to[axis], from), to) - patch->offset[axis];
    }
    return within;
}

static bool patch_holds_box(const Scenery *scenery, const Patch *patch, const Bounds *box) {
    const Mask *mask = &scenery->masks[patch->shape];
    for (int corner = 0; corner < 4; corner++) {
        const double x = corner & 1 ? box->to[AXIS_X] : box->from[AXIS_X];
        const double y = corner & 2 ? box->to[AXIS_Y] : box->from[AXIS_Y];
        const Bounds point = {{x, y}, {x, y}}, in_image = scenery_mask_box(scenery, patch, &point);
        if (!patch_contains(patch, point.from) ||
            (mask->bitmap && mask_at(mask, in_image.from) < 0.5)) {
            return false;
        }
    }
    return true;
}

static bool shape_holds_window(Placer *placer, size_t shape) {
    Scenery *scenery = placer->scenery;
    scenery->patches.count = scenery->vertices.count = 0;
    const bool placed = place_shape(placer, shape);
    for (size_t k = 0; placed && k < scenery->patches.count; k++) {
        if (patch_holds_box(scenery, &scenery->patches.items[k], &placer->window)) {
            return true;
        }
    }
    return false;
}

size_t material_at(const Scenario *scenario, const Grid *grid, const double point[],
                   const Shape **shape) {
    Scenery scenery;
    Placer placer = {.scenery = &scenery};
    for (Axis axis = AXIS_X; axis < PLANE_AXES; axis++) {
        const double at = (point[axis] - grid->from[axis]) / grid->cell;
        placer.window.from[axis] = at - ON_FACE;
        placer.window.to[axis] = at + ON_FACE;
    }
    size_t below = scenery_start(scenario, grid, &scenery) ? scenario->shape_count : 0;
    while (below > 0 && !shape_holds_window(&placer, below - 1)) {
        below--;
    }
    scenery_free(&scenery);
    if (shape) {
        *shape = below > 0 ? &scenario->shapes[below - 1] : NULL;
    }
    return scenery_material(&scenery, below > 0 ? below - 1 : NO_SHAPE);
}
