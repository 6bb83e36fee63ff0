// The waveforms that bear gprMax's names (Warren, Giannopoulos and Giannakis, Computer Physics
// Communications 209, 163, 2016), as scaled wavelets, tables and steady waves.
#pragma once

#include "scenario/scenario.h"

// `word` counts among those of the key `waveform`, of which the first are the WaveformKinds.
WaveformKind waveform_kind_of(int word);
// Completes a source whose amplitude, frequency and phase are as they were given. If memory runs
// out, the pool's `failed` is set.
void radar_waveform_apply(int word, Source *source, Pool *pool);
