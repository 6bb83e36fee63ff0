#include "monitors/smoothness.h"

#include "geometry/region.h"
#include "grid/nodes.h"
#include "grid/site.h"

// The face is searched in at most this many strips, and the clearance in steps of their width.
enum { MOST_STRIPS = 128 };

// The TF/SF currents leave the total field smooth on one side, and the scattered on the other.
static bool crosses_box(const PlaneWave *wave, const Box *sites) {
    bool inside = true, outside = false;
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        const bool low = wave->face[axis][SIDE_LOW], high = wave->face[axis][SIDE_HIGH];
        inside &= (!low || sites->from[axis] >= wave->box.from[axis]) &&
                  (!high || sites->to[axis] <= wave->box.to[axis]);
        outside |= (low && sites->to[axis] <= wave->box.from[axis]) ||
                   (high && sites->from[axis] >= wave->box.to[axis]);
    }
    return !inside && !outside;
}

static bool crosses_plane_wave(const MonitorBuilder *builder, const Box *sites) {
    const Scenario *scenario = builder->media->scenario;
    bool crosses = false;
    for (size_t s = 0; s < scenario->source_count; s++) {
        crosses |= scenario->sources[s].kind == SOURCE_PLANE &&
                   crosses_box(&builder->sources->items[s].plane, sites);
    }
    return crosses;
}

static bool boxes_overlap(const Box *a, const Box *b) {
    bool overlap = true;
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        overlap &= a->from[axis] < b->to[axis] && b->from[axis] < a->to[axis];
    }
    return overlap;
}

// The index at or beyond the place that lies a distance, in metres, from a node.
static int64_t index_past(const Grid *grid, Axis axis, int64_t node, double distance) {
    const double index = node_index(grid, axis, node_position(grid, axis, (double)node) + distance);
    return (int64_t)(distance < 0 ? floor(index + GRID_TOLERANCE) : ceil(index - GRID_TOLERANCE));
}

// It ends at walls, whose images lie further away. Past a periodic side it takes the whole period.
static Box widened(const Grid *grid, Box box, double distance) {
    for (Axis axis = AXIS_X; axis < grid_axes(grid) && distance > 0; axis++) {
        box.from[axis] = index_past(grid, axis, box.from[axis], -distance);
        box.to[axis] = index_past(grid, axis, box.to[axis] - 1, distance) + 1;
    }
    for (Axis axis = AXIS_X; axis < grid_axes(grid); axis++) {
        const int64_t end = grid_indices(grid, axis), from = box.from[axis], to = box.to[axis];
        const bool wraps = grid_is_periodic(grid, axis) && (from < 0 || to > end);
        box.from[axis] = wraps ? 0 : index_max(from, 0);
        box.to[axis] = wraps ? end : index_min(to, end);
    }
    return box;
}

// An absorber is a graded material, whereas a PML continues the fields analytically.
static bool reaches_absorber(const Grid *grid, const Box *box) {
    bool reaches = false;
    for (Axis axis = AXIS_X; axis < grid_axes(grid); axis++) {
        const Boundary *sides = grid->boundary[axis];
        const int64_t *layers = grid->layer[axis];
        reaches |= (sides[SIDE_LOW] == BOUNDARY_ABSORBER && box->from[axis] <= layers[SIDE_LOW]) ||
                   (sides[SIDE_HIGH] == BOUNDARY_ABSORBER &&
                    box->to[axis] >= grid->cells[axis] - layers[SIDE_HIGH]);
    }
    return reaches;
}

