// The tuned path of a volume: up to two steps in one pass over memory, from one copy of the state
// to the other. A block marches up through a brick's window. In each plane it takes the first step,
// and then the second in the plane below. Columns pass between threads by shuffles, rows through
// shared memory, and planes stay in registers.
#include "cuda/march_step.cuh"

namespace {

static_assert(MOST_MARCH_STEPS == 2, "an early step and a late one");

// This thread's quad, in plane 0.
template <MarchKind KIND, int STEPS>
__device__ __forceinline__ Cells<KIND> my_cells(const MarchPass &pass, CellIndex corner) {
    const Lattice *lattice = &pass.problem.lattice;
    const int height = pass.plan.height;
    const int x = (int)threadIdx.x % MARCH_LANES * QUAD - QUAD;
    const int y = (int)threadIdx.x / MARCH_LANES - (MARCH_ROWS - height) / 2;
    const int64_t i = corner.at[AXIS_X] + x, j = corner.at[AXIS_Y] + y;
    const int64_t columns_left = lattice->count[AXIS_X] - i, rows_left = lattice->count[AXIS_Y] - j;
    const bool needed =
        index_min(columns_left, rows_left) > -STEPS && y >= -STEPS && y < height + STEPS;
    Cells<KIND> cells = {pass};
    if (needed && lattice_wrap(lattice, AXIS_X, i) >= 0 && lattice_wrap(lattice, AXIS_Y, j) >= 0) {
        UNROLLED_FOR(c, QUAD) {
            cells.column[c] = (int32_t)lattice_wrap(lattice, AXIS_X, i + c);
        }
        cells.row[AXIS_Y] = (int32_t)lattice_wrap(lattice, AXIS_Y, j);
        cells.row_start = cells.row[AXIS_Y] * lattice->pitch;
        cells.present = lattice->periodic[AXIS_X] ? QUAD : (int)index_min(columns_left, QUAD);
    }
    if (x >= 0 && x < BRICK_WIDTH && y >= 0 && y < height && rows_left > 0) {
        cells.owned = (int)index_min(columns_left, QUAD);
    }
    return cells;
}

// These two go around a period, and otherwise past the ends.
__device__ __forceinline__ Plane plane_at(const Lattice &lattice, int32_t k) {
    const auto wrapped = (int32_t)lattice_wrap(&lattice, AXIS_Z, k);
    return {wrapped < 0 ? k : wrapped, max(wrapped, 0)};
}

__device__ __forceinline__ Plane plane_after(const Lattice &lattice, Plane plane, bool changed) {
    const auto count = (int32_t)lattice.count[AXIS_Z];
    const int32_t number =
        lattice.periodic[AXIS_Z] && plane.number + 1 == count ? 0 : plane.number + 1;
    return {number, changed && (uint32_t)number < (uint32_t)count ? number : plane.model};
}

template <MarchKind KIND, int STEPS>
__device__ __forceinline__ void march(const MarchPass &pass, CellIndex corner, Brick brick,
                                      SharedRows &rows) {
    const Lattice &lattice = pass.problem.lattice;
    const Cells<KIND> pillar = my_cells<KIND, STEPS>(pass, corner);
    const bool in_side_layers = in_layers(pillar, AXIS_X) || in_layers(pillar, AXIS_Y);
    const auto first = (int32_t)corner.at[AXIS_Z];
    const auto end = (int32_t)index_min(first + pass.plan.depth, lattice.count[AXIS_Z]);
    Plane plane = plane_at(lattice, first - STEPS), lower = {-1, plane.model}, lowest = lower;
    Vector e = pillar.in_plane(plane).load_fluxes(PHASE_E);
    Vector h_below = {}, e_below = {}, h_lowest = {};
    HeldPsi psi[2]; // indexed at run time, so that it takes no registers
    ROLLED for (int32_t k = first - STEPS; k < end + STEPS - 1; k++) {
        const int n = k - first + MOST_MARCH_STEPS; // within the brick's masks
        const Plane upper = plane_after(lattice, plane, brick.changed >> (n + 1) & 1);
        const Cells<KIND> above = pillar.in_plane(upper), here = pillar.in_plane(plane, k >= first),
                          below = pillar.in_plane(lower, k > first);
        const Vector e_above = above.load_fluxes(PHASE_E);
        Vector h = here.load_fluxes(PHASE_H);
        const MarchStep early = {true, STEPS == 1, in_side_layers || in_layers(here, AXIS_Z),
                                 psi[k & 1], rows};
        if (early.layered) {
            prefetch_psi(here);
        }
        half_step<PHASE_H, KIND>(early, h, {here, e}, {above, e_above});
        half_step<PHASE_E, KIND>(early, e, {here, h}, {below, h_below});
        if (STEPS > 1 && (brick.sparse << 1 >> n & 3)) { // this plane, or the one below
            here.take_sparse_cells(PHASE_E, e);
            below.take_sparse_cells(PHASE_H, h_below);
        }
        if (STEPS > 1 && k >= first) {
            const MarchStep late = {false, true, in_side_layers || in_layers(below, AXIS_Z),
                                    psi[~k & 1], rows};
            half_step<PHASE_H, KIND>(late, h_below, {below, e_below}, {here, e});
            half_step<PHASE_E, KIND>(late, e_below, {below, h_below},
                                     {pillar.in_plane(lowest), h_lowest});
        }
        h_lowest = h_below;
        h_below = h;
        e_below = e;
        e = e_above;
        lowest = lower;
        lower = plane;
        plane = upper;
    }
}

template <MarchKind KIND, int STEPS>
__global__ void __launch_bounds__(MARCH_THREADS, 1)
    march_through_bricks(const __grid_constant__ MarchPass pass) {
    __shared__ SharedRows rows;
    const BrickPlan &plan = pass.plan;
    const int64_t block = slice_map_block(&plan.map, blockIdx.x, blockIdx.y);
    if (block < plan.map.blocks.count) {
        march<KIND, STEPS>(pass, brick_corner(&plan, block), plan.bricks[block], rows);
    }
}

bool is_dielectric(const Problem &problem) {
    bool dielectric = true;
    for (int slot = 0; slot < SLOTS_3D; slot++) {
        const bool electric = slot_phase((Slot)slot) == PHASE_E;
        dielectric &=
            !problem.loss_factor[slot] && (problem.inverse_material[slot] != nullptr) == electric;
    }
    return dielectric;
}

template <int STEPS>
auto kernel_for(const Problem &problem) {
    const Lattice &lattice = problem.lattice;
    if (lattice.periodic[AXIS_X] && lattice.count[AXIS_X] % QUAD != 0) {
        return march_through_bricks<MARCH_WRAPPED, STEPS>;
    }
    return is_dielectric(problem) ? march_through_bricks<MARCH_DIELECTRIC, STEPS>
                                  : march_through_bricks<MARCH_GENERAL, STEPS>;
}

} // namespace

void launch_march(CudaDevice &device, MarchPass pass, int steps) {
    const Problem &problem = pass.problem;
    const Lattice &lattice = problem.lattice;
    pass.plane_stride = lattice_stride(&lattice, AXIS_Z);
    for (int axis = 0; axis < AXES_3D; axis++) {
        const Lattice layers = psi_lattice(&problem, (Axis)axis);
        pass.psi[axis] = {lattice_stride(&layers, AXIS_Y), lattice_stride(&layers, AXIS_Z),
                          psi_length(&problem, (Axis)axis)};
    }
    device.launch(steps == 1 ? kernel_for<1>(problem) : kernel_for<MOST_MARCH_STEPS>(problem),
                  slice_blocks(pass.plan.map), MARCH_THREADS, pass);
}
