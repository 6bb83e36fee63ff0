#include "sim/static_field.h"

#include <math.h>
#include <string.h>

#include "core/constants.h"
#include "grid/site.h"
#include "sim/internal.h"

// The fields are read in slabs of whole rows. Of a large grid, only some slabs are, evenly spread.
enum { CELLS_PER_SLAB = 1 << 13, MOST_SLABS = 64 };

size_t field_average_sites(const Simulation *simulation) {
    return simulation->rule.averaged_steps > 0 ? dft_total_sites(&simulation->model.problem) : 0;
}

void field_average_clear(Simulation *simulation) {
    Real *fields = simulation->average->fields;
    *simulation->average = (FieldAverage){.fields = fields};
    if (!fields) {
        return;
    }
    const size_t count = field_average_sites(simulation);
    for (DiskSlab slab = {0}; disk_pool_next_slab(simulation->disk, count, sizeof(Real), &slab);) {
        memset(fields + slab.first, 0, (slab.end - slab.first) * sizeof(Real));
    }
}

// The window sin⁸, for the sample that comes `left` steps before the last.
static double window_at(const StopRule *rule, int64_t left) {
    return pow(sin(PI * (double)left / (double)rule->averaged_steps), 8);
}

// Sites are numbered for the projection as if rows were this long. The numbers decide the step on
// which a run stops, so they do not follow a back end's storage.
static int64_t numbered_width(const Grid *grid) {
    return round_up(grid_indices(grid, AXIS_X), grid_is_3d(grid) ? 8 : 32);
}

// The energy counts a site by its box, so its field counts by the root of each relative width.
static double root_width(const Grid *grid, Site site, Axis axis) {
    return axis < grid_axes(grid) ? sqrt(grid_relative_width(grid, site, axis)) : 1;
}

// Takes the part of some rows of one z layer that lies in the domain. `along_x` holds the
// root_width of each index.
static Status project_rows(Simulation *simulation, StateBox rows, double weight,
                           const double *along_x, Real *field, Report *report) {
    const Grid *grid = &simulation->model.grid;
    const Box domain = box_solid(&simulation->model.problem.lattice, energy_box(grid));
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        rows.box.from[axis] = index_max(rows.box.from[axis], domain.from[axis]);
        rows.box.to[axis] = index_min(rows.box.to[axis], domain.to[axis]);
        if (box_extent(&rows.box, axis) <= 0) {
            return STATUS_OK;
        }
    }
    TRY(fields_read_box(simulation, rows.slot, rows.box, field, report));
    for (Site site = site_at(rows.slot, rows.box.from); site.j < rows.box.to[AXIS_Y]; site.j++) {
        const int64_t layer = site.slot * grid_indices(grid, AXIS_Z) + site.k;
        const int64_t first = (layer * grid_indices(grid, AXIS_Y) + site.j) * numbered_width(grid);
        const double across = root_width(grid, site, AXIS_Y) * root_width(grid, site, AXIS_Z);
        for (site.i = (int32_t)rows.box.from[AXIS_X]; site.i < rows.box.to[AXIS_X]; site.i++) {
            const Bucket bucket = bucket_of((uint64_t)(first + site.i), FIELD_BUCKETS);
            const double inverse_material = media_inverse_material(&simulation->model.media, site);
            const double root =
                inverse_material == 0 ? 0 : along_x[site.i] * across / sqrt(inverse_material);
            simulation->average->rate[bucket.index] += bucket.sign * weight * root * *field++;
        }
    }
    return STATUS_OK;
}

static Status project_slot(Simulation *simulation, Slot slot, double weight, Report *report) {
    const Grid *grid = &simulation->model.grid;
    const int64_t width = numbered_width(grid), height = grid_indices(grid, AXIS_Y);
    const int64_t rows = height * grid_indices(grid, AXIS_Z),
                  slab_rows = divide_up(CELLS_PER_SLAB, width);
    const int64_t slabs = divide_up(rows, slab_rows), stride = divide_up(slabs, MOST_SLABS);
    Real *field = malloc((size_t)(slab_rows * width) * sizeof *field);
    double *along_x = calloc((size_t)width, sizeof *along_x);
    for (int32_t i = 0; along_x && i < width; i++) {
        along_x[i] = root_width(grid, (Site){.i = i, .slot = slot}, AXIS_X);
    }
    Status status = field && along_x ? STATUS_OK : report_out_of_memory(report);
    for (int64_t group = 0; group < slabs; group += stride) {
        const size_t chosen = bucket_of((uint64_t)group, (size_t)stride).index;
        const int64_t first = (group + (int64_t)chosen) * slab_rows, end = first + slab_rows;
        for (int64_t k = first / height; k * height < end && status == STATUS_OK; k++) {
            const Box box = {{0, first - k * height, k}, {width, end - k * height, k + 1}};
            status = project_rows(simulation, (StateBox){VARIABLE_FIELD, slot, .box = box},
                                  weight * sqrt((double)stride), along_x, field, report);
        }
    }
    free(along_x);
    free(field);
    return status;
}

