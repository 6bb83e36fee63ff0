// What a patch's sites do with their curl in one step of the march.
#pragma once

#include "cuda/march_memory.cuh"

// For warps in which no word is WORD_GENERAL.
template <int T>
class DielectricUpdate {
  public:
    __device__ __forceinline__ DielectricUpdate(const MarchThread<T> &me, uint32_t word, int,
                                                int32_t, PoleRows *)
        : record(me.pass.view.patches.tables[TABLE_MATERIAL + PHASE_E] +
                 (size_t)word * RECORD_REALS) {
    }

    __device__ __forceinline__ Patch operator()(Slot slot, Patch field, const Patch &curl) const {
        const bool electric = slot_phase(slot) == PHASE_E;
        const Patch inverse_material =
            electric ? load_constant<Patch>(record + (size_t)slot_axis(slot) * PATCH_CELLS)
                     : Patch{};
        UNROLLED_FOR(c, PATCH_CELLS) {
            field[c] = electric ? next_lossless_field(field[c], inverse_material[c], curl[c])
                                : field[c] + curl[c];
        }
        return field;
    }

  private:
    const Real *record;
};

// Any coefficients, and then the sparse operation, the bulk poles and the probes.
template <int T>
class GeneralUpdate {
  public:
    // For step t in plane z, whose bulk poles are `rows`.
    __device__ __forceinline__ GeneralUpdate(const MarchThread<T> &of, uint32_t own_word, int step,
                                             int32_t plane, PoleRows *rows)
        : me(of), pass(of.pass), word(own_word), t(step), z(plane),
          poles(rows), sparse{own_word & WORD_INDEX, 0, 0, 0} {
        if (word & WORD_SPARSE) {
            sparse = load_constant<SparsePatch>(pass.view.patches.sparse + (word & WORD_INDEX));
        }
    }

    __device__ __forceinline__ Patch operator()(Slot slot, Patch field, const Patch &curl) const {
        const Phase phase = slot_phase(slot);
        const Axis axis = slot_axis(slot);
        const Patch inverse_material = coefficients(TABLE_MATERIAL + phase, axis),
                    conductance = coefficients(TABLE_CONDUCTANCE + phase, axis);
        const bool injected = sparse.injected >> slot & 1;
        const Patch added =
            injected ? load_constant<Patch>(pass.injections + table_offset(word & WORD_INDEX, slot))
                     : Patch{};
        UNROLLED_FOR(c, PATCH_CELLS) {
            field[c] = next_field(field[c], inverse_material[c], conductance[c], curl[c]);
            const bool replaced =
                phase == PHASE_E && t < T - 1 && sparse.replaced >> (PATCH_CELLS * axis + c) & 1;
            field[c] = replaced ? added[c] : field[c] + added[c];
        }
        if (phase == PHASE_E && word & WORD_POLES) {
            subtract_polarisation(axis, field, inverse_material, conductance);
            advance_poles(axis, field);
        }
        if (t < T - 1 && sparse.probed >> slot & 1) {
            me.store(me.owns_plane(z), pass.probes,
                     table_offset(sparse.probed >> PROBED_SHIFT, slot), PATCH_SIDE, field);
        }
        return field;
    }

  private:
    __device__ __forceinline__ Patch coefficients(int table, Axis axis) const {
        return load_constant<Patch>(record_values(&pass.view.patches, table, sparse.record, axis));
    }

    __device__ __forceinline__ uint32_t table_offset(uint32_t patch, Slot slot) const {
        return patch * SPARSE_PATCH_REALS + slot * SPARSE_SLOT_REALS +
               (MOST_MARCH_STEPS - T + t) * PATCH_CELLS;
    }

    __device__ __forceinline__ Patch variable(int v, Axis axis) const {
        return me.rows_of(poles[v].of[axis]);
    }

    __device__ __forceinline__ void set_variable(int v, Axis axis, const Patch &values) const {
        if (t == T - 1) {
            me.store(pass.out.bulk + (v * AXES_3D + axis) * pass.length, z, values);
            return;
        }
        UNROLLED_FOR(r, PATCH_SIDE) {
            poles[v].of[axis][r][my_lane()] = values.row[r];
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
    uint32_t word;
    int t;
    int32_t z;
    PoleRows *poles;
    SparsePatch sparse;
};
