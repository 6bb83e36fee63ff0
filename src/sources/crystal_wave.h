// Which plane waves a crystal allows. One that starts in it must go along an axis, with E along
// another, and so meet one ε. Layers must not mix the two polarisations.
#pragma once

#include "sources/plane_wave.h"

// Refuses any other wave. `ignored_slots` is NULL, or receives those of a UniformMedium.
Status crystal_wave_check(const SourceBuilder *builder, const PlaneWave *wave,
                          unsigned *ignored_slots, Report *report);
