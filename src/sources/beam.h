// A 2-D Gaussian beam, by its angular spectrum (Goodman, Introduction to Fourier Optics): a sum of
// the grid's own plane waves. It enters through a TF/SF boundary, the launch line, which crosses
// the beam at a right angle.
#pragma once

#include "sources/builder.h"

Status beam_build(SourceBuilder *builder, Report *report);

// The power, in W (2-D: W/m), that a beam of amplitude 1 V/m carries away from where it is
// launched, as a flux monitor counts it. It is that of the whole beam, even if the domain's edge
// cuts it. The beam must have been built without an error.
double beam_power(const Media *media, const Source *source, double frequency);
