#include "media/films.h"

#include "core/constants.h"
#include "geometry/region.h"
#include "geometry/sheets.h"
#include "grid/site.h"

enum { SAMPLES = 8 }; // across half a face
// In cells: a staircase is found from this far beside the cells' middles, where no face will lie.
static const double OFF_MIDDLE[AXES_3D] = {1.0e-3, 1.37e-3, 1.91e-3};
// In cells: a sheet this close to a plane lies on it.
static const double ON_PLANE = 1e-3;
// The least that |nx| + |ny| + |nz| - |nb| counts for.
static const double LEAST_SLOPE = 1e-6;

typedef struct {
    const Geometry *geometry;
    Marks *marks;
    const Solid *film;
    double conductance, thickness; // S, m
    LIST(const Solid *) later;     // the solids and films that may cover it
    Crossings crossings;
} FilmMarker;

static bool find_later(FilmMarker *marker, const Solids *solids) {
    bool added = true;
    for (size_t k = 0; k < solids->count && added; k++) {
        const Solid *solid = &solids->items[k];
        const bool is_later = solid->shape > marker->film->shape ||
                              (solid->shape == marker->film->shape && solid > marker->film);
        added = !is_later || !bounds_overlap(&solid->bounds, &marker->film->bounds) ||
                LIST_PUSH(&marker->later, solid);
    }
    return added;
}

// A solid that only touches the film does not cover it.
static bool is_covered(const FilmMarker *marker, const double point[AXES_3D], Axis across) {
    double below[AXES_3D], above[AXES_3D];
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        below[axis] = point[axis] - (axis == across) * marker->thickness / 4;
        above[axis] = point[axis] + (axis == across) * marker->thickness / 4;
    }
    bool covered = false;
    for (size_t k = 0; k < marker->later.count && !covered; k++) {
        covered = solid_covers(marker->later.items[k], below) &&
                  solid_covers(marker->later.items[k], above);
    }
    return covered;
}

static bool is_film(const FilmMarker *marker, const double point[AXES_3D], Axis normal) {
    return solid_covers(marker->film, point) && !is_covered(marker, point, normal);
}

// Whether the film carries current along an edge through a point. One that ends on metal does so in
// the edge that the metal cuts.
static bool conducts(const FilmMarker *marker, const double point[AXES_3D], Axis normal, Axis along,
                     double length) {
    if (is_film(marker, point, normal)) {
        return true;
    }
    const Geometry *geometry = marker->geometry;
    double end[AXES_3D] = {point[AXIS_X], point[AXIS_Y], point[AXIS_Z]};
    bool reaches = false;
    for (int sign = -1; sign <= 1 && along < grid_axes(geometry->grid); sign += 2) {
        end[along] = point[along] + sign * (0.5 - ON_PLANE) * length;
        reaches |= is_film(marker, end, normal);
    }
    const Region all = region_of_geometry(geometry);
    return reaches && shape_is_conductor(geometry, region_shape_at(&all, point));
}

// Gives a share of the half of a face that lies beside one of its edges to that edge.
static void mark_edge(FilmMarker *marker, Place face, Axis along, Axis across, int side,
                      double share) {
    const Grid *grid = marker->geometry->grid;
    const double squares = place_width(grid, face, across) / (2 * place_width(grid, face, along));
    if (share > 0) {
        marks_add(marker->marks,
                  (Mark){MARK_SHEET, place_shifted(face, across, side), marker->film->shape,
                         marker->conductance * share * squares});
    }
}

// The cell of the grid's own, which begins at a low layer, that holds a position or lies nearest.
static int64_t cell_index(const Grid *grid, Axis axis, double at) {
    const double first = (double)-grid->layer[axis][SIDE_LOW],
                 last = first + (double)grid->cells[axis] - 0.5;
    const double within =
        fmin(fmax(at, grid_line_position(grid, axis, first)), grid_line_position(grid, axis, last));
    return (int64_t)fmax(floor(grid_line(grid, axis, within)), first);
}

