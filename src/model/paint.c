// Halves a box of sites, and clips the patches to each half, until no face is left in it or it is
// a single site.
#include "model/paint.h"

#include <math.h>

enum { MOST_LEVELS = 48 }; // halvings of a band: 6 of its rows and 31 of its columns

typedef struct {
    Patches patches;
    Outline vertices;
} Level;

typedef struct {
    const Scenery *scenery;
    double first_site[PLANE_AXES]; // the position of index 0
    Brush *brush;
    void *canvas;
    bool *shape_seen;
    Scanner scanner;
    Level levels[MOST_LEVELS];
} Painter;

// The boxes of the sites, less the half of a box that a PMC wall through its site cuts off.
static Bounds bounds_of(const Painter *painter, const Box *sites) {
    const Grid *grid = painter->scenery->grid;
    Bounds bounds;
    for (Axis axis = AXIS_X; axis < PLANE_AXES; axis++) {
        const double first = painter->first_site[axis] + (double)sites->from[axis];
        const double last = painter->first_site[axis] + (double)sites->to[axis] - 1;
        const double end = (double)(grid->cells[axis] - grid->layer[axis][SIDE_LOW]);
        const bool cut_low = grid->boundary[axis][SIDE_LOW] == BOUNDARY_PMC && first == 0;
        const bool cut_high = grid->boundary[axis][SIDE_HIGH] == BOUNDARY_PMC && last == end;
        bounds.from[axis] = cut_low ? first : first - 0.5;
        bounds.to[axis] = cut_high ? last : last + 0.5;
    }
    return bounds;
}

static bool clip_to_box(Patch *patch, const Bounds *box, Outline *store) {
    for (Axis axis = AXIS_X; axis < PLANE_AXES; axis++) {
        if (patch->bounds.to[axis] <= box->from[axis] ||
            patch->bounds.from[axis] >= box->to[axis]) {
            patch->count = 0;
            return true;
        }
    }
    for (Axis axis = AXIS_X; axis < PLANE_AXES; axis++) {
        const Cut low = {axis, SIDE_LOW, box->from[axis], box->from[axis]};
        const Cut high = {axis, SIDE_HIGH, box->to[axis], box->to[axis]};
        if ((patch->bounds.from[axis] < low.at && !patch_clip(patch, low, store)) ||
            (patch->bounds.to[axis] > high.at && !patch_clip(patch, high, store))) {
            return false;
        }
    }
    return true;
}

static MaskCover cover_of(const Scenery *scenery, const Patch *patch, const Bounds *box) {
    const double area = bounds_extent(box, AXIS_X) * bounds_extent(box, AXIS_Y);
    if (patch->count == 0 || (!patch->has_face && patch_area(patch) < area / 2)) {
        return MASK_CLEAR;
    }
    MaskCover cover = MASK_SOLID;
    const Mask *mask = &scenery->masks[patch->shape];
    if (mask->bitmap) {
        const Bounds in_image = scenery_mask_box(scenery, patch, box);
        cover = mask_cover(mask, &in_image);
    }
    return cover == MASK_SOLID && patch->has_face ? MASK_MIXED : cover;
}

// Keeps what shows in `stack->box`. A patch that fills the box becomes its ground.
static bool narrow(const Scenery *scenery, Stack *stack, Level *level) {
    level->patches.count = level->vertices.count = 0;
    for (size_t k = 0; k < stack->count; k++) {
        Patch patch = stack->patches[k];
        if (!clip_to_box(&patch, &stack->box, &level->vertices)) {
            return false;
        }
        const MaskCover cover = cover_of(scenery, &patch, &stack->box);
        if (cover == MASK_SOLID) {
            stack->ground = patch.shape;
            level->patches.count = 0;
        } else if (cover == MASK_MIXED && !LIST_PUSH(&level->patches, patch)) {
            return false;
        }
    }
    stack->patches = level->patches.items;
    stack->count = level->patches.count;
    return true;
}

static void mark_seen(const Painter *painter, size_t shape) {
    bool *seen = painter->shape_seen;
    if (shape != NO_SHAPE && !__atomic_load_n(&seen[shape], __ATOMIC_RELAXED)) {
        __atomic_store_n(&seen[shape], true, __ATOMIC_RELAXED);
    }
}

static bool paint_site(Painter *painter, const Box *sites, const Stack *stack) {
    const double site[PLANE_AXES] = {painter->first_site[AXIS_X] + (double)sites->from[AXIS_X],
                                     painter->first_site[AXIS_Y] + (double)sites->from[AXIS_Y]};
    Mixture mixture;
    if (!coverage_of(&painter->scanner, stack, site, &mixture)) {
        return false;
    }
    for (size_t k = 0; k < painter->scanner.sheets.count; k++) {
        const Sheet *sheet = &painter->scanner.sheets.items[k];
        mark_seen(painter, sheet->share > 0 ? sheet->shape : NO_SHAPE);
    }
    return painter->brush(painter->canvas, sites, &mixture);
}

static bool paint_box(Painter *painter, const Box *sites, Stack stack, Level *level) {
    const Scenery *scenery = painter->scenery;
    stack.box = bounds_of(painter, sites);
    if (!narrow(scenery, &stack, level)) {
        return false;
    }
    if (stack.count == 0) {
        const Mixture pure = coverage_of_material(scenery, scenery_material(scenery, stack.ground));
        mark_seen(painter, stack.ground);
        return painter->brush(painter->canvas, sites, &pure);
    }
    if (box_area(sites) == 1) {
        return paint_site(painter, sites, &stack);
    }
    const Axis axis = box_extent(sites, AXIS_X) > box_extent(sites, AXIS_Y) ? AXIS_X : AXIS_Y;
    Box low = *sites, high = *sites;
    low.to[axis] = high.from[axis] = sites->from[axis] + box_extent(sites, axis) / 2;
    return paint_box(painter, &low, stack, level + 1) &&
           paint_box(painter, &high, stack, level + 1);
}

static void painter_free(Painter *painter) {
    scanner_free(&painter->scanner);
    for (Level *level = painter->levels; level < painter->levels + MOST_LEVELS; level++) {
        LIST_FREE(&level->patches);
        LIST_FREE(&level->vertices);
    }
}

bool paint_slot(const Scenery *scenery, Slot slot, Brush *brush, void *canvas, bool *shape_seen) {
    const Grid *grid = scenery->grid;
    const int64_t *count = grid->lattice.count, planes = lattice_planes(&grid->lattice);
    const Stack all = {.ground = NO_SHAPE, scenery->patches.items, scenery->patches.count};
    Painter fresh = {.scenery = scenery, .brush = brush, canvas, .scanner = {scenery, slot}};
    fresh.shape_seen = shape_seen;
    for (Axis axis = AXIS_X; axis < PLANE_AXES; axis++) {
        fresh.first_site[axis] = -grid_index(grid, slot, axis, grid->from[axis]);
    }
    bool painted = true;
#pragma omp parallel for collapse(2) schedule(dynamic) reduction(&& : painted)
    for (int64_t k = 0; k < planes; k += BAND_WIDTH) {
        for (int64_t j = 0; j < count[AXIS_Y]; j += BAND_WIDTH) {
            const Box band = {{0, j, k},
                              {count[AXIS_X], index_min(j + BAND_WIDTH, count[AXIS_Y]),
                               index_min(k + BAND_WIDTH, planes)}};
            Painter painter = fresh;
            painted = painted && paint_box(&painter, &band, all, painter.levels);
            painter_free(&painter);
        }
    }
    return painted;
}
