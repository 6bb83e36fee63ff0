#include "sources/launch_medium.h"
#include "core/constants.h"
#include "model/model.h"

#include <math.h>

// The largest relative difference in ε or μ, and what a dithered keep adds to that in a radian.
static const double SAME_MEDIUM = 1e-5, DITHER = REAL_EPSILON;

LaunchMedium host_at(Site site, const double direction[AXES_3D]) {
    LaunchMedium host = {site, site};
    const Axis first = next_axis(slot_axis(site.slot)), second = next_axis(first);
    host.vector.slot =
        link_partner(site.slot, fabs(direction[first]) > fabs(direction[second]) ? first : second);
    return host;
}

Status host_check(const Model *model, const Source *source, LaunchMedium host, double frequency,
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

bool host_fills_cell(const Model *model, LaunchMedium host, Site cell, double frequency) {
    const double complex wanted[PHASE_COUNT] = {site_inertia(model, host.vector, frequency),
                                                site_inertia(model, host.scalar, frequency)};
    const double tolerance = SAME_MEDIUM + DITHER / (2 * PI * frequency * model->grid.dt);
    for (cell.slot = SLOT_HX; cell.slot < grid_slots(&model->grid); cell.slot++) {
        const double difference =
            cabs(site_inertia(model, cell, frequency) / wanted[slot_phase(cell.slot)] - 1);
        if (wall_factor(&model->grid, cell) != 0 && !(difference < tolerance)) {
            return false;
        }
    }
    return true;
}

Obstruction intruder_between(const Model *model, Site site, Site reference) {
    site = shape_near(model, site) == NULL ? reference : site;
    const char *shape = shape_near(model, site);
    double point[AXES_3D];
    site_position(&model->grid, site, point);
    return (Obstruction){shape == NULL ? "?" : shape,
                         format_lengths(point, (int)grid_axes(&model->grid), 4)};
}

double matched_spacing(const double direction[AXES_3D]) {
    return hypot(
        hypot(direction[AXIS_X] * direction[AXIS_X], direction[AXIS_Y] * direction[AXIS_Y]),
        direction[AXIS_Z] * direction[AXIS_Z]);
}

double complex host_wave_number(const Model *model, LaunchMedium host,
                                const double direction[AXES_3D], double frequency) {
    const double spacing = matched_spacing(direction);
    const double complex root = csqrt(site_inertia(model, host.scalar, frequency)) *
                                csqrt(site_inertia(model, host.vector, frequency));
    return 2 / spacing * casin(spacing * root / 2);
}

double complex host_scalar_per_volt(const Model *model, LaunchMedium host, double frequency) {
    if (model->grid.polarization != POLARIZATION_TE) {
        return 1;
    }
    return csqrt(site_inertia(model, host.vector, frequency)) /
           csqrt(site_inertia(model, host.scalar, frequency));
}
