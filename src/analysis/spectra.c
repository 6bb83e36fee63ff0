#include "analysis/spectra.h"

#include "grid/site.h"

// Work beyond these is shared among threads: the sites of a face, and of all faces at all
// frequencies.
enum { MANY_FACE_CELLS = 1 << 12, MANY_FACE_TERMS = 1 << 16 };

// A fitted plane wave leaks about 0.2 misfit² times the power that crosses a side of its box. This
// many times the latter is a hundred times the leak.
static const double CLEAR_OF_LEAK = 20;

// One site of a DFT region: its sums lie `stride` apart, and `unit` is its component for f = 1.
typedef struct {
    const Phasor *sums;
    size_t stride;
    double unit;
} SiteSums;

// `number` counts among the monitor's regions, and `cell` among that region's sites.
static SiteSums sums_of_cell(const Spectra *spectra, size_t number, int64_t cell, double unit) {
    const Problem *problem = &spectra->model->whole;
    const DftRegion *region = &problem->dft_regions[spectra->info->first_region + number];
    return (SiteSums){spectra->sums + region->first_sum + cell, dft_site_count(problem, region),
                      unit};
}

// A region that reaches past a periodic side holds the site at one of its periodic images.
static SiteSums probe_site_sums(const Spectra *spectra, Site site, Slot slot, double unit) {
    const Model *model = spectra->model;
    const Box *box = &model->whole.dft_regions[spectra->info->first_region + slot].box;
    int64_t cell = 0;
    for (int axis = (int)grid_axes(&model->grid) - 1; axis >= 0; axis--) {
        const int64_t offset = site_index(site, axis) - box->from[axis];
        cell = cell * box_extent(box, axis) + grid_field_index(&model->grid, axis, offset);
    }
    return sums_of_cell(spectra, slot, cell, unit);
}

static double complex site_sum(SiteSums site, size_t bin) {
    const Phasor sum = site.sums[bin * site.stride];
    return site.unit * (sum.re + I * sum.im);
}

struct FaceCell {
    SiteSums before, after, h;
    double area;
};

// The region of E is that of H with a second layer along the normal.
static FaceCell face_cell(const Spectra *spectra, size_t f, int64_t cell) {
    const Grid *grid = &spectra->model->grid;
    const Scaling *scaling = &spectra->model->sources.scaling;
    const FluxFace *face = &spectra->info->faces.items[f];
    int64_t index[AXES_3D], rest = cell, stride = 1, before = 0, layer = 0;
    double area = 1;
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        const SiteRow *row = &spectra->info->face_sites[f].rows[axis];
        const int64_t n = rest % row->count;
        rest /= row->count;
        index[axis] = row->indices[n];
        area *= row->widths[n];
        before += n * stride;
        layer = axis == face->normal ? stride : layer;
        stride *= axis == face->normal ? 2 : row->count;
    }
    const Site e = site_at(face->e_slot, index), h = site_at(face_h_slot(face), index);
    const double sign = tangential_h_sign(grid, face->e_slot, face->normal);
    return (FaceCell){
        sums_of_cell(spectra, 2 * f, before, scaling_field(scaling, grid, e)),
        sums_of_cell(spectra, 2 * f, before + layer,
                     scaling_field(scaling, grid, site_moved(e, face->normal, 1))),
        sums_of_cell(spectra, 2 * f + 1, cell, sign * scaling_field(scaling, grid, h)), area};
}

static FaceSamples samples_on_face(const Spectra *spectra, size_t f, Pool *pool) {
    const int64_t count = face_site_count(&spectra->info->face_sites[f]);
    FaceCell *cells = pool_allocate(pool, (size_t)count, sizeof *cells);
#pragma omp parallel for if (count > MANY_FACE_CELLS)
    for (int64_t n = 0; n < (cells ? count : 0); n++) {
        cells[n] = face_cell(spectra, f, n);
    }
    return (FaceSamples){count, cells};
}

