// Finds the endless flat layers, or the wall, that a plane wave falls on.
#pragma once

#include "sources/plane_wave.h"
#include "sources/tfsf.h"

// Whether the wave comes from an open side along this axis, and meets layers that reach across the
// whole domain, or a lone wall. If so it sets the wave's stack and medium, and a box that comes
// within `margin` cells of that wall then stands on it.
bool stack_find(const Media *media, Axis normal, int64_t margin, PlaneWave *wave);

// The pairs that lie in something else than the layers, across `normal`, at the wave's medium.
typedef struct {
    size_t count;
    Site first; // a cell of the first, if there is any
} Strays;

Strays stack_strays(const PlaneWave *wave, Axis normal, const TfsfPairs *pairs);
