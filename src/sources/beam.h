// A Gaussian beam: a sum of the lattice's own plane waves, launched from a slanted line.
#pragma once

#include "sources/currents.h"

Status beam_build(Model *model, size_t source, SourceInfo *launch, Report *report);
