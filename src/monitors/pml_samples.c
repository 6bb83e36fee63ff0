#include "monitors/pml_samples.h"

#include "grid/locate.h"
#include "grid/site.h"

// The points, as shares of the side's two lengths. No low order of a guide or a grating is zero at
// all of them.
static const double PLACES[PML_SAMPLE_POINTS][AXES_2D] = {{0.13, 0.57}, {0.46, 0.21}, {0.71, 0.88}};

// The site `depth` cells into the layer, at one of the points.
static Site site_near(const Grid *grid, Slot slot, Axis normal, Side side, int point,
                      int64_t depth) {
    int64_t index[AXES_3D] = {0};
    for (Axis axis = AXIS_X; axis < grid_axes(grid); axis++) {
        const double share = axis == normal ? side : PLACES[point][axis != next_axis(normal)];
        const double position = grid->from[axis] + share * (grid->to[axis] - grid->from[axis]);
        const double outwards = axis != normal ? 0 : side == SIDE_LOW ? -1 : 1;
        index[axis] =
            llround(grid_index(grid, slot, axis, position) + outwards * ((double)depth - 0.25));
    }
    return grid_locate(grid, site_at(slot, index)).site;
}

PmlSamples pml_samples_of(const Grid *grid) {
    PmlSamples samples = {.per_side = PML_SAMPLE_POINTS * (grid_is_3d(grid) ? AXES_3D : 1)};
    for (int way = 0; way < SIDE_COUNT * (int)grid_axes(grid); way++) {
        const Axis normal = (Axis)(way / SIDE_COUNT);
        const Side side = (Side)(way % SIDE_COUNT);
        for (size_t k = 0; k < samples.per_side && grid->boundary[normal][side] == BOUNDARY_PML;
             k++) {
            const Slot slot = slot_of(PHASE_E, (Axis)(AXIS_Z - k / PML_SAMPLE_POINTS));
            const int point = (int)(k % PML_SAMPLE_POINTS);
            samples.items[samples.count++] = (PmlSample){
                site_near(grid, slot, normal, side, point, 0),
                site_near(grid, slot, normal, side, point, grid->layer[normal][side] - 1)};
        }
    }
    return samples;
}
