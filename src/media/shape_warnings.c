#include "media/shape_warnings.h"

#include "media/sheet_notes.h"

#include "core/format.h"
#include "geometry/copies.h"
#include "geometry/sheets.h"
#include "media/import_notes.h"
#include "media/material.h"
#include "scenario/mistakes.h"

enum { MOST_WARNINGS = 10, LEAST_SEALED = 4 };
// Cells in the radius of a curved metal: below the first a warning is given, and below the second
// no spectrum is reliable.
typedef struct {
    double fair, least;
    const char *outcome;
} CurveLimits;

static const CurveLimits STAIRCASE_LIMITS = {20, 5, "its resonances may be off by tens of percent"},
                         SPLIT_LIMITS = {6, 2.5, "its resonances may be off by 5% or more"},
                         CONDUCTOR_LIMITS = {2, 0, "its size is only approximated"},
                         NO_LIMITS = {0};
// Of all boxes with slanted faces: if more than this share keep the diagonal mixture, the run says
// so.
static const double NOTABLE_DIAGONAL_SHARE = 0.25;
// Shares of a shape's boxes with a face, above which its thin parts are more than tips.
static const double SEALED_SHARE = 0.05, THIN_METAL_SHARE = 0.4;

// All that is known of one shape.
typedef struct {
    const Geometry *geometry;
    const Shape *shape;
    const ShapeFindings *findings;
    ShapeTraits traits;
    double least_height; // m: that the grid resolves
    bool conductor;
    const CurveLimits *limits;
} ShapeReview;

typedef enum {
    FLAW_NONE,
    FLAW_OUTSIDE,
    FLAW_EMPTY_SHEET,
    FLAW_SLANTED_SHEET,
    FLAW_THIN,
    FLAW_HIDDEN,
    FLAW_THIN_WALL,
    FLAW_THIN_METAL,
    FLAW_COARSE_METAL
} Flaw;

static bool is_stepped_plasmonic(const Geometry *geometry, size_t material, double frequency) {
    return !geometry->conductor[material] &&
           material_is_plasmonic(&geometry->scenario->materials[material], frequency);
}

static ShapeReview review_of(const Geometry *geometry, const Shape *shape, double frequency,
                             const ShapeFindings *findings) {
    const Scenario *scenario = geometry->scenario;
    double cell[AXES_3D];
    shape_cells(shape, geometry->grid, geometry->conductor[shape->material], cell);
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        // The sheet's own warning speaks for a cut through it.
        cell[axis] *= !(geometry->cuts_sheet[shape - scenario->shapes] >> axis & 1);
    }
    // A conductor's features may be as small as one voxel.
    Shape finest = *shape;
    for (Axis axis = AXIS_X; axis < AXES_3D && shape->voxels.labels; axis++) {
        finest.size[axis] /=
            geometry->conductor[shape->material] ? (double)shape->voxels.count[axis] : 1;
    }
    const ShapeTraits traits = solid_kind(shape)->traits(&finest, cell);
    const bool has_height = grid_is_3d(geometry->grid) && !solid_kind(shape)->facets;
    const bool metallic = material_is_metallic(&scenario->materials[shape->material], frequency);
    const bool hole = !metallic && findings->slanted_metal > 0;
    bool plasmonic = is_stepped_plasmonic(geometry, shape->material, frequency);
    for (size_t k = 0; k < scenario->material_count && hole && !plasmonic; k++) {
        plasmonic = is_stepped_plasmonic(geometry, k, frequency);
    }
    const bool tm = scenario->domain.polarization == POLARIZATION_TM;
    const bool conductor = geometry->conductor[shape->material];
    // A corner has a site along each axis, and half of them will do.
    const bool split =
        scenario->domain.smoothing == SMOOTHING_FULL &&
        2 * (size_t)grid_axes(geometry->grid) * findings->split_metal >= findings->slanted_metal;
    const CurveLimits *limits = plasmonic && !traits.axial && !tm
                                    ? (split ? &SPLIT_LIMITS : &STAIRCASE_LIMITS)
                                : traits.curved && (conductor || metallic) ? &CONDUCTOR_LIMITS
                                                                           : &NO_LIMITS;
    return (ShapeReview){geometry,  shape, findings, traits, has_height ? cell[AXIS_Z] : 0,
                         conductor, limits};
}

// In metres.
static double least_thickness(const ShapeReview *review) {
    return review->conductor ? review->traits.gapless : review->traits.cell;
}

