// The probes of a band diagram: a few for each of its wave vectors, at the same sites for all.
#pragma once

#include "monitors/monitors.h"

enum { BAND_PROBES = 5 };

// For each wave vector. In a hexagonal lattice a probe also has both parts of the field at its
// twin.
static inline size_t band_probe_sites(const Scenario *scenario) {
    return (size_t)BAND_PROBES * (scenario->band_path.is_hexagonal ? 3 : 1);
}

// They are the only probe sites. Sets the pool's `failed` if memory runs out.
void band_probes_add(const Media *media, const BlochWaves *waves, Pool *pool, Monitors *monitors);
// Writes one value for each row of the traces, in arbitrary units.
void band_probe_read(const Media *media, const BlochWaves *waves, const Traces *traces, size_t wave,
                     size_t probe, double *values);
