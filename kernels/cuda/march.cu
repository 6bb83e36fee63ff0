// The tuned path of a volume: H and E in one pass over memory, from one copy of the state to the
// other. A block marches up through a brick. In each plane it works out the new H, also on the row
// and the column before the brick, shares that, and then works out the new E.
#include "cuda/quad.cuh"

namespace {

// A warp holds a row of the brick and a quad on either side. The first warp holds the row before.
static_assert(BRICK_WIDTH == QUAD * (WARP_LANES - 2));
constexpr int MARCH_THREADS = WARP_LANES * (BRICK_HEIGHT + 1);
constexpr int MARCH_BLOCKS = 2 / REAL_WORDS; // a multiprocessor

// The two components across an axis: the one along next_axis of it, and the third.
struct Pair {
    Quad of[2];
};

__device__ Axis paired(Axis axis, int n) {
    return n == 0 ? next_axis(axis) : next_axis(next_axis(axis));
}

struct Vector {
    Quad along[VOLUME_AXES];

    __device__ Pair across(Axis axis) const {
        return {{along[paired(axis, 0)], along[paired(axis, 1)]}};
    }
};

__device__ __forceinline__ Pair operator-(Pair a, const Pair &b) {
    UNROLLED_FOR(c, 2 * QUAD) {
        a.of[c / QUAD][c % QUAD] -= b.of[c / QUAD][c % QUAD];
    }
    return a;
}

// The values one cell further along x (`step` = 1) or one cell back (-1).
__device__ __forceinline__ Pair shifted(Pair pair, int step) {
    UNROLLED_FOR(n, 2) {
        const Quad old = pair.of[n];
        pair.of[n] = step > 0
                         ? Quad{{old[1], old[2], old[3], __shfl_down_sync(WHOLE_WARP, old[0], 1)}}
                         : Quad{{__shfl_up_sync(WHOLE_WARP, old[3], 1), old[0], old[1], old[2]}};
    }
    return pair;
}

// One thread's quad in the current plane. WRAPS: the brick looks around a period along x, so that
// a quad's cells may not be neighbours in memory.
template <bool WRAPS>
struct Cells {
    const MarchPass &pass;
    int32_t column[QUAD] = {}; // past a closed end, some other quad's
    bool exists = false;       // whether it lies within closed ends
    int owned = 0;             // how many of its cells this block stores
    Triple row = {};
    int64_t flux_row = 0, coefficient_row = 0; // elements

    __device__ __forceinline__ Quad load(const Real *array, int64_t first) const {
        if (!WRAPS || !array) {
            return quad_or(array, first + column[0], 1);
        }
        return {{array[first + column[0]], array[first + column[1]], array[first + column[2]],
                 array[first + column[3]]}};
    }

    __device__ __forceinline__ void store(Real *array, int64_t first, const Quad &values) const {
        if (owned > 0) {
            store_quad(array, first + column[0], owned, values);
        }
    }

    __device__ __forceinline__ Vector load_fluxes(Phase phase) const {
        Vector flux;
        UNROLLED_FOR(axis, VOLUME_AXES) {
            flux.along[axis] = load(pass.in.array[volume_slot(phase, (Axis)axis)], flux_row);
        }
        return flux;
    }

    __device__ __forceinline__ Quad field(Slot slot, Quad flux, int64_t offset,
                                          bool present) const {
        const Quad gain = load(pass.problem.gain[slot], coefficient_row + offset);
        UNROLLED_FOR(c, QUAD) {
            flux[c] = present ? gain[c] * flux[c] : 0;
        }
        return flux;
    }

    __device__ __forceinline__ Vector fields(Phase phase, Vector flux) const {
        UNROLLED_FOR(axis, VOLUME_AXES) {
            flux.along[axis] = field(volume_slot(phase, (Axis)axis), flux.along[axis], 0, exists);
        }
        return flux;
    }

    // The old E of the next row along y or z.
    __device__ __forceinline__ Pair next_e(Axis axis) const {
        const int64_t offset =
            neighbour_offset(&pass.problem.lattice, PHASE_FIRST, axis, row.at[axis]);
        const int64_t reach = offset == NO_NEIGHBOUR ? 0 : offset;
        Pair pair;
        UNROLLED_FOR(n, 2) {
            const Slot slot = volume_slot(PHASE_SECOND, paired(axis, n));
            pair.of[n] = field(slot, load(pass.in.array[slot], flux_row + reach), reach,
                               offset != NO_NEIGHBOUR);
        }
        return pair;
    }

