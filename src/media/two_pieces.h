// Split flux cuts a box in two. Where a box holds more materials, as at a thin coat or at the foot
// of a particle, the metal or else the densest is one piece, and the others together are the
// second.
#pragma once

#include "media/split_flux.h"
#include "media/subpixel.h"

// Finds the material that is a piece by itself. False if there is a conductor, or if several others
// are not all dielectrics of little loss.
bool two_pieces_first(const Smoother *smoother, const Mixture *mixture, uint32_t *first);

// The piece of one material, as if it filled a box by itself.
SplitMaterial two_pieces_pure(const Smoother *smoother, uint32_t material);

// The piece of all materials but `first`. It has the poles of `adjacent`, which touches the first,
// so that neighbouring boxes share its flux. Its factors give it the ε of layers along the cut.
SplitMaterial two_pieces_rest(const Smoother *smoother, const Mixture *mixture, uint32_t first,
                              uint32_t adjacent);
