// The ADE update of a PoleGroup. It rounds as poles_advance does.
#pragma once

#include "cell/poles.h"
#include "cpu/pole_vectors.h"
#include "cpu/simd.h"

enum { MOST_UNROLLED_POLES = 3 };

#define FOR_EACH_POLE(from, to) _Pragma("GCC unroll 3") for (size_t k = (from); k < (to); k++)

// What a loop knows of its group. The counts and flags are constants in the common cases.
typedef struct {
    const Pole *poles;
    const Branch *branches;
    size_t pole_count, branch_count;
    bool lone;
    bool halved; // only the first half of the lanes lies in the row
} Family;

// The rows of one PoleVector, from some lane on.
typedef struct {
    const Real *strengths;
    Real *q;
} PoleRows;

// Advances a pole that has no p.
SIMD_INLINE void relax_pole(Pole pole, Vector strength, Vector drive, Real *q) {
    const Vector before = vector_load(q);
    vector_store(q, before + vector_fma(strength, drive, -pole.damping * before));
}

SIMD_INLINE void advance_pole(Pole pole, Vector strength, Vector drive, Real *p, Real *q) {
    const Vector polarisation = vector_load(p), before = vector_load(q);
    const Vector change = before + vector_fma(vector_of(-pole.spring), polarisation,
                                              vector_fma(strength, drive, -pole.damping * before));
    vector_store(q, change);
    vector_store(p, polarisation + change);
}

SIMD_INLINE Vector sum_over_poles(const Real *rows, size_t count) {
    Vector sum = vector_load(rows);
    FOR_EACH_POLE(1, count) {
        sum += vector_load(rows + k * POLE_LANES);
    }
    return sum;
}

// These two return the field, less its poles' change.
SIMD_INLINE Vector advance_lone(Family family, PoleRows rows, Vector field) {
    Real *p = rows.q + family.pole_count * POLE_LANES;
    field -= sum_over_poles(rows.q, family.pole_count);
    FOR_EACH_POLE(0, family.pole_count) {
        const Pole pole = family.poles[k];
        const Vector strength = vector_load(rows.strengths + k * POLE_LANES);
        if (pole.spring == 0) {
            relax_pole(pole, strength, field, rows.q + k * POLE_LANES);
        } else {
            advance_pole(pole, strength, field, p, rows.q + k * POLE_LANES);
            p += POLE_LANES;
        }
    }
    return field;
}

// `loss` is m g, or NULL if that does not act on the poles.
SIMD_INLINE Vector advance_branches(Family family, PoleRows rows, Vector field,
                                    const Vector *loss) {
    Real *p = rows.q + family.pole_count * POLE_LANES;
    const Vector total = sum_over_poles(p, family.pole_count),
                 change = sum_over_poles(rows.q, family.pole_count);
    field -= change;
    field = loss ? vector_fma(-*loss, total - change, field) : field;
    for (size_t b = 0, first = 0; b < family.branch_count; b++) {
        const bool only = family.branch_count == 1;
        const size_t count = only ? family.pole_count : family.branches[b].pole_count;
        const Vector own = only ? total : sum_over_poles(p + first * POLE_LANES, count);
        const Vector inverse_share =
            vector_load(rows.strengths + (family.pole_count + b) * POLE_LANES);
        const Vector drive = field + vector_fma(-inverse_share, own, total);
        FOR_EACH_POLE(first, first + count) {
            advance_pole(family.poles[k], vector_load(rows.strengths + k * POLE_LANES), drive,
                         p + k * POLE_LANES, rows.q + k * POLE_LANES);
        }
        first += count;
    }
    return field;
}

// Some of a group's vectors, and the row that they lie in. It has a conductance only if that acts
// on the poles.
typedef struct {
    const PoleVector *vector, *end;
    const Real *coefficients;
    Real *state;
    int32_t state_length;
    PoleSites row;
    int64_t origin;
} PoleStretch;

SIMD_INLINE void advance_lanes(Family family, PoleRows rows, const PoleSites *row, int64_t i) {
    const Lanes half = lanes_before(POLE_LANES / 2, 0);
#define LOAD(array) (family.halved ? load_lanes((array) + i, half) : vector_load((array) + i))
    Vector field = LOAD(row->field);
    if (family.lone) {
        field = advance_lone(family, rows, field);
    } else if (row->conductance) {
        const Vector loss = LOAD(row->inverse_material) * LOAD(row->conductance);
        field = advance_branches(family, rows, field, &loss);
    } else {
        field = advance_branches(family, rows, field, NULL);
    }
#undef LOAD
    if (family.halved) {
        store_lanes(row->field + i, half, field);
    } else {
        vector_store(row->field + i, field);
    }
}

SIMD_INLINE void advance_vectors(Family family, PoleStretch at) {
    const int lanes = family.halved ? POLE_LANES / 2 : POLE_LANES;
    for (; at.vector < at.end; at.vector++, at.state += at.state_length) {
        const Real *strengths = at.coefficients + (size_t)at.vector->coefficients * POLE_LANES;
        const int64_t i = at.vector->x - at.origin;
        _Pragma("GCC unroll 2") for (int c = 0; c < lanes; c += VECTOR_CELLS) {
            advance_lanes(family, (PoleRows){strengths + c, at.state + c}, &at.row, i + c);
        }
    }
}

// One branch of a few poles. Their copies stay in registers.
SIMD_INLINE void advance_unrolled(Family family, size_t count, PoleStretch at) {
    Pole poles[MOST_UNROLLED_POLES];
    FOR_EACH_POLE(0, count) {
        poles[k] = family.poles[k];
    }
    if (family.lone) {
        advance_vectors((Family){poles, NULL, count, 1, .lone = true}, at);
    } else {
        advance_vectors((Family){poles, NULL, count, 1, .lone = false}, at);
    }
}

SIMD_TARGET static void advance_pole_group(const PoleVectors *poles, const PoleGroup *group,
                                           Real *state, const PoleSites *row, int64_t origin) {
    const Problem *problem = poles->problem;
    const Medium medium = group->medium;
    Family family = {problem->poles + medium.first_pole, problem->branches + medium.first_branch,
                     medium.pole_count, medium.branch_count, .lone = group->lone};
    const PoleVector *first = poles->vectors + group->first_vector;
    PoleStretch at = {
        first, first + group->count, poles->coefficients, NULL, group->state_length, *row, origin};
    at.state = state;
    at.row.conductance = problem->loss_acts_on_poles ? row->conductance : NULL;

    // A volume's row may end halfway through a vector, and another thread may own the next row.
    _Static_assert(PITCH_MULTIPLE_3D % (POLE_LANES / 2) == 0, "rows hold whole halves");
    const bool halved = at.end[-1].x + POLE_LANES > problem->lattice.pitch;
    at.end -= halved;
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
    if (halved) {
        at.vector = at.end++;
        at.state += (size_t)(group->count - 1) * (size_t)group->state_length;
        family.halved = true;
        advance_vectors(family, at);
    }
}
