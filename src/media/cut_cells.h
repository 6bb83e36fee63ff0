// The open lengths and areas of the cells that conductors cut, while conformal.h works on them.
#pragma once

#include "core/bit_set.h"
#include "core/team.h"
#include "grid/part.h"

enum { FACE_EDGES = 4 };

// A site's pec_fraction is to be changed to this.
typedef struct {
    Real *pec_fraction;
    Real value;
} FractionChange;

typedef struct {
    const Grid *grid;
    const Part *part;
    Team *team; // NULL, or it paints the grid in windows
    Real *const *pec_fraction;
    Real *const *inverse_material;
    // The limit that the smallest whole cell sets, 2 Σ 1 / width²: in 2-D on the sum of a site's
    // couplings, and in 3-D on the largest eigenvalue of its matrix.
    double whole;
    bool lends; // whether lent_area.h is used
    // Then: the faces that are cut at a slant or that have lent area, by cut_site_number; and the
    // limit, in place of `whole`, for a cube that has such a face.
    BitSet slanted;
    double slanted_limit;
    LIST(FractionChange) changes;
    bool failed; // memory ran out
} CutCells;

// Edge n of a magnetic site. In TM only 0 and 1 exist.
Site face_edge(const Grid *grid, Site face, int n);
// The axis along which that edge lies off the face's centre: below it if n is even.
Axis face_edge_offset(const Grid *grid, Axis normal, int n);

// The site of a slot that has the indices of `site`, but for some steps along an axis.
static inline Site slot_beside(Site site, Slot slot, Axis axis, int64_t steps) {
    site.slot = slot;
    return site_moved(site, axis, steps);
}

// NULL past the ends of the arrays.
Real *pec_fraction_at(const CutCells *cuts, Site site);
// Past the ends of the arrays, a 2-D site is its mirror image. In 3-D, where each cell is judged
// alone, nothing is open there.
double open_fraction(const CutCells *cuts, Site site);

static inline Real *inverse_material_at(const CutCells *cuts, Site site) {
    return &cuts->inverse_material[site.slot][part_element(cuts->part, site)];
}

// An empty set of stored sites, which holds their numbers.
BitSet cut_site_set(const CutCells *cuts, Pool *pool);
// That of the site that any site stands for, also through walls. False if none is stored.
bool cut_site_number(const CutCells *cuts, Site site, size_t *number);
Site cut_site_of(const CutCells *cuts, size_t number);
bool face_is_slanted(const CutCells *cuts, Site face);

// Visits, in parallel, the edges or the faces that lie partly in a conductor.
typedef void CutVisit(CutCells *cuts, Site site);
void visit_cut_edges(CutCells *cuts, CutVisit *visit);
void visit_cut_faces(CutCells *cuts, CutVisit *visit);
// Adds to `changes` during such a visit.
void defer_change(CutCells *cuts, FractionChange change);
