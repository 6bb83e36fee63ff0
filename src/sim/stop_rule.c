#include "sim/stop_rule.h"

#include <math.h>

#include "core/constants.h"
#include "media/material.h"
#include "media/surroundings.h"
#include "model/coarsest.h"
#include "model/footprint.h"
#include "sim/record.h"
#include "sources/sources.h"

enum { CHECKS_PER_PULSE = 8, WINDOW_BEATS = 8, LONGEST_BEAT_PERIODS = 250 };
// How many readings there are at least in a crossing, in the time since the pulse, and in an epoch.
enum { READINGS_PER_SPAN = 4 };
// The static field's average spans this many periods of the grid's cutoff, and at most a quarter of
// the time between readings.
enum { AVERAGED_PERIODS = 7, SPACING_PER_AVERAGE = 4 };

// Where a table's spectrum is below this share of its peak, the field that it leaves is negligible.
static const double STATIC_LEVEL = 1e-5;

// A duration, as periods of the main frequency plus crossings of the domain.
typedef struct {
    double periods, crossings;
} Duration;

static const Duration LONGEST_RUN = {20000, 200};
static const Duration RING_DOWN = {300, 10}, BANDS_RING_DOWN = {70, 10};
static const Duration LONGEST_WAIT = {100, 20};
static const Duration EPOCH = {500, 10};

static int64_t steps_in(const Model *model, double time) {
    return (int64_t)fmin(ceil(time / model->grid.dt), 1e15);
}

static bool is_lossy(const Model *model, const Material *material) {
    return !material->perfect_conductor &&
           cimag(material_epsilon(material, model->excitations.main_frequency)) > 0;
}

// Only in a lossy material can the energy fade while a pulse is still on its way.
static double crossing_time(const Model *model) {
    const Grid *grid = &model->grid;
    double index = background_index(model->scenario, model->excitations.main_frequency);
    for (size_t k = 0; k < model->scenario->material_count; k++) {
        const Material *material = &model->scenario->materials[k];
        if (is_lossy(model, material)) {
            index = fmax(index, dielectric_index(material, model->excitations.main_frequency));
        }
    }
    double diagonal = 0;
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        diagonal = hypot(diagonal, grid->to[axis] - grid->from[axis]);
    }
    return diagonal * index / SPEED_OF_LIGHT;
}

static int64_t steps_of(const Model *model, Duration duration) {
    const double time = duration.periods / model->excitations.main_frequency +
                        duration.crossings * crossing_time(model);
    return round_up(steps_in(model, time), CHECK_INTERVAL);
}

static bool is_sealed(const Model *model) {
    bool sealed = true;
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        sealed &= model->grid.layer[axis][SIDE_LOW] + model->grid.layer[axis][SIDE_HIGH] == 0;
    }
    for (size_t k = 0; k < model->scenario->material_count; k++) {
        sealed &= !is_lossy(model, &model->scenario->materials[k]);
    }
    return sealed;
}

static bool needs_only_ring_down(const Model *model) {
    bool only = model->scenario->monitor_count > 0 && !model->excitations.continuous;
    for (size_t k = 0; k < model->scenario->monitor_count; k++) {
        only &= model->scenario->monitors[k].kind == MONITOR_RESONANCE;
    }
    return only;
}

// A table may hold short pulses between long pauses.
static double pulse_length(const Excitation *excitation) {
    const double duration = excitation->end - excitation->start;
    const double width = excitation->band.high - excitation->band.low;
    return excitation->waveform->kind == WAVEFORM_FILE ? fmin(duration, CHECKS_PER_PULSE / width)
                                                       : duration;
}

