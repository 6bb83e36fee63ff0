#include <math.h>

#include "core/constants.h"
#include "sim/stop_rule.h"

// The kernels' numbers are scaled so that a step adds about 1 to a field, at most.
static const double IMPOSSIBLE_ENERGY = 1e36;
static const double IMPOSSIBLE_GROWTH = 100, DRIVEN_MARGIN = 10;
// If the mean energy of an epoch is more than this share of the last one's, it will not decay in
// time.
static const double STALLED_SHARE = 0.98;
// The window before the last must be this near to steady, so that no chance agreement stops a run.
static const double EARLIER_SLACK = 100;
// An automatic window is at least this share of the run so far, so that slow changes show.
enum { ELAPSED_PER_WINDOW = 4 };

static int64_t next_multiple(int64_t step, int64_t multiple) {
    return round_up(step + 1, multiple);
}

// An automatic run's windows do not depend on `max_time`, so that a run that is extended has those
// of an unbroken one. A run of a given length stretches its last window to its end.
static DftWindow window_after(const StopRule *rule, int64_t step) {
    if (rule->automatic) {
        const int64_t length = index_max(rule->window, (step - rule->origin) / ELAPSED_PER_WINDOW);
        return (DftWindow){step, round_up(step + length, rule->window_multiple)};
    }
    const int64_t last = round_up(step + rule->window / 2 + 1, rule->window);
    const bool final = step < rule->end && rule->end - last < rule->window;
    return (DftWindow){step, final ? rule->end : last};
}

void history_open_window(const StopRule *rule, EnergyHistory *history, int64_t step) {
    history->window = window_after(rule, step);
    history->sum = 0;
}

bool history_meets_schedule(const StopRule *rule, const EnergyHistory *history) {
    DftWindow own = history->window, unbroken = window_after(rule, rule->origin);
    while (own.first != unbroken.first || own.last != unbroken.last) {
        DftWindow *behind = own.last < unbroken.last ? &own : &unbroken;
        if (behind->last >= rule->end) {
            return false;
        }
        *behind = window_after(rule, behind->last);
    }
    return !rule->automatic || own.first == history->window.first;
}

EnergyHistory history_begin(const StopRule *rule) {
    EnergyHistory history = {
        .change = 1, .earlier_change = 1, .wave_share = 1, .window = {.first = rule->origin}};
    if (rule->continuous) {
        history_open_window(rule, &history, rule->origin);
    }
    return history;
}

int64_t history_next_check(const StopRule *rule, const EnergyHistory *history, int64_t step) {
    const int64_t routine = next_multiple(step, CHECK_INTERVAL);
    if (rule->continuous) {
        const int64_t last = history->window.last;
        const int64_t left =
            index_min((last - step - 1) / rule->check_spacing, rule->check_count - 1);
        return index_min(routine, last - left * rule->check_spacing);
    }
    const int64_t close = next_multiple(index_max(step, rule->sources_start), rule->pulse_interval);
    return close <= rule->sources_end ? index_min(routine, close) : routine;
}

// The weight of the check that comes `left` checks before a window's end.
static double check_weight(const StopRule *rule, int64_t left) {
    if (rule->check_count == 3) {
        return left == 1 ? -2 * rule->ripple : 1;
    }
    return pow(sin(PI * ((double)left + 0.5) / (double)rule->check_count), 4);
}

static void close_mean(EnergyHistory *history) {
    history->earlier_mean = history->mean;
    history->mean = history->sum;
    history->sum = 0;
}

static double relative_change(double mean, double earlier) {
    return fmax(mean, earlier) > 0 ? fabs(mean - earlier) / fmax(mean, earlier) : 0;
}

// A run of a given length has short windows, so a slow build-up hardly shows from one to the next.
// Over the last fifth of the run, `earlier_mean` therefore keeps its value as a baseline. The
// change from that baseline counts, up to the present rate of change times the windows since.
static void close_short_window(const StopRule *rule, EnergyHistory *history) {
    const int64_t part = (rule->end - rule->origin) / (ELAPSED_PER_WINDOW + 1);
    const double windows =
        (double)(history->window.first - (rule->end - part)) / (double)rule->window;
    const double latest = relative_change(history->sum, history->mean),
                 baseline = history->earlier_mean;
    const double rate = fmax(latest, history->earlier_change);
    close_mean(history);
    history->earlier_change = latest;
    history->change = latest;
    if (windows > 1) {
        history->earlier_mean = baseline;
        history->change =
            fmax(latest, fmin(relative_change(history->mean, baseline), rate * windows));
    }
}

