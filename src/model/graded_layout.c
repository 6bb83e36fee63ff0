#include "model/graded_layout.h"

#include "core/constants.h"
#include "core/format.h"
#include "geometry/copies.h"
#include "media/material.h"
#include "model/layout.h"
#include "model/shape_demands.h"
#include "model/thin_demands.h"

enum { BAND_SAMPLES = 9, MOST_GRADED_CELLS = 250000 };

// Shapes are placed on a trial grid with cells this many times smaller than the largest, so that
// their curves are fine enough to measure gaps between them.
static const double TRIAL_SUBDIVISION = 64;
// Above this `resolution`, features get more cells in proportion.
static const double USUAL_RESOLUTION = 20;
// A cell under this share of the least that any feature asks for comes from fitting whole cells
// between two lines, and the messages say so.
static const double FITTED_SHARE = 0.7;
// Rounding would distort a cell under this share of its distance from the origin.
static const double LEAST_OF_COORDINATE = 1e-10;
// The largest cell is at most this share of the domain's size between walls.
static const double LARGEST_OF_SIZE = 0.25;
// A metal is stepped as it is, and not as a perfect conductor, if a [refine] has cells of at most
// this many skin depths,
static const double REFINED_SKIN_DEPTHS = 2;
// or if a film of it lets through this share of a wave's amplitude.
static const double TRANSLUCENT = 0.01;

// The shortest over the band.
static double wavelength_in(const Material *material, Band band) {
    double shortest = SPEED_OF_LIGHT / band.high;
    for (int n = 0; n < BAND_SAMPLES && !material->perfect_conductor; n++) {
        const double frequency = band.high - (band.high - band.low) * n / (BAND_SAMPLES - 1);
        for (size_t place = 0; place < material_places(material); place++) {
            shortest = fmin(shortest, material_wavelength(&material[place], frequency));
        }
    }
    return shortest;
}

static double largest_cell(const Model *model, Axis axis) {
    const Scenario *scenario = model->scenario;
    const Domain *domain = &scenario->domain;
    if (domain->cell[axis] > 0) {
        return domain->cell[axis];
    }
    const Material *background = &scenario->materials[domain->background];
    const Band band = model->excitations.band;
    const bool metal = background->perfect_conductor ||
                       material_is_metallic(background, model->excitations.main_frequency);
    const double wavelength = metal ? SPEED_OF_LIGHT / band.high : wavelength_in(background, band);
    const bool periodic = domain->boundary[axis][SIDE_LOW] == BOUNDARY_PERIODIC;
    return fmin(wavelength / domain->resolution,
                periodic ? INFINITY : LARGEST_OF_SIZE * domain->size[axis]);
}

// The amplitude, for a good conductor in vacuum: 2 / |2 cos(n k d) - i n sin(n k d)|.
static double film_transmission(const Material *material, double frequency, double thickness) {
    const double complex index = material_index(material, frequency);
    const double complex phase = index * 2 * PI * frequency / SPEED_OF_LIGHT * thickness;
    return cimag(phase) > OPAQUE_SKIN_DEPTHS
               ? 0
               : 2 / cabs(2 * ccos(phase) - I * index / material->mu * csin(phase));
}

static double skin_cell_of(const Model *model, const Grid *trial, double largest) {
    const Scenario *scenario = model->scenario;
    const double frequency = model->excitations.main_frequency;
    double cell = largest;
    for (size_t k = 0; k < scenario->refine_count; k++) {
        for (Axis axis = AXIS_X; axis < grid_axes(trial); axis++) {
            cell = fmin(cell,
                        scenario->refines[k].cell[axis] * OPAQUE_SKIN_DEPTHS / REFINED_SKIN_DEPTHS);
        }
    }
    for (size_t k = 0; k < scenario->shape_count; k++) {
        const Shape *shape = &scenario->shapes[k];
        const Material *material = &scenario->materials[shape->material];
        if (material->perfect_conductor || shape->is_sheet || shape->kind == SHAPE_WIRE ||
            !material_is_opaque(material, frequency, cell)) {
            continue;
        }
        const double thickness = fmin(shape_traits(shape, trial).thickness,
                                      grid_is_3d(trial) ? shape->size[AXIS_Z] : INFINITY);
        if (film_transmission(material, frequency, thickness) > TRANSLUCENT) {
            cell = material_skin_depth(material, frequency);
        }
    }
    return cell;
}

