// What a patch's sites do with their curl in one step of the march.
#pragma once

#include "cuda/march_memory.cuh"

// A warp's bulk poles in one plane, if it has any.
struct PlanePoles {
    StagedPatch rows; // by variable and axis
    bool exist;
};

// The coefficients, and then the sparse operation, the bulk poles and the probes. MARKED is for
// warps with a WORD_MARKED. A deeper pass has room for less: see plan/bricks.h.
template <int T, bool MARKED>
class PatchUpdate {
    static constexpr bool GENERAL = T <= MOST_GENERAL_STEPS;

  public:
    // For step t in plane z.
    __device__ __forceinline__ PatchUpdate(const MarchThread<T> &of, uint32_t word, int step,
                                           int32_t plane, PlanePoles own_poles)
        : me(of), pass(of.pass), t(step), z(plane),
          poles(own_poles), sparse{GENERAL || MARKED ? word & WORD_INDEX : word, 0, 0, 0} {
        if (MARKED && word & WORD_SPARSE) {
            sparse = load_constant<SparsePatch>(pass.view.patches.sparse + (word & WORD_INDEX));
        }
        injections =
            pass.injections + (size_t)(sparse.injected >> INJECTED_SHIFT) * SPARSE_PATCH_REALS;
    }

    // For the later steps of this patch.
    __device__ __forceinline__ void prefetch() const {
        UNROLLED_FOR(k, SLOTS_3D / 2) {
            if (sparse.injected >> 2 * k & 3) {
                prefetch_to_l2(injections + table_offset((Slot)(2 * k)));
            }
        }
    }

    __device__ __forceinline__ Patch operator()(Slot slot, Patch field, const Patch &curl) const {
        const Phase phase = slot_phase(slot);
        const Axis axis = slot_axis(slot);
        const bool has_material = phase == PHASE_E || (GENERAL && MARKED),
                   has_loss = GENERAL && has_material;
        const Patch inverse_material =
                        has_material ? coefficients(TABLE_MATERIAL + phase, axis) : Patch{},
                    conductance =
                        has_loss ? coefficients(TABLE_CONDUCTANCE + phase, axis) : Patch{};
        UNROLLED_FOR(c, PATCH_CELLS) {
            field[c] = has_loss ? next_field(field[c], inverse_material[c], conductance[c], curl[c])
                       : has_material ? next_lossless_field(field[c], inverse_material[c], curl[c])
                                      : field[c] + curl[c];
        }
        // Without these branches, more registers spill.
        const bool has_poles = GENERAL && phase == PHASE_E,
                   probed = t < T - 1 && sparse.probed != 0;
        if (MARKED && ((sparse.injected >> slot & 1) | probed)) {
            inject(slot, field);
            if (!has_poles) {
                probe(slot, field);
            }
        }
        if (has_poles) {
            apply_poles(axis, field, inverse_material, conductance);
        }
        if (MARKED && has_poles && probed) {
            probe(slot, field);
        }
        return field;
    }

  private:
    __device__ __forceinline__ Patch coefficients(int table, Axis axis) const {
        const PatchMap &map = pass.view.patches;
        const uint32_t record = table == TABLE_MATERIAL + PHASE_E || table >= TABLE_STRENGTH
                                    ? sparse.record
                                    : sparse.record & map.masks[table];
        return load_constant<Patch>(map.tables[table] + (size_t)record * RECORD_REALS +
                                    (size_t)axis * PATCH_CELLS);
    }

    __device__ __forceinline__ uint32_t table_offset(Slot slot) const {
        return slot * SPARSE_SLOT_REALS + (MOST_MARCH_STEPS - T + t) * PATCH_CELLS;
    }

    __device__ __forceinline__ void inject(Slot slot, Patch &field) const {
        const Patch added = sparse.injected >> slot & 1
                                ? load_constant<Patch>(injections + table_offset(slot))
                                : Patch{};
        UNROLLED_FOR(c, PATCH_CELLS) {
            const bool replaced = slot_phase(slot) == PHASE_E && t < T - 1 &&
                                  sparse.replaced >> (PATCH_CELLS * slot_axis(slot) + c) & 1;
            field[c] = replaced ? added[c] : field[c] + added[c];
        }
    }

    // The last step's probes are read from the state.
    __device__ __forceinline__ void probe(Slot slot, const Patch &field) const {
        if (t < T - 1) {
            me.store((sparse.probed != 0) & me.owns_plane(z),
                     pass.probes + (size_t)sparse.probed * SPARSE_PATCH_REALS, table_offset(slot),
                     PATCH_SIDE, field);
        }
    }

