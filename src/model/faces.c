#include "model/faces.h"

// Positions this close to a face, in cells, lie on it.
static const double SNAP = 1e-6;

Box face_box(const Face *face, Slot slot) {
    const Axis along = other_axis(face->normal);
    Box box;
    box.from[face->normal] = face->index;
    box.to[face->normal] = face->index + (slot == SLOT_Z ? 2 : 1);
    box.from[along] = (int64_t)floor(face->from + 0.5);
    box.to[along] = index_max((int64_t)ceil(face->to + 0.5), box.from[along] + 1);
    return box;
}

double face_cover(const Face *face, int64_t index) {
    return fmin(face->to, (double)index + 0.5) - fmax(face->from, (double)index - 0.5);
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
    return snapped(grid_index(grid, SLOT_Z, normal, position) - 0.5);
}

void faces_add_line(Faces *faces, const Grid *grid, Direction direction,
                    const double from[PLANE_AXES], const double to[PLANE_AXES]) {
    const Axis normal = direction.axis;
    const Axis along = other_axis(normal);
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
        faces->items[faces->count++] = (Face){
            .normal = normal,
            .index = (int64_t)ends[side],
            .from = snapped(grid_index(grid, SLOT_Z, along, fmin(from[along], to[along]))),
            .to = snapped(grid_index(grid, SLOT_Z, along, fmax(from[along], to[along]))),
            .weight = direction.sign * (1 - distance / gap),
        };
    }
}

void faces_add_rectangle(Faces *faces, const Grid *grid, const double low[PLANE_AXES],
                         const double high[PLANE_AXES]) {
    for (Axis axis = AXIS_X; axis < PLANE_AXES; axis++) {
        faces_add_line(faces, grid, (Direction){axis, -1}, low, high);
        faces_add_line(faces, grid, (Direction){axis, 1}, high, low);
    }
}
