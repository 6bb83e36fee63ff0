// The energy, as core/energy_sum.h sums it, and the running mean of f².
#include "cuda/launchers.cuh"

namespace {

static_assert(ENERGY_GROUP == ENERGY_DIGITS && WARP_LANES % ENERGY_GROUP == 0,
              "each lane of a group holds one digit");

// This lane's digit of the groups of a row that it is in.
template <bool GRADED>
__device__ __forceinline__ uint64_t sum_row(const FieldView &view, CellIndex place, int64_t end) {
    const int64_t past_warp = end + my_lane();
    uint64_t digit = 0;
#pragma unroll 4
    for (place.at[AXIS_X] += my_lane(); place.at[AXIS_X] < past_warp;
         place.at[AXIS_X] += WARP_LANES) {
        double sum = place.at[AXIS_X] < end ? weighted_energy(&view, place, GRADED) : 0;
        for (int half = ENERGY_GROUP / 2; half > 0; half /= 2) {
            sum += __shfl_xor_sync(WHOLE_WARP, sum, half);
        }
        digit += energy_term_digit(energy_term(sum), my_lane() % ENERGY_DIGITS);
    }
    return digit;
}

// A warp takes a row at a time. Integers add up alike in any order.
__global__ void sum_energy(const __grid_constant__ JobRows<EnergyJob> runs) {
    const Box &box = runs.mine().box;
    const FieldView &view = *runs.mine().view;
    const int64_t warps = (int64_t)gridDim.x * blockDim.x / WARP_LANES;
    unsigned long long digit = 0;
    for (int64_t row = flat_index() / WARP_LANES; row < box_row_count(&box); row += warps) {
        const CellIndex place = box_row_place(&box, row);
        digit += problem_is_graded(&view.problem) ? sum_row<true>(view, place, box.to[AXIS_X])
                                                  : sum_row<false>(view, place, box.to[AXIS_X]);
    }
    if (digit != 0) {
        auto *digits = reinterpret_cast<unsigned long long *>(runs.mine().sum->digits);
        atomicAdd(digits + my_lane() % ENERGY_DIGITS, digit);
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

void launch_energies(CudaDevice &device, const EnergyJob *jobs, size_t count) {
    launch_jobs(device, sum_energy, FLAT_THREADS, jobs, count);
}

void launch_average(CudaDevice &device, const FieldView &view, Phase phase, Real weight,
                    Real *average) {
    const Lattice &lattice = view.problem.lattice;
    device.launch(gather_average, cell_blocks(lattice.count[AXIS_X], lattice_rows(&lattice)),
                  cell_threads(), view, phase, weight, average);
}
