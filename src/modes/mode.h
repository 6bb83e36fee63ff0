// A guide's mode at one frequency, and the wave that it makes on the grid.
#pragma once

#include "modes/guide.h"

// It travels along the guide's axis, towards the higher coordinates along the normal. Its fields
// are in that frame, and all have the phase of one place. H_ALONG is the H that goes with E_V along
// u.
typedef struct {
    double complex kappa; // what the grid's differences make of its wave number, times L
    double complex slope; // of kappa over the frequency, in s; the vector solver alone gives it
    double tail;          // the largest field at an open side, as a share of its peak
    double complex *fields[GUIDE_FIELDS];
} Mode;

// A larger `tail` gets a warning.
static const double LONGEST_TAIL = 0.03;

// Gives it zeroed fields, which follow one another. False if memory ran out.
bool mode_allocate(const Guide *guide, Pool *pool, Mode *mode);

// The complex effective index.
double complex mode_index(const Guide *guide, const Mode *mode, double frequency);
double mode_group_index(const Guide *guide, const Mode *mode);
// Of |E|² across the guide, the share along u. In 2-D it is 1 in TE and 0 in TM.
double mode_te_fraction(const Guide *guide, const Mode *mode);

// The area that the sites of a field stand for at right angles to the guide, in units of
// grid_reference_area. It is 0 where there is no site. NULL if memory ran out.
const double *guide_areas(const Guide *guide, GuideField field, Pool *pool);

// The tangential fields at the guide's own sites: E beside the face and H on it, signed along the
// normal. The wave carries 1 W, or 1 W/m, and has the phase 0 on the line.
typedef struct {
    double complex *e[ACROSS_AXES], *h[ACROSS_AXES];
} GuideWave;

// `sign` is that of its travel along the normal. False if memory ran out.
bool mode_wave(const Guide *guide, const Mode *mode, int sign, Pool *pool, GuideWave *wave);
