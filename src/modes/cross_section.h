// The unknowns of the vector mode solver, and how the grid's coupled sites join them.
#pragma once

#include "modes/mode.h"

enum { NO_UNKNOWN = -1, ELECTRIC_FIELDS = E_ALONG + 1 };

// One term of a coupled site (core/problem.h).
typedef struct {
    GuideField field; // of the site whose flux it takes
    GuidePlace place;
    int halves; // of a cell: how far along the normal that site lies
    double weight;
    const Flux *flux;
} CouplingLink;

typedef struct {
    size_t first_link, field_links, exchange_links;
    int32_t exchange; // the unknown for the flux that has passed between its materials
    double inverse;   // 1/ε that its fluxes' `drive` takes for granted
} SiteCoupling;

// The arrays have one element for each of the guide's.
typedef struct {
    const Guide *guide;
    // Across the guide: the number of the site's D. Along it: 0 if the site has a field.
    int32_t *unknowns[ELECTRIC_FIELDS];
    const SiteCoupling **couplings[ELECTRIC_FIELDS]; // NULL for most sites
    const CouplingLink *links;
    size_t unknown_count;
    const double *areas[ACROSS_AXES];
    const double *widths[ACROSS_AXES][2]; // on the nodes and between them; from index -1 on
} CrossSection;

// Where conductors divide the rectangle, it takes the part nearest to the middle. False if memory
// ran out.
bool cross_section_build(const Guide *guide, Pool *pool, CrossSection *section);

// The site's element if it has a field, and else -1.
int64_t cross_section_find(const CrossSection *section, GuideField field, GuidePlace place);
// Of any index of a site.
double cross_section_width(const CrossSection *section, Across across, bool staggered,
                           int64_t index);

// Both are ε μ. Modes below the cladding's leak away; it is 0 in a closed guide. None lies much
// above the ceiling.
double cross_section_cladding(const CrossSection *section, double frequency);
double cross_section_ceiling(const CrossSection *section, double frequency);
// As in Mode, for E across the guide, which falls by `decay` nepers in a length of L.
double cross_section_tail(const CrossSection *section, double complex *const e[ACROSS_AXES],
                          double decay);
