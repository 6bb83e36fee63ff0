#include "model/symmetry.h"

#include <stdio.h>

#include "core/format.h"
#include "grid/mirror.h"
#include "media/thin_things.h"
#include "model/gap_checks.h"
#include "model/graded_layout.h"
#include "sources/source_symmetry.h"

static const char *const KEYS[AXES_3D] = {"symmetry_x", "symmetry_y", "symmetry_z"};

// `symmetry = auto` leaves a shorter axis whole, as its planes would cost what they save.
enum { FEWEST_FOLDED_CELLS = 8 };
// A run is told of its planes from this many cell updates on, if they divide it by this much.
static const double LONG_RUN = 1e9, WORTHWHILE_COPIES = 4;
// It is not if it has more sources than this, since the search compares all pairs of them.
enum { MOST_SOURCES_FOR_ADVICE = 1000 };

// The kind of plane that fits, or else why there is none.
typedef struct {
    Symmetry kind;
    char obstacle[320];
} Candidate;

#define OBSTACLE(candidate, ...)                                                                   \
    ((candidate)->kind = SYMMETRY_NONE,                                                            \
     (void)snprintf((candidate)->obstacle, sizeof((candidate)->obstacle), __VA_ARGS__))

typedef struct {
    Model *model;
    Geometry geometry; // built when it is first needed
    Pool pool;
} PlaneSearch;

static bool lines_are_symmetric(const Grid *grid, Axis axis) {
    const int64_t cells = axis_is_graded(grid, axis) ? grid_domain_cells(grid, axis) : 0;
    bool symmetric = true;
    for (int64_t line = 0; line < cells && symmetric; line++) {
        const double middle = (grid_line_position(grid, axis, (double)line) +
                               grid_line_position(grid, axis, (double)(cells - line))) /
                              2;
        symmetric = fabs(middle - mirror_position(grid, axis)) <=
                    GRID_TOLERANCE * axis_smallest_cell(grid, axis);
    }
    return symmetric;
}

static Symmetry other_kind(Symmetry kind) {
    return kind == SYMMETRY_PEC ? SYMMETRY_PMC : SYMMETRY_PEC;
}

static void test_sources(const Model *model, Axis axis, Candidate *candidate) {
    const SourceSymmetry found = sources_symmetry(model->scenario, &model->grid, axis);
    const Symmetry given = model->scenario->domain.symmetry[axis];
    const bool is_guess = found.likely != SYMMETRY_NONE && !found.needs_pec && !found.needs_pmc;
    const Symmetry guess = !is_guess                         ? SYMMETRY_PMC
                           : model->failed_planes[axis] == 0 ? found.likely
                                                             : other_kind(found.likely);
    candidate->kind = found.needs_pec          ? SYMMETRY_PEC
                      : found.needs_pmc        ? SYMMETRY_PMC
                      : given == SYMMETRY_NONE ? guess
                                               : given;
    if (found.lone) {
        OBSTACLE(candidate, "source '%s' has no mirror image", found.lone->section.name);
    } else if (found.needs_pec && found.needs_pmc) {
        OBSTACLE(candidate, "source '%s' needs a pec plane and source '%s' a pmc plane",
                 found.needs_pec->section.name, found.needs_pmc->section.name);
    } else if (is_guess && model->failed_planes[axis] > 1) {
        OBSTACLE(candidate, "neither kind of plane fits all modes, such as that of '%s'",
                 model->uneven[axis]->section.name);
    } else if (model->uneven[axis] && !is_guess) {
        OBSTACLE(
            candidate,
            "the grid makes source '%s' lean to one side, which a shift by part of a cell may cure",
            model->uneven[axis]->section.name);
    }
}

// A design must be its own mirror image. Its densities are meant to change, so only a plane that
// is given may tie them to each other.
static void test_designs(const Model *model, Axis axis, Candidate *candidate) {
    const Scenario *scenario = model->scenario;
    for (size_t k = 0; k < scenario->shape_count && candidate->kind != SYMMETRY_NONE; k++) {
        const Shape *shape = &scenario->shapes[k];
        if (shape->design.role != DESIGN_PATTERN) {
            continue;
        }
        if (fabs(shape->center[axis] - mirror_position(&model->grid, axis)) >
            GRID_TOLERANCE * axis_smallest_cell(&model->grid, axis)) {
            OBSTACLE(candidate, "design '%s' is not centred on the plane", shape->section.name);
        } else if (axis != AXIS_Z && scenario->domain.symmetry[axis] == SYMMETRY_NONE) {
            OBSTACLE(candidate, "design '%s' is kept symmetric only if '%s' is given",
                     shape->section.name, KEYS[axis]);
        } else if (axis != AXIS_Z && !design_is_symmetric(&shape->design, axis)) {
            OBSTACLE(candidate, "the densities of design '%s' differ from their mirror image",
                     shape->section.name);
        }
    }
}

