// Copies some cells of a problem into a problem of their own. All calls set the pool's `failed` if
// memory runs out.
#pragma once

#include "core/pool.h"
#include "core/problem.h"

// The source's runs and coupled sites are sorted by site_compare.
typedef struct {
    const Problem *source;
    Box cells; // solid, in the source's indices; it may go on past a periodic side
    // NULL, or the copies that the result holds. Along their axes, the cells are all of the
    // result's.
    const BlochCopies *bloch;
} Crop;

// The result's lattice must be set, to as many cells.
void crop_coefficients(const Crop *crop, Pool *pool, Problem *result);
// With all the source's media.
void crop_poles(const Crop *crop, Pool *pool, Problem *result);
// Terms from past the cells are left out.
void crop_coupling(const Crop *crop, Pool *pool, Problem *result);

typedef struct {
    Site site;     // counted from the first of the cells
    size_t source; // its number in the source
} CroppedSite;

// The coupled sites among the cells, in order.
const CroppedSite *crop_coupled_sites(const Crop *crop, size_t *count, Pool *pool);
