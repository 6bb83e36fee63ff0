#include "analysis/wall_q.h"

#include "media/material.h"
#include "media/storage.h"
#include "media/surface_loss.h"

// Conductors whose resistances change by shares this close count as changing alike.
static const double ALIKE = 0.02;

static bool only_walls_absorb(const Model *model) {
    const Scenario *scenario = model->scenario;
    const Grid *grid = &model->grid;
    const double frequency = model->excitations.main_frequency;
    const MediaNeeds needs = media_needs(scenario, grid, frequency);
    bool only = needs.surface && scenario->element_count == 0 &&
                !grid_has_boundary(grid, BOUNDARY_PML) &&
                !needs.conductance[slot_is_electric(grid, SLOT_EZ) ? SLOT_EZ : SLOT_HX];
    for (size_t k = 0; k < scenario->material_count; k++) {
        only &= material_is_conductor(scenario, k, frequency, grid) ||
                cimag(material_epsilon(&scenario->materials[k], frequency)) == 0;
    }
    for (size_t k = 0; k < scenario->shape_count; k++) {
        only &= scenario->shapes[k].sheet_conductance == 0;
    }
    return only;
}

static ResistanceRatio ratio_at(const Model *model, const Result *result, size_t row) {
    return surface_resistance_ratio(model->scenario, &model->grid,
                                    model->excitations.main_frequency,
                                    result_column(result, "frequency_hz")->values[row]);
}

void wall_q_correct(const Model *model, Result *result, Report *report) {
    bool applies = result->row_count > 0 && only_walls_absorb(model);
    for (size_t row = 0; row < result->row_count && applies; row++) {
        const ResistanceRatio ratio = ratio_at(model, result, row);
        applies = ratio.most <= (1 + ALIKE) * ratio.least;
    }
    if (!applies) {
        return;
    }
    for (size_t row = 0; row < result->row_count; row++) {
        const ResistanceRatio ratio = ratio_at(model, result, row);
        result_column(result, "q")->values[row] /= (ratio.least + ratio.most) / 2;
    }
    report_note(report,
                "monitor '%s': only the conductors absorb, so each Q is corrected to their surface "
                "resistance at its own frequency",
                result->monitor->section.name);
}
