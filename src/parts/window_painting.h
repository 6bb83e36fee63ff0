// What a part does to paint its own window. It reads no file: the leader sends all that painting
// needs.
#pragma once

#include "media/media.h"
#include "parts/coefficient_rows.h"
#include "parts/subdomain.h"

typedef struct {
    Scenario scenario; // only its domain, run, materials and shapes
    Grid grid;
    Band band;
    double frequency, absorber_index;
    Box owned; // in the stepped lattice
    int halo;
    bool wants_terms; // of the coupled sites, for the vector mode solver
} PaintOrder;

// Of a coupled site, what the leader needs.
typedef struct {
    Site site;
    uint32_t state_count, first_flux, flux_count;
    DiagonalSite diagonal;
    uint32_t first_term, field_terms, exchange_terms;
} SiteSummary;

// A CouplingTerm whose site may be another part's.
typedef struct {
    Site site;
    uint32_t element; // of that site's state
    Real weight;
} TermSummary;

// Of the cells that the part owns, counted from the first of them.
typedef struct {
    CoefficientRows rows[COEFFICIENT_KINDS][SLOTS_3D];
    Problem poles; // only the runs and their tables
    const SiteSummary *sites;
    const Flux *fluxes;
    const TermSummary *terms;
    const ShapeFindings *findings;
    size_t site_count, flux_count, term_count, shape_count;
} MediaSummary;

BundleArrays paint_order_arrays, media_summary_arrays;

// Takes a bundled PaintOrder, and replies with a bundled MediaSummary.
PartPainter paint_window;
