// Half a step of a volume's row in one loop. Masks stand in for cuts at the layers and the ends,
// which would cost a short row more than its arithmetic.
#pragma once

#include "cpu/simd.h"
#include "cpu/volume_rows.h"

// Arrays start in column 0. Pairs are for the component along an axis's next_axis, and the other.
typedef struct {
    PoleSites own[AXES_3D];
    const Real *here[AXES_3D];      // the other phase
    const Real *beside[AXES_3D][2]; // the neighbouring row; along x, the cell past the row's end
    Real *psi[AXES_3D][2];          // along y and z, NULL outside the layers
    CpmlCoefficients layers[AXES_3D];
    const Real *scale_x;
} RowPlan;

// What a loop includes. `layers` are those along y and z, and `edge` is for a vector that meets a
// layer along x or an end.
typedef struct {
    Phase phase;
    bool graded, inverse_materials, conductances, layers, edge;
} Variant;

// Of a vector at an edge: its cells, those in the row's memory, the one whose neighbour lies past
// the end, and those in each layer.
typedef struct {
    Lanes cells, stored, end, layered[2];
} EdgeLanes;

SIMD_INLINE Axis axis_after(Axis axis, int n) {
    return n == 0 ? next_axis(axis) : next_axis(next_axis(axis));
}

SIMD_INLINE void plan_row(RowPlan *plan, const VolumeRows *rows, Phase phase, bool graded,
                          RowStretch stretch) {
    const Problem *problem = &rows->view->problem;
    const CellIndex place = {{0, stretch.j, stretch.k}};
    const int64_t last = phase == PHASE_H ? problem->lattice.count[AXIS_X] - 1 : 0;
    UNROLLED for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        plan->own[axis] = volume_row_sites(rows, slot_of(phase, axis), stretch.j, stretch.k);
        plan->here[axis] = field_at(rows->view, slot_of(other_phase(phase), axis), place);
    }
    UNROLLED for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        const int64_t index = axis == AXIS_X ? last : place.at[axis];
        const int64_t offset = neighbour_offset(&problem->lattice, phase, axis, index);
        const int64_t depth = axis == AXIS_X ? 0 : layer_depth(&problem->cpml[axis], index);
        const int64_t psi =
            lattice_element(&rows->psi_lattices[axis], 0, axis == AXIS_Y ? depth : stretch.j,
                            axis == AXIS_Z ? depth : stretch.k);
        UNROLLED for (int n = 0; n < 2; n++) {
            const Real *here = plan->here[axis_after(axis, 1 - n)] + (axis == AXIS_X ? last : 0);
            plan->beside[axis][n] = offset == NO_NEIGHBOUR ? rows->zeros : here + offset;
            plan->psi[axis][n] = depth < 0 ? NULL : rows->psi[axis][phase][n] + psi;
        }
        plan->layers[axis] = cpml_at(&problem->cpml[axis], phase, index);
        if (graded) {
            plan->layers[axis].scale = problem->cpml[axis].scale[phase][index];
        }
    }
    plan->scale_x = problem->cpml[AXIS_X].scale[phase];
}

SIMD_INLINE EdgeLanes edge_lanes(const Problem *problem, Phase phase, int64_t i) {
    const CpmlAxis *cpml = &problem->cpml[AXIS_X];
    const int64_t count = problem->lattice.count[AXIS_X];
    const Lanes cells = lanes_before(count, i);
    return (EdgeLanes){cells,
                       (int)VECTOR_CELLS <= PITCH_MULTIPLE_3D ? ALL_LANES : cells,
                       phase == PHASE_H ? cells & ~lanes_before(count - 1, i) : i == 0,
                       {lanes_before(cpml->low, i), cells & ~lanes_before(cpml->high, i)}};
}

// Lanes past the row's end read 0 everywhere, and so they stay 0.
SIMD_INLINE Vector load_cells(Variant with, const Real *at, const EdgeLanes *lanes) {
    return with.edge ? load_lanes(at, lanes->cells) : vector_load(at);
}

