#include "sources/launch_medium.h"

#include "core/constants.h"
#include "grid/tangential.h"
#include "media/obstruction.h"

// The largest relative difference in ε or μ within one medium.
static const double SAME_MEDIUM = 1e-5;

LaunchMedium launch_medium_at(const Media *media, Site site, const double direction[AXES_3D]) {
    LaunchMedium medium = {media, site, site};
    const Axis first = next_axis(slot_axis(site.slot)), second = next_axis(first);
    medium.h.slot = tangential_h_slot(
        site.slot, fabs(direction[first]) > fabs(direction[second]) ? first : second);
    return medium;
}

double complex launch_medium_k_squared(LaunchMedium medium, double frequency) {
    return media_immittance(medium.media, medium.e, frequency) *
           media_immittance(medium.media, medium.h, frequency);
}

double complex launch_medium_k(LaunchMedium medium, double frequency) {
    return csqrt(media_immittance(medium.media, medium.e, frequency)) *
           csqrt(media_immittance(medium.media, medium.h, frequency));
}

Status launch_medium_check(LaunchMedium medium, const Source *source, double frequency,
                           Report *report) {
    const double complex square = launch_medium_k_squared(medium, frequency);
    if (isfinite(cabs(square)) && creal(square) > 0) {
        return STATUS_OK;
    }
    const char *shape = shape_near(medium.media, medium.e);
    return report_error(report, section_origin(&source->section, "position"),
                        "source '%s' starts in a metal (%s), which carries no wave at %s; start it "
                        "in a dielectric",
                        source->section.name, shape == NULL ? "the background or a wall" : shape,
                        format_quantity(frequency, "Hz", 4).text);
}

UniformMedium launch_medium_uniform(LaunchMedium medium, double frequency) {
    const Media *media = medium.media;
    return (UniformMedium){
        medium,
        frequency,
        {media_immittance(media, medium.h, frequency),
         media_immittance(media, medium.e, frequency)},
        .coefficients = {media_coefficients(media, medium.h), media_coefficients(media, medium.e)}};
}

bool medium_fills_cell(const UniformMedium *uniform, Site cell) {
    const Media *media = uniform->medium.media;
    for (cell.slot = SLOT_HX; cell.slot < grid_slots(media->grid); cell.slot++) {
        if (uniform->ignored_slots >> cell.slot & 1) {
            continue;
        }
        const Phase phase = slot_phase(cell.slot);
        const SiteCoefficients own = media_coefficients(media, cell);
        const SiteCoefficients *wanted = &uniform->coefficients[phase];
        if (own.is_coupled) {
            return false;
        }
        if (own.wall == 0 ||
            (own.wall == wanted->wall && own.inverse_material == wanted->inverse_material &&
             own.loss == wanted->loss && own.poles == wanted->poles && own.inverse_material != 0)) {
            continue;
        }
        const double complex immittance = media_immittance(media, cell, uniform->frequency);
        if (!(cabs(immittance / uniform->immittance[phase] - 1) < SAME_MEDIUM)) {
            return false;
        }
    }
    return true;
}

double launch_medium_cell(LaunchMedium medium, Axis axis) {
    return grid_relative_width(medium.media->grid, medium.e, axis);
}

double matched_spacing(LaunchMedium medium, const double direction[AXES_3D]) {
    double spacing = 0;
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        spacing =
            hypot(spacing, direction[axis] * direction[axis] * launch_medium_cell(medium, axis));
    }
    return spacing;
}

double complex matched_wave_number(LaunchMedium medium, const double direction[AXES_3D],
                                   double frequency) {
    const double spacing = matched_spacing(medium, direction);
    return 2 / spacing * casin(spacing * launch_medium_k(medium, frequency) / 2);
}

double complex launch_medium_e_per_volt(LaunchMedium medium, double frequency) {
    if (medium.media->grid->polarization != POLARIZATION_TE) {
        return 1;
    }
    return csqrt(media_immittance(medium.media, medium.h, frequency)) /
           csqrt(media_immittance(medium.media, medium.e, frequency));
}
