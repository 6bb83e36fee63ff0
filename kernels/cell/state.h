// One copy of the evolving arrays, and how a cell's values are found in it.
#pragma once

#include "cell/cell.h"
#include "cell/index_maps.h"
#include "cell/patches.h"
#include "core/backend.h"

// Indexed by StateArray. The Fourier sums exist once, and so stand apart.
typedef struct {
    Real *array[STATE_SUMS];
    Real *bulk; // the variables of BulkPoles
} State;

// A problem and one copy of its state, as kernels see them.
typedef struct {
    Problem problem;
    State state;
    Real *average; // NULL until something has been averaged
    Real *dz;      // for the plain kernels in 2-D: each cell's change of Dz in this step
    // For the GPU's march. They stand in for the problem's coefficients, and for some of its runs.
    PatchMap patches;
    BulkPoles bulk;
    // For the GPU's tiles: how far each run's variables lie apart. NULL where that is its length.
    const int32_t *run_strides;
    // On a GPU, these stand in for the coupled sites, and the problem has their fluxes and terms.
    const struct LaneSite *lane_sites;
} FieldView;

// A state's arrays are numbered as in StateArray, and the bulk poles come after them.
enum { BULK_ARRAY = STATE_SUMS, STATE_ARRAYS };

SHARED_INLINE Real *state_array(const State *state, int number) {
    return number == BULK_ARRAY ? state->bulk : state->array[number];
}

SHARED_INLINE Phase other_phase(Phase phase) {
    return phase == PHASE_H ? PHASE_E : PHASE_H;
}

SHARED_INLINE Real *state_psi(const State *state, Axis axis, Phase phase) {
    return state->array[STATE_PSI_X_H + PHASE_COUNT * axis + phase];
}

SHARED_INLINE int64_t cell_index(const Problem *problem, int64_t i, int64_t j) {
    return j * problem->lattice.pitch + i;
}

SHARED_INLINE int64_t place_index(const Problem *problem, CellIndex place) {
    return lattice_element(&problem->lattice, place.at[AXIS_X], place.at[AXIS_Y], place.at[AXIS_Z]);
}

// Which of the CPML's indices along an axis this is, or -1 outside the CPML.
SHARED_INLINE int64_t layer_depth(const CpmlAxis *cpml, int64_t index) {
    return index < cpml->low ? index : index >= cpml->high ? index - cpml->high + cpml->low : -1;
}

// Where a cell lies in the first component of an axis's psi arrays, or -1 outside that axis's CPML.
SHARED_INLINE int64_t psi_index(const Problem *problem, Axis axis, int64_t i, int64_t j,
                                int64_t k) {
    CellIndex place = {{i, j, k}};
    place.at[axis] = layer_depth(&problem->cpml[axis], place.at[axis]);
    const Lattice layers = psi_lattice(problem, axis);
    return place.at[axis] < 0
               ? -1
               : lattice_element(&layers, place.at[AXIS_X], place.at[AXIS_Y], place.at[AXIS_Z]);
}

// The psi of the difference along an axis in a slot's update, or NULL outside that axis's CPML.
SHARED_INLINE Real *psi_at(const Problem *problem, const State *state, Slot slot, Axis axis,
                           CellIndex place) {
    const int64_t at =
        psi_index(problem, axis, place.at[AXIS_X], place.at[AXIS_Y], place.at[AXIS_Z]);
    const bool second = lattice_is_3d(&problem->lattice) && slot_axis(slot) != next_axis(axis);
    return at < 0 ? NULL
                  : state_psi(state, axis, slot_phase(slot)) + at +
                        (second ? psi_length(problem, axis) : 0);
}

SHARED_INLINE int64_t site_offset(const Problem *problem, Site site) {
    return lattice_element(&problem->lattice, site.i, site.j, site.k);
}

SHARED_INLINE int64_t box_row_count(const Box *box) {
    return box_extent(box, AXIS_Y) * box_extent(box, AXIS_Z);
}

SHARED_INLINE CellIndex site_place(Site site) {
    const CellIndex place = {{site.i, site.j, site.k}};
    return place;
}

// The first cell of one of a solid box's rows, which are counted along y and then z.
SHARED_INLINE CellIndex box_row_place(const Box *box, int64_t row) {
    const int64_t height = box_extent(box, AXIS_Y);
    const CellIndex place = {
        {box->from[AXIS_X], box->from[AXIS_Y] + row % height, box->from[AXIS_Z] + row / height}};
    return place;
}

