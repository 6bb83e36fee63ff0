#include "model/checks.h"

#include <math.h>
#include <stdio.h>

#include "core/constants.h"
#include "core/format.h"
#include "media/surroundings.h"
#include "model/crystal_checks.h"
#include "model/design_monitors.h"
#include "model/footprint.h"
#include "model/grid_advice.h"
#include "model/layout.h"
#include "model/material_checks.h"

static void check_inside(const Grid *grid, const char *kind, const Section *section,
                         const char *key, const double point[], Report *report) {
    if (point_in_domain(grid, point)) {
        return;
    }
    const Axis axes = grid_axes(grid);
    report_error(
        report, section_origin(section, key),
        "the '%s' of %s '%s', (%s), is outside the domain, which reaches from (%s) to (%s); "
        "move it in, or enlarge the domain's 'size'",
        key, kind, section->name, format_lengths(point, axes, 4).text,
        format_lengths(grid->from, axes, 4).text, format_lengths(grid->to, axes, 4).text);
}

static void check_positions(const Model *model, Report *report) {
    const Scenario *scenario = model->scenario;
    const Grid *grid = &model->grid;
    for (size_t k = 0; k < scenario->source_count; k++) {
        const Source *source = &scenario->sources[k];
        if (source->kind == SOURCE_POINT) {
            check_inside(grid, "source", &source->section, "position", source->position, report);
        } else if (source->kind == SOURCE_LINE) {
            check_inside(grid, "source", &source->section, "from", source->from, report);
            check_inside(grid, "source", &source->section, "to", source->to, report);
        }
    }
    for (const LumpedElement *gap = scenario->elements;
         gap < scenario->elements + scenario->element_count; gap++) {
        check_inside(grid, element_noun(gap), &gap->section, "from", gap->from, report);
        check_inside(grid, element_noun(gap), &gap->section, "to", gap->to, report);
    }
    for (size_t k = 0; k < scenario->monitor_count; k++) {
        const Monitor *monitor = &scenario->monitors[k];
        if (monitor_has_probe(monitor)) {
            check_inside(grid, "monitor", &monitor->section, "position", monitor->position, report);
        }
    }
}

// Their modes need the painted media, but their sizes do not.
static void check_rectangles(const Model *model, Report *report) {
    const Scenario *scenario = model->scenario;
    const Media unpainted = {scenario, .grid = &model->grid};
    Guide guide;
    for (size_t k = 0; k < scenario->source_count && scenario->port_count == 0; k++) {
        if (scenario->sources[k].kind == SOURCE_MODE) {
            guide_open(&unpainted, guide_line_of_source(&scenario->sources[k]), &guide, report);
        }
    }
    for (const Monitor *monitor = scenario->monitors;
         monitor < scenario->monitors + scenario->monitor_count; monitor++) {
        if (monitor->kind == MONITOR_PORT || monitor->kind == MONITOR_MODES) {
            guide_open(&unpainted, guide_line_of_monitor(monitor), &guide, report);
        }
    }
}

// A round cell size that gives enough cells per wavelength and suits the walls.
static double fair_cell(const Domain *domain, double wavelength) {
    const double largest = wavelength / FAIR_CELLS_PER_WAVELENGTH;
    const double digit = pow(10, floor(log10(largest)) - 1);
    const double rounded = floor(largest / digit) * digit;
    const double fitting = layout_fitting_cell(domain, rounded);
    return fitting > 0 ? fitting : rounded;
}

static void check_resolution(const Model *model, Report *report) {
    const Domain *domain = &model->scenario->domain;
    const double largest = grid_largest_cell(&model->grid);
    const Densest densest = layout_densest_with_loss(model, largest);
    const Densest clear = layout_densest(model->scenario, model->excitations.band.high);
    const bool blocks =
        clear.material && clear.wavelength * (1 + 1e-9) < LEAST_CELLS_PER_WAVELENGTH * largest;
    const double cells = densest.wavelength / largest * (1 + 1e-9);
    if (!densest.material || cells >= FAIR_CELLS_PER_WAVELENGTH) {
        return;
    }
    const double cell = fair_cell(domain, densest.wavelength);
    const Origin origin =
        section_origin(&domain->section, domain->cell[AXIS_X] > 0 ? "cell" : "resolution");
    const char *name = densest.material->section.name;
    const ShortText frequency = format_quantity(densest.frequency, "Hz", 3);
    const ShortText remedy = format_quantity(cell, "m", 8);
    const Grid finer = layout_with_cell(model, cell);
    const ShortText memory =
        format_bytes(footprint_on_cpu(footprint_of(model, &finer), KERNELS_TUNED));
    const double shown = floor(cells * 10) / 10;
    if (blocks && !model->scenario->run.allow_coarse) {
        report_error(report, origin,
                     "'%s' has only %g cells per wavelength at %s, too few for the wave to travel; "
                     "use 'cell = %s' or less (%s of memory), or 'allow_coarse = yes' in [run]",
                     name, shown, frequency.text, remedy.text, memory.text);
    } else {
        report_warning(report, origin,
                       "'%s' has only %g cells per wavelength at %s, so %s there; use 'cell = %s' "
                       "or less (%s of memory)",
                       name, shown, frequency.text,
                       densest.material == clear.material ? "waves travel too slowly"
                                                          : "the field and its loss are inaccurate",
                       remedy.text, memory.text);
    }
}

