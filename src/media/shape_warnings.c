#include "media/shape_warnings.h"

#include <math.h>

#include "core/constants.h"
#include "core/format.h"

enum { MOST_WARNINGS = 10, AREA_LINES = 64, LEAST_SEALED = 4 };
// Cells in the radius of a curved metal. A plasmonic one is staircased, so its error is about 25%
// at 10 cells; a perfect conductor is not.
static const double FAIR_PLASMONIC_CELLS = 20, LEAST_PLASMONIC_CELLS = 5, FAIR_CONDUCTOR_CELLS = 2;
// Shares of a shape's boxes with a face, above which its thin parts are more than tips.
static const double SEALED_SHARE = 0.05, THIN_METAL_SHARE = 0.4;

typedef struct {
    double y;
    int direction;
} EdgeCrossing;

static int compare_crossings(const void *first, const void *second) {
    const double a = ((const EdgeCrossing *)first)->y, b = ((const EdgeCrossing *)second)->y;
    return (a > b) - (a < b);
}

// The length of the line at x around which the polygon winds.
static double wound_length(Numbers points, double x, EdgeCrossing *crossings) {
    const double *p = points.values;
    size_t count = 0;
    for (size_t k = 0; k + 1 < points.count; k += 2) {
        const size_t next = (k + 2) % points.count;
        const int direction = (p[next] > x) - (p[k] > x);
        if (direction != 0) {
            const double share = (x - p[k]) / (p[next] - p[k]);
            crossings[count++] =
                (EdgeCrossing){p[k + 1] + share * (p[next + 1] - p[k + 1]), direction};
        }
    }
    qsort(crossings, count, sizeof *crossings, compare_crossings);
    double length = 0;
    int winding = 0;
    for (size_t k = 0; k + 1 < count; k++) {
        winding += crossings[k].direction;
        length += winding != 0 ? crossings[k + 1].y - crossings[k].y : 0;
    }
    return length;
}

// The signed area cancels where a polygon crosses itself, so this is sampled too. The larger
// counts.
static double polygon_area(Numbers points) {
    const double *p = points.values;
    double area = 0, sampled = 0, left = INFINITY, right = -INFINITY;
    for (size_t k = 0; k + 1 < points.count; k += 2) {
        const size_t next = (k + 2) % points.count;
        area += (p[k] - p[next]) * (p[k + 1] + p[next + 1]) / 2;
        left = fmin(left, p[k]);
        right = fmax(right, p[k]);
    }
    const double width = (right - left) / AREA_LINES;
    EdgeCrossing *crossings = malloc((points.count + 1) * sizeof *crossings);
    for (int line = 0; crossings && line < AREA_LINES; line++) {
        sampled += width * wound_length(points, left + (line + 0.5) * width, crossings);
    }
    free(crossings);
    return sampled > 1.1 * fabs(area) ? sampled : fabs(area);
}

// The width of the rectangle that has the polygon's area and perimeter, or else of a disc.
static double polygon_thickness(Numbers points) {
    const double *p = points.values, area = polygon_area(points);
    double perimeter = 0;
    for (size_t k = 0; k + 1 < points.count; k += 2) {
        const size_t next = (k + 2) % points.count;
        perimeter += hypot(p[next] - p[k], p[next + 1] - p[k + 1]);
    }
    const double quarter = perimeter / 4, slack = quarter * quarter - area;
    return slack > 0 ? area / (quarter + sqrt(slack)) : quarter;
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
           (grid_is_3d(grid) && shape->size[AXIS_Z] < grid->cell * (1 - 1e-6));
}

