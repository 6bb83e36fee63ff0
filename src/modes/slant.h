// Guides that cross their line or rectangle at a slant. Their modes are solved at right angles to
// their own axis, on the same sites with narrower widths.
#pragma once

#include "modes/guide.h"

// Sets the slant of one span, if most of the faces that the cross-section cuts share it.
Status slant_find(Guide *guide, Report *report);
// Warns if most of those faces end or turn within a cell.
Status slant_check_straight(const Guide *guide, Report *report);

// Gives a slanted guide its `mixtures`: the materials at its electric sites, as they are mixed at
// right angles to it. One is empty where the grid's own coefficients hold. False if memory ran out.
bool slant_mix(Guide *guide, Pool *pool);
// The relative ε of such a mixture for a slot's field.
double complex slant_epsilon(const Media *media, const Mixture *mixture, Slot slot,
                             double frequency);
