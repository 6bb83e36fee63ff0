// Spreads the steps over wall time, so that a person can follow the waves on any device.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "sim/simulation.h"

// The speed is 2 to this power times the natural pace. FULL_SPEED waits for nothing.
enum { SLOWEST_SPEED = -6, FASTEST_SPEED = 10, FULL_SPEED };

// Starts zeroed. Times are on clock_seconds.
typedef struct {
    double natural_rate;                  // steps per second
    double period;                        // steps
    bool full_speed;                      // at full speed
    double target;                        // the step that the next picture should show
    double target_time;                   // when the target was set
    double picture_seconds, step_seconds; // what they were last seen to cost

    double batch_time, meter_time;
    int64_t batch_step, meter_step;
    double measured_rate; // steps per second of wall time
} Pace;

// For a simulation that is new or has restarted.
void pace_restart(Pace *pace, const Simulation *simulation);
// Whether it is time for a picture at `step`. If the steps were quick, it first waits for that
// time.
bool pace_await_picture(Pace *pace, int64_t step);
// Sets the next picture's step.
void pace_set_target(Pace *pace, int64_t step, int speed, bool paused);
// How many steps to take before the next poll of the window.
int64_t pace_next_batch(Pace *pace, const SimulationStatus *status);
