// The tuned path of a volume: H and E in one pass over memory, from one copy of the state to the
// other. A block marches up through a brick. In each plane it works out the new H, also on the row
// and the column before the brick, shares that, and then works out the new E.
#include "cuda/march_cells.cuh"

namespace {

// A warp holds a row of the brick and a quad on either side. The first warp holds the row before.
static_assert(BRICK_WIDTH == QUAD * (WARP_LANES - 2));
constexpr int MARCH_THREADS = WARP_LANES * (BRICK_HEIGHT + 1);
constexpr int MARCH_BLOCKS = 2 / REAL_WORDS; // a multiprocessor

template <MarchKind KIND>
__device__ __forceinline__ Cells<KIND> cells_at(const MarchPass &pass, int64_t i, int64_t j) {
    const Lattice *lattice = &pass.problem.lattice;
    Cells<KIND> cells = {pass};
    cells.exists = cells.WRAPS || (i >= 0 && i < lattice->count[AXIS_X]);
    UNROLLED_FOR(c, QUAD) {
        cells.column[c] = (int32_t)(cells.WRAPS    ? lattice_wrap(lattice, AXIS_X, i + c)
                                    : cells.exists ? i
                                                   : 0);
        cells.in_x_layers |= cells.exists && i + c < lattice->count[AXIS_X] &&
                             cells.in_layers(AXIS_X, (int32_t)i + c);
    }
    cells.row[AXIS_Y] = j < lattice->count[AXIS_Y] ? (int32_t)lattice_wrap(lattice, AXIS_Y, j) : -1;
    return cells;
}

// The layers' loads come late in a plane's work, so they are asked for at its start.
template <MarchKind KIND>
__device__ __forceinline__ void prefetch_psi(const Cells<KIND> &cells) {
    const MarchPass &pass = cells.pass;
    UNROLLED_FOR(axis, VOLUME_AXES) {
        if (axis == AXIS_X ? cells.in_x_layers : cells.in_layers((Axis)axis, cells.row[axis])) {
            const int64_t column = axis == AXIS_X
                                       ? layer_depth(&pass.problem.stretch[AXIS_X], cells.column[0])
                                       : cells.column[0];
            const int64_t at = cells.psi_row((Axis)axis) + index_max(column, 0);
            UNROLLED_FOR(k, 2 * PHASE_COUNT) {
                prefetch(state_psi(&pass.in, (Axis)axis, (Phase)(k / 2)) + at +
                         k % 2 * pass.psi_length[axis]);
            }
        }
    }
}

template <MarchKind KIND>
__device__ __forceinline__ void march(const MarchPass &pass, Triple brick, bool varied) {
    __shared__ Pair rows[2][MARCH_THREADS];
    const Lattice *lattice = &pass.problem.lattice;
    const int lane = (int)threadIdx.x % WARP_LANES, warp = (int)threadIdx.x / WARP_LANES;
    const int64_t left = brick.at[AXIS_X] * BRICK_WIDTH, i = left + QUAD * (lane - 1);
    Cells<KIND> cells = cells_at<KIND>(pass, i, brick.at[AXIS_Y] * BRICK_HEIGHT + warp - 1);
    const int32_t j = cells.row[AXIS_Y], top = (int32_t)lattice->count[AXIS_Z] - 1;
    const bool inner = warp > 0 && lane > 0 && lane < WARP_LANES - 1;
    const int owned = inner ? (int)index_min(lattice->count[AXIS_X] - i, QUAD) : 0;
    const auto first = (int)brick.at[AXIS_Z] * BRICK_DEPTH;
    const auto last = (int)index_min(first + BRICK_DEPTH - 1, top);
    const int typical = first - (first > 0); // `first` may have no plane above it
    Pair behind = {};
    ROLLED for (int k = first > 0 || lattice->periodic[AXIS_Z] ? first - 1 : 0; k <= last; k++) {
        const int32_t plane = cells.row[AXIS_Z] = k < 0 ? top : k;
        cells.flux_row = j * pass.stride[AXIS_Y] + plane * pass.stride[AXIS_Z];
        cells.coefficient_row =
            j * pass.stride[AXIS_Y] + (varied ? plane : typical) * pass.stride[AXIS_Z];
        cells.owned = k < first ? 0 : owned;
        Vector flux_e = {}, h = {};
        if (j >= 0) {
            flux_e = cells.load_fluxes(PHASE_SECOND);
            prefetch_psi(cells);
            h = cells.advance_h(flux_e);
        }
        rows[k & 1][threadIdx.x] = h.across(AXIS_Y);
        __syncthreads(); // this plane's H is written, and the other plane's has been read
        if (j >= 0 && warp > 0 && k >= first) {
            Pair along[] = {h.across(AXIS_X) - cells.shifted(h.across(AXIS_X), -1),
                            h.across(AXIS_Y) - rows[k & 1][threadIdx.x - WARP_LANES],
                            h.across(AXIS_Z) - behind};
            cells.advance(PHASE_SECOND, flux_e, along);
        }
        behind = h.across(AXIS_Z);
    }
}

template <MarchKind KIND>
__global__ void __launch_bounds__(MARCH_THREADS, MARCH_BLOCKS)
    march_through_bricks(const __grid_constant__ MarchPass pass) {
    const int64_t block = slice_map_block(&pass.plan.map, blockIdx.x, blockIdx.y);
    if (block < pass.plan.map.blocks.count) {
        march<KIND>(pass, linear_map_split(&pass.plan.map.blocks, block), pass.plan.varied[block]);
    }
}

bool is_dielectric(const Problem &problem) {
    bool dielectric = true;
    for (int slot = 0; slot < VOLUME_SLOTS; slot++) {
        const bool electric = slot_phase((Slot)slot) == PHASE_SECOND;
        dielectric &= !problem.keep[slot] && (problem.gain[slot] != nullptr) == electric;
    }
    return dielectric;
}

} // namespace

void launch_march(Device &device, MarchPass pass) {
    const Lattice &lattice = pass.problem.lattice;
    for (int axis = 0; axis < VOLUME_AXES; axis++) {
        pass.psi_length[axis] = psi_length(&pass.problem, (Axis)axis);
        pass.stride[axis] = lattice_stride(&lattice, (Axis)axis);
        pass.around[axis] =
            lattice.periodic[axis] ? (1 - lattice.count[axis]) * pass.stride[axis] : 0;
    }
    const auto kernel = lattice.periodic[AXIS_X]      ? march_through_bricks<MARCH_WRAPPED>
                        : is_dielectric(pass.problem) ? march_through_bricks<MARCH_DIELECTRIC>
                                                      : march_through_bricks<MARCH_GENERAL>;
    device.launch(kernel, slice_blocks(pass.plan.map), MARCH_THREADS, pass);
}
