#include "cpu/loops.h"

#ifdef __x86_64__
#define SIMD_AVX2
#include "cpu/simd_dft.h"
#include "cpu/simd_plane_rows.h"
#include "cpu/simd_poles.h"
#include "cpu/simd_volume_rows.h"

const CpuLoops avx2_loops = {{advance_plane_row, advance_graded_plane_row},
                             {advance_volume_row, advance_graded_volume_row},
                             advance_pole_group,
                             accumulate_block};
#endif
