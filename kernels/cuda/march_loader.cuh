// Copies what step 0 of the march needs next into shared memory, while the steps work on the plane
// before it. One thread orders the window as boxes. Where a period splits its rows or its patches,
// or the GPU has no box copies, each thread copies its own patch.
#pragma once

#include "cuda/march_memory.cuh"

// Where a patch lies in arrays that follow each other, in elements.
struct PatchSource {
    const Real *array;
    int64_t length;
    uint32_t at, up, plane; // its lower row in plane 0, and the steps to its upper row and along z
};

template <int T>
__device__ __forceinline__ bool takes_boxes(const MarchThread<T> &me) {
    const Lattice &lattice = me.lattice();
    const int32_t x = me.brick.corner[AXIS_X];
    return HAS_BOX_COPIES && me.pass.boxes &&
           !(lattice.periodic[AXIS_X] && (x < 0 || x + WINDOW_WIDTH > lattice.count[AXIS_X])) &&
           !(lattice.periodic[AXIS_Y] && lattice.count[AXIS_Y] % PATCH_SIDE != 0);
}

// For thread 0.
template <int T>
__device__ __forceinline__ void plan_boxes(const MarchThread<T> &me) {
    const SharedLayout &layout = me.layout;
    const int32_t x = me.brick.corner[AXIS_X];
    BoxPlan &plan = *reinterpret_cast<BoxPlan *>(me.shared);
    plan = {{},
            (uint32_t)(layout.poles - layout.staged_fields + layout.held_psi -
                       layout.staged_psi[AXIS_X]),
            x,
            me.wrapped(AXIS_Y, me.y),
            {me.cpml_cells(AXIS_X, 0, x), me.cpml_cells(AXIS_Y, 0, me.y)},
            layout};
    plan.barrier.initialise();
}

// SIDES is as in SideCpml.
template <int T, int SIDES>
class PlaneLoader {
  public:
    __device__ __forceinline__ PlaneLoader(const MarchThread<T> &of, int32_t z)
        : me(of), pass(of.pass), plan(*reinterpret_cast<BoxPlan *>(of.shared)),
          boxed(takes_boxes(of)), above(of.lattice().periodic[AXIS_Z] ? of.wrapped(AXIS_Z, z) : z) {
        const PatchMap &map = pass.view.patches;
        me.warp->extras.first_word = (me.brick.corner[AXIS_X] - map.origin[AXIS_X]) >> 1;
        me.warp->extras.last_word = map.count[AXIS_X] - 1;
    }

    // For z, z + 1, ... in turn, once all warps have emptied the stage. Ex, Ey and the word come
    // from the plane above z. The bulk poles go to `place`.
    __device__ __forceinline__ void start(int32_t z, int place) {
        const int32_t here = above;
        above = above + 1 == pass.period_z ? 0 : above + 1;
        place = me.has_poles(z) ? place : -1;
        if (!boxed) {
            copy_patches(here, place);
        }
        if (me.number == me.brick.warps / 2 && is_elected()) { // it is seldom in a layer
            boxed ? copy_boxes(here, place) : plan.barrier.expect(0);
        }
        __syncwarp();
        copy_words(z + 1);
        started++;
    }

    // Until the last copies have arrived.
    __device__ __forceinline__ void await() const {
        plan.barrier.await(started - 1);
        await_copies();
    }

  private:
    static constexpr uint32_t SAME_WORDS = UINT32_MAX;

    __device__ __forceinline__ void copy_boxes(int32_t here, int place) const {
        const int warps = me.brick.warps;
        const uint32_t pole_bytes =
            warps * PATCH_SIDE * me.pole_arrays() * (uint32_t)sizeof(PairRow);
        plan.barrier.expect(plan.bytes + (place < 0 ? 0 : pole_bytes));
        const int32_t period =
            me.lattice().periodic[AXIS_Y] ? (int32_t)me.lattice().count[AXIS_Y] : INT32_MAX;
        ROLLED for (int first = 0, j = plan.y; first < warps; j = 0) {
            const int count = min(warps - first, (period - j) / PATCH_SIDE);
            copy_rows(pass.boxes[count - 1], first, j, here, place);
            first += count;
        }
        if (plan.layout.y_warps > 0) {
            plan.barrier.copy(me.shared + plan.layout.staged_psi[AXIS_Y],
                              pass.boxes[plan.layout.y_warps - 1].psi[AXIS_Y], plan.x,
                              plan.psi_index[AXIS_Y], here);
        }
    }