static void warn_thin(const Scenery *scenery, const Shape *shape, Report *report) {
    const bool narrow = is_narrow(scenery, shape);
    const double thickness = narrow ? thickness_of(shape) : shape->size[AXIS_Z];
    const double least = narrow ? scenery_least_thickness(scenery, shape) : scenery->grid->cell;
    const char *outcome =
        scenery->scenario->domain.smoothing ? "it is only approximated" : "the grid may miss it";
    if (scenery->conductor[shape->material]) {
        outcome = !narrow ? "it is a sheet that reaches the nearest plane of the grid"
                  : scenery_can_widen(scenery, shape)
                      ? "it is widened to that"
                      : "it is moved to the nearest lines of the grid, or lost if it meets none";
    }
    report_warning(report, shape->section.origin,
                   "shape '%s' is %s thick, less than the %s that the grid resolves, so %s; use a "
                   "smaller 'cell' or a thicker shape",
                   shape->section.name, format_quantity(thickness, "m", 3).text,
                   format_quantity(least, "m", 3).text, outcome);
}

static bool is_curved(const Shape *shape) {
    return shape->kind == SHAPE_ELLIPSE || shape->kind == SHAPE_RING || shape->kind == SHAPE_SPHERE;
}

// Whether its faces are those of a plasmonic metal that the grid staircases.
static bool is_staircased(const Scenery *scenery, const Shape *shape,
                          const ShapeFindings *findings) {
    const Scenario *scenario = scenery->scenario;
    const bool upright =
        shape->kind == SHAPE_IMAGE ||
        (shape->kind == SHAPE_RECTANGLE && fabs(remainder(shape->angle, PI / 2)) < 1e-6);
    const bool hole = !scenery->metallic[shape->material] && findings->slanted_metal > 0;
    bool any = false;
    for (size_t k = 0; k < scenario->material_count && hole; k++) {
        any |= scenery->plasmonic[k] && !scenery->conductor[k];
    }
    return !upright && scenario->domain.polarization != POLARIZATION_TM &&
           (any || (scenery->plasmonic[shape->material] && !scenery->conductor[shape->material]));
}

// Half the thickness, or a ring's outer radius, in cells.
static double cells_in_radius(const Scenery *scenery, const Shape *shape) {
    const double radius = shape->kind == SHAPE_RING ? shape->outer_radius : thickness_of(shape) / 2;
    return radius / scenery->grid->cell * (1 + 1e-6);
}

// The cells that its radius should have, or 0.
static double fair_cells(const Scenery *scenery, const Shape *shape,
                         const ShapeFindings *findings) {
    const bool metal = scenery->conductor[shape->material] || scenery->metallic[shape->material];
    return is_staircased(scenery, shape, findings) ? FAIR_PLASMONIC_CELLS
           : metal && is_curved(shape)             ? FAIR_CONDUCTOR_CELLS
                                                   : 0;
}

typedef enum {
    FLAW_NONE,
    FLAW_OUTSIDE,
    FLAW_THIN,
    FLAW_HIDDEN,
    FLAW_CUT_SHORT,
    FLAW_THIN_WALL,
    FLAW_THIN_METAL,
    FLAW_COARSE_METAL,
    FLAW_CROWDED
} Flaw;

static Flaw flaw_of(const Scenery *scenery, size_t index, const ShapeFindings *findings) {
    const Shape *shape = &scenery->scenario->shapes[index];
    const bool thin_wall = findings->sealed >= LEAST_SEALED &&
                           (double)findings->sealed > SEALED_SHARE * (double)findings->cut;
    const bool thin_metal =
        (double)findings->thin_metal > THIN_METAL_SHARE * (double)findings->slanted_metal;
    const double fair = fair_cells(scenery, shape, findings);
    return !scenery->placed[index]                              ? FLAW_OUTSIDE
           : is_thin(scenery, shape)                            ? FLAW_THIN
           : thin_wall                                          ? FLAW_THIN_WALL
           : !findings->seen                                    ? FLAW_HIDDEN
           : scenery->cut_short[index]                          ? FLAW_CUT_SHORT
           : fair > 0 && cells_in_radius(scenery, shape) < fair ? FLAW_COARSE_METAL
           : thin_metal                                         ? FLAW_THIN_METAL
           : findings->crowded > 0                              ? FLAW_CROWDED
                                                                : FLAW_NONE;
}

