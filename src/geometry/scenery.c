#include "geometry/scenery.h"

#include <math.h>

#include "geometry/sphere.h"
#include "media/material.h"

enum {
    MOST_IMAGES = 1024,   // periodic images of one copy; a longer shape loses its ends
    MOST_COPIES = 1 << 22 // of all shapes together
};

// In cells.
static const double CURVE_TOLERANCE = 1.0 / 256;
static const double TOUCHING = 1e-4; // a shape this close to the domain's edge touches it
static const double ON_FACE = 1e-6;
static const double SHEET = 1e-3; // how far a thin conductor reaches past a plane of the grid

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
    if (endless || !grid_is_periodic(grid, axis)) {
        return patch->bounds.from[axis] < placer->window.to[axis] &&
               patch->bounds.to[axis] > placer->window.from[axis];
    }
    const double period = (double)grid->cells[axis];
    double range[2];
    steps_within(patch, axis, period, &placer->window, range);
    const bool alone = axis != AXIS_Z && !grid_is_periodic(grid, other_axis(axis));
    const double most = alone ? MOST_IMAGES : sqrt(MOST_IMAGES);
    const double images = range[1] - range[0] + 1, kept = fmin(images, most);
    patch_move(patch, axis, (range[0] + floor((images - kept) / 2)) * period);
    placer->scenery->cut_short[patch->shape] |= kept < images;
    return (int64_t)kept;
}

// Cuts the patch at `from` and `to`, and draws the cut ends out past both ends of the lattice.
static bool draw_out(Scenery *scenery, Patch *patch, Axis axis, double from, double to) {
    const double far = (double)scenery->grid->cells[axis] + SCENERY_MARGIN + 1;
    return patch_clip(patch, (Cut){axis, SIDE_LOW, from, -far}, &scenery->vertices) &&
           patch_clip(patch, (Cut){axis, SIDE_HIGH, to, far}, &scenery->vertices);
}

// Whether the patch is an upright rectangle that joins its own periodic images.
static bool is_endless(const Scenery *scenery, const Patch *patch, Axis axis) {
    const double length = bounds_extent(&patch->bounds, axis);
    const double width = bounds_extent(&patch->bounds, other_axis(axis));
    return grid_is_periodic(scenery->grid, axis) && !scenery->masks[patch->shape].bitmap &&
           !patch_is_sphere(patch) && length > (double)scenery->grid->cells[axis] - TOUCHING &&
           fabs(patch_area(patch) / length - width) < ON_FACE;
}

// What draw_out and is_endless do, for the ends along z. Returns whether the patch is endless.
static bool place_ends(const Scenery *scenery, Patch *patch) {
    const Grid *grid = scenery->grid;
    double *bottom = &patch->bounds.from[AXIS_Z], *top = &patch->bounds.to[AXIS_Z];
    if (scenery->conductor[scenery_material(scenery, patch->shape)] && *top - *bottom < 1) {
        const double plane = round(bounds_middle(&patch->bounds, AXIS_Z));
        *bottom = fmin(*bottom, plane - SHEET);
        *top = fmax(*top, plane + SHEET);
    }
    const double low = scenery->edges.from[AXIS_Z], high = scenery->edges.to[AXIS_Z];
    const bool endless = grid_is_periodic(grid, AXIS_Z) && !patch_is_sphere(patch) &&
                         *top - *bottom > (double)grid->cells[AXIS_Z] - TOUCHING;
    patch->count = *top > low && *bottom < high ? patch->count : 0;
    *bottom = endless || *bottom < low ? -INFINITY : *bottom;
    *top = endless || *top > high ? INFINITY : *top;
    return endless;
}

static bool place_images(Placer *placer, Patch patch, const bool endless[AXES_3D]) {
    Scenery *scenery = placer->scenery;
    int64_t counts[AXES_3D], images = 1;
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        counts[axis] = first_image(placer, &patch, axis, endless[axis]);
        images *= counts[axis];
    }
    placer->copies += index_max(images - 1, 0);
    bool placed = true;
    for (int64_t k = 0; k < images && placed; k++) {
        Patch image = patch;
        int64_t rest = k;
        for (Axis axis = AXIS_X; axis < AXES_3D; rest /= counts[axis++]) {
            patch_move(&image, axis, (double)(rest % counts[axis] * scenery->grid->cells[axis]));
        }
        placed = LIST_PUSH(&scenery->patches, image);
    }
    return placed;
}