    __device__ __forceinline__ void apply_poles(Axis axis, Patch &field,
                                                const Patch &inverse_material,
                                                const Patch &conductance) const {
        if (T > MOST_POLE_STEPS) {
            apply_relaxation(axis, field);
        } else if (poles.exist && pass.has_one_pole) {
            apply_only_pole(axis, field);
        } else if (poles.exist) {
            subtract_polarisation(axis, field, inverse_material, conductance);
            advance_poles(axis, field);
        }
    }

    // For at most one pole, which has no p. It does not branch, so that the steps can overlap.
    __device__ __forceinline__ void apply_relaxation(Axis axis, Patch &field) const {
        const Patch strength = poles.exist ? coefficients(TABLE_STRENGTH, axis) : Patch{};
        Patch q = poles.exist ? variable(0, axis) : Patch{};
        UNROLLED_FOR(c, PATCH_CELLS) {
            field[c] -= q[c];
            q[c] = drude_change({pass.view.bulk.poles[0].damping, 0, strength[c]}, q[c], field[c]);
        }
        set_variable(0, axis, q);
    }

    // The usual case, without loops. Its q is variable 0, and its p variable 1.
    __device__ __forceinline__ void apply_only_pole(Axis axis, Patch &field) const {
        const auto pole = pass.view.bulk.poles[0];
        const Patch strength = coefficients(TABLE_STRENGTH, axis);
        Patch q = variable(0, axis), p = pole.p < 0 ? Patch{} : variable(1, axis);
        UNROLLED_FOR(c, PATCH_CELLS) {
            field[c] -= q[c];
            q[c] = pole_change({pole.damping, pole.spring, strength[c]}, p[c], q[c], field[c]);
            p[c] += q[c];
        }
        set_variable(0, axis, q);
        if (pole.p >= 0) {
            set_variable(1, axis, p);
        }
    }

    __device__ __forceinline__ Patch variable(int v, Axis axis) const {
        return poles.rows[v * AXES_3D + axis];
    }

    __device__ __forceinline__ void set_variable(int v, Axis axis, const Patch &values) const {
        if (t == T - 1) {
            me.store(poles.exist & me.owns_plane(z),
                     pass.out.bulk + (v * AXES_3D + axis) * pass.length, me.at + z * pass.plane,
                     pass.pitch, values);
            return;
        }
        UNROLLED_FOR(r, PATCH_SIDE) {
            if (poles.exist) {
                poles.rows.at(v * AXES_3D + axis, r) = values.row[r];
            }
        }
    }

    // Over all poles, of q or else of p.
    __device__ __forceinline__ Patch sum_of(bool of_q, Axis axis) const {
        const BulkPoles &bulk = pass.view.bulk;
        Patch sum = variable(of_q ? bulk.poles[0].q : bulk.poles[0].p, axis);
        ROLLED for (int k = 1; k < bulk.count; k++) {
            const Patch term = variable(of_q ? bulk.poles[k].q : bulk.poles[k].p, axis);
            UNROLLED_FOR(c, PATCH_CELLS) {
                sum[c] += term[c];
            }
        }
        return sum;
    }

    __device__ __forceinline__ void subtract_polarisation(Axis axis, Patch &field,
                                                          const Patch &inverse_material,
                                                          const Patch &conductance) const {
        const Patch change = sum_of(true, axis);
        field = field - change;
        if (pass.view.problem.loss_acts_on_poles) {
            const Patch before = sum_of(false, axis) - change;
            UNROLLED_FOR(c, PATCH_CELLS) {
                field[c] = less_pole_loss(field[c], inverse_material[c], conductance[c], before[c]);
            }
        }
    }

    __device__ __forceinline__ void advance_poles(Axis axis, const Patch &field) const {
        const BulkPoles &bulk = pass.view.bulk;
        ROLLED for (int k = 0; k < bulk.count; k++) {
            const auto pole = bulk.poles[k];
            const Patch strength = coefficients(TABLE_STRENGTH + k, axis);
            Patch q = variable(pole.q, axis), p = pole.p < 0 ? Patch{} : variable(pole.p, axis);
            UNROLLED_FOR(c, PATCH_CELLS) {
                q[c] = pole_change({pole.damping, pole.spring, strength[c]}, p[c], q[c], field[c]);
                p[c] += q[c];
            }
            set_variable(pole.q, axis, q);
            if (pole.p >= 0) {
                set_variable(pole.p, axis, p);
            }
        }
    }

    const MarchThread<T> &me;
    const MarchPass &pass;
    int t;
    int32_t z;
    PlanePoles poles;
    SparsePatch sparse;
    const Real *injections;
};
