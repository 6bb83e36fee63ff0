#include "grid/flux_faces.h"

#include "grid/nodes.h"
#include "grid/site.h"

static bool runs_along(const Grid *grid, const FluxFace *face, Axis axis) {
    return axis != face->normal && axis < grid_axes(grid);
}

Box face_box(const Grid *grid, const FluxFace *face, Slot slot) {
    Box box = {.to[AXIS_Z] = 1};
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        if (runs_along(grid, face, axis)) {
            const int64_t first = (int64_t)floor(face->from[axis] + 0.5);
            box.from[axis] = first - (axis == slot_axis(face->e_slot));
            box.to[axis] = index_max((int64_t)ceil(face->to[axis] + 0.5), first + 1);
        }
    }
    box.from[face->normal] = face->index;
    box.to[face->normal] = face->index + (slot == face->e_slot ? 2 : 1);
    return box;
}

// The length, over L, of the face within the box around a node.
static double node_cover(const Grid *grid, const FluxFace *face, Axis axis, int64_t node) {
    const double low = fmax(face->from[axis], (double)node - 0.5);
    const double high = fmin(face->to[axis], (double)node + 0.5);
    return fmax(grid_span(grid_corrected(grid), node_slot(axis), axis, low, high), 0);
}

// The share of that box which the face covers. On a wall, only the inner half of the box counts.
static double node_share(const Grid *grid, const FluxFace *face, Axis axis, int64_t node) {
    const bool on_wall = (node == 0 && side_is_wall(grid, axis, SIDE_LOW)) ||
                         (node == grid->cells[axis] && side_is_wall(grid, axis, SIDE_HIGH));
    const double low = (double)node - 0.5;
    return (on_wall ? 2 : 1) * node_cover(grid, face, axis, node) /
           grid_span(grid_corrected(grid), node_slot(axis), axis, low, low + 1);
}

// Along E a site lies between two nodes, and takes the mean of their shares. Surfaces are
// interpolated in the same way, so the sides of a box meet without a gap.
double face_site_width(const Grid *grid, const FluxFace *face, Axis axis, int64_t node) {
    if (!runs_along(grid, face, axis)) {
        return 1;
    }
    if (axis != slot_axis(face->e_slot)) {
        return node_cover(grid, face, axis, node);
    }
    const Site site = site_moved((Site){.slot = face_h_slot(face)}, axis, node);
    return (node_share(grid, face, axis, node) + node_share(grid, face, axis, node + 1)) / 2 *
           grid_relative_width(grid, site, axis);
}

Site face_middle(const FluxFace *face, Slot slot) {
    int64_t index[AXES_3D];
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        const double middle = (face->from[axis] + face->to[axis]) / 2;
        index[axis] = axis == face->normal ? face->index : lround(middle);
    }
    return site_at(slot, index);
}

double face_area(const Grid *grid, const FluxFace *face) {
    double area = 1;
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        area *= runs_along(grid, face, axis) ? grid_span(grid_corrected(grid), node_slot(axis),
                                                         axis, face->from[axis], face->to[axis])
                                             : 1;
    }
    return area * grid_reference_area(grid);
}

// Faces, sites and walls lie at multiples of half a cell, so an index near one is put on it.
static double snapped(double index) {
    const double nearest = round(2 * index) / 2;
    return fabs(index - nearest) < GRID_TOLERANCE ? nearest : index;
}

// The fractional index of a face at this position.
static double face_index(const Grid *grid, Axis normal, double position) {
    return snapped(node_index(grid, normal, position) - 0.5);
}

static void add_surface(FluxFaces *faces, const Grid *grid, FluxFace face,
                        const double from[AXES_3D], const double to[AXES_3D]) {
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        if (runs_along(grid, &face, axis)) {
            face.from[axis] = snapped(node_index(grid, axis, fmin(from[axis], to[axis])));
            face.to[axis] = snapped(node_index(grid, axis, fmax(from[axis], to[axis])));
        }
    }
    for (face.e_slot = SLOT_HX; face.e_slot < grid_slots(grid); face.e_slot++) {
        if (slot_is_tangential_e(face.e_slot, face.normal)) {
            faces->items[faces->count++] = face;
        }
    }
}

void faces_add_side(FluxFaces *faces, const Grid *grid, Direction direction,
                    const double from[AXES_3D], const double to[AXES_3D]) {
    const Axis normal = direction.axis;
    const double low_wall = side_is_wall(grid, normal, SIDE_LOW)
                                ? face_index(grid, normal, grid->from[normal])
                                : -INFINITY;
    const double high_wall = side_is_wall(grid, normal, SIDE_HIGH)
                                 ? face_index(grid, normal, grid->to[normal])
                                 : INFINITY;
    const double place = face_index(grid, normal, from[normal]);
    const double ends[SIDE_COUNT] = {fmax(floor(place), low_wall),
                                     fmin(floor(place) + 1, high_wall)};
    const Slot slot = slot_of(PHASE_H, normal == AXIS_X ? AXIS_Y : AXIS_X); // it lies on faces
    const double gap = grid_span(grid, slot, normal, ends[SIDE_LOW], ends[SIDE_HIGH]);
    for (Side side = SIDE_LOW; side < SIDE_COUNT; side++) {
        const double distance = fabs(grid_span(grid, slot, normal, ends[side], place));
        if (ends[side] <= low_wall || ends[side] >= high_wall || distance >= gap) {
            continue;
        }
        const FluxFace face = {.normal = normal,
                               .index = (int64_t)ends[side],
                               .weight = direction.sign * (1 - distance / gap)};
        add_surface(faces, grid, face, from, to);
    }
}

void faces_add_box(FluxFaces *faces, const Grid *grid, const double low[AXES_3D],
                   const double high[AXES_3D]) {
    for (Axis axis = AXIS_X; axis < grid_axes(grid); axis++) {
        faces_add_side(faces, grid, (Direction){axis, -1}, low, high);
        faces_add_side(faces, grid, (Direction){axis, 1}, high, low);
    }
}
