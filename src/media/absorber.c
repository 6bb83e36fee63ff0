#include "media/absorber.h"

#include "core/constants.h"
#include "grid/locate.h"
#include "grid/scaling.h"
#include "grid/site.h"

// The damping grows as depth^GRADING, and a head-on wave comes back weaker by exp(-ROUND_TRIP).
static const double GRADING = 2, ROUND_TRIP = 14;

// The attenuation that absorbers give at a site, in nepers per reference length.
static double attenuation_at(const Grid *grid, Site site) {
    const double length = grid_reference_length(grid);
    double attenuation = 0;
    for (Axis axis = AXIS_X; axis < grid_axes(grid); axis++) {
        const double at = grid_position(grid, site.slot, axis, (double)site_index(site, axis));
        const double depth[SIDE_COUNT] = {grid->from[axis] - at, at - grid->to[axis]};
        for (Side side = SIDE_LOW; side < SIDE_COUNT; side++) {
            if (grid->boundary[axis][side] == BOUNDARY_ABSORBER && depth[side] > 0) {
                const double thickness =
                    (double)grid->layer[axis][side] * (grid_layer_width(grid, axis, side) / length);
                const double share = depth[side] / (thickness * length);
                attenuation += ROUND_TRIP / 2 * (GRADING + 1) / thickness * pow(share, GRADING);
            }
        }
    }
    return attenuation;
}

// Adds a loss of 2 a nepers a step. In a medium without loss, m g becomes 2 a / (1 + a), and m is
// divided by 1 + a.
static void add_loss(double a, Real *inverse_material, Real *loss) {
    const double added = a * (1 - *loss / 2);
    *inverse_material = (Real)(*inverse_material / (1 + added));
    *loss = (Real)((*loss + 2 * added) / (1 + added));
}

void absorber_add_loss(const Grid *grid, double index, Site site, Real *inverse_material,
                       Real *loss) {
    const double travel = SPEED_OF_LIGHT * grid->dt / (index * grid_reference_length(grid));
    const double attenuation = attenuation_at(grid, site);
    if (attenuation > 0) {
        add_loss(attenuation * travel / 2, inverse_material, loss);
    }
}

// How many indices from one end of an axis its boundary can change.
static int64_t reach_of(const Grid *grid, Axis axis, Side side) {
    return 2 + (grid->boundary[axis][side] == BOUNDARY_ABSORBER ? grid->layer[axis][side] : 0);
}

static bool is_inner(const Grid *grid, Axis axis, int64_t index) {
    return axis >= grid_axes(grid) || grid_is_periodic(grid, axis) ||
           (index >= reach_of(grid, axis, SIDE_LOW) &&
            index < grid_indices(grid, axis) - reach_of(grid, axis, SIDE_HIGH));
}

// It has no curl, and stays 0 whatever its m is. The GPU is faster where H has m = 1.
static bool is_normal_h_on_pec(const Grid *grid, Site site) {
    return grid_is_3d(grid) && !slot_is_electric(grid, site.slot) && grid_locate(grid, site).on_pec;
}

void boundaries_apply(const Grid *grid, const Part *part, double index, Slot slot,
                      Real *inverse_material, Real *loss) {
    const Box *box = &part->stored;
    const int64_t rows = inverse_material ? lattice_rows(&part->lattice) : 0;
    const int64_t high_side = grid_indices(grid, AXIS_X) - reach_of(grid, AXIS_X, SIDE_HIGH);
    const bool absorbs = grid_has_boundary(grid, BOUNDARY_ABSORBER);
#pragma omp parallel for schedule(dynamic, 16)
    for (int64_t row = 0; row < rows; row++) {
        Site site = site_in_box(box, slot, row * box_extent(box, AXIS_X));
        const bool inner_row = is_inner(grid, AXIS_Y, site.j) && is_inner(grid, AXIS_Z, site.k);
        for (; site.i < box->to[AXIS_X]; site.i++) {
            if (inner_row && is_inner(grid, AXIS_X, site.i)) {
                site.i = (int32_t)index_max(site.i, high_side - 1);
                continue;
            }
            const size_t at = part_element(part, site);
            inverse_material[at] *=
                is_normal_h_on_pec(grid, site) ? 1 : (Real)wall_factor(grid, site);
            if (absorbs) {
                absorber_add_loss(grid, index, site, &inverse_material[at], &loss[at]);
            }
        }
    }
}
