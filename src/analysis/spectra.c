#include "analysis/spectra.h"

#include "analysis/pml_echo.h"
#include "core/constants.h"
#include "grid/site.h"

// Work beyond these is shared among threads: the sites of a face, and of all faces at all
// frequencies.
enum { MANY_FACE_CELLS = 1 << 12, MANY_FACE_TERMS = 1 << 16 };

// Below this level of the source's spectrum, the sums hold only rounding errors.
static const double SILENT_LEVEL = 1e-7;

// The largest share of a result that may be missing in the worst case, if that was not measured.
static const double WORST_MISSING_SHARE = 0.03;
// The largest relative change, from one window to the next, of a wave that counts as steady.
static const double STEADY_CHANGE = 1e-2;
// Frequencies that differ by no more than this share are the same.
static const double SAME_FREQUENCY = 1e-6;
// A fitted plane wave leaks about 0.2 misfit² times the power that crosses a side of its box. This
// many times the latter is a hundred times the leak.
static const double CLEAR_OF_LEAK = 20;

// Whether too little of a sum is missing to matter. If the run did not measure that, the field that
// is left is taken to be one resonance, which rings as long again as the run took. `number` counts
// among the problem's frequencies.
static bool pulse_has_ended(const Record *record, size_t number, double level) {
    if (record->edited) {
        return false;
    }
    if (record->missing) {
        return record->missing[number] <= MISSING_SHARE;
    }
    const Model *model = record->model;
    const double cycles = (double)record->step * model->grid.dt * model->excitations.band.high;
    const double missing = sqrt(record->unsettled * fmax(cycles, 1)) / level;
    return record->unsettled <= DECAYED || missing <= WORST_MISSING_SHARE;
}

// A sum, times the time between its samples, is the Fourier integral of the field.
static FrequencyBin pulse_bin(const Record *record, size_t number) {
    const Model *model = record->model;
    const double hertz = model->monitors.frequencies[number];
    const Excitation *reference = &model->excitations.items[0];
    const double complex spectrum = excitation_spectrum(reference, hertz);
    const double level = excitation_level(reference, hertz);
    FrequencyBin bin = {.hertz = hertz, .trust = TRUST_WEAK_SOURCE};
    if (level > SILENT_LEVEL) {
        bin.factor[PHASE_E] = (double)model->dft_stride * model->grid.dt / spectrum;
    }
    if (level >= WEAK_LEVEL) {
        bin.trust = pulse_has_ended(record, number, level) ? TRUST_RELIABLE : TRUST_CUT_SHORT;
    }
    return bin;
}

static Trust steady_trust(const Record *record, double hertz) {
    const Model *model = record->model;
    const DftWindow window = record->window;
    const double length = (double)(window.last - window.first) * model->grid.dt;
    bool driven = false;
    bool steady = record->step == window.last && record->unsettled <= STEADY_CHANGE;
    for (size_t s = 0; s < model->scenario->source_count; s++) {
        const Excitation *excitation = &model->excitations.items[s];
        steady &= (double)window.first * model->grid.dt >= excitation->end;
        if (excitation->waveform->kind == WAVEFORM_CONTINUOUS) {
            const double offset = fabs(excitation->frequency - hertz);
            const bool same = offset <= SAME_FREQUENCY * hertz;
            driven |= same;
            steady &= same || offset * length >= WINDOW_MAIN_LOBE;
        }
    }
    if (!driven) {
        return TRUST_WEAK_SOURCE;
    }
    return steady ? TRUST_RELIABLE : TRUST_CUT_SHORT;
}

// The sum of a steady wave is half its phasor times the sum of the weights.
static double complex steady_factor(const Record *record) {
    const Model *model = record->model;
    double weights = 0;
    for (int64_t step = round_up(record->window.first + 1, model->dft_stride); step <= record->step;
         step += model->dft_stride) {
        weights += dft_weight(record->window, step);
    }
    const Excitation *reference = model->excitations.items;
    while (reference->waveform->kind != WAVEFORM_CONTINUOUS) {
        reference++;
    }
    return weights > 0 ? 2 / (weights * excitation_spectrum(reference, reference->frequency)) : 0;
}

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
    const size_t first = info->first_frequency;
    const double complex steady = model->excitations.continuous ? steady_factor(record) : 0;
    for (size_t k = 0; k < count; k++) {
        const double hertz = info->frequencies.values[k];
        bins[k] = model->excitations.continuous
                      ? (FrequencyBin){hertz, {[PHASE_E] = steady}, steady_trust(record, hertz)}
                      : pulse_bin(record, first + k);
        if (bins[k].trust == TRUST_RELIABLE) {
            bins[k].trust = pml_echo_spoils_spectrum(record, monitor, k) ? TRUST_ECHO
                            : model->media.geometry->coarse_metal        ? TRUST_COARSE
                                                                         : TRUST_RELIABLE;
        }
        // The fields of PHASE_H are half a step older than the time in the DFT's phases.
        const double complex lag = cexp(-I * PI * hertz * model->grid.dt);
        bins[k].factor[PHASE_H] = bins[k].factor[PHASE_E] * lag;
    }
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
