#include <math.h>

#include "core/constants.h"
#include "sim/stop_rule.h"

// The kernels' numbers are scaled so that a step adds about 1 to a flux.
static const double IMPOSSIBLE_ENERGY = 1e36;
static const double IMPOSSIBLE_GROWTH = 100, DRIVEN_MARGIN = 10;
// An epoch that keeps more than this share of the energy shows that it will not decay in time.
static const double HOPELESS_SHARE = 0.98;
// The window before the last must be this near to steady, so that no chance agreement stops a run.
static const double EARLIER_SLACK = 100;
// An automatic window is at least this share of the run so far, so that slow changes show.
enum { ELAPSED_PER_WINDOW = 4 };

static int64_t next_multiple(int64_t step, int64_t multiple) {
    return round_up(step + 1, multiple);
}

// An automatic run's windows do not depend on `max_time`, so that a run that is extended has those
// of an unbroken one. A run of a given length stretches its last window to its end.
static Window window_after(const StopRule *rule, int64_t step) {
    if (rule->automatic) {
        const int64_t length = index_max(rule->window, (step - rule->origin) / ELAPSED_PER_WINDOW);
        return (Window){step, round_up(step + length, rule->window_multiple)};
    }
    const int64_t last = round_up(step + rule->window / 2 + 1, rule->window);
    const bool final = step < rule->end && rule->end - last < rule->window;
    return (Window){step, final ? rule->end : last};
}

void watch_open_window(const StopRule *rule, Watch *watch, int64_t step) {
    watch->window = window_after(rule, step);
    watch->sum = 0;
}

bool watch_meets_schedule(const StopRule *rule, const Watch *watch) {
    Window own = watch->window, unbroken = window_after(rule, rule->origin);
    while (own.first != unbroken.first || own.last != unbroken.last) {
        Window *behind = own.last < unbroken.last ? &own : &unbroken;
        if (behind->last >= rule->end) {
            return false;
        }
        *behind = window_after(rule, behind->last);
    }
    return !rule->automatic || own.first == watch->window.first;
}

Watch watch_begin(const StopRule *rule) {
    Watch watch = {.change = 1, .earlier_change = 1, .window = {.first = rule->origin}};
    if (rule->continuous) {
        watch_open_window(rule, &watch, rule->origin);
    }
    return watch;
}

int64_t watch_next_look(const StopRule *rule, const Watch *watch, int64_t step) {
    const int64_t routine = next_multiple(step, LOOK_INTERVAL);
    if (rule->continuous) {
        const int64_t last = watch->window.last;
        const int64_t left =
            index_min((last - step - 1) / rule->look_spacing, rule->look_count - 1);
        return index_min(routine, last - left * rule->look_spacing);
    }
    const int64_t close = next_multiple(index_max(step, rule->sources_start), rule->pulse_interval);
    return close <= rule->sources_end ? index_min(routine, close) : routine;
}

// The weight of the look that comes `left` looks before a window's end.
static double look_weight(const StopRule *rule, int64_t left) {
    if (rule->look_count == 3) {
        return left == 1 ? -2 * rule->ripple : 1;
    }
    return pow(sin(PI * ((double)left + 0.5) / (double)rule->look_count), 4);
}

static void close_mean(Watch *watch) {
    watch->earlier_mean = watch->mean;
    watch->mean = watch->sum;
    watch->sum = 0;
}

static double relative_change(double mean, double earlier) {
    return fmax(mean, earlier) > 0 ? fabs(mean - earlier) / fmax(mean, earlier) : 0;
}

// The windows of a run of a given length are short, so a slow build-up hardly shows from one to the
// next. Over the run's last part, `earlier_mean` therefore stays as it was at the start of that
// part. What has changed since then counts, as far as the present rate of change could have done
// it.
static void close_short_window(const StopRule *rule, Watch *watch) {
    const int64_t part = (rule->end - rule->origin) / (ELAPSED_PER_WINDOW + 1);
    const double windows =
        (double)(watch->window.first - (rule->end - part)) / (double)rule->window;
    const double latest = relative_change(watch->sum, watch->mean), baseline = watch->earlier_mean;
    const double rate = fmax(latest, watch->earlier_change);
    close_mean(watch);
    watch->earlier_change = latest;
    watch->change = latest;
    if (windows > 1) {
        watch->earlier_mean = baseline;
        watch->change = fmax(latest, fmin(relative_change(watch->mean, baseline), rate * windows));
    }
}

