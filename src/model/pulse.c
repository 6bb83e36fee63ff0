#include "model/pulse.h"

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

// The derivative of ramp(t) exp(-iωt), divided by -iω.
double complex continuous_signal(double frequency, double time) {
    const double x = fmin(time * frequency / RISE_PERIODS, 1);
    const double ramp = x * x * x * (10 - 15 * x + 6 * x * x);
    const double slope = 30 * x * x * (1 - x) * (1 - x) / (2 * PI * RISE_PERIODS);
    return (ramp + I * slope) * cexp(-I * 2 * PI * frequency * time);
}

PulseExtent continuous_extent(double frequency) {
    return (PulseExtent){{frequency, frequency}, 2 * frequency, RISE_PERIODS / frequency};
}

// One Gaussian in the spectrum: its centre and standard deviation in Hz.
typedef struct {
    double carrier, spread;
} Lobe;

static int lobe_count(Band band) {
    return (int)fmax(ceil(log(band.high / band.low) / log(WIDEST_RATIO)), 1);
}

// Lobe 0 is the highest. All span the same ratio.
static Lobe lobe_of(Band band, int number) {
    const double ratio = pow(band.low / band.high, 1.0 / lobe_count(band));
    const double high = band.high * pow(ratio, number), low = high * ratio;
    const double carrier = (low + high) / 2;
    return (Lobe){carrier, fmax(high - low, LEAST_RELATIVE_WIDTH * carrier) / (2 * BAND_EDGE)};
}

PulseExtent gaussian_extent(Band band) {
    const Lobe top = lobe_of(band, 0), bottom = lobe_of(band, lobe_count(band) - 1);
    return (PulseExtent){band, top.carrier + NEGLIGIBLE * top.spread,
                         HALF_DURATION / (PI * bottom.spread)};
}

static double bell(double x) {
    return exp(-x * x / 2);
}

double complex gaussian_signal(Band band, double time) {
    const double angle_per_hz = 2 * PI * (time - gaussian_extent(band).duration / 2);
    const double top_spread = lobe_of(band, 0).spread;
    double complex sum = 0;
    for (int k = 0; k < lobe_count(band); k++) {
        const Lobe lobe = lobe_of(band, k);
        const double dc = bell(lobe.carrier / lobe.spread);
        const double envelope = lobe.spread / top_spread * bell(angle_per_hz * lobe.spread);
        sum += I * envelope * (cexp(-I * angle_per_hz * lobe.carrier) - dc);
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
