// Which arrays the media of a scenario need, and how much memory they take.
#pragma once

#include "grid/grid.h"
#include "scenario/scenario.h"

typedef struct {
    bool inverse_material[SLOTS_3D], conductance[SLOTS_3D];
    bool conformal; // whether conductors cut cells
    bool surface;   // whether any of them has a surface impedance
} MediaNeeds;

MediaNeeds media_needs(const Scenario *scenario, const Grid *grid, double main_frequency);

// Upper estimates, in bytes, that cost no painting.
typedef struct {
    double coefficients, coupling; // what media_build allocates
    double building;               // what it needs besides, for a while
    double pole_state;             // one copy of STATE_POLES
} MediaBytes;

MediaBytes media_bytes(const Scenario *scenario, const Grid *grid, double main_frequency);

// How many cells past those that must be right a window of media_paint needs.
int64_t media_margin(const Scenario *scenario, const Grid *grid, double main_frequency);

// What a shape adds to the cells of a box of the grid, on average.
typedef struct {
    Box cells;
    double poles, corners; // per cell; the corners are those that slanted faces cut
} ShapeLoad;

// The background's is that of NO_SHAPE.
ShapeLoad media_load(const Scenario *scenario, const Grid *grid, double main_frequency,
                     size_t shape);
