#include "sources/slanted_wave.h"

#include "grid/axis_wave.h"

// The standard deviation of a pulse's spectrum is at most this share of its carrier, and of the way
// to the frequency at which its wave grazes, and so never leaves.
static const double WIDEST_SPREAD = 0.06, GRAZING_SPREAD = 0.24;

// In units of L. Of unequal cells, the width is the root mean square.
typedef struct {
    double length, width;
} Period;

static Period period_of(const Grid *grid, Axis axis) {
    const AxisPath path = axis_path(grid, axis, grid->from[axis], grid->to[axis]);
    return (Period){path.length, sqrt(path.second / path.length)};
}

double period_wave_number(const Grid *grid, Axis axis, double phase) {
    const Period period = period_of(grid, axis);
    return 2 * sin(phase * period.width / period.length / 2) / period.width;
}

double period_phase(const Grid *grid, Axis axis, double number) {
    const Period period = period_of(grid, axis);
    return 2 * asin(fmax(fmin(number * period.width / 2, 1), -1)) * period.length / period.width;
}

static double lateral_number(const Grid *grid, const BlochPhase *phases, Axis axis) {
    return phases->phase[axis] != 0 ? period_wave_number(grid, axis, phases->phase[axis]) : 0;
}

double complex normal_wave_number(LaunchMedium medium, const BlochPhase *phases, double frequency) {
    double complex square = launch_medium_k_squared(medium, frequency);
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        square -= pow(lateral_number(medium.media->grid, phases, axis), 2);
    }
    return csqrt(creal(square) + I * fabs(cimag(square)));
}

// E is the given one, less its part along the grid's wave vector.
GridWave grid_wave_of(const PlaneWave *wave, double frequency) {
    const Grid *grid = wave->medium.media->grid;
    const Axis normal = plane_wave_axis(wave);
    GridWave own = {0};
    if (wave->bloch->count > 0) {
        own.phases = wave->bloch->phases[bloch_wave_for(wave->bloch, frequency)];
    }
    own.number = copysign(1, wave->direction[normal]) *
                 normal_wave_number(wave->medium, &own.phases, frequency);
    double complex k[AXES_3D], along = 0;
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        k[axis] = axis == normal ? own.number : lateral_number(grid, &own.phases, axis);
        along +=
            k[axis] * wave->e_direction[axis] / launch_medium_k_squared(wave->medium, frequency);
    }
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        own.e[axis] = plane_wave_e(wave, frequency) * (wave->e_direction[axis] - along * k[axis]);
    }
    const double complex immittance =
        media_immittance(wave->medium.media, wave->medium.h, frequency);
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        own.h[axis] = (own.number * own.e[axis] - k[axis] * own.e[normal]) / immittance;
    }
    return own;
}

// The wave at a site, over that at its origin.
static double complex factor_at(const PlaneWave *wave, const GridWave *own, Site site) {
    const Grid *grid = wave->medium.media->grid;
    const Axis normal = plane_wave_axis(wave);
    double point[AXES_3D];
    site_position(grid, site, point);
    const AxisPath path = axis_path(grid, normal, wave->origin[normal], point[normal]);
    double complex exponent = axis_path_exponent(&path, own->number);
    for (Axis axis = AXIS_X; axis < grid_axes(grid); axis++) {
        exponent += I * own->phases.phase[axis] * (point[axis] - wave->origin[axis]) /
                    (grid->to[axis] - grid->from[axis]);
    }
    return cexp(exponent);
}

static void add_currents(Currents *currents, const PlaneWave *wave, const TfsfPairs *pairs,
                         double frequency, double complex scale, uint32_t signals) {
    const GridWave own = grid_wave_of(wave, frequency);
    for (const TfsfPair *pair = pairs->items; pair < pairs->items + pairs->count; pair++) {
        const Axis axis = slot_axis(pair->inside.slot);
        const double complex e = scale * own.e[axis] * factor_at(wave, &own, pair->inside);
        const double complex h = scale * own.h[axis] * factor_at(wave, &own, pair->between);
        currents_add_phasor(currents, pair->between, pair->between_density * e, signals);
        currents_add_phasor(currents, pair->inside, pair->inside_density * pair->inward.sign * h,
                            signals);
    }
}

// All pulses last as long as the longest must.
static double pulse_spread(const PlaneWave *wave) {
    const double cosine = wave->direction[plane_wave_axis(wave)];
    double lowest = INFINITY;
    for (size_t n = 0; n < wave->bloch->count; n++) {
        lowest = fmin(lowest, wave->bloch->frequencies[n]);
    }
    return lowest * fmin(WIDEST_SPREAD, GRAZING_SPREAD * (1 - sqrt(1 - cosine * cosine)));
}

// At its frequency, each pulse has the spectrum of the given one.
void slanted_wave_add(SourceBuilder *builder, const PlaneWave *wave, const TfsfPairs *pairs) {
    Currents *currents = builder->currents;
    const Excitation *given = builder->excitation;
    if (given->waveform->kind == WAVEFORM_CONTINUOUS) {
        add_currents(currents, wave, pairs, given->frequency, 1,
                     currents_add_excitation(currents, given, 0));
        return;
    }
    const double spread = pulse_spread(wave);
    Excitation *pulses = pool_allocate(currents->pool, wave->bloch->count, sizeof *pulses);
    for (size_t n = 0; pulses && n < wave->bloch->count; n++) {
        const double frequency = wave->bloch->frequencies[n];
        pulses[n] = excitation_with_pulse(given, gaussian_of_lobe((Lobe){frequency, spread}));
        const double complex scale =
            excitation_spectrum(given, frequency) / excitation_spectrum(&pulses[n], frequency);
        add_currents(currents, wave, pairs, frequency, scale,
                     currents_add_excitation(currents, &pulses[n], 0));
        builder->lag = fmax(pulses[n].end - given->end, 0);
    }
}

double slanted_wave_intensity(const PlaneWave *wave, double frequency) {
    const Axis normal = plane_wave_axis(wave);
    const GridWave own = grid_wave_of(wave, frequency);
    const double complex mean = power_share(own.number, launch_medium_cell(wave->medium, normal));
    double flux = 0;
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        flux += axis == normal ? 0 : creal(mean * own.e[axis] * conj(own.h[axis])) / 2;
    }
    return fabs(flux) * pow(cabs(factor_at(wave, &own, wave->medium.e)), 2);
}
