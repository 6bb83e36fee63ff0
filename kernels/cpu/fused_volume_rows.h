// Half a step of a volume's row in one loop, for AVX-512 in single precision. Masks stand in for
// the cuts at the layers and the ends, which cost a short row more than its arithmetic.
#pragma once

#include "cpu/volume_rows.h"

typedef void VolumeRowStep(const VolumeRows *rows, Phase phase, const RowStretch *stretch);

// volume_row_advance itself on other processors, and in double precision.
VolumeRowStep *fastest_volume_row_step(void);
