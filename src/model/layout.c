#include "model/layout.h"

#include <math.h>

#include "core/constants.h"
#include "core/format.h"
#include "media/material.h"
#include "media/surroundings.h"
#include "model/curved_metal.h"

enum { MOST_COUNTS_TRIED = 100000, CELL_DIGITS = 8, BAND_SAMPLES = 9 };

// How many times smaller or larger than asked for a fitting cell may be.
static const double FITTING_RANGE = 4;
static const double ABSORBER_WAVELENGTHS = 2;
// `cell = auto` resolves lossy materials and curved metals only as far as this many cells allow.
static const double MOST_CELLS_FOR_LOSS = 1 << 24;

Densest layout_densest(const Scenario *scenario, double frequency) {
    const Material *background = &scenario->materials[scenario->domain.background];
    const double complex epsilon = background->perfect_conductor
                                       ? 1
                                       : material_epsilon(background, frequency) * background->mu;
    Densest densest = {.frequency = frequency,
                       .wavelength = SPEED_OF_LIGHT / (frequency * sqrt(fmax(cabs(epsilon), 1)))};
    for (size_t k = 0; k < scenario->material_count; k++) {
        const Material *material = &scenario->materials[k];
        const double index = dielectric_index(material, frequency);
        const double wavelength = SPEED_OF_LIGHT / (frequency * index);
        if (index > 0 && (!densest.material || wavelength < densest.wavelength)) {
            densest = (Densest){material, wavelength, frequency};
        }
    }
    return densest;
}

Densest layout_densest_with_loss(const Model *model, double cell) {
    const Scenario *scenario = model->scenario;
    const Band band = model->excitations.band;
    Densest densest = layout_densest(scenario, band.high);
    for (size_t k = 0; k < scenario->material_count; k++) {
        const Material *material = &scenario->materials[k];
        const bool opaque = material_is_opaque(material, model->excitations.main_frequency, cell);
        for (int n = 0; n < BAND_SAMPLES && !opaque; n++) {
            const double frequency = band.high - (band.high - band.low) * n / (BAND_SAMPLES - 1);
            const double wavelength = material_wavelength(material, frequency);
            // A pole without damping has no shortest wavelength.
            if (wavelength < densest.wavelength * (1 - GRID_TOLERANCE) && wavelength > cell / 4) {
                densest = (Densest){material, wavelength, frequency};
            }
        }
    }
    return densest;
}

double layout_surrounding_index(const Model *model, double cell) {
    return surroundings_indices(model->scenario, model->surroundings,
                                model->excitations.main_frequency, cell)
        .least;
}

static bool is_closed(const Domain *domain, Axis axis) {
    return !boundary_is_open(domain->boundary[axis][SIDE_LOW]) &&
           !boundary_is_open(domain->boundary[axis][SIDE_HIGH]);
}

static bool divides(double cell, double size) {
    return fabs(size / cell - round(size / cell)) <= GRID_TOLERANCE * size / cell;
}

// The shortest closed axis that the cell does not divide, or AXES_3D. A cell of 0 divides none.
static Axis undivided_axis(const Domain *domain, double cell) {
    Axis found = AXES_3D;
    for (Axis axis = AXIS_X; axis < domain_axes(domain); axis++) {
        if (is_closed(domain, axis) && (cell == 0 || !divides(cell, domain->size[axis])) &&
            (found == AXES_3D || domain->size[axis] < domain->size[found])) {
            found = axis;
        }
    }
    return found;
}

// The nearest cell that divides all closed axes: a smaller one if `way` is 1, a larger one if -1.
static double nearest_fitting_cell(const Domain *domain, double cell, int way) {
    const Axis axis = undivided_axis(domain, 0);
    if (axis == AXES_3D) {
        return cell;
    }
    const double size = domain->size[axis];
    const double first = way > 0 ? ceil(size / cell * (1 - GRID_TOLERANCE)) : floor(size / cell);
    for (int k = 0; k < MOST_COUNTS_TRIED; k++) {
        const double count = first + way * k;
        if (count < fmax(first / FITTING_RANGE, 1) || count > first * FITTING_RANGE) {
            break;
        }
        if (undivided_axis(domain, size / count) == AXES_3D) {
            return size / count;
        }
    }
    return 0;
}

double layout_fitting_cell(const Domain *domain, double cell) {
    return nearest_fitting_cell(domain, cell, 1);
}

static double layer_cells(const Model *model, Boundary boundary, double cell) {
    const double least = (double)model->scenario->domain.pml_cells;
    if (boundary != BOUNDARY_ABSORBER) {
        return boundary == BOUNDARY_PML ? least : 0;
    }
    const double index = model->scenario->run.release == 1
                             ? background_index(model->scenario, model->excitations.main_frequency)
                             : layout_surrounding_index(model, cell);
    const double wavelength = SPEED_OF_LIGHT / (model->excitations.main_frequency * index);
    return fmax(least, ceil(ABSORBER_WAVELENGTHS * wavelength / cell));
}

