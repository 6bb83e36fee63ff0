#include "cpu/fused_volume_rows.h"

#include "cpu/wide.h"

#ifdef WIDE
#define UNROLLED _Pragma("GCC unroll 3")

typedef __mmask16 Lanes;

// One component of the other phase along a row.
typedef struct {
    const Real *flux, *inverse_material;
} RowField;

// The difference along one axis that drives one component.
typedef struct {
    RowField beside;
    Real *psi; // NULL outside the layers; along x, of the next cell that lies in one
    Real end;  // along x: the field past the row's end
} FusedTerm;

typedef struct {
    Real *flux[AXES_3D];
    const Real *loss_factor[AXES_3D];
    RowField here[AXES_3D];
    FusedTerm terms[AXES_3D][2]; // by axis, for its next_axis and the one after
    CpmlCoefficients layers[AXES_3D];
} RowPlan;

// Of a block: the cells within the row, those of them with a neighbour along x in it, and those in
// its layers.
typedef struct {
    Lanes cells, paired, layered;
} Masks;

SHARED_INLINE Axis axis_after(Axis axis, int n) {
    return n == 0 ? next_axis(axis) : next_axis(next_axis(axis));
}

SHARED_INLINE RowField source_at(const VolumeRows *rows, Slot slot, int64_t at) {
    const Real *inverse_material = rows->problem->inverse_material[slot];
    return (RowField){rows->state->array[slot] + at,
                      inverse_material ? inverse_material + at : rows->ones};
}

SHARED_INLINE FusedTerm term_of(const VolumeRows *rows, Phase phase, Axis axis, int n,
                                CellIndex place) {
    const Problem *problem = rows->problem;
    const Slot slot = slot_of(other_phase(phase), axis_after(axis, 1 - n));
    const int64_t at = place_index(problem, place);
    const int64_t last = phase == PHASE_H ? problem->lattice.count[AXIS_X] - 1 : 0;
    const int64_t offset =
        neighbour_offset(&problem->lattice, phase, axis, axis == AXIS_X ? last : place.at[axis]);
    FusedTerm term = {.beside = {rows->zeros, rows->ones}};
    if (axis == AXIS_X) {
        term.end =
            offset == NO_NEIGHBOUR ? 0 : field_at(problem, rows->state, slot, at + last + offset);
        place.at[AXIS_X] = problem->cpml[AXIS_X].low > 0 ? 0 : problem->cpml[AXIS_X].high;
    } else if (offset != NO_NEIGHBOUR) {
        term.beside = source_at(rows, slot, at + offset);
    }
    term.psi = psi_at(problem, rows->state, slot_of(phase, axis_after(axis, n)), axis, place);
    return term;
}

SHARED_INLINE void plan_row(RowPlan *plan, const VolumeRows *rows, Phase phase, CellIndex place) {
    const Problem *problem = rows->problem;
    const int64_t at = place_index(problem, place);
    UNROLLED for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        const Slot slot = slot_of(phase, axis);
        plan->flux[axis] = rows->state->array[slot] + at;
        plan->loss_factor[axis] =
            problem->loss_factor[slot] ? problem->loss_factor[slot] + at : rows->ones;
        plan->here[axis] = source_at(rows, slot_of(other_phase(phase), axis), at);
        plan->terms[axis][0] = term_of(rows, phase, axis, 0, place);
        plan->terms[axis][1] = term_of(rows, phase, axis, 1, place);
        plan->layers[axis] = cpml_at(&problem->cpml[axis], phase, place.at[axis]);
    }
}

// Of the block that starts in column i.
SHARED_INLINE Lanes lanes_before(int64_t column, int64_t i) {
    return (Lanes)((1U << index_min(index_max(column - i, 0), BLOCK_CELLS)) - 1);
}

SHARED_INLINE Masks masks_at(const Problem *problem, Phase phase, int64_t i) {
    const CpmlAxis *cpml = &problem->cpml[AXIS_X];
    const int64_t count = problem->lattice.count[AXIS_X];
    const Lanes cells = lanes_before(count, i);
    const Lanes inner = lanes_before(cpml->high, i) & ~lanes_before(cpml->low, i);
    return (Masks){
        cells, phase == PHASE_H ? lanes_before(count - 1, i) : (Lanes)(cells & ~lanes_before(1, i)),
        cells & ~inner};
}

WIDE SHARED_INLINE Block load(const Real *row, int64_t i, Lanes lanes) {
    return _mm512_maskz_loadu_ps(lanes, row + i);
}

WIDE SHARED_INLINE Block field(bool inverse_materials, RowField source, int64_t i, Lanes lanes) {
    const Block flux = load(source.flux, i, lanes);
    return inverse_materials ? load(source.inverse_material, i, lanes) * flux : flux;
}

// Of the cells that a phase looks at along x.
WIDE SHARED_INLINE Block field_along_row(Phase phase, bool inverse_materials, RowField source,
                                         Real end, int64_t i, Masks masks) {
    const Block within =
        field(inverse_materials, source, phase == PHASE_H ? i + 1 : i - 1, masks.paired);
    return _mm512_mask_mov_ps(_mm512_set1_ps(end), masks.paired, within);
}

