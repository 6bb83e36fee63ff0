// The yardstick: FDTD as textbooks print it, with one pass over memory for each of Hx, Hy, Dz and
// Ez. It solves the easiest case, a uniform medium between metal walls, with no PML.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "core/real.h"
#include "core/report.h"

// The walls are the first and the last row and column of n x n cells.
typedef struct {
    int64_t n;
    Real *hx, *hy, *dz, *ez;
} Textbook;

#define TEXTBOOK_COURANT ((Real)0.5)
#define TEXTBOOK_EPSILON ((Real)1.3)

SHARED_INLINE void textbook_hx(Textbook grid, int64_t at) {
    grid.hx[at] -= TEXTBOOK_COURANT * (grid.ez[at + grid.n] - grid.ez[at]);
}

SHARED_INLINE void textbook_hy(Textbook grid, int64_t at) {
    grid.hy[at] += TEXTBOOK_COURANT * (grid.ez[at + 1] - grid.ez[at]);
}

SHARED_INLINE void textbook_dz(Textbook grid, int64_t at) {
    grid.dz[at] +=
        TEXTBOOK_COURANT * (grid.hy[at] - grid.hy[at - 1] - grid.hx[at] + grid.hx[at - grid.n]);
}

SHARED_INLINE void textbook_ez(Textbook grid, int64_t at) {
    grid.ez[at] = grid.dz[at] * (1 / TEXTBOOK_EPSILON);
}

// These take `steps` steps of a grid in the host's memory, and return the seconds that the steps
// took, or NAN if the device failed.
double textbook_on_cpu(Textbook grid, int steps, int threads);
double textbook_on_gpu(Textbook host, int steps);

// Bytes read and written per second by a large copy within the GPU's memory, or NAN.
double gpu_copy_bandwidth(void);

// Cell updates per second. Fails unless the result matches the closed form.
Status textbook_rate(int64_t n, bool gpu, double *rate, Report *report);
