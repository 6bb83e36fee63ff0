#include "sources/beam_spectrum.h"

#include "core/constants.h"
#include "grid/axis_wave.h"
#include "grid/site.h"
#include "sources/beam_optics.h"
#include "sources/plane_wave.h"

// The waves along each axis in the integrals over a Gaussian spectrum, and over a faded one.
enum { SMOOTH_NODES = 20, FADED_NODES = 96 };

// Waves with less than this of their unit vector along the normal are faded out.
static const double GRAZING = 0.3;
// Rays count as at most this far from the normal, in radians, and the fade spreads the field over
// this many wavelengths.
static const double STEEPEST_RAY = 1.4, FADE_WAVELENGTHS = 8;
// The largest k w of a wave along an axis. At 2 the cells no longer carry it.
static const double SHORTEST_WAVE = 1.9;

// The width at the line, or the middle of a cell, that lies nearest to a position.
static double width_around(const Grid *grid, Axis axis, double position) {
    const double line = round(2 * grid_line(grid, axis, position)) / 2;
    const Grid *corrected = grid_corrected(grid);
    return (grid_line_position(corrected, axis, line + 0.5) -
            grid_line_position(corrected, axis, line - 0.5)) /
           grid_reference_length(grid);
}

// Along the normal, `inside` is the first site from the position on, and `outside` is in the
// domain.
static TfsfPair middle_pair(const Grid *grid, const Source *source, Slot slot) {
    const Direction inward = source->direction;
    const Box domain = grid_domain_box(grid, slot);
    int64_t index[AXES_3D] = {0};
    for (Axis axis = AXIS_X; axis < grid_axes(grid); axis++) {
        const int sign = axis == inward.axis ? inward.sign : 0;
        const double at = grid_index(grid, slot, axis, source->position[axis]);
        const int64_t nearest = llround(at + sign * (0.5 - BEAM_OFF_SITE));
        index[axis] = index_min(index_max(nearest, domain.from[axis] + (sign > 0)),
                                domain.to[axis] - 1 - (sign < 0));
    }
    return tfsf_pair(grid, site_at(slot, index), inward);
}

static double way_to(const PlaneBeam *beam, Site site) {
    const Direction inward = beam->source->direction;
    const Axis axis = inward.axis;
    const double from = grid_corrected_position(beam->grid, axis, beam->source->position[axis]);
    const double to =
        grid_position(grid_corrected(beam->grid), site.slot, axis, (double)site_index(site, axis));
    return inward.sign * (to - from) / grid_reference_length(beam->grid);
}

PlaneBeam plane_beam_of(const Media *media, const Source *source) {
    const Grid *grid = media->grid;
    const Axis normal = source->direction.axis;
    const Axis first = !grid_is_3d(grid) ? AXIS_Z : normal == AXIS_X ? AXIS_Y : AXIS_X;
    PlaneBeam beam = {.grid = grid,
                      .source = source,
                      .axes = {first, third_axis(normal, first)},
                      .middle = middle_pair(grid, source, slot_of(PHASE_E, first)),
                      .waist = source->waist / grid_reference_length(grid),
                      .focus = source->focus / grid_reference_length(grid)};
    PlaneWave wave = {0};
    plane_wave_aim(grid, source, &wave);
    memcpy(beam.ahead, wave.direction, sizeof beam.ahead);
    memcpy(beam.polarization, wave.e_direction, sizeof beam.polarization);
    beam.medium = launch_medium_at(media, beam.middle.inside, beam.ahead);
    for (size_t n = !grid_is_3d(grid); n < PLANE_AXES; n++) {
        beam.cells[n] = width_around(grid, beam.axes[n], source->position[beam.axes[n]]);
    }
    beam.to_between = way_to(&beam, beam.middle.between);
    beam.to_inside = way_to(&beam, beam.middle.inside) - beam.to_between;
    return beam;
}

// The angle between the beam and the plane's normal.
static double tilt_of(const PlaneBeam *beam) {
    return acos(fmin(fabs(beam->ahead[beam->source->direction.axis]), 1));
}

