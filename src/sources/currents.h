// Collects what the sources inject: weights on sites, and the signals that multiply them.
#pragma once

#include "core/list.h"
#include "core/pool.h"
#include "core/problem.h"
#include "grid/grid.h"
#include "grid/scaling.h"
#include "sources/waveform.h"

typedef struct Model Model;
typedef struct SourceInfo SourceInfo;

// Makes some signals, of a size near 1, step by step.
typedef struct Drive Drive;
struct Drive {
    // Writes signal_count values for the step that leads from time `step` dt to (step + 1) dt. In
    // it, the first phase's currents act at `step` dt, and the second's at (step + 1/2) dt.
    // Steps come in order; a drive with no state may be asked for any. State must fade within a few
    // crossings of the domain, because an edited scene replays only that much of the past.
    void (*fill)(const Drive *drive, int64_t step, Real *signals);
    const void *data; // constant, and in the model's pool
    size_t signal_count;
    size_t state_count;

    // Set by the calls below. The state is all that `fill` may change; it is 0 at step 0.
    double *state;
    size_t first_signal;
};

typedef struct {
    Site site;
    uint32_t signal;
    double weight;
} Injection;

// If memory runs out, the pool's `failed` is set, so the calls below need no checks.
typedef struct {
    const Grid *grid;
    const Scaling *scaling;
    Pool *pool;
    LIST(Injection) injections;
    LIST(Drive) drives;
    size_t signal_count;
    double *state; // of all the drives, from currents_finish on
    size_t state_count;
} Currents;

// Returns the number of the drive's first signal.
uint32_t currents_add_drive(Currents *currents, Drive drive);

// The signals of an excitation, each taken at the time at which its slots need it.
typedef enum {
    SIGNAL_H_REAL, // for the first phase: slots X and Y, or a volume's H
    SIGNAL_H_IMAGINARY,
    SIGNAL_E_REAL, // for the second: slot Z, or a volume's E
    SIGNAL_E_IMAGINARY,
    SIGNAL_KIND_COUNT
} SignalKind;

// Adds a drive with the four signals of excitation_analytic(t - delay), and returns the first.
uint32_t currents_add_excitation(Currents *currents, const Excitation *excitation, double delay);

// Adds a current density of `density` x signal: J in A/m² on an electric slot, M in V/m² on a
// magnetic one. The site wraps around periodic sides, and is dropped where no current can flow.
void currents_add(Currents *currents, Site site, double density, uint32_t signal);

// Adds the density Re(phasor x analytic signal), given what currents_add_excitation returned.
void currents_add_phasor(Currents *currents, Site site, double complex phasor, uint32_t signals);

// Merges the injections by site and signal into the problem. It rescales `scaling`'s field units
// by a power of two, so that the kernels' numbers are near 1 whatever the amplitudes.
void currents_finish(Currents *currents, Scaling *scaling, Problem *problem);
void currents_free(Currents *currents);
