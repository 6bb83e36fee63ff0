#include "monitors/dft.h"
#include "model/model.h"

#include "core/constants.h"
#include "monitors/frequencies.h"
#include "monitors/placement.h"

// A fold ends a pass of the tuned kernels, whose depths are multiples of this.
enum { PASS_STEPS = 12 };

// A steady wave's mirror image must alias this many times its frequency away from it, where the
// window lets under 1e-5 of it through.
static const double STEADY_CLEARANCE = 1.5;

// Folds at the rate R confuse f with f - R, and the fields hold nothing below -highest.
int64_t sampling_stride(const Model *model) {
    const Scenario *scenario = model->scenario;
    double monitored = model->excitations.band.high;
    for (size_t m = 0; m < scenario->monitor_count; m++) {
        const Monitor *monitor = &scenario->monitors[m];
        const size_t count = frequency_count(model, monitor);
        for (size_t k = 0; k < count; k++) {
            monitored = fmax(monitored, frequency_at(model, monitor, k));
        }
    }
    double rate = model->excitations.highest_frequency +
                  fmin(monitored, model->excitations.highest_frequency);
    if (model->excitations.continuous) {
        rate = fmax(rate, (2 + STEADY_CLEARANCE) * model->excitations.band.high);
    }
    const int64_t stride = (int64_t)fmin(fmax(1 / (rate * model->grid.dt), 1), INT32_MAX);
    return stride < PASS_STEPS ? stride : stride - stride % PASS_STEPS;
}

double sampling_sites(const Grid *grid, const Monitor *monitor) {
    const Lattice *lattice = &grid->lattice;
    double low[AXES_3D];
    double high[AXES_3D];
    monitor_box(grid, monitor, low, high);
    const bool open = monitor->kind == MONITOR_FLUX && section_has(&monitor->section, "from");
    const double margin = 4; // cells
    double content = 1;
    double surface = 0;
    for (Axis axis = AXIS_X; axis < lattice_axes(lattice); axis++) {
        const double length = open ? monitor->to[axis] - monitor->from[axis]
                              : monitor->kind == MONITOR_PROBE ? 0
                                                               : high[axis] - low[axis];
        const double extent = fmin(fabs(length) / grid->cell, (double)grid->cells[axis]) + margin;
        surface = surface * extent + 2 * content;
        content *= extent;
    }
    const double per_surface = lattice_is_3d(lattice) ? 6 : 3;
    switch (monitor->kind) {
    case MONITOR_PROBE:
    case MONITOR_FIELD:
        return lattice_slots(lattice) * content;
    case MONITOR_FARFIELD:
    case MONITOR_PORT:
        return per_surface * surface;
    default:
        return (open ? 1 : 2) * per_surface * surface;
    }
}

// The sites from which every point of the sampler's box can be interpolated.
static Box box_around(const Grid *grid, const Sampler *sampler, Slot slot) {
    const double rounding = 1e-3;
    Box box = {.to[AXIS_Z] = 1};
    for (Axis axis = AXIS_X; axis < grid_axes(grid); axis++) {
        box.from[axis] =
            (int64_t)floor(grid_index(grid, slot, axis, sampler->low[axis]) - rounding);
        box.to[axis] =
            (int64_t)ceil(grid_index(grid, slot, axis, sampler->high[axis]) + rounding) + 1;
    }
    return box;
}

// At a face, a probe's sites lie further away.
static Box box_with(Box box, const Box *reach) {
    for (Axis axis = AXIS_X; axis < AXES_3D && box_area(reach) > 0; axis++) {
        box.from[axis] = index_min(box.from[axis], reach->from[axis]);
        box.to[axis] = index_max(box.to[axis], reach->to[axis]);
    }
    return box;
}

// Takes the frequencies that come next in the problem.
static void add_region(Problem *problem, DftRegion *dft_regions, const Sampler *sampler, Slot slot,
                       Box box) {
    dft_regions[problem->dft_region_count++] = (DftRegion){
        .box = box,
        .slot = slot,
        .first_frequency = problem->frequency_count,
        .frequency_count = sampler->frequencies.count,
        .first_sum = problem->sum_count,
    };
    problem->sum_count +=
        sampler->frequencies.count * (size_t)box_cell_count(&problem->lattice, &box);
}

static void add_regions(Model *model, const Monitor *monitor, Sampler *sampler,
                        DftRegion *dft_regions) {
    Problem *problem = &model->problem;
    sampler->first_region = problem->dft_region_count;
    if (monitor->kind == MONITOR_PROBE || monitor->kind == MONITOR_FIELD) {
        for (Slot slot = SLOT_HX; slot < lattice_slots(&problem->lattice); slot++) {
            add_region(
                problem, dft_regions, sampler, slot,
                box_with(box_around(&model->grid, sampler, slot), &sampler->probe[slot].reach));
        }
    }
    for (size_t f = 0; f < sampler->faces.count; f++) {
        const Face *face = &sampler->faces.items[f];
        const Slot along = face_slot(face);
        add_region(problem, dft_regions, sampler, face->slot,
                   face_box(&model->grid, face, face->slot));
        add_region(problem, dft_regions, sampler, along, face_box(&model->grid, face, along));
    }
    problem->frequency_count += sampler->frequencies.count;
}

