#include "monitors/monitors.h"

#include "core/constants.h"
#include "grid/site.h"
#include "media/design_mixing.h"
#include "monitors/band_probes.h"
#include "monitors/face_sites.h"
#include "monitors/frequencies.h"
#include "monitors/map_points.h"

// The DFT regions so far. The pool's `failed` is set if memory runs out.
typedef struct {
    Problem *problem;
    DftRegion *items;
    LIST(int32_t) indices;
    Pool *pool;
} DftRegions;

static void add_region(DftRegions *regions, DftRegion region) {
    Problem *problem = regions->problem;
    region.first_sum = problem->sum_count;
    regions->items[problem->dft_region_count++] = region;
    problem->sum_count += region.frequency_count * dft_site_count(problem, &region);
}

static DftRegion region_of(const MonitorInfo *info, Slot slot, Box box) {
    return (DftRegion){box, slot, info->first_frequency,
                       .frequency_count = info->frequencies.count};
}

// Narrows a region to these rising indices along an axis.
static void take_indices(DftRegions *regions, DftRegion *region, Axis axis, const int32_t *indices,
                         int64_t count) {
    region->box.from[axis] = indices[0];
    region->box.to[axis] = indices[count - 1] + 1;
    if (count == box_extent(&region->box, axis)) {
        return;
    }
    region->thinned[axis] = (IndexList){regions->indices.count, count};
    for (int64_t k = 0; k < count; k++) {
        regions->pool->failed |= !LIST_PUSH(&regions->indices, indices[k]);
    }
}

// The sites from which every point between the monitor's corners can be interpolated. At the face
// of a shape, a probe's sites lie further away.
static Box sites_around(const Grid *grid, const MonitorInfo *info, Slot slot) {
    const double rounding = 1e-3;
    const Box *reach = &info->probe[slot].reach;
    Box box = {.to[AXIS_Z] = 1};
    for (Axis axis = AXIS_X; axis < grid_axes(grid); axis++) {
        box.from[axis] = (int64_t)floor(grid_index(grid, slot, axis, info->low[axis]) - rounding);
        box.to[axis] = (int64_t)ceil(grid_index(grid, slot, axis, info->high[axis]) + rounding) + 1;
        if (box_area(reach) > 0) {
            box.from[axis] = index_min(box.from[axis], reach->from[axis]);
            box.to[axis] = index_max(box.to[axis], reach->to[axis]);
        }
    }
    return box;
}

// The checkpoints of release 1 hold a whole box for each map, with sites that no point needs. The
// absorption needs them all.
static void add_point_region(const MonitorBuilder *builder, Slot slot, DftRegions *regions) {
    const Grid *grid = builder->media->grid;
    const Monitor *monitor = builder->monitor;
    DftRegion region = region_of(builder->info, slot, sites_around(grid, builder->info, slot));
    const bool narrows = monitor->kind == MONITOR_FIELD && !monitor->maps_absorption &&
                         (monitor->spacing > 0 || builder->media->scenario->run.release > 1);
    for (Axis axis = AXIS_X; axis < grid_axes(grid) && narrows; axis++) {
        const Numbers points = builder->info->points[axis];
        int32_t *indices = calloc(2 * points.count, sizeof *indices);
        regions->pool->failed |= !indices;
        if (indices) {
            take_indices(regions, &region, axis, indices,
                         (int64_t)map_site_indices(grid, points, slot, axis, indices));
        }
        free(indices);
    }
    add_region(regions, region);
}

static void add_face_region(const MonitorBuilder *builder, size_t f, Slot slot,
                            DftRegions *regions) {
    const MonitorInfo *info = builder->info;
    const FluxFace *face = &info->faces.items[f];
    DftRegion region = region_of(info, slot, face_box(builder->media->grid, face, slot));
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        const SiteRow *row = &info->face_sites[f].rows[axis];
        if (axis != face->normal) {
            take_indices(regions, &region, axis, row->indices, row->count);
        }
    }
    add_region(regions, region);
}

