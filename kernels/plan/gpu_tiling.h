// Cuts the lattice into the GPU's tiles. A block of threads holds a whole window in registers, so
// the fewer values a cell needs, the larger the window and the smaller the halo's share of it.
#pragma once

#include "plan/features.h"
#include "plan/held_poles.h"

enum {
    REAL_WORDS = sizeof(Real) / 4, // registers that a value takes
    MOST_GPU_DEPTH = REAL_WORDS == 1 ? 12 : 4,
    TILE_THREADS = 256, // one block fills a multiprocessor, with 255 registers a thread
    QUAD = 4,           // neighbouring columns that one thread holds
};

// Fast kinds lie within the lattice, clear of layers, currents and probes. The general ones take
// any window.
typedef enum {
    TILE_UNIFORM_TM,
    TILE_UNIFORM_TE,
    TILE_UNIFORM,
    TILE_DIELECTRIC_TM,
    TILE_DIELECTRIC_TE,
    TILE_LOSSY_TM,
    TILE_LOSSY_TE,
    TILE_ONE_POLE_TM, // held_poles.h says which poles
    TILE_TWO_POLES_TM,
    TILE_ONE_POLE_TE,
    TILE_GENERAL,
    TILE_LAYERED_X, // general, with a CPML along x, y or both
    TILE_LAYERED_Y,
    TILE_LAYERED_XY,
    TILE_EDGE_X, // a long strip of one CPML, with a material on Ez and nothing else
    TILE_EDGE_Y,
    TILE_KIND_COUNT
} TileKind;

typedef struct {
    FeatureSet features; // what it can hold
    int lanes;           // threads across the window
    int rows;            // of quads, a thread
    bool layered[AXES_2D];
    int poles; // that each cell of a fast kind holds
} TileShape;

#ifdef __cplusplus
#define SHARED_CONSTANT constexpr
#else
#define SHARED_CONSTANT static const
#endif

enum {
    EVERY_LOSS = FEATURE_LOSS_Z | FEATURE_LOSS_XY,
    EVERY_COEFFICIENT = FEATURE_MATERIAL_Z | FEATURE_MATERIAL_XY | EVERY_LOSS,
    EVERY_POLE = FEATURE_POLES_Z | FEATURE_POLES_XY,
    EVERY_FEATURE = EVERY_COEFFICIENT | EVERY_POLE | FEATURE_VARIED | FEATURE_SPARSE,
};

// In the order of TileKind. Each takes some 210 registers a thread.
SHARED_CONSTANT TileShape TILE_SHAPES[TILE_KIND_COUNT] = {
    {FEATURE_MATERIAL_Z, 32, 17 / REAL_WORDS, {false, false}, 0},
    {FEATURE_MATERIAL_XY, 32, 17 / REAL_WORDS, {false, false}, 0},
    {EVERY_COEFFICIENT, 32, 16 / REAL_WORDS, {false, false}, 0},
    {FEATURE_VARIED | FEATURE_MATERIAL_Z, 32, 13 / REAL_WORDS, {false, false}, 0},
    {FEATURE_VARIED | FEATURE_MATERIAL_XY, 32, 10 / REAL_WORDS, {false, false}, 0},
    {FEATURE_VARIED | FEATURE_MATERIAL_Z | FEATURE_LOSS_Z, 32, 10 / REAL_WORDS, {false, false}, 0},
    {FEATURE_VARIED | FEATURE_MATERIAL_XY | FEATURE_LOSS_XY, 32, 7 / REAL_WORDS, {false, false}, 0},
    {FEATURE_VARIED | FEATURE_MATERIAL_Z | FEATURE_POLES_Z, 32, 7 / REAL_WORDS, {false, false}, 1},
    {FEATURE_VARIED | FEATURE_MATERIAL_Z | FEATURE_POLES_Z, 16, 5 / REAL_WORDS, {false, false}, 2},
    {FEATURE_VARIED | FEATURE_MATERIAL_XY | FEATURE_POLES_XY,
     16,
     4 / REAL_WORDS,
     {false, false},
     1},
    {EVERY_FEATURE, 16, 4 / REAL_WORDS, {false, false}, 0},
    {EVERY_FEATURE, 16, 4 / REAL_WORDS, {true, false}, 0},
    {EVERY_FEATURE, 16, 4 / REAL_WORDS, {false, true}, 0},
    {EVERY_FEATURE, 16, 4 / REAL_WORDS, {true, true}, 0},
    {FEATURE_VARIED | FEATURE_MATERIAL_Z, 16, 7 / REAL_WORDS, {true, false}, 0},
    {FEATURE_VARIED | FEATURE_MATERIAL_Z, 32, 7 / REAL_WORDS, {false, true}, 0},
};

typedef struct {
    TilePlan plan; // slowest tiles first
    // From its first_number on, a tile that holds poles has the number of a HeldRun for each cell
    // of its kind's largest window, for one slot after the other.
    LIST(uint32_t) run_numbers;
} GpuTiling;

// Fills an empty tiling. False if memory ran out.
bool gpu_tiling_create(GpuTiling *tiling, const Problem *problem, int depth);
void gpu_tiling_free(GpuTiling *tiling);
