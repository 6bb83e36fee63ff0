#include "sources/pulse.h"

#include <math.h>

#include "core/constants.h"

static const double RISE_PERIODS = 4;

// In standard deviations of a Gaussian.
static const double BAND_EDGE = 2.035; // -18 dB
static const double NEGLIGIBLE = 4.8;  // -100 dB
static const double HALF_DURATION = 6; // below float32's rounding

// A narrower band would only make the pulse longer.
static const double LEAST_RELATIVE_WIDTH = 0.05;
// With no DC, one Gaussian cannot cover much more than this ratio of frequencies.
static const double WIDEST_RATIO = 5;
// Up to this one, under 1e-5 of it lies at negative frequencies.
static const double WIDEST_ANALYTIC_RATIO = 2.5;

// The derivative of ramp(t) exp(-iωt), divided by -iω.
double complex continuous_signal(double frequency, double time) {
    const double x = fmin(time * frequency / RISE_PERIODS, 1);
    const double ramp = x * x * x * (10 - 15 * x + 6 * x * x);
    const double slope = 30 * x * x * (1 - x) * (1 - x) / (2 * PI * RISE_PERIODS);
    return (ramp + I * slope) * cexp(-I * 2 * PI * frequency * time);
}

double complex ramped_signal(double frequency, double time) {
    return fmin(time * frequency / RISE_PERIODS, 1) * cexp(-I * 2 * PI * frequency * time);
}

PulseExtent continuous_extent(double frequency) {
    return (PulseExtent){{frequency, frequency}, 2 * frequency, RISE_PERIODS / frequency};
}

GaussianPulse gaussian_covering(Band band, bool is_analytic) {
    const double widest = is_analytic ? WIDEST_ANALYTIC_RATIO : WIDEST_RATIO;
    const double needed = ceil(log(band.high / band.low) / log(widest));
    GaussianPulse pulse = {.count = (int)fmin(fmax(needed, 1), MOST_LOBES)};
    const double ratio = pow(band.low / band.high, 1.0 / pulse.count);
    for (int k = 0; k < pulse.count; k++) {
        const double high = band.high * pow(ratio, k), low = high * ratio;
        const double carrier = (low + high) / 2;
        const double width = fmax(high - low, LEAST_RELATIVE_WIDTH * carrier);
        pulse.lobes[k] = (Lobe){carrier, width / (2 * BAND_EDGE)};
    }
    const Lobe top = pulse.lobes[0], bottom = pulse.lobes[pulse.count - 1];
    pulse.extent = (PulseExtent){band, top.carrier + NEGLIGIBLE * top.spread,
                                 HALF_DURATION / (PI * bottom.spread)};
    return pulse;
}

GaussianPulse gaussian_of_lobe(Lobe lobe) {
    const Band band = {lobe.carrier - BAND_EDGE * lobe.spread,
                       lobe.carrier + BAND_EDGE * lobe.spread};
    return (GaussianPulse){
        {lobe},
        1,
        {band, lobe.carrier + NEGLIGIBLE * lobe.spread, HALF_DURATION / (PI * lobe.spread)}};
}

GaussianPulse gaussian_from_dc(Band band) {
    GaussianPulse pulse = gaussian_of_lobe((Lobe){0, band.high / BAND_EDGE});
    pulse.extent.band = band;
    return pulse;
}

static double bell(double x) {
    return exp(-x * x / 2);
}

double complex gaussian_signal(const GaussianPulse *pulse, double time) {
    const double angle_per_hz = 2 * PI * (time - pulse->extent.duration / 2);
    double complex sum = 0;
    for (int k = 0; k < pulse->count; k++) {
        const Lobe lobe = pulse->lobes[k];
        if (lobe.carrier == 0) {
            return bell(angle_per_hz * lobe.spread);
        }
        const double dc = bell(lobe.carrier / lobe.spread);
        const double height = lobe.spread / pulse->lobes[0].spread;
        sum += I * height * bell(angle_per_hz * lobe.spread) *
               (cexp(-I * angle_per_hz * lobe.carrier) - dc);
    }
    return sum;
}

// Its spectrum is x² exp(1 - x²) of the peak, with x = f / frequency; the band ends at -40 dB.
PulseExtent ricker_extent(double frequency) {
    return (PulseExtent){
        {0.060765 * frequency, 2.7637 * frequency}, 3.9 * frequency, 2 * sqrt(2) / frequency};
}

double ricker_value(double frequency, double time) {
    const double x = PI * (frequency * time - sqrt(2));
    return (1 - 2 * x * x) * exp(-x * x);
}

// Its spectrum is x exp((1 - x²) / 2) of the peak, with x = f / frequency; the band ends at -40 dB.
PulseExtent gaussian_dot_extent(double frequency) {
    return (PulseExtent){
        {0.0060655 * frequency, 3.5716 * frequency}, 5.23 * frequency, 2 / frequency};
}

double gaussian_dot_value(double frequency, double time) {
    const double x = 2 * PI * (frequency * time - 1);
    return -x * exp((1 - x * x) / 2);
}
