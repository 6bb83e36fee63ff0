#include "model/crystal_checks.h"

#include "geometry/geometry.h"
#include "media/material.h"

// NULL unless a crystal lies at the point.
static const Material *crystal_at(const Model *model, const double point[AXES_3D], Report *report) {
    size_t shape;
    if (!shape_at_point(model->scenario, &model->grid, point, &shape)) {
        report_out_of_memory(report);
        return NULL;
    }
    const Material *material = &model->scenario->materials[shape_material(model->scenario, shape)];
    return material_is_crystal(material) ? material : NULL;
}

static void check_beams(const Model *model, Report *report) {
    for (size_t k = 0; k < model->scenario->source_count; k++) {
        const Source *source = &model->scenario->sources[k];
        const Material *crystal =
            source->kind == SOURCE_BEAM ? crystal_at(model, source->position, report) : NULL;
        if (crystal) {
            report_error(report, section_origin(&source->section, "position"),
                         "beam '%s' starts in the crystal '%s', but needs an isotropic material "
                         "there; start it outside the crystal",
                         source->section.name, material_name(crystal));
        }
    }
}

// `outer` is NULL, or a crystal that reaches an open side.
static void check_monitor(const Model *model, const Monitor *monitor, const Material *outer,
                          Report *report) {
    const Origin origin = section_origin(&monitor->section, "type");
    const bool is_far = monitor->kind == MONITOR_FARFIELD;
    if (outer && (is_far || monitor->kind == MONITOR_DIFFRACTION)) {
        report_error(report, origin,
                     "monitor '%s' needs isotropic materials at the open sides, but the crystal "
                     "'%s' reaches one; end it within the domain, or use type = %s",
                     monitor->section.name, material_name(outer), is_far ? "flux" : "transmission");
    }
    const Material *around = monitor->kind == MONITOR_EMISSION
                                 ? crystal_at(model, model->scenario->sources->position, report)
                                 : NULL;
    if (around) {
        report_error(report, origin,
                     "monitor '%s' needs an isotropic material around the source, which lies in "
                     "the crystal '%s'; measure its power with a flux box",
                     monitor->section.name, material_name(around));
    }
}

static void check_crystal(const Model *model, size_t index, Report *report) {
    const Material *crystal = &model->scenario->materials[index];
    const double frequency = model->excitations.main_frequency;
    bool opaque = false, has_dielectric = false;
    for (size_t k = 0; k < material_places(crystal); k++) {
        opaque |= material_is_opaque(&crystal[k], frequency, model->grid.skin_cell);
        has_dielectric |= creal(material_epsilon(&crystal[k], frequency)) > 0;
    }
    if (opaque) {
        report_error(report, crystal->section.origin,
                     "the crystal '%s' has a skin depth under a tenth of a cell along one of its "
                     "axes, and a perfect conductor has no axes; use a smaller 'cell', or 'pec'",
                     material_name(crystal));
    } else if (has_dielectric && material_is_plasmonic(crystal, frequency) &&
               model->surroundings[index] && grid_has_boundary(&model->grid, BOUNDARY_PML)) {
        report_warning(report, crystal->section.origin,
                       "the crystal '%s' is hyperbolic and reaches an open side, where a PML "
                       "amplifies its waves; use 'boundary = absorber'",
                       material_name(crystal));
    }
}

void crystal_checks_run(const Model *model, Report *report) {
    const Scenario *scenario = model->scenario;
    const Material *outer = NULL;
    bool has_crystal = false;
    for (size_t k = 0; k < scenario->material_count; k++) {
        if (material_is_crystal(&scenario->materials[k])) {
            check_crystal(model, k, report);
            outer = model->surroundings[k] ? &scenario->materials[k] : outer;
            has_crystal = true;
        }
    }
    if (!has_crystal) {
        return;
    }
    check_beams(model, report);
    for (size_t m = 0; m < scenario->monitor_count; m++) {
        check_monitor(model, &scenario->monitors[m], outer, report);
    }
}
