// Replaces a sum over a row of sites by a weighted sum over a few of them, where the terms are
// smooth. The few lie nearest to the nodes of the Gauss rule for sums, and their weights make the
// result exact for polynomials.
#pragma once

#include <stdint.h>

// Some sites along one axis, and the length that each stands for, over L.
typedef struct {
    int32_t *indices; // rising
    double *widths;
    int64_t count;
} SiteRow;

// What bounds the variation of the fields around a site, in cells.
typedef struct {
    double clearance;   // to the nearest source or face of a material; 0 if one is too near
    double wave_number; // the largest |k| in the medium there
} Smoothness;

// The terms are products of two fields, or of a field and a plane wave. `all` has adjacent indices
// and one Smoothness for each, and `few` has room for as many. Its two ends are always kept.
void quadrature_choose(SiteRow all, const Smoothness *smoothness, SiteRow *few);
