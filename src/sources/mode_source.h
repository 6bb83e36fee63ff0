// An eigenmode source: a TF/SF boundary across a guide, whose incident wave is one of the guide's
// modes, with the right profile at every frequency.
#pragma once

#include "sources/builder.h"

Status mode_source_build(SourceBuilder *builder, Report *report);
