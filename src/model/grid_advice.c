#include "model/grid_advice.h"

#include <math.h>
#include <stdio.h>

#include "core/format.h"
#include "media/material.h"
#include "model/graded_layout.h"

// A graded grid is tried for a uniform one of this many cells, and named if it saves this factor.
static const double LEAST_CELLS = 1e5, NOTABLE_SAVING = 3;
// The trial would delay a scene with more shapes, copies of them, or vertices than these.
static const double MOST_SHAPES = 100, MOST_COPIES = 1000, MOST_VERTICES = 2000;
// A material sets the time step if it shortens it by this factor.
static const double NOTABLE_SHORTENING = 1.05;

Explanation advice_cell_sizes(const Grid *grid) {
    Explanation sizes;
    const ShortText least = format_quantity(grid_smallest_cell(grid), "m", 4);
    if (grid_is_graded(grid)) {
        snprintf(sizes.text, sizeof sizes.text, "cells of %s to %s", least.text,
                 format_quantity(grid_largest_cell(grid), "m", 4).text);
        return sizes;
    }
    int length = snprintf(sizes.text, sizeof sizes.text, "cells of");
    for (Axis axis = AXIS_X; axis < (grid_is_cubic(grid) ? 1 : grid_axes(grid)); axis++) {
        length += snprintf(sizes.text + length, sizeof sizes.text - (size_t)length, "%s %s",
                           axis > AXIS_X ? " x" : "",
                           format_quantity(axis_smallest_cell(grid, axis), "m", 4).text);
    }
    return sizes;
}

static Axis finest_axis(const Grid *grid) {
    Axis finest = AXIS_X;
    for (Axis axis = AXIS_Y; axis < grid_axes(grid); axis++) {
        if (axis_smallest_cell(grid, axis) <
            axis_smallest_cell(grid, finest) * (1 - GRID_TOLERANCE)) {
            finest = axis;
        }
    }
    return finest;
}

// The material that shortens the time step most, if any does so notably.
static const Material *fastest_material(const Model *model) {
    const Scenario *scenario = model->scenario;
    const Material *fastest = NULL;
    double most = NOTABLE_SHORTENING;
    for (size_t k = 0; k < scenario->material_count; k++) {
        const Material *material = &scenario->materials[k];
        if (!material_is_conductor(scenario, k, model->excitations.main_frequency, &model->grid)) {
            const double shortening = material_step_shortening(material, &model->grid) /
                                      sqrt(fmin(material->epsilon, 1) * fmin(material->mu, 1));
            fastest = shortening > most ? material : fastest;
            most = fmax(most, shortening);
        }
    }
    return fastest;
}

Explanation advice_time_step(const Model *model) {
    const Grid *grid = &model->grid;
    const Axis axis = finest_axis(grid);
    const char *cause = model->grid_causes.finest[axis];
    const Material *fastest = fastest_material(model);
    const char *along = (const char *[]){" along x", " along y", " along z"}[axis];
    Explanation step;
    snprintf(step.text, sizeof step.text, "%s%s%sthe %s cells%s%s%s", fastest ? "material '" : "",
             fastest ? fastest->section.name : "", fastest ? "' on " : "",
             format_quantity(grid_smallest_cell(grid), "m", 3).text,
             grid_is_cubic(grid) ? "" : along, cause ? ", for " : "", cause ? cause : "");
    return step;
}

const char *advice_costliest(const Model *model) {
    const Grid *grid = &model->grid;
    Axis costliest = AXIS_X;
    double most = 0;
    for (Axis axis = AXIS_X; axis < grid_axes(grid); axis++) {
        const double excess = (double)grid_domain_cells(grid, axis) * grid_largest_cell(grid) /
                              (grid->to[axis] - grid->from[axis]);
        costliest = excess > most ? axis : costliest;
        most = fmax(most, excess);
    }
    return model->grid_causes.costliest[costliest];
}

static bool is_quick_to_grade(const Scenario *scenario) {
    double copies = 0, vertices = 0;
    for (size_t k = 0; k < scenario->shape_count; k++) {
        const int64_t *repeat = scenario->shapes[k].repeat;
        const double own = (double)repeat[AXIS_X] * (double)repeat[AXIS_Y] * (double)repeat[AXIS_Z];
        copies += own;
        vertices += own * (double)scenario->shapes[k].points.count / 2;
    }
    return (double)scenario->shape_count <= MOST_SHAPES && copies <= MOST_COPIES &&
           vertices <= MOST_VERTICES;
}

typedef struct {
    double updates; // a second of simulated time; 0 if there is no such grid
    double smallest_cell;
} GradedCost;

static GradedCost graded_cost(const Model *uniform, double resolution) {
    Scenario scenario = *uniform->scenario;
    memset(scenario.domain.cell, 0, sizeof scenario.domain.cell);
    scenario.domain.resolution = resolution;
    Model graded = {.scenario = &scenario,
                    .excitations = uniform->excitations,
                    .surroundings = uniform->surroundings};
    Report ignored = {0};
    GradedCost cost = {0};
    if (graded_layout_choose(&graded, &ignored) == STATUS_OK) {
        cost = (GradedCost){grid_cell_count(&graded.grid) / graded.grid.dt,
                            grid_smallest_cell(&graded.grid)};
    }
    report_free(&ignored);
    pool_free(&graded.pool);
    return cost;
}

// The graded grid must be as fine as the given 'cell' where it is finest, which may be why that
// was chosen.
static void suggest_grading(const Model *model, Report *report) {
    const Domain *domain = &model->scenario->domain;
    const Grid *grid = &model->grid;
    double resolution = domain->resolution;
    GradedCost cost = graded_cost(model, resolution);
    const double lack = cost.smallest_cell / grid_smallest_cell(grid);
    if (domain->cell[AXIS_X] > 0 && lack > 1.5) {
        resolution = round(resolution * lack);
        cost = graded_cost(model, resolution);
    }
    const double saving = grid_cell_count(grid) / grid->dt / cost.updates;
    if (cost.updates > 0 && saving >= NOTABLE_SAVING) {
        char instead[64] = "";
        if (domain->cell[AXIS_X] > 0) {
            snprintf(instead, sizeof instead, ", with 'resolution = %g' in place of 'cell',",
                     resolution);
        }
        report_note(report,
                    "'grid = graded'%s would make this run about %.0f times cheaper, with "
                    "cells down to %s",
                    instead, saving, format_quantity(cost.smallest_cell, "m", 3).text);
    }
}

void advice_on_grid(const Model *model, Report *report) {
    const Scenario *scenario = model->scenario;
    if (scenario->domain.graded) {
        report_note(report, "the graded grid has %s; the time step is set by %s",
                    advice_cell_sizes(&model->grid).text, advice_time_step(model).text);
    } else if (grid_cell_count(&model->grid) >= LEAST_CELLS && is_quick_to_grade(scenario) &&
               !section_has(&scenario->domain.section, "grid") &&
               scenario->run.release == CURRENT_RELEASE) {
        suggest_grading(model, report);
    }
}