    // The difference of one component of a pair drives the other, whose psi it uses.
    __device__ __forceinline__ void stretch_row(Phase phase, Axis axis, Pair &differences) const {
        const int64_t first = volume_psi_index(&pass.problem, axis, next_axis(axis), row);
        if (first < 0) {
            return;
        }
        const Layer layer = layer_at(&pass.problem.stretch[axis], phase, row.at[axis]);
        const Real *in = state_psi(&pass.in, axis, phase);
        Pair psi = {{load(in, first + pass.psi_length[axis]), load(in, first)}};
        UNROLLED_FOR(n, 2) {
            UNROLLED_FOR(c, QUAD) {
                differences.of[n][c] = stretched(differences.of[n][c], layer, &psi.of[n][c]);
            }
            store(state_psi(&pass.out, axis, phase), first + (1 - n) * pass.psi_length[axis],
                  psi.of[n]);
        }
    }

    // Cells outside the layers multiply some other cell's psi by 0.
    __device__ __forceinline__ void stretch_columns(Phase phase, Pair &differences) const {
        const Stretch *stretch = &pass.problem.stretch[AXIS_X];
        const int64_t count = pass.problem.lattice.count[AXIS_X], length = pass.psi_length[AXIS_X];
        if (WRAPS || length == 0 ||
            (column[0] >= stretch->low && column[0] + QUAD <= stretch->high)) {
            return;
        }
        const int64_t first =
            (row.at[AXIS_Z] * pass.problem.lattice.count[AXIS_Y] + row.at[AXIS_Y]) *
            stretch_thickness(&pass.problem, AXIS_X);
        Pair psi;
        Layer layers[QUAD];
        int32_t depths[QUAD];
        UNROLLED_FOR(c, QUAD) {
            const auto i = (int32_t)index_min(column[0] + c, count - 1);
            depths[c] = (int32_t)layer_depth(stretch, i);
            layers[c] = {stretch->decay[phase][i], stretch->drive[phase][i]};
            UNROLLED_FOR(n, 2) {
                psi.of[n][c] =
                    state_psi(&pass.in, AXIS_X,
                              phase)[first + (1 - n) * length + (depths[c] < 0 ? 0 : depths[c])];
            }
        }
        UNROLLED_FOR(c, QUAD) {
            UNROLLED_FOR(n, 2) {
                differences.of[n][c] = stretched(differences.of[n][c], layers[c], &psi.of[n][c]);
                if (c < owned && depths[c] >= 0) {
                    state_psi(&pass.out, AXIS_X, phase)[first + (1 - n) * length + depths[c]] =
                        psi.of[n][c];
                }
            }
        }
    }

    // Updates and stores a phase's flux, from the other phase's differences along each axis.
    __device__ __forceinline__ void advance(Phase phase, Vector &flux,
                                            Pair (&along)[VOLUME_AXES]) const {
        stretch_columns(phase, along[AXIS_X]);
        stretch_row(phase, AXIS_Y, along[AXIS_Y]);
        stretch_row(phase, AXIS_Z, along[AXIS_Z]);
        UNROLLED_FOR(axis, VOLUME_AXES) {
            const auto a = (Axis)axis;
            const Quad keep = load(pass.problem.keep[volume_slot(phase, a)], coefficient_row);
            UNROLLED_FOR(c, QUAD) {
                flux.along[a][c] =
                    next_volume_flux(phase, flux.along[a][c], keep[c], along[paired(a, 0)].of[0][c],
                                     along[paired(a, 1)].of[1][c]);
            }
        }
        UNROLLED_FOR(axis, VOLUME_AXES) {
            store(pass.out.array[volume_slot(phase, (Axis)axis)], flux_row, flux.along[axis]);
        }
    }

