// The polygon that a boundary, a box or a path of a GDSII file covers.
#pragma once

#include "scenario/gds.h"
#include "scenario/loops.h"

// Replaces `outline` by it, in the cell's coordinates. A path with an absolute width needs the
// cell's magnification. False if memory ran out.
bool gds_outline(const GdsLibrary *library, const GdsElement *element, double magnification,
                 PlanePoints *outline);
