#include "cpu/poles.h"

#include "cpu/processor.h"

#define ADVANCE_BY(lanes)                                                                          \
    for (; c + (lanes) <= length; c += (lanes)) {                                                  \
        poles_advance(problem, medium, pole_sites_shifted(sites, c),                               \
                      pole_state_shifted(from, c, 0), pole_state_shifted(to, c, 0), lanes);        \
    }

SIMD_CLONES void cpu_poles_advance(const Problem *problem, Medium medium, PoleSites sites,
                                   PoleState from, PoleState to, int length) {
    int c = 0;
    ADVANCE_BY(MOST_POLE_LANES)
    ADVANCE_BY(MOST_POLE_LANES / 4)
    ADVANCE_BY(1)
}
