#include "cpu/loops.h"

#include "cpu/simd_dft.h"
#include "cpu/simd_plane_rows.h"
#include "cpu/simd_poles.h"
#include "cpu/simd_volume_rows.h"

const CpuLoops portable_loops = {{advance_plane_row, advance_graded_plane_row},
                                 {advance_volume_row, advance_graded_volume_row},
                                 advance_pole_group,
                                 accumulate_block};

const CpuLoops *cpu_loops(int vector_bytes) {
    const int most = vector_bytes > 0 ? vector_bytes : INT32_MAX;
#ifdef __x86_64__
    if (most >= 32 && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
        __builtin_cpu_supports("bmi2")) {
        return most >= 64 && __builtin_cpu_supports("avx512f") ? &avx512_loops : &avx2_loops;
    }
#endif
    (void)most;
    return &portable_loops;
}
