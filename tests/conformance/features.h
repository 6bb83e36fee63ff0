// How the sparse parts of a random problem find their sites.
#pragma once

#include "conformance/trial.h"

Site pick_site(Trial *trial);

// One flag for each site.
bool *new_claims(Trial *trial);
// Takes up to `most` free sites, from `site` towards +x, and says how many it got.
int32_t claim(const Lattice *lattice, bool *claims, Site site, int64_t most);
