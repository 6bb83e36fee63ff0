#include "model/link.h"

#include <math.h>

#include "core/constants.h"
#include "model/media.h"
#include "model/site.h"

double link_component_sign(const Grid *grid, Slot slot, Axis axis) {
    return (axis == next_axis(slot_axis(slot))) == (grid->polarization != POLARIZATION_TE) ? 1 : -1;
}

Site site_on_axis(Slot slot, Axis axis, int64_t along, int64_t across) {
    return (Site){.i = (int32_t)(axis == AXIS_X ? along : across),
                  .j = (int32_t)(axis == AXIS_X ? across : along),
                  .slot = slot};
}

// `between` must not see the incident part of Z(inside), and `inside` lacks the incident part of G.
// A current density enters the equations as -cell x density.
Link link_into(const Grid *grid, Site inside, Direction inward) {
    const Axis axis = inward.axis;
    Site between = site_moved(inside, axis, -(inward.sign > 0));
    between.slot = link_partner(inside.slot, axis);
    return (Link){
        .inside = inside,
        .between = between,
        .outside = site_moved(inside, axis, -inward.sign),
        .between_density = link_component_sign(grid, inside.slot, axis) * inward.sign / grid->cell,
        .inside_density = 1 / grid->cell,
    };
}

void site_position(const Grid *grid, Site site, double point[]) {
    for (Axis axis = AXIS_X; axis < lattice_axes(&grid->lattice); axis++) {
        point[axis] = grid_position(grid, site.slot, axis, (double)site_index(site, axis));
    }
}

double complex site_inertia(const Model *model, Site site, double frequency) {
    const Grid *grid = &model->grid;
    if (!site_wrap(&grid->lattice, &site)) {
        return INFINITY;
    }
    const double omega = 2 / grid->dt * sin(PI * frequency * grid->dt);
    const double vacuum =
        slot_is_electric(grid, site.slot) ? VACUUM_PERMITTIVITY : VACUUM_PERMEABILITY;
    return omega * grid->cell * vacuum *
           media_response(&model->problem, &model->scaling, grid, site, frequency);
}

const char *shape_near(const Model *model, Site site) {
    enum { REACH = 8 }; // in eighths of a cell
    double center[VOLUME_AXES] = {0};
    site_position(&model->grid, site, center);
    const double pace = model->grid.cell / REACH;
    const Lattice *lattice = &model->grid.lattice;
    const Box offsets =
        box_solid(lattice, (Box){{-REACH, -REACH, -REACH}, {REACH + 1, REACH + 1, REACH + 1}});
    const Shape *topmost = NULL;
    for (int64_t n = 0; n < box_cell_count(lattice, &offsets); n++) {
        const Site offset = site_in_box(&offsets, site.slot, n);
        const double point[] = {center[AXIS_X] + offset.i * pace, center[AXIS_Y] + offset.j * pace,
                                center[AXIS_Z] + offset.k * pace};
        const Shape *shape = NULL;
        material_at(model->scenario, &model->grid, point, &shape);
        topmost = shape != NULL && (topmost == NULL || shape > topmost) ? shape : topmost;
    }
    return topmost == NULL ? NULL : topmost->section.name;
}
