// Reads the built media back at single sites, exactly as the kernels step them.
#pragma once

#include <complex.h>

#include "media/media.h"

// The coefficients of problem.h at a site within the walls.
double media_inverse_material(const Media *media, Site site);
// m g of core/problem.h
double media_loss(const Media *media, Site site);
// NULL if it has no poles.
const Medium *media_poles(const Media *media, Site site);

// The relative ε of an electric site, or μ of a magnetic one, at a frequency in Hz, absorber
// included: curl H = -i Ω ε0 ε E with Ω = (2 / dt) sin(ω dt / 2). The site wraps around periodic
// sides. In a perfect conductor or past a wall, the result is INFINITY.
double complex media_response(const Media *media, Site site, double frequency);
// The m of grid/tangential.h: Ω L ε0 ε in siemens, or Ω L μ0 μ in ohms. The product of the two is
// (k L)², with k the wave number as the cells go to 0.
double complex media_immittance(const Media *media, Site site, double frequency);

// All that decides a site's response, through walls and periods.
typedef struct {
    double wall; // its wall_factor
    double inverse_material, loss;
    const Medium *poles;
    bool is_coupled; // the others are then those of its DiagonalSite
} SiteCoefficients;

SiteCoefficients media_coefficients(const Media *media, Site site);

// Whether the site's field depends on the fluxes of its neighbours too.
bool media_is_coupled(const Media *media, Site site);
// For a site within the walls: NULL, or the one that is stepped for it.
const CoupledSite *media_coupled_site(const Media *media, Site site);
// The sum over time of what drives a flux, over its u.
double complex media_flux_response(const Media *media, const Flux *flux, double frequency);
