// A 2-D beam that leaves a line at right angles to it, whatever its angle to the grid.
#pragma once

#include "sources/builder.h"

Status beam_line_build(SourceBuilder *builder, Report *report);
// As beam_power.
double beam_line_power(const Media *media, const Source *source, double frequency);
