#include "viewer/pace.h"

#include <math.h>
#include <time.h>

#include "core/clock.h"
#include "core/constants.h"

// Seconds.
static const double FRAME_SECONDS = 1.0 / 60, SLOW_FRAME_SECONDS = 1.0 / 25, LONGEST_STRIDE = 0.1;
static const double BATCH_SECONDS = 0.03, METER_SECONDS = 0.5;
// When the device cannot keep up, steps get this many times as long as pictures.
static const double STEPS_PER_PICTURE_TIME = 4;

// A wave should cross the domain in about 6 s, but neither flicker nor stand still. Only where
// crossing would take over 20 s may it flicker: it is then too fine to see.
static double periods_per_second(double wavelengths) {
    return fmax(fmin(fmax(wavelengths / 6, 0.7), 3), wavelengths / 20);
}

void pace_restart(Pace *pace, const Simulation *simulation) {
    const Grid *grid = simulation_grid(simulation);
    const SimulationStatus status = simulation_status(simulation);
    const double size =
        fmax(grid->to[AXIS_X] - grid->from[AXIS_X], grid->to[AXIS_Y] - grid->from[AXIS_Y]);
    const double crossing = size / SPEED_OF_LIGHT;
    const double period = isnormal(status.period) ? status.period : crossing / 10;
    pace->period = period / grid->dt;
    pace->natural_rate = periods_per_second(crossing / period) * pace->period;
    pace->target = (double)status.step;
    pace->batch_step = pace->meter_step = status.step;
    pace->meter_time = clock_seconds();
}

static void measure(Pace *pace, int64_t step, double now) {
    if (step > pace->batch_step) {
        pace->step_seconds = (now - pace->batch_time) / (double)(step - pace->batch_step);
    }
    if (now >= pace->meter_time + METER_SECONDS) {
        pace->measured_rate = (double)(step - pace->meter_step) / (now - pace->meter_time);
        pace->meter_step = step;
        pace->meter_time = now;
    }
}

bool pace_await_picture(Pace *pace, int64_t step) {
    const double now = clock_seconds(), since = now - pace->target_time;
    measure(pace, step, now);
    if ((double)step + 1 <= pace->target) {
        return since >=
               fmax(SLOW_FRAME_SECONDS, (1 + STEPS_PER_PICTURE_TIME) * pace->picture_seconds);
    }
    if (since < FRAME_SECONDS) {
        nanosleep(&(struct timespec){.tv_nsec = (long)(1e9 * (FRAME_SECONDS - since))}, NULL);
    }
    return true;
}

void pace_set_target(Pace *pace, int64_t step, int speed, bool paused) {
    const double now = clock_seconds();
    const double rate = speed == FULL_SPEED ? INFINITY : ldexp(pace->natural_rate, speed);
    // Steps that were missed are not made up for, but a fraction of one is kept.
    const double start = fmax(fmin(pace->target, (double)step + 0.999), (double)step);
    // However fast the run, some pictures must show a pulse, or its remains would set the range.
    const double leap = fmax((double)step / 4, fmax(pace->period, 1));
    pace->target = paused
                       ? (double)step
                       : start + fmin(rate * fmin(now - pace->target_time, LONGEST_STRIDE), leap);
    pace->full_speed = speed == FULL_SPEED;
    pace->target_time = now;
}

int64_t pace_next_batch(Pace *pace, const SimulationStatus *status) {
    const double affordable = pace->step_seconds > 0 ? BATCH_SECONDS / pace->step_seconds : 1;
    // Less than a pass would waste the kernels' time blocking, which full speed asks for.
    const double least = pace->full_speed ? status->steps_per_pass : 1;
    pace->batch_step = status->step;
    pace->batch_time = clock_seconds();
    return (int64_t)fmax(fmin(pace->target - (double)status->step, fmax(affordable, least)), 0);
}
