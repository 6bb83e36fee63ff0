// The auxiliary 1-D FDTD grid that carries a TF/SF source's incident plane wave (Taflove and
// Hagness, Computational Electrodynamics, 3rd edition, chapter 5).
//
// It steps the launch medium, poles included, and a PML ends it. Its two fields are like Ez and Hy
// of a wave along +x, and node n of H lies halfway between nodes n and n + 1 of E. Its nodes'
// fields are the signals of the source's currents.
#pragma once

#include "sources/plane_wave.h"

// Nodes whose second differences are signals too: first, first + stride, and so on.
typedef struct {
    size_t first, stride, count;
} BendNodes;

typedef struct {
    size_t nodes; // of each field, from the wave's origin on
    // Over the grid's reference length. 0 gives the line the grid's own cells along the wave, which
    // must then travel along an axis.
    double spacing;
    BendNodes bends; // the same for both fields
} LineLayout;

typedef struct {
    uint32_t first_node[PHASE_COUNT], first_bend[PHASE_COUNT]; // signals
    double unit[PHASE_COUNT]; // the source's field, in V/m or A/m, for a signal of 1
    double speed;             // of the wave, in reference lengths a step
} LineSignals;

// How many nodes past the wave's origin a field has its node 0. The origin holds an electric node.
static inline double line_stagger(const Grid *grid, Phase phase) {
    return (phase == PHASE_H ? 0.5 : 0) - (grid->polarization == POLARIZATION_TE ? 0.5 : 0);
}

// In TE, the line's E starts at node 1.
static inline int64_t line_first_node(const Grid *grid, Phase phase) {
    return line_stagger(grid, phase) < 0;
}

// If memory runs out, the `failed` of the currents' pool is set.
LineSignals auxiliary_line_add(const SourceBuilder *builder, const PlaneWave *wave,
                               LineLayout layout);
