#include "monitors/pml_samples.h"

#include "grid/site.h"

// Shares of the side's two lengths, which no low order has nodes at together.
static const double PLACES[PML_SAMPLE_POINTS][AXES_2D] = {{0.13, 0.57}, {0.46, 0.21}, {0.71, 0.88}};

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
    Site site = site_at(slot, index);
    site_wrap(&grid->lattice, &site);
    return site;
}

PmlSamples pml_samples_of(const Grid *grid) {
    const Lattice *lattice = &grid->lattice;
    PmlSamples samples = {.per_side = PML_SAMPLE_POINTS * (lattice_is_3d(lattice) ? AXES_3D : 1)};
    for (int way = 0; way < SIDE_COUNT * (int)lattice_axes(lattice); way++) {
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