static bool is_narrow(const ShapeReview *review) {
    return review->traits.thickness < least_thickness(review) * (1 - GRID_TOLERANCE);
}

static double cells_in_radius(const ShapeReview *review) {
    return review->traits.radius / review->traits.cell * (1 + GRID_TOLERANCE);
}

static bool cuts_a_sheet(const Geometry *geometry, const Shape *hole) {
    const size_t index = (size_t)(hole - geometry->scenario->shapes);
    Bounds bounds;
    bool cuts =
        geometry->cuts_sheet[index] || !shape_bounds(hole, geometry->context.tolerance, &bounds);
    for (size_t k = 0; k < geometry->films.count && !cuts; k++) {
        const Solid *film = &geometry->films.items[k];
        const Bounds all = array_bounds(hole, bounds);
        cuts = film->shape < index && bounds_overlap(&film->bounds, &all);
    }
    return cuts;
}

static Flaw flaw_of(const ShapeReview *review, bool placed) {
    const ShapeFindings *findings = review->findings;
    const bool low = review->shape->kind != SHAPE_WIRE &&
                     review->shape->size[AXIS_Z] < review->least_height * (1 - GRID_TOLERANCE);
    const bool thin_wall = findings->sealed >= LEAST_SEALED &&
                           (double)findings->sealed > SEALED_SHARE * (double)findings->cut;
    const bool thin_metal =
        (double)findings->thin_metal > THIN_METAL_SHARE * (double)findings->slanted_metal;
    // Without smoothing, only the edges on a sheet see it.
    const bool may_be_unseen = review->conductor &&
                               (review->geometry->grid->fitted || review->shape->is_sheet) &&
                               !review->geometry->scenario->domain.smoothing;
    const Shape *shape = review->shape;
    if ((placed && shape_is_unpainted(review->geometry, shape)) ||
        shape->design.role == DESIGN_BASE) {
        return FLAW_NONE;
    }
    if (placed && shape->is_sheet && !review->conductor) {
        return cuts_a_sheet(review->geometry, shape) ? FLAW_NONE : FLAW_EMPTY_SHEET;
    }
    if (placed && shape->is_sheet && sheet_normal(shape) == AXES_3D) {
        return FLAW_SLANTED_SHEET;
    }
    return !placed                                          ? FLAW_OUTSIDE
           : is_narrow(review) || low                       ? FLAW_THIN
           : thin_wall                                      ? FLAW_THIN_WALL
           : !findings->seen && !may_be_unseen              ? FLAW_HIDDEN
           : cells_in_radius(review) < review->limits->fair ? FLAW_COARSE_METAL
           : thin_metal                                     ? FLAW_THIN_METAL
                                                            : FLAW_NONE;
}

// The shapes of one section of voxels are hidden, outside or too thin only together.
static Flaw flaw_of_voxels(const ShapeReview *review, Flaw flaw) {
    const Scenario *scenario = review->geometry->scenario;
    const size_t others = scenario->shape_count - (size_t)(review->shape - scenario->shapes);
    if (review->shape->voxels.place > 0) {
        const bool is_shared = flaw == FLAW_HIDDEN || flaw == FLAW_OUTSIDE ||
                               (flaw == FLAW_THIN && !review->conductor);
        return is_shared ? FLAW_NONE : flaw;
    }
    for (size_t k = 1; k < others && review->shape[k].voxels.place > 0 && flaw == FLAW_HIDDEN;
         k++) {
        flaw = review->findings[k].seen ? FLAW_NONE : flaw;
    }
    return flaw;
}

static void warn_thin(const ShapeReview *review, Report *report) {
    const Shape *shape = review->shape;
    const bool narrow = is_narrow(review);
    const double thickness = narrow ? review->traits.thickness : shape->size[AXIS_Z];
    const double least = narrow ? least_thickness(review) : review->least_height;
    const char *outcome = review->geometry->scenario->domain.smoothing ? "it is only approximated"
                                                                       : "the grid may miss it";
    if (review->conductor) {
        outcome = !narrow ? "it is a sheet that reaches the nearest plane of the grid"
                  : review->traits.can_widen
                      ? "it is widened to that"
                      : "it is moved to the nearest lines of the grid, or lost if it meets none";
    }
    report_warning(
        report, shape->section.origin,
        "shape '%s' %s %s thick, less than the %s that the grid resolves, so %s; use a "
        "smaller 'cell' or a thicker shape",
        shape->section.name,
        shape->voxels.labels && review->conductor ? "has metal in voxels that are" : "is",
        format_quantity(thickness, "m", 3).text, format_quantity(least, "m", 3).text, outcome);
}

