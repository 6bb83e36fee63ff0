// What a back end steps: plain data, with no units, shapes, sources or monitors left in it.
//
// Each slot holds a field f, which is E or H, scaled. With m the site's inverse_material and g its
// conductance, a step updates H and then E by
//
//   f <- f + m (curl - g f)
//
// and after each of the two it applies that phase's currents, and then its poles and its coupled
// sites. The probes come last. With (a, b, c) each cyclic order of the axes, the curls are
//
//   for Ha:  [forward difference of Eb along c] - [forward difference of Ec along b]
//   for Ea:  [backward difference of Hc along b] - [backward difference of Hb along c]
//
// Each [difference] passes through the CPML of its axis. A 2-D lattice has Hx, Hy and Ez alone, and
// no differences along z. In 3-D, H has no poles. After n steps, E is at time n dt, and H at
// (n - 1/2) dt.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "core/bloch.h"

// The CPML along one axis: psi <- decay psi + drive d, and then d <- scale d + psi. It holds the
// indices below `low` and those from `high` on; low = 0 and high = count mean none, as on a
// periodic axis. The arrays have one element per index of the axis. Outside the layers, decay and
// drive are 0, and d <- scale d.
//
// A graded grid is a real stretch of the same coordinate. Each difference is divided by `width`,
// the distance that it spans in reference lengths, so scale and drive hold a factor of 1 / width.
typedef struct {
    int64_t low, high;
    const Real *decay[PHASE_COUNT], *drive[PHASE_COUNT], *scale[PHASE_COUNT];
    const Real *width[PHASE_COUNT]; // NULL for all 1; then scale is 1 outside the layers
} CpmlAxis;

// One slot of one cell within the lattice.
typedef struct {
    int32_t i, j, k; // k is 0 in 2-D
    Slot slot;
} Site;

typedef struct {
    Real weight;
    uint32_t signal;
} CurrentTerm;

// f <- f + sum of weight signal. No two currents share a site.
typedef struct {
    Site site;
    uint32_t term_count;
    size_t first_term;
} Current;

// One pole of a dispersive material, stepped as an auxiliary differential equation (ADE; Taflove
// and Hagness 2005, chapter 9). With p its polarisation times m, and q the last change of p:
//
//   q <- q - damping q - spring p + strength u;  p <- p + q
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
//   f <- f - Q
//   f <- f - m g (C - Q)                 if the problem's loss_acts_on_poles
//   u  = f + (C - inverse_share P)       for each branch, and advances its poles with that u
//
// So p runs one step ahead of f. A lone branch has inverse_share = 1, and then u = f.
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

// One material's part of the flux through a coupled site, held as the field u that it gives. With c
// and r as below, a step does
//
//   u <- u + drive c + exchange r - loss u
//
// and then advances the medium's poles, with u in place of f and `loss` in place of m g.
typedef struct __attribute__((aligned(16))) {
    Real drive, exchange, loss;
    uint32_t medium; // or NO_POLES
} Flux;

#define NO_POLES UINT32_MAX

typedef struct __attribute__((aligned(8))) {
    Real weight;
    uint32_t state; // the element of STATE_COUPLED that holds a flux's u
} CouplingTerm;

// An edge of the electric field at a curved or slanted face. Its field depends on the fluxes of all
// the edges that share an end with it, which are coupled sites too. A step first advances the
// fluxes of every site, by the c that the curl and the currents have added to its field. Then it
// sets f to the sum of weight u over the first terms, and adds the same sum over the others to r,
// the rate at which flux passes from one material to the other. The site has no conductance and no
// run of poles.
typedef struct {
    Site site;
    uint32_t first_state;
    uint32_t first_flux, flux_count;
    uint32_t first_term, field_terms, exchange_terms;
} CoupledSite;

// A site's elements of STATE_COUPLED: f before the curl, and r. For each flux there follow u, and p
// and q of each pole.
enum { COUPLED_FIELD, COUPLED_RATE, COUPLED_FLUXES };

// The sites are sorted by slot, then z, y and x, and their states follow each other in that order.
// In 2-D they belong to PHASE_H, and in 3-D to PHASE_E.
typedef struct {
    const CoupledSite *sites;
    const Flux *fluxes;
    const CouplingTerm *terms;
    size_t site_count, flux_count, term_count, state_count;
} Coupling;

// A stretch of the problem's dft_indices, which rise within it.
typedef struct {
    size_t first;
    int64_t count;
} IndexList;

// Running Fourier sums of one slot's field over a box, which may reach past the lattice: it then
// wraps or reads zeros. With the region's sites counted along x, then y, then z, frequency k of
// site c is element first_sum + k dft_site_count + c of STATE_SUMS.
typedef struct {
    Box box;
    Slot slot;
    size_t first_frequency, frequency_count; // which of a sample's dft_phases it takes
    size_t first_sum;
    IndexList thinned[AXES_3D]; // the only indices of the box that it takes; empty for all of them
} DftRegion;

typedef struct {
    Lattice lattice;
    const Real
        *inverse_material[SLOTS_3D];   // one a cell, or NULL for all 1; 0 in a perfect conductor
    const Real *conductance[SLOTS_3D]; // one a cell, or NULL for all 0
    CpmlAxis cpml[AXES_3D];

    const Current *currents;
    const CurrentTerm *terms;
    size_t current_count, term_count, signal_count;

    const PoleRun *runs;
    const Medium *media;
    const Branch *branches;
    const Pole *poles;
    size_t run_count, medium_count, branch_count, pole_count, pole_state_count;
    bool loss_acts_on_poles; // as in an absorber, which damps all of D

    Coupling coupling;
    BlochCopies bloch;

    const Site *probe_sites; // fields that are recorded after every step
    size_t probe_site_count;

    const DftRegion *dft_regions;
    const int32_t *dft_indices;
    size_t dft_region_count, dft_index_count, frequency_count, sum_count;
} Problem;