static void add_design_regions(const MonitorBuilder *builder, DftRegions *regions) {
    const Grid *grid = builder->media->grid;
    const Shape *pattern = &builder->media->scenario->shapes[builder->monitor->shape];
    for (Slot slot = SLOT_HX; slot < grid_slots(grid); slot++) {
        if (slot_is_electric(grid, slot)) {
            add_region(regions, region_of(builder->info, slot, design_sites(grid, pattern, slot)));
        }
    }
}

static Status add_regions(const MonitorBuilder *builder, DftRegions *regions, Report *report) {
    const MonitorKind kind = builder->monitor->kind;
    MonitorInfo *info = builder->info;
    info->first_region = regions->problem->dft_region_count;
    if (kind == MONITOR_DESIGN) {
        add_design_regions(builder, regions);
        return STATUS_OK;
    }
    if (kind == MONITOR_LUMPED) {
        add_region(regions, region_of(info, info->gap.slot, info->gap.sites));
        return STATUS_OK;
    }
    if (kind == MONITOR_FIELD || monitor_has_probe(builder->monitor)) {
        const bool has_map = kind == MONITOR_FIELD || kind == MONITOR_RESONANCE;
        TRY(has_map ? map_points_choose(builder, regions->pool, report) : STATUS_OK);
        for (Slot slot = SLOT_HX; slot < grid_slots(builder->media->grid); slot++) {
            add_point_region(builder, slot, regions);
        }
        return STATUS_OK;
    }
    TRY(face_sites_choose(builder, regions->pool, report));
    for (size_t f = 0; f < info->faces.count; f++) {
        add_face_region(builder, f, info->faces.items[f].e_slot, regions);
        add_face_region(builder, f, face_h_slot(&info->faces.items[f]), regions);
    }
    return STATUS_OK;
}

static void add_site_region(DftRegions *regions, Site site, size_t frequency_count) {
    const Box box = {{site.i, site.j, site.k}, {site.i + 1, site.j + 1, site.k + 1}};
    add_region(regions, (DftRegion){box, site.slot, .frequency_count = frequency_count});
}

