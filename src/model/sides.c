#include "model/sides.h"

#include "core/constants.h"
#include "model/scaling.h"

// The damping grows as depth^GRADING, and a head-on wave comes back weaker by exp(-ROUND_TRIP).
static const double GRADING = 2, ROUND_TRIP = 14;

bool sides_include(const Grid *grid, Boundary boundary) {
    bool found = false;
    for (Axis axis = AXIS_X; axis < PLANE_AXES; axis++) {
        found |= grid->boundary[axis][SIDE_LOW] == boundary;
        found |= grid->boundary[axis][SIDE_HIGH] == boundary;
    }
    return found;
}

// The attenuation that absorbers give at a site, in nepers per cell.
static double attenuation_at(const Grid *grid, Site site) {
    double attenuation = 0;
    for (Axis axis = AXIS_X; axis < PLANE_AXES; axis++) {
        const double at = grid_position(grid, site.slot, axis, axis == AXIS_X ? site.i : site.j);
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
static void add_loss(double a, Real *gain, Real *keep) {
    const double divisor = 1 + a * (1 + *keep) / 2;
    *gain = (Real)(*gain / divisor);
    *keep = (Real)((1 + *keep) / divisor - 1);
}

// How many indices from one end of an axis a side can change.
static int64_t reach_of(const Grid *grid, Axis axis, Side side) {
    return 2 + (grid->boundary[axis][side] == BOUNDARY_ABSORBER ? grid->layer[axis][side] : 0);
}

static bool is_inner(const Grid *grid, Axis axis, int64_t index) {
    return index >= reach_of(grid, axis, SIDE_LOW) &&
           index < grid->lattice.count[axis] - reach_of(grid, axis, SIDE_HIGH);
}

void sides_apply(const Scenario *scenario, const Grid *grid, Slot slot, Real *gain, Real *keep) {
    const Material *background = &scenario->materials[scenario->domain.background];
    const double index =
        background->perfect_conductor ? 1 : sqrt(background->epsilon * background->mu);
    const double cells_per_step = SPEED_OF_LIGHT * grid->dt / (index * grid->cell);
    const int64_t columns = grid->lattice.count[AXIS_X],
                  rows = gain ? grid->lattice.count[AXIS_Y] : 0;
#pragma omp parallel for schedule(dynamic, 16)
    for (int64_t j = 0; j < rows; j++) {
        for (int64_t i = 0; i < columns; i++) {
            if (is_inner(grid, AXIS_X, i) && is_inner(grid, AXIS_Y, j)) {
                i = columns - reach_of(grid, AXIS_X, SIDE_HIGH);
            }
            const Site site = {(int32_t)i, (int32_t)j, 0, slot};
            const int64_t at = j * grid->lattice.pitch + i;
            const double attenuation = attenuation_at(grid, site);
            gain[at] *= (Real)wall_gain(grid, site);
            if (attenuation > 0) {
                add_loss(attenuation * cells_per_step / 2, &gain[at], &keep[at]);
            }
        }
    }
}