// Whether one medium, and no source but plane waves, lies within a distance of a strip.
static bool is_clear(const MonitorBuilder *builder, const Box *strip, double distance,
                     RegionStore *store) {
    const Media *media = builder->media;
    const Box box = widened(media->grid, *strip, distance);
    for (size_t s = 0; s < media->scenario->source_count; s++) {
        if (media->scenario->sources[s].kind != SOURCE_PLANE &&
            boxes_overlap(&builder->sources->items[s].sites, &box)) {
            return false;
        }
    }
    Bounds bounds = {.from[AXIS_Z] = -0.5, .to[AXIS_Z] = 0.5};
    for (Axis axis = AXIS_X; axis < grid_axes(media->grid); axis++) {
        bounds.from[axis] = node_position(media->grid, axis, (double)box.from[axis] - 1);
        bounds.to[axis] = node_position(media->grid, axis, (double)box.to[axis]);
    }
    const Region all = region_of_geometry(media->geometry);
    Region region;
    return !reaches_absorber(media->grid, &box) && region_clip(&all, bounds, store, &region) &&
           region.count == 0;
}

// In radians a cell, at the face's middle site with this index. Not finite in a conductor.
static double largest_wave_number(const MonitorBuilder *builder, const FluxFace *face, Axis axis,
                                  int64_t index) {
    const Site middle = face_middle(face, face->e_slot);
    LaunchMedium medium = {builder->media,
                           .e = site_moved(middle, axis, index - site_index(middle, axis))};
    medium.h = medium.e;
    medium.h.slot = face_h_slot(face);
    const Numbers frequencies = builder->info->frequencies;
    double largest = 0;
    for (size_t k = 0; k < frequencies.count; k++) {
        const double square = cabs(launch_medium_k_squared(medium, frequencies.values[k]));
        largest = isfinite(square) ? fmax(largest, square) : INFINITY;
    }
    // The grid's own wave number, which is infinite past its cut-off.
    const double sine = sqrt(largest) * launch_medium_cell(medium, axis) / 2;
    return sine < 1 ? 2 * asin(sine) : INFINITY;
}

// The width of a strip's cells along an axis and of those next to it, or 0 if they differ. The
// fields have a kink, as functions of the index, wherever they do.
static double even_width(const Grid *grid, const Box *strip, Axis axis) {
    const Site first = site_at(node_slot(axis), strip->from);
    const double width = grid_width(grid, first, axis);
    for (int64_t n = -1; n <= box_extent(strip, axis) + 1 && axis_is_graded(grid, axis); n++) {
        if (fabs(grid_width(grid, site_moved(first, axis, n), axis) / width - 1) > GRID_TOLERANCE) {
            return 0;
        }
    }
    return width;
}

bool smoothness_along(const MonitorBuilder *builder, const FluxFace *face, Axis axis,
                      Smoothness *smoothness) {
    const Box sites = face_box(builder->media->grid, face, face->e_slot);
    if (crosses_plane_wave(builder, &sites)) {
        return true;
    }
    const int64_t length = box_extent(&sites, axis), width = divide_up(length, MOST_STRIPS);
    RegionStore store = {0};
    int64_t clearance = 0;
    double wave_number = INFINITY;
    for (int64_t first = 1; first < length - 1; first += width) {
        const int64_t end = index_min(first + width, length - 1);
        Box strip = sites;
        strip.from[axis] = sites.from[axis] + first;
        strip.to[axis] = sites.from[axis] + end;
        const bool same_medium = clearance > 0;
        // The clearance falls by no more than the way from the last strip.
        const double cell = even_width(builder->media->grid, &strip, axis);
        clearance =
            cell > 0 && is_clear(builder, &strip, 0, &store) ? index_max(clearance - width, 0) : 0;
        while (cell > 0 && clearance < length &&
               is_clear(builder, &strip, (double)(clearance + width) * cell, &store)) {
            clearance += width;
        }
        if (clearance > 0 && !same_medium) {
            wave_number = largest_wave_number(builder, face, axis, strip.from[axis]);
        }
        for (int64_t k = first; k < end; k++) {
            smoothness[k] = (Smoothness){(double)clearance, wave_number};
        }
    }
    const bool had_memory = !store.pieces.failed;
    region_store_free(&store);
    return had_memory;
}
