#include "grid/scaling.h"

#include "core/constants.h"

Scaling scaling_of(const Scenario *scenario, const Grid *grid) {
    const Material *background = &scenario->materials[scenario->domain.background];
    const double mu = background->perfect_conductor ? 1 : background->mu;
    const double courant = SPEED_OF_LIGHT * grid->dt / grid_reference_length(grid);
    Scaling scaling = {0};
    for (Slot slot = SLOT_HX; slot < grid_slots(grid); slot++) {
        const bool electric = slot_is_electric(grid, slot);
        const double sign = grid->polarization == POLARIZATION_TE ? -1 : 1;
        scaling.field_unit[slot] = electric ? sign * VACUUM_IMPEDANCE * mu / courant : 1;
        scaling.vacuum_inverse[slot] = electric ? courant * courant / mu : mu;
    }
    return scaling;
}

double wall_factor(const Grid *grid, Site site) {
    const Location location = grid_locate(grid, site);
    if (location.mirrored || location.on_pec) {
        return 0;
    }
    return slot_is_electric(grid, site.slot) ? 1 / location.share : location.share;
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
    // J L enters F beside differences of the other phase's field, so it is counted in that unit.
    const Slot other = slot_phase(site.slot) == PHASE_E ? SLOT_HX : SLOT_EZ;
    const double other_unit = scaling->field_unit[other];
    const double share = slot_is_electric(grid, site.slot) ? wall_share(grid, site) : 1;
    return -copysign(share * grid_reference_length(grid) / other_unit,
                     scaling->field_unit[site.slot]);
}
