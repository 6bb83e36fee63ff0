// Tests whether the sources are their own mirror image in the domain's middle.
#pragma once

#include "sources/sources.h"

// Each is the first such source, or NULL.
typedef struct {
    const Source *lone;                  // has no mirror image
    const Source *needs_pec, *needs_pmc; // has one in only that kind of plane
    // A 3-D mode's parity is known only once it is solved. This is a guess, if there is such a
    // mode.
    Symmetry likely;
} SourceSymmetry;

// From the sources as they are described, before any is built.
SourceSymmetry sources_symmetry(const Scenario *scenario, const Grid *grid, Axis axis);

// From the currents that were built for the whole grid, and one of the part's planes. A source may
// look symmetric and yet not be so: a mode of two uncoupled guides, or a point that takes one side
// of a face. `found` gets such a source, or NULL. False if memory ran out.
bool currents_find_asymmetry(const Media *media, Sources *sources, const Problem *whole, Axis axis,
                             const Source **found);
