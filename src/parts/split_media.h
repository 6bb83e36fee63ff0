// The leader's media in a split run. It has no arrays of coefficients, but only lists that grow
// with the area of the faces: enough for sources, monitors and checkpoints.
#pragma once

#include "parts/parts.h"
#include "parts/window_painting.h"

// As media_build, for parts whose painter is paint_window. The split must outlive the media.
Status split_media_build(Parts *parts, const Split *split, Media *media, double absorber_index,
                         Pool *pool, Geometry *geometry, Report *report);