static MaterialNeeds needs_of(const Model *model, size_t index, const Grid *trial, double largest) {
    const Scenario *scenario = model->scenario;
    const Material *material = &scenario->materials[index];
    const double frequency = model->excitations.main_frequency;
    if (material_is_opaque(material, frequency, trial->skin_cell)) {
        return (MaterialNeeds){.conductor = true, .metal = true, .cell = INFINITY};
    }
    const bool metal = material_is_metallic(material, frequency);
    const double cell =
        wavelength_in(material, model->excitations.band) / scenario->domain.resolution;
    // A pole without damping has no shortest wavelength.
    const double least = metal ? 0
                               : wavelength_in(material, (Band){frequency, frequency}) /
                                     scenario->domain.resolution / 8;
    const bool is_background = index == scenario->domain.background && !metal;
    return (MaterialNeeds){
        .metal = metal,
        .plasmonic = material_is_plasmonic(material, frequency),
        .cell = is_background ? INFINITY : fmax(cell, fmax(least, THINNEST_FEATURE * largest)),
        .skin_depth = material_skin_depth(material, frequency),
        .epsilon = material_epsilon(material, frequency),
        .crystal = material_is_crystal(material) ? material : NULL,
        .mu = material->mu};
}

// With one cell to spare on each side, so that every cell that meets the region is small.
static void demand_refined(CellDemands *demands, const Refine *refine, const Bounds *region) {
    const Feature feature = {FEATURE_REFINE, &refine->section, .size = 0};
    for (Axis axis = AXIS_X; axis < grid_axes(demands->geometry->grid); axis++) {
        const double cell = refine->cell[axis];
        const Shape *shape =
            refine->shape == NO_SHAPE ? NULL : &demands->geometry->scenario->shapes[refine->shape];
        const Copies copies =
            shape ? copies_in_array(shape, axis, region, &demands->geometry->context.edges)
                  : (Copies){.count = 1};
        for (int64_t k = 0; k < (int64_t)copies.count; k++) {
            const double offset = copies_offset(copies, k);
            const CellLimit limit = {region->from[axis] + offset - cell,
                                     region->to[axis] + offset + cell, cell};
            demand_cells(demands, axis, limit, &feature);
        }
    }
}

// Lines at an element's ends and through it. The metal decides where those across a sheet lie.
static void demand_elements(CellDemands *demands) {
    const Scenario *scenario = demands->geometry->scenario;
    for (size_t n = 0; n < scenario->element_count * AXES_3D; n++) {
        const LumpedElement *element = &scenario->elements[n / AXES_3D];
        const Axis axis = (Axis)(n % AXES_3D);
        const double low = fmin(element->from[axis], element->to[axis]),
                     high = fmax(element->from[axis], element->to[axis]);
        if (axis == element->axis) {
            demand_cells(demands, axis, (CellLimit){low, high, high - low},
                         &(Feature){FEATURE_ELEMENT, &element->section, .size = high - low});
            demand_line(demands, axis, high, ELEMENT_LINE);
        }
        if (axis == element->axis || (low == high && axis < domain_axes(&scenario->domain))) {
            demand_line(demands, axis, low, ELEMENT_LINE);
        }
    }
}

static bool meets_domain(const Grid *grid, const Bounds *region) {
    bool meets = true;
    for (Axis axis = AXIS_X; axis < grid_axes(grid); axis++) {
        meets &= grid_is_periodic(grid, axis) ||
                 (region->from[axis] <= grid->to[axis] && region->to[axis] >= grid->from[axis]);
    }
    return meets;
}

static void demand_refines(CellDemands *demands, Report *report) {
    const Geometry *geometry = demands->geometry;
    const Scenario *scenario = geometry->scenario;
    for (const Refine *refine = scenario->refines;
         refine < scenario->refines + scenario->refine_count; refine++) {
        Bounds region;
        memcpy(region.from, refine->from, sizeof region.from);
        memcpy(region.to, refine->to, sizeof region.to);
        if (refine->shape != NO_SHAPE) {
            demands->failed |= !shape_bounds(&scenario->shapes[refine->shape],
                                             geometry->context.tolerance, &region);
        }
        if (refine->shape == NO_SHAPE ? meets_domain(geometry->grid, &region)
                                      : geometry->placed[refine->shape]) {
            demand_refined(demands, refine, &region);
        } else {
            report_warning(report, refine->section.origin,
                           "[refine %s] lies outside the domain and has no effect; move it, or "
                           "enlarge the domain's 'size'",
                           refine->section.name);
        }
    }
}

