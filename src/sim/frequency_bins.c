#include "sim/frequency_bins.h"

#include "core/constants.h"

// Below this level of the source's spectrum, the sums hold only rounding errors.
static const double SILENT_LEVEL = 1e-7;

// The largest share of a result that may be missing in the worst case, if that was not measured.
static const double WORST_MISSING_SHARE = 0.03;
// The largest relative change, from one window to the next, of a wave that counts as steady.
static const double STEADY_CHANGE = 1e-2;
// Frequencies that differ by no more than this share are the same.
static const double SAME_FREQUENCY = 1e-6;
// The largest echo from the PML, as a share of the field.
static const double LARGEST_ECHO = 0.02;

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

static double largest_sum(const Record *record, const DftRegion *region, size_t frequency) {
    const size_t cells = dft_site_count(&record->model->whole, region);
    const Phasor *sums =
        record->sums + region->first_sum + (frequency - region->first_frequency) * cells;
    double largest = 0;
    for (DiskSlab slab = {0}; disk_pool_next_slab(record->disk, cells, sizeof *sums, &slab);) {
        for (size_t k = slab.first; k < slab.end; k++) {
            largest = fmax(largest, sums[k].re * sums[k].re + sums[k].im * sums[k].im);
        }
    }
    return sqrt(largest);
}

// The strongest field of PHASE_E that the monitor itself sees.
static double monitor_field(const Record *record, const DftRegion *first, size_t frequency) {
    const Model *model = record->model;
    const DftRegion *end = model->whole.dft_regions + model->monitors.first_pml_region;
    double largest = 0;
    for (const DftRegion *own = first; own < end && own->first_frequency == first->first_frequency;
         own++) {
        largest = slot_phase(own->slot) == PHASE_E
                      ? fmax(largest, largest_sum(record, own, frequency))
                      : largest;
    }
    return largest;
}

// A wave that decays from the amplitude a at the PML's face to b at its back returns with b² / a.
// The face also sees other waves, so a lies between b and the whole field there. The estimate takes
// the geometric mean of those two for a.
static bool echo_is_strong(const Record *record, size_t monitor, size_t bin) {
    const Monitors *monitors = &record->model->monitors;
    const DftRegion *dft_regions = record->model->whole.dft_regions;
    const DftRegion *own = &dft_regions[monitors->items[monitor].first_region];
    const DftRegion *pair = &dft_regions[monitors->first_pml_region];
    double echo = 0, field = 0;
    for (size_t first = 0; first < monitors->pml.count; first += monitors->pml.per_side) {
        double face = 0, back = 0;
        for (size_t k = 0; k < monitors->pml.per_side; k++, pair += 2) {
            face = fmax(face, largest_sum(record, &pair[0], own->first_frequency + bin));
            back = fmax(back, largest_sum(record, &pair[1], own->first_frequency + bin));
        }
        echo = fmax(echo, back * sqrt(fmin(back / face, 1)));
        field = fmax(field, face);
    }
    return echo > LARGEST_ECHO * field &&
           echo > LARGEST_ECHO * monitor_field(record, own, own->first_frequency + bin);
}

void frequency_bins_fill(const Record *record, size_t monitor, FrequencyBin *bins) {
    const Model *model = record->model;
    const MonitorInfo *info = &model->monitors.items[monitor];
    const size_t first = info->first_frequency;
    const double complex steady = model->excitations.continuous ? steady_factor(record) : 0;
    for (size_t k = 0; k < info->frequencies.count; k++) {
        const double hertz = info->frequencies.values[k];
        bins[k] = model->excitations.continuous
                      ? (FrequencyBin){hertz, {[PHASE_E] = steady}, steady_trust(record, hertz)}
                      : pulse_bin(record, first + k);
        if (bins[k].trust == TRUST_RELIABLE) {
            bins[k].trust = echo_is_strong(record, monitor, k)    ? TRUST_ECHO
                            : model->media.geometry->coarse_metal ? TRUST_COARSE
                                                                  : TRUST_RELIABLE;
        }
        // The fields of PHASE_H are half a step older than the time in the DFT's phases.
        const double complex lag = cexp(-I * PI * hertz * model->grid.dt);
        bins[k].factor[PHASE_H] = bins[k].factor[PHASE_E] * lag;
    }
}
