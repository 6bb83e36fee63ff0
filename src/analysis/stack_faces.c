#include "analysis/stack_faces.h"

#include "grid/nodes.h"

// A guide's field is read up to this many cells from it, which finds that around a conductor.
enum { GUIDE_MARGIN = 2 };

static const SiteRow *row_of(const StackSurfaces *surfaces, size_t number, int n) {
    return &surfaces->spectra->info->face_sites[number].rows[surfaces->axes[n]];
}

// Takes what the face has beyond `without` along one axis of the arrays, or all if that is NULL.
static void take_sites(const StackSurfaces *surfaces, int n, const FluxFace *without,
                       StackFace *own, Pool *pool) {
    const Grid *grid = &surfaces->spectra->model->grid;
    const Axis axis = surfaces->axes[n];
    const SiteRow *row = row_of(surfaces, own->number, n);
    const bool between = axis == own->face->normal || axis == slot_axis(own->face->e_slot);
    own->shares[n] = pool_allocate(pool, (size_t)row->count, sizeof(double));
    own->points[n] = pool_allocate(pool, (size_t)row->count, sizeof(int64_t));
    for (int64_t k = 0; k < row->count && !pool->failed; k++) {
        const double share =
            without ? 1 - face_site_width(grid, without, axis, row->indices[k]) / row->widths[k]
                    : 1;
        if (!(share > GRID_TOLERANCE)) {
            continue;
        }
        const int64_t doubled = 2 * (int64_t)row->indices[k] + between, place = own->count[n]++;
        own->first[n] = k - place;
        own->shares[n][place] = share;
        if (axis < grid_axes(grid)) {
            own->points[n][place] = n == ACROSS_LAYERS ? doubled
                                                       : axis_wave_point(grid, node_slot(axis),
                                                                         axis, (double)doubled / 2);
        }
    }
}

// `slice` is NULL for the whole face.
static StackFace open_face(const StackSurfaces *surfaces, size_t number, const Direction *slice,
                           Pool *pool) {
    StackFace own = {.face = &surfaces->spectra->info->faces.items[number], .number = number};
    FluxFace shorter = *own.face;
    if (slice) {
        (slice->sign > 0 ? shorter.to : shorter.from)[slice->axis] -= slice->sign;
    }
    for (int n = 0; n < AXES_3D; n++) {
        take_sites(surfaces, n, slice && slice->axis == surfaces->axes[n] ? &shorter : NULL, &own,
                   pool);
    }
    const size_t layer = (size_t)(own.count[0] * own.count[1]);
    own.fields = pool_allocate(pool, layer * (size_t)own.count[ACROSS_LAYERS], sizeof(FaceField));
    for (int kind = 0; kind < WAVE_KINDS && own.face->normal != surfaces->axes[ACROSS_LAYERS];
         kind++) {
        own.summed[kind] = pool_allocate(pool, layer, sizeof(FaceField));
    }
    return own;
}

// Each outer face comes first with its twin, and then the strips around them.
static StackSurface open_slice(const StackSurfaces *surfaces, Axis axis, Side side, Pool *pool) {
    const MonitorInfo *info = surfaces->spectra->info;
    const Grid *grid = &surfaces->spectra->model->grid;
    const FluxFace *faces = info->faces.items;
    StackSurface slice = {pool_allocate(pool, info->faces.count, sizeof(StackFace)),
                          .outwards = {axis, side == SIDE_LOW ? -1 : 1}};
    const double node = (double)(far_stack_end(grid, axis, side) - slice.outwards.sign);
    slice.width = grid_span(grid_corrected(grid), node_slot(axis), axis, node - 0.5, node + 0.5);
    size_t twin = info->stack.box_faces;
    for (size_t f = 0; f < info->stack.box_faces && !pool->failed; f++) {
        if (faces[f].normal == axis && far_face_side(&faces[f]) == side) {
            slice.faces[slice.count++] = open_face(surfaces, f, NULL, pool);
            slice.faces[slice.count++] = open_face(surfaces, twin, NULL, pool);
        }
        twin += far_stack_is_crossed(&info->stack, faces[f].normal, far_face_side(&faces[f]));
    }
    for (size_t f = 0; f < info->stack.box_faces && !pool->failed; f++) {
        if (faces[f].normal != axis) {
            slice.faces[slice.count++] = open_face(surfaces, f, &slice.outwards, pool);
        }
    }
    return slice;
}

