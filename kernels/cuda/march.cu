// The tuned path of a volume: H and E in one pass over memory, from one copy of the state to the
// other. A block marches up through a brick. In each plane it works out the new H, also on the row
// and the column before the brick, shares that, and then works out the new E.
#include "cuda/launchers.cuh"

namespace {

// A warp for each row, one for the row before them, and one for the column before them.
constexpr int MARCH_THREADS = BRICK_WIDTH * (BRICK_HEIGHT + 2);
constexpr int PREFETCH_PLANES = 2;

// One plane's new H, from (-1, -1) on.
struct SharedPlane {
    Real field[VOLUME_AXES][BRICK_HEIGHT + 1][BRICK_WIDTH + 1];
};

struct Vector {
    Real along[VOLUME_AXES];
};

__device__ void prefetch(const Real *address) {
#ifdef __CUDA_ARCH__
    asm volatile("prefetch.global.L2 [%0];" : : "l"(address));
#else
    (void)address;
#endif
}

// One thread's line of cells along z.
template <bool UNIFORM>
struct Column {
    const MarchPass &pass;
    const Problem &problem;
    Triple place;
    int64_t at = 0;
    bool owned = false;
    Real gains[VOLUME_SLOTS] = {}, keeps[VOLUME_SLOTS] = {}; // of a uniform brick

    __device__ __forceinline__ void load_coefficients(int64_t cell) {
        UNROLLED_FOR(slot, UNIFORM ? VOLUME_SLOTS : 0) {
            gains[slot] = coefficient_at(problem.gain[slot], cell);
            keeps[slot] = coefficient_at(problem.keep[slot], cell);
        }
    }

    __device__ __forceinline__ Real gain(Slot slot, int64_t cell) const {
        return UNIFORM ? gains[slot] : coefficient_at(problem.gain[slot], cell);
    }

    // The old E of the next cell along an axis, less this cell's.
    __device__ __forceinline__ Real rise(Axis component, Axis axis) const {
        const Slot slot = volume_slot(PHASE_SECOND, component);
        const Real *flux = pass.in.array[slot];
        const int64_t offset =
            UNIFORM ? lattice_stride(&problem.lattice, axis)
                    : neighbour_offset(&problem.lattice, PHASE_FIRST, axis, place.at[axis]);
        const Real next = !UNIFORM && offset == NO_NEIGHBOUR
                              ? 0
                              : gain(slot, at + offset) * __ldg(flux + at + offset);
        return next - gain(slot, at) * __ldg(flux + at);
    }

    __device__ __forceinline__ Real seen(Phase phase, Axis component, Axis axis,
                                         Real difference) const {
        const int64_t index = UNIFORM ? -1 : volume_psi_index(&problem, axis, component, place);
        if (index < 0) {
            return difference;
        }
        Real psi = __ldg(state_psi(&pass.in, axis, phase) + index);
        difference =
            stretched(difference, layer_at(&problem.stretch[axis], phase, place.at[axis]), &psi);
        if (owned) {
            state_psi(&pass.out, axis, phase)[index] = psi;
        }
        return difference;
    }

    // Advances a phase, given difference(component, axis) of the other. Returns the new field.
    template <class Difference>
    __device__ __forceinline__ Vector advance(Phase phase, Difference difference) const {
        Vector flux, field;
        UNROLLED_FOR(axis, VOLUME_AXES) {
            const Axis a = (Axis)axis, b = next_axis(a), c = next_axis(b);
            const Slot slot = volume_slot(phase, a);
            const Real keep = UNIFORM ? keeps[slot] : coefficient_at(problem.keep[slot], at);
            flux.along[a] = next_volume_flux(phase, __ldg(pass.in.array[slot] + at), keep,
                                             seen(phase, a, b, difference(c, b)),
                                             seen(phase, a, c, difference(b, c)));
            field.along[a] = gain(slot, at) * flux.along[a];
        }
        UNROLLED_FOR(axis, VOLUME_AXES) {
            if (owned) {
                pass.out.array[volume_slot(phase, (Axis)axis)][at] = flux.along[axis];
            }
        }
        return field;
    }

