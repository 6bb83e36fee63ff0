#include "grid/scaling.h"

#include "core/constants.h"
#include "grid/site.h"

bool slot_is_electric(const Grid *grid, Slot slot) {
    return component_is_electric(slot_component(slot, grid->polarization));
}

Scaling scaling_of(const Scenario *scenario, const Grid *grid) {
    const Material *background = &scenario->materials[scenario->domain.background];
    const double mu = background->perfect_conductor ? 1 : background->mu;
    const double courant = SPEED_OF_LIGHT * grid->dt / grid->cell;
    Scaling scaling = {0};
    for (Slot slot = SLOT_HX; slot < grid_slots(grid); slot++) {
        const bool electric = slot_is_electric(grid, slot);
        const double sign = grid->polarization == POLARIZATION_TE ? -1 : 1;
        scaling.field_unit[slot] = electric ? sign * VACUUM_IMPEDANCE * mu / courant : 1;
        scaling.vacuum_inverse[slot] = electric ? courant * courant / mu : mu;
    }
    return scaling;
}

typedef struct {
    double share;
    bool on_conductor;
} WallCut;

static WallCut wall_cut(const Grid *grid, Site site) {
    WallCut cut = {.share = 1};
    for (Axis axis = AXIS_X; axis < grid_axes(grid); axis++) {
        if (grid_is_periodic(grid, axis)) {
            continue;
        }
        const double first_corner = grid_index(grid, site.slot, axis, grid->from[axis]) -
                                    (double)grid->layer[axis][SIDE_LOW];
        const double place = (double)site_index(site, axis) - first_corner;
        const double inside[SIDE_COUNT] = {place, (double)grid->cells[axis] - place};
        for (Side side = SIDE_LOW; side < SIDE_COUNT; side++) {
            cut.share *= fmin(fmax(inside[side] + 0.5, 0), 1);
            cut.on_conductor |= inside[side] == 0 && grid->boundary[axis][side] != BOUNDARY_PMC;
        }
    }
    return cut;
}

double wall_share(const Grid *grid, Site site) {
    return wall_cut(grid, site).share;
}

double wall_factor(const Grid *grid, Site site) {
    const WallCut cut = wall_cut(grid, site);
    if (cut.share == 0 || cut.on_conductor) {
        return 0;
    }
    return slot_is_electric(grid, site.slot) ? 1 / cut.share : cut.share;
}

double scaling_field(const Scaling *scaling, const Grid *grid, Site site) {
    const double share = wall_share(grid, site);
    const bool whole = share == 0 || slot_is_electric(grid, site.slot);
    return scaling->field_unit[site.slot] / (whole ? 1 : share);
}

double scaling_current(const Scaling *scaling, const Grid *grid, Site site) {
    if (wall_factor(grid, site) == 0) {
        return 0;
    }
    // F gains the differences of the other slots' fields, so J cell is counted in their unit.
    const Slot other = slot_phase(site.slot) == PHASE_E ? SLOT_HX : SLOT_EZ;
    const double other_unit = scaling->field_unit[other];
    const double share = slot_is_electric(grid, site.slot) ? wall_share(grid, site) : 1;
    return -copysign(share * grid->cell / other_unit, scaling->field_unit[site.slot]);
}
