// The plain path: each function updates one value in place. In 2-D a step calls them in this order,
// each for all cells: hx, hy, the currents, poles and coupled sites on H, dz, ez, the currents and
// poles on E, the probes. The names are those of TM.
#pragma once

#include "cell/poles.h"
#include "cell/yee.h"

SHARED_INLINE void plain_h(const FieldView *grid, Slot slot, CellIndex place) {
    if (problem_is_graded(&grid->problem)) {
        graded_plane_update(grid, slot, place);
    } else {
        yee_update(grid, slot, place);
    }
}

SHARED_INLINE void plain_hx(const FieldView *grid, CellIndex place) {
    plain_h(grid, SLOT_HX, place);
}

SHARED_INLINE void plain_hy(const FieldView *grid, CellIndex place) {
    plain_h(grid, SLOT_HY, place);
}

// Ampère's law gives the change of Dz, and the material turns that into the change of Ez.
SHARED_INLINE void plain_dz(const FieldView *grid, CellIndex place) {
    grid->dz[place_index(&grid->problem, place)] = problem_is_graded(&grid->problem)
                                                       ? graded_plane_curl(grid, place)
                                                       : yee_curl(grid, SLOT_EZ, place);
}

SHARED_INLINE void plain_ez(const FieldView *grid, CellIndex place) {
    yee_add_curl(grid, SLOT_EZ, place, grid->dz[place_index(&grid->problem, place)]);
}

SHARED_INLINE void plain_current(const FieldView *grid, Phase phase, size_t index,
                                 const Real *signals) {
    const Site site = grid->problem.currents[index].site;
    if (slot_phase(site.slot) == phase) {
        *field_at(grid, site.slot, site_place(site)) +=
            current_value(&grid->problem, index, signals);
    }
}

SHARED_INLINE void plain_poles(const FieldView *grid, const PoleRun *run, int32_t cell) {
    const Problem *problem = &grid->problem;
    const Slot slot = run->site.slot;
    CellIndex place = site_place(run->site);
    place.at[AXIS_X] += cell;
    const bool coupled = problem->loss_acts_on_poles;
    const Real inverse_material = coupled ? material_at(grid, slot, place) : 0,
               conductance = coupled ? conductance_at(grid, slot, place) : 0;
    const PoleSites sites = {field_at(grid, slot, place), &inverse_material, &conductance};
    poles_advance(problem, &problem->media[run->medium], sites,
                  grid->state.array[STATE_POLES] + run->first_state + cell, (size_t)run->length);
}

SHARED_INLINE void plain_bulk_poles(const FieldView *grid, Axis axis, CellIndex place) {
    const BulkPoles *bulk = &grid->bulk;
    const Slot slot = slot_of(PHASE_E, axis);
    const int64_t at = place_index(&grid->problem, place);
    Real total = 0, change = 0, *field = field_at(grid, slot, place);
    for (int k = 0; k < bulk->count; k++) {
        change += bulk_variable(grid, bulk->poles[k].q, axis)[at];
        total +=
            grid->problem.loss_acts_on_poles ? bulk_variable(grid, bulk->poles[k].p, axis)[at] : 0;
    }
    *field -= change;
    if (grid->problem.loss_acts_on_poles) {
        *field = less_pole_loss(*field, material_at(grid, slot, place),
                                conductance_at(grid, slot, place), total - change);
    }
    for (int k = 0; k < bulk->count; k++) {
        const Pole pole = {bulk->poles[k].damping, bulk->poles[k].spring,
                           patch_coefficient(&grid->patches, TABLE_STRENGTH + k, axis, place.at)};
        Real none = 0, *q = bulk_variable(grid, bulk->poles[k].q, axis) + at;
        Real *p = bulk->poles[k].p < 0 ? &none : bulk_variable(grid, bulk->poles[k].p, axis) + at;
        *q = pole_change(pole, *p, *q, *field);
        *p += *q;
    }
}

SHARED_INLINE void plain_bulk_cell(const FieldView *grid, CellIndex place) {
    for (int axis = 0; axis < AXES_3D && patch_word(&grid->patches, place.at) & WORD_POLES;
         axis++) {
        plain_bulk_poles(grid, (Axis)axis, place);
    }
}

SHARED_INLINE Real plain_probe(const FieldView *grid, size_t index) {
    const Site site = grid->problem.probe_sites[index];
    return unsigned_zero(*field_at(grid, site.slot, site_place(site)));
}