static void observe_wave(const StopRule *rule, Watch *watch, int64_t step) {
    const int64_t before_end = watch->window.last - step;
    const int64_t left = before_end / rule->look_spacing;
    if (before_end % rule->look_spacing == 0 && left < rule->look_count) {
        watch->sum += look_weight(rule, left) * watch->energy;
    }
    if (before_end != 0) {
        return;
    }
    if (rule->automatic) {
        close_mean(watch);
        watch->earlier_change = watch->change;
        watch->change = relative_change(watch->mean, watch->earlier_mean);
    } else {
        close_short_window(rule, watch);
    }
    watch->change = watch->window.first >= rule->sources_end ? watch->change : 1;
}

double watch_wave_energy(const Watch *watch) {
    return fmin(watch->energy, watch->moving_share * watch->peak);
}

static void observe_pulse(const StopRule *rule, Watch *watch, int64_t step) {
    const int64_t since = step - round_up(rule->arrived, LOOK_INTERVAL);
    if (rule->epoch > 0 && since > 0) {
        watch->sum += watch_wave_energy(watch);
        if (since % rule->epoch == 0) {
            close_mean(watch);
        }
    }
}

// The value of watch_unsettled at which an automatic run stops.
static double settled(const StopRule *rule) {
    return rule->continuous ? sqrt(rule->decay) : rule->decay;
}

static double share_arrived(const StopRule *rule, int64_t step) {
    return (double)(step - rule->origin) / (double)(rule->arrived - rule->origin);
}

void watch_observe(const StopRule *rule, Watch *watch, int64_t step, double energy) {
    watch->energy = energy;
    watch->peak = fmax(watch->peak, energy);
    watch->driven_peak = step <= rule->arrived + LOOK_INTERVAL ? watch->peak : watch->driven_peak;
    (rule->continuous ? observe_wave : observe_pulse)(rule, watch, step);

    const double decades = log(watch_unsettled(rule, watch, step)) / log(settled(rule));
    const double estimate = fmin(share_arrived(rule, step), 1) * (1 + fmin(decades, 1)) / 2;
    watch->progress = fmax(watch->progress, estimate);
}

double watch_unsettled(const StopRule *rule, const Watch *watch, int64_t step) {
    if (rule->continuous) {
        return watch->change;
    }
    if (step < rule->sources_end) {
        return 1;
    }
    return watch->peak > 0 ? fmin(watch_wave_energy(watch) / watch->peak, 1) : 0;
}

static StopReason automatic_verdict(const StopRule *rule, const Watch *watch, int64_t step) {
    if (step < rule->arrived) {
        return STOP_NOT_YET;
    }
    const bool calm = watch_unsettled(rule, watch, step) <= settled(rule);
    if (rule->continuous) {
        const bool was_calm = watch->earlier_change <= EARLIER_SLACK * settled(rule);
        return step == watch->window.first && calm && was_calm ? STOP_STEADY : STOP_NOT_YET;
    }
    if (rule->averaged_steps > 0 ? stop_rule_next_reading(rule, step - 1) != step
                                 : step % LOOK_INTERVAL != 0) {
        return STOP_NOT_YET;
    }
    const bool hopeless = rule->epoch > 0 && watch->earlier_mean > 0 &&
                          watch->mean > HOPELESS_SHARE * watch->earlier_mean;
    if (calm) {
        return (double)step >= watch->wait_until ? STOP_DECAY : STOP_NOT_YET;
    }
    return hopeless ? STOP_MAX_TIME : STOP_NOT_YET;
}

StopReason watch_verdict(const StopRule *rule, const Watch *watch, int64_t step) {
    const StopReason early = rule->automatic ? automatic_verdict(rule, watch, step) : STOP_NOT_YET;
    return early == STOP_NOT_YET && step >= rule->end ? rule->reason_at_end : early;
}

// Left alone, a passive scene gains no energy. Driven, it gains at most with the square of the
// time.
bool watch_sees_blow_up(const StopRule *rule, const Watch *watch, int64_t step, double energy) {
    const double growth = rule->continuous ? DRIVEN_MARGIN * share_arrived(rule, step) : 1;
    const bool peak_known = step > rule->arrived + LOOK_INTERVAL && watch->driven_peak > 0;
    return !(energy < IMPOSSIBLE_ENERGY) ||
           (peak_known && energy > IMPOSSIBLE_GROWTH * growth * growth * watch->driven_peak);
}
