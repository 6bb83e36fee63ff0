// The box about a corner of the grid, where six edges of E meet, or four in 2-D. Each edge pierces
// one of its sides. The electric energy is a sum over these boxes, and in one that a slanted face
// cuts it couples the fluxes through the sides. full_tensor.h and split_flux.h find that energy.
//
// Edge 2 a + s leaves the corner along axis a, on side s. A flux φ is D along the axis, averaged
// over the whole side. Lengths are in reference lengths.
#pragma once

#include "grid/grid.h"
#include "grid/nodes.h"
#include "grid/site.h"

enum { CORNER_EDGES = AXES_3D * SIDE_COUNT, MOST_PIECES = 2 };

// Stands for all materials without loss or poles. Their flux is held as D, and 1/ε is in the
// energy.
#define CONSTANT_MIXTURE UINT32_MAX

// The part of a box that one material fills. Its energy is φᵀ energy u / 2, with u = φ / ε.
typedef struct {
    uint32_t mixture;          // its material, or CONSTANT_MIXTURE
    float share[CORNER_EDGES]; // of each side
    float energy[CORNER_EDGES][CORNER_EDGES];
    float
        offset[CORNER_EDGES]; // times u: the voltage from the corner to where the energy's ones end
} CornerPiece;

typedef struct {
    Site site; // its slot is unused
    int piece_count;
    CornerPiece pieces[MOST_PIECES];
    float inertia[CORNER_EDGES];   // of the flux that passes between two pieces on a side
    uint32_t beyond[CORNER_EDGES]; // the mixture about the other half of each edge
} Corner;

// What the energy and its stability depend on, besides the materials.
typedef struct {
    int edges;
    double half[CORNER_EDGES], width[AXES_3D];
    double inverse_epsilon, inverse_mu; // the inverse_material of ε = 1, and the largest of H
} CornerBox;

static inline Axis edge_axis(int edge) {
    return (Axis)(edge / SIDE_COUNT);
}

// -1 for an edge that leaves downwards, and else 1.
static inline int edge_sign(int edge) {
    return edge % SIDE_COUNT == SIDE_LOW ? -1 : 1;
}

static inline int corner_edge_count(const Grid *grid) {
    return SIDE_COUNT * (int)grid_axes(grid);
}

// In TE, corner n lies half a cell past Hz of index n.
static inline Site corner_edge(const Grid *grid, Site corner, int edge) {
    corner.slot = slot_of(grid_is_3d(grid) ? PHASE_E : PHASE_H, edge_axis(edge));
    return site_moved(corner, edge_axis(edge), edge % SIDE_COUNT - grid_is_3d(grid));
}

// In metres, for a fractional index.
static inline double corner_position(const Grid *grid, Axis axis, double index) {
    return node_position(grid, axis, grid_is_3d(grid) ? index : index + 0.5);
}

static inline double corner_volume(const CornerBox *box) {
    return box->width[AXIS_X] * box->width[AXIS_Y] * box->width[AXIS_Z];
}

static inline bool corner_side_is_cut(const Corner *corner, int edge) {
    return corner->pieces[0].share[edge] > 0 && corner->pieces[1].share[edge] > 0;
}
