#include "model/time_step_checks.h"

#include "core/format.h"
#include "media/material.h"

// A time step this many times shorter than in vacuum gets a warning. At the second factor, a
// material that is used below its valid band gets an error.
static const double NOTABLE_SHORTENING = 10, HOPELESS_SHORTENING = 100;
// A run of fewer steps is soon over in any case.
static const double HOPELESS_STEPS = 1e6;

static Status check_material(const Model *model, size_t index, Report *report) {
    const Scenario *scenario = model->scenario;
    const Material *material = &scenario->materials[index];
    const double shortening = material_step_shortening(material, &model->grid);
    if (shortening < NOTABLE_SHORTENING ||
        material_is_conductor(scenario, index, model->excitations.main_frequency, &model->grid)) {
        return STATUS_OK;
    }
    const char *name = material->section.name;
    const ShortText frequency = format_quantity(model->excitations.main_frequency, "Hz", 3);
    const bool hopeless =
        shortening > HOPELESS_SHORTENING && least_steps(model, model->grid.dt) > HOPELESS_STEPS;
    if (hopeless && model->excitations.band.high < material->valid.low &&
        scenario->run.release > 1) {
        return report_error(
            report, material->section.origin,
            "'%s' is valid from %s to %s, but the sources are at %s, where its poles "
            "would make the time step %.0f times shorter; give your own [material %s], "
            "with the 'epsilon' and 'conductivity' that it has there",
            name, format_quantity(material->valid.low, "Hz", 3).text,
            format_quantity(material->valid.high, "Hz", 3).text, frequency.text, shortening, name);
    }
    report_warning(
        report, material->section.origin,
        "the poles of '%s' make the time step %.0f times shorter; for a quicker run, put "
        "those far above %s into 'epsilon' and 'conductivity'",
        name, shortening, frequency.text);
    return STATUS_OK;
}

Status time_step_check(const Model *model, Report *report) {
    Status status = STATUS_OK;
    for (size_t k = 0; k < model->scenario->material_count; k++) {
        status = check_material(model, k, report) == STATUS_OK ? status : STATUS_BAD_INPUT;
    }
    return status;
}