static void warn_coarse(const ShapeReview *review, Report *report) {
    const Section *section = &review->shape->section;
    const double cells = cells_in_radius(review), fair = review->limits->fair;
    report_warning(report, section->origin,
                   "shape '%s' has only %g cells in %s, too few for a %s metal face, so %s; use "
                   "'cell = %s' or less",
                   section->name, floor(10 * cells) / 10,
                   review->traits.curved ? "its radius" : "half its thickness",
                   review->traits.curved ? "curved" : "slanted",
                   cells < review->limits->least ? "its resonances are wrong"
                                                 : review->limits->outcome,
                   format_quantity(cells * review->traits.cell / fair, "m", 2).text);
}

static void warn_layout_outside(const Shape *shape, Axis axes, Report *report) {
    const double *from = shape->layout.from, *to = shape->layout.to;
    const double z = shape->center[AXIS_Z], half = shape->size[AXIS_Z] / 2;
    report_warning(report, section_origin(&shape->section, "center"),
                   "shape '%s' has nothing in the domain and has no effect; its polygons lie "
                   "between (%s) and (%s), so set the domain's 'center' there, or the shape's",
                   shape->section.name,
                   format_lengths((const double[]){from[0], from[1], z - half}, (int)axes, 7).text,
                   format_lengths((const double[]){to[0], to[1], z + half}, (int)axes, 7).text);
}

// What was changed or left out in reading it.
static void report_layout(const Shape *shape, Report *report) {
    const Section *section = &shape->section;
    if (shape->layout.missing_cell) {
        report_warning(report, section_origin(section, "file"),
                       "shape '%s' refers to cells that its file does not define, such as '%s', "
                       "so they are left out; export the layout with all its cells",
                       section->name, phrase_excerpt(shape->layout.missing_cell).text);
    }
    if (shape->layout.closed_gap > 0) {
        report_note(report,
                    "gaps of up to %s between the polygons of shape '%s' are closed, as rounding "
                    "to the file's database unit leaves such gaps",
                    format_quantity(shape->layout.closed_gap, "m", 2).text, section->name);
    }
    if (shape->layout.cut_to_period) {
        report_note(report,
                    "shape '%s' is longer than two periods, so only its part within the domain "
                    "is repeated",
                    section->name);
    }
}

static void warn(const ShapeReview *review, Flaw flaw, Report *report) {
    static const char *const texts[] = {
        [FLAW_OUTSIDE] =
            "lies outside the domain and has no effect; move it, or enlarge the domain's 'size'",
        [FLAW_EMPTY_SHEET] =
            "has no thickness and cuts no earlier sheet, so it has no effect; make "
            "it of 'pec', or of a material with 'sheet_resistance'",
        [FLAW_HIDDEN] = "hidden by later shapes and has no effect; a later shape covers an earlier "
                        "one, so move its section further down",
        [FLAW_THIN_WALL] =
            "makes a metal wall thinner than a cell, which stays closed but is moved to the "
            "nearest lines of the grid; use a smaller 'cell' if its place matters",
        [FLAW_THIN_METAL] = "makes a slanted metal film or gap thinner than a cell, which the grid "
                            "may break up, or has a coat as thin; use a smaller 'cell'"};
    const Section *section = &review->shape->section;
    if (flaw == FLAW_THIN) {
        warn_thin(review, report);
    } else if (flaw == FLAW_SLANTED_SHEET) {
        double cell[AXES_3D];
        shape_cells(review->shape, review->geometry->grid, true, cell);
        report_note(report,
                    "the sheet '%s' is slanted, so it is stepped as a wall %s thick, with longer "
                    "cells beside it",
                    section->name,
                    format_quantity(sheet_gapless(review->shape, cell), "m", 3).text);
    } else if (flaw == FLAW_COARSE_METAL) {
        warn_coarse(review, report);
    } else if (flaw == FLAW_OUTSIDE && review->shape->kind == SHAPE_LAYOUT) {
        warn_layout_outside(review->shape, grid_axes(review->geometry->grid), report);
    } else {
        const char *lead = flaw != FLAW_HIDDEN           ? ""
                           : review->traits.can_be_blank ? "is blank, or "
                                                         : "is ";
        report_warning(report,
                       flaw == FLAW_OUTSIDE ? section_origin(section, "center") : section->origin,
                       "shape '%s' %s%s", section->name, lead, texts[flaw]);
    }
}