static void add_to_window(const StopRule *rule, EnergyHistory *history, int64_t step) {
    const int64_t before_end = history->window.last - step;
    const int64_t left = before_end / rule->check_spacing;
    if (before_end % rule->check_spacing == 0 && left < rule->check_count) {
        history->sum += check_weight(rule, left) * history->energy;
    }
    if (before_end != 0) {
        return;
    }
    if (rule->automatic) {
        close_mean(history);
        history->earlier_change = history->change;
        history->change = relative_change(history->mean, history->earlier_mean);
    } else {
        close_short_window(rule, history);
    }
    history->change = history->window.first >= rule->sources_end ? history->change : 1;
}

double history_wave_energy(const EnergyHistory *history) {
    return fmin(history->energy, history->wave_share * history->peak);
}

static void add_to_epoch(const StopRule *rule, EnergyHistory *history, int64_t step) {
    const int64_t since = step - round_up(rule->arrived, CHECK_INTERVAL);
    if (rule->epoch > 0 && since > 0) {
        history->sum += history_wave_energy(history);
        if (since % rule->epoch == 0) {
            close_mean(history);
        }
    }
}

// The value of history_unsettled at which an automatic run stops.
static double settled(const StopRule *rule) {
    return rule->continuous ? sqrt(rule->decay) : rule->decay;
}

static double share_arrived(const StopRule *rule, int64_t step) {
    return (double)(step - rule->origin) / (double)(rule->arrived - rule->origin);
}

void history_add(const StopRule *rule, EnergyHistory *history, int64_t step, double energy) {
    history->energy = energy;
    history->peak = fmax(history->peak, energy);
    history->driven_peak =
        step <= rule->arrived + CHECK_INTERVAL ? history->peak : history->driven_peak;
    (rule->continuous ? add_to_window : add_to_epoch)(rule, history, step);

    const double decades = log(history_unsettled(rule, history, step)) / log(settled(rule));
    const double estimate = fmin(share_arrived(rule, step), 1) * (1 + fmin(decades, 1)) / 2;
    history->progress = fmax(history->progress, estimate);
}

double history_unsettled(const StopRule *rule, const EnergyHistory *history, int64_t step) {
    if (rule->continuous) {
        return history->change;
    }
    if (step < rule->sources_end) {
        return 1;
    }
    return history->peak > 0 ? fmin(history_wave_energy(history) / history->peak, 1) : 0;
}

static StopReason automatic_stop_reason(const StopRule *rule, const EnergyHistory *history,
                                        int64_t step) {
    if (step < rule->arrived) {
        return STOP_NOT_YET;
    }
    const bool is_settled = history_unsettled(rule, history, step) <= settled(rule);
    if (rule->continuous) {
        const bool was_settled = history->earlier_change <= EARLIER_SLACK * settled(rule);
        return step == history->window.first && is_settled && was_settled ? STOP_STEADY
                                                                          : STOP_NOT_YET;
    }
    if (rule->averaged_steps > 0 ? stop_rule_next_reading(rule, step - 1) != step
                                 : step % CHECK_INTERVAL != 0) {
        return STOP_NOT_YET;
    }
    const bool has_stalled = rule->epoch > 0 && history->earlier_mean > 0 &&
                             history->mean > STALLED_SHARE * history->earlier_mean;
    if (is_settled) {
        return (double)step >= history->wait_until ? STOP_DECAY : STOP_NOT_YET;
    }
    return has_stalled ? STOP_MAX_TIME : STOP_NOT_YET;
}

StopReason history_stop_reason(const StopRule *rule, const EnergyHistory *history, int64_t step) {
    const StopReason early =
        rule->automatic ? automatic_stop_reason(rule, history, step) : STOP_NOT_YET;
    return early == STOP_NOT_YET && step >= rule->end ? rule->reason_at_end : early;
}

// Left alone, a passive scene gains no energy. Driven, it gains at most with the square of the
// time.
bool history_shows_blow_up(const StopRule *rule, const EnergyHistory *history, int64_t step,
                           double energy) {
    const double growth = rule->continuous ? DRIVEN_MARGIN * share_arrived(rule, step) : 1;
    const bool peak_known = step > rule->arrived + CHECK_INTERVAL && history->driven_peak > 0;
    return !(energy < IMPOSSIBLE_ENERGY) ||
           (peak_known && energy > IMPOSSIBLE_GROWTH * growth * growth * history->driven_peak);
}