// The checkpoints of release 1 have no room for these. False if memory ran out.
static bool add_pml_samples(const Media *media, Monitors *monitors, DftRegions *regions) {
    const Scenario *scenario = media->scenario;
    bool rings = false, added = true;
    for (size_t m = 0; m < scenario->monitor_count; m++) {
        rings |= scenario->monitors[m].kind == MONITOR_RESONANCE;
    }
    monitors->pml = scenario->run.release > 1 ? pml_samples_of(media->grid) : (PmlSamples){0};
    monitors->first_pml_region = regions->problem->dft_region_count;
    monitors->first_pml_site = monitors->probe_sites.count;
    for (size_t k = 0; k < monitors->pml.count; k++) {
        const PmlSample *sample = &monitors->pml.items[k];
        if (monitors->frequency_count > 0) {
            add_site_region(regions, sample->face, monitors->frequency_count);
            add_site_region(regions, sample->back, monitors->frequency_count);
        }
        added &= !rings || LIST_PUSH(&monitors->probe_sites, sample->face);
    }
    return added;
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

// The ports of an S-matrix share theirs, so that a dark port's sums count as done with the others'.
static void list_frequencies(const Scenario *scenario, const Excitations *excitations, Pool *pool,
                             MonitorInfo *items, Monitors *monitors) {
    for (size_t m = 0; m < scenario->monitor_count; m++) {
        const bool shares = m > 0 && m < scenario->port_count;
        items[m].first_frequency = shares ? 0 : monitors->frequency_count;
        items[m].frequencies.count = summed_frequency_count(excitations, &scenario->monitors[m]);
        monitors->frequency_count += shares ? 0 : items[m].frequencies.count;
    }
    double *all = pool_allocate(pool, monitors->frequency_count, sizeof *all);
    for (size_t m = 0; all && m < scenario->monitor_count; m++) {
        double *own = all + items[m].first_frequency;
        for (size_t k = 0; k < items[m].frequencies.count; k++) {
            own[k] = frequency_at(excitations, &scenario->monitors[m], k);
        }
        items[m].frequencies.values = own;
    }
    monitors->frequencies = all;
}

static void list_windows(size_t monitor_count, Pool *pool, Monitors *monitors) {
    DftWindow *all = pool_allocate(pool, monitors->frequency_count, sizeof *all);
    for (size_t m = 0; all && m < monitor_count; m++) {
        const MonitorInfo *info = &monitors->items[m];
        for (size_t k = 0; k < info->frequencies.count; k++) {
            all[info->first_frequency + k] = info->window;
        }
    }
    monitors->windows = all;
}

static void add_probes(const Media *media, const Scaling *scaling, Pool *pool, MonitorInfo *items,
                       ProbeSites *sites, Report *report) {
    for (size_t m = 0; m < media->scenario->monitor_count; m++) {
        const Monitor *monitor = &media->scenario->monitors[m];
        if (monitor_has_probe(monitor)) {
            probe_add(media, scaling, monitor, pool, sites, items[m].probe, report);
        }
    }
}

Status monitors_build(const Media *media, const Sources *sources, Pool *pool, Monitors *monitors,
                      Problem *problem, Report *report) {
    const Scenario *scenario = media->scenario;
    const size_t most_regions = 2 * (scenario->monitor_count * MOST_FLUX_FACES + MOST_PML_SAMPLES);
    DftRegions regions = {problem, pool_allocate(pool, most_regions, sizeof(DftRegion)),
                          .pool = pool};
    MonitorInfo *items = pool_allocate(pool, scenario->monitor_count, sizeof *items);
    if (!pool->failed) {
        monitors->items = items;
        list_frequencies(scenario, sources->excitations, pool, items, monitors);
        add_probes(media, &sources->scaling, pool, items, &monitors->probe_sites, report);
    }
    if (sources->bloch->points) {
        band_probes_add(media, sources->bloch, pool, monitors);
    }
    if (pool->failed) {
        return report_out_of_memory(report);
    }
    Status status = STATUS_OK;
    for (size_t m = 0; m < scenario->monitor_count; m++) {
        const MonitorBuilder builder = {&scenario->monitors[m], media, sources, &items[m]};
        Status added = monitor_place(&builder, report);
        if (added == STATUS_OK && items[m].frequencies.count > 0) {
            added = add_regions(&builder, &regions, report);
        }
        status = added != STATUS_OK ? added : status;
    }
    list_windows(scenario->monitor_count, pool, monitors);
    problem->dft_index_count = regions.indices.count;
    problem->dft_indices =
        pool_copy(pool, regions.indices.items, regions.indices.count, sizeof(int32_t));
    LIST_FREE(&regions.indices);
    if (!add_pml_samples(media, monitors, &regions) || pool->failed) {
        return report_out_of_memory(report);
    }
    if (monitors->frequency_count > 0) {
        warn_of_unlike_waveforms(scenario, report);
    }
    problem->dft_regions = regions.items;
    problem->frequency_count = monitors->frequency_count;
    problem->probe_sites = monitors->probe_sites.items;
    problem->probe_site_count = monitors->probe_sites.count;
    return status;
}

void monitors_free(Monitors *monitors) {
    LIST_FREE(&monitors->probe_sites);
}

void monitors_fill_phases(const Monitors *monitors, double dt, DftWindow window, int64_t step,
                          Phasor *row) {
    const double shared = dft_weight(window, step), time = (double)step * dt;
    for (size_t k = 0; k < monitors->frequency_count; k++) {
        const DftWindow own = monitors->windows[k];
        const bool is_open = step > own.first && step <= own.last;
        const double weight = own.last == 0 ? shared : is_open ? dft_weight(own, step) : 0;
        const double angle = 2 * PI * monitors->frequencies[k] * time;
        row[k] = (Phasor){weight * cos(angle), weight * sin(angle)};
    }
}
