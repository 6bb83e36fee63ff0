// One mode of a guide, launched one way with the right profile at every frequency.
#pragma once

#include "sources/currents.h"

Status mode_source_build(Model *model, size_t source, SourceInfo *launch, Report *report);
