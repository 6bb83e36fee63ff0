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
// No block waits for another, but neighbours start together and run the same instructions, so most
// halos come from the L2 cache. The steps need nearly every register: after a change, look for
// spills with -Xptxas -v.
#include <type_traits>

#include "cuda/march_cpml.cuh"
#include "cuda/march_update.cuh"

namespace {

// The components across z.
struct Transverse {
    Patch ex, ey, hx, hy;
};

template <int T, bool IN_Y>
class March {
    static constexpr int SIDE_AXES = SideCpml<T, IN_Y>::AXES;

  public:
    __device__ __forceinline__ March(const MarchThread<T> &thread, PsiQueue<T> &psi_queue)
        : me(thread), pass(thread.pass), queue(psi_queue), sides(thread), n(first_plane(thread)),
          loader(thread, n) {
    }

    // The steps start with zeros. As in a halo, those errors never reach a cell that the block
    // owns.
    __device__ __forceinline__ void run() {
        loader.start(n, nullptr);
        await_copies();
        take_staged();
        while (has_planes_left()) {
            if (general_planes == 0) {
                march_while<false, DielectricUpdate<T>>();
                march_while<true, DielectricUpdate<T>>();
            }
            march_while<false, GeneralUpdate<T>>();
            march_while<true, GeneralUpdate<T>>();
        }
        await_copies();
    }

  private:
    __device__ __forceinline__ static int32_t first_plane(const MarchThread<T> &thread) {
        const int32_t first = thread.brick.from[AXIS_Z] - T;
        return (thread.lattice().periodic[AXIS_Z] ? first : max(first, 0)) - 1;
    }

    __device__ __forceinline__ bool has_planes_left() const {
        return n < me.brick.to[AXIS_Z] + T - 1;
    }

    template <bool AT_END, class Update>
    __device__ __forceinline__ void march_while() {
        constexpr bool GENERAL = std::is_same_v<Update, GeneralUpdate<T>>;
        ROLLED while (has_planes_left() & ((general_planes != 0) == GENERAL) &
                      (((n < pass.inner_from) | (n >= pass.inner_to)) == AT_END)) {
            block_barrier(); // Hz and Ez are written
            step_transverse<std::conditional_t<AT_END, EndCpml<T>, NoEndCpml>, Update>();
            block_barrier(); // Ex and Hx are written
            n++;
            ring = ring == T ? 0 : ring + 1;
            step_normal<Update>();
            take_staged();
        }
    }

