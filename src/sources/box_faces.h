// The TF/SF pairs on the faces of a plane wave's box, and what they lie in.
#pragma once

#include "sources/plane_wave.h"
#include "sources/tfsf.h"

// Appends them. False if memory ran out.
bool box_faces_list(const Grid *grid, const PlaneWave *wave, TfsfPairs *pairs);
// Refuses faces that lie in anything but the wave's medium, and names the shape.
Status box_faces_check(const SourceBuilder *builder, const PlaneWave *wave, const TfsfPairs *pairs,
                       Report *report);
