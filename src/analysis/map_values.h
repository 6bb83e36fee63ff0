// Interpolates a field monitor's DFT sums from the Yee sites to the points of its maps.
#pragma once

#include "analysis/spectra.h"

// Writes a slot's phasors as [frequency][z][y][x], into an array of `disk`. False if memory ran
// out.
bool map_values_fill(const Spectra *spectra, Slot slot, double complex *values, DiskPool *disk);