// One layer of the cells under the film, as seen along an axis.
static Box columns_along(const FilmMarker *marker, Axis normal) {
    const Grid *grid = marker->geometry->grid;
    Box cells = {.to = {1, 1, 1}};
    for (Axis axis = AXIS_X; axis < grid_axes(grid); axis++) {
        if (axis != normal) {
            cells.from[axis] = cell_index(grid, axis, marker->film->bounds.from[axis]);
            cells.to[axis] = cell_index(grid, axis, marker->film->bounds.to[axis]) + 1;
        }
    }
    return cells;
}

static Place face_in(const Box *columns, int64_t n, Axis normal, double plane) {
    const Site cell = site_in_box(columns, SLOT_EZ, n);
    Place face = {{2 * cell.i + 1, 2 * cell.j + 1, 2 * cell.k + 1}};
    face.at[normal] = (int32_t)(2 * plane);
    return face;
}

// Of the periodic images, only one counts.
static bool is_own_plane(const Grid *grid, Axis normal, double plane) {
    return grid_is_periodic(grid, normal) ? plane >= 0 && plane < (double)grid->cells[normal]
                                          : isfinite(plane);
}

// Of the line across half a face, the share along which the film carries current.
static double covered_share(const FilmMarker *marker, const double middle[AXES_3D], Place face,
                            Axis along, Axis across, int side) {
    const Grid *grid = marker->geometry->grid;
    const bool varies = across < grid_axes(grid);
    const double end =
        varies ? grid_line_position(grid, across, (face.at[across] + side) / 2.0) : 0;
    const double length = along < grid_axes(grid) ? grid_cell_at(grid, along, middle[along]) : 1;
    double point[AXES_3D] = {middle[AXIS_X], middle[AXIS_Y], middle[AXIS_Z]};
    int count = 0;
    for (int k = 0; k < SAMPLES; k++) {
        point[across] = middle[across] + (k + 0.5) / SAMPLES * (end - middle[across]);
        count += conducts(marker, point, third_axis(along, across), along, length);
    }
    return (double)count / SAMPLES;
}

// Sharing adds the susceptance (η G)² f (1 - f) k Δ. Moving adds that of the cells' changed ε. A
// sheet with a rim is never shared, since metal may meet it in one plane alone.
static bool is_better_shared(const FilmMarker *marker, Axis normal, double f) {
    const Scenario *scenario = marker->geometry->scenario;
    const Grid *grid = marker->geometry->grid;
    double epsilon = 1;
    for (size_t k = 0; k < scenario->material_count; k++) {
        epsilon = fmax(epsilon, scenario->materials[k].epsilon);
    }
    bool shared =
        pow(VACUUM_IMPEDANCE * marker->conductance, 2) * (1 - f) < epsilon / (1 - f) - 1 / (1 + f);
    for (Axis axis = AXIS_X; axis < grid_axes(grid); axis++) {
        shared &= axis == normal || (marker->film->bounds.from[axis] < grid->from[axis] &&
                                     marker->film->bounds.to[axis] > grid->to[axis]);
    }
    return shared;
}