static void start_axes(const Model *model, CellDemands *demands) {
    const Domain *domain = &model->scenario->domain;
    for (Axis axis = AXIS_X; axis < domain_axes(domain); axis++) {
        const double largest = largest_cell(model, axis), half = domain->size[axis] / 2;
        demands->axes[axis] = (AxisDemands){domain->center[axis] - half,
                                            domain->center[axis] + half,
                                            domain->boundary[axis][SIDE_LOW] == BOUNDARY_PERIODIC,
                                            largest,
                                            domain->growth,
                                            .subdivision = domain->subdivision};
        demands->finest[axis] = demands->costliest[axis] =
            (Feature){FEATURE_BACKGROUND, .size = domain->cell[axis]};
        demands->finest_cell[axis] = largest;
        demands->most_cells[axis] = domain->size[axis] / largest;
    }
}

// The uniform grid on which the shapes are placed to be measured. It has no layers and is never
// stepped: its cells only set the shapes' tolerances.
static Grid trial_grid(const Domain *domain, const CellDemands *demands) {
    AxisLayout axes[AXES_3D];
    for (Axis axis = AXIS_X; axis < domain_axes(domain); axis++) {
        const double cells = fmin(ceil(TRIAL_SUBDIVISION * demands->most_cells[axis]), 1 << 18);
        axes[axis] = (AxisLayout){
            demands->axes[axis].from, domain->size[axis] / cells, cells,
            .boundary = {domain->boundary[axis][SIDE_LOW], domain->boundary[axis][SIDE_HIGH]}};
    }
    return grid_create(domain->polarization, axes);
}

static Status collect(const Model *model, Grid *trial, CellDemands *demands, Geometry *geometry,
                      Pool *scratch, Report *report) {
    const Scenario *scenario = model->scenario;
    double largest = 0;
    for (Axis axis = AXIS_X; axis < grid_axes(trial); axis++) {
        largest = fmax(largest, demands->axes[axis].largest);
    }
    trial->skin_cell = skin_cell_of(model, trial, largest);
    MaterialNeeds *materials =
        pool_allocate(scratch, scenario->material_count + 1, sizeof *materials);
    if (!materials) {
        return report_out_of_memory(report);
    }
    for (size_t k = 0; k < scenario->material_count; k++) {
        materials[k] = needs_of(model, k, trial, largest);
        demands->has_plasmonic |= materials[k].plasmonic;
    }
    materials[scenario->material_count] = (MaterialNeeds){.conductor = true, .metal = true};
    TRY(geometry_build(scenario, trial, NULL, geometry, report));
    demands->geometry = geometry;
    demands->materials = materials;
    demand_refines(demands, report);
    demand_elements(demands);
    thin_demands_add(demands);
    const size_t skipped = shape_demands_add(demands);
    if (skipped > 0) {
        report_warning(report, section_origin(&scenario->domain.section, "grid"),
                       "the scene has too many shapes for the grid to follow the faces and gaps of "
                       "the last %zu; give those a [refine] if they need small cells",
                       skipped);
    }
    return demands->failed ? report_out_of_memory(report) : STATUS_OK;
}

