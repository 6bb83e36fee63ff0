// The CPML in the march. Psi along x and y passes from step to step through shared memory, and psi
// along z too if there is room, or else through local memory.
#pragma once

#include "cuda/march_memory.cuh"

// SIDES: 2 if the warp lies in the CPML along y, or else 1 if its window meets that along x. On a
// graded grid, the differences along the other axes are only scaled.
template <int T, int SIDES, bool GRADED>
class SideCpml {
  public:
    __device__ __forceinline__ explicit SideCpml(const MarchThread<T> &of) : me(of) {
        UNROLLED_FOR(n, PHASE_COUNT * PATCH_SIDE) {
            const auto phase = (Phase)(n / PATCH_SIDE);
            const int r = n % PATCH_SIDE;
            along_x[phase][r] = coefficients(AXIS_X, phase, SIDES > 0 || GRADED ? me.x() + r : -1);
            if (SIDES == AXES_2D && my_lane() == 0) {
                const CpmlCoefficients layer = coefficients(AXIS_Y, phase, me.y + r);
                me.warp->extras.cpml_y[phase][0].row[0].cell[r] = layer.decay;
                me.warp->extras.cpml_y[phase][0].row[1].cell[r] = layer.drive;
                me.warp->extras.cpml_y[phase][1].row[0].cell[r] = layer.scale;
            } else if (GRADED && my_lane() == 0) {
                me.warp->extras.scale_y.row[phase].cell[r] =
                    coefficients(AXIS_Y, phase, me.y + r).scale;
            }
        }
    }

    // Stretches step t's differences for two components, from the psi `first` on. That of H is in
    // plane z.
    __device__ __forceinline__ void apply_all(int t, int first, int32_t z,
                                              Patch (&differences)[AXES_2D][PHASE_COUNT]) const {
        Patch psi[AXES_2D * PHASE_COUNT];
        UNROLLED_FOR(m, SIDES * PHASE_COUNT) {
            psi[m] = load(m / 2, t, first + m % 2, z);
        }
        UNROLLED_FOR(m, SIDES * PHASE_COUNT) {
            const int n = first + m % 2;
            apply(m / 2, t, n, n == PSI_EZ ? z - 1 : z, differences[m / 2][m % 2], psi[m]);
        }
        if constexpr (GRADED && SIDES < AXES_2D) {
            scale_others(differences);
        }
    }

    // Takes from the stage, which holds plane z, the psi that step 0 has not used yet.
    __device__ __forceinline__ void take_staged(int axis, int32_t z) const {
        if (axis == AXIS_Y || me.in_x) {
            const Patch psi[] = {staged(axis, PSI_EZ), staged(axis, PSI_H_ACROSS),
                                 staged(axis, PSI_E_ACROSS)};
            UNROLLED_FOR(k, PSI_COUNT - 1) {
                held(axis, 0, PSI_EZ + k, z) = psi[k];
            }
        }
    }

  private:
    __device__ __forceinline__ void scale_others(Patch (&differences)[AXES_2D][PHASE_COUNT]) const {
        const Patch scale_y = me.warp->extras.scale_y;
        UNROLLED_FOR(n, PHASE_COUNT * PATCH_CELLS) {
            const int phase = n / PATCH_CELLS, c = n % PATCH_CELLS;
            if (SIDES == 0) {
                differences[AXIS_X][phase][c] *= along_x[phase][c % PATCH_SIDE].scale;
            }
            differences[AXIS_Y][phase][c] *= scale_y.row[phase].cell[c / PATCH_SIDE];
        }
    }

    // The psi that step t starts from in plane z.
    __device__ __forceinline__ Patch load(int axis, int t, int n, int32_t z) const {
        Patch psi = {};
        if (axis == AXIS_Y || me.in_x) {
            psi = n == PSI_HZ && t == 0 ? staged(axis, n) : held(axis, t, n, z);
        }
        return psi;
    }

