#include "sim/dft_readings.h"

#include <complex.h>
#include <math.h>
#include <string.h>

#include "core/constants.h"
#include "sim/internal.h"
#include "sim/record.h"

// With more of the peak energy left, an echo that is still on its way could change any result.
static const double MOST_UNSETTLED = 1e-3;
// After a pulse with DC the field settles slowly: this is its wake. For a frequency in the band, an
// automatic run goes on for the first number of periods, and up to the second while more than
// AWAITED_SHARE of the result is missing.
static const double LEAST_WAKE_PERIODS = 0.5, WAKE_PERIODS = 2, AWAITED_SHARE = 0.002;
// The share of an adjoint run's sums that may be missing, until it has lasted as long as the
// forward run. From then on it is MISSING_SHARE.
static const double SETTLED_SHARE = 5e-4;
// Rounding errors, as a share of the field's root mean square at its peak. Double precision takes
// the same, so that it stops at the same step.
static const double NOISE_LEVEL = 1e-5;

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

// The back end projects slices of this many sums, and takes this many slices a call. The sum over
// the slices has one fixed order.
enum { SLICE_SUMS = 1024, SLICES_A_CALL = 1 << 15 };

typedef struct {
    SumSlice slices[SLICES_A_CALL];
    size_t frequencies[SLICES_A_CALL];
    DftProjection projections[SLICES_A_CALL];
    size_t count;
} SliceQueue;

static Status project_queue(Simulation *simulation, SliceQueue *queue, Report *report) {
    Backend *backend = simulation->backend;
    TRY(backend->calls->project_sums(backend, queue->slices, queue->count, queue->projections,
                                     report));
    for (size_t n = 0; n < queue->count; n++) {
        Phasor *buckets = simulation->projections[queue->frequencies[n]].buckets;
        for (size_t k = 0; k < SUM_BUCKETS; k++) {
            buckets[k].re += queue->projections[n].buckets[k].re;
            buckets[k].im += queue->projections[n].buckets[k].im;
        }
    }
    queue->count = 0;
    return STATUS_OK;
}

static Status project_regions(Simulation *simulation, SliceQueue *queue, Report *report) {
    const Problem *problem = &simulation->model.problem;
    for (size_t t = 0; t < simulation->model.first_pml_region; t++) {
        const DftRegion *region = &problem->dft_regions[t];
        const size_t sites = dft_site_count(problem, region);
        for (size_t k = 0; k < region->frequency_count; k++) {
            for (size_t from = 0; from < sites; from += SLICE_SUMS) {
                const size_t first = region->first_sum + from;
                queue->frequencies[queue->count] = region->first_frequency + k;
                queue->slices[queue->count++] =
                    (SumSlice){first + k * sites,
                               sites - from < SLICE_SUMS ? sites - from : SLICE_SUMS, first};
                TRY(queue->count == SLICES_A_CALL ? project_queue(simulation, queue, report)
                                                  : STATUS_OK);
            }
        }
    }
    return project_queue(simulation, queue, report);
}

