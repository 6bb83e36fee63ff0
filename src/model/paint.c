// Halves a box of sites, and clips the patches to each half, until it is one site wide along every
// axis along which anything changes in it.
#include "model/paint.h"

#include <math.h>

#include "model/sphere.h"

enum {
    MOST_LEVELS = 48
}; // halvings of a band: 6 of its rows, 6 of its planes and 31 of its columns

typedef struct {
    Patches patches;
    Outline vertices;
} Level;

typedef struct {
    const Scenery *scenery;
    double first_site[VOLUME_AXES]; // the position of index 0
    Brush *brush;
    void *canvas;
    bool *shape_seen;
    Scanner scanner;
    Level levels[MOST_LEVELS];
} Painter;

// The boxes of the sites, less the half of a box that a PMC wall through its site cuts off.
static Bounds bounds_of(const Painter *painter, const Box *sites) {
    const Grid *grid = painter->scenery->grid;
    Bounds bounds = {.from[AXIS_Z] = -0.5, .to[AXIS_Z] = 0.5};
    for (Axis axis = AXIS_X; axis < lattice_axes(&grid->lattice); axis++) {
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
    for (Axis axis = AXIS_X; axis < VOLUME_AXES; axis++) {
        if (patch->bounds.to[axis] <= box->from[axis] ||
            patch->bounds.from[axis] >= box->to[axis]) {
            patch->count = 0;
            return true;
        }
    }
    for (Axis axis = AXIS_X; axis < PLANE_AXES && !patch_is_sphere(patch); axis++) {
        const Cut low = {axis, SIDE_LOW, box->from[axis], box->from[axis]};
        const Cut high = {axis, SIDE_HIGH, box->to[axis], box->to[axis]};
        if ((patch->bounds.from[axis] < low.at && !patch_clip(patch, low, store)) ||
            (patch->bounds.to[axis] > high.at && !patch_clip(patch, high, store))) {
            return false;
        }
    }
    return true;
}

// Seen from above.
static MaskCover outline_cover(const Scenery *scenery, const Patch *patch, const Bounds *box) {
    const double area = bounds_extent(box, AXIS_X) * bounds_extent(box, AXIS_Y);
    if (!patch->has_face && patch_area(patch) < area / 2) {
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

// Adds a clipped patch to the stack, unless it is clear. One that fills the box becomes its ground.
static bool lay(const Scenery *scenery, const Patch *patch, Stack *stack, Patches *shown) {
    const Bounds *box = &stack->box;
    const bool sphere = patch_is_sphere(patch);
    const MaskCover cover =
        sphere ? sphere_cover(patch, &scenery->edges, box) : outline_cover(scenery, patch, box);
    const bool ends =
        sphere ? cover == MASK_MIXED : !patch_spans(patch, box->from[AXIS_Z], box->to[AXIS_Z]);
    if (cover == MASK_CLEAR) {
        return true;
    }
    if (cover == MASK_SOLID && !ends) {
        *stack = (Stack){*box, .ground = patch->shape};
        shown->count = 0;
        return true;
    }
    stack->varies[AXIS_X] = stack->varies[AXIS_Y] |= cover == MASK_MIXED;
    stack->varies[AXIS_Z] |= ends;
    return LIST_PUSH(shown, *patch);
}

// Finds what a stack shows in the boxes of some sites. False if memory ran out.
static bool narrow(const Painter *painter, const Stack *outer, const Box *sites, Level *level,
                   Stack *stack) {
    *stack = (Stack){bounds_of(painter, sites), .ground = outer->ground};
    level->patches.count = level->vertices.count = 0;
    for (size_t k = 0; k < outer->count; k++) {
        Patch patch = outer->patches[k];
        if (!clip_to_box(&patch, &stack->box, &level->vertices) ||
            (patch.count > 0 && !lay(painter->scenery, &patch, stack, &level->patches))) {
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

// The mixture in a stack that has no patches, or is the box of the first of these sites.
static bool mix(Painter *painter, const Box *sites, const Stack *stack, Mixture *mixture) {
    const Scenery *scenery = painter->scenery;
    if (stack->count == 0) {
        *mixture = coverage_of_material(scenery, scenery_material(scenery, stack->ground));
        mark_seen(painter, stack->ground);
        return true;
    }
    double site[VOLUME_AXES];
    for (Axis axis = AXIS_X; axis < VOLUME_AXES; axis++) {
        site[axis] = painter->first_site[axis] + (double)sites->from[axis];
    }
    if (!scanner_start(&painter->scanner, stack, site)) {
        return false;
    }
    *mixture = coverage_of(&painter->scanner);
    for (size_t k = 0; k < painter->scanner.sheets.count; k++) {
        const Sheet *sheet = &painter->scanner.sheets.items[k];
        mark_seen(painter, sheet->share > 0 ? sheet->shape : NO_SHAPE);
    }
    return true;
}

// Paints sites whose boxes all hold the same as the first's.
static bool paint_alike(Painter *painter, const Box *sites, const Stack *stack, Level *level) {
    Stack first = *stack;
    if (stack->count > 0 && box_area(sites) * box_extent(sites, AXIS_Z) > 1) {
        const int64_t *from = sites->from;
        const Box site = {{from[AXIS_X], from[AXIS_Y], from[AXIS_Z]},
                          {from[AXIS_X] + 1, from[AXIS_Y] + 1, from[AXIS_Z] + 1}};
        if (!narrow(painter, stack, &site, level, &first)) {
            return false;
        }
    }
    Mixture mixture;
    return mix(painter, sites, &first, &mixture) &&
           painter->brush(painter->canvas, sites, &mixture);
}

static bool paint_box(Painter *painter, const Box *sites, const Stack *outer, Level *level) {
    Stack stack;
    if (!narrow(painter, outer, sites, level, &stack)) {
        return false;
    }
    Axis longest = AXIS_X;
    int64_t length = 1;
    for (Axis axis = AXIS_X; axis < VOLUME_AXES; axis++) {
        if (stack.varies[axis] && box_extent(sites, axis) >= length) {
            longest = axis;
            length = box_extent(sites, axis);
        }
    }
    if (length == 1) {
        return paint_alike(painter, sites, &stack, level + 1);
    }
    Box low = *sites, high = *sites;
    low.to[longest] = high.from[longest] = sites->from[longest] + length / 2;
    return paint_box(painter, &low, &stack, level + 1) &&
           paint_box(painter, &high, &stack, level + 1);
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
    for (Axis axis = AXIS_X; axis < lattice_axes(&grid->lattice); axis++) {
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
            painted = painted && paint_box(&painter, &band, &all, painter.levels);
            painter_free(&painter);
        }
    }
    return painted;
}