static bool place_copy(Placer *placer, Patch patch) {
    Scenery *scenery = placer->scenery;
    const Bounds *edges = &scenery->edges;
    bool placed = true, endless[AXES_3D];
    endless[AXIS_Z] = place_ends(scenery, &patch);
    for (Axis axis = AXIS_X; axis < AXES_2D; axis++) {
        placed = placed && draw_out(scenery, &patch, axis, edges->from[axis], edges->to[axis]);
    }
    for (Axis axis = AXIS_X; axis < AXES_2D; axis++) {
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
    return place_images(placer, patch, endless);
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

// Repeats the patch along the axes below `axes`.
static bool place_repeats(Placer *placer, const Patch *patch, const Range ranges[], Axis axes) {
    if (axes == AXIS_X) {
        return placer->copies <= MOST_COPIES && place_copy(placer, *patch);
    }
    const Scenery *scenery = placer->scenery;
    const Axis axis = (Axis)(axes - 1);
    const double pitch = scenery->scenario->shapes[patch->shape].pitch[axis];
    bool placed = true;
    for (int64_t k = ranges[axis].first; k <= ranges[axis].last && placed; k++) {
        Patch copy = *patch;
        patch_move(&copy, axis, (double)k * pitch / scenery->grid->cell);
        placed = place_repeats(placer, &copy, ranges, axis);
    }
    return placed;
}

double scenery_least_thickness(const Scenery *scenery, const Shape *shape) {
    // A slanted conductor must not fit between two opposite corners of a cell.
    const double slant = shape->kind == SHAPE_RECTANGLE
                             ? fabs(cos(shape->angle)) + fabs(sin(shape->angle))
                             : sqrt(shape->kind == SHAPE_SPHERE ? AXES_3D : AXES_2D);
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
        for (Axis axis = AXIS_X; axis < (shape.kind == SHAPE_SPHERE ? AXES_3D : AXES_2D); axis++) {
            shape.size[axis] = fmax(shape.size[axis], least);
        }
    }
    return shape;
}

// A shape's first copy. False if memory ran out.
static bool trace(Scenery *scenery, const Shape *shape, Patch *patch) {
    const Grid *grid = scenery->grid;
    if (!outline_of_shape(shape, CURVE_TOLERANCE * grid->cell, &scenery->vertices)) {
        return false;
    }
    const bool sphere = shape->kind == SHAPE_SPHERE;
    const double *origin = sphere ? shape->center : grid->from;
    patch->count = scenery->vertices.count - patch->first;
    for (size_t k = patch->first; k < scenery->vertices.count; k++) {
        double *at = scenery->vertices.items[k].at;
        for (Axis axis = AXIS_X; axis < AXES_2D; axis++) {
            at[axis] = (at[axis] - origin[axis]) / grid->cell;
        }
    }
    const double half = grid_is_3d(grid) ? shape->size[AXIS_Z] / (2 * grid->cell) : INFINITY;
    patch->bounds = (Bounds){.from[AXIS_Z] = -half, .to[AXIS_Z] = half};
    patch->radius = sphere ? half : 0;
    patch_measure(patch);
    for (Axis axis = sphere ? AXIS_X : AXIS_Z; axis < AXES_3D; axis++) {
        patch_move(patch, axis, (shape->center[axis] - grid->from[axis]) / grid->cell);
    }
    return true;
}

static bool place_shape(Placer *placer, size_t index) {
    Scenery *scenery = placer->scenery;
    const Shape *given = &scenery->scenario->shapes[index], shape = widened(scenery, *given);
    Patch patch = {&scenery->vertices, scenery->vertices.count, .shape = index};
    if (!trace(scenery, &shape, &patch)) {
        return false;
    }
    if (shape.kind == SHAPE_IMAGE) {
        scenery->masks[index] = mask_of(given, scenery->grid);
    }
    Range ranges[AXES_3D];
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        ranges[axis] = repeats_within(scenery, &shape, &patch, axis);
        if (ranges[axis].first > ranges[axis].last) {
            return true;
        }
    }
    return place_repeats(placer, &patch, ranges, AXES_3D);
}

// The grid may round the domain up; a shape touches the edge that the user gave.
static Bounds edges_of(const Domain *domain, const Grid *grid) {
    Bounds edges = {.from[AXIS_Z] = -INFINITY, .to[AXIS_Z] = INFINITY};
    for (Axis axis = AXIS_X; axis < domain_axes(domain); axis++) {
        const double from = fmax(domain->center[axis] - domain->size[axis] / 2, grid->from[axis]);
        const double to = fmin(domain->center[axis] + domain->size[axis] / 2, grid->to[axis]);
        const double inset = grid_is_periodic(grid, axis) ? -INFINITY : TOUCHING;
        edges.from[axis] = (from - grid->from[axis]) / grid->cell + inset;
        edges.to[axis] = (to - grid->from[axis]) / grid->cell - inset;
    }
    return edges;
}

static bool scenery_start(const Scenario *scenario, const Grid *grid, Scenery *scenery) {
    *scenery = (Scenery){scenario, grid, .edges = edges_of(&scenario->domain, grid)};
    scenery->conductor = pool_allocate(&scenery->pool, scenario->material_count, sizeof(bool));
    scenery->plasmonic = pool_allocate(&scenery->pool, scenario->material_count, sizeof(bool));
    scenery->metallic = pool_allocate(&scenery->pool, scenario->material_count, sizeof(bool));
    scenery->placed = pool_allocate(&scenery->pool, scenario->shape_count, sizeof(bool));
    scenery->cut_short = pool_allocate(&scenery->pool, scenario->shape_count, sizeof(bool));
    scenery->masks = pool_allocate(&scenery->pool, scenario->shape_count, sizeof(Mask));
    return !scenery->pool.failed;
}

