// Reads the terms of the grid's coupled sites into a cross-section, through periods and mirror
// planes.
#pragma once

#include "modes/cross_section.h"

// Sets its `couplings` and `links`, and adds the unknowns of exchanged flux. False if memory ran
// out.
bool coupling_links_add(CrossSection *section, Pool *pool);
