#include "sim/dft_readings.h"

#include <math.h>
#include <string.h>

#include "sim/internal.h"
#include "sim/projection.h"
#include "sim/record.h"

// With more of the peak energy left, an echo that is still on its way could change any result.
static const double MOST_UNSETTLED = 1e-3;
// After a pulse with DC the field settles slowly: this is its wake. For a frequency in the band, an
// automatic run goes on for the first number of periods, and up to the second while more than
// AWAITED_SHARE of the result is missing.
static const double LEAST_WAKE_PERIODS = 0.5, WAKE_PERIODS = 2, AWAITED_SHARE = 0.002;

size_t readings_bytes(const Model *model) {
    return sizeof(DftReadings) +
           model->problem.frequency_count * KEPT_READINGS * sizeof(DftProjection);
}

Status readings_fetch_sums(Simulation *simulation, int64_t step, Report *report) {
    TRY(state_read_all_sums(simulation, simulation->sums, report));
    if (simulation->rule.averaged_steps > 0) {
        field_average_complete_sums(simulation, step);
    }
    return STATUS_OK;
}

static void project_sums(Simulation *simulation) {
    const Problem *problem = &simulation->model.problem;
    memset(simulation->projections, 0, problem->frequency_count * sizeof(DftProjection));
    for (size_t t = 0; t < simulation->model.monitors.first_pml_region; t++) {
        const DftRegion *region = &problem->dft_regions[t];
        const size_t cells = (size_t)box_cell_count(&problem->lattice, &region->box);
        for (size_t k = 0; k < region->frequency_count; k++) {
            const Phasor *sums = simulation->sums + region->first_sum + k * cells;
            double complex *buckets = simulation->projections[region->first_frequency + k].buckets;
            for (size_t cell = 0; cell < cells; cell++) {
                const Bucket bucket = bucket_of(region->first_sum + cell, SUM_BUCKETS);
                buckets[bucket.index] += bucket.sign * (sums[cell].re + I * sums[cell].im);
            }
        }
    }
}

// The time from a reading to the next, or to the present.
typedef struct {
    size_t reading; // the one at its start
    double steps;
    double kept; // the share of the waves' amplitude that is left after it
} ReadingInterval;

static ReadingInterval interval_from(const DftReadings *readings, size_t reading, int64_t step,
                                     double energy) {
    const double before = readings->energies[reading];
    return (ReadingInterval){reading, (double)(step - readings->steps[reading]),
                             before > 0 ? sqrt(fmin(energy / before, 1)) : 0};
}

static double squared(double complex value) {
    return creal(value * conj(value));
}

// Two estimates, of which the larger counts. Aitken's extrapolation is exact for one resonance,
// however slowly it fades. Where several beat, the next change is taken to follow the energy.
static double missing_share(const DftProjection *now, const DftProjection *read,
                            ReadingInterval late, ReadingInterval early) {
    double whole = 0, late_change = 0, early_change = 0, bend = 0;
    for (size_t k = 0; k < SUM_BUCKETS; k++) {
        const double complex middle = read[late.reading].buckets[k];
        const double complex after = now->buckets[k] - middle;
        const double complex before = middle - read[early.reading].buckets[k];
        whole += squared(now->buckets[k]);
        late_change += squared(after);
        early_change += squared(before);
        bend += squared(after / late.steps - before / early.steps);
    }
    if (late_change + early_change == 0) {
        return 0;
    }
    const double rate_squared = late_change / (late.steps * late.steps);
    const double extrapolated = rate_squared * (late.steps + early.steps) / 2 / sqrt(bend);
    const double next = late.kept * fmax(sqrt(late_change), early.kept * sqrt(early_change));
    return fmax(extrapolated, next) / sqrt(whole);
}

// The step at which the wake has passed for one of the problem's frequencies, or 0 if there is
// none.
static double wake_end(const Simulation *simulation, size_t frequency) {
    const Model *model = &simulation->model;
    const double period = 1 / (model->monitors.frequencies[frequency] * model->grid.dt);
    const StopRule *rule = &simulation->rule;
    return rule->averaged_steps > 0 ? (double)rule->sources_end + WAKE_PERIODS * period : 0;
}

// Sets `missing` from the projections of the present sums, if it can.
static bool estimate(Simulation *simulation, int64_t step) {
    const DftReadings *readings = simulation->readings;
    const EnergyHistory *history = &simulation->progress.history;
    const int64_t *steps = readings->steps;
    const size_t latest = 2 * (step - steps[0]) < steps[0] - steps[1];
    const double unsettled = history_unsettled(&simulation->rule, history, step);
    if (steps[latest + 1] == 0 || step < simulation->rule.arrived || unsettled > MOST_UNSETTLED) {
        return false;
    }
    const ReadingInterval late =
        interval_from(readings, latest, step, history_wave_energy(history));
    const ReadingInterval early =
        interval_from(readings, latest + 1, steps[latest], readings->energies[latest]);
    for (size_t k = 0; k < simulation->model.problem.frequency_count; k++) {
        const bool finished = unsettled <= DECAYED && (double)step >= wake_end(simulation, k);
        simulation->missing[k] =
            finished ? 0
                     : missing_share(&simulation->projections[k], readings->sums[k], late, early);
    }
    return true;
}

bool readings_estimate(Simulation *simulation, int64_t step) {
    if (simulation->model.excitations.continuous || simulation->readings->steps[1] == 0) {
        return false;
    }
    project_sums(simulation);
    return estimate(simulation, step);
}

static void keep_reading(Simulation *simulation) {
    enum { OLDER = KEPT_READINGS - 1 };
    DftReadings *readings = simulation->readings;
    memmove(readings->steps + 1, readings->steps, OLDER * sizeof *readings->steps);
    memmove(readings->energies + 1, readings->energies, OLDER * sizeof *readings->energies);
    readings->steps[0] = simulation->progress.step;
    readings->energies[0] = history_wave_energy(&simulation->progress.history);
    for (size_t k = 0; k < simulation->model.problem.frequency_count; k++) {
        memmove(readings->sums[k] + 1, readings->sums[k], OLDER * sizeof(DftProjection));
        readings->sums[k][0] = simulation->projections[k];
    }
}

// The step by which the wake has passed for all frequencies that the source serves.
static double awaited_step(Simulation *simulation) {
    const Model *model = &simulation->model;
    const int64_t step = simulation->progress.step;
    const bool estimated = estimate(simulation, step);
    double last = (double)step;
    for (size_t k = 0; k < model->problem.frequency_count; k++) {
        const double hertz = model->monitors.frequencies[k];
        const double least =
            LEAST_WAKE_PERIODS / (fmax(hertz, model->excitations.band.low) * model->grid.dt);
        const bool changes = !estimated || simulation->missing[k] > AWAITED_SHARE;
        const double end =
            changes ? wake_end(simulation, k) : (double)simulation->rule.sources_end + least;
        if (end > last && excitation_level(model->excitations.items, hertz) >= WEAK_LEVEL) {
            last = end;
        }
    }
    return last;
}

Status readings_take(Simulation *simulation, Report *report) {
    const int64_t step = simulation->progress.step;
    TRY(readings_fetch_sums(simulation, step, report));
    project_sums(simulation);
    keep_reading(simulation);
    if (simulation->rule.averaged_steps > 0) {
        simulation->progress.history.wait_until = awaited_step(simulation);
    }
    return STATUS_OK;
}
