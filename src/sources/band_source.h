// The currents of a band diagram: a few at scattered sites, with scattered phases, so that every
// mode rings.
#pragma once

#include "sources/builder.h"

Status band_source_build(SourceBuilder *builder, Report *report);

// A site that carries a field, which the number alone decides. Along an open axis it lies in the
// densest material. In a hexagonal lattice, its twin lies within the period too.
Site band_site(const Media *media, uint32_t number);
// The same place in the domain's other primitive cell.
Site band_twin(const Grid *grid, Site site);
// By how much a mode's field there leads, in radians.
double band_twin_lead(const Grid *grid, const BlochPhase *wave);