static void plan_sources(const Model *model, StopRule *rule) {
    double start = INFINITY, end = 0, shortest = INFINITY;
    for (size_t k = 0; k < model->scenario->source_count; k++) {
        const Excitation *excitation = &model->excitations.items[k];
        start = fmin(start, excitation->start);
        end = fmax(end, excitation->end + model->sources.items[k].lag);
        shortest = fmin(shortest, pulse_length(excitation));
    }
    rule->sources_start = steps_in(model, start);
    rule->sources_end = steps_in(model, end);
    rule->crossing = steps_in(model, crossing_time(model));
    rule->arrived = index_max(rule->sources_end, rule->origin) + rule->crossing;
    const int64_t interval = round_up(steps_in(model, shortest / CHECKS_PER_PULSE), BATCH_MULTIPLE);
    rule->pulse_interval = index_min(interval, CHECK_INTERVAL);
}

static void plan_end(const Model *model, StopRule *rule) {
    const RunLength *run = &model->scenario->run;
    const int64_t planned = (int64_t)planned_steps(run, model->grid.dt);
    rule->automatic = planned == 0;
    if (planned > 0) {
        rule->end = rule->origin + planned;
        rule->reason_at_end = run->steps > 0 ? STOP_STEPS : STOP_TIME;
        return;
    }
    rule->reason_at_end = STOP_MAX_TIME;
    if (run->max_time > 0) {
        rule->end = rule->origin + steps_in(model, run->max_time);
    } else {
        rule->end = rule->arrived + steps_of(model, rule->sealed ? RING_DOWN : LONGEST_RUN);
        rule->epoch = steps_of(model, EPOCH);
    }
    const bool finds_bands = model->bloch.points != NULL;
    const int64_t rung_down =
        rule->arrived + steps_of(model, finds_bands ? BANDS_RING_DOWN : RING_DOWN);
    if ((finds_bands || needs_only_ring_down(model)) && rung_down <= rule->end) {
        rule->end = rung_down;
        rule->reason_at_end = STOP_RING_DOWN;
    }
}

// Hz: the grid's cutoff, the lowest frequency at which a wave along an axis has two cells a
// wavelength, and does not travel.
static double grid_cutoff(const Model *model) {
    const Grid *grid = &model->grid;
    const Coarsest coarsest = coarsest_at(model, model->excitations.band.high);
    const double speed = coarsest.wavelength * model->excitations.band.high;
    return asin(fmin(speed * grid->dt / coarsest.cell, 1)) / (PI * grid->dt);
}

// Whether some tabulated waveform has DC, or frequencies near the grid's cutoff, which cannot
// leave.
static bool leaves_statics(const Model *model) {
    static const double cutoffs[] = {0, 1, 1.13, 1.31};
    const double cutoff = grid_cutoff(model);
    bool leaves = false;
    for (size_t k = 0; k < model->scenario->source_count; k++) {
        const Excitation *excitation = &model->excitations.items[k];
        for (size_t c = 0; c < COUNT_OF(cutoffs) && excitation->waveform->kind == WAVEFORM_FILE;
             c++) {
            leaves = leaves || cabs(excitation_spectrum(excitation, cutoffs[c] * cutoff)) >
                                   STATIC_LEVEL * excitation->peak;
        }
    }
    return leaves;
}

static void plan_readings(const Model *model, StopRule *rule) {
    const bool has_sums = model->problem.sum_count > 0;
    const bool averages = (has_sums || rule->automatic) && leaves_statics(model);
    if (!averages && !has_sums) {
        return;
    }
    if (averages) {
        // Where a period has many steps, a longer average keeps rounding errors from seeming waves.
        const int64_t quarter =
            index_min(steps_in(model, 0.25 / model->excitations.band.high), CHECK_INTERVAL);
        rule->averaged_steps =
            index_max(steps_in(model, AVERAGED_PERIODS / grid_cutoff(model)), quarter);
    }
    const int64_t period = steps_in(model, 1 / model->excitations.main_frequency);
    const int64_t least =
        index_max(rule->crossing / READINGS_PER_SPAN, SPACING_PER_AVERAGE * rule->averaged_steps);
    rule->least_spacing = round_up(index_max(period, least), BATCH_MULTIPLE);
    rule->most_spacing = averages ? steps_of(model, EPOCH) / READINGS_PER_SPAN : INT64_MAX;
    if (has_sums && rule->automatic && rule->decay <= DECAYED &&
        model->scenario->run.release != 1) {
        rule->awaits_sums_until = rule->arrived + steps_of(model, LONGEST_WAIT);
    }
}

