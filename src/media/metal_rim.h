// Measures the conductors' surface that one magnetic site stands for, by rays across its face.
#pragma once

#include "geometry/ray.h"

// Of the next face in the plane, where it matters for the metal that both have a clear view of.
typedef enum {
    NEIGHBOUR_ALIKE,
    NEIGHBOUR_DEAD,   // it carries no field, so its metal counts for this face
    NEIGHBOUR_SLIVER, // the same, but it keeps the loss of its sharp edges
    NEIGHBOUR_WIDE,   // this face is its sliver
} Neighbour;

typedef struct {
    Site site;
    double open; // the share of its area that is stepped as open
    double mu;   // what the rim of a sheet has multiplied its μ by (sheet_cells.h), or 1
    Neighbour neighbours[AXES_3D][SIDE_COUNT];
} RimFace;

// Sums over the surface, each divided by the volume of the site's box.
typedef struct {
    double resistance; // Ω/m
    double inductance; // H/m
} RimImpedance;

// Both rays have one region, which reaches a cell past the site's box.
RimImpedance metal_rim_impedance(Ray *ray, Ray *spare, const RimFace *face);