static AxisLayout lay_out_axis(const Model *model, Axis axis, double cell) {
    const Domain *domain = &model->scenario->domain;
    const Boundary low = domain->boundary[axis][SIDE_LOW], high = domain->boundary[axis][SIDE_HIGH];
    const double size = domain->size[axis];
    const double cells = fmax(divides(cell, size) ? round(size / cell) : ceil(size / cell), 1);
    // Rounding up moves the open sides only.
    const double low_share =
        boundary_is_open(low) == boundary_is_open(high) ? 0.5 : boundary_is_open(low);
    return (AxisLayout){.from = domain->center[axis] - size / 2 - low_share * (cells * cell - size),
                        .cell = cell,
                        .domain_cells = cells};
}

// Cells past the domain's edge that the weights of a source or a probe on it may reach.
enum { POINT_REACH = 3 };

static double edge_cell(const AxisLayout *axis, Side side) {
    const size_t first = side == SIDE_LOW ? 0 : (size_t)axis->domain_cells - 1;
    return axis->lines ? axis->lines[first + 1] - axis->lines[first] : axis->cell;
}

Grid layout_with_axes(const Model *model, AxisLayout axes[AXES_3D], double skin_cell) {
    const Scenario *scenario = model->scenario;
    for (Axis axis = AXIS_X; axis < domain_axes(&scenario->domain); axis++) {
        for (Side side = SIDE_LOW; side < SIDE_COUNT; side++) {
            const Boundary boundary = scenario->domain.boundary[axis][side];
            axes[axis].boundary[side] = boundary;
            axes[axis].layer_cells[side] =
                layer_cells(model, boundary, edge_cell(&axes[axis], side));
        }
    }
    Grid grid = grid_create(scenario->domain.polarization, axes);
    memcpy(grid.bloch, scenario->domain.has_bloch, sizeof grid.bloch);
    grid.skin_cell = skin_cell > 0 ? skin_cell : grid.skin_cell;
    for (Axis axis = AXIS_X; axis < AXES_3D && grid_is_3d(&grid) && scenario->run.release != 1;
         axis++) {
        grid.trimmed[axis] = grid.boundary[axis][SIDE_HIGH] == BOUNDARY_PML &&
                             grid.layer[axis][SIDE_HIGH] > POINT_REACH;
    }
    grid.dt = scenario->run.courant *
              material_stable_step(scenario, model->excitations.main_frequency, &grid);
    return grid;
}

static Grid layout_with_cells(const Model *model, const double cell[AXES_3D]) {
    AxisLayout axes[AXES_3D];
    for (Axis axis = AXIS_X; axis < domain_axes(&model->scenario->domain); axis++) {
        axes[axis] = lay_out_axis(model, axis, cell[axis]);
    }
    return layout_with_axes(model, axes, model->scenario->domain.skin_cell);
}

Grid layout_with_cell(const Model *model, double cell) {
    Grid grid = layout_with_cells(model, (const double[]){cell, cell, cell});
    memcpy(grid.mirror, model->grid.mirror, sizeof grid.mirror);
    return grid;
}

static Status refuse_sizes(const Domain *domain, double cell, Report *report) {
    double rounded[AXES_3D];
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        rounded[axis] = ceil(domain->size[axis] / cell) * cell;
    }
    return report_error(
        report, section_origin(&domain->section, "size"),
        "no cell near %s divides all sides of 'size', and walls and periods must lie on cell "
        "edges; round the size to multiples of one 'cell', such as %s",
        format_quantity(cell, "m", CELL_DIGITS).text,
        format_lengths(rounded, domain_axes(domain), CELL_DIGITS).text);
}

// `smaller` and `larger` are cells that would fit, or 0.
static Status refuse_cell(const Domain *domain, Axis axis, double smaller, double larger,
                          Report *report) {
    if (smaller == 0 && larger == 0) {
        return refuse_sizes(domain, domain->cell[axis], report);
    }
    const bool both = smaller > 0 && larger > 0;
    return report_error(
        report, section_origin(&domain->section, "cell"),
        "a 'cell' of %s does not divide the %s between the %s along %c; use %s%s%s",
        format_quantity(domain->cell[axis], "m", CELL_DIGITS).text,
        format_quantity(domain->size[axis], "m", CELL_DIGITS).text,
        domain->boundary[axis][SIDE_LOW] == BOUNDARY_PERIODIC ? "periodic sides" : "walls",
        "xyz"[axis], smaller > 0 ? format_quantity(smaller, "m", CELL_DIGITS).text : "",
        both ? " or " : "", larger > 0 ? format_quantity(larger, "m", CELL_DIGITS).text : "");
}

