#include "analysis/pml_echo.h"

#include <complex.h>

#include "core/constants.h"
#include "grid/site.h"
#include "media/point_weights.h"

// The largest share of a decay rate that an echo may cause.
static const double LARGEST_DECAY_SHARE = 0.2;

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