static void mark_upright(FilmMarker *marker, Axis normal) {
    const Grid *grid = marker->geometry->grid;
    const double at = bounds_middle(&marker->film->bounds, normal);
    const double line = isfinite(at) ? grid_line(grid, normal, at) : at, plane = round(line);
    const double f = fabs(line - plane) < ON_PLANE ? 0 : fabs(line - plane);
    const int towards = line > plane ? 1 : -1;
    const double passed = is_better_shared(marker, normal, f) ? f : 0;
    const Box columns = columns_along(marker, normal);
    for (int64_t n = 0; n < box_site_count(&columns) && is_own_plane(grid, normal, plane); n++) {
        const Place face = face_in(&columns, n, normal, plane);
        double middle[AXES_3D], covered = 0;
        place_position(grid, face, middle);
        middle[normal] = at;
        for (int edge = 0; edge < 4; edge++) {
            const Axis along = edge & 2 ? next_axis(normal) : next_axis(next_axis(normal));
            const Axis across = third_axis(normal, along);
            const int side = edge & 1 ? 1 : -1;
            const double share = covered_share(marker, middle, face, along, across, side);
            mark_edge(marker, face, along, across, side, share * (1 - passed));
            mark_edge(marker, place_shifted(face, normal, 2 * towards), along, across, side,
                      share * passed);
            covered += share / 4;
        }
        const double move = covered * (f - passed) * grid_cell_at(grid, normal, at);
        for (int side = -1; side <= 1 && move > 0; side += 2) {
            const Place cell = place_shifted(face, normal, side * towards);
            marks_add(marker->marks, (Mark){MARK_IMPEDANCE, cell, marker->film->shape,
                                            1 - side * move / place_width(grid, cell, normal)});
        }
    }
}

static void mark_stair(FilmMarker *marker, Place face, Axis normal, const double slant[AXES_3D]) {
    double unit[AXES_3D];
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        unit[axis] = sqrt(normal_squared(slant, axis));
    }
    for (int edge = 0; edge < 4; edge++) {
        const Axis along = edge & 2 ? next_axis(normal) : next_axis(next_axis(normal));
        const Axis across = third_axis(normal, along);
        mark_edge(marker, face, along, across, edge & 1 ? 1 : -1,
                  1 / fmax(unit[normal] + unit[across], LEAST_SLOPE));
    }
}

// A face belongs to the staircase if the film passes between the middles of its two cells.
static void mark_stairs_across(FilmMarker *marker, Axis normal) {
    const Grid *grid = marker->geometry->grid;
    const Box columns = columns_along(marker, normal);
    Crossings *crossings = &marker->crossings;
    for (int64_t n = 0; n < box_site_count(&columns); n++) {
        const Place column = face_in(&columns, n, normal, 0);
        double point[AXES_3D] = {0}, from, to;
        for (Axis axis = AXIS_X; axis < grid_axes(grid); axis++) {
            point[axis] = grid_line_position(grid, axis, column.at[axis] / 2.0 + OFF_MIDDLE[axis]);
        }
        crossings->list.count = 0;
        marker->film->kind->scan(marker->film, normal, point, crossings);
        crossings_sort(crossings);
        for (size_t next = 0; crossings_next_span(crossings, &next, &from, &to);) {
            const double *slant = crossings->list.items[next - 1].normal;
            point[normal] = (from + to) / 2;
            if (!((to - from) * sqrt(normal_squared(slant, normal)) < 4 * marker->thickness)) {
                continue; // the line runs within the film
            }
            const double plane = round(grid_line(grid, normal, point[normal]) - OFF_MIDDLE[normal]);
            if (is_own_plane(grid, normal, plane) && !is_covered(marker, point, normal)) {
                mark_stair(marker, face_in(&columns, n, normal, plane), normal, slant);
            }
        }
    }
}

void films_mark(const Geometry *geometry, Marks *marks) {
    FilmMarker marker = {geometry, .marks = marks};
    for (size_t k = 0; k < geometry->films.count && !marks->failed; k++) {
        marker.film = &geometry->films.items[k];
        const Shape *shape = &geometry->scenario->shapes[marker.film->shape];
        marker.conductance = shape->sheet_conductance;
        marker.thickness = sheet_thickness(shape);
        marker.later.count = 0;
        marks->failed =
            !find_later(&marker, &geometry->solids) || !find_later(&marker, &geometry->films);
        const Axis normal = sheet_normal(shape);
        if (normal != AXES_3D) {
            mark_upright(&marker, normal);
        }
        for (Axis axis = AXIS_X; axis < grid_axes(geometry->grid) && normal == AXES_3D; axis++) {
            mark_stairs_across(&marker, axis);
        }
    }
    marks->failed |= marker.crossings.failed;
    LIST_FREE(&marker.later);
    LIST_FREE(&marker.crossings.list);
}