static int64_t first_reading(const StopRule *rule) {
    return round_up(index_max(rule->sources_end, rule->origin + 1), BATCH_MULTIPLE);
}

static int64_t reading_spacing(const StopRule *rule, int64_t step) {
    const int64_t most =
        index_min((step - first_reading(rule)) / READINGS_PER_SPAN, rule->most_spacing);
    int64_t spacing = rule->least_spacing;
    while (2 * spacing <= most) {
        spacing *= 2;
    }
    return spacing;
}

// The run's end decides which readings are taken, but not their steps. So a run that is extended
// has the same last readings as an unbroken one.
int64_t stop_rule_next_reading(const StopRule *rule, int64_t step) {
    if (rule->least_spacing == 0) {
        return INT64_MAX;
    }
    const int64_t soonest_end = rule->automatic ? index_min(rule->arrived, rule->end) : rule->end;
    const int64_t needed = soonest_end - (KEPT_READINGS + 1) * reading_spacing(rule, soonest_end);
    const int64_t first = first_reading(rule), after = index_max(step, needed);
    const int64_t next =
        after < first ? first : first + round_up(after - first + 1, reading_spacing(rule, after));
    // Its average would overlap that of the end.
    return next < rule->end && rule->end - next < rule->averaged_steps ? INT64_MAX : next;
}

// The frequencies of the continuous sources: the lowest, the highest, and the least difference.
typedef struct {
    double lowest, highest, closest;
} WaveFrequencies;

static WaveFrequencies wave_frequencies(const Model *model) {
    WaveFrequencies waves = {INFINITY, 0, INFINITY};
    const Excitation *all = model->excitations.items;
    for (size_t k = 0; k < model->scenario->source_count; k++) {
        if (all[k].waveform->kind != WAVEFORM_CONTINUOUS) {
            continue;
        }
        waves.lowest = fmin(waves.lowest, all[k].frequency);
        waves.highest = fmax(waves.highest, all[k].frequency);
        for (size_t other = 0; other < k && waves.lowest < waves.highest; other++) {
            const double gap = fabs(all[k].frequency - all[other].frequency);
            const bool beats = all[other].waveform->kind == WAVEFORM_CONTINUOUS && gap > 0;
            waves.closest = beats ? fmin(waves.closest, gap) : waves.closest;
        }
    }
    return waves;
}

// The energy of one steady wave swings at 2ω, and three checks a quarter period apart cancel that
// exactly. Several waves beat, and need a smooth average over some beats.
static void plan_windows(const Model *model, StopRule *rule) {
    const WaveFrequencies waves = wave_frequencies(model);
    const double beat =
        fmax(fmin(waves.lowest, waves.closest), waves.lowest / LONGEST_BEAT_PERIODS);
    const int64_t beats = steps_in(model, WINDOW_BEATS / beat);
    const double quarter = 0.25 / (waves.highest * model->grid.dt);
    rule->check_spacing = (int64_t)fmax(round(quarter), 1);
    rule->check_count = isinf(waves.closest) ? 3 : index_max(beats / rule->check_spacing, 4);
    rule->ripple = fmin(cos(PI * (double)rule->check_spacing / quarter), 0);
    rule->window_multiple = model->dft_stride;
    while (rule->window_multiple % BATCH_MULTIPLE != 0) {
        rule->window_multiple += model->dft_stride;
    }
    const int64_t least = index_max(rule->crossing / 2, CHECK_INTERVAL);
    rule->window = round_up(index_max(beats, least), rule->window_multiple);
}

StopRule stop_rule_of(const Model *model, int64_t origin) {
    StopRule rule = {.continuous = model->excitations.continuous,
                     .origin = origin,
                     .decay = model->scenario->run.decay,
                     .sealed = is_sealed(model)};
    plan_sources(model, &rule);
    plan_end(model, &rule);
    if (rule.continuous) {
        plan_windows(model, &rule);
    } else {
        plan_readings(model, &rule);
    }
    return rule;
}
