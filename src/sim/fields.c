#include "sim/fields.h"

#include <math.h>

#include "model/site.h"
#include "sim/internal.h"

static double field_of(const Model *model, Site site, Real flux) {
    return scaling_field(&model->scaling, &model->grid, site) * site_gain(&model->problem, site) *
           flux;
}

static StateRange sites_from(const Model *model, Site site, int64_t count) {
    return (StateRange){(StateArray)(STATE_FLUX_X + site.slot),
                        site_element(&model->grid.lattice, site), (size_t)count};
}

Status simulation_read_field(Simulation *simulation, Component component, float *values,
                             Report *report) {
    const Model *model = &simulation->model;
    const Slot slot = component_slot(component, model->grid.polarization);
    const Box box = grid_domain_box(&model->grid, slot);
    const int64_t width = box_extent(&box, AXIS_X);
    bool finite = true;
    for (int64_t j = box.from[AXIS_Y]; j < box.to[AXIS_Y]; j++, values += width) {
        Site site = {(int32_t)box.from[AXIS_X], (int32_t)j, 0, slot};
        TRY(state_read(simulation, sites_from(model, site, width), values, report));
        for (int64_t k = 0; k < width; k++, site.i++) {
            values[k] = (float)field_of(model, site, values[k]);
            finite &= isfinite(values[k]) != 0;
        }
    }
    return finite ? STATUS_OK : blow_up_report(simulation, report);
}

Status simulation_fields_at(Simulation *simulation, const double point[PLANE_AXES],
                            double values[PLANE_SLOTS], Report *report) {
    const Model *model = &simulation->model;
    for (Slot slot = SLOT_X; slot < PLANE_SLOTS; slot++) {
        const Stencil stencil = stencil_at(&model->grid, slot, point);
        values[slot] = 0;
        for (int k = 0; k < stencil.count; k++) {
            Real flux = 0;
            TRY(state_read(simulation, sites_from(model, stencil.sites[k], 1), &flux, report));
            values[slot] += stencil.weights[k] * field_of(model, stencil.sites[k], flux);
        }
    }
    return STATUS_OK;
}
