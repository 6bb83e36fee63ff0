// Measured optical constants: n + ik against frequency, for exp(-iωt).
#pragma once

#include <complex.h>

#include "core/pool.h"
#include "scenario/material.h"
#include "scenario/mistakes.h"

typedef struct {
    double frequency; // Hz
    double n, k;      // k may scatter slightly below 0
} OpticalRow;

struct OpticalData {
    const OpticalRow *rows; // at least two, at rising frequencies
    size_t count;
    double rounding[2];  // half the last decimal place of n and of k, or 0
    Band loss_band;      // where the file gives k; 0 if it gives none
    bool is_formula;     // the rows sample a dispersion formula for n
    bool is_conjugated;  // the file has loss as a negative number
    const char *assumed; // NULL, or what was taken for granted about the file, as a phrase
};

static inline double complex optical_epsilon(const OpticalRow *row) {
    return __builtin_complex(row->n * row->n - row->k * row->k, 2 * row->n * row->k);
}

// The first row at or above a frequency, or the count.
size_t optical_row_from(const OpticalData *data, double frequency);

typedef enum { OPTICAL_N, OPTICAL_K, OPTICAL_REAL, OPTICAL_IMAGINARY, OPTICAL_PARTS } OpticalPart;

typedef struct {
    double frequency, value;
    int line;
} OpticalPoint;

typedef LIST(OpticalPoint) OpticalSeries;

// What a file gives of n, k, Re ε and Im ε: each in any order, and at frequencies of its own.
// Starts zeroed.
typedef struct {
    OpticalSeries parts[OPTICAL_PARTS];
    bool is_formula;
    const char *assumed;
} OpticalDraft;

bool optical_draft_add(OpticalDraft *draft, OpticalPart part, OpticalPoint point,
                       Complaint *complaint);
// Sorts the draft and joins its parts. NULL, with a complaint, if they describe no material.
const OpticalData *optical_draft_finish(OpticalDraft *draft, Pool *pool, Complaint *complaint);
void optical_draft_free(OpticalDraft *draft);
