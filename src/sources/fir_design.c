#include "sources/fir_design.h"

#include <math.h>

#include "core/constants.h"
#include "core/linear.h"

static const double TAPS_PER_PERIOD = 4; // of the band's highest frequency
static const double WIDEST_BAND = 16;    // the ratio of its ends
// Keeps the weights small, and with them rounding errors and the gain outside the band.
static const double DAMPING = 1e-4;

// Chebyshev nodes of the second kind, which include the band's ends.
FirBand fir_band(const Excitation *excitation) {
    const double high = excitation->band.high, low = fmax(excitation->band.low, high / WIDEST_BAND);
    FirBand band = {.count = low < high ? FIR_FREQUENCIES : 1};
    for (size_t k = 0; k < band.count; k++) {
        const double share = (1 - cos(PI * (double)k / (FIR_FREQUENCIES - 1))) / 2;
        band.hertz[k] = low + (high - low) * share;
    }
    return band;
}

// The spectrum of minus the signal's imaginary part, over that of its real part. It is i only where
// the signal is truly analytic, which a short pulse is not.
static double complex quadrature_ratio(const Excitation *excitation, double frequency) {
    Waveform waveform = *excitation->waveform;
    waveform.phase += PI / 2;
    Excitation turned = *excitation;
    turned.waveform = &waveform;
    return excitation_spectrum(&turned, frequency) / excitation_spectrum(excitation, frequency);
}

static double complex tap_turn(const FirDesign *design, size_t f, size_t tap) {
    return cexp(2 * PI * I * design->band.hertz[f] * design->spacing * (double)tap);
}

// The longest filter is fitted best where the waveform is strongest. A shorter one is judged by its
// largest error, so all strong frequencies count alike.
static double equation_weight(const FirDesign *design, size_t taps, size_t f) {
    return taps == design->most_taps ? sqrt(design->level[f])
                                     : fmin(design->level[f] / FIR_STRONG_LEVEL, 1);
}

// The unknowns are the weights' real and imaginary parts. Each frequency's equation comes with its
// conjugate, which makes them real.
static bool solve(FirDesign *design, const double complex *quadrature, size_t taps) {
    enum { MOST_ROWS = 2 * (FIR_FREQUENCIES + FIR_MOST_TAPS) };
    const size_t count = design->band.count, unknowns = 2 * taps, rows = 2 * count + unknowns;
    double complex a[MOST_ROWS * 2 * FIR_MOST_TAPS] = {0}, b[MOST_ROWS * FIR_FREQUENCIES] = {0};
    for (size_t f = 0; f < count; f++) {
        const double weight = equation_weight(design, taps, f);
        const double complex parts[] = {weight, weight * quadrature[f]};
        b[f * rows + f] = 2 * weight;
        for (size_t k = 0; k < unknowns; k++) {
            double complex *column = &a[k * rows];
            column[f] = parts[k % 2] * tap_turn(design, f, k / 2);
            column[count + f] = conj(column[f]);
            column[2 * count + k] = DAMPING;
        }
    }
    if (!linear_least_squares((Matrix){a, rows, unknowns}, (Matrix){b, rows, count})) {
        return false;
    }
    for (size_t k = 0; k < unknowns; k++) {
        for (size_t f = 0; f < count; f++) {
            design->solver[taps - 1][k][f] = b[f * rows + k];
        }
    }
    return true;
}

bool fir_design(const Excitation *excitation, FirDesign *design) {
    const FirBand band = fir_band(excitation);
    *design = (FirDesign){.band = band,
                          .most_taps = band.count > 1 ? FIR_MOST_TAPS : 1,
                          .spacing = 1 / (TAPS_PER_PERIOD * band.hertz[band.count - 1])};
    double complex quadrature[FIR_FREQUENCIES];
    for (size_t f = 0; f < band.count; f++) {
        design->level[f] = cabs(excitation_spectrum(excitation, band.hertz[f])) / excitation->peak;
        quadrature[f] = quadrature_ratio(excitation, band.hertz[f]);
        for (size_t k = 0; k < 2 * design->most_taps; k++) {
            design->response[k][f] = (k % 2 ? quadrature[f] : 1) * tap_turn(design, f, k / 2);
        }
    }
    bool solved = true;
    for (size_t taps = 1; solved && taps <= design->most_taps; taps++) {
        solved = solve(design, quadrature, taps);
    }
    return solved;
}

void fir_fit(const FirDesign *design, size_t taps, const double complex *wanted,
             FirFilter *filter) {
    const size_t count = design->band.count;
    double complex missing[FIR_FREQUENCIES];
    memcpy(missing, wanted, count * sizeof *missing);
    filter->taps = taps;
    for (size_t k = 0; k < 2 * taps; k++) {
        const double complex *solver = design->solver[taps - 1][k];
        double part = 0;
        for (size_t f = 0; f < count; f++) {
            part += creal(solver[f]) * creal(wanted[f]) - cimag(solver[f]) * cimag(wanted[f]);
        }
        for (size_t f = 0; f < count; f++) {
            missing[f] -= part * design->response[k][f];
        }
        filter->parts[k] = part;
    }
    for (size_t f = 0; f < count; f++) {
        filter->error[f] = squared_size(missing[f]);
    }
}