SIMD_INLINE void store_cells(Variant with, Real *at, const EdgeLanes *lanes, Vector value) {
    if (with.edge) {
        store_lanes(at, lanes->stored, value);
    } else {
        vector_store(at, value);
    }
}

// The two differences along x, after the CPML.
SIMD_INLINE void differences_along_row(Variant with, const CpmlAxis *cpml, const RowPlan *plan,
                                       int64_t i, const EdgeLanes *lanes, const Vector *here,
                                       Vector along[2]) {
    const Phase phase = with.phase;
    Vector bare[2];
    UNROLLED for (int n = 0; n < 2; n++) {
        const Axis source = axis_after(AXIS_X, 1 - n);
        const Real *shifted = plan->here[source] + (phase == PHASE_H ? i + 1 : i - 1);
        Vector there =
            with.edge ? load_lanes(shifted, lanes->cells & ~lanes->end) : vector_load(shifted);
        if (with.edge && lanes->end) {
            there = select_lanes(lanes->end, vector_of(*plan->beside[AXIS_X][n]), there);
        }
        bare[n] = phase == PHASE_H ? there - here[source] : here[source] - there;
        along[n] = with.graded ? load_cells(with, plan->scale_x + i, lanes) * bare[n] : bare[n];
    }
    UNROLLED for (int side = 0; side < 2; side++) {
        const Lanes layered = with.edge ? lanes->layered[side] : 0;
        if (!layered) {
            continue;
        }
        const Vector decay = load_lanes(cpml->decay[phase] + i, layered),
                     drive = load_lanes(cpml->drive[phase] + i, layered),
                     scale = load_lanes(cpml->scale[phase] + i, layered);
        UNROLLED for (int n = 0; n < 2; n++) {
            Real *at = plan->psi[AXIS_X][n] + (side == 0 ? i : i - cpml->high + cpml->low);
            Vector psi = load_lanes(at, layered);
            const Vector difference = with.graded ? bare[n] : along[n];
            along[n] = select_lanes(
                layered, vector_stretched(difference, decay, drive, scale, &psi), along[n]);
            store_lanes(at, layered, psi);
        }
    }
}

// The two differences along y or z, after the CPML.
SIMD_INLINE void differences_across_rows(Variant with, Axis axis, const RowPlan *plan, int64_t i,
                                         const EdgeLanes *lanes, const Vector *here,
                                         Vector along[2]) {
    UNROLLED for (int n = 0; n < 2; n++) {
        const Vector own = here[axis_after(axis, 1 - n)];
        const Vector there = load_cells(with, plan->beside[axis][n] + i, lanes);
        along[n] = with.phase == PHASE_H ? there - own : own - there;
    }
    if (with.layers && plan->psi[axis][0]) {
        const CpmlCoefficients layer = plan->layers[axis];
        UNROLLED for (int n = 0; n < 2; n++) {
            Vector psi = load_cells(with, plan->psi[axis][n] + i, lanes);
            along[n] = vector_stretched(along[n], vector_of(layer.decay), vector_of(layer.drive),
                                        vector_of(layer.scale), &psi);
            store_cells(with, plan->psi[axis][n] + i, lanes, psi);
        }
    } else if (with.graded) {
        UNROLLED for (int n = 0; n < 2; n++) {
            along[n] *= vector_of(plan->layers[axis].scale);
        }
    }
}

