#include "cpu/fused_volume_rows.h"

#include "cpu/wide.h"

#ifdef WIDE
#define UNROLLED _Pragma("GCC unroll 3")

_Static_assert((int)VOLUME_BLOCK == BLOCK_CELLS, "one register");

typedef __mmask16 Lanes;

// The difference along one axis that drives one component.
typedef struct {
    const Real *beside; // the neighbouring row; along x, the cell past the row's end
    Real *psi;          // NULL outside the layers; along x, of the next cell that lies in one
} FusedTerm;

typedef struct {
    PoleSites own[AXES_3D];
    const Real *here[AXES_3D]; // the other phase

    FusedTerm terms[AXES_3D][2]; // by axis, for its next_axis and the one after
    CpmlCoefficients layers[AXES_3D];
} RowPlan;

// Of a block: the cells within the row, those of them with a neighbour along x in it, and those in
// its layers.
typedef struct {
    Lanes cells, paired, layered;
} Masks;

// What a loop includes. The layers are those along y and z.
typedef struct {
    Phase phase;
    bool inverse_materials, conductances, layers;
} Variant;

SHARED_INLINE Axis axis_after(Axis axis, int n) {
    return n == 0 ? next_axis(axis) : next_axis(next_axis(axis));
}

// `first_layered` is the first column of the stretch that lies in an x layer, if any does.
SHARED_INLINE FusedTerm term_of(const VolumeRows *rows, Phase phase, Axis axis, int n,
                                CellIndex place, int64_t first_layered) {
    const Problem *problem = &rows->view->problem;
    const Slot slot = slot_of(other_phase(phase), axis_after(axis, 1 - n));
    const Real *here = field_at(rows->view, slot, place);
    const int64_t last = phase == PHASE_H ? problem->lattice.count[AXIS_X] - 1 : 0;
    const int64_t offset =
        neighbour_offset(&problem->lattice, phase, axis, axis == AXIS_X ? last : place.at[axis]);
    FusedTerm term = {.beside = rows->zeros};
    if (offset != NO_NEIGHBOUR) {
        term.beside = here + offset + (axis == AXIS_X ? last : 0);
    }
    place.at[AXIS_X] = axis == AXIS_X ? first_layered : 0;
    term.psi =
        psi_at(problem, &rows->view->state, slot_of(phase, axis_after(axis, n)), axis, place);
    return term;
}