// Everything that evolves. The layout is the same on every back end, and all of it starts at zero.
// In 3-D a psi array holds two of psi_lattice: for the component along next_axis of its axis, then
// for the one after that.
typedef enum {
    STATE_HX, // lattice arrays, in the order of Slot
    STATE_HY,
    STATE_EZ,
    STATE_EX,
    STATE_EY,
    STATE_HZ,
    STATE_PSI_X_H, // by axis and phase
    STATE_PSI_X_E,
    STATE_PSI_Y_H,
    STATE_PSI_Y_E,
    STATE_PSI_Z_H,
    STATE_PSI_Z_E,
    STATE_POLES,
    STATE_COUPLED,
    STATE_SUMS, // Phasors; all the others hold Reals
    STATE_COUNT,
    STATE_AVERAGE = STATE_COUNT, // a lattice array that exists once it is gathered, read or written
} StateArray;

// Either all axes have a `width`, or none.
SHARED_INLINE bool problem_is_graded(const Problem *problem) {
    return problem->cpml[AXIS_X].width[PHASE_H] != NULL;
}

SHARED_INLINE bool medium_is_lone(const Problem *problem, const Medium *medium) {
    return medium->branch_count == 1 && problem->branches[medium->first_branch].inverse_share == 1;
}

// Whether anything reads p of a medium's pole k. If not, the state lacks it.
SHARED_INLINE bool pole_has_p(const Problem *problem, const Medium *medium, uint32_t k) {
    return problem->poles[medium->first_pole + k].spring != 0 || problem->loss_acts_on_poles ||
           !medium_is_lone(problem, medium);
}

// The elements of STATE_COUPLED that a flux has.
SHARED_INLINE uint32_t flux_state_count(const Problem *problem, const Flux *flux) {
    return 1 + (flux->medium == NO_POLES ? 0 : 2 * problem->media[flux->medium].pole_count);
}

// The same for a whole site.
SHARED_INLINE uint32_t coupled_state_count(const Coupling *coupling, size_t index) {
    const bool is_last = index + 1 == coupling->site_count;
    return (is_last ? (uint32_t)coupling->state_count : coupling->sites[index + 1].first_state) -
           coupling->sites[index].first_state;
}

// How many indices a region takes along an axis.
SHARED_INLINE int64_t dft_extent(const Problem *problem, const DftRegion *region, Axis axis) {
    const int64_t listed = region->thinned[axis].count;
    return axis >= lattice_axes(&problem->lattice) ? 1
           : listed > 0                            ? listed
                                                   : box_extent(&region->box, axis);
}

// The nth of them.
SHARED_INLINE int64_t dft_index(const Problem *problem, const DftRegion *region, Axis axis,
                                int64_t n) {
    const IndexList list = region->thinned[axis];
    return list.count > 0 ? problem->dft_indices[list.first + (size_t)n]
                          : region->box.from[axis] + n;
}

SHARED_INLINE size_t dft_site_count(const Problem *problem, const DftRegion *region) {
    return (size_t)(dft_extent(problem, region, AXIS_X) * dft_extent(problem, region, AXIS_Y) *
                    dft_extent(problem, region, AXIS_Z));
}

// Of all regions together.
SHARED_INLINE size_t dft_total_sites(const Problem *problem) {
    size_t sites = 0;
    for (size_t k = 0; k < problem->dft_region_count; k++) {
        sites += dft_site_count(problem, &problem->dft_regions[k]);
    }
    return sites;
}

// How many indices of an axis lie in its CPML.
SHARED_INLINE int64_t cpml_thickness(const Problem *problem, Axis axis) {
    const CpmlAxis *cpml = &problem->cpml[axis];
    return cpml->low + problem->lattice.count[axis] - cpml->high;
}

// The layout of one component of an axis's psi: a lattice whose own axis has only the indices in
// the CPML. Its rows start on multiples of 4.
SHARED_INLINE Lattice psi_lattice(const Problem *problem, Axis axis) {
    Lattice layers = problem->lattice;
    layers.count[axis] = cpml_thickness(problem, axis);
    layers.pitch = axis == AXIS_X ? round_up(layers.count[AXIS_X], 4) : layers.pitch;
    return layers;
}

SHARED_INLINE int64_t psi_length(const Problem *problem, Axis axis) {
    const Lattice layers = psi_lattice(problem, axis);
    return layers.count[axis] > 0 ? lattice_length(&layers) : 0;
}

SHARED_INLINE size_t state_length(const Problem *problem, StateArray array) {
    const Lattice *lattice = &problem->lattice;
    if (array == STATE_POLES || array == STATE_SUMS) {
        return array == STATE_POLES ? problem->pole_state_count : problem->sum_count;
    }
    if (array == STATE_COUPLED) {
        return problem->coupling.state_count;
    }
    if (array >= STATE_PSI_X_H && array < STATE_POLES) {
        const Axis axis = (Axis)((array - STATE_PSI_X_H) / PHASE_COUNT);
        return (size_t)psi_length(problem, axis) * (lattice_is_3d(lattice) ? 2 : 1);
    }
    const bool exists = array == STATE_AVERAGE || (int)array < (int)lattice_slots(lattice);
    return exists ? (size_t)lattice_length(lattice) : 0;
}

SHARED_INLINE size_t state_element_size(StateArray array) {
    return array == STATE_SUMS ? sizeof(Phasor) : sizeof(Real);
}
