#include "geometry/stack.h"

#include <math.h>

#include "geometry/sphere.h"
#include "grid/site.h"

Stack stack_of_scenery(const Scenery *scenery) {
    return (Stack){.ground = NO_SHAPE, scenery->patches.items, scenery->patches.count};
}

static bool clip_to_box(Patch *patch, const Bounds *box, Outline *store) {
    for (Axis axis = AXIS_X; axis < AXES_2D && !patch_is_sphere(patch); axis++) {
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

bool stack_narrow(const Scenery *scenery, const Stack *outer, Bounds box, StackStore *store,
                  Stack *stack) {
    *stack = (Stack){box, .ground = outer->ground};
    store->patches.count = store->vertices.count = 0;
    for (size_t k = 0; k < outer->count; k++) {
        if (!bounds_overlap(&outer->patches[k].bounds, &box)) {
            continue;
        }
        Patch patch = outer->patches[k];
        if (!clip_to_box(&patch, &box, &store->vertices) ||
            (patch.count > 0 && !lay(scenery, &patch, stack, &store->patches))) {
            return false;
        }
    }
    stack->patches = store->patches.items;
    stack->count = store->patches.count;
    return true;
}

void stack_store_free(StackStore *store) {
    LIST_FREE(&store->patches);
    LIST_FREE(&store->vertices);
}

size_t stack_shape_at(const Scenery *scenery, const Stack *stack, const double point[AXES_3D]) {
    for (size_t k = stack->count; k-- > 0;) {
        if (patch_covers(scenery, &stack->patches[k], point)) {
            return stack->patches[k].shape;
        }
    }
    return stack->ground;
}

void point_in_cells(const Grid *grid, const double metres[], double point[AXES_3D]) {
    point[AXIS_Z] = 0;
    for (Axis axis = AXIS_X; axis < grid_axes(grid); axis++) {
        point[axis] = (metres[axis] - grid->from[axis]) / grid->cell;
    }
}

void site_in_cells(const Grid *grid, Site site, double point[AXES_3D]) {
    point[AXIS_Z] = 0;
    for (Axis axis = AXIS_X; axis < grid_axes(grid); axis++) {
        point[axis] =
            (double)site_index(site, axis) - grid_index(grid, site.slot, axis, grid->from[axis]);
    }
}

Bounds sites_bounds(const Grid *grid, Slot slot, const Box *sites) {
    double corner[AXES_3D];
    site_in_cells(grid, site_at(slot, sites->from), corner);
    Bounds bounds = {.from[AXIS_Z] = -0.5, .to[AXIS_Z] = 0.5};
    for (Axis axis = AXIS_X; axis < grid_axes(grid); axis++) {
        const double first = corner[axis], last = first + (double)box_extent(sites, axis) - 1;
        const double end = (double)(grid->cells[axis] - grid->layer[axis][SIDE_LOW]);
        const bool cut_low = grid->boundary[axis][SIDE_LOW] == BOUNDARY_PMC && first == 0;
        const bool cut_high = grid->boundary[axis][SIDE_HIGH] == BOUNDARY_PMC && last == end;
        bounds.from[axis] = cut_low ? first : first - 0.5;
        bounds.to[axis] = cut_high ? last : last + 0.5;
    }
    return bounds;
}
