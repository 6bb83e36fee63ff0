#include "sources/beam.h"

#include <math.h>

#include "core/constants.h"
#include "sources/beam_checks.h"
#include "sources/beam_line.h"
#include "sources/beam_optics.h"
#include "sources/beam_plane.h"
#include "sources/beam_spectrum.h"

// In radii of the beam: where its currents are too weak to be kept.
static const double LAST_CURRENT = 3.1;
// The mean number of terms in a current: for a narrow band, and more for a band as wide as its top.
static const double NARROW_TERMS = 3, TERMS_PER_WIDTH = 6;

static bool leaves_grid_plane(const Source *source) {
    return source->direction.sign != 0;
}

Status beam_build(SourceBuilder *builder, Report *report) {
    TRY(beam_check_position(builder->media->grid, builder->source, report));
    return (leaves_grid_plane(builder->source) ? beam_plane_build : beam_line_build)(builder,
                                                                                     report);
}

double beam_power(const Media *media, const Source *source, double frequency) {
    if (!leaves_grid_plane(source)) {
        return beam_line_power(media, source, frequency);
    }
    const PlaneBeam beam = plane_beam_of(media, source);
    return beam_spectrum_at(&beam, frequency).power;
}

void beam_half_span(const Source *source, double half[AXES_3D]) {
    if (!leaves_grid_plane(source)) {
        half[AXIS_X] = -source->waist * sin(source->angle);
        half[AXIS_Y] = source->waist * cos(source->angle);
        half[AXIS_Z] = 0;
        return;
    }
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        half[axis] =
            axis == source->direction.axis ? 0 : source->waist * beam_stretch(source, axis);
    }
}

// The beam is taken to be in vacuum, where it is widest. Each cell of the plane has four currents.
double beam_term_estimate(const Grid *grid, const Source *source, const Excitation *excitation) {
    if (!grid_is_3d(grid)) {
        return 0;
    }
    const double k = 2 * PI * excitation->frequency / SPEED_OF_LIGHT;
    const double radius = LAST_CURRENT * beam_radius(source->waist, k, source->focus);
    double currents = 4;
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        if (axis != source->direction.axis) {
            const double at = source->position[axis], reach = radius * beam_stretch(source, axis);
            const double low = grid_line(grid, axis, fmax(at - reach, grid->from[axis]));
            const double high = grid_line(grid, axis, fmin(at + reach, grid->to[axis]));
            currents *= fmax(high - low, 0);
        }
    }
    const Band band = excitation->band;
    return currents * (NARROW_TERMS + TERMS_PER_WIDTH * (band.high - band.low) / band.high);
}
