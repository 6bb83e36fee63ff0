#include "model/shape_warnings.h"

#include <math.h>

#include "core/format.h"

enum { MOST_WARNINGS = 10 };

// The width of the rectangle that has the polygon's area and perimeter, or else of a disc.
static double polygon_thickness(Numbers points) {
    const double *p = points.values;
    double area = 0, perimeter = 0;
    for (size_t k = 0; k + 1 < points.count; k += 2) {
        const size_t next = (k + 2) % points.count;
        area += (p[k] - p[next]) * (p[k + 1] + p[next + 1]) / 2;
        perimeter += hypot(p[next] - p[k], p[next + 1] - p[k + 1]);
    }
    const double quarter = perimeter / 4, slack = quarter * quarter - fabs(area);
    return slack > 0 ? fabs(area) / (quarter + sqrt(slack)) : quarter;
}

static double thickness_of(const Shape *shape) {
    switch (shape->kind) {
    case SHAPE_RING:
        return (shape->outer_radius - shape->inner_radius) * (shape->inner_radius > 0 ? 1 : 2);
    case SHAPE_POLYGON:
        return polygon_thickness(shape->points);
    default:
        return fmin(shape->size[AXIS_X], shape->size[AXIS_Y]);
    }
}

static bool is_narrow(const Scenery *scenery, const Shape *shape) {
    return thickness_of(shape) < scenery_least_thickness(scenery, shape) * (1 - 1e-6);
}

static bool is_thin(const Scenery *scenery, const Shape *shape) {
    const Grid *grid = scenery->grid;
    return is_narrow(scenery, shape) ||
           (lattice_is_volume(&grid->lattice) && shape->size[AXIS_Z] < grid->cell * (1 - 1e-6));
}

static void warn_thin(const Scenery *scenery, const Shape *shape, Report *report) {
    const bool narrow = is_narrow(scenery, shape);
    const double thickness = narrow ? thickness_of(shape) : shape->size[AXIS_Z];
    const double least = narrow ? scenery_least_thickness(scenery, shape) : scenery->grid->cell;
    const char *outcome =
        scenery->scenario->domain.smoothing ? "it is only approximated" : "the grid may miss it";
    if (scenery->conductor[shape->material]) {
        outcome = !narrow ? "it is a sheet that reaches the nearest plane of the grid"
                  : scenery_can_widen(scenery, shape) ? "it is widened to that"
                                                      : "waves may leak through it";
    }
    report_warning(report, shape->section.origin,
                   "shape '%s' is %s thick, less than the %s that the grid resolves, so %s; use a "
                   "smaller 'cell' or a thicker shape",
                   shape->section.name, format_quantity(thickness, "m", 3).text,
                   format_quantity(least, "m", 3).text, outcome);
}

static void warn(const Scenery *scenery, size_t index, Report *report) {
    const Shape *shape = &scenery->scenario->shapes[index];
    if (!scenery->placed[index]) {
        report_warning(report, section_origin(&shape->section, "center"),
                       "shape '%s' lies outside the domain and has no effect; move it, or enlarge "
                       "the domain's 'size'",
                       shape->section.name);
    } else if (is_thin(scenery, shape)) {
        warn_thin(scenery, shape, report);
    } else {
        report_warning(report, shape->section.origin,
                       "shape '%s' is %shidden by later shapes and has no effect; a later shape "
                       "covers an earlier one, so move its section further down",
                       shape->section.name, shape->kind == SHAPE_IMAGE ? "blank, or " : "");
    }
}

void shape_warnings(const Scenery *scenery, const bool *seen, Report *report) {
    const Scenario *scenario = scenery->scenario;
    const Shape *first_left_out = NULL;
    size_t count = 0;
    for (size_t k = 0; k < scenario->shape_count; k++) {
        if (seen[k] && !is_thin(scenery, &scenario->shapes[k])) {
            continue;
        }
        if (++count <= MOST_WARNINGS) {
            warn(scenery, k, report);
        } else if (!first_left_out) {
            first_left_out = &scenario->shapes[k];
        }
    }
    if (first_left_out) {
        report_warning(report, first_left_out->section.origin,
                       "%zu more, from shape '%s' on, are too thin, hidden or outside the domain",
                       count - MOST_WARNINGS, first_left_out->section.name);
    }
}
