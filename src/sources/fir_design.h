// Finite impulse response (FIR) filters that give a source's waveform a wanted spectrum. Each is a
// sum of delayed copies of the analytic signal, with complex weights that are fitted by damped
// least squares.
#pragma once

#include "sources/waveform.h"

enum { FIR_FREQUENCIES = 16, FIR_MOST_TAPS = 7 };

// The waveform counts as strong above this level.
static const double FIR_STRONG_LEVEL = 0.1;

// The frequencies, in Hz and rising, at which a spectrum is wanted. A continuous wave has one.
typedef struct {
    double hertz[FIR_FREQUENCIES];
    size_t count;
} FirBand;

FirBand fir_band(const Excitation *excitation);

// The least-squares solutions that all filters of a source share.
typedef struct {
    FirBand band;
    size_t most_taps;
    double spacing;                // s, between taps
    double level[FIR_FREQUENCIES]; // of the waveform
    // The spectra of the real and the imaginary part of each tap's weight in turn. The first tap
    // has no delay.
    double complex response[2 * FIR_MOST_TAPS][FIR_FREQUENCIES];
    // For n taps, Re(solver[n - 1] x wanted spectrum) gives those parts.
    double complex solver[FIR_MOST_TAPS][2 * FIR_MOST_TAPS][FIR_FREQUENCIES];
} FirDesign;

// False if the waveform has no energy at some of the band's frequencies.
bool fir_design(const Excitation *excitation, FirDesign *design);

typedef struct {
    size_t taps;
    double parts[2 * FIR_MOST_TAPS]; // of the weights
    double error[FIR_FREQUENCIES];   // |fitted - wanted|²
} FirFilter;

// With no taps, the error is all of the wanted spectrum.
void fir_fit(const FirDesign *design, size_t taps, const double complex *wanted, FirFilter *filter);

static inline double squared_size(double complex value) {
    return creal(value) * creal(value) + cimag(value) * cimag(value);
}