// Each material gets `resolution` cells, but the background may have been given a 'cell'.
static void check_graded_resolution(const Model *model, Report *report) {
    const Domain *domain = &model->scenario->domain;
    const double frequency = model->excitations.band.high;
    const double wavelength =
        SPEED_OF_LIGHT / frequency / background_index(model->scenario, frequency);
    const double cells = fmin(wavelength / grid_largest_cell(&model->grid),
                              domain->resolution * domain->subdivision) *
                         (1 + 1e-9);
    if (cells >= FAIR_CELLS_PER_WAVELENGTH) {
        return;
    }
    const bool given = domain->cell[AXIS_X] > 0;
    const Origin origin = section_origin(&domain->section, given ? "cell" : "resolution");
    const bool blocks = cells < LEAST_CELLS_PER_WAVELENGTH && !model->scenario->run.allow_coarse;
    char remedy[96];
    if (given) {
        snprintf(remedy, sizeof remedy, "'cell = %s' or less",
                 format_quantity(fair_cell(domain, wavelength), "m", 8).text);
    } else {
        snprintf(remedy, sizeof remedy, "'resolution = %g' or more",
                 (double)FAIR_CELLS_PER_WAVELENGTH);
    }
    const ShortText at = format_quantity(frequency, "Hz", 3);
    if (blocks) {
        report_error(report, origin,
                     "the grid has only %g cells per wavelength at %s, too few for the wave to "
                     "travel; use %s, or 'allow_coarse = yes' in [run]",
                     floor(cells * 10) / 10, at.text, remedy);
    } else {
        report_warning(
            report, origin,
            "the grid has only %g cells per wavelength at %s, so waves travel too slowly; use %s",
            floor(cells * 10) / 10, at.text, remedy);
    }
}

static void check_length(const Model *model, Report *report) {
    const RunLength *run = &model->scenario->run;
    const double dt = model->grid.dt, planned = planned_steps(run, dt);
    const double steps = planned > 0 ? planned : model->excitations.end / dt;
    if (steps <= (double)MOST_STEPS) {
        return;
    }
    const Section *section = planned > 0 ? &run->section : &model->scenario->sources[0].section;
    if (model->scenario->domain.graded) {
        report_error(
            report, section_origin(&model->scenario->domain.section, "grid"),
            "the run would take %.3g steps, and the limit is %.0e; the time step is set by %s",
            steps, (double)MOST_STEPS, advice_time_step(model).text);
        return;
    }
    report_error(report, section_origin(section, run->steps > 0 ? "steps" : "time"),
                 "%s %.3g steps of %s, and the limit is %.0e; check the units of %s",
                 planned > 0 ? "the run would take" : "the sources alone would take", steps,
                 format_quantity(dt, "s", 3).text, (double)MOST_STEPS,
                 planned > 0 ? "'time' and 'cell'" : "'frequency', 'band', 'delay' and 'cell'");
}

static void check_images(const Scenario *scenario, Report *report) {
    for (const Shape *shape = scenario->shapes; shape < scenario->shapes + scenario->shape_count;
         shape++) {
        if (shape->bitmap.tint > 0) {
            report_warning(report, section_origin(&shape->section, "file"),
                           "the image of shape '%s' has colours, which count only by their "
                           "darkness, so those areas are about %.0f%% '%s'; paint them black for "
                           "solid material, or save the image in greys for a partial fill",
                           shape->section.name, 100 * shape->bitmap.tint,
                           material_name(&scenario->materials[shape->material]));
        }
    }
}

static void check_release(const RunLength *run, Report *report) {
    if (run->release < CURRENT_RELEASE) {
        report_warning(report, section_origin(&run->section, "release"),
                       "this run keeps the PML, the weights at faces, the leaky thin walls and "
                       "the material fits of release 1, whose checkpoints need them; a run from "
                       "the start, without 'release', is more accurate");
    }
}

// A pulse of this many lobes covers a ratio of frequencies above 125.
static void note_long_pulse(const Model *model, Report *report) {
    enum { MANY_LOBES = 4 };
    const Excitation *first = model->excitations.items;
    if (first->gaussian.count >= MANY_LOBES && scenario_needs_run(model->scenario)) {
        report_note(report,
                    "the pulse lasts %.2g steps, as its band begins at %s; a higher low end "
                    "shortens it in proportion",
                    (first->end - first->start) / model->grid.dt,
                    format_quantity(first->band.low, "Hz", 3).text);
    }
}

Status checks_run(const Model *model, Report *report) {
    const size_t errors = report->error_count;
    check_positions(model, report);
    if (grid_is_3d(&model->grid)) {
        check_rectangles(model, report);
    }
    (model->scenario->domain.graded ? check_graded_resolution : check_resolution)(model, report);
    check_length(model, report);
    note_long_pulse(model, report);
    check_release(&model->scenario->run, report);
    check_images(model->scenario, report);
    material_checks_run(model, report);
    crystal_checks_run(model, report);
    design_checks_run(model, report);
    return report->error_count > errors ? STATUS_BAD_INPUT : STATUS_OK;
}