static bool is_faded(const BeamSpectrum *spectrum) {
    return spectrum->at_fade > exp(-BEAM_TAIL * BEAM_TAIL);
}

// Every ray passes through the waist.
double beam_spectrum_reach(const BeamSpectrum *spectrum) {
    const PlaneBeam *beam = spectrum->beam;
    const double k = fabs(creal(spectrum->k)), tilt = tilt_of(beam);
    const double steepest = fmin(tilt + beam_widest_angle(beam->waist, k), STEEPEST_RAY);
    const double rays = fabs(beam->focus) * cos(tilt) * (tan(steepest) - tan(tilt));
    return rays + BEAM_TAIL * beam->waist / cos(tilt) +
           (is_faded(spectrum) ? FADE_WAVELENGTHS * 2 * PI / k : 0);
}

WaveFan beam_spectrum_fan(const BeamSpectrum *spectrum, size_t plane_axis, size_t count) {
    if (spectrum->beam->axes[plane_axis] >= grid_axes(spectrum->beam->grid)) {
        return (WaveFan){.step = 1, .count = 1};
    }
    const double step = (spectrum->high[plane_axis] - spectrum->low[plane_axis]) / (double)count;
    return (WaveFan){spectrum->low[plane_axis] + step / 2, step, count};
}

// One plane wave, before it is scaled.
typedef struct {
    double weight;
    double along_beam;                     // s·d
    double complex k[AXES_3D], e[AXES_3D]; // E is a unit vector
} Partial;

// E = p - (p·s) (s + d) / (1 + s·d), for the polarisation p. Loss makes s complex.
static void polarise(const BeamSpectrum *spectrum, Partial *wave) {
    const PlaneBeam *beam = spectrum->beam;
    double complex along_p = 0, along_d = 0;
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        along_p += wave->k[axis] * beam->polarization[axis];
        along_d += wave->k[axis] * beam->ahead[axis];
    }
    const double complex share = along_p / (spectrum->k + along_d), per_k = 1 / spectrum->k;
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        wave->e[axis] =
            beam->polarization[axis] - share * (wave->k[axis] * per_k + beam->ahead[axis]);
    }
}

static Partial partial_at(const BeamSpectrum *spectrum, const double s[PLANE_AXES]) {
    const PlaneBeam *beam = spectrum->beam;
    const Direction inward = beam->source->direction;
    const double k = creal(spectrum->k), in_plane = s[0] * s[0] + s[1] * s[1];
    const double normal = sqrt(fmax(1 - in_plane, 0));
    const double along = s[0] * beam->ahead[beam->axes[0]] + s[1] * beam->ahead[beam->axes[1]] +
                         normal * fabs(beam->ahead[inward.axis]);
    if (normal == 0 || along <= 0) {
        return (Partial){0};
    }
    const double kept = fmin(normal / GRAZING, 1), fade = kept * kept * (3 - 2 * kept);
    const double half = k * beam->waist / 2;
    Partial wave = {
        exp(-half * half * (1 - along * along)) * along / normal * fade, along, {0}, {0}};
    wave.k[beam->axes[0]] = k * s[0];
    wave.k[beam->axes[1]] = k * s[1];
    wave.k[inward.axis] =
        inward.sign * spectrum->k * csqrt(1 - k * k * in_plane / (spectrum->k * spectrum->k));
    polarise(spectrum, &wave);
    return wave;
}

