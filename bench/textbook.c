// Times the yardstick on a standing wave, whose later values are known exactly.
#include "textbook.h"

#include <omp.h>

#include "core/constants.h"
#include "core/pool.h"

// Steps times rows: a few tenths of a second on the large grid.
enum { GPU_ROW_UPDATES = 200 * 8192, CPU_ROW_UPDATES = 8 * 8192 };
static const double TOLERANCE = 1e-3;

// Ez = sin(k i) sin(k j), with about ten cells a wavelength.
static double *mode_profile(int64_t n, double *wave_number, Pool *pool) {
    *wave_number = PI * floor((double)n / 5) / (double)(n - 1);
    double *profile = pool_allocate(pool, (size_t)n, sizeof *profile);
    for (int64_t i = 1; profile && i < n - 1; i++) {
        profile[i] = sin(*wave_number * (double)i);
    }
    return profile;
}

// With H = 0 half a step before the start, Ez swings as cos(ω (t + 1/2)) / cos(ω / 2), where
// sin(ω / 2) = courant √(2 / ε) sin(k / 2).
static bool matches_closed_form(Textbook grid, const double *profile, double wave_number,
                                int steps) {
    const double omega =
        2 * asin(TEXTBOOK_COURANT * sqrt(2 / (double)TEXTBOOK_EPSILON) * sin(wave_number / 2));
    const double swing = cos(omega * (steps + 0.5)) / cos(omega / 2);
    bool matches = true;
    for (int64_t j = 0; j < grid.n; j++) {
        for (int64_t i = 0; i < grid.n; i++) {
            matches &= fabs(grid.ez[j * grid.n + i] - swing * profile[i] * profile[j]) < TOLERANCE;
        }
    }
    return matches;
}

static void start_wave(Textbook grid, const double *profile) {
#pragma omp parallel for
    for (int64_t j = 0; j < grid.n; j++) {
        for (int64_t i = 0, at = j * grid.n; i < grid.n; i++, at++) {
            grid.hx[at] = grid.hy[at] = 0; // faults the pages in before the clock starts
            grid.ez[at] = (Real)(profile[i] * profile[j]);
            grid.dz[at] = TEXTBOOK_EPSILON * grid.ez[at];
        }
    }
}

Status textbook_rate(int64_t n, bool gpu, double *rate, Report *report) {
    const int steps = (int)((gpu ? GPU_ROW_UPDATES : CPU_ROW_UPDATES) / n);
    Pool pool = {0};
    const size_t count = (size_t)(n * n);
    double wave_number;
    *rate = NAN;
    const double *profile = mode_profile(n, &wave_number, &pool);
    const Textbook grid = {
        n, pool_allocate(&pool, count, sizeof(Real)), pool_allocate(&pool, count, sizeof(Real)),
        pool_allocate(&pool, count, sizeof(Real)), pool_allocate(&pool, count, sizeof(Real))};
    if (!pool.failed) {
        start_wave(grid, profile);
        const double seconds = gpu ? textbook_on_gpu(grid, steps)
                                   : textbook_on_cpu(grid, steps, omp_get_max_threads());
        if (matches_closed_form(grid, profile, wave_number, steps)) {
            *rate = (double)count * steps / seconds;
        }
    }
    pool_free(&pool);
    return isnan(*rate) ? report_failure(report, "the textbook kernels gave a wrong result")
                        : STATUS_OK;
}