Status spectra_open(const Record *record, size_t monitor, Pool *pool, Spectra *spectra,
                    Report *report) {
    const Model *model = record->model;
    const MonitorInfo *info = &model->monitors.items[monitor];
    const size_t count = info->frequencies.count;
    FrequencyBin *bins = pool_allocate(pool, count, sizeof *bins);
    if (pool->failed) {
        return report_out_of_memory(report);
    }
    frequency_bins_fill(record, monitor, bins);
    *spectra = (Spectra){.record = record,
                         .model = model,
                         .monitor = &model->scenario->monitors[monitor],
                         .info = info,
                         .sums = record->sums,
                         .disk = record->disk,
                         .bins = bins,
                         .count = count,
                         .stopped_by_decay = record->stopped_by == STOP_DECAY && !record->edited};
    size_t cells = 0;
    for (size_t f = 0; f < info->faces.count && count > 0; f++) {
        spectra->samples[f] = samples_on_face(spectra, f, pool);
        cells += (size_t)spectra->samples[f].count;
    }
    spectra->is_large = cells * count > MANY_FACE_TERMS;
    return pool->failed ? report_out_of_memory(report) : STATUS_OK;
}

static size_t count_trust(const Spectra *spectra, Trust trust) {
    size_t count = 0;
    for (size_t k = 0; k < spectra->count; k++) {
        count += spectra->bins[k].trust == trust;
    }
    return count;
}

void spectra_warn(const Spectra *spectra, Report *report) {
    const Section *section = &spectra->monitor->section;
    const size_t weak = count_trust(spectra, TRUST_WEAK_SOURCE);
    if (weak > 0) {
        const char *key = section_has(section, "frequencies") ? "frequencies" : "band";
        report_warning(report, section_origin(section, key),
                       "monitor '%s': the source has too little energy at %zu of %zu frequencies, "
                       "which have reliable = 0; give the source a band that covers them, or "
                       "change the monitor's '%s'",
                       section->name, weak, spectra->count, key);
    }
    const size_t echoing = count_trust(spectra, TRUST_ECHO);
    if (echoing > 0) {
        report_warning(
            report, section->origin,
            "monitor '%s': at %zu of %zu frequencies, which have reliable = 0, the field "
            "is still strong at the back of the PML and returns, as near the cut-off of a "
            "guide or of a grating's order; raise 'pml_cells', or leave those out",
            section->name, echoing, spectra->count);
    }
    if (count_trust(spectra, TRUST_COARSE) > 0) {
        report_warning(report, section->origin,
                       "monitor '%s' has reliable = 0, since a curved metal has far too few cells",
                       section->name);
    }
    const size_t cut_short = count_trust(spectra, TRUST_CUT_SHORT);
    if (cut_short > 0 && spectra->stopped_by_decay) {
        report_warning(report, section_origin(&spectra->model->scenario->run.section, "decay"),
                       "monitor '%s': %zu of %zu frequencies have reliable = 0, as what still rang "
                       "at 'decay = %g' would change them; set a smaller 'decay' in [run]",
                       section->name, cut_short, spectra->count,
                       spectra->model->scenario->run.decay);
    } else if (cut_short > 0) {
        report_warning(report, section->origin,
                       "monitor '%s': the run was too short for the fields to %s, so %zu of %zu "
                       "frequencies have reliable = 0; let it run longer, with 'time', 'decay' or "
                       "'max_time' in [run]",
                       section->name,
                       spectra->model->excitations.continuous ? "become steady" : "die away",
                       cut_short, spectra->count);
    }
}

void spectra_warn_of_leak(const Spectra *spectra, const double *sections, size_t rows,
                          Report *report) {
    const Model *model = spectra->model;
    const double misfit = model->sources.items[0].plane.misfit;
    const double least =
        CLEAR_OF_LEAK * misfit * misfit * face_area(&model->grid, &spectra->info->faces.items[0]);
    size_t faint = 0;
    for (size_t k = 0; k < spectra->count && misfit > 0; k++) {
        double largest = 0;
        for (size_t row = 0; row < rows; row++) {
            largest = fmax(largest, sections[k * rows + row]);
        }
        faint += spectra->bins[k].trust == TRUST_RELIABLE && largest < least;
    }
    if (faint > 0) {
        const Section *source = &model->scenario->sources[0].section;
        report_warning(report, section_origin(source, "angle"),
                       "monitor '%s': at %zu of %zu frequencies the object scatters so little that "
                       "the leak of source '%s', which crosses %s at a slant, may pass 1%% "
                       "of it; send the wave along an axis, or give it a smaller 'size'",
                       spectra->monitor->section.name, faint, spectra->count, source->name,
                       model->sources.items[0].plane.on_stack ? "layers" : "graded cells");
    }
}