static void add_site_region(Problem *problem, DftRegion *dft_regions, Site site) {
    const Box box = {{site.i, site.j, site.k}, {site.i + 1, site.j + 1, site.k + 1}};
    dft_regions[problem->dft_region_count++] =
        (DftRegion){box, site.slot, 0, problem->frequency_count, problem->sum_count};
    problem->sum_count += problem->frequency_count;
}

// The checkpoints of release 1 have no room for these.
static void add_pml_samples(Model *model, DftRegion *dft_regions) {
    const Scenario *scenario = model->scenario;
    Monitors *sampling = &model->monitors;
    bool rings = false;
    for (size_t m = 0; m < scenario->monitor_count; m++) {
        rings |= scenario->monitors[m].kind == MONITOR_RESONANCE;
    }
    sampling->pml = scenario->run.release > 1 ? pml_samples_of(&model->grid) : (PmlSamples){0};
    sampling->first_pml_region = model->problem.dft_region_count;
    sampling->first_pml_site = model->monitors.probe_sites.count;
    for (const PmlSample *sample = sampling->pml.items;
         sample < sampling->pml.items + sampling->pml.count; sample++) {
        if (model->problem.frequency_count > 0) {
            add_site_region(&model->problem, dft_regions, sample->face);
            add_site_region(&model->problem, dft_regions, sample->back);
        }
        model->pool.failed |= rings && !LIST_PUSH(&model->monitors.probe_sites, sample->face);
    }
}

static void warn_of_unlike_waveforms(const Scenario *scenario, Report *report) {
    const Source *first = &scenario->sources[0];
    for (size_t s = 1; s < scenario->source_count; s++) {
        const Source *source = &scenario->sources[s];
        if (!waveforms_alike(&first->waveform, &source->waveform)) {
            report_warning(report, section_origin(&source->section, "waveform"),
                           "source '%s' has another waveform than '%s', the first source, which "
                           "is the reference of all spectra; give both the same waveform and band "
                           "or frequency, so that each counts with its amplitude",
                           source->section.name, first->section.name);
            return;
        }
    }
}

Status sampling_build(Model *model, Report *report) {
    const Scenario *scenario = model->scenario;
    const size_t monitor_count = scenario->monitor_count;
    size_t total = 0;
    for (size_t m = 0; m < monitor_count; m++) {
        total += frequency_count(model, &scenario->monitors[m]);
    }
    Pool *pool = &model->pool;
    Sampler *samplers = model->monitors.items;
    double *frequencies = pool_allocate(pool, total, sizeof *frequencies);
    DftRegion *dft_regions = pool_allocate(
        pool, 2 * (monitor_count * FACE_LIMIT + MOST_PML_SAMPLES), sizeof *dft_regions);
    if (pool->failed) {
        return report_out_of_memory(report);
    }
    model->monitors.frequencies = frequencies;
    model->problem.dft_regions = dft_regions;

    Status status = STATUS_OK;
    for (size_t m = 0; m < monitor_count; m++) {
        const Monitor *monitor = &scenario->monitors[m];
        const size_t count = frequency_count(model, monitor);
        double *own = frequencies + model->problem.frequency_count;
        for (size_t k = 0; k < count; k++) {
            own[k] = frequency_at(model, monitor, k);
        }
        samplers[m].frequencies = (Numbers){own, count};
        const Status placed = placement_choose(model, monitor, &samplers[m], report);
        if (placed != STATUS_OK) {
            status = placed;
        } else if (count > 0) {
            add_regions(model, monitor, &samplers[m], dft_regions);
        }
    }
    add_pml_samples(model, dft_regions);
    if (total > 0) {
        warn_of_unlike_waveforms(scenario, report);
    }
    return status;
}

double sampling_weight(DftWindow window, int64_t step) {
    if (window.last == 0) {
        return 1;
    }
    const double sine =
        sin(PI * (double)(step - window.first) / (double)(window.last - window.first));
    return sine * sine * sine * sine;
}

void dft_fill_phases(const Model *model, DftWindow window, int64_t step, Phasor *row) {
    const double weight = sampling_weight(window, step);
    const double time = (double)step * model->grid.dt;
    for (size_t k = 0; k < model->problem.frequency_count; k++) {
        const double angle = 2 * PI * model->monitors.frequencies[k] * time;
        row[k] = (Phasor){weight * cos(angle), weight * sin(angle)};
    }
}
