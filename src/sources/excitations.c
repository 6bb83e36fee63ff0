#include "sources/excitations.h"

#include <math.h>

Status excitations_build(const Scenario *scenario, Pool *pool, Excitations *excitations,
                         Report *report) {
    Excitation *items = pool_allocate(pool, scenario->source_count, sizeof *items);
    if (!items) {
        return report_out_of_memory(report);
    }
    // A signal that begins before time 0 delays all of them, so that none of it is lost.
    double earliest = 0;
    for (size_t k = 0; k < scenario->source_count; k++) {
        TRY(excitation_build(&scenario->sources[k], scenario->run.release, pool, &items[k],
                             report));
        earliest = fmin(earliest, items[k].start - items[k].lead);
    }
    Excitations all = {items, scenario->source_count, .band.low = INFINITY,
                       .main_frequency = items[0].frequency};
    for (Excitation *item = items; item < items + all.count; item++) {
        item->start -= earliest;
        item->end -= earliest;
        all.band = (Band){fmin(all.band.low, item->band.low), fmax(all.band.high, item->band.high)};
        all.highest_frequency = fmax(all.highest_frequency, item->highest);
        all.continuous |= item->waveform->kind == WAVEFORM_CONTINUOUS;
        all.end = fmax(all.end, item->end);
    }
    *excitations = all;
    return STATUS_OK;
}

Status excitations_step_tables(Excitations *excitations, const Scenario *scenario, const Grid *grid,
                               Pool *pool, Report *report) {
    for (size_t k = 0; k < excitations->count; k++) {
        if (!excitation_step_table(&scenario->sources[k], grid, pool, &excitations->items[k])) {
            return report_out_of_memory(report);
        }
    }
    return STATUS_OK;
}

Status excitations_delay(Excitations *excitations, double lead, const Scenario *scenario,
                         const Grid *grid, Pool *pool, Report *report) {
    for (size_t k = 0; k < excitations->count; k++) {
        excitations->items[k].start += lead;
        excitations->items[k].end += lead;
    }
    excitations->end += lead;
    return excitations_step_tables(excitations, scenario, grid, pool, report);
}

double excitations_pulse_level(const Excitations *excitations, double frequency) {
    double level = 0;
    for (size_t k = 0; k < excitations->count; k++) {
        const Excitation *item = &excitations->items[k];
        const bool repeats = k > 0 && waveforms_alike(item[-1].waveform, item->waveform);
        if (!repeats && item->waveform->kind != WAVEFORM_CONTINUOUS) {
            level = fmax(level, excitation_level(item, frequency));
        }
    }
    return level;
}
