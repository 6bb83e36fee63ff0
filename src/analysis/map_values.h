// Interpolates a field monitor's DFT sums from the Yee sites to the points of its maps.
#pragma once

#include "analysis/spectra.h"

// Writes a slot's phasors as [frequency][z][y][x], into an array of `disk`. `sums` are laid out as
// those of its DFT region. False if memory ran out.
bool map_values_fill(const Spectra *spectra, Slot slot, const Phasor *sums, double complex *values,
                     DiskPool *disk);
// Its transpose, which adds to the `by_sums` of the region.
bool map_values_transpose(const Spectra *spectra, Slot slot, const double complex *by_values,
                          double complex *by_sums);
// Adds the mean of a density on an electric slot's sites, which is even about walls, to the points.
bool map_values_add_density(const Spectra *spectra, Slot slot, const double *density,
                            double *values);