    __device__ __forceinline__ void prefetch_ahead() const {
        const int64_t cell = at + PREFETCH_PLANES * lattice_stride(&problem.lattice, AXIS_Z);
        UNROLLED_FOR(slot, VOLUME_SLOTS) {
            prefetch(pass.in.array[slot] + cell);
            if (!UNIFORM && problem.gain[slot]) {
                prefetch(problem.gain[slot] + cell);
            }
        }
    }
};

template <bool UNIFORM>
__device__ __forceinline__ void march(const MarchPass &pass, Triple brick, SharedPlane planes[2]) {
    const Lattice *lattice = &pass.problem.lattice;
    const int lane = (int)threadIdx.x % BRICK_WIDTH, warp = (int)threadIdx.x / BRICK_WIDTH;
    const int x = warp <= BRICK_HEIGHT ? lane : -1, y = warp <= BRICK_HEIGHT ? warp - 1 : lane;
    const int64_t i = brick.at[AXIS_X] * BRICK_WIDTH + x, j = brick.at[AXIS_Y] * BRICK_HEIGHT + y;
    const int64_t first = brick.at[AXIS_Z] * BRICK_DEPTH;
    const int64_t end = index_min(first + BRICK_DEPTH, lattice->count[AXIS_Z]);
    const bool busy = y < BRICK_HEIGHT && i < lattice->count[AXIS_X] && j < lattice->count[AXIS_Y];
    Column<UNIFORM> column = {
        pass, pass.problem, {{lattice_wrap(lattice, AXIS_X, i), lattice_wrap(lattice, AXIS_Y, j)}}};
    const bool exists = busy && column.place.at[AXIS_X] >= 0 && column.place.at[AXIS_Y] >= 0;
    column.load_coefficients(lattice_element(lattice, i - x, j - y, first));
    Vector below = {};
#pragma unroll 1
    for (int64_t k = first - 1; k < end; k++) {
        SharedPlane &plane = planes[k & 1];
        column.place.at[AXIS_Z] =
            k < 0 && lattice->periodic[AXIS_Z] ? lattice->count[AXIS_Z] - 1 : k;
        column.at = place_index(&pass.problem, column.place);
        column.owned = busy && x >= 0 && y >= 0 && k >= first;
        Vector h = {};
        if (exists && column.place.at[AXIS_Z] >= 0) {
            if (k >= 0 && k + PREFETCH_PLANES < index_min(end + 1, lattice->count[AXIS_Z])) {
                column.prefetch_ahead();
            }
            h = column.advance(PHASE_FIRST, [&](Axis component, Axis axis) {
                return column.rise(component, axis);
            });
        }
        UNROLLED_FOR(axis, VOLUME_AXES) {
            if (busy) {
                plane.field[axis][y + 1][x + 1] = h.along[axis];
            }
        }
        __syncthreads(); // this plane's H is written, and the other plane's has been read
        if (column.owned) {
            column.advance(PHASE_SECOND, [&](Axis component, Axis axis) {
                return h.along[component] -
                       (axis == AXIS_Z
                            ? below.along[component]
                            : plane.field[component][y + (axis != AXIS_Y)][x + (axis != AXIS_X)]);
            });
        }
        below = h;
    }
}

__global__ void __launch_bounds__(MARCH_THREADS, 3)
    march_through_bricks(const __grid_constant__ MarchPass pass) {
    __shared__ SharedPlane planes[2];
    const int64_t block = slice_map_block(&pass.plan.map, blockIdx.x, blockIdx.y);
    if (block >= pass.plan.map.blocks.count) {
        return;
    }
    const Triple brick = linear_map_split(&pass.plan.map.blocks, block);
    if (pass.plan.kinds[block] == BRICK_UNIFORM) {
        march<true>(pass, brick, planes);
    } else {
        march<false>(pass, brick, planes);
    }
}

} // namespace

void launch_march(Device &device, const MarchPass &pass) {
    device.launch(march_through_bricks, slice_blocks(pass.plan.map), MARCH_THREADS, pass);
}
