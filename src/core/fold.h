// Maps the indices of a mirror-symmetric lattice to those of the part that is stepped.
//
// Along an axis a slot's values lie either on the indices or, if it is staggered, half a cell past
// them. Places count half cells, so the value with index i lies at place 2 i or 2 i + 1.
#pragma once

#include "core/problem.h"

// All zero for an axis with no mirror plane.
typedef struct {
    // 1 if the slots that are not staggered are even about the planes, and -1 if they are odd. The
    // staggered ones have the other parity.
    int parity;
    bool average_is_staggered; // whether the running mean of f² is mirrored as such a slot is
    int64_t low, high;         // the places of the planes; `high` is INT64_MAX if there is one
    int64_t origin, count;     // the indices that are stepped
    int64_t period;            // of the whole lattice, or 0
} FoldAxis;

typedef struct {
    FoldAxis axes[AXES_3D];
} Fold;

// The field that was asked for is `sign` times the one with this index in the stepped part. The
// sign is 0 past the part's end, and the index is then 0.
typedef struct {
    int64_t index;
    int sign;
} FoldedIndex;

typedef struct {
    Site site;
    int sign;
} FoldedSite;

SHARED_INLINE bool fold_has_planes(const Fold *fold) {
    return fold->axes[AXIS_X].parity != 0 || fold->axes[AXIS_Y].parity != 0 ||
           fold->axes[AXIS_Z].parity != 0;
}

SHARED_INLINE bool slot_is_staggered(Slot slot, Axis axis) {
    return (slot_axis(slot) == axis) == (slot_phase(slot) == PHASE_E);
}

// Along a periodic axis the index must lie within the whole lattice.
SHARED_INLINE FoldedIndex fold_index(const FoldAxis *fold, bool staggered, int64_t index) {
    FoldedIndex folded = {index, 1};
    if (fold->parity == 0) {
        return folded;
    }
    const int64_t place = 2 * index + staggered;
    if (place < fold->low || place > fold->high) {
        folded.index = (place < fold->low ? fold->low : fold->high) - staggered - index;
        folded.sign = staggered ? -fold->parity : fold->parity;
    }
    folded.index -= fold->origin;
    const FoldedIndex none = {0, 0};
    return folded.index < fold->count ? folded : none;
}

// The site stands for the field of its slot, or else for the running mean of its cell.
SHARED_INLINE FoldedSite fold_site_as(const Fold *fold, Site site, bool is_field) {
    const int64_t whole[AXES_3D] = {site.i, site.j, site.k};
    int32_t index[AXES_3D];
    int sign = 1;
    for (int axis = 0; axis < AXES_3D; axis++) {
        const FoldAxis *own = &fold->axes[axis];
        const bool staggered =
            is_field ? slot_is_staggered(site.slot, (Axis)axis) : own->average_is_staggered;
        const FoldedIndex along = fold_index(own, staggered, whole[axis]);
        index[axis] = (int32_t)along.index;
        sign *= along.sign;
    }
    const FoldedSite folded = {{index[AXIS_X], index[AXIS_Y], index[AXIS_Z], site.slot}, sign};
    return folded;
}

// For a site within the whole lattice.
SHARED_INLINE FoldedSite fold_site(const Fold *fold, Site site) {
    return fold_site_as(fold, site, true);
}