static void warn_coarse(const Scenery *scenery, const Shape *shape, const ShapeFindings *findings,
                        Report *report) {
    const double cells = cells_in_radius(scenery, shape),
                 fair = fair_cells(scenery, shape, findings);
    report_warning(report, shape->section.origin,
                   "shape '%s' has only %g cells in %s, too few for a %s metal face, so %s; use "
                   "'cell = %s' or less",
                   shape->section.name, floor(10 * cells) / 10,
                   is_curved(shape) ? "its radius" : "half its thickness",
                   is_curved(shape) ? "curved" : "slanted",
                   fair < FAIR_PLASMONIC_CELLS     ? "its size is only approximated"
                   : cells < LEAST_PLASMONIC_CELLS ? "its resonances are wrong"
                                                   : "its resonances may be off by tens of percent",
                   format_quantity(cells * scenery->grid->cell / fair, "m", 2).text);
}

static void warn(const Scenery *scenery, const Shape *shape, Flaw flaw,
                 const ShapeFindings *findings, Report *report) {
    static const char *const texts[] = {
        [FLAW_OUTSIDE] =
            "lies outside the domain and has no effect; move it, or enlarge the domain's 'size'",
        [FLAW_HIDDEN] = "hidden by later shapes and has no effect; a later shape covers an earlier "
                        "one, so move its section further down",
        [FLAW_CUT_SHORT] = "spans too many periods, so its far ends are left out; make it shorter",
        [FLAW_THIN_WALL] =
            "makes a metal wall thinner than a cell, which stays closed but is moved to the "
            "nearest lines of the grid; use a smaller 'cell' if its place matters",
        [FLAW_THIN_METAL] = "makes a slanted metal film or gap thinner than a cell, which the grid "
                            "may break up; use a smaller 'cell'",
        [FLAW_CROWDED] = "shares cells with more than 7 other materials, of which the smallest "
                         "parts are left out; use a smaller 'cell' or fewer materials"};
    if (flaw == FLAW_THIN) {
        warn_thin(scenery, shape, report);
    } else if (flaw == FLAW_COARSE_METAL) {
        warn_coarse(scenery, shape, findings, report);
    } else {
        const char *lead = flaw != FLAW_HIDDEN          ? ""
                           : shape->kind == SHAPE_IMAGE ? "is blank, or "
                                                        : "is ";
        report_warning(report,
                       flaw == FLAW_OUTSIDE ? section_origin(&shape->section, "center")
                                            : shape->section.origin,
                       "shape '%s' %s%s", shape->section.name, lead, texts[flaw]);
    }
}

bool shape_warnings(const Scenery *scenery, const ShapeFindings *findings, Report *report) {
    const Scenario *scenario = scenery->scenario;
    const Shape *first_left_out = NULL;
    size_t count = 0;
    bool coarse_metal = false;
    for (size_t k = 0; k < scenario->shape_count; k++) {
        const Shape *shape = &scenario->shapes[k];
        const Flaw flaw = flaw_of(scenery, k, &findings[k]);
        coarse_metal |= findings[k].seen && is_curved(shape) &&
                        is_staircased(scenery, shape, &findings[k]) &&
                        cells_in_radius(scenery, shape) < LEAST_PLASMONIC_CELLS;
        if (flaw != FLAW_NONE && ++count <= MOST_WARNINGS) {
            warn(scenery, shape, flaw, &findings[k], report);
        } else if (flaw != FLAW_NONE && !first_left_out) {
            first_left_out = shape;
        }
    }
    if (first_left_out) {
        report_warning(
            report, first_left_out->section.origin,
            "%zu more, from shape '%s' on, are too thin, too coarse, hidden or outside the domain",
            count - MOST_WARNINGS, first_left_out->section.name);
    }
    return coarse_metal;
}