// A box within the lattice that holds every site of a DFT region, which may wrap around a period.
static Box covering_box(const Lattice *lattice, const Box *box) {
    Box cover = {.to[AXIS_Z] = 1};
    for (Axis axis = AXIS_X; axis < lattice_axes(lattice); axis++) {
        const int64_t count = lattice->count[axis];
        const bool wraps =
            lattice->periodic[axis] && (box->from[axis] < 0 || box->to[axis] > count);
        cover.from[axis] = wraps ? 0 : index_min(index_max(box->from[axis], 0), count - 1);
        cover.to[axis] =
            wraps ? count : index_max(index_min(box->to[axis], count), cover.from[axis] + 1);
    }
    return cover;
}

// A region's nth index along an axis, counted within `cover`; negative outside it.
static int64_t covered_index(const Problem *problem, const DftRegion *region, const Box *cover,
                             Axis axis, int64_t n) {
    const Lattice *lattice = &problem->lattice;
    const int64_t index = axis < lattice_axes(lattice)
                              ? lattice_wrap(lattice, axis, dft_index(problem, region, axis, n))
                              : 0;
    return index < cover->to[axis] ? index - cover->from[axis] : -1;
}

// `covered` holds the fields of `cover`, and `fields` those of the region.
static void add_covered(const Problem *problem, const DftRegion *region, const Box *cover,
                        const Real *covered, double weight, Real *fields) {
    const int64_t width = dft_extent(problem, region, AXIS_X);
    const int64_t height = dft_extent(problem, region, AXIS_Y);
    for (int64_t layer = 0; layer < dft_extent(problem, region, AXIS_Z); layer++) {
        const int64_t k = covered_index(problem, region, cover, AXIS_Z, layer);
        for (int64_t row = 0; row < height && k >= 0; row++) {
            const int64_t j = covered_index(problem, region, cover, AXIS_Y, row);
            const int64_t first = (k * box_extent(cover, AXIS_Y) + j) * box_extent(cover, AXIS_X);
            Real *own = fields + (layer * height + row) * width;
            for (int64_t cell = 0; cell < width && j >= 0; cell++) {
                const int64_t i = covered_index(problem, region, cover, AXIS_X, cell);
                own[cell] += i >= 0 ? (Real)(weight * covered[first + i]) : 0;
            }
        }
    }
}

// Adds those of the region's sites that lie in `cover`.
static Status add_box(Simulation *simulation, const DftRegion *region, Box cover, double weight,
                      Real *fields, Report *report) {
    const Lattice *lattice = &simulation->model.problem.lattice;
    const Excerpt excerpt = {SHOW_FIELD, region->slot, 1, cover, .order = {AXIS_X, AXIS_Y, AXIS_Z}};
    Real *covered = malloc((size_t)box_cell_count(lattice, &cover) * sizeof *covered);
    const Status status = covered ? simulation->backend->calls->excerpt(simulation->backend,
                                                                        &excerpt, covered, report)
                                  : report_out_of_memory(report);
    if (status == STATUS_OK) {
        add_covered(&simulation->model.problem, region, &cover, covered, weight, fields);
    }
    free(covered);
    return status;
}

static Status add_region(Simulation *simulation, const DftRegion *region, double weight,
                         Real *fields, Report *report) {
    const Lattice *lattice = &simulation->model.problem.lattice;
    const Box box = box_solid(lattice, region->box), cover = covering_box(lattice, &box);
    const Axis slowest = (Axis)(lattice_axes(lattice) - 1);
    const size_t layers = (size_t)box_extent(&cover, slowest);
    const size_t bytes = (size_t)box_cell_count(lattice, &cover) / layers * sizeof(Real);
    for (DiskSlab slab = {0}; disk_pool_next_slab(simulation->disk, layers, bytes, &slab);) {
        Box piece = cover;
        piece.from[slowest] = cover.from[slowest] + (int64_t)slab.first;
        piece.to[slowest] = cover.from[slowest] + (int64_t)slab.end;
        TRY(add_box(simulation, region, piece, weight, fields, report));
    }
    return STATUS_OK;
}

// The reading or the end that the next average after `step` leads up to.
static int64_t next_last_step(const StopRule *rule, int64_t step) {
    return index_min(stop_rule_next_reading(rule, step), rule->end);
}

int64_t field_average_next_step(const StopRule *rule, int64_t step) {
    return rule->averaged_steps > 0
               ? index_max(step, next_last_step(rule, step) - rule->averaged_steps) + 1
               : INT64_MAX;
}

