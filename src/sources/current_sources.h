// Point and line currents. Each is spread over the sites around its exact position by the transpose
// of the interpolation that probes use, as in Meep (Oskooi and others, Computer Physics
// Communications 181, 687, 2010).
#pragma once

#include "sources/builder.h"

// Refuses a source in a perfect conductor, and warns of one in another metal.
Status current_source_build(const SourceBuilder *builder, Report *report);
