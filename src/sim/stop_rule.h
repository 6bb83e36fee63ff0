// When a run stops. The field energy is checked at steps that the scenario fixes, so a run stops on
// the same step on every device, however it is divided among calls. With `time = auto`, a pulse
// runs until the energy has decayed, and a continuous wave until the mean energy is the same in one
// DFT window as in the last.
#pragma once

#include "model/model.h"
#include "sim/simulation.h"

// What the scenario fixes. Times are in steps.
typedef struct {
    bool continuous, automatic;
    int64_t origin;                     // where the run length counts from
    int64_t sources_start, sources_end; // the span in which sources start, stop or rise
    int64_t crossing;                   // of the domain, by a wave
    int64_t arrived;                    // when the sources' last waves have crossed the domain
    int64_t end;                        // the last step in any case
    StopReason reason_at_end;
    bool ends_for_memory;
    double decay;
    bool sealed; // nothing absorbs, and no side is open

    // Pulses.
    int64_t pulse_interval; // between energy checks while the sources are on
    int64_t epoch;          // a run gives up if the mean energy hardly falls in this time; 0: never

    // The steps between the readings of dft_readings.h start at the least, and double as time goes
    // on.
    int64_t least_spacing, most_spacing; // 0: there are none
    // A run whose energy has decayed goes on up to this step while its sums are incomplete, as in a
    // shadow. 0 if the scenario gives a large `decay`, and so asks for a short run.
    int64_t awaits_sums_until;
    // If a source can leave static fields, they are averaged (static_field.h) over this many steps
    // before each reading and before the end, and a run stops only at those. Otherwise 0.
    int64_t averaged_steps;

    // Continuous waves. A window's mean energy is a weighted sum of its last `check_count` checks.
    int64_t window, window_multiple;
    int64_t check_count, check_spacing;
    double ripple; // for one frequency: the cosine of 2ω check_spacing dt
} StopRule;

// What the energy checks have shown so far.
typedef struct {
    double energy, peak, driven_peak; // the last, the largest, and the largest up to `arrived`
    double sum, mean, earlier_mean;   // of the current epoch or window, and the two before it
    double change, earlier_change;    // of the mean over the last two windows, relative
    // Of pulses.
    double wave_share; // the energy less that of static fields, over the peak; it starts at 1
    double wait_until; // the step before which the DFT at some frequency is not yet right
    double progress;
    DftWindow window;
} EnergyHistory;

StopRule stop_rule_of(const Model *model, int64_t origin);
// The first reading after `step`, or INT64_MAX.
int64_t stop_rule_next_reading(const StopRule *rule, int64_t step);

EnergyHistory history_begin(const StopRule *rule);

// The step of the first energy check after `step`.
int64_t history_next_check(const StopRule *rule, const EnergyHistory *history, int64_t step);
void history_add(const StopRule *rule, EnergyHistory *history, int64_t step, double energy);
// Starts the window that follows `step`.
void history_open_window(const StopRule *rule, EnergyHistory *history, int64_t step);
// Whether a run that goes on from this window ends with the same one as an unbroken run.
bool history_meets_schedule(const StopRule *rule, const EnergyHistory *history);

StopReason history_stop_reason(const StopRule *rule, const EnergyHistory *history, int64_t step);
// Of a pulse: the energy, less that of static fields.
double history_wave_energy(const EnergyHistory *history);
// As Record describes it.
double history_unsettled(const StopRule *rule, const EnergyHistory *history, int64_t step);
// Whether no passive scene could hold this energy.
bool history_shows_blow_up(const StopRule *rule, const EnergyHistory *history, int64_t step,
                           double energy);

// Steps between the energy checks that only watch for decay or a blow-up. Each costs several steps.
enum { CHECK_INTERVAL = 10 * BATCH_MULTIPLE };
enum { KEPT_READINGS = 3 };