SHARED_INLINE void plan_row(RowPlan *plan, const VolumeRows *rows, Phase phase,
                            RowStretch stretch) {
    const Problem *problem = &rows->view->problem;
    const CpmlAxis *cpml = &problem->cpml[AXIS_X];
    const CellIndex place = {{0, stretch.j, stretch.k}};
    const int64_t layered =
        stretch.from < cpml->low ? stretch.from : index_max(stretch.from, cpml->high);
    UNROLLED for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        plan->own[axis] = volume_row_sites(rows, slot_of(phase, axis), stretch.j, stretch.k);
        plan->here[axis] = field_at(rows->view, slot_of(other_phase(phase), axis), place);
        plan->terms[axis][0] = term_of(rows, phase, axis, 0, place, layered);
        plan->terms[axis][1] = term_of(rows, phase, axis, 1, place, layered);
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

// Of the cells that a phase looks at along x.
WIDE SHARED_INLINE Block field_along_row(Phase phase, const Real *source, const Real *end,
                                         int64_t i, Masks masks) {
    const Block within = load(source, phase == PHASE_H ? i + 1 : i - 1, masks.paired);
    return masks.paired == masks.cells
               ? within
               : (Block)_mm512_mask_mov_ps(_mm512_set1_ps(*end), masks.paired, within);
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

WIDE SHARED_INLINE void advance_block(Variant with, const CpmlAxis *cpml, RowPlan *plan, int64_t i,
                                      Masks masks) {
    const Phase phase = with.phase;
    Block here[AXES_3D], along[AXES_3D][2];
    UNROLLED for (Axis a = AXIS_X; a < AXES_3D; a++) {
        here[a] = load(plan->here[a], i, masks.cells);
    }
    UNROLLED for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        UNROLLED for (int n = 0; n < 2; n++) {
            FusedTerm *term = &plan->terms[axis][n];
            const Axis source = axis_after(axis, 1 - n);
            const Block there =
                axis == AXIS_X ? field_along_row(phase, plan->here[source], term->beside, i, masks)
                               : load(term->beside, i, masks.cells);
            Block *difference = &along[axis][n];
            *difference = phase == PHASE_H ? there - here[source] : here[source] - there;
            if (axis == AXIS_X && masks.layered) {
                *difference = stretched_columns(*difference, cpml, phase, i, term, masks.layered);
            } else if (axis != AXIS_X && with.layers && term->psi) {
                *difference =
                    stretched_rows(*difference, plan->layers[axis], term->psi + i, masks.cells);
            }
        }
    }
    UNROLLED for (Axis a = AXIS_X; a < AXES_3D; a++) {
        const Block along_b = along[axis_after(a, 0)][1], along_c = along[axis_after(a, 1)][0];
        const PoleSites own = plan->own[a];
        const Block field = load(own.field, i, masks.cells);
        Block curl = phase == PHASE_E ? along_b - along_c : along_c - along_b;
        curl = with.conductances ? block_fma(-load(own.conductance, i, masks.cells), field, curl)
                                 : curl;
        _mm512_mask_storeu_ps(
            own.field + i, masks.cells,
            with.inverse_materials
                ? block_fma(load(own.inverse_material, i, masks.cells), curl, field)
                : field + curl);
    }
}

WIDE SHARED_INLINE void advance_blocks(Phase phase, bool inverse_materials, bool conductances,
                                       const Problem *problem, RowPlan *plan, RowStretch stretch) {
    const CpmlAxis *cpml = &problem->cpml[AXIS_X];
    const int64_t from = index_max(cpml->low, phase == PHASE_E);
    const int64_t end = index_min(cpml->high, problem->lattice.count[AXIS_X] - (phase == PHASE_H));
    const int64_t last = index_min(end, stretch.to) - BLOCK_CELLS;
    const bool in_layer = plan->terms[AXIS_Y][0].psi || plan->terms[AXIS_Z][0].psi;
    const Masks inner = {UINT16_MAX, UINT16_MAX, 0};
    for (int64_t i = stretch.from; i < stretch.to;) {
        if (i < from || i > last) {
            advance_block((Variant){phase, inverse_materials, conductances, true}, cpml, plan, i,
                          masks_at(problem, phase, i));
            i += BLOCK_CELLS;
        } else if (in_layer) {
            for (; i <= last; i += BLOCK_CELLS) {
                advance_block((Variant){phase, inverse_materials, conductances, true}, cpml, plan,
                              i, inner);
            }
        } else {
            for (; i <= last; i += BLOCK_CELLS) {
                advance_block((Variant){phase, inverse_materials, conductances, false}, cpml, plan,
                              i, inner);
            }
        }
    }
}

WIDE SHARED_INLINE void advance_phase(const VolumeRows *rows, Phase phase, RowStretch stretch) {
    const Problem *problem = &rows->view->problem;
    RowPlan plan;
    plan_row(&plan, rows, phase, stretch);
    bool inverse_materials = false, conductances = false;
    UNROLLED for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        inverse_materials |= plan.own[axis].inverse_material != rows->ones;
        conductances |= plan.own[axis].conductance != rows->zeros;
    }
    if (conductances) {
        advance_blocks(phase, true, true, problem, &plan, stretch);
    } else if (inverse_materials) {
        advance_blocks(phase, true, false, problem, &plan, stretch);
    } else {
        advance_blocks(phase, false, false, problem, &plan, stretch);
    }
}

WIDE static void advance_fused(const VolumeRows *rows, Phase phase, const RowStretch *stretch) {
    if (phase == PHASE_H) {
        advance_phase(rows, PHASE_H, *stretch);
    } else {
        advance_phase(rows, PHASE_E, *stretch);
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