static Status test_shapes(PlaneSearch *search, Axis axis, Candidate *candidate, Report *report) {
    const Model *model = search->model;
    const Scenario *scenario = model->scenario;
    test_designs(model, axis, candidate);
    if (candidate->kind == SYMMETRY_NONE) {
        return STATUS_OK;
    }
    if (!search->geometry.scenario) {
        const Media media = {scenario, &model->grid,
                             .frequency = model->excitations.main_frequency};
        TRY(media_place_shapes(&media, &search->pool, &search->geometry, report));
    }
    ShapeAsymmetry found;
    const LumpedElement *lone = NULL;
    if (!shapes_find_asymmetry(&search->geometry, axis, &found) ||
        (found.shape == NO_SHAPE &&
         !thin_things_find_asymmetry(&search->geometry, model->excitations.main_frequency, axis,
                                     &found)) ||
        (lines_are_symmetric(&model->grid, axis) &&
         !gaps_find_asymmetry(&search->geometry, axis, &lone))) {
        return report_out_of_memory(report);
    }
    if (lone) {
        OBSTACLE(candidate, "%s '%s' has no mirror image on the grid's edges", element_noun(lone),
                 lone->section.name);
    }
    if (found.shape != NO_SHAPE) {
        const Shape *shape = &scenario->shapes[found.shape];
        const bool moved =
            axis == AXIS_Z && shape->kind != SHAPE_WIRE &&
            shape_is_conductor(&search->geometry, found.shape) &&
            shape->size[axis] < grid_cell_at(&model->grid, axis, shape->center[axis]);
        OBSTACLE(candidate, "shape '%s' has no mirror image of its part at (%s)%s",
                 shape->section.name,
                 format_lengths(found.point, (int)grid_axes(&model->grid), 4).text,
                 moved ? ", once this sheet is moved onto a plane of the grid" : "");
    }
    return STATUS_OK;
}

// Tests all but the shapes, which cost the most.
static Candidate start_candidate(const Model *model, Axis axis) {
    Candidate candidate = {0};
    if (model->grid.boundary[axis][SIDE_LOW] != model->grid.boundary[axis][SIDE_HIGH]) {
        OBSTACLE(&candidate, "the 'boundary' differs between the two sides");
    } else if (model->grid.bloch[axis]) {
        OBSTACLE(&candidate, "the field's phase turns from one period to the next");
    } else if (model->scenario->band_path.corner_count > 0) {
        OBSTACLE(&candidate, "a plane would leave out the bands of the other parity");
        candidate.kind = model->scenario->domain.symmetry[axis];
    } else {
        test_sources(model, axis, &candidate);
    }
    return candidate;
}

// Lays a graded grid out as if the plane had been given. It stays as it was if that fails.
static void mirror_lines(PlaneSearch *search, Axis axis, Symmetry kind) {
    Model *model = search->model;
    Scenario scenario = *model->scenario;
    memcpy(scenario.domain.symmetry, model->grid.mirror, sizeof scenario.domain.symmetry);
    scenario.domain.symmetry[axis] = kind;
    Model mirrored = *model;
    mirrored.scenario = &scenario;
    Report repeated = {0};
    if (graded_layout_choose(&mirrored, &repeated) == STATUS_OK) {
        memcpy(mirrored.grid.mirror, model->grid.mirror, sizeof mirrored.grid.mirror);
        model->grid = mirrored.grid;
        model->grid_causes = mirrored.grid_causes;
    }
    model->pool = mirrored.pool;
    report_free(&repeated);
    geometry_free(&search->geometry);
    search->geometry = (Geometry){0};
}

// The grid comes last, since a shape that is not symmetric would be the cause of uneven lines.
static Status finish_candidate(PlaneSearch *search, Axis axis, Candidate *candidate,
                               Report *report) {
    const Model *model = search->model;
    TRY(test_shapes(search, axis, candidate, report));
    if (candidate->kind != SYMMETRY_NONE && !lines_are_symmetric(&model->grid, axis) &&
        model->scenario->domain.finds_symmetry) {
        mirror_lines(search, axis, candidate->kind);
        TRY(test_shapes(search, axis, candidate, report));
    }
    if (candidate->kind != SYMMETRY_NONE && !lines_are_symmetric(&model->grid, axis)) {
        OBSTACLE(candidate, "the graded grid's lines are not symmetric");
    }
    return STATUS_OK;
}

