// The tuned path in 3-D: T steps in one pass over memory, from one copy of the state to the other.
// It is 3.5-D blocking (Nguyen et al., SC 2010).
//
// A block marches up through a brick's window. When step 0 is in plane n, step t is in plane n - t.
// A warp spans the window, so x passes by shuffles, y through shared memory, and z stays with the
// thread. A plane takes two barriers, whatever T is:
//
// - Hz and Ez have no difference along z, so all T steps of them are independent.
// - The other four need their neighbours in the plane only from Hz and Ez, so a thread takes them
//   through all T steps alone.
//
// No block waits for another, but neighbours start together, so about half of the halos come from
// the L2 cache. Each mix of CPMLs and marks has a loop of its own. The steps need nearly every
// register: after a change, look for spills in those loops.
#pragma once

#include <type_traits>

#include "cuda/march_cpml.cuh"
#include "cuda/march_loader.cuh"
#include "cuda/march_update.cuh"

// The components across z.
struct Transverse {
    Patch ex, ey, hx, hy;
};

// SIDES is as in SideCpml.
template <int T, int SIDES, bool GRADED>
class March {
    using InnerPlanes = std::conditional_t<GRADED, PlaneScales, NoEndCpml>;

  public:
    __device__ __forceinline__ March(const MarchThread<T> &thread, LocalPsi<T> &psi_queue)
        : me(thread), pass(thread.pass), queue(psi_queue), sides(thread), n(first_plane(thread)),
          loader(thread, n) {
    }

    // The steps start with zeros. As in a halo, those errors never reach a cell that the block
    // owns.
    __device__ __forceinline__ void run() {
        block_barrier(); // the boxes are planned
        loader.start(n, 0);
        block_barrier(); // and ordered
        loader.await();
        take_staged();
        while (has_planes_left()) {
            if (marked_planes == 0) {
                march_while<false, false>();
                march_while<true, false>();
            }
            march_while<false, true>();
            march_while<true, true>();
        }
    }

  private:
    __device__ __forceinline__ static int32_t first_plane(const MarchThread<T> &thread) {
        const int32_t first = thread.brick.from[AXIS_Z] - T;
        return (thread.lattice().periodic[AXIS_Z] ? first : max(first, 0)) - 1;
    }

    __device__ __forceinline__ bool has_planes_left() const {
        return n < me.brick.to[AXIS_Z] + T - 1;
    }

    template <bool AT_END, bool MARKED>
    __device__ __forceinline__ void march_while() {
        using Update = PatchUpdate<T, MARKED>;
        ROLLED while (has_planes_left() & ((marked_planes != 0) == MARKED) &
                      (((n < pass.inner_from) | (n >= pass.inner_to)) == AT_END)) {
            std::conditional_t<AT_END, EndCpml<T>, InnerPlanes> ends(me, queue, n);
            block_barrier(); // Hz and Ez are written, and the stage is empty
            loader.start(n + 1, ring == T ? 0 : ring + 1);
            step_transverse<Update>(ends);
            block_barrier(); // Ex and Hx are written
            n++;
            ring = ring == T ? 0 : ring + 1;
            step_normal<Update>();
            take_staged();
        }
    }

    // Of the plane so far below n.
    __device__ __forceinline__ PlanePoles poles_below(int planes) const {
        return {me.poles(ring >= planes ? ring - planes : ring - planes + T + 1),
                me.has_poles(n - planes)};
    }

    __device__ __forceinline__ Patch ez_of(int t) const {
        return {{me.warp->ez_lower[t][my_lane()], me.warp->ez_upper[t][my_lane()]}};
    }
    __device__ __forceinline__ Patch hz_of(int t) const {
        return {{me.warp->hz_lower[t][my_lane()], me.warp->hz_upper[t][my_lane()]}};
    }
    __device__ __forceinline__ void set_ez(int t, const Patch &ez) const {
        me.warp->ez_lower[t][my_lane()] = ez.row[0];
        me.warp->ez_upper[t][my_lane()] = ez.row[1];
    }
    __device__ __forceinline__ void set_hz(int t, const Patch &hz) const {
        me.warp->hz_lower[t][my_lane()] = hz.row[0];
        me.warp->hz_upper[t][my_lane()] = hz.row[1];
    }