Status scenery_build(const Scenario *scenario, const Grid *grid, double main_frequency,
                     Scenery *scenery, Report *report) {
    if (!scenery_start(scenario, grid, scenery)) {
        return report_out_of_memory(report);
    }
    scenery->frequency = main_frequency;
    for (size_t k = 0; k < scenario->material_count; k++) {
        scenery->plasmonic[k] = material_is_plasmonic(&scenario->materials[k], main_frequency);
        const double complex epsilon = material_epsilon(&scenario->materials[k], main_frequency);
        scenery->metallic[k] = cimag(epsilon) > creal(epsilon);
        scenery->conductor[k] = material_is_conductor(scenario, k, main_frequency, grid->cell);
    }
    Placer placer = {.scenery = scenery};
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        placer.window.from[axis] = -SCENERY_MARGIN;
        placer.window.to[axis] = (double)grid->cells[axis] + SCENERY_MARGIN;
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
    Bounds within = *box;
    for (Axis axis = AXIS_X; axis < AXES_2D; axis++) {
        const double from = scenery->edges.from[axis], to = scenery->edges.to[axis];
        within.from[axis] = fmin(fmax(box->from[axis], from), to) - patch->offset[axis];
        within.to[axis] = fmin(fmax(box->to[axis], from), to) - patch->offset[axis];
    }
    return within;
}

bool scenery_patch_holds(const Scenery *scenery, const Patch *patch, const double point[AXES_3D]) {
    const double z = point[AXIS_Z];
    if (patch_is_sphere(patch)) {
        const Chord chord = sphere_chord(patch, &scenery->edges, AXIS_Z, point);
        return chord.ends[SIDE_LOW] < z && z < chord.ends[SIDE_HIGH];
    }
    return patch_spans(patch, z, z) && patch_contains(patch, point);
}

void scenery_pixel_at(const Scenery *scenery, const Patch *patch, const double point[AXES_3D],
                      double pixel[AXES_2D]) {
    const Bounds spot = {{point[AXIS_X], point[AXIS_Y]}, {point[AXIS_X], point[AXIS_Y]}};
    const Bounds in_image = scenery_mask_box(scenery, patch, &spot);
    mask_pixel_at(&scenery->masks[patch->shape], in_image.from, pixel);
}

bool patch_covers(const Scenery *scenery, const Patch *patch, const double point[AXES_3D]) {
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        if (point[axis] < patch->bounds.from[axis] || point[axis] > patch->bounds.to[axis]) {
            return false;
        }
    }
    const Mask *mask = &scenery->masks[patch->shape];
    const bool holds = scenery_patch_holds(scenery, patch, point);
    if (!holds || !mask->bitmap) {
        return holds;
    }
    const bool conductor = scenery->conductor[scenery_material(scenery, patch->shape)];
    double pixel[AXES_2D];
    scenery_pixel_at(scenery, patch, point, pixel);
    return mask_largest_near(mask, pixel, conductor ? PIXEL_OVERLAP : 0) >= 0.5;
}

static bool patch_holds_box(const Scenery *scenery, const Patch *patch, const Bounds *box) {
    bool holds = true;
    for (int corner = 0; corner < 1 << grid_axes(scenery->grid); corner++) {
        double point[AXES_3D];
        for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
            point[axis] = corner >> axis & 1 ? box->to[axis] : box->from[axis];
        }
        holds = holds && patch_covers(scenery, patch, point);
    }
    return holds;
}

bool shape_at_point(const Scenario *scenario, const Grid *grid, const double point[],
                    size_t *shape) {
    Scenery scenery;
    Placer placer = {.scenery = &scenery};
    for (Axis axis = AXIS_X; axis < grid_axes(grid); axis++) {
        const double at = (point[axis] - grid->from[axis]) / grid->cell;
        placer.window.from[axis] = at - ON_FACE;
        placer.window.to[axis] = at + ON_FACE;
    }
    bool placed = scenery_start(scenario, grid, &scenery);
    *shape = NO_SHAPE;
    for (size_t k = scenario->shape_count; placed && *shape == NO_SHAPE && k-- > 0;) {
        scenery.patches.count = scenery.vertices.count = 0;
        placed = place_shape(&placer, k);
        for (size_t n = 0; placed && n < scenery.patches.count; n++) {
            *shape =
                patch_holds_box(&scenery, &scenery.patches.items[n], &placer.window) ? k : *shape;
        }
    }
    scenery_free(&scenery);
    return placed;
}
