// Subpixel smoothing (Farjadpour and others, Optics Letters 31, 2972, 2006), with only the diagonal
// of its tensor: the fill fractions and the faces' normal in the box around one site. mixing.h
// turns them into coefficients. At slanted faces, corner.h replaces them where it can.
#pragma once

#include "geometry/scanner.h"

// Where a box holds more materials, those with the smallest fills are left out.
enum { MOST_MIXED_MATERIALS = 8 };

typedef struct {
    uint32_t material;
    float fill;
} MixturePart;

// The materials other than conductors. Their fills add up to 1, unless there are none.
typedef struct {
    MixturePart parts[MOST_MIXED_MATERIALS];
    uint32_t count;
    float normal_squared; // n²: the mean square of the faces' normal, along the site's field
    // The fraction in conductors. In 3-D: of E's edge, and of H's face. In TM: of Ez's point, and
    // of the line between two of those for H. In TE: of E's edge, and of Hz's cell.
    float pec_fraction;
} Mixture;

// One thread's working memory. It starts zeroed, but for the scanner's geometry and the frequency.
typedef struct {
    BoxScanner scanner;
    double frequency; // Hz: the main one
    // Of the last mixture: a material was left out; a metal has a slanted face.
    bool crowded, slanted_metal;
} Smoother;

// The region has no solids, or is the site's box. In the second case the scanner is left with their
// shares. False if memory ran out.
bool subpixel_mixture(Smoother *smoother, const Region *region, Site site, Mixture *mixture);
// Of any box, which the region has. It is that of an electric site, with no conductor in it.
bool subpixel_box_mixture(Smoother *smoother, const Region *region, Axis field, Mixture *mixture);

// Changes the fill of a material. Once all changes are made, the mixture must be normalised.
void mixture_add(Mixture *mixture, uint32_t material, double fill);
void mixture_normalise(Mixture *mixture);
// The same, with each crystal's place in the scenario changed for that of one of its axes.
Mixture mixture_along(const Material *materials, Mixture mixture, Axis axis);
