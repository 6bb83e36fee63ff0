#include "monitors/dft.h"

#include "core/backend.h"
#include "core/constants.h"
#include "monitors/frequencies.h"

// The negative frequency of a steady wave must alias at least this many times the wave's frequency
// away from it, where the window lets under 1e-5 of it through.
static const double STEADY_CLEARANCE = 1.5;

// Samples at the rate R confuse f with f - R, and the fields hold nothing below -highest.
int64_t dft_stride_of(const Scenario *scenario, const Excitations *excitations, double dt) {
    double monitored = excitations->band.high;
    for (size_t m = 0; m < scenario->monitor_count; m++) {
        const Monitor *monitor = &scenario->monitors[m];
        const size_t count = frequency_count(excitations, monitor);
        for (size_t k = 0; k < count; k++) {
            monitored = fmax(monitored, frequency_at(excitations, monitor, k));
        }
    }
    const double highest = excitations->highest_frequency;
    double rate = highest + fmin(monitored, highest);
    if (excitations->continuous) {
        rate = fmax(rate, (2 + STEADY_CLEARANCE) * excitations->band.high);
    }
    const int64_t stride = (int64_t)fmin(fmax(1 / (rate * dt), 1), INT32_MAX);
    return stride < DFT_STRIDE_MULTIPLE ? stride : stride - stride % DFT_STRIDE_MULTIPLE;
}

double dft_weight(DftWindow window, int64_t step) {
    if (window.last == 0) {
        return 1;
    }
    const double sine =
        sin(PI * (double)(step - window.first) / (double)(window.last - window.first));
    return sine * sine * sine * sine;
}