static Status refuse(const Model *model, Axis axis, const char *obstacle, Report *report) {
    const Domain *domain = &model->scenario->domain;
    return report_error(report, section_origin(&domain->section, KEYS[axis]),
                        "the scene is not symmetric about %c = %s: %s; make it so, or remove '%s'",
                        "xyz"[axis], format_quantity(domain->center[axis], "m", 4).text, obstacle,
                        KEYS[axis]);
}

static Status take_given(PlaneSearch *search, Axis axis, Report *report) {
    Model *model = search->model;
    const Domain *domain = &model->scenario->domain;
    Candidate candidate = start_candidate(model, axis);
    TRY(finish_candidate(search, axis, &candidate, report));
    if (candidate.kind == SYMMETRY_NONE) {
        return refuse(model, axis, candidate.obstacle, report);
    }
    if (candidate.kind != domain->symmetry[axis]) {
        const SourceSymmetry found = sources_symmetry(model->scenario, &model->grid, axis);
        return report_error(report, section_origin(&domain->section, KEYS[axis]),
                            "the field of source '%s' does not fit a %s plane across %c; use '%s = "
                            "%s', which does",
                            (found.needs_pec ? found.needs_pec : found.needs_pmc)->section.name,
                            symmetry_name(domain->symmetry[axis]), "xyz"[axis], KEYS[axis],
                            symmetry_name(candidate.kind));
    }
    if (grid_is_periodic(&model->grid, axis) && model->grid.cells[axis] == 1) {
        report_note(report, "'%s' is left out, since a period of one cell has no half", KEYS[axis]);
    } else {
        model->grid.mirror[axis] = candidate.kind;
    }
    return STATUS_OK;
}

// Starts one on each axis whose key is not given. Returns how many times smaller they
// could make the run.
static int start_candidates(const Model *model, Candidate candidates[AXES_3D]) {
    int copies = 1;
    for (Axis axis = AXIS_X; axis < grid_axes(&model->grid); axis++) {
        Candidate *candidate = &candidates[axis];
        if (section_has(&model->scenario->domain.section, KEYS[axis])) {
            OBSTACLE(candidate, "'%s' is 'none'", KEYS[axis]);
        } else if (model->grid.cells[axis] < FEWEST_FOLDED_CELLS) {
            OBSTACLE(candidate, "there are too few cells to gain from one");
        } else {
            *candidate = start_candidate(model, axis);
        }
        copies *= candidate->kind == SYMMETRY_NONE ? 1 : 2;
    }
    return copies;
}

// Gives `grid` the planes that the candidates leave.
static Status finish_candidates(PlaneSearch *search, Candidate candidates[AXES_3D], Grid *grid,
                                Report *report) {
    for (Axis axis = AXIS_X; axis < grid_axes(grid); axis++) {
        TRY(finish_candidate(search, axis, &candidates[axis], report));
        if (candidates[axis].kind != SYMMETRY_NONE) {
            grid->mirror[axis] = candidates[axis].kind;
        }
    }
    return STATUS_OK;
}

static const char *stepped_share(const Grid *grid) {
    const int copies = grid_mirror_copies(grid);
    return copies == 2 ? "half" : copies == 4 ? "a quarter" : "an eighth";
}

static Status find_planes(PlaneSearch *search, Report *report) {
    Grid *grid = &search->model->grid;
    Candidate candidates[AXES_3D];
    start_candidates(search->model, candidates);
    TRY(finish_candidates(search, candidates, grid, report));
    char obstacles[AXES_3D * (sizeof candidates[0].obstacle + 16)] = "";
    for (Axis axis = AXIS_X; axis < grid_axes(grid); axis++) {
        const size_t used = strlen(obstacles);
        if (grid->mirror[axis] == SYMMETRY_NONE) {
            snprintf(obstacles + used, sizeof obstacles - used, "; across %c, %s", "xyz"[axis],
                     candidates[axis].obstacle);
        }
    }
    char note[sizeof obstacles + 160];
    if (grid_mirror_copies(grid) == 1) {
        snprintf(note, sizeof note, "'symmetry = auto' finds no mirror plane%s", obstacles);
    } else {
        snprintf(note, sizeof note, "'symmetry = auto' takes %s, and steps %s of the cells%s",
                 grid_mirror_text(grid).text, stepped_share(grid), obstacles);
    }
    search->model->symmetry_note = pool_copy_text(&search->model->pool, note);
    return STATUS_OK;
}

