// A Gaussian beam, by its angular spectrum (Goodman, Introduction to Fourier Optics): a sum of the
// grid's own plane waves. It enters through a TF/SF boundary: a plane of the grid (beam_plane.h),
// or in 2-D a line that crosses it at a right angle (beam_line.h).
#pragma once

#include "sources/builder.h"

Status beam_build(SourceBuilder *builder, Report *report);

// The power, in W (2-D: W/m), that a beam of amplitude 1 V/m carries away from where it is
// launched, as a flux monitor counts it. It is that of the whole beam, even if the domain's edge
// cuts it. The beam must have been built without an error.
double beam_power(const Media *media, const Source *source, double frequency);

// The way, in metres, from `position` to one end of the launch line, or to a corner of the launch
// plane, where they are as wide as the waist.
void beam_half_span(const Source *source, double half[AXES_3D]);

// About how many terms the currents of a beam have, from the grid alone. Those of a 2-D beam count
// as none.
double beam_term_estimate(const Grid *grid, const Source *source, const Excitation *excitation);