    __device__ __forceinline__ Transverse held_by(int t) const {
        Transverse own = held[t];
        own.ex.row[0] = me.warp->ex_lower[t][my_lane()];
        own.hx.row[1] = me.warp->hx_upper[t][my_lane()];
        return own;
    }

    __device__ __forceinline__ void hold(int t, const Transverse &own) {
        me.warp->ex_lower[t][my_lane()] = own.ex.row[0];
        me.warp->hx_upper[t][my_lane()] = own.hx.row[1];
        held[t] = own;
    }

    __device__ __forceinline__ Patch staged(Slot slot) const {
        const int place = field_place(slot);
        return place < FIELDS_HERE ? me.staged_here[place] : me.staged_above[place - FIELDS_HERE];
    }

    // Empties the stage.
    __device__ __forceinline__ void take_staged() {
        handed = {staged(SLOT_EX), staged(SLOT_EY), staged(SLOT_HX), staged(SLOT_HY)};
        set_ez(0, staged(SLOT_EZ));
        UNROLLED_FOR(axis, SIDES) {
            sides.take_staged(axis, n);
        }
        take_word();
    }

    __device__ __forceinline__ void take_word() {
        UNROLLED_FOR(k, T) {
            words[T - k] = words[T - 1 - k];
        }
        words[0] = me.warp->extras.words[my_lane()];
        const bool marked = __any_sync(WHOLE_WARP, words[0] & WORD_MARKED);
        marked_planes = (marked_planes << 1 | marked) & ((2U << T) - 1);
        // Patches on faces have records of their own, which come from main memory.
        const PatchMap &map = pass.view.patches;
        const uint32_t index = words[0] & WORD_INDEX;
        const Real *record = map.tables[TABLE_MATERIAL + PHASE_E] + (size_t)index * RECORD_REALS;
        prefetch_to_l1(words[0] & WORD_SPARSE ? (const void *)(map.sparse + index)
                                              : record + PATCH_CELLS);
        __syncwarp(); // without it the compiler doubts that the loops are uniform
    }

    // Each step t advances Hz in plane n - t, and Ez in the plane below. The last step goes first:
    // it frees the place that the one before it fills, and step 0 needs the staged plane.
    template <class Update>
    __device__ __forceinline__ void step_normal() {
        UNROLLED_FOR(k, T) {
            const int t = T - 1 - k;
            const Update update_h(me, words[t], t, n - t, {}),
                update_e(me, words[t + 1], t, n - t - 1, poles_below(t + 1));
            const Transverse own = held_by(t);
            Patch along[AXES_2D][PHASE_COUNT] = {
                {forward_x(own.ey), backward_x(own.hy)},
                {forward_y(own.ex, me.warp[1].ex_lower[t][my_lane()]),
                 backward_y(own.hx, me.warp[-1].hx_upper[t][my_lane()])}};
            const Patch old_ez = ez_of(t);
            if (t == 0) {
                update_h.prefetch();
                loader.await();
            }
            const Patch old_hz = t > 0 ? hz_of(t - 1) : staged(SLOT_HZ);
            sides.apply_all(t, PSI_HZ, n - t, along);
            const Patch hz =
                update_h(SLOT_HZ, old_hz, along[AXIS_Y][PHASE_H] - along[AXIS_X][PHASE_H]);
            const Patch ez =
                update_e(SLOT_EZ, old_ez, along[AXIS_X][PHASE_E] - along[AXIS_Y][PHASE_E]);
            set_hz(t, hz);
            if (t < T - 1) {
                set_ez(t + 1, ez);
            } else {
                me.store(pass.out.array[SLOT_HZ], n - t, hz);
                me.store(pass.out.array[SLOT_EZ], n - T, ez);
            }
        }
    }