// These two round as `stretched` does.
WIDE SHARED_INLINE Block stretched_rows(Block difference, CpmlCoefficients layer, Real *psi,
                                        Lanes cells) {
    const Block next =
        block_fma(_mm512_set1_ps(layer.decay), load(psi, 0, cells), layer.drive * difference);
    _mm512_mask_storeu_ps(psi, cells, next);
    return block_fma(_mm512_set1_ps(layer.scale), difference, next);
}

WIDE SHARED_INLINE Block stretched_columns(Block difference, const CpmlAxis *cpml, Phase phase,
                                           int64_t i, FusedTerm *term, Lanes layered) {
    const int count = __builtin_popcount(layered);
    const Lanes packed = lanes_before(count, 0);
    const Block psi = _mm512_maskz_expand_ps(layered, load(term->psi, 0, packed));
    const Block next = block_fma(load(cpml->decay[phase], i, layered), psi,
                                 load(cpml->drive[phase], i, layered) * difference);
    _mm512_mask_storeu_ps(term->psi, packed, _mm512_maskz_compress_ps(layered, next));
    term->psi += count;
    return _mm512_mask_fmadd_ps(difference, layered, load(cpml->scale[phase], i, layered), next);
}

WIDE SHARED_INLINE void advance_block(Phase phase, bool inverse_materials, bool loss_factors,
                                      const CpmlAxis *cpml, RowPlan *plan, int64_t i, Masks masks) {
    Block here[AXES_3D], along[AXES_3D][2];
    UNROLLED for (Axis a = AXIS_X; a < AXES_3D; a++) {
        here[a] = field(inverse_materials, plan->here[a], i, masks.cells);
    }
    UNROLLED for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        UNROLLED for (int n = 0; n < 2; n++) {
            FusedTerm *term = &plan->terms[axis][n];
            const Axis source = axis_after(axis, 1 - n);
            const Block there = axis == AXIS_X
                                    ? field_along_row(phase, inverse_materials, plan->here[source],
                                                      term->end, i, masks)
                                    : field(inverse_materials, term->beside, i, masks.cells);
            Block *difference = &along[axis][n];
            *difference = phase == PHASE_H ? there - here[source] : here[source] - there;
            if (axis == AXIS_X && masks.layered) {
                *difference = stretched_columns(*difference, cpml, phase, i, term, masks.layered);
            } else if (axis != AXIS_X && term->psi) {
                *difference =
                    stretched_rows(*difference, plan->layers[axis], term->psi + i, masks.cells);
            }
        }
    }
    UNROLLED for (Axis a = AXIS_X; a < AXES_3D; a++) {
        const Block along_b = along[axis_after(a, 0)][1], along_c = along[axis_after(a, 1)][0];
        const Block curl = phase == PHASE_E ? along_b - along_c : along_c - along_b;
        const Block flux = load(plan->flux[a], i, masks.cells);
        _mm512_mask_storeu_ps(
            plan->flux[a] + i, masks.cells,
            loss_factors ? block_fma(load(plan->loss_factor[a], i, masks.cells), flux, curl)
                         : flux + curl);
    }
}

WIDE SHARED_INLINE void advance_blocks(Phase phase, bool inverse_materials, bool loss_factors,
                                       const Problem *problem, RowPlan *plan) {
    const CpmlAxis *cpml = &problem->cpml[AXIS_X];
    const int64_t count = problem->lattice.count[AXIS_X];
    const int64_t from = index_max(cpml->low, 1),
                  to = index_min(cpml->high, count - 1) - BLOCK_CELLS;
    for (int64_t i = 0; i < count; i += BLOCK_CELLS) {
        if (i >= from && i <= to) {
            advance_block(phase, inverse_materials, loss_factors, cpml, plan, i,
                          (Masks){UINT16_MAX, UINT16_MAX, 0});
        } else {
            advance_block(phase, inverse_materials, loss_factors, cpml, plan, i,
                          masks_at(problem, phase, i));
        }
    }
}

SHARED_INLINE bool phase_has(const Real *const coefficients[SLOTS_3D], Phase phase) {
    return coefficients[slot_of(phase, AXIS_X)] || coefficients[slot_of(phase, AXIS_Y)] ||
           coefficients[slot_of(phase, AXIS_Z)];
}

WIDE SHARED_INLINE void advance_phase(const VolumeRows *rows, Phase phase, CellIndex place) {
    const Problem *problem = rows->problem;
    RowPlan plan;
    plan_row(&plan, rows, phase, place);
    if (phase_has(problem->loss_factor, phase)) {
        advance_blocks(phase, true, true, problem, &plan);
    } else if (phase_has(problem->inverse_material, other_phase(phase))) {
        advance_blocks(phase, true, false, problem, &plan);
    } else {
        advance_blocks(phase, false, false, problem, &plan);
    }
}

WIDE static void advance_fused(const VolumeRows *rows, Phase phase, int64_t j, int64_t k) {
    if (phase == PHASE_H) {
        advance_phase(rows, PHASE_H, (CellIndex){{0, j, k}});
    } else {
        advance_phase(rows, PHASE_E, (CellIndex){{0, j, k}});
    }
}
#endif

VolumeRowStep *fastest_volume_row_step(void) {
#ifdef WIDE
    if (processor_is_wide()) {
        return advance_fused;
    }
#endif
    return volume_row_advance;
}
