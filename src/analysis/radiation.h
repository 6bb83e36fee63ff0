// The near-to-far-field transformation (Taflove and Hagness, Computational Electrodynamics, 3rd
// edition, chapter 8): the field far away, from that on faces around everything that radiates.
//
// With E as in grid/tangential.h and v = exp(-i k·r), Green's identity gives the radiation integral
//
//   I = ∮ (E ∂v/∂n - v ∂E/∂n) dl,   and far away   |E|² = |I|² / (8π k ρ).
//
// In 3-D the derivatives are curls. I is a vector, of which the part across k counts, and
// |E|² = |I|² / (4π r)². Lengths are over the grid's reference length L.
//
// Here the derivatives are the grid's differences and k is its own wave vector, so I is the same on
// any faces, and the way to them adds no error. Walls count by the method of images. On a graded
// grid v is the separable wave of grid/axis_wave.h, with the amplitude 1 in the smallest cells.
#pragma once

#include "analysis/spectra.h"
#include "grid/axis_wave.h"

// A face's fields at one frequency, times their areas, summed along the cut's normal. They lie in
// rows along the cut's first axis.
typedef struct {
    const FluxFace *face;
    int64_t count[AXES_2D];
    double first[AXES_2D];          // the place of the first, from the mirrors
    double *steps[AXES_2D];         // from each place to the next
    double complex *turns[AXES_2D]; // working memory: v over each step
    double cell[AXES_3D];           // the widths of the cell in the face's middle
    int64_t *points[AXES_2D];       // on a graded grid: those of the places in the AxisWaves
    FaceField *fields;
} ProjectedFace;

// A wall, at a fractional index of the nodes. `parity` is the wall_parity of tangential E, or 0 for
// no wall.
typedef struct {
    double index, parity;
    int open_sign; // of the directions that lead away from it
} Mirror;

// Serves the directions in one plane, the cut.
typedef struct {
    const Spectra *spectra;
    Axis axes[AXES_3D]; // the cut's two, then its normal
    ProjectedFace faces[MOST_FLUX_FACES];
    Mirror mirrors[AXES_3D];
    // Whether the cut has a graded axis. Then these hold v along its two, and where that is 1.
    bool is_graded;
    AxisWave waves[AXES_2D];
    int64_t anchors[AXES_2D];

    size_t bin;
    double complex immittance; // of H on the faces
    double k_squared;          // (k L)², as the cells go to 0
} Radiation;

// The part of I across k, by its components along the grid's axes. In 2-D it lies along z.
typedef struct {
    double complex along[AXES_3D];
} FarField;

static inline double far_intensity(FarField field) {
    double sum = 0;
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        sum += creal(field.along[axis] * conj(field.along[axis]));
    }
    return sum;
}

Mirror radiation_mirror(const Grid *grid, Axis axis);
// The point of an axis's wave at which v is 1.
int64_t radiation_anchor(const Grid *grid, Axis axis, const AxisWave *wave);
// Sets the wave to v, and returns the factor that makes |v|² 1 in the smallest cells.
double radiation_aim(const Grid *grid, Axis axis, AxisWave *wave, double k, int64_t anchor);

// If memory runs out, the pool's `failed` is set.
Radiation radiation_create(const Spectra *spectra, Pool *pool);
// Turns to a frequency. False if the grid carries no wave there.
bool radiation_load(Radiation *radiation, size_t bin);
// Of the sources and their images; 0 behind a mirror.
FarField radiation_towards(const Radiation *radiation, double angle);
// The mean of |I|² over all directions, in the cut or not.
double radiation_mean(const Radiation *radiation);
