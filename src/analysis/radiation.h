// The field far away, from the fields on faces around everything that radiates.
//
// With u the field Z and v = exp(-i k·r), Green's identity gives the radiation integral
//
//   I = ∮ (u ∂v/∂n - v ∂u/∂n) dl,   and far away   |u|² = |I|² / (8π k ρ).
//
// In a volume u is E and the derivatives are curls. I is a vector, of which the part across k
// counts, and |u|² = |I|² / (4π r)². Lengths are in cells.
//
// Here the derivatives are the lattice's differences and k is its own wave vector, so I is the same
// on any faces, and the way to them adds no error.
#pragma once

#include "analysis/spectra.h"

// A face's fields at one frequency, times their share of the integral, summed along the cut's
// normal. They lie in rows along the cut's first axis.
typedef struct {
    const Face *face;
    double first[AXES_2D]; // the place of the first, in nodes from the mirrors
    int64_t count[AXES_2D];
    FaceField *fields;
} Strip;

// A wall, as a fractional index of the nodes. `parity` is the factor in its mirror of the u that
// lies along it, or 0 for no wall.
typedef struct {
    double index, parity;
    int open_sign; // of the directions that lead away from it
} Mirror;

// Serves the directions in one plane, the cut.
typedef struct {
    const Spectra *spectra;
    Axis axes[AXES_3D]; // the cut's two, then its normal
    Strip strips[FACE_LIMIT];
    Mirror mirrors[AXES_3D];

    size_t bin;
    double complex inertia; // of the sites on the faces
    double square;          // (k cell)², as the cell goes to 0
} Radiation;

// |I|², by where u points. A plane has only `across`.
typedef struct {
    double across, within; // the cut
} Pattern;

// If memory runs out, the pool's `failed` is set.
Radiation radiation_create(const Spectra *spectra, Pool *pool);
// Takes up a frequency. False if the lattice carries no wave there.
bool radiation_load(Radiation *radiation, size_t bin);
// Of the sources and their images; 0 behind a mirror.
Pattern radiation_towards(const Radiation *radiation, double angle);
// The mean of |I|² over all directions, in the cut or not.
double radiation_mean(const Radiation *radiation);