    // Stretches step t's difference in plane z, and hands psi on.
    __device__ __forceinline__ void apply(int axis, int t, int n, int32_t z, Patch &difference,
                                          Patch psi) const {
        const int phase = n % PHASE_COUNT;
        const Patch rates = axis == AXIS_Y ? me.warp->extras.cpml_y[phase][0] : Patch{};
        const Pair scale = axis == AXIS_Y ? me.warp->extras.cpml_y[phase][1].row[0] : Pair{};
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
            held(axis, t + 1, n, z) = psi;
        }
    }

    // Where step t finds its psi.
    __device__ __forceinline__ Patch &held(int axis, int t, int n, int32_t z) const {
        QuadPsi<T> &own = *me.psi[axis];
        const int half = my_lane() % 2;
        return n >= PSI_H_ACROSS ? own.across[(uint32_t)(z + 4 * T) % T][n % PHASE_COUNT][half]
               : t > 0           ? own.normal[t - 1][n][half]
                                 : own.staged_ez[half];
    }

    __device__ __forceinline__ Patch staged(int axis, int n) const {
        return me.staged_psi[axis][psi_place((Axis)axis, n)];
    }

    __device__ __forceinline__ CpmlCoefficients coefficients(Axis axis, Phase phase,
                                                             int32_t index) const {
        const Problem &problem = me.pass.view.problem;
        return GRADED ? graded_at(&problem, axis, phase, index)
                      : cpml_at(&problem.cpml[axis], phase,
                                index < me.lattice().count[axis] ? index : -1);
    }

    const MarchThread<T> &me;
    CpmlCoefficients along_x[PHASE_COUNT][PATCH_SIDE];
};

// By plane, modulo a power of two. A store to a line whose load is under way would stall the L1
// cache, so a step loads one plane and stores another.
template <int T>
using LocalPsi = Patch[T > 2 ? 4 : 2][PSI_COUNT];

// The CPML along z, for all steps that start from one plane.
template <int T>
class EndCpml {
  public:
    __device__ __forceinline__ EndCpml(const MarchThread<T> &of, LocalPsi<T> &earlier, int32_t z)
        : me(of), pass(of.pass), queue(earlier) {
        if (holds(z)) {
            pass.ragged ? load<true>(z) : load<false>(z);
        }
        prefetch_to_l1(pass.plane_cpml + z + 1);
        const int r = my_lane() % PATCH_SIDE;
        if (holds(z + 1) & me.exists[0] & me.exists[1]) {
            UNROLLED_FOR(n, PSI_COUNT) {
                prefetch_to_l2(pass.psi_in[n] +
                               (plane_start(z + 1) + me.at + r * me.rows_up * pass.pitch));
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
        if (t == T - 1) {
            UNROLLED_FOR(n, PSI_COUNT) {
                me.store(holds(z) & me.owns_plane(z), pass.psi_out[AXIS_Z][n],
                         me.at + plane_start(z), pass.pitch, psi[n]);
            }
        } else if (me.brick.shares_queue) {
            exchange(
                reinterpret_cast<PsiQueue<T> *>(me.shared + me.layout.queue)[threadIdx.x].held[t]);
        } else {
            pass_locally(z);
        }
    }

  private:
    __device__ __forceinline__ void exchange(Patch (&held)[PSI_COUNT]) {
        UNROLLED_FOR(n, PSI_COUNT) {
            const Patch next = held[n];
            held[n] = psi[n];
            psi[n] = next;
        }
    }

    __device__ __forceinline__ void pass_locally(int32_t z) {
        constexpr int MASK = sizeof queue / sizeof queue[0] - 1;
        UNROLLED_FOR(n, PSI_COUNT) {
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

    template <bool RAGGED>
    __device__ __forceinline__ void load(int32_t z) {
        UNROLLED_FOR(n, PSI_COUNT) {
            psi[n] = me.template load<RAGGED>(pass.psi_in[n], plane_start(z));
        }
    }

    __device__ __forceinline__ bool holds(int32_t z) const {
        return ((uint32_t)z < pass.low_z) | ((uint32_t)z - pass.high_z < pass.planes - pass.high_z);
    }
    __device__ __forceinline__ uint32_t plane_start(int32_t z) const {
        return (z - ((uint32_t)z < pass.low_z ? 0 : pass.high_z - pass.low_z)) * pass.plane;
    }

    const MarchThread<T> &me;
    const MarchPass &pass;
    LocalPsi<T> &queue;
    Patch psi[PSI_COUNT] = {};
    PlaneCpml layers = {};
};

// For the other planes of a graded grid.
class PlaneScales {
  public:
    template <int T>
    __device__ __forceinline__ PlaneScales(const MarchThread<T> &me, const LocalPsi<T> &, int32_t z)
        : planes(me.pass.plane_cpml) {
        prefetch_to_l1(planes + z + 1);
    }

    __device__ __forceinline__ void enter(int32_t z) {
        scales = load_constant<Pair>(&planes[z].of[PHASE_H][2]);
    }

    __device__ __forceinline__ Patch apply(Patch difference, int n) const {
        UNROLLED_FOR(c, PATCH_CELLS) {
            difference[c] *= scales.cell[n % PHASE_COUNT];
        }
        return difference;
    }

    __device__ static void leave(int, int32_t) {
    }

  private:
    const PlaneCpml *planes;
    Pair scales = {}; // by phase
};

// And for those of a uniform one.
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
