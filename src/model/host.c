#include "model/host.h"

#include <math.h>

static const double SAME_MEDIUM = 1e-5; // the largest relative difference in ε or μ

Host host_at(Site site, const double direction[PLANE_AXES]) {
    Host host = {site, site};
    host.vector.slot =
        link_slot(fabs(direction[AXIS_X]) > fabs(direction[AXIS_Y]) ? AXIS_X : AXIS_Y);
    return host;
}

Status host_check(const Model *model, const Source *source, Host host, double frequency,
                  Report *report) {
    const Section *section = &source->section;
    const double complex square =
        site_inertia(model, host.scalar, frequency) * site_inertia(model, host.vector, frequency);
    if (isfinite(cabs(square)) && creal(square) > 0) {
        return STATUS_OK;
    }
    const char *shape = shape_near(model, host.scalar);
    return report_error(report, section_origin(section, "position"),
                        "source '%s' starts in a metal (%s), which carries no wave at %s; start it "
                        "in a dielectric",
                        section->name, shape == NULL ? "the background or a wall" : shape,
                        format_quantity(frequency, "Hz", 4).text);
}

bool host_fills_cell(const Model *model, Host host, Site cell, double frequency) {
    for (cell.slot = SLOT_X; cell.slot < PLANE_SLOTS; cell.slot++) {
        const double complex wanted =
            site_inertia(model, cell.slot == SLOT_Z ? host.scalar : host.vector, frequency);
        const double difference = cabs(site_inertia(model, cell, frequency) / wanted - 1);
        if (wall_gain(&model->grid, cell) != 0 && !(difference < SAME_MEDIUM)) {
            return false;
        }
    }
    return true;
}

Intruder intruder_between(const Model *model, Site site, Site reference) {
    site = shape_near(model, site) == NULL ? reference : site;
    const char *shape = shape_near(model, site);
    double point[PLANE_AXES];
    site_position(&model->grid, site, point);
    return (Intruder){shape == NULL ? "?" : shape, format_quantity(point[AXIS_X], "m", 4),
                      format_quantity(point[AXIS_Y], "m", 4)};
}

double matched_spacing(const double direction[PLANE_AXES]) {
    return hypot(direction[AXIS_X] * direction[AXIS_X], direction[AXIS_Y] * direction[AXIS_Y]);
}

double complex host_wave_number(const Model *model, Host host, const double direction[PLANE_AXES],
                                double frequency) {
    const double spacing = matched_spacing(direction);
    const double complex root = csqrt(site_inertia(model, host.scalar, frequency)) *
                                csqrt(site_inertia(model, host.vector, frequency));
    return 2 / spacing * casin(spacing * root / 2);
}

double complex host_scalar_per_volt(const Model *model, Host host, double frequency) {
    if (model->grid.polarization == POLARIZATION_TM) {
        return 1;
    }
    return csqrt(site_inertia(model, host.vector, frequency)) /
           csqrt(site_inertia(model, host.scalar, frequency));
}