    // Returns the new H.
    __device__ __forceinline__ Vector advance_h(const Vector &flux_e) const {
        Vector flux = load_fluxes(PHASE_FIRST);
        const Pair above = next_e(AXIS_Y), ahead = next_e(AXIS_Z);
        const Vector e = fields(PHASE_SECOND, flux_e);
        Pair along[] = {shifted(e.across(AXIS_X), 1) - e.across(AXIS_X), above - e.across(AXIS_Y),
                        ahead - e.across(AXIS_Z)};
        advance(PHASE_FIRST, flux, along);
        return fields(PHASE_FIRST, flux);
    }
};

template <bool WRAPS>
__device__ __forceinline__ Cells<WRAPS> cells_at(const MarchPass &pass, int64_t i, int64_t j) {
    const Lattice *lattice = &pass.problem.lattice;
    Cells<WRAPS> cells = {pass};
    cells.exists = WRAPS || (i >= 0 && i < lattice->count[AXIS_X]);
    UNROLLED_FOR(c, QUAD) {
        cells.column[c] = (int32_t)(WRAPS          ? lattice_wrap(lattice, AXIS_X, i + c)
                                    : cells.exists ? i
                                                   : 0);
    }
    cells.row.at[AXIS_Y] = j < lattice->count[AXIS_Y] ? lattice_wrap(lattice, AXIS_Y, j) : -1;
    return cells;
}

template <bool WRAPS>
__device__ __forceinline__ void march(const MarchPass &pass, Triple brick, bool varied,
                                      Pair rows[2][MARCH_THREADS]) {
    const Lattice *lattice = &pass.problem.lattice;
    const int lane = (int)threadIdx.x % WARP_LANES, warp = (int)threadIdx.x / WARP_LANES;
    const int64_t i = brick.at[AXIS_X] * BRICK_WIDTH + QUAD * (lane - 1);
    Cells<WRAPS> cells = cells_at<WRAPS>(pass, i, brick.at[AXIS_Y] * BRICK_HEIGHT + warp - 1);
    const int64_t j = cells.row.at[AXIS_Y];
    const bool inner = warp > 0 && lane > 0 && lane < WARP_LANES - 1;
    const int owned = inner ? (int)index_min(lattice->count[AXIS_X] - i, QUAD) : 0;
    const auto first = (int)brick.at[AXIS_Z] * BRICK_DEPTH;
    const auto end = (int)index_min(first + BRICK_DEPTH, lattice->count[AXIS_Z]);
    Pair behind = {};
    ROLLED for (int k = first > 0 || lattice->periodic[AXIS_Z] ? first - 1 : 0; k < end; k++) {
        const int64_t plane = cells.row.at[AXIS_Z] = k < 0 ? lattice->count[AXIS_Z] - 1 : k;
        cells.flux_row = lattice_element(lattice, 0, j, plane);
        cells.coefficient_row = lattice_element(
            lattice, 0, j, varied || plane == lattice->count[AXIS_Z] - 1 ? plane : first);
        cells.owned = k < first ? 0 : owned;
        Vector flux_e = {}, h = {};
        if (j >= 0) {
            flux_e = cells.load_fluxes(PHASE_SECOND);
            h = cells.advance_h(flux_e);
        }
        rows[k & 1][threadIdx.x] = h.across(AXIS_Y);
        __syncthreads(); // this plane's H is written, and the other plane's has been read
        if (j >= 0 && warp > 0 && k >= first) {
            Pair along[] = {h.across(AXIS_X) - shifted(h.across(AXIS_X), -1),
                            h.across(AXIS_Y) - rows[k & 1][threadIdx.x - WARP_LANES],
                            h.across(AXIS_Z) - behind};
            cells.advance(PHASE_SECOND, flux_e, along);
        }
        behind = h.across(AXIS_Z);
    }
}

__global__ void __launch_bounds__(MARCH_THREADS, MARCH_BLOCKS)
    march_through_bricks(const __grid_constant__ MarchPass pass) {
    __shared__ Pair rows[2][MARCH_THREADS];
    const int64_t block = slice_map_block(&pass.plan.map, blockIdx.x, blockIdx.y);
    if (block >= pass.plan.map.blocks.count) {
        return;
    }
    const Triple brick = linear_map_split(&pass.plan.map.blocks, block);
    const Lattice *lattice = &pass.problem.lattice;
    const int64_t left = brick.at[AXIS_X] * BRICK_WIDTH;
    if (lattice->periodic[AXIS_X] && (left == 0 || left + BRICK_WIDTH >= lattice->count[AXIS_X])) {
        march<true>(pass, brick, pass.plan.varied[block], rows);
    } else {
        march<false>(pass, brick, pass.plan.varied[block], rows);
    }
}

} // namespace

void launch_march(Device &device, MarchPass pass) {
    for (int axis = 0; axis < VOLUME_AXES; axis++) {
        pass.psi_length[axis] = psi_length(&pass.problem, (Axis)axis);
    }
    device.launch(march_through_bricks, slice_blocks(pass.plan.map), MARCH_THREADS, pass);
}