void spectra_of_probe(const Spectra *spectra, Slot slot, double complex *values) {
    const Model *model = spectra->model;
    const ProbeWeights *probe = &spectra->info->probe[slot];
    for (size_t k = 0; k < spectra->count; k++) {
        values[k] = 0;
    }
    for (int s = 0; s < probe->count; s++) {
        const Site at = model->monitors.probe_sites.items[probe->first_site + (size_t)s];
        const SiteSums site = probe_site_sums(spectra, at, slot, probe->weights[s]);
        for (size_t k = 0; k < spectra->count; k++) {
            values[k] += site_sum(site, k) * spectra->bins[k].factor[slot_phase(slot)];
        }
    }
}

FaceField spectra_on_face(const Spectra *spectra, size_t face, int64_t cell, size_t bin) {
    const FaceCell *sites = &spectra->samples[face].cells[cell];
    const double complex *factor = spectra->bins[bin].factor;
    return (FaceField){
        .e = (site_sum(sites->before, bin) + site_sum(sites->after, bin)) * factor[PHASE_E] / 2,
        .h = site_sum(sites->h, bin) * factor[PHASE_H],
        .area = sites->area,
    };
}

double spectra_power(const Spectra *spectra, size_t first, size_t end, size_t bin) {
    double sum = 0;
    for (size_t f = first; f < end; f++) {
        const double weight = spectra->info->faces.items[f].weight;
        for (int64_t cell = 0; cell < spectra->samples[f].count; cell++) {
            const FaceField field = spectra_on_face(spectra, f, cell, bin);
            sum += weight * field.area * creal(field.e * conj(field.h));
        }
    }
    return sum * grid_reference_area(&spectra->model->grid) / 2;
}

static void site_sum_transpose(const Spectra *spectra, SiteSums site, size_t bin,
                               double complex by_sum, double complex *by_sums) {
    by_sums[site.sums + bin * site.stride - spectra->sums] += site.unit * by_sum;
}

void spectra_probe_transpose(const Spectra *spectra, Slot slot, size_t bin, double complex by_value,
                             double complex *by_sums) {
    const ProbeWeights *probe = &spectra->info->probe[slot];
    for (int s = 0; s < probe->count; s++) {
        const Site at = spectra->model->monitors.probe_sites.items[probe->first_site + (size_t)s];
        site_sum_transpose(spectra, probe_site_sums(spectra, at, slot, probe->weights[s]), bin,
                           by_value * spectra->bins[bin].factor[slot_phase(slot)], by_sums);
    }
}

void spectra_face_transpose(const Spectra *spectra, size_t face, int64_t cell, size_t bin,
                            FaceField by_field, double complex *by_sums) {
    const FaceCell *sites = &spectra->samples[face].cells[cell];
    const double complex *factor = spectra->bins[bin].factor;
    site_sum_transpose(spectra, sites->before, bin, by_field.e * factor[PHASE_E] / 2, by_sums);
    site_sum_transpose(spectra, sites->after, bin, by_field.e * factor[PHASE_E] / 2, by_sums);
    site_sum_transpose(spectra, sites->h, bin, by_field.h * factor[PHASE_H], by_sums);
}

void spectra_power_transpose(const Spectra *spectra, size_t first, size_t end, size_t bin,
                             double by_power, double complex *by_sums) {
    for (size_t f = first; f < end && by_power != 0; f++) {
        const double weight = by_power * spectra->info->faces.items[f].weight *
                              grid_reference_area(&spectra->model->grid) / 2;
        for (int64_t cell = 0; cell < spectra->samples[f].count; cell++) {
            const FaceField field = spectra_on_face(spectra, f, cell, bin);
            const FaceField by_field = {.e = weight * field.area * conj(field.h),
                                        .h = weight * field.area * conj(field.e)};
            spectra_face_transpose(spectra, f, cell, bin, by_field, by_sums);
        }
    }
}
