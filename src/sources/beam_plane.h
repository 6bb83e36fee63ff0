// A beam that leaves the plane of the grid through its position, at any slant to it. In 2-D that
// plane is a line along x or y.
#pragma once

#include "sources/builder.h"

Status beam_plane_build(SourceBuilder *builder, Report *report);