// The shapes that one warning stands for.
typedef struct {
    const Section *first;
    size_t count;
} ShapeTally;

static void tally_add(ShapeTally *tally, const Shape *shape, bool applies) {
    tally->first = tally->count == 0 ? &shape->section : tally->first;
    tally->count += applies;
}

// For what is reported whatever other flaws a shape has.
static void warn_tally(ShapeTally tally, const char *text, Report *report) {
    if (tally.count == 1) {
        report_warning(report, tally.first->origin, "shape '%s' %s", tally.first->name, text);
    } else if (tally.count > 1) {
        report_warning(report, tally.first->origin, "shape '%s', like %zu more, %s",
                       tally.first->name, tally.count - 1, text);
    }
}

static void note_diagonal_faces(const Scenario *scenario, const ShapeFindings *findings,
                                Report *report) {
    double coupled = 0, diagonal = 0;
    size_t most = 0;
    for (size_t k = 0; k < scenario->shape_count; k++) {
        coupled += (double)findings[k].coupled;
        diagonal += (double)findings[k].diagonal;
        most = findings[k].diagonal > findings[most].diagonal ? k : most;
    }
    if (diagonal > NOTABLE_DIAGONAL_SHARE * (coupled + diagonal)) {
        report_note(report,
                    "%.0f%% of the cells with slanted faces, most of them on shape '%s', are "
                    "smoothed only as by 'smoothing = diagonal'; that holds in images, at faces of "
                    "μ, beside conductors, and with loss or poles at edges, where two lossy "
                    "materials meet a third, on crystals whose axes differ in loss, and on "
                    "shapes that run into the PML",
                    100 * diagonal / (coupled + diagonal), scenario->shapes[most].section.name);
    }
}

static void note_stairs(ShapeTally tally, Report *report) {
    if (tally.count > 0) {
        report_note(
            report,
            "the metal of shape '%s'%s is a staircase where it meets a conductor or a "
            "second lossy material, or has a sharp edge; the field there may be off by tens of "
            "percent, so check it with --converge",
            tally.first->name, tally.count > 1 ? ", and of others," : "");
    }
}

bool shape_warnings(const Geometry *geometry, double main_frequency, const ShapeFindings *findings,
                    Report *report) {
    const Scenario *scenario = geometry->scenario;
    ShapeTally unlisted = {0}, cut_short = {0}, crowded = {0}, rounded = {0}, stairs = {0};
    size_t flawed = 0;
    bool coarse_metal = false;
    for (size_t k = 0; k < scenario->shape_count; k++) {
        const Shape *shape = &scenario->shapes[k];
        const ShapeReview review = review_of(geometry, shape, main_frequency, &findings[k]);
        const Flaw flaw = flaw_of_voxels(&review, flaw_of(&review, geometry->placed[k]));
        coarse_metal |= findings[k].seen && review.traits.curved &&
                        cells_in_radius(&review) < review.limits->least;
        if (flaw != FLAW_NONE && ++flawed <= MOST_WARNINGS) {
            warn(&review, flaw, report);
        }
        report_layout(shape, report);
        import_notes(shape, report);
        tally_add(&unlisted, shape, flaw != FLAW_NONE && flawed > MOST_WARNINGS);
        tally_add(&cut_short, shape, geometry->cut_short[k]);
        tally_add(&stairs, shape, findings[k].stairs > 0 && review.limits != &STAIRCASE_LIMITS);
        tally_add(&crowded, shape, findings[k].crowded > 0);
        tally_add(&rounded, shape,
                  findings[k].rounded && findings[k].seen && scenario->domain.smoothing);
    }
    if (unlisted.count > 0) {
        report_warning(
            report, unlisted.first->origin,
            "%zu more, from shape '%s' on, are too thin, too coarse, hidden or outside the domain",
            unlisted.count, unlisted.first->name);
    }
    sheet_notes(geometry, report);
    warn_tally(cut_short, "spans too many periods, so its far ends are left out; make it shorter",
               report);
    warn_tally(crowded,
               "shares cells with more than 7 other materials, of which the smallest parts are "
               "left out; use a smaller 'cell' or fewer materials",
               report);
    warn_tally(rounded,
               "draws the faces of a conductor with an image, so they are rounded to whole cells "
               "and results may be off by about 10%; draw them with other shapes, or check the "
               "error with --converge",
               report);
    note_diagonal_faces(scenario, findings, report);
    note_stairs(stairs, report);
    return coarse_metal;
}
