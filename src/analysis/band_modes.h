// The modes at one point of a band diagram, each as often as it is degenerate.
#pragma once

#include "analysis/ringdown.h"
#include "sim/record.h"

// From 0 Hz up to `top`, by rising frequency. False if memory ran out.
bool band_modes_find(const Record *record, size_t point, double top, Resonances *modes);
