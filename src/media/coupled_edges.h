// Joins the corners by their edges, and decides which fluxes each edge carries. Neighbouring boxes
// share the fluxes of like materials. Where an end is no such corner, the half of the edge that is
// left has the diagonal mixture about it, in series.
#pragma once

#include "core/pool.h"
#include "media/corner_search.h"

enum { MOST_EDGE_FLUXES = SIDE_COUNT * MOST_PIECES };

#define NO_INDEX UINT32_MAX

// How an edge of a corner is stored, through walls, periods and mirror planes.
typedef struct {
    uint32_t edge; // among the coupled ones, or NO_INDEX if it has no field
    int16_t sign;
    uint8_t end; // the Side of that edge at which the corner, or its image, lies
} EdgeLink;

typedef struct {
    uint32_t corner;           // or NO_INDEX
    uint8_t edge;              // the corner's number for it
    uint8_t flux[MOST_PIECES]; // of each piece that has a share, or of the diagonal mixture
} EdgeEnd;

typedef struct {
    uint32_t mixture; // or CONSTANT_MIXTURE
    float share;
    int exchange; // the sign with which it takes the edge's rate, or 0
} EdgeFlux;

typedef struct {
    Site site;
    EdgeEnd ends[SIDE_COUNT];
    EdgeFlux fluxes[MOST_EDGE_FLUXES];
    int flux_count;
    float diagonal; // what an end that is no corner multiplies its u by
} CoupledEdge;

typedef struct {
    const Corners *corners;
    EdgeLink (*links)[CORNER_EDGES]; // by corner
    CoupledEdge *edges;              // sorted by site_compare
    size_t count;
} CoupledEdges;

// Sets the pool's `failed` if memory ran out.
CoupledEdges coupled_edges_create(const Geometry *geometry, const Part *part,
                                  const Corners *corners, Pool *pool);