SIMD_INLINE void advance_cells(Variant with, const Problem *problem, const RowPlan *plan,
                               int64_t i) {
    const EdgeLanes lanes = edge_lanes(problem, with.phase, i);
    Vector here[AXES_3D], along[AXES_3D][2], next[AXES_3D];
    UNROLLED for (Axis a = AXIS_X; a < AXES_3D; a++) {
        here[a] = load_cells(with, plan->here[a] + i, &lanes);
    }
    differences_along_row(with, &problem->cpml[AXIS_X], plan, i, &lanes, here, along[AXIS_X]);
    differences_across_rows(with, AXIS_Y, plan, i, &lanes, here, along[AXIS_Y]);
    differences_across_rows(with, AXIS_Z, plan, i, &lanes, here, along[AXIS_Z]);
    UNROLLED for (Axis a = AXIS_X; a < AXES_3D; a++) {
        const Vector along_b = along[axis_after(a, 0)][1], along_c = along[axis_after(a, 1)][0];
        const PoleSites own = plan->own[a];
        const Vector field = load_cells(with, own.field + i, &lanes);
        Vector curl = with.phase == PHASE_E ? along_b - along_c : along_c - along_b;
        if (with.conductances) {
            curl = vector_fma(-load_cells(with, own.conductance + i, &lanes), field, curl);
        }
        next[a] = with.inverse_materials
                      ? vector_fma(load_cells(with, own.inverse_material + i, &lanes), curl, field)
                      : field + curl;
    }
    UNROLLED for (Axis a = AXIS_X; a < AXES_3D; a++) {
        store_cells(with, plan->own[a].field + i, &lanes, next[a]);
    }
}

// The vectors with from <= i < to, which meet no edge.
SIMD_INLINE void advance_inner_cells(Variant with, const Problem *problem, const RowPlan *plan,
                                     int64_t from, int64_t to) {
    with.edge = false;
    if (plan->psi[AXIS_Y][0] || plan->psi[AXIS_Z][0]) {
        for (int64_t i = from; i < to; i += VECTOR_CELLS) {
            advance_cells(with, problem, plan, i);
        }
        return;
    }
    with.layers = false;
    for (int64_t i = from; i < to; i += VECTOR_CELLS) {
        advance_cells(with, problem, plan, i);
    }
}

SIMD_INLINE void advance_stretch(Variant with, const Problem *problem, const RowPlan *plan,
                                 RowStretch stretch) {
    const CpmlAxis *cpml = &problem->cpml[AXIS_X];
    const int64_t last = problem->lattice.count[AXIS_X] - (with.phase == PHASE_H);
    const int64_t from = index_max(cpml->low, with.phase == PHASE_E);
    const int64_t to = index_min(index_min(cpml->high, last), stretch.to) & -VECTOR_CELLS;
    for (int64_t i = stretch.from; i < stretch.to;) {
        if (i >= from && i < to) {
            advance_inner_cells(with, problem, plan, i, to);
            i = to;
        } else {
            advance_cells(with, problem, plan, i);
            i += VECTOR_CELLS;
        }
    }
}

SIMD_INLINE void advance_phase(const VolumeRows *rows, Phase phase, bool graded,
                               RowStretch stretch) {
    const Problem *problem = &rows->view->problem;
    RowPlan plan;
    plan_row(&plan, rows, phase, graded, stretch);
    bool inverse_materials = false, conductances = false;
    UNROLLED for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        inverse_materials |= plan.own[axis].inverse_material != rows->ones;
        conductances |= plan.own[axis].conductance != rows->zeros;
    }
    if (conductances) {
        advance_stretch((Variant){phase, graded, true, true, true, true}, problem, &plan, stretch);
    } else if (inverse_materials) {
        advance_stretch((Variant){phase, graded, true, false, true, true}, problem, &plan, stretch);
    } else {
        advance_stretch((Variant){phase, graded, false, false, true, true}, problem, &plan,
                        stretch);
    }
}

SIMD_TARGET static void advance_volume_row(const VolumeRows *rows, Phase phase,
                                           const RowStretch *stretch) {
    if (phase == PHASE_H) {
        advance_phase(rows, PHASE_H, false, *stretch);
    } else {
        advance_phase(rows, PHASE_E, false, *stretch);
    }
}

SIMD_TARGET static void advance_graded_volume_row(const VolumeRows *rows, Phase phase,
                                                  const RowStretch *stretch) {
    if (phase == PHASE_H) {
        advance_phase(rows, PHASE_H, true, *stretch);
    } else {
        advance_phase(rows, PHASE_E, true, *stretch);
    }
}
