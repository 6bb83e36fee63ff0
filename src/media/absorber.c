#include "media/absorber.h"

#include "core/constants.h"
#include "grid/scaling.h"
#include "grid/site.h"

// The damping grows as depth^GRADING, and a head-on wave comes back weaker by exp(-ROUND_TRIP).
static const double GRADING = 2, ROUND_TRIP = 14;

bool sides_include(const Grid *grid, Boundary boundary) {
    bool found = false;
    for (Axis axis = AXIS_X; axis < grid_axes(grid); axis++) {
        found |= grid->boundary[axis][SIDE_LOW] == boundary;
        found |= grid->boundary[axis][SIDE_HIGH] == boundary;
    }
    return found;
}

// The attenuation that absorbers give at a site, in nepers per cell.
static double attenuation_at(const Grid *grid, Site site) {
    double attenuation = 0;
    for (Axis axis = AXIS_X; axis < grid_axes(grid); axis++) {
        const double at = grid_position(grid, site.slot, axis, (double)site_index(site, axis));
        const double depth[SIDE_COUNT] = {grid->from[axis] - at, at - grid->to[axis]};
        for (Side side = SIDE_LOW; side < SIDE_COUNT; side++) {
            const double cells = (double)grid->layer[axis][side];
            if (grid->boundary[axis][side] == BOUNDARY_ABSORBER && depth[side] > 0) {
                attenuation += ROUND_TRIP / 2 * (GRADING + 1) / cells *
                               pow(depth[side] / (cells * grid->cell), GRADING);
            }
        }
    }
    return attenuation;
}

// With a loss of 2 a per step, keep = (1 - a) / (1 + a), and the gain is divided by 1 + a.
static void add_loss(double a, Real *inverse_material, Real *loss_factor) {
    const double divisor = 1 + a * (1 + *loss_factor) / 2;
    *inverse_material = (Real)(*inverse_material / divisor);
    *loss_factor = (Real)((1 + *loss_factor) / divisor - 1);
}

// How many indices from one end of an axis a side can change.
static int64_t reach_of(const Grid *grid, Axis axis, Side side) {
    return 2 + (grid->boundary[axis][side] == BOUNDARY_ABSORBER ? grid->layer[axis][side] : 0);
}

static bool is_inner(const Grid *grid, Axis axis, int64_t index) {
    return axis >= grid_axes(grid) || grid_is_periodic(grid, axis) ||
           (index >= reach_of(grid, axis, SIDE_LOW) &&
            index < grid_indices(grid, axis) - reach_of(grid, axis, SIDE_HIGH));
}

void sides_apply(const Grid *grid, double index, Slot slot, Real *inverse_material,
                 Real *loss_factor) {
    const double cells_per_step = SPEED_OF_LIGHT * grid->dt / (index * grid->cell);
    const Lattice *lattice = &grid->lattice;
    const int64_t columns = lattice->count[AXIS_X],
                  rows = inverse_material ? lattice_rows(lattice) : 0;
#pragma omp parallel for schedule(dynamic, 16)
    for (int64_t row = 0; row < rows; row++) {
        const int64_t j = row % lattice->count[AXIS_Y], k = row / lattice->count[AXIS_Y];
        const bool inner_row = is_inner(grid, AXIS_Y, j) && is_inner(grid, AXIS_Z, k);
        for (int64_t i = 0; i < columns; i++) {
            if (inner_row && is_inner(grid, AXIS_X, i)) {
                i = index_max(i, columns - reach_of(grid, AXIS_X, SIDE_HIGH));
            }
            const Site site = site_at(slot, (const int64_t[]){i, j, k});
            const size_t at = site_element(lattice, site);
            const double attenuation = attenuation_at(grid, site);
            inverse_material[at] *= (Real)wall_factor(grid, site);
            if (attenuation > 0) {
                add_loss(attenuation * cells_per_step / 2, &inverse_material[at], &loss_factor[at]);
            }
        }
    }
}