static bool has_unequal_cells(const Domain *domain) {
    return domain->cell[AXIS_X] != domain->cell[AXIS_Y] ||
           domain->cell[AXIS_X] != domain->cell[domain_axes(domain) - 1];
}

static Status choose_unequal_cells(Model *model, Report *report) {
    const Domain *domain = &model->scenario->domain;
    for (Axis axis = AXIS_X; axis < domain_axes(domain); axis++) {
        const double size = domain->size[axis], cells = size / domain->cell[axis];
        if (is_closed(domain, axis) && !divides(domain->cell[axis], size)) {
            return refuse_cell(domain, axis, size / ceil(cells),
                               cells > 1 ? size / floor(cells) : 0, report);
        }
    }
    model->grid = layout_with_cells(model, domain->cell);
    return STATUS_OK;
}

static double wanted_cell(const Model *model, Report *report) {
    const Domain *domain = &model->scenario->domain;
    const double plain = layout_densest(model->scenario, model->excitations.band.high).wavelength /
                         domain->resolution;
    if (model->scenario->run.release == 1) {
        return plain;
    }
    double content = 1;
    for (Axis axis = AXIS_X; axis < domain_axes(domain); axis++) {
        content *= domain->size[axis];
    }
    const double affordable = pow(content / MOST_CELLS_FOR_LOSS, 1.0 / domain_axes(domain));
    const Densest lossy = layout_densest_with_loss(model, plain);
    const double cell = fmin(fmax(lossy.wavelength / domain->resolution, affordable), plain);
    const CurveCell curve = domain->smoothing == SMOOTHING_FULL
                                ? curved_metal_cell(model, cell, affordable)
                                : (CurveCell){cell, NULL};
    if (curve.shape) {
        report_note(
            report,
            "'cell = auto' takes cells %.2g times smaller for the metal faces of shape '%s'",
            plain / curve.cell, curve.shape->section.name);
    } else if (lossy.material && cell < plain / 2) {
        report_note(report,
                    "'cell = auto' takes cells %.2g times smaller to resolve the field in '%s'",
                    plain / cell, lossy.material->section.name);
    }
    return curve.cell;
}

// A hexagonal lattice's periods have no common measure. The half of each must be whole cells, so
// that the grid repeats with the primitive cell.
static void choose_hexagonal_cells(Model *model, Report *report) {
    const Domain *domain = &model->scenario->domain;
    const double wanted = domain->cell[AXIS_X] > 0 ? 0 : wanted_cell(model, report);
    double cells[AXES_3D];
    bool differs = false;
    for (Axis axis = AXIS_X; axis < domain_axes(domain); axis++) {
        const double size = domain->size[axis], given = domain->cell[axis];
        const double count = size / (given > 0 ? given : wanted) * (1 - GRID_TOLERANCE);
        cells[axis] = is_closed(domain, axis) ? size / (2 * ceil(count / 2)) : fmax(given, wanted);
        differs |= given > 0 && fabs(cells[axis] / given - 1) > GRID_TOLERANCE;
    }
    model->grid = layout_with_cells(model, cells);
    if (differs) {
        report_note(
            report,
            "the cells measure %s, so that each period of the hexagonal lattice has an even "
            "number of them",
            format_lengths(cells, domain_axes(domain), 4).text);
    }
}

Status layout_choose(Model *model, Report *report) {
    const Domain *domain = &model->scenario->domain;
    if (model->scenario->refine_count > 0) {
        report_warning(report, section_origin(&domain->section, "grid"),
                       "'grid = uniform' leaves out the [refine] sections");
    }
    if (section_has(&domain->section, "growth")) {
        report_note(report, "'growth' has no effect on a uniform grid");
    }
    if (model->scenario->band_path.is_hexagonal) {
        choose_hexagonal_cells(model, report);
        return STATUS_OK;
    }
    if (has_unequal_cells(domain)) {
        return choose_unequal_cells(model, report);
    }
    double cell = domain->cell[AXIS_X];
    if (cell == 0) {
        const double wanted = wanted_cell(model, report);
        cell = layout_fitting_cell(domain, wanted);
        if (cell == 0) {
            const double digit = pow(10, floor(log10(wanted)) - 1);
            return refuse_sizes(domain, floor(wanted / digit) * digit, report);
        }
    }
    const Axis undivided = undivided_axis(domain, cell);
    if (undivided != AXES_3D) {
        return refuse_cell(domain, undivided, nearest_fitting_cell(domain, cell, 1),
                           nearest_fitting_cell(domain, cell, -1), report);
    }
    model->grid = layout_with_cell(model, cell);
    return STATUS_OK;
}