    // From the rows of warp `first` on, which start at row j of the lattice.
    __device__ __forceinline__ void copy_rows(const StateBoxes &boxes, int first, int32_t j,
                                              int32_t here, int place) const {
        const SharedLayout &layout = plan.layout;
        const int warps = me.brick.warps;
        const auto rows = [&](int32_t start, int warps_below, int arrays, int width) {
            return me.staged(start, warps_below, arrays, width, 0).first;
        };
        plan.barrier.copy(rows(layout.staged_fields, first, FIELDS_HERE, WARP_LANES),
                          boxes.fields_here, plan.x, j, here);
        plan.barrier.copy(rows(layout.staged_fields, FIELDS_HERE / FIELDS_ABOVE * warps + first,
                               FIELDS_ABOVE, WARP_LANES),
                          boxes.fields_above, plan.x, j, above);
        ROLLED for (int b = 0; SIDES > 0 && b < layout.x_boxes; b++) {
            plan.barrier.copy(
                rows(layout.staged_psi[AXIS_X], b * warps + first, PSI_COUNT, PSI_BOX_PAIRS),
                boxes.psi[AXIS_X], plan.psi_index[AXIS_X] + b * PSI_BOX_WIDTH, j, here);
        }
        if (place >= 0) {
            plan.barrier.copy(
                rows(layout.poles, place * warps + first, me.pole_arrays(), WARP_LANES),
                boxes.poles, plan.x, j, here);
        }
    }

    __device__ __forceinline__ void copy_patches(int32_t here, int place) const {
        const State &state = pass.view.state;
        const uint32_t up = me.rows_up * pass.pitch;
        copy_arrays(me.staged_here, {state.array[SLOT_HX], pass.length, me.at, up, pass.plane},
                    here);
        copy_arrays(me.staged_above, {state.array[SLOT_EX], pass.length, me.at, up, pass.plane},
                    above);
        if (SIDES > 0 && me.in_x) {
            copy_arrays(me.staged_psi[AXIS_X],
                        {state_psi(&state, AXIS_X, PHASE_H), pass.psi_length[AXIS_X], me.psi_x_at,
                         me.rows_up * pass.psi_x_pitch, pass.psi_plane[AXIS_X]},
                        here);
        }
        if (SIDES == AXES_2D) {
            copy_arrays(me.staged_psi[AXIS_Y],
                        {state_psi(&state, AXIS_Y, PHASE_H), pass.psi_length[AXIS_Y],
                         me.at + me.psi_y_shift, up, pass.psi_plane[AXIS_Y]},
                        here);
        }
        if (place >= 0) {
            copy_arrays(me.poles(place), {state.bulk, pass.length, me.at, up, pass.plane}, here);
        }
    }

    // The loop stays rolled, since its registers would cost every warp some spills.
    __device__ __forceinline__ void copy_arrays(StagedPatch to, PatchSource from,
                                                int32_t plane) const {
        const bool in_plane = (uint32_t)plane < pass.planes;
        const uint32_t at = from.at + plane * from.plane;
        ROLLED for (int n = 0; n < to.arrays; n++, from.array += from.length) {
            UNROLLED_FOR(r, PATCH_SIDE) {
                const uint32_t left = at + r * from.up;
                const bool exists = me.exists[r] & in_plane;
                Real *cells = to.at(n, r).cell;
                if (pass.ragged) {
                    copy_async<1>(cells, from.array, left, exists);
                    copy_async<1>(cells + 1, from.array, left + me.to_right(), exists);
                } else {
                    copy_async<PATCH_SIDE>(cells, from.array, left, exists);
                }
            }
        }
    }

    // Where the warp's words in a plane start.
    __device__ __forceinline__ uint32_t words_of(int32_t z) const {
        const PatchMap &map = pass.view.patches;
        const uint32_t plane =
            min((uint32_t)(z - map.origin[AXIS_Z]), (uint32_t)map.count[AXIS_Z] - 1);
        const int32_t row = min((me.y - map.origin[AXIS_Y]) >> 1, map.count[AXIS_Y] - 1);
        return __ldg(map.rows + (plane * map.count[AXIS_Y] + row));
    }

    // Each lane looks up one of the coming planes. Most have the words that are there already.
    __device__ __forceinline__ void copy_words(int32_t z) {
        if (started % WARP_LANES == 0) {
            const uint32_t own = words_of(z + my_lane());
            coming_words = my_lane() > 0 && own == words_of(z + my_lane() - 1) ? SAME_WORDS : own;
        }
        const uint32_t row = __shfl_sync(WHOLE_WARP, coming_words, started % WARP_LANES);
        if (row != SAME_WORDS) {
            WarpExtras &extras = me.warp->extras;
            copy_async<1>(extras.words + my_lane(), pass.view.patches.words,
                          row + min(extras.first_word + my_lane(), extras.last_word), true);
        }
    }

    const MarchThread<T> &me;
    const MarchPass &pass;
    BoxPlan &plan;
    const bool boxed;
    int32_t above; // a plane of the lattice
    uint32_t started = 0, coming_words = 0;
};