// Sets the simulation's `projections` to those of the sums that readings_fetch_sums would give.
static Status project_sums(Simulation *simulation, int64_t step, Report *report) {
    memset(simulation->projections, 0,
           simulation->model.problem.frequency_count * sizeof(DftProjection));
    SliceQueue *queue = malloc(sizeof *queue);
    if (!queue) {
        return report_out_of_memory(report);
    }
    queue->count = 0;
    const Status status = project_regions(simulation, queue, report);
    free(queue);
    if (simulation->rule.averaged_steps > 0) {
        field_average_complete_projections(simulation, step);
    }
    return status;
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

static double complex bucket_value(const DftProjection *projection, size_t k) {
    return projection->buckets[k].re + I * projection->buckets[k].im;
}

static double squared(double complex value) {
    return creal(value * conj(value));
}

// Two estimates, of which the larger counts. Aitken's extrapolation is exact for one resonance,
// however slowly it fades. Where several beat, the next change is taken to follow the energy.
static double missing_share(const DftProjection *now, const DftProjection *read,
                            ReadingInterval late, ReadingInterval early, double noise) {
    double whole = 0, late_change = 0, early_change = 0, bend = 0;
    for (size_t k = 0; k < SUM_BUCKETS; k++) {
        const double complex middle = bucket_value(&read[late.reading], k);
        const double complex after = bucket_value(now, k) - middle;
        const double complex before = middle - bucket_value(&read[early.reading], k);
        whole += squared(bucket_value(now, k));
        late_change += squared(after);
        early_change += squared(before);
        bend += squared(after / late.steps - before / early.steps);
    }
    if (late_change + early_change <= noise * noise) {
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

// Mirror planes are taken to spare all monitors the same share of their sites.
static double summed_sites(const Model *model, const MonitorInfo *info) {
    const DftRegion *regions = model->whole.dft_regions;
    size_t sites = 0;
    for (size_t t = info->first_region; t < model->monitors.first_pml_region &&
                                        regions[t].first_frequency == info->first_frequency;
         t++) {
        sites += dft_site_count(&model->whole, &regions[t]);
    }
    return (double)sites * (double)model->problem.sum_count /
           fmax((double)model->whole.sum_count, 1);
}

// By how much rounding errors alone may move the sums of a frequency. They leave a static field f,
// which swings each sum by 2 f / (ω dt stride).
static double rounding_noise(const Simulation *simulation, size_t frequency, double sites) {
    const Model *model = &simulation->model;
    double volume = 1; // in the energy's units
    for (Axis axis = AXIS_X; axis < grid_axes(&model->grid); axis++) {
        volume *= grid_span(&model->grid, SLOT_EZ, axis, 0, (double)model->grid.cells[axis]);
    }
    const double field = sqrt(simulation->progress.history.peak / volume);
    const double turn = 2 * PI * model->monitors.frequencies[frequency] * model->grid.dt;
    return NOISE_LEVEL * field * sqrt(sites) / fmin(turn * (double)model->dft_stride, 1);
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
    const Model *model = &simulation->model;
    for (size_t m = 0; m < model->scenario->monitor_count; m++) {
        const MonitorInfo *info = &model->monitors.items[m];
        const double sites = summed_sites(model, info);
        for (size_t n = 0, k = info->first_frequency; n < info->frequencies.count; n++, k++) {
            simulation->missing[k] =
                missing_share(&simulation->projections[k], readings->sums[k], late, early,
                              rounding_noise(simulation, k, sites));
        }
    }
    return true;
}

Status readings_estimate(Simulation *simulation, int64_t step, bool *estimated, Report *report) {
    *estimated = !simulation->model.excitations.continuous && simulation->readings->steps[1] > 0;
    TRY(*estimated ? project_sums(simulation, step, report) : STATUS_OK);
    *estimated = *estimated && estimate(simulation, step);
    return STATUS_OK;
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
    TRY(project_sums(simulation, simulation->progress.step, report));
    keep_reading(simulation);
    if (simulation->rule.averaged_steps > 0) {
        simulation->progress.history.wait_until = awaited_step(simulation);
    }
    return STATUS_OK;
}

bool readings_have_settled(Simulation *simulation) {
    const int64_t step = simulation->progress.step;
    const double share = step < simulation->model.forward_steps ? SETTLED_SHARE : MISSING_SHARE;
    bool settled = estimate(simulation, step);
    for (size_t k = 0; k < simulation->model.problem.frequency_count && settled; k++) {
        settled = simulation->missing[k] <= share;
    }
    return settled;
}

Status readings_defer_stop(Simulation *simulation, Report *report) {
    const Model *model = &simulation->model;
    const int64_t step = simulation->progress.step;
    if (step >= index_min(simulation->rule.awaits_sums_until, simulation->rule.end)) {
        return STATUS_OK;
    }
    bool estimated;
    TRY(readings_estimate(simulation, step, &estimated, report));
    bool waits = !estimated;
    for (size_t k = 0; k < model->problem.frequency_count && !waits; k++) {
        waits = simulation->missing[k] > MISSING_SHARE &&
                excitation_level(model->excitations.items, model->monitors.frequencies[k]) >=
                    WEAK_LEVEL;
    }
    if (waits) {
        simulation->progress.history.wait_until = (double)(step + 1);
    }
    return STATUS_OK;
}
