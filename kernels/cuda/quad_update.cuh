// The Yee update of one quad of a volume, in place, with the march's patches and layers. It has the
// bits of yee_update_cell, but finds its neighbours and coefficients once for twelve sites.
#pragma once

#include "cuda/quad.cuh"

template <Phase PHASE>
class QuadUpdate {
  public:
    // `first` is the quad's first cell.
    __device__ __forceinline__ QuadUpdate(const FieldView &of, CellIndex first)
        : view(of), place(first), at(place_index(&of.problem, first)),
          cells((int)index_min(of.problem.lattice.count[AXIS_X] - first.at[AXIS_X], QUAD)) {
        UNROLLED_FOR(half, QUAD / PATCH_SIDE) {
            first.at[AXIS_X] = place.at[AXIS_X] + index_min(half * PATCH_SIDE, cells - 1);
            const uint32_t word = patch_word(&view.patches, first.at), index = word & WORD_INDEX;
            records[half] = word & WORD_SPARSE ? view.patches.sparse[index].record : index;
        }
    }

    __device__ __forceinline__ void run() const {
        Quad fields[AXES_3D];
        UNROLLED_FOR(n, AXES_3D) {
            const auto axis = (Axis)n;
            const Slot slot = slot_of(PHASE, axis);
            const Quad field = quad_at(view.state.array[slot], at);
            const Quad along_b = difference(slot, next_axis(axis)),
                       along_c = difference(slot, next_axis(next_axis(axis)));
            const Quad inverse_material = coefficients(TABLE_MATERIAL + PHASE, axis),
                       conductance = coefficients(TABLE_CONDUCTANCE + PHASE, axis);
            UNROLLED_FOR(c, QUAD) {
                fields[n][c] = next_field(field[c], inverse_material[c], conductance[c],
                                          curl_of(PHASE, along_b[c], along_c[c]));
            }
        }
        UNROLLED_FOR(n, AXES_3D) {
            quad_at(view.state.array[slot_of(PHASE, (Axis)n)], at) = first_cells(fields[n], cells);
        }
    }

  private:
    __device__ __forceinline__ Quad coefficients(int table, Axis axis) const {
        const PatchMap &map = view.patches;
        Quad values;
        UNROLLED_FOR(c, QUAD) {
            const int cell = (int)(place.at[AXIS_Y] & 1) * PATCH_SIDE + c % PATCH_SIDE;
            values[c] =
                map.masks[table] == 0
                    ? __ldg(map.tables[table])
                    : __ldg(record_values(&map, table, records[c / PATCH_SIDE], axis) + cell);
        }
        return values;
    }

    // The cells that the differences read: the next along an axis for H, and those before for E.
    __device__ __forceinline__ Quad neighbours(Real *field, const Quad &here, Axis axis) const {
        const int end = axis == AXIS_X && PHASE == PHASE_H ? cells - 1 : 0;
        const int64_t offset =
            neighbour_offset(&view.problem.lattice, PHASE, axis, place.at[axis] + end);
        if (axis != AXIS_X) {
            return offset == NO_NEIGHBOUR ? quad_of(0) : quad_at(field, at + offset);
        }
        const Real outer = offset == NO_NEIGHBOUR ? 0 : field[at + end + offset];
        Quad there;
        UNROLLED_FOR(c, QUAD) {
            there[c] = c == end ? outer : here[(c + (PHASE == PHASE_H ? 1 : QUAD - 1)) % QUAD];
        }
        return there;
    }

    // As yee_difference. The march's layers along x hold whole quads.
    __device__ __forceinline__ Quad difference(Slot slot, Axis axis) const {
        Real *field =
            view.state.array[slot_of(other_phase(PHASE), third_axis(slot_axis(slot), axis))];
        const Quad here = quad_at(field, at), there = neighbours(field, here, axis);
        const CpmlAxis &cpml = view.problem.cpml[axis];
        const bool in_layer = layer_depth(&cpml, place.at[axis]) >= 0;
        Real *psi = in_layer ? psi_at(&view.problem, &view.state, slot, axis, place) : nullptr;
        Quad values;
        UNROLLED_FOR(c, QUAD) {
            const int64_t index = place.at[axis] + (axis == AXIS_X ? c : 0);
            values[c] = PHASE == PHASE_H ? there[c] - here[c] : here[c] - there[c];
            if (in_layer && c < cells) {
                values[c] = stretched(values[c], cpml_at(&cpml, PHASE, index), psi + c);
            } else if (cpml.width[PHASE] && c < cells) {
                values[c] = cpml.scale[PHASE][index] * values[c];
            }
        }
        return values;
    }

    const FieldView &view;
    CellIndex place;
    int64_t at;
    int cells; // within the lattice
    uint32_t records[QUAD / PATCH_SIDE] = {};
};
