// Mixes the two materials of `design` shapes, site by site. A design is first painted as a box of a
// placeholder material, whose share of each site its pattern then divides.
#pragma once

#include "media/mixing.h"

// A geometry with placeholders, for painting alone. It points into itself, so it must not be moved.
typedef struct {
    const Geometry *given;
    Geometry geometry;
    Scenario scenario; // material_count + k of the given one stands for pattern k
    const size_t *patterns;
} DesignGeometry;

// False if memory ran out.
bool design_geometry_create(const Geometry *given, Pool *pool, DesignGeometry *designs);

// Whether it holds any placeholder.
bool mixture_has_design(const DesignGeometry *designs, const Mixture *mixture);
// The same without placeholders.
Mixture design_mixture(const DesignGeometry *designs, const Mixture *painted, Site site);

// The cell in which a site samples a pattern.
DesignCell design_cell(const Grid *grid, const Shape *pattern, Site site);
// All the sites of a slot that a pattern can reach. Along a periodic axis they may wrap.
Box design_sites(const Grid *grid, const Shape *pattern, Slot slot);

// How a site's stepped ε depends on what it samples of one pattern.
typedef struct {
    double complex by_fill, by_normal_squared;
} EpsilonSlopes;

// One site, ready for design_slopes at any frequency.
typedef struct {
    Mixture mixture;      // as it is stepped
    uint32_t from, to;    // the materials of the densities 0 and 1
    double share;         // of the site that the design takes; 0 if none
    double normal_weight; // the derivative of the mixture's n² by the sample's
} DesignSite;

DesignSite design_site(const DesignGeometry *designs, const Mixture *painted, Site site,
                       size_t pattern);
// `epsilons` are the materials' stepped ones.
EpsilonSlopes design_slopes(const DesignSite *site, const double complex *epsilons);

bool region_has_design(const Geometry *geometry, const Region *region);