static Status lay_out_axis(Model *model, CellDemands *demands, Axis axis, AxisLayout *layout,
                           Report *report) {
    const Domain *domain = &model->scenario->domain;
    const Origin origin = section_origin(&domain->section, "grid");
    const char name = "xyz"[axis];
    AxisDemands *along = &demands->axes[axis];
    GridCauses *causes = &model->grid_causes;
    causes->finest[axis] = feature_text(&demands->finest[axis], domain_axes(domain), &model->pool);
    causes->costliest[axis] =
        feature_text(&demands->costliest[axis], domain_axes(domain), &model->pool);
    if (model->pool.failed) {
        return report_out_of_memory(report);
    }
    const double farthest = fmax(fabs(along->from), fabs(along->to));
    if (demands->finest_cell[axis] < LEAST_OF_COORDINATE * farthest) {
        return report_error(
            report, origin,
            "the %s cells along %c, for %s, are too small for a domain that reaches "
            "%s from the origin; a graded grid needs at least %s there",
            format_quantity(demands->finest_cell[axis], "m", 3).text, name, causes->finest[axis],
            format_quantity(farthest, "m", 3).text,
            format_quantity(LEAST_OF_COORDINATE * farthest, "m", 3).text);
    }
    const GradedAxis graded = grading_place_lines(along, MOST_GRADED_CELLS, &model->pool);
    if (model->pool.failed) {
        return report_out_of_memory(report);
    }
    if (graded.cells > MOST_GRADED_CELLS) {
        return report_error(report, origin,
                            "the graded grid would have %.3g cells along %c, most of them for %s, "
                            "and the limit is %d; ask for larger cells there, or use a smaller "
                            "'size'",
                            graded.cells, name, causes->costliest[axis], MOST_GRADED_CELLS);
    }
    *layout = (AxisLayout){along->from, domain->size[axis] / graded.cells, graded.cells,
                           .lines = graded.lines};
    return STATUS_OK;
}

// A grid whose layers were cut short no longer knows how many lines it has.
static Status check_layers(const Domain *domain, const Grid *grid, const AxisLayout axes[],
                           Report *report) {
    for (Axis axis = AXIS_X; axis < grid_axes(grid); axis++) {
        for (Side side = SIDE_LOW; side < SIDE_COUNT; side++) {
            if ((double)grid->layer[axis][side] < axes[axis].layer_cells[side]) {
                return report_error(
                    report, section_origin(&domain->section, "boundary"),
                    "the absorber along %c would be %.3g cells thick, and the limit "
                    "is %.0f; use 'pml', or check the units of the frequencies",
                    "xyz"[axis], axes[axis].layer_cells[side], (double)grid->layer[axis][side]);
            }
        }
    }
    return STATUS_OK;
}

static void warn_of_thin_gap(const Model *model, const CellDemands *demands, Report *report) {
    for (size_t k = 0; k < demands->thin_gap_count; k++) {
        const Feature *gap = &demands->thin_gaps[k].gap;
        const Axis axis = demands->thin_gaps[k].axis;
        if (grid_cell_at(&model->grid, axis, gap->point[axis]) > gap->size * (1 + GRID_TOLERANCE)) {
            report_warning(
                report, section_origin(&model->scenario->domain.section, "grid"),
                "the %s gap between metals at (%s) is too narrow to get cells of its own, "
                "so it is only approximated, and may be closed; give it a [refine], or close it",
                format_quantity(gap->size, "m", 3).text,
                format_lengths(gap->point, grid_axes(&model->grid), 3).text);
            return;
        }
    }
}

static Status place_lines(Model *model, CellDemands *demands, const Grid *trial, Report *report) {
    const Domain *domain = &model->scenario->domain;
    AxisLayout axes[AXES_3D];
    for (Axis axis = AXIS_X; axis < domain_axes(domain); axis++) {
        TRY(lay_out_axis(model, demands, axis, &axes[axis], report));
    }
    const Grid grid = layout_with_axes(model, axes, trial->skin_cell);
    TRY(check_layers(domain, &grid, axes, report));
    model->grid = grid;
    model->grid.fitted = true;
    warn_of_thin_gap(model, demands, report);
    for (Axis axis = AXIS_X; axis < domain_axes(domain); axis++) {
        if (axis_smallest_cell(&model->grid, axis) * domain->subdivision <
            FITTED_SHARE * demands->finest_cell[axis]) {
            model->grid_causes.finest[axis] = "a whole number of cells between two faces or sides";
        }
    }
    return STATUS_OK;
}

Status graded_layout_choose(Model *model, Report *report) {
    CellDemands demands = {.fineness =
                               fmax(model->scenario->domain.resolution / USUAL_RESOLUTION, 1)};
    Geometry geometry = {0};
    Pool scratch = {0};
    start_axes(model, &demands);
    Grid trial = trial_grid(&model->scenario->domain, &demands);
    Status status = collect(model, &trial, &demands, &geometry, &scratch, report);
    if (status == STATUS_OK) {
        status = place_lines(model, &demands, &trial, report);
    }
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        LIST_FREE(&demands.axes[axis].limits);
        LIST_FREE(&demands.axes[axis].anchors);
    }
    geometry_free(&geometry);
    pool_free(&scratch);
    return status;
}
