// Point and line sources: physical currents, spread over the sites around their exact position.
#pragma once

#include "sources/currents.h"

// Refuses a source in a perfect conductor, and warns of one in another metal.
Status wire_build(Model *model, size_t source, Report *report);
