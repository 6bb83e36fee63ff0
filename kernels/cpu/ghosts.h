// Refreshes the ghosts of Bloch sides.
#pragma once

#include "plan/ghost_spans.h"

void cpu_refresh_ghosts(const GhostSpans *spans, const State *state, int threads);
