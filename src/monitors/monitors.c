#include "monitors/monitors.h"

#include "core/constants.h"
#include "grid/site.h"
#include "monitors/frequencies.h"

// The DFT regions so far.
typedef struct {
    DftRegion *items;
    size_t count, sum_count;
} DftRegions;

static void add_region(DftRegions *regions, Slot slot, Box box, size_t first_frequency,
                       size_t frequency_count) {
    regions->items[regions->count++] =
        (DftRegion){box, slot, first_frequency, frequency_count, .first_sum = regions->sum_count};
    regions->sum_count += frequency_count * (size_t)box_site_count(&box);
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

static void add_regions(const Grid *grid, MonitorKind kind, MonitorInfo *info,
                        DftRegions *regions) {
    const size_t first = info->first_frequency, count = info->frequencies.count;
    info->first_region = regions->count;
    if (kind == MONITOR_PROBE || kind == MONITOR_FIELD) {
        for (Slot slot = SLOT_HX; slot < grid_slots(grid); slot++) {
            add_region(regions, slot, sites_around(grid, info, slot), first, count);
        }
    }
    for (size_t f = 0; f < info->faces.count; f++) {
        const FluxFace *face = &info->faces.items[f];
        const Slot h_slot = face_h_slot(face);
        add_region(regions, face->e_slot, face_box(grid, face, face->e_slot), first, count);
        add_region(regions, h_slot, face_box(grid, face, h_slot), first, count);
    }
}

static void add_site_region(DftRegions *regions, Site site, size_t frequency_count) {
    const Box box = {{site.i, site.j, site.k}, {site.i + 1, site.j + 1, site.k + 1}};
    add_region(regions, site.slot, box, 0, frequency_count);
}

// The checkpoints of release 1 have no room for these. False if memory ran out.
static bool add_pml_samples(const Media *media, Monitors *monitors, DftRegions *regions) {
    const Scenario *scenario = media->scenario;
    bool rings = false, added = true;
    for (size_t m = 0; m < scenario->monitor_count; m++) {
        rings |= scenario->monitors[m].kind == MONITOR_RESONANCE;
    }
    monitors->pml = scenario->run.release > 1 ? pml_samples_of(media->grid) : (PmlSamples){0};
    monitors->first_pml_region = regions->count;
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

static void list_frequencies(const Scenario *scenario, const Excitations *excitations, Pool *pool,
                             MonitorInfo *items, Monitors *monitors) {
    for (size_t m = 0; m < scenario->monitor_count; m++) {
        items[m].first_frequency = monitors->frequency_count;
        items[m].frequencies.count = frequency_count(excitations, &scenario->monitors[m]);
        monitors->frequency_count += items[m].frequencies.count;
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
    DftRegions regions = {.items = pool_allocate(pool, most_regions, sizeof(DftRegion))};
    MonitorInfo *items = pool_allocate(pool, scenario->monitor_count, sizeof *items);
    if (!pool->failed) {
        monitors->items = items;
        list_frequencies(scenario, sources->excitations, pool, items, monitors);
        add_probes(media, &sources->scaling, pool, items, &monitors->probe_sites, report);
    }
    if (pool->failed) {
        return report_out_of_memory(report);
    }
    Status status = STATUS_OK;
    for (size_t m = 0; m < scenario->monitor_count; m++) {
        const Monitor *monitor = &scenario->monitors[m];
        const Status placed =
            monitor_place(&(MonitorBuilder){monitor, media, sources, &items[m]}, report);
        if (placed != STATUS_OK) {
            status = placed;
        } else if (items[m].frequencies.count > 0) {
            add_regions(media->grid, monitor->kind, &items[m], &regions);
        }
    }
    if (!add_pml_samples(media, monitors, &regions)) {
        return report_out_of_memory(report);
    }
    if (monitors->frequency_count > 0) {
        warn_of_unlike_waveforms(scenario, report);
    }
    problem->dft_regions = regions.items;
    problem->dft_region_count = regions.count;
    problem->sum_count = regions.sum_count;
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
    const double weight = dft_weight(window, step), time = (double)step * dt;
    for (size_t k = 0; k < monitors->frequency_count; k++) {
        const double angle = 2 * PI * monitors->frequencies[k] * time;
        row[k] = (Phasor){weight * cos(angle), weight * sin(angle)};
    }
}
