// The energy, in the order that cell/state.h fixes, and the running mean of f².
#include "cuda/launchers.cuh"

namespace {

static_assert(ENERGY_LANES == (int)WARP_LANES, "a warp sums a row");

// Of every WARP_LANESth cell of a row, from `place` to before column `end`.
template <bool GRADED>
__device__ __forceinline__ double sum_lane(const FieldView &view, CellIndex place, int64_t end) {
    double sum = 0;
#pragma unroll 4
    for (; place.at[AXIS_X] < end; place.at[AXIS_X] += WARP_LANES) {
        sum += weighted_energy(&view, place, GRADED);
    }
    return sum;
}

__global__ void sum_rows(const __grid_constant__ JobRows<EnergyJob> runs) {
    const Box &box = runs.mine().box;
    const int64_t row = flat_index() / WARP_LANES, lane = threadIdx.x % WARP_LANES;
    if (row >= box_row_count(&box)) {
        return;
    }
    const FieldView &view = *runs.mine().view;
    CellIndex place = box_row_place(&box, row);
    place.at[AXIS_X] += lane;
    double sum = problem_is_graded(&view.problem) ? sum_lane<true>(view, place, box.to[AXIS_X])
                                                  : sum_lane<false>(view, place, box.to[AXIS_X]);
    for (int half = WARP_LANES / 2; half > 0; half /= 2) {
        sum += __shfl_down_sync(WHOLE_WARP, sum, half);
    }
    if (lane == 0) {
        runs.mine().rows[row] = sum;
    }
}

__global__ void gather_average(const __grid_constant__ FieldView view, Phase phase, Real weight,
                               Real *average) {
    const Lattice &lattice = view.problem.lattice;
    for_my_cells(lattice.count[AXIS_X], lattice_rows(&lattice), [&](int64_t i, int64_t j) {
        const int64_t at = cell_index(&view.problem, i, j);
        average[at] = next_average(&view.problem, &view.state, phase, at, average[at], weight);
    });
}

} // namespace

void launch_row_energies(CudaDevice &device, const EnergyJob *jobs, size_t count) {
    launch_jobs(device, sum_rows, FLAT_THREADS, jobs, count);
}

void launch_average(CudaDevice &device, const FieldView &view, Phase phase, Real weight,
                    Real *average) {
    const Lattice &lattice = view.problem.lattice;
    device.launch(gather_average, cell_blocks(lattice.count[AXIS_X], lattice_rows(&lattice)),
                  cell_threads(), view, phase, weight, average);
}