// m H = k × E. The waist has the phase of a plane wave from `position`.
static BeamWave fields_of(const BeamSpectrum *spectrum, const Partial *partial) {
    BeamWave wave = {0};
    if (partial->weight == 0) {
        return wave;
    }
    const PlaneBeam *beam = spectrum->beam;
    const Direction inward = beam->source->direction;
    const double complex k = inward.sign * partial->k[inward.axis];
    const double width = grid_relative_width(beam->grid, beam->middle.between, inward.axis);
    const double to_waist = creal(spectrum->k) * beam->focus * (1 - partial->along_beam);
    const double complex between = spectrum->scale * partial->weight *
                                   cexp(I * (to_waist + grid_phase(k, width, beam->to_between)));
    const double complex inside = between * (power_share(k, width) + I * k * beam->to_inside);
    for (size_t n = 0; n < PLANE_AXES; n++) {
        const Axis axis = beam->axes[n];
        const double complex curl =
            k * partial->e[axis] - inward.sign * partial->k[axis] * partial->e[inward.axis];
        wave.e[n] = inside * partial->e[axis];
        wave.h[n] = between * curl / spectrum->h_immittance;
    }
    return wave;
}

BeamWave beam_spectrum_wave(const BeamSpectrum *spectrum, const double s[PLANE_AXES]) {
    const Partial partial = partial_at(spectrum, s);
    return fields_of(spectrum, &partial);
}

// By Parseval's theorem, each axis of the plane brings a factor of 2π ds over the step that ds
// makes in the grid's wave number.
static double power_density(const BeamSpectrum *spectrum, const Partial *partial) {
    const PlaneBeam *beam = spectrum->beam;
    const BeamWave wave = fields_of(spectrum, partial);
    double power = creal(wave.e[0] * conj(wave.h[0]) + wave.e[1] * conj(wave.h[1])) / 2;
    for (size_t n = !grid_is_3d(beam->grid); n < PLANE_AXES; n++) {
        power *= 2 * PI / fabs(creal(spectrum->k)) *
                 creal(power_share(partial->k[beam->axes[n]], beam->cells[n]));
    }
    return power * grid_reference_area(beam->grid);
}

// Sets the scale and the power.
static void integrate(BeamSpectrum *spectrum) {
    const size_t nodes = is_faded(spectrum) ? FADED_NODES : SMOOTH_NODES;
    const WaveFan a = beam_spectrum_fan(spectrum, 0, nodes);
    const WaveFan b = beam_spectrum_fan(spectrum, 1, nodes);
    double at_waist = 0, power = 0;
    for (size_t j = 0; j < b.count; j++) {
        for (size_t i = 0; i < a.count; i++) {
            const double s[] = {a.first + (double)i * a.step, b.first + (double)j * b.step};
            const Partial partial = partial_at(spectrum, s);
            for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
                at_waist += a.step * b.step * partial.weight * creal(partial.e[axis]) *
                            spectrum->beam->polarization[axis];
            }
            power += a.step * b.step * power_density(spectrum, &partial);
        }
    }
    spectrum->scale *= at_waist > 0 ? 1 / at_waist : 0;
    spectrum->power = at_waist > 0 ? power / (at_waist * at_waist) : 0;
}

BeamSpectrum beam_spectrum_at(const PlaneBeam *beam, double frequency) {
    const LaunchMedium medium = beam->medium;
    BeamSpectrum spectrum = {beam, launch_medium_k(medium, frequency),
                             media_immittance(medium.media, medium.h, frequency),
                             .scale = launch_medium_e_per_volt(medium, frequency)};
    const double k = fabs(creal(spectrum.k)), widest = beam_widest_angle(beam->waist, k);
    spectrum.at_fade = exp(-pow(k * beam->waist * sin(acos(GRAZING) - tilt_of(beam)) / 2, 2));
    for (size_t n = !grid_is_3d(beam->grid); n < PLANE_AXES; n++) {
        const Axis axis = beam->axes[n];
        const double middle = asin(beam->ahead[axis]);
        const double most = SHORTEST_WAVE * grid_reference_length(beam->grid) /
                            (k * axis_largest_cell(grid_corrected(beam->grid), axis));
        spectrum.low[n] = fmin(fmax(sin(fmax(middle - widest, -PI / 2)), -most), most);
        spectrum.high[n] = fmin(fmax(sin(fmin(middle + widest, PI / 2)), -most), most);
    }
    integrate(&spectrum);
    return spectrum;
}
