#include "sources/beam_sums.h"

#include <math.h>

#include "core/constants.h"
#include "grid/axis_wave.h"
#include "grid/nodes.h"

enum { SPARE_WAVES = 2 };

// The factor of a plane wave along one axis of the plane, which is 1 at the beam's position.
typedef struct {
    const PlaneBeam *beam;
    Axis axis;
    AxisWave wave;
    int64_t anchor;
    double to_anchor;
    double complex at_anchor;
} Factor;

static Factor factor_create(const PlaneBeam *beam, Axis axis, Pool *pool) {
    const Grid *grid = beam->grid;
    Factor factor = {beam, axis, .at_anchor = 1};
    if (axis >= grid_axes(grid)) {
        return factor;
    }
    const double position = beam->source->position[axis];
    const double place =
        grid_corrected_position(grid, axis, position) - grid_corrected(grid)->from[axis];
    factor.wave = axis_wave_create(grid, axis, pool);
    factor.anchor = axis_wave_point(grid, node_slot(axis), axis, node_index(grid, axis, position));
    if (!pool->failed) {
        factor.to_anchor = factor.wave.places[factor.anchor] - place / grid_reference_length(grid);
    }
    return factor;
}

static void factor_tune(Factor *factor, double k) {
    if (factor->wave.count > 0) {
        const double width = axis_wave_width(&factor->wave, factor->anchor);
        axis_wave_anchor(&factor->wave, k, factor->anchor);
        factor->at_anchor = cexp(I * grid_phase(k, width, factor->to_anchor));
    }
}

// At the n-th site of a sheet along the factor's axis.
static double complex factor_at(const Factor *factor, const BeamSheet *sheet, size_t n) {
    if (factor->wave.count == 0) {
        return 1;
    }
    const double index = (double)sheet->box.from[factor->axis] + (double)n;
    return factor->at_anchor *
           factor->wave
               .values[axis_wave_point(factor->beam->grid, sheet->slot, factor->axis, index)];
}

double beam_sums_waves(const BeamSpectrum *spectrum, size_t plane_axis, double half_width) {
    const double range = spectrum->high[plane_axis] - spectrum->low[plane_axis];
    const double period = half_width + beam_spectrum_reach(spectrum);
    return SPARE_WAVES + ceil(fabs(creal(spectrum->k)) * range * period / (2 * PI));
}

static void fill_columns(const BeamSpectrum *spectrum, const BeamSheet sheets[PLANE_AXES],
                         WaveFan fan, Factor *factor, const BeamSums *sums) {
    for (size_t i = 0; i < fan.count; i++) {
        factor_tune(factor, creal(spectrum->k) * (fan.first + (double)i * fan.step));
        for (size_t n = 0; n < PLANE_AXES; n++) {
            for (size_t column = 0; column < sheets[n].columns; column++) {
                sums->columns[n][column * fan.count + i] =
                    fan.step * factor_at(factor, &sheets[n], column);
            }
        }
    }
}

// Adds the waves that share one factor along the second axis.
static void add_to_rows(const BeamWave *waves, double step, const Factor *factor,
                        const BeamSheet sheets[PLANE_AXES], const BeamSums *sums) {
    for (size_t n = 0; n < PLANE_AXES; n++) {
        for (size_t row = 0; row < sheets[n].rows; row++) {
            const double complex value = step * factor_at(factor, &sheets[n], row);
            FieldPair *sum = &sums->rows[n][row * sums->waves];
            for (size_t i = 0; i < sums->waves; i++) {
                sum[i].e += value * waves[i].e[n];
                sum[i].h += value * waves[i].h[n];
            }
        }
    }
}

BeamSums beam_sums_create(const BeamSpectrum *spectrum, const BeamSheet sheets[PLANE_AXES],
                          const double half_widths[PLANE_AXES], Pool *pool) {
    WaveFan fans[PLANE_AXES];
    Factor factors[PLANE_AXES];
    for (size_t n = 0; n < PLANE_AXES; n++) {
        fans[n] =
            beam_spectrum_fan(spectrum, n, (size_t)beam_sums_waves(spectrum, n, half_widths[n]));
        factors[n] = factor_create(spectrum->beam, spectrum->beam->axes[n], pool);
    }
    BeamSums sums = {.waves = fans[0].count};
    for (size_t n = 0; n < PLANE_AXES; n++) {
        sums.columns[n] =
            pool_allocate(pool, sheets[n].columns * sums.waves, sizeof(double complex));
        sums.rows[n] = pool_allocate(pool, sheets[n].rows * sums.waves, sizeof(FieldPair));
    }
    BeamWave *waves = pool_allocate(pool, sums.waves, sizeof *waves);
    if (pool->failed) {
        return sums;
    }
    fill_columns(spectrum, sheets, fans[0], &factors[0], &sums);
    for (size_t j = 0; j < fans[1].count; j++) {
        double s[] = {0, fans[1].first + (double)j * fans[1].step};
        for (size_t i = 0; i < sums.waves; i++) {
            s[0] = fans[0].first + (double)i * fans[0].step;
            waves[i] = beam_spectrum_wave(spectrum, s);
        }
        factor_tune(&factors[1], creal(spectrum->k) * s[1]);
        add_to_rows(waves, fans[1].step, &factors[1], sheets, &sums);
    }
    return sums;
}

// The real and the imaginary part of the wave are summed apart, which spares the complex product
// its test for infinities.
FieldPair beam_sums_field(const BeamSums *sums, size_t sheet, size_t column, size_t row) {
    const double complex *along = &sums->columns[sheet][column * sums->waves];
    const FieldPair *sizes = &sums->rows[sheet][row * sums->waves];
    FieldPair real = {0}, imaginary = {0};
    for (size_t i = 0; i < sums->waves; i++) {
        real.e += creal(along[i]) * sizes[i].e;
        real.h += creal(along[i]) * sizes[i].h;
        imaginary.e += cimag(along[i]) * sizes[i].e;
        imaginary.h += cimag(along[i]) * sizes[i].h;
    }
    return (FieldPair){real.e + I * imaginary.e, real.h + I * imaginary.h};
}
