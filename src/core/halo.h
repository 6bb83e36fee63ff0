// A part of a split domain is an ordinary problem over the cells that it owns and a halo around
// them. The wrong values from past the halo move in by one cell a step, so after some steps the
// parts send each other the state that their halos need.
#pragma once

#include "core/lattice.h"
#include "core/team.h"

// Solid boxes of the part's own lattice. The peer lists the same cells in the same order.
typedef struct {
    const Box *boxes;
    size_t count;
} HaloBoxes;

typedef enum { HALO_SENT, HALO_RECEIVED, HALO_WAYS } HaloWay;

typedef enum { PEER_ELSEWHERE, PEER_ON_MACHINE, PEER_IN_PROCESS } PeerPlace;

typedef struct {
    int peer;
    PeerPlace place;
    int device; // the peer's GPU
    HaloBoxes cells[HALO_WAYS];
} HaloLink;

typedef struct {
    Team *team;
    HaloLink *links;
    size_t link_count;
    // The cells that it owns, and those that are neither sent nor received. Both go on past the
    // sides that have no halo.
    Box owned, inside;
    int steps;         // the most between two exchanges; the same on all parts
    size_t sent_bytes; // in each exchange; the back end writes it
} Halo;
