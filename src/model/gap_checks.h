// Whether lumped elements can sit where they were put.
#pragma once

#include "media/media.h"

// Refuses a gap that metal shorts, or that has a loose end. Says where the grid has moved one.
Status gaps_check(const Media *media, Report *report);

// `lone` gets NULL, or an element without a mirror image across the axis. False if memory ran out.
bool gaps_find_asymmetry(const Geometry *geometry, Axis axis, const LumpedElement **lone);