// As a share of the peak energy. The waves are taken to be of the main frequency.
static double wave_share(const Simulation *simulation) {
    const FieldAverage *average = simulation->average;
    const Model *model = &simulation->model;
    double sum = 0;
    for (size_t k = 0; k < FIELD_BUCKETS; k++) {
        sum += average->rate[k] * average->rate[k];
    }
    const double angle = 2 * PI * model->excitations.main_frequency * model->grid.dt;
    return fmin(sum / pow(average->weight * angle, 2) / simulation->progress.history.peak, 1);
}

Status field_average_add(Simulation *simulation, Report *report) {
    const Problem *problem = &simulation->model.problem;
    const StopRule *rule = &simulation->rule;
    FieldAverage *average = simulation->average;
    const int64_t step = simulation->progress.step, last_step = next_last_step(rule, step - 1);
    if (average->last_step != last_step) {
        field_average_clear(simulation);
        average->last_step = last_step;
    }
    const double weight = window_at(rule, last_step - step);
    average->weight += weight;
    Real *fields = average->fields;
    for (size_t k = 0; k < problem->dft_region_count; k++) {
        TRY(add_region(simulation, &problem->dft_regions[k], weight, fields, report));
        fields += dft_site_count(problem, &problem->dft_regions[k]);
    }
    // By summation by parts, weighting the field with the window's differences gives the mean rate
    // of change.
    for (Slot slot = SLOT_HX; slot < lattice_slots(&problem->lattice); slot++) {
        TRY(project_slot(simulation, slot, window_at(rule, last_step - step + 1) - weight, report));
    }
    if (++average->samples == rule->averaged_steps && step >= rule->sources_end) {
        simulation->progress.history.wave_share = wave_share(simulation);
    }
    return STATUS_OK;
}

// The sum of exp(iωt) over the DFT samples after a step, in the limit of a vanishing loss. A window
// with an end keeps a static field out.
static double complex later_phases(const Model *model, int64_t step, size_t frequency) {
    if (model->monitors.windows[frequency].last > 0) {
        return 0;
    }
    const double angle_per_step = 2 * PI * model->monitors.frequencies[frequency] * model->grid.dt;
    const double next = (double)round_up(step + 1, model->dft_stride);
    const double half_turn = angle_per_step * (double)model->dft_stride / 2;
    return I * cexp(I * (angle_per_step * next - half_turn)) / (2 * sin(half_turn));
}

static void add_later_samples(DiskPool *disk, const Real *fields, size_t cells,
                              double complex later, Phasor *sums) {
    for (DiskSlab slab = {0}; disk_pool_next_slab(disk, cells, sizeof *sums, &slab);) {
        for (size_t cell = slab.first; cell < slab.end; cell++) {
            sums[cell].re += fields[cell] * creal(later);
            sums[cell].im += fields[cell] * cimag(later);
        }
    }
}

void field_average_complete_sums(Simulation *simulation, int64_t step) {
    const Model *model = &simulation->model;
    const FieldAverage *average = simulation->average;
    const Real *fields = average->fields;
    for (size_t t = 0; t < model->problem.dft_region_count && average->weight > 0; t++) {
        const DftRegion *region = &model->problem.dft_regions[t];
        const size_t cells = dft_site_count(&model->problem, region);
        for (size_t k = 0; k < region->frequency_count; k++) {
            const double complex later =
                later_phases(model, step, region->first_frequency + k) / average->weight;
            add_later_samples(simulation->disk, fields, cells, later,
                              simulation->sums + region->first_sum + k * cells);
        }
        fields += cells;
    }
}

static void project_fields(DiskPool *disk, const Real *fields, size_t cells, size_t first_sum,
                           double projected[SUM_BUCKETS]) {
    for (DiskSlab slab = {0}; disk_pool_next_slab(disk, cells, sizeof *fields, &slab);) {
        for (size_t cell = slab.first; cell < slab.end; cell++) {
            const Bucket bucket = bucket_of(first_sum + cell, SUM_BUCKETS);
            projected[bucket.index] += bucket.sign * fields[cell];
        }
    }
}

void field_average_complete_projections(Simulation *simulation, int64_t step) {
    const Model *model = &simulation->model;
    const FieldAverage *average = simulation->average;
    const Real *fields = average->fields;
    for (size_t t = 0; t < model->first_pml_region && average->weight > 0; t++) {
        const DftRegion *region = &model->problem.dft_regions[t];
        const size_t cells = dft_site_count(&model->problem, region);
        double projected[SUM_BUCKETS] = {0};
        project_fields(simulation->disk, fields, cells, region->first_sum, projected);
        for (size_t k = 0; k < region->frequency_count; k++) {
            const size_t number = region->first_frequency + k;
            const double complex later = later_phases(model, step, number) / average->weight;
            Phasor *buckets = simulation->projections[number].buckets;
            for (size_t n = 0; n < SUM_BUCKETS; n++) {
                buckets[n].re += projected[n] * creal(later);
                buckets[n].im += projected[n] * cimag(later);
            }
        }
        fields += cells;
    }
}