    // Of the plane so far below n.
    __device__ __forceinline__ PoleRows *poles_below(int planes) const {
        return me.poles + (ring >= planes ? ring - planes : ring - planes + T + 1) *
                              pass.view.bulk.variable_count;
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

    // The multiplication by a 1 that the compiler cannot see puts the register moves here. Left to
    // itself, it keeps old and new values in separate registers, and spills.
    __device__ __forceinline__ void hold(int t, Transverse own) {
        me.warp->ex_lower[t][my_lane()] = own.ex.row[0];
        me.warp->hx_upper[t][my_lane()] = own.hx.row[1];
        UNROLLED_FOR(c, PATCH_CELLS) {
            own.ex[c] *= pass.one;
            own.ey[c] *= pass.one;
            own.hx[c] *= pass.one;
            own.hy[c] *= pass.one;
        }
        held[t] = own;
    }

    __device__ __forceinline__ Patch staged(Slot slot) const {
        return me.rows_of(me.warp->staged[slot]);
    }

    // Empties the staged plane, and starts to copy the next.
    __device__ __forceinline__ void take_staged() {
        handed = {staged(SLOT_EX), staged(SLOT_EY), staged(SLOT_HX), staged(SLOT_HY)};
        set_ez(0, staged(SLOT_EZ));
        UNROLLED_FOR(k, SIDE_AXES * PHASE_COUNT) {
            handed_psi[k / 2][k % 2] = sides.load(k / 2, 0, PSI_H_ACROSS + k % 2);
        }
        UNROLLED_FOR(k, T) {
            words[T - k] = words[T - 1 - k];
        }
        words[0] = me.warp->staged_words[my_lane()].word;
        const bool general = __any_sync(WHOLE_WARP, words[0] & WORD_GENERAL);
        general_planes = (general_planes << 1 | general) & ((2U << T) - 1);
        const bool has_poles = __any_sync(WHOLE_WARP, words[0] & WORD_POLES);
        __syncwarp(); // all lanes have read what is about to be overwritten
        loader.start(n + 1, has_poles ? poles_below(T) : nullptr);
        prefetch_patch(words[0], general);
    }

    // Patches on faces have records of their own, which come from main memory.
    __device__ __forceinline__ void prefetch_patch(uint32_t word, bool general) const {
        const PatchMap &map = pass.view.patches;
        if (!general) {
            prefetch_to_l2(record_values(&map, TABLE_MATERIAL + PHASE_E, word, AXIS_Y));
        } else if (word & WORD_SPARSE) {
            prefetch_to_l1(map.sparse + (word & WORD_INDEX));
            UNROLLED_FOR(k, SLOTS_3D / 2) {
                prefetch_to_l2(pass.injections + ((word & WORD_INDEX) * SPARSE_PATCH_REALS +
                                                  2 * k * SPARSE_SLOT_REALS));
            }
        }
    }

    // Each step t advances Hz in plane n - t, and Ez in the plane below. The last step goes first:
    // it frees the place that the one before it fills, and step 0 needs the staged plane.
    template <class Update>
    __device__ __forceinline__ void step_normal() {
        UNROLLED_FOR(k, T) {
            const int t = T - 1 - k;
            const Update update_h(me, words[t], t, n - t, nullptr),
                update_e(me, words[t + 1], t, n - t - 1, poles_below(t + 1));
            const Transverse own = held_by(t);
            Patch along[AXES_2D][PHASE_COUNT] = {
                {forward_x(own.ey), backward_x(own.hy)},
                {forward_y(own.ex, me.warp[1].ex_lower[t][my_lane()]),
                 backward_y(own.hx, me.warp[-1].hx_upper[t][my_lane()])}};
            const Patch old_ez = ez_of(t);
            if (t == 0) {
                await_copies();
            }
            const Patch old_hz = t > 0 ? hz_of(t - 1) : staged(SLOT_HZ);
            Patch psi[AXES_2D * PHASE_COUNT];
            UNROLLED_FOR(m, SIDE_AXES * PHASE_COUNT) {
                psi[m] = sides.load(m / 2, t, PSI_HZ + m % 2);
            }
            UNROLLED_FOR(m, SIDE_AXES * PHASE_COUNT) {
                sides.apply(m / 2, t, PSI_HZ + m % 2, n - t - m % 2, along[m / 2][m % 2], psi[m]);
            }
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
    template <class Ends, class Update>
    __device__ __forceinline__ void step_transverse() {
        Ends ends(me, queue, n);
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
            UNROLLED_FOR(m, SIDE_AXES * PHASE_COUNT) {
                const Patch psi = handed_psi[m / 2][m % 2];
                if (t < T - 1) { // before `apply` overwrites it
                    handed_psi[m / 2][m % 2] = sides.load(m / 2, t + 1, PSI_H_ACROSS + m % 2);
                }
                sides.apply(m / 2, t, PSI_H_ACROSS + m % 2, z, along[m / 2][m % 2], psi);
            }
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
    PsiQueue<T> &queue;
    const SideCpml<T, IN_Y> sides;
    int32_t n;
    PlaneLoader<T, IN_Y> loader;
    int ring = 0;                // n modulo T + 1, give or take a constant
    uint32_t words[T + 1] = {};  // of planes n + 1, n, ...
    uint32_t general_planes = 0; // a bit for each of those in which the warp has a WORD_GENERAL

    // When step_transverse starts, step t holds its old E in plane n - t, and its new H in the
    // plane below. It is handed the old E of the plane above and the old H of its own plane, and
    // hands on the same for step t + 1.
    Transverse held[T] = {}, handed = {};
    Patch handed_psi[AXES_2D][PHASE_COUNT] = {};
};

template <int T>
__global__ void __launch_bounds__(MOST_MARCH_WARPS *WARP_LANES, 1)
    march_through_bricks(const __grid_constant__ MarchPass pass) {
    const Brick brick = pass.bricks[blockIdx.x];
    char *shared = dynamic_shared_memory();
    const int32_t size =
        shared_layout(&pass.view.problem, &brick, T, pass.view.bulk.variable_count).size;
    for (auto k = (int)threadIdx.x; k < size / (int)sizeof(Patch); k += (int)blockDim.x) {
        reinterpret_cast<Patch *>(shared)[k] = {};
    }
    __syncthreads(); // all shared memory is zero
    // The shuffle and the vote tell the compiler what is the same throughout a warp.
    const int warp = __shfl_sync(WHOLE_WARP, (int)threadIdx.x / WARP_LANES, 0);
    if (warp >= brick.warps) {
        return;
    }
    const MarchThread<T> thread(pass, brick, shared, warp);
    PsiQueue<T> queue;
    if (__any_sync(WHOLE_WARP, thread.cpml_cells(AXIS_Y, thread.y, thread.y + 1) > 0)) {
        March<T, true>(thread, queue).run();
    } else {
        March<T, false>(thread, queue).run();
    }
}

void find_psi(const Problem &problem, const State &state, Real *(&arrays)[AXES_3D][PSI_COUNT]) {
    for (int n = 0; n < AXES_3D * PSI_COUNT; n++) {
        const auto axis = (Axis)(n / PSI_COUNT);
        const bool first = n % PSI_COUNT < PHASE_COUNT;
        const Axis component = axis == AXIS_Z ? (first ? AXIS_X : AXIS_Y)
                               : first        ? AXIS_Z
                                              : (Axis)(AXIS_Y - axis);
        arrays[axis][n % PSI_COUNT] =
            state_psi(&state, axis, (Phase)(n % PHASE_COUNT)) +
            (component == next_axis(axis) ? 0 : psi_length(&problem, axis));
    }
}

void work_out_strides(MarchPass &pass, int steps) {
    const Problem &problem = pass.view.problem;
    const Lattice &lattice = problem.lattice;
    const CpmlAxis &ends = problem.cpml[AXIS_Z];
    const bool periodic = lattice.periodic[AXIS_Z];
    pass.length = lattice_length(&lattice);
    pass.pitch = (uint32_t)lattice.pitch;
    pass.plane = (uint32_t)lattice_stride(&lattice, AXIS_Z);
    pass.planes = (uint32_t)lattice.count[AXIS_Z];
    pass.psi_x_pitch = (uint32_t)psi_lattice(&problem, AXIS_X).pitch;
    for (int axis = 0; axis < AXES_2D; axis++) {
        const Lattice layers = psi_lattice(&problem, (Axis)axis);
        pass.psi_plane[axis] = (uint32_t)lattice_stride(&layers, AXIS_Z);
    }
    pass.low_z = (uint32_t)ends.low;
    pass.high_z = (uint32_t)ends.high;
    pass.inner_from = periodic ? INT32_MIN : (int32_t)ends.low + steps - 1;
    pass.inner_to = ends.high < lattice.count[AXIS_Z] ? (int32_t)ends.high : INT32_MAX;
    pass.period_z = periodic ? (int32_t)pass.planes : INT32_MAX;
    pass.ragged = lattice.periodic[AXIS_X] && lattice.count[AXIS_X] % QUAD != 0;
    find_psi(problem, pass.view.state, pass.psi_in);
    find_psi(problem, pass.out, pass.psi_out);
}

template <int T = MOST_MARCH_STEPS>
auto kernel_for(int steps) -> void (*)(MarchPass) {
    if constexpr (T > 2) {
        if (steps < T) {
            return kernel_for<T - 1>(steps);
        }
    }
    return march_through_bricks<T>;
}

} // namespace

void launch_march(CudaDevice &device, MarchPass pass, const BrickPlan &plan) {
    work_out_strides(pass, plan.steps);
    pass.bricks = plan.bricks;
    device.launch_with_shared(kernel_for(plan.steps), (unsigned)plan.count,
                              plan.most_warps * WARP_LANES, plan.shared_bytes, pass);
}
