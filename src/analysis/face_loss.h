// The power that the coupled sites of curved and slanted faces absorb.
//
// With J = curl H, a site takes Re(E J*) / 2 from the field, but passes some of that on to its
// neighbours, so only the sum over a connected face is its loss. That sum is shared out in
// proportion to |E| |J| sin δ, with δ the loss angle of the site's mean material.
#pragma once

#include "analysis/map_sites.h"

typedef struct {
    Site site;
    size_t face;    // the first edge of those that it is connected with
    double volume;  // within the map
    bool is_open;   // a source drives it, or it may have neighbours outside the map
    double density; // W/m³
} FaceEdge;

typedef struct FaceSums FaceSums;

typedef struct {
    LIST(FaceEdge) edges;
    FaceSums *sums; // by face
} FaceLoss;

// If memory runs out, the pool's `failed` is set. The list of edges needs LIST_FREE.
FaceLoss face_loss_create(const MapSites *sites, Pool *pool);
// Sets the densities. Returns the power of the faces whose sums could not be found, as when the map
// cuts them; their densities are the proportions themselves.
double face_loss_measure(const MapSites *sites, size_t bin, const FaceLoss *loss);
