#include "model/link.h"

#include <math.h>

#include "core/constants.h"
#include "model/media.h"

double link_component_sign(const Grid *grid, Axis axis) {
    return (axis == AXIS_X) == (grid->polarization == POLARIZATION_TM) ? 1 : -1;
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
    const int64_t along = axis == AXIS_X ? inside.i : inside.j;
    const int64_t across = axis == AXIS_X ? inside.j : inside.i;
    return (Link){
        .inside = inside,
        .between = site_on_axis(link_slot(axis), axis, along - (inward.sign > 0), across),
        .outside = site_on_axis(SLOT_Z, axis, along - inward.sign, across),
        .between_density = link_component_sign(grid, axis) * inward.sign / grid->cell,
        .inside_density = 1 / grid->cell,
    };
}

void site_position(const Grid *grid, Site site, double point[PLANE_AXES]) {
    point[AXIS_X] = grid_position(grid, site.slot, AXIS_X, site.i);
    point[AXIS_Y] = grid_position(grid, site.slot, AXIS_Y, site.j);
}

double complex site_inertia(const Model *model, Site site, double frequency) {
    const Grid *grid = &model->grid;
    site.i = (int32_t)lattice_wrap(&grid->lattice, AXIS_X, site.i);
    site.j = (int32_t)lattice_wrap(&grid->lattice, AXIS_Y, site.j);
    if (site.i < 0 || site.j < 0) {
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
    double center[PLANE_AXES];
    site_position(&model->grid, site, center);
    const double pace = model->grid.cell / REACH;
    const Shape *topmost = NULL;
    for (int j = -REACH; j <= REACH; j++) {
        for (int i = -REACH; i <= REACH; i++) {
            const double point[] = {center[AXIS_X] + i * pace, center[AXIS_Y] + j * pace};
            const Shape *shape = NULL;
            material_at(model->scenario, &model->grid, point, &shape);
            topmost = shape != NULL && (topmost == NULL || shape > topmost) ? shape : topmost;
        }
    }
    return topmost == NULL ? NULL : topmost->section.name;
}
