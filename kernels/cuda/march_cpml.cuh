// The CPML in the march. Psi along x and y passes from step to step through shared memory, and psi
// along z, which few planes need, through local memory.
#pragma once

#include "cuda/march_memory.cuh"

// IN_Y: whether the warp lies in the CPML along y. All threads run the code for x, so that
// neighbouring blocks keep pace.
template <int T, bool IN_Y>
class SideCpml {
  public:
    static constexpr int AXES = 1 + IN_Y;

    __device__ __forceinline__ explicit SideCpml(const MarchThread<T> &of) : me(of) {
        UNROLLED_FOR(n, PHASE_COUNT * PATCH_SIDE) {
            const auto phase = (Phase)(n / PATCH_SIDE);
            const int r = n % PATCH_SIDE;
            along_x[phase][r] = coefficients(AXIS_X, phase, me.x() + r);
            if (IN_Y && my_lane() == 0) {
                const CpmlCoefficients layer = coefficients(AXIS_Y, phase, me.y + r);
                me.warp->cpml_y[phase][0].row[0].cell[r] = layer.decay;
                me.warp->cpml_y[phase][0].row[1].cell[r] = layer.drive;
                me.warp->cpml_y[phase][1].row[0].cell[r] = layer.scale;
            }
        }
    }

    // The psi that step t starts from.
    __device__ __forceinline__ Patch load(int axis, int t, int n) const {
        const QuadPsi<T> &own = *me.psi[axis];
        const int half = my_lane() % 2;
        Patch psi = {};
        if (axis == AXIS_Y || me.in_x) {
            psi = t > 0 ? own.held[t - 1][n][half]
                        : Patch{{own.staged[n][0][half], own.staged[n][1][half]}};
        }
        return psi;
    }

    // Stretches step t's difference in plane z, and hands psi on.
    __device__ __forceinline__ void apply(int axis, int t, int n, int32_t z, Patch &difference,
                                          Patch psi) const {
        const int phase = n % PHASE_COUNT;
        const Patch rates = axis == AXIS_Y ? me.warp->cpml_y[phase][0] : Patch{};
        const Pair scale = axis == AXIS_Y ? me.warp->cpml_y[phase][1].row[0] : Pair{};
        UNROLLED_FOR(c, PATCH_CELLS) {
            const int r = c / PATCH_SIDE;
            const CpmlCoefficients along_y = {rates.row[0].cell[r], rates.row[1].cell[r],
                                              scale.cell[r]};
            difference[c] = stretched(
                difference[c], axis == AXIS_X ? along_x[phase][c % PATCH_SIDE] : along_y, &psi[c]);
        }
        const MarchPass &pass = me.pass;
        const bool inside = (axis == AXIS_Y) | me.in_x;
        if (t == T - 1) {
            const uint32_t at = axis == AXIS_X ? me.psi_x_at : me.at + me.psi_y_shift;
            me.store(inside & me.owns_plane(z), pass.psi_out[axis][n],
                     at + z * pass.psi_plane[axis], axis == AXIS_X ? pass.psi_x_pitch : pass.pitch,
                     psi);
        } else if (inside) {
            me.psi[axis]->held[t][n][my_lane() % 2] = psi;
        }
    }

  private:
    __device__ __forceinline__ CpmlCoefficients coefficients(Axis axis, Phase phase,
                                                             int32_t index) const {
        return cpml_at(&me.pass.view.problem.cpml[axis], phase,
                       index < me.lattice().count[axis] ? index : -1);
    }

    const MarchThread<T> &me;
    CpmlCoefficients along_x[PHASE_COUNT][PATCH_SIDE];
};

// By plane, modulo a power of two.
template <int T>
using PsiQueue = Patch[T > 2 ? 4 : 2][PSI_COUNT];

// The CPML along z, for all steps that start from one plane.
template <int T>
class EndCpml {
  public:
    __device__ __forceinline__ EndCpml(const MarchThread<T> &of, PsiQueue<T> &earlier, int32_t z)
        : me(of), pass(of.pass), queue(earlier) {
        if (holds(z)) {
            UNROLLED_FOR(n, PSI_COUNT) {
                psi[n] = me.load(pass.psi_in[AXIS_Z][n], plane_start(z));
            }
        }
        if (holds(z + 1) & me.quad_exists) {
            UNROLLED_FOR(n, PSI_COUNT) {
                prefetch_to_l2(pass.psi_in[AXIS_Z][n] + (plane_start(z + 1) + me.quad_at));
            }
        }
    }

    __device__ __forceinline__ void enter(int32_t z) {
        layers = load_constant<PlaneCpml>(pass.plane_cpml + z);
    }

    __device__ __forceinline__ Patch apply(Patch difference, int n) {
        const Real *layer = layers.of[n % PHASE_COUNT];
        UNROLLED_FOR(c, PATCH_CELLS) {
            difference[c] = stretched(difference[c], {layer[0], layer[1], layer[2]}, &psi[n][c]);
        }
        return difference;
    }

    // After step t in plane z: hands its psi on, and takes that of the plane below.
    __device__ __forceinline__ void leave(int t, int32_t z) {
        constexpr int MASK = sizeof queue / sizeof queue[0] - 1;
        UNROLLED_FOR(n, PSI_COUNT) {
            if (t == T - 1) {
                me.store(holds(z) & me.owns_plane(z), pass.psi_out[AXIS_Z][n],
                         me.at + plane_start(z), pass.pitch, psi[n]);
                continue;
            }
            Patch next = {};
            if (holds(z - 1)) {
                next = queue[(z - 1) & MASK][n];
            }
            if (holds(z)) {
                queue[z & MASK][n] = psi[n];
            }
            psi[n] = next;
        }
    }

  private:
    __device__ __forceinline__ bool holds(int32_t z) const {
        return ((uint32_t)z < pass.low_z) | ((uint32_t)z - pass.high_z < pass.planes - pass.high_z);
    }
    __device__ __forceinline__ uint32_t plane_start(int32_t z) const {
        return (z - ((uint32_t)z < pass.low_z ? 0 : pass.high_z - pass.low_z)) * pass.plane;
    }

    const MarchThread<T> &me;
    const MarchPass &pass;
    PsiQueue<T> &queue;
    Patch psi[PSI_COUNT] = {};
    PlaneCpml layers = {};
};

// For the other planes.
struct NoEndCpml {
    template <class... Arguments>
    __device__ explicit NoEndCpml(const Arguments &...) {
    }
    __device__ static void enter(int32_t) {
    }
    __device__ static Patch apply(const Patch &difference, int) {
        return difference;
    }
    __device__ static void leave(int, int32_t) {
    }
};
