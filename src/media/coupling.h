// Lowers the corners that slanted faces cut to the problem's coupled sites.
#pragma once

#include "media/corner_search.h"
#include "media/media.h"

// Needs the painted coefficients and poles of `media`, whose arrays these are. Those of the coupled
// sites move to its `diagonals`. False if memory ran out.
bool coupling_build(const CornerSearch *search, double absorber_index,
                    Real *const inverse_material[SLOTS_3D], Real *const conductance[SLOTS_3D],
                    Pool *pool, Media *media);
