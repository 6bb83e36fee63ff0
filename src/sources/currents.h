// Collects the electric and magnetic currents of all sources, as weights on sites times signals.
// Every source is a soft one: it adds to the update, and lets waves pass.
#pragma once

#include "media/media_response.h"
#include "sources/bloch_waves.h"
#include "sources/signals.h"
#include "sources/waveform.h"

// An excitation's signals: its real and imaginary part, at the time at which each phase needs it.
enum { SIGNAL_H_REAL, SIGNAL_H_IMAGINARY, SIGNAL_E_REAL, SIGNAL_E_IMAGINARY, EXCITATION_SIGNALS };

// Between Bloch sides all signals are those of excitations.
static inline size_t bloch_wave_of_signal(const BlochWaves *waves, uint32_t signal) {
    return waves->count > 1 ? signal / EXCITATION_SIGNALS : 0;
}

typedef struct {
    Site site;
    uint32_t signal;
    double weight;
} Injection;

// It starts zeroed, but for its first four members. If memory runs out, the pool's `failed` is
// set, so the calls below need no checks.
typedef struct {
    const Media *media;
    Scaling scaling; // from scaling_of
    Pool *pool;
    const BlochWaves *bloch;
    LIST(Injection) injections;
    LIST(SignalGenerator) generators;
    size_t signal_count, state_count;
} Currents;

// Returns the number of the generator's first signal.
uint32_t currents_add_generator(Currents *currents, SignalGenerator generator);
// Adds the signals of excitation_analytic(t - delay), and returns the number of the first.
uint32_t currents_add_excitation(Currents *currents, const Excitation *excitation, double delay);

// Adds to f / m at a site of the grid, in the kernels' units.
void currents_inject(Currents *currents, Injection injection);
// Adds a current density of `density` x signal: J in A/m² on an electric slot, M in V/m² on a
// magnetic one. The site wraps around periodic sides, and is dropped where no current can flow.
void currents_add(Currents *currents, Site site, double density, uint32_t signal);
// Adds the density Re(phasor x analytic signal), given what currents_add_excitation returned. It
// alone may drive Bloch sides.
void currents_add_phasor(Currents *currents, Site site, double complex phasor, uint32_t signals);

// Takes over the injections that one thread has gathered, with a pool of its own. Their order does
// not matter.
void currents_take(Currents *currents, Currents *part);

// Moves the currents into the problem, which uses them up. Their weights are divided by a power of
// two, so that the kernels' numbers are near 1 whatever the amplitudes, and `fields` gets the
// scaling that makes up for it.
void currents_finish(Currents *currents, Problem *problem, Scaling *fields, Signals *signals);
