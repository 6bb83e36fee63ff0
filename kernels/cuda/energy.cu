// The energy, in the order that common/state.h fixes, and the running mean of f².
#include "cuda/launchers.cuh"

namespace {

static_assert(ENERGY_LANES == WARP_LANES, "a warp sums a row");

__global__ void sum_rows(const __grid_constant__ Subject subject, Box box, double *rows) {
    const int64_t row = flat_index() / WARP_LANES, lane = threadIdx.x % WARP_LANES;
    if (row >= box_extent(&box, AXIS_Y)) {
        return;
    }
    const int64_t first = cell_index(&subject.problem, box.from[AXIS_X], box.from[AXIS_Y] + row);
    double sum = 0;
#pragma unroll 4
    for (int64_t c = lane; c < box_extent(&box, AXIS_X); c += WARP_LANES) {
        sum += cell_energy(&subject.problem, &subject.state, first + c);
    }
    for (int half = WARP_LANES / 2; half > 0; half /= 2) {
        sum += __shfl_down_sync(WHOLE_WARP, sum, half);
    }
    if (lane == 0) {
        rows[row] = sum;
    }
}

__global__ void gather_average(const __grid_constant__ Subject subject, Phase phase, Real weight,
                               Real *average) {
    const int64_t *count = subject.problem.lattice.count;
    for_my_cells(count[AXIS_X], count[AXIS_Y], [&](int64_t i, int64_t j) {
        const int64_t at = cell_index(&subject.problem, i, j);
        average[at] =
            next_average(&subject.problem, &subject.state, phase, at, average[at], weight);
    });
}

} // namespace

void launch_row_energies(Device &device, const Subject &subject, Box box, double *rows) {
    device.launch(sum_rows, flat_blocks(box_extent(&box, AXIS_Y) * WARP_LANES), FLAT_THREADS,
                  subject, box, rows);
}

void launch_average(Device &device, const Subject &subject, Phase phase, Real weight,
                    Real *average) {
    const int64_t *count = subject.problem.lattice.count;
    device.launch(gather_average, cell_blocks(count[AXIS_X], count[AXIS_Y]), cell_threads(),
                  subject, phase, weight, average);
}
