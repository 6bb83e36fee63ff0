#include "sources/tfsf.h"
#include "model/model.h"

#include <math.h>

#include "core/constants.h"
#include "grid/site.h"
#include "media/media.h"

static const double NEAR = 0.999; // cells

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
TfsfPair link_into(const Grid *grid, Site inside, Direction inward) {
    const Axis axis = inward.axis;
    Site between = site_moved(inside, axis, -(inward.sign > 0));
    between.slot = link_partner(inside.slot, axis);
    return (TfsfPair){
        .inside = inside,
        .between = between,
        .outside = site_moved(inside, axis, -inward.sign),
        .between_density = link_component_sign(grid, inside.slot, axis) * inward.sign / grid->cell,
        .inside_density = 1 / grid->cell,
    };
}

void site_position(const Grid *grid, Site site, double point[]) {
    for (Axis axis = AXIS_X; axis < grid_axes(grid); axis++) {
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
           media_response(&model->problem, &model->sources.scaling, grid, site, frequency);
}

size_t shape_index_near(const Model *model, const double point[AXES_3D]) {
    const Bounds box = bounds_around(&model->grid, point, point, NEAR);
    const Region all = region_of_geometry(model->media.geometry);
    RegionStore store = {0};
    Region near;
    const bool found = region_clip(&all, box, &store, &near) && near.count > 0;
    const size_t shape = found ? near.solids[near.count - 1].shape : near.background;
    region_store_free(&store);
    return shape;
}

const char *shape_near(const Model *model, Site site) {
    double point[AXES_3D] = {0};
    site_position(&model->grid, site, point);
    const size_t shape = shape_index_near(model, point);
    return shape == NO_SHAPE ? NULL : model->scenario->shapes[shape].section.name;
}