StackSurfaces stack_surfaces_create(const Spectra *spectra, Pool *pool) {
    const FarStack *stack = &spectra->info->stack;
    StackSurfaces surfaces = {
        spectra,
        {next_axis(stack->axis), next_axis(next_axis(stack->axis)), stack->axis},
        .count = 1};
    StackSurface *box = &surfaces.items[0];
    box->faces = pool_allocate(pool, stack->box_faces, sizeof(StackFace));
    for (; box->count < stack->box_faces && !pool->failed; box->count++) {
        box->faces[box->count] = open_face(&surfaces, box->count, NULL, pool);
    }
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        for (Side side = SIDE_LOW; side < SIDE_COUNT; side++) {
            if (far_stack_is_crossed(stack, axis, side)) {
                const StackSurface slice = open_slice(&surfaces, axis, side, pool);
                surfaces.items[surfaces.count++] = slice;
            }
        }
    }
    return surfaces;
}

static int64_t site_count(const StackFace *own) {
    return own->count[0] * own->count[1] * own->count[ACROSS_LAYERS];
}

static void load_face(const StackSurfaces *surfaces, const StackFace *own, size_t bin) {
    const SiteRow *rows = surfaces->spectra->info->face_sites[own->number].rows;
    const int64_t strides[] = {1, rows[AXIS_X].count, rows[AXIS_X].count * rows[AXIS_Y].count};
    for (int64_t site = 0; site < site_count(own); site++) {
        int64_t cell = 0, rest = site;
        double share = own->face->weight;
        for (int n = 0; n < AXES_3D; rest /= own->count[n], n++) {
            cell += (own->first[n] + rest % own->count[n]) * strides[surfaces->axes[n]];
            share *= own->shares[n][rest % own->count[n]];
        }
        const FaceField field = spectra_on_face(surfaces->spectra, own->number, cell, bin);
        own->fields[site] =
            (FaceField){.e = share * field.area * field.e, .h = share * field.area * field.h};
    }
}

static bool is_at_guide(const StackSurfaces *surfaces, const StackFace *own, int64_t site) {
    const FarStack *stack = &surfaces->spectra->info->stack;
    const Box *guide = &stack->crossings[own->face->normal][far_face_side(own->face)];
    bool inside = true;
    for (int n = 0; n < AXES_3D; site /= own->count[n], n++) {
        const int64_t index = row_of(surfaces, own->number, n)->indices[site % own->count[n]];
        inside &= index >= guide->from[surfaces->axes[n]] - GUIDE_MARGIN &&
                  index < guide->to[surfaces->axes[n]] + GUIDE_MARGIN;
    }
    return inside;
}

// By least squares. A twin counts inwards, and nothing grows along a guide.
static double complex guide_ratio(const StackSurfaces *surfaces, const StackSurface *slice) {
    double complex product = 0;
    double norm = 0;
    for (size_t f = 0; f < slice->count && slice->faces[f].face->normal == slice->outwards.axis;
         f += 2) {
        const StackFace *outer = &slice->faces[f], *inner = outer + 1;
        for (int64_t site = 0; site < site_count(outer); site++) {
            if (is_at_guide(surfaces, outer, site)) {
                product -= outer->fields[site].e * conj(inner->fields[site].e);
                norm += creal(inner->fields[site].e * conj(inner->fields[site].e));
            }
        }
    }
    return norm > 0 ? product / fmax(norm, cabs(product)) : 0;
}

void stack_surfaces_load(StackSurfaces *surfaces, size_t bin) {
    for (size_t s = 0; s < surfaces->count; s++) {
        StackSurface *surface = &surfaces->items[s];
        for (size_t f = 0; f < surface->count; f++) {
            load_face(surfaces, &surface->faces[f], bin);
        }
        surface->ratio = s > 0 ? guide_ratio(surfaces, surface) : 0;
    }
}
