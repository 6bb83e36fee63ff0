#include "cpu/poles.h"

#include "cpu/processor.h"

enum { MOST_UNROLLED_POLES = 3 };

#define FOR_EACH_LANE _Pragma("omp simd simdlen(16)") for (int c = 0; c < family.lanes; c++)
#define FOR_EACH_POLE(from, to) _Pragma("GCC unroll 3") for (size_t k = (from); k < (to); k++)

// What a loop knows of its vectors. The counts are constants in the common cases.
typedef struct {
    const Pole *poles;
    const Branch *branches;
    size_t pole_count, branch_count;
    int lanes;
    bool lone;
} Family;

// Advances one pole. `p` is NULL if the state lacks it.
SHARED_INLINE void advance_pole(Family family, Pole pole, const Real *strength, const Real *drive,
                                Real *p, Real *q) {
    if (!p) {
        FOR_EACH_LANE {
            q[c] = pole_change((Pole){pole.damping, 0, strength[c]}, 0, q[c], drive[c]);
        }
        return;
    }
    FOR_EACH_LANE {
        const Real before = p[c],
                   change = pole_change((Pole){pole.damping, pole.spring, strength[c]}, before,
                                        q[c], drive[c]);
        q[c] = change;
        p[c] = before + change;
    }
}

// Adds up one variable over some poles.
SHARED_INLINE void sum_over_poles(Family family, const Real *rows, size_t count, Real *sum) {
    FOR_EACH_LANE {
        sum[c] = rows[c];
    }
    FOR_EACH_POLE(1, count) {
        FOR_EACH_LANE {
            sum[c] += rows[k * POLE_LANES + c];
        }
    }
}

SHARED_INLINE void advance_lone(Family family, const Real *strengths, Real *q, Real *field) {
    Real drive[POLE_LANES], *p = q + family.pole_count * POLE_LANES;
    sum_over_poles(family, q, family.pole_count, drive);
    FOR_EACH_LANE {
        field[c] = drive[c] = field[c] - drive[c];
    }
    FOR_EACH_POLE(0, family.pole_count) {
        const Pole pole = family.poles[k];
        if (pole.spring == 0) {
            advance_pole(family, pole, strengths + k * POLE_LANES, drive, NULL, q + k * POLE_LANES);
        } else {
            advance_pole(family, pole, strengths + k * POLE_LANES, drive, p, q + k * POLE_LANES);
            p += POLE_LANES;
        }
    }
}

// The sites have a conductance only if it acts on the poles.
SHARED_INLINE void advance_branches(Family family, const Real *strengths, Real *q,
                                    PoleSites sites) {
    Real total[POLE_LANES], change[POLE_LANES], rest[POLE_LANES], drive[POLE_LANES];
    Real *p = q + family.pole_count * POLE_LANES;
    sum_over_poles(family, p, family.pole_count, total);
    sum_over_poles(family, q, family.pole_count, change);
    FOR_EACH_LANE {
        rest[c] = sites.field[c] - change[c];
    }
    if (sites.conductance) {
        FOR_EACH_LANE {
            rest[c] = less_pole_loss(rest[c], sites.inverse_material[c], sites.conductance[c],
                                     total[c] - change[c]);
        }
    }
    FOR_EACH_LANE {
        sites.field[c] = rest[c];
    }
    for (size_t b = 0, first = 0; b < family.branch_count; b++) {
        const size_t count =
            family.branch_count == 1 ? family.pole_count : family.branches[b].pole_count;
        const Real *inverse_share = strengths + (family.pole_count + b) * POLE_LANES;
        sum_over_poles(family, p + first * POLE_LANES, count, drive);
        FOR_EACH_LANE {
            drive[c] = rest[c] + real_fma(-inverse_share[c], drive[c], total[c]);
        }
        FOR_EACH_POLE(first, first + count) {
            advance_pole(family, family.poles[k], strengths + k * POLE_LANES, drive,
                         p + k * POLE_LANES, q + k * POLE_LANES);
        }
        first += count;
    }
}

// Some of a group's vectors, and the row that they lie in.
typedef struct {
    const PoleVector *vector, *end;
    const Real *coefficients;
    Real *state;
    int32_t state_length;
    PoleSites row;
    int64_t origin;
} Stretch;

SHARED_INLINE void advance_vectors(Family family, Stretch at) {
    for (; at.vector < at.end; at.vector++, at.state += at.state_length) {
        const Real *strengths = at.coefficients + (size_t)at.vector->coefficients * POLE_LANES;
        const int64_t i = at.vector->x - at.origin;
        if (family.lone) {
            advance_lone(family, strengths, at.state, at.row.field + i);
        } else {
            advance_branches(family, strengths, at.state, pole_sites_shifted(at.row, i));
        }
    }
}

// One branch of a few poles. Their copies stay in registers.
SHARED_INLINE void advance_unrolled(Family family, size_t count, Stretch at) {
    Pole poles[MOST_UNROLLED_POLES];
    FOR_EACH_POLE(0, count) {
        poles[k] = family.poles[k];
    }
    if (family.lone) {
        advance_vectors((Family){poles, NULL, count, 1, POLE_LANES, true}, at);
    } else {
        advance_vectors((Family){poles, NULL, count, 1, POLE_LANES, false}, at);
    }
}

SIMD_CLONES void pole_group_advance(const PoleVectors *poles, const PoleGroup *group, Real *state,
                                    const PoleSites *row, int64_t origin) {
    const Problem *problem = poles->problem;
    const Medium medium = group->medium;
    Family family = {problem->poles + medium.first_pole,
                     problem->branches + medium.first_branch,
                     medium.pole_count,
                     medium.branch_count,
                     POLE_LANES,
                     group->lone};
    const PoleVector *first = poles->vectors + group->first_vector;
    Stretch at = {
        first, first + group->count, poles->coefficients, state, group->state_length, *row, origin};
    at.row.conductance = problem->loss_acts_on_poles ? row->conductance : NULL;

    // A volume's row may end halfway through a vector, and another thread may own the next row.
    _Static_assert(PITCH_MULTIPLE_3D % (POLE_LANES / 2) == 0, "rows hold whole halves");
    if (at.end[-1].x + POLE_LANES > problem->lattice.pitch) {
        Stretch last = at;
        last.vector = --at.end;
        last.state += (size_t)(group->count - 1) * (size_t)group->state_length;
        family.lanes = POLE_LANES / 2;
        advance_vectors(family, last);
    }
    family.lanes = POLE_LANES;
    switch (medium.branch_count == 1 ? medium.pole_count : 0) {
    case 1:
        advance_unrolled(family, 1, at);
        break;
    case 2:
        advance_unrolled(family, 2, at);
        break;
    case MOST_UNROLLED_POLES:
        advance_unrolled(family, MOST_UNROLLED_POLES, at);
        break;
    default:
        advance_vectors(family, at);
    }
}
