#include "core/clock.h"
#include "cpu/processor.h"
#include "cpu/workers.h"
#include "textbook.h"

typedef void CellUpdate(Textbook grid, int64_t at);

SHARED_INLINE void update_row(CellUpdate *update, const Textbook *shared, int64_t j,
                              int64_t first) {
    const Textbook grid = *shared;
#pragma omp simd
    for (int64_t at = j * grid.n + first; at < (j + 1) * grid.n - 1; at++) {
        update(grid, at);
    }
}

SIMD_CLONES static void row_hx(const void *grid, int64_t j, int worker) {
    (void)worker;
    update_row(textbook_hx, grid, j, 0);
}

SIMD_CLONES static void row_hy(const void *grid, int64_t j, int worker) {
    (void)worker;
    update_row(textbook_hy, grid, j, 0);
}

SIMD_CLONES static void inner_row_dz(const void *grid, int64_t j, int worker) {
    (void)worker;
    update_row(textbook_dz, grid, j + 1, 1);
}

SIMD_CLONES static void row_ez(const void *grid, int64_t j, int worker) {
    (void)worker;
    update_row(textbook_ez, grid, j, 0);
}

double textbook_on_cpu(Textbook grid, int steps, int threads) {
    const double start = clock_seconds();
    for (int step = 0; step < steps; step++) {
        run_jobs(row_hx, &grid, grid.n - 1, threads);
        run_jobs(row_hy, &grid, grid.n - 1, threads);
        run_jobs(inner_row_dz, &grid, grid.n - 2, threads);
        run_jobs(row_ez, &grid, grid.n - 1, threads);
    }
    return clock_seconds() - start;
}