SHARED_INLINE Real *bulk_variable(const FieldView *view, int variable, Axis axis) {
    return view->state.bulk +
           (variable * AXES_3D + (int)axis) * lattice_length(&view->problem.lattice);
}

SHARED_INLINE Real material_at(const FieldView *view, Slot slot, CellIndex place) {
    const Real *array = view->problem.inverse_material[slot];
    return array ? array[place_index(&view->problem, place)]
           : view->patches.words
               ? patch_coefficient(&view->patches, TABLE_MATERIAL + (int)slot_phase(slot),
                                   slot_axis(slot), place.at)
               : 1;
}

SHARED_INLINE Real conductance_at(const FieldView *view, Slot slot, CellIndex place) {
    const Real *array = view->problem.conductance[slot];
    return array ? array[place_index(&view->problem, place)]
           : view->patches.words
               ? patch_coefficient(&view->patches, TABLE_CONDUCTANCE + (int)slot_phase(slot),
                                   slot_axis(slot), place.at)
               : 0;
}

SHARED_INLINE Real *field_at(const FieldView *view, Slot slot, CellIndex place) {
    return view->state.array[slot] + place_index(&view->problem, place);
}

// The field of any cell, within the lattice or past it.
SHARED_INLINE Real field_anywhere(const Problem *problem, const State *state, Slot slot, int64_t i,
                                  int64_t j, int64_t k) {
    const Lattice *lattice = &problem->lattice;
    i = lattice_wrap(lattice, AXIS_X, i);
    j = lattice_wrap(lattice, AXIS_Y, j);
    k = lattice_is_3d(lattice) ? lattice_wrap(lattice, AXIS_Z, k) : 0;
    return i < 0 || j < 0 || k < 0 ? 0 : state->array[slot][lattice_element(lattice, i, j, k)];
}

SHARED_INLINE double site_energy(Real field, Real inverse_material) {
    return (double)field * (field / (inverse_material == 0 ? (Real)INFINITY : inverse_material));
}

// The sides of the boxes around a slot's sites, on a graded grid. Along its own axis a component
// lies where the other phase takes its differences.
SHARED_INLINE const Real *site_widths(const Problem *problem, Slot slot, Axis axis) {
    const Phase phase = slot_phase(slot);
    return problem->cpml[axis].width[axis == slot_axis(slot) ? other_phase(phase) : phase];
}

// The cross-section of those boxes in one row.
SHARED_INLINE double row_section(const Problem *problem, Slot slot, CellIndex place) {
    const double height = site_widths(problem, slot, AXIS_Y)[place.at[AXIS_Y]];
    return lattice_is_3d(&problem->lattice)
               ? height * site_widths(problem, slot, AXIS_Z)[place.at[AXIS_Z]]
               : height;
}

// If `weighted`, each site counts with the volume of its box.
SHARED_INLINE double weighted_energy(const FieldView *view, CellIndex place, bool weighted) {
    const Problem *problem = &view->problem;
    double sum = 0;
    for (int n = 0; n < SLOTS_3D; n++) {
        const Slot slot = (Slot)n;
        if (slot < lattice_slots(&problem->lattice)) {
            const double density =
                site_energy(*field_at(view, slot, place), material_at(view, slot, place));
            sum += weighted ? density * (site_widths(problem, slot, AXIS_X)[place.at[AXIS_X]] *
                                         row_section(problem, slot, place))
                            : density;
        }
    }
    return sum;
}

// A density, on any grid.
SHARED_INLINE double cell_energy(const FieldView *view, CellIndex place) {
    return weighted_energy(view, place, false);
}

// The next value of a cell's running mean of f².
SHARED_INLINE Real next_average(const Problem *problem, const State *state, Phase phase, int64_t at,
                                Real average, Real weight) {
    Real square = 0;
    for (int axis = 0; axis < AXES_3D; axis++) {
        const Slot slot = slot_of(phase, (Axis)axis);
        if (slot < lattice_slots(&problem->lattice)) {
            const Real field = state->array[slot][at];
            square = real_fma(field, field, square);
        }
    }
    return real_fma(weight, square - average, average);
}