// A run of unknown length lasts at least until a wave has crossed the grid.
static bool is_long(const Model *model) {
    const Grid *grid = &model->grid;
    const bool automatic = planned_steps(&model->scenario->run, grid->dt) == 0;
    const int64_t crossing = 2 * (grid->cells[AXIS_X] + grid->cells[AXIS_Y] + grid->cells[AXIS_Z]);
    const double steps = least_steps(model, grid->dt) + (automatic ? (double)crossing : 0);
    return grid_cell_count(grid) * steps >= LONG_RUN;
}

// Mistakes in the shapes are left for the painting to report.
static void suggest_planes(PlaneSearch *search) {
    Grid folded = search->model->grid;
    Candidate candidates[AXES_3D];
    Report ignored = {0};
    if (is_long(search->model) &&
        search->model->scenario->source_count <= MOST_SOURCES_FOR_ADVICE &&
        start_candidates(search->model, candidates) >= WORTHWHILE_COPIES &&
        finish_candidates(search, candidates, &folded, &ignored) == STATUS_OK &&
        grid_mirror_copies(&folded) >= WORTHWHILE_COPIES) {
        char note[160];
        snprintf(note, sizeof note,
                 "the scene has mirror planes: 'symmetry = auto' in [domain] gives the same "
                 "results from %s of the cells",
                 stepped_share(&folded));
        search->model->symmetry_note = pool_copy_text(&search->model->pool, note);
    }
    report_free(&ignored);
}

void symmetry_report(const Model *model, Report *report) {
    if (model->symmetry_note) {
        report_note(report, "%s", model->symmetry_note);
    }
}

Status symmetry_choose(Model *model, Report *report) {
    const Domain *domain = &model->scenario->domain;
    PlaneSearch search = {.model = model};
    Status status = STATUS_OK;
    for (Axis axis = AXIS_X; axis < grid_axes(&model->grid) && status == STATUS_OK; axis++) {
        status =
            domain->symmetry[axis] == SYMMETRY_NONE ? STATUS_OK : take_given(&search, axis, report);
    }
    if (status == STATUS_OK && domain->finds_symmetry) {
        status = find_planes(&search, report);
    } else if (status == STATUS_OK && grid_mirror_copies(&model->grid) == 1 &&
               !section_has(&domain->section, "symmetry")) {
        suggest_planes(&search);
    }
    if (!scenario_needs_run(model->scenario)) {
        model->symmetry_note =
            grid_mirror_copies(&model->grid) > 1
                ? "the modes of both parities are solved, across the mirror planes"
                : NULL;
        memset(model->grid.mirror, 0, sizeof model->grid.mirror);
    }
    symmetry_report(model, report);
    if (grid_mirror_copies(&model->grid) > 1 && !domain->smoothing &&
        model->scenario->shape_count > 0) {
        report_warning(report, section_origin(&domain->section, "smoothing"),
                       "without smoothing, a face that passes exactly through the grid's sites is "
                       "moved to one side, and mirror planes move its image the other way; results "
                       "may then differ from the whole grid's, by the error of half a cell");
    }
    geometry_free(&search.geometry);
    pool_free(&search.pool);
    return status;
}

static Status refuse_currents(Model *model, Axis axis, const Source *source, Report *report) {
    const Domain *domain = &model->scenario->domain;
    model->uneven[axis] = source;
    model->failed_planes[axis]++;
    model->wants_other_planes = domain->symmetry[axis] == SYMMETRY_NONE;
    Candidate candidate;
    test_sources(model, axis, &candidate);
    if (candidate.kind == SYMMETRY_NONE) {
        return refuse(model, axis, candidate.obstacle, report);
    }
    return report_error(report, section_origin(&domain->section, KEYS[axis]),
                        "a mode on the rectangle of '%s' does not fit a %s plane across %c; try "
                        "'%s = %s', and if the "
                        "modes differ in parity, remove the key or excite fewer ports",
                        source->section.name, symmetry_name(model->grid.mirror[axis]), "xyz"[axis],
                        KEYS[axis], symmetry_name(other_kind(model->grid.mirror[axis])));
}

Status symmetry_check_currents(Model *model, Report *report) {
    if (model->scenario->band_path.corner_count > 0) {
        return STATUS_OK; // its currents lie on the stepped side, and the planes supply their
                          // images
    }
    for (Axis axis = AXIS_X; axis < grid_axes(&model->grid); axis++) {
        const Source *source = NULL;
        if (model->grid.mirror[axis] != SYMMETRY_NONE &&
            !currents_find_asymmetry(&model->media, &model->sources, &model->whole, axis,
                                     &source)) {
            return report_out_of_memory(report);
        }
        if (source) {
            return refuse_currents(model, axis, source, report);
        }
    }
    return STATUS_OK;
}
