// How smooth the fields are along a flux face. Within one medium and away from sources they are
// analytic, so they vary no faster than the wavelength and the distance to the nearest source or
// face of a material allow.
#pragma once

#include "monitors/placement.h"
#include "monitors/quadrature.h"

// Fills one Smoothness, which starts zeroed, for each index of the face's sites along an axis but
// the two ends. It holds for all of the face's sites with that index. False if memory ran out.
bool smoothness_along(const MonitorBuilder *builder, const FluxFace *face, Axis axis,
                      Smoothness *smoothness);