    // Each step t advances Hx, Hy, Ex and Ey in plane n - t.
    template <class Update, class Ends>
    __device__ __forceinline__ void step_transverse(Ends &ends) {
        UNROLLED_FOR(t, T) {
            const int32_t z = n - t;
            ends.enter(z);
            const Update update(me, words[t + 1], t, z, poles_below(t));
            const Patch ez = ez_of(t), hz = hz_of(t);
            const Transverse own = held_by(t), given = handed;
            Patch along[AXES_2D][PHASE_COUNT] = {
                {forward_x(ez), backward_x(hz)},
                {forward_y(ez, me.warp[1].ez_lower[t][my_lane()]),
                 backward_y(hz, me.warp[-1].hz_upper[t][my_lane()])}};
            sides.apply_all(t, PSI_H_ACROSS, z, along);
            const Patch hx = update(SLOT_HX, given.hx,
                                    ends.apply(given.ey - own.ey, PSI_HX) - along[AXIS_Y][PHASE_H]);
            const Patch hy = update(SLOT_HY, given.hy,
                                    along[AXIS_X][PHASE_H] - ends.apply(given.ex - own.ex, PSI_HY));
            const Patch ex =
                update(SLOT_EX, own.ex, along[AXIS_Y][PHASE_E] - ends.apply(hy - own.hy, PSI_EX));
            const Patch ey =
                update(SLOT_EY, own.ey, ends.apply(hx - own.hx, PSI_EY) - along[AXIS_X][PHASE_E]);
            ends.leave(t, z);
            hold(t, {given.ex, given.ey, hx, hy});
            handed = {ex, ey, own.hx, own.hy};
            if (t == T - 1) {
                me.store(pass.out.array[SLOT_EX], z, ex);
                me.store(pass.out.array[SLOT_EY], z, ey);
                me.store(pass.out.array[SLOT_HX], z, hx);
                me.store(pass.out.array[SLOT_HY], z, hy);
            }
        }
    }

    const MarchThread<T> &me;
    const MarchPass &pass;
    LocalPsi<T> &queue;
    const SideCpml<T, SIDES, GRADED> sides;
    int32_t n;
    PlaneLoader<T, SIDES> loader;
    int ring = 0;               // n modulo T + 1, give or take a constant
    uint32_t words[T + 1] = {}; // of planes n + 1, n, ...
    uint32_t marked_planes = 0; // a bit for each of those in which the warp has a WORD_MARKED

    // When step_transverse starts, step t holds its old E in plane n - t, and its new H in the
    // plane below. It is handed the old E of the plane above and the old H of its own plane, and
    // hands on the same for step t + 1.
    Transverse held[T] = {}, handed = {};
};

template <int T, bool GRADED>
__global__ void __launch_bounds__(MOST_MARCH_WARPS *WARP_LANES, 1)
    march_through_bricks(const __grid_constant__ MarchPass pass) {
    const Brick brick = pass.bricks[blockIdx.x];
    char *shared = dynamic_shared_memory();
    const int32_t size =
        shared_layout(&pass.view.problem, &brick, T, pass.view.bulk.variable_count).size;
    for (auto k = (int)threadIdx.x; k < size / (int)sizeof(Patch); k += (int)blockDim.x) {
        reinterpret_cast<Patch *>(shared)[k] = {};
    }
    fence_box_copies();
    __syncthreads(); // all shared memory is zero
    // The shuffle and the vote tell the compiler what is the same throughout a warp.
    const int warp = __shfl_sync(WHOLE_WARP, (int)threadIdx.x / WARP_LANES, 0);
    if (warp >= brick.warps) {
        return;
    }
    const MarchThread<T> thread(pass, brick, shared, warp);
    if (threadIdx.x == 0) {
        plan_boxes(thread);
    }
    LocalPsi<T> queue;
    if (__any_sync(WHOLE_WARP, thread.cpml_cells(AXIS_Y, thread.y, thread.y + 1) > 0)) {
        March<T, 2, GRADED>(thread, queue).run();
    } else if (__any_sync(WHOLE_WARP, thread.in_x)) {
        March<T, 1, GRADED>(thread, queue).run();
    } else {
        March<T, 0, GRADED>(thread, queue).run();
    }
}

template <int T, bool GRADED>
MarchKernel march_kernel() {
    if constexpr (T <= MOST_MARCH_STEPS) {
        return march_through_bricks<T, GRADED>;
    }
    return nullptr;
}
