#include "sources/signals.h"

#include <string.h>

void signals_fill(Signals *signals, int64_t first_step, int64_t steps, Real *values) {
    double *state = signals->state;
    for (size_t k = 0; k < signals->generator_count; k++) {
        const SignalGenerator *generator = &signals->generators[k];
        const bool is_live =
            signals->live_end == 0 || (k >= signals->first_live && k < signals->live_end);
        for (int64_t row = 0; row < steps; row++) {
            Real *own = values + (size_t)row * signals->count;
            if (is_live) {
                generator->fill(generator, first_step + row, state, own);
            } else {
                memset(own, 0, generator->signal_count * sizeof *own);
            }
        }
        state += generator->state_count;
        values += generator->signal_count;
    }
}

void signals_reset(Signals *signals) {
    memset(signals->state, 0, signals->state_count * sizeof *signals->state);
}
