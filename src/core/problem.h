// What a back end steps: plain data, with no units, shapes, sources or monitors left in it.
//
// Each slot holds a flux F (D or B, scaled, less the poles' polarisation), and its field is
// f = gain F. One step is, in this order:
//
//   Fx(i,j) <- keep Fx - [fz(i,j+1) - fz(i,j)]
//   Fy(i,j) <- keep Fy + [fz(i+1,j) - fz(i,j)]
//   currents, then poles, on Fx and Fy
//   Fz(i,j) <- keep Fz + [fy(i,j) - fy(i-1,j)] - [fx(i,j) - fx(i,j-1)]
//   currents, then poles, on Fz
//   taps
//
// Each [difference] passes through the Stretch of its axis. After n steps, slot Z is at time
// n dt, and slots X and Y are at (n - 1/2) dt.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "core/lattice.h"

// The two halves of a step: slots X and Y, then slot Z.
typedef enum { PHASE_VECTOR, PHASE_SCALAR, PHASE_COUNT } Phase;

// The CPML along one axis: psi <- decay psi + drive d, and then d <- d + psi. It holds the indices
// below `low` and those from `high` on; low = 0 and high = count mean none, as on a periodic axis.
// The arrays have one element per index of the axis, and are 0 outside the layers.
typedef struct {
    int64_t low, high;
    const Real *decay[PHASE_COUNT], *drive[PHASE_COUNT];
} Stretch;

// One slot of one cell within the lattice.
typedef struct {
    int32_t i, j;
    Slot slot;
} Site;

typedef struct {
    Real weight;
    uint32_t signal;
} CurrentTerm;

// F <- F + sum of weight signal. No two currents share a site.
typedef struct {
    Site site;
    uint32_t term_count;
    size_t first_term;
} Current;

// A polarisation p and its last change q: q <- q - damping q - spring p + strength u; p <- p + q.
typedef struct {
    Real damping, spring, strength;
} Pole;

// Poles that one field drives. A cell that a face crosses has several branches, in series.
typedef struct {
    uint32_t pole_count;
    Real inverse_share;
} Branch;

// The poles of a cell. With C and Q the sums of p and q over all its poles, and P the sum of p over
// one branch, a step does
//
//   F <- F - Q - (1 - keep) (C - Q)
//   u  = F + (C - inverse_share P)       for each branch, and advances its poles with that u
//
// So p runs one step ahead of F. A lone branch has inverse_share = 1, and then u = F.
typedef struct {
    uint32_t first_branch, branch_count;
    uint32_t first_pole, pole_count; // the branches' poles, one branch after another
} Medium;

// Cells of one medium, from `site` towards +x within one row. No two runs overlap. In STATE_POLES,
// p of pole k in the run's cell c is element first_state + 2 k length + c; q is `length` further.
typedef struct {
    Site site;
    int32_t length;
    uint32_t medium;
    size_t first_state;
} PoleRun;

// Running Fourier sums of one slot's field over a box, which may reach past the lattice: it then
// wraps or reads zeros. In STATE_SUMS, frequency k of the box's cell c (counted along rows) is
// element first_sum + k area + c.
typedef struct {
    Box box;
    Slot slot;
    size_t first_frequency, frequency_count; // which of a fold's twiddles it takes
    size_t first_sum;
} Transform;

typedef struct {
    Lattice lattice;
    const Real *gain[SLOT_COUNT]; // one a cell, or NULL for all 1; a perfect conductor has 0
    const Real *keep[SLOT_COUNT]; // one a cell, or NULL for all 1; loss makes it smaller
    Stretch stretch[AXIS_COUNT];

    const Current *currents;
    const CurrentTerm *terms;
    size_t current_count, term_count, signal_count;

    const PoleRun *runs;
    const Medium *media;
    const Branch *branches;
    const Pole *poles;
    size_t run_count, medium_count, branch_count, pole_count, pole_state_count;

    const Site *taps; // fields that are recorded after every step
    size_t tap_count;

    const Transform *transforms;
    size_t transform_count, frequency_count, sum_count;
} Problem;

// Everything that evolves. The layout is the same on every back end, and all of it starts at zero.
typedef enum {
    STATE_FLUX_X, // lattice arrays, in the order of Slot
    STATE_FLUX_Y,
    STATE_FLUX_Z,
    STATE_PSI_X_VECTOR, // one row per lattice row, one column per index in the x layers
    STATE_PSI_X_SCALAR,
    STATE_PSI_Y_VECTOR, // one row of `pitch` cells per index in the y layers
    STATE_PSI_Y_SCALAR,
    STATE_POLES,
    STATE_SUMS, // Phasors; all the others hold Reals
    STATE_COUNT,
    STATE_AVERAGE = STATE_COUNT, // a lattice array that exists once it is gathered, read or written
} StateArray;

// How many indices of an axis lie in its CPML.
SHARED_INLINE int64_t stretch_thickness(const Problem *problem, Axis axis) {
    const Stretch *stretch = &problem->stretch[axis];
    return stretch->low + problem->lattice.count[axis] - stretch->high;
}

SHARED_INLINE size_t state_length(const Problem *problem, StateArray array) {
    switch (array) {
    case STATE_PSI_X_VECTOR:
    case STATE_PSI_X_SCALAR:
        return (size_t)(stretch_thickness(problem, AXIS_X) * problem->lattice.count[AXIS_Y]);
    case STATE_PSI_Y_VECTOR:
    case STATE_PSI_Y_SCALAR:
        return (size_t)(stretch_thickness(problem, AXIS_Y) * problem->lattice.pitch);
    case STATE_POLES:
        return problem->pole_state_count;
    case STATE_SUMS:
        return problem->sum_count;
    default:
        return (size_t)lattice_length(&problem->lattice);
    }
}

SHARED_INLINE size_t state_element_size(StateArray array) {
    return array == STATE_SUMS ? sizeof(Phasor) : sizeof(Real);
}
