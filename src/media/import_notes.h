// Says what was changed in reading a mesh or voxels, or in turning an image.
#pragma once

#include "core/report.h"
#include "scenario/shape.h"

void import_notes(const Shape *shape, Report *report);
