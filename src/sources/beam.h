// A 2-D Gaussian beam, by its angular spectrum (Goodman, Introduction to Fourier Optics): a sum of
// the grid's own plane waves. It enters through a TF/SF boundary, the launch line, which crosses
// the beam at a right angle.
#pragma once

#include "sources/builder.h"

Status beam_build(SourceBuilder *builder, Report *report);
