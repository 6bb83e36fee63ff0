// A problem's poles, laid out for SIMD.
//
// A vector holds the ADE variables of 16 aligned cells of a row, as far as their media are of one
// family: with the same branches, dampings and springs. Strengths and shares vary by lane, so the
// cells on a face are stepped with the bulk beside them. The other lanes have no strength and stay
// zero, which leaves their fields alone, so vectors of several families may cover the same cells.
#pragma once

#include "cell/pack.h"
#include "plan/spans.h"

enum { POLE_LANES = 16 };

typedef struct {
    int32_t x;                  // the first lane's column
    uint32_t coefficients;      // where they start, in rows of POLE_LANES
    uint16_t cells, lone_cells; // a bit for each lane in use, and for each with a lone branch
} PoleVector;

// Vectors of one family in one line, from left to right. Their states follow one another. Each has
// a row of lanes for the q of every pole, and then one for every p that is needed.
typedef struct {
    Medium medium; // any of the family
    bool lone;     // u = f in all lanes and no loss acts on the poles, so only springs need a p
    int32_t state_length; // of one vector
    int32_t count;
    size_t first_vector, first_state;
} PoleGroup;

typedef struct {
    const Problem *problem;
    const size_t *first_group; // by span_line
    const PoleGroup *groups;
    const PoleVector *vectors;
    const Real *coefficients; // of a vector: each pole's strength, then each branch's inverse_share
    size_t state_length;
} PoleVectors;

// Sets the pool's `failed` if memory ran out.
PoleVectors pole_vectors_create(const Problem *problem, Pool *pool);
// The part of a group that has lanes in from <= i < to.
PoleGroup pole_group_between(const PoleVectors *poles, PoleGroup group, int64_t from, int64_t to);
// Packs or unpacks one row of a job's box.
void pole_vectors_transfer(const PoleVectors *poles, const PackJob *job, int64_t row);

static inline size_t pole_group_length(const PoleGroup *group) {
    return (size_t)group->count * (size_t)group->state_length;
}
