#include "analysis/pml_echo.h"

#include <complex.h>

#include "core/constants.h"
#include "grid/site.h"
#include "media/point_weights.h"

// The largest echo, as a share of the field, and the largest share of a decay rate that it may
// cause.
static const double LARGEST_ECHO = 0.02, LARGEST_DECAY_SHARE = 0.2;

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
bool pml_echo_spoils_spectrum(const Record *record, size_t monitor, size_t bin) {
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

// The largest amplitude among some probe sites at a frequency, under a Hann window, in arbitrary
// units.
static double largest_amplitude(const Record *record, size_t first_site, size_t count,
                                int64_t first_row, double hertz) {
    const Traces *traces = &record->traces;
    double complex sums[MOST_POINT_WEIGHTS + MOST_PML_SAMPLES] = {0};
    for (int64_t row = first_row; row < traces->rows; row++) {
        const double window =
            sin(PI * (double)(row - first_row) / (double)(traces->rows - first_row));
        const double complex factor =
            window * window * cexp(2 * PI * I * hertz * (double)row * record->model->grid.dt);
        for (size_t k = 0; k < count; k++) {
            sums[k] +=
                factor * traces->values[(size_t)row * traces->probe_site_count + first_site + k];
        }
    }
    double largest = 0;
    for (size_t k = 0; k < count; k++) {
        largest = fmax(largest, cabs(sums[k]));
    }
    return largest;
}

// A tail with the share s of the mode's amplitude, of which the share R returns, moves the complex
// frequency by about R s² of itself.
bool pml_echo_spoils_q(const Record *record, size_t monitor, int64_t first_row,
                       Resonance resonance) {
    const Model *model = record->model;
    const Monitors *monitors = &model->monitors;
    double inside = 0;
    for (Slot slot = SLOT_HX; slot < grid_slots(&model->grid); slot++) {
        const ProbeWeights *probe = &model->monitors.items[monitor].probe[slot];
        const size_t count = slot_phase(slot) == PHASE_E ? (size_t)probe->count : 0;
        inside = fmax(inside, count > 0 ? largest_amplitude(record, probe->first_site, count,
                                                            first_row, resonance.frequency)
                                        : 0);
    }
    if (monitors->pml.count == 0 || inside == 0) {
        return false;
    }
    const double tail = largest_amplitude(record, monitors->first_pml_site, monitors->pml.count,
                                          first_row, resonance.frequency);
    const double omega = 2 * PI * resonance.frequency * model->grid.dt;
    double reflection = 0;
    for (size_t k = 0; k < model->cpml.count; k++) {
        reflection = fmax(reflection, cpml_profile_tail_echo(&model->cpml.profiles[k], omega));
    }
    const double shift = reflection * pow(fmin(tail / inside, 1), 2) * resonance.frequency / 2;
    return shift > LARGEST_DECAY_SHARE * fmax(resonance.width, resonance.error);
}
