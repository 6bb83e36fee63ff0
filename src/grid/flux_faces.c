#include "grid/flux_faces.h"

#include "grid/nodes.h"
#include "grid/site.h"

// Positions this close to a face, in cells, lie on it.
static const double SNAP = 1e-6;

static bool runs_along(const Grid *grid, const Face *face, Axis axis) {
    return axis != face->normal && axis < grid_axes(grid);
}

Box face_box(const Grid *grid, const Face *face, Slot slot) {
    Box box = {.to[AXIS_Z] = 1};
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        if (runs_along(grid, face, axis)) {
            const int64_t first = (int64_t)floor(face->from[axis] + 0.5);
            box.from[axis] = first - (axis == slot_axis(face->slot));
            box.to[axis] = index_max((int64_t)ceil(face->to[axis] + 0.5), first + 1);
        }
    }
    box.from[face->normal] = face->index;
    box.to[face->normal] = face->index + (slot == face->slot ? 2 : 1);
    return box;
}

// How much of the cell around a node the face covers along an axis.
static double node_cover(const Face *face, Axis axis, int64_t node) {
    const double low = fmax(face->from[axis], (double)node - 0.5);
    return fmax(fmin(face->to[axis], (double)node + 0.5) - low, 0);
}

// A wall leaves half of that cell, which then counts as the whole.
static double open_cover(const Grid *grid, const Face *face, Axis axis, int64_t node) {
    const bool on_wall = (node == 0 && side_is_wall(grid, axis, SIDE_LOW)) ||
                         (node == grid->cells[axis] && side_is_wall(grid, axis, SIDE_HIGH));
    return (on_wall ? 2 : 1) * node_cover(face, axis, node);
}

// Between two nodes it is the mean of theirs, as between two faces, so that a box's edges close.
double face_cover(const Grid *grid, const Face *face, Site site) {
    double cover = 1;
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        const int64_t node = site_index(site, axis);
        if (!runs_along(grid, face, axis)) {
            continue;
        }
        cover *=
            axis == slot_axis(face->slot)
                ? (open_cover(grid, face, axis, node) + open_cover(grid, face, axis, node + 1)) / 2
                : node_cover(face, axis, node);
    }
    return cover;
}

Site face_middle(const Face *face, Slot slot) {
    int64_t index[AXES_3D];
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        const double middle = (face->from[axis] + face->to[axis]) / 2;
        index[axis] = axis == face->normal ? face->index : lround(middle);
    }
    return site_at(slot, index);
}

double face_area(const Grid *grid, const Face *face) {
    double area = 1;
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        area *= runs_along(grid, face, axis) ? face->to[axis] - face->from[axis] : 1;
    }
    return area;
}

bool side_is_wall(const Grid *grid, Axis axis, Side side) {
    const Boundary boundary = grid->boundary[axis][side];
    return boundary == BOUNDARY_PEC || boundary == BOUNDARY_PMC;
}

// In halves of a cell, since that is where faces, sites and walls lie.
static double snapped(double index) {
    const double nearest = round(2 * index) / 2;
    return fabs(index - nearest) < SNAP ? nearest : index;
}

// The fractional index of a face at this position.
static double face_index(const Grid *grid, Axis normal, double position) {
    return snapped(node_index(grid, normal, position) - 0.5);
}

static void add_surface(Faces *faces, const Grid *grid, Face face, const double from[AXES_3D],
                        const double to[AXES_3D]) {
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        if (runs_along(grid, &face, axis)) {
            face.from[axis] = snapped(node_index(grid, axis, fmin(from[axis], to[axis])));
            face.to[axis] = snapped(node_index(grid, axis, fmax(from[axis], to[axis])));
        }
    }
    for (face.slot = SLOT_HX; face.slot < grid_slots(grid); face.slot++) {
        if (slot_is_tangent(face.slot, face.normal)) {
            faces->items[faces->count++] = face;
        }
    }
}

void faces_add_side(Faces *faces, const Grid *grid, Direction direction, const double from[AXES_3D],
                    const double to[AXES_3D]) {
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
    for (Side side = SIDE_LOW; side < SIDE_COUNT; side++) {
        const double distance = fabs(place - ends[side]);
        const double gap = ends[SIDE_HIGH] - ends[SIDE_LOW];
        if (ends[side] <= low_wall || ends[side] >= high_wall || distance >= gap) {
            continue;
        }
        const Face face = {.normal = normal,
                           .index = (int64_t)ends[side],
                           .weight = direction.sign * (1 - distance / gap)};
        add_surface(faces, grid, face, from, to);
    }
}

void faces_add_box(Faces *faces, const Grid *grid, const double low[AXES_3D],
                   const double high[AXES_3D]) {
    for (Axis axis = AXIS_X; axis < grid_axes(grid); axis++) {
        faces_add_side(faces, grid, (Direction){axis, -1}, low, high);
        faces_add_side(faces, grid, (Direction){axis, 1}, high, low);
    }
}
