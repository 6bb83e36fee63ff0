// The kinds of tile on a GPU. A block of threads holds a window in registers, so the fewer values a
// cell needs, the larger the window and the smaller the halo's share of it.
#pragma once

#include "plan/features.h"

enum {
    REAL_WORDS = sizeof(Real) / 4, // registers that a value takes
    MOST_GPU_DEPTH = REAL_WORDS == 1 ? 12 : 4,
    WARP_LANES = 32,
    TILE_THREADS = 256, // one block fills a multiprocessor, with 255 registers a thread
    TILE_WARPS = TILE_THREADS / WARP_LANES,
    QUAD = 4,   // neighbouring columns that one thread holds
    SECTOR = 8, // cells in the smallest piece of memory that a GPU writes

    // The shared memory of a window, but for its poles: without currents and probes, and with them.
    WINDOW_BYTES = (4 + 12 * REAL_WORDS) << 10,
    SPARSE_WINDOW_BYTES = (32 + 12 * REAL_WORDS) << 10,
    GRADING_BYTES = 4 * REAL_WORDS << 10, // before these, on a graded grid
};

typedef enum {
    // Fast kinds lie within the lattice, clear of layers, currents and probes.
    TILE_UNIFORM_TM,
    TILE_UNIFORM_TE,
    TILE_UNIFORM,
    TILE_DIELECTRIC_TM,
    TILE_DIELECTRIC_TE,
    TILE_LOSSY_TM,
    TILE_LOSSY_TE,
    TILE_POLES_TM, // held_poles.h
    TILE_POLES_TE,
    // So do those of strips.h, which are filled with one dispersive medium. Drude poles have no p.
    TILE_STRIPS_1_TM,
    TILE_STRIPS_3_DRUDE_TM,
    TILE_STRIPS_2_TM,
    TILE_STRIPS_5_TM,
    TILE_STRIPS_1_DRUDE_TE,
    TILE_STRIPS_1_TE,
    TILE_STRIPS_3_DRUDE_TE,
    TILE_STRIPS_2_TE,
    TILE_STRIPS_3_TE,
    TILE_STRIPS_5_TE,
    // General kinds may lie anywhere.
    TILE_GENERAL,
    TILE_LAYERED_X, // with a CPML along x, y or both
    TILE_LAYERED_Y,
    TILE_LAYERED_XY,
    TILE_EDGE_X, // a long piece of one CPML, with a material on Ez and nothing else
    TILE_EDGE_Y,
    TILE_GENERAL_POLES_TM,
    TILE_GENERAL_POLES_TE,
    TILE_GENERAL_POLES, // takes any window
    TILE_KIND_COUNT,
    FIRST_STRIP_KIND = TILE_STRIPS_1_TM,
} TileKind;

typedef struct {
    FeatureSet features; // what it can hold
    int lanes;           // threads across the window
    int rows;            // of quads, a thread
    bool layered[AXES_2D];
    // Strips only.
    bool has_p;
    int poles; // the most that a site may have
} TileShape;

#ifdef __cplusplus
#define SHARED_CONSTANT constexpr
#else
#define SHARED_CONSTANT static const
#endif

enum {
    LOSSY_Z = FEATURE_MATERIAL_Z | FEATURE_LOSS_Z,
    LOSSY_XY = FEATURE_MATERIAL_XY | FEATURE_LOSS_XY,
    DISPERSIVE_Z = LOSSY_Z | FEATURE_POLES_Z,
    DISPERSIVE_XY = LOSSY_XY | FEATURE_POLES_XY,
    EVERY_LOSS = FEATURE_LOSS_Z | FEATURE_LOSS_XY,
    EVERY_COEFFICIENT = LOSSY_Z | LOSSY_XY,
    EVERY_POLE = FEATURE_POLES_Z | FEATURE_POLES_XY,
    IRREGULAR = FEATURE_VARIED | FEATURE_SPARSE,
};

// In the order of TileKind. Each takes some 200 registers a thread.
SHARED_CONSTANT TileShape TILE_SHAPES[TILE_KIND_COUNT] = {
    {FEATURE_MATERIAL_Z, 32, 17 / REAL_WORDS, {false, false}, false, 0},
    {FEATURE_MATERIAL_XY, 32, 17 / REAL_WORDS, {false, false}, false, 0},
    {EVERY_COEFFICIENT, 32, 16 / REAL_WORDS, {false, false}, false, 0},
    {FEATURE_VARIED | FEATURE_MATERIAL_Z, 32, 13 / REAL_WORDS, {false, false}, false, 0},
    {FEATURE_VARIED | FEATURE_MATERIAL_XY, 32, 10 / REAL_WORDS, {false, false}, false, 0},
    {(FeatureSet)FEATURE_VARIED | LOSSY_Z, 32, 10 / REAL_WORDS, {false, false}, false, 0},
    {(FeatureSet)FEATURE_VARIED | LOSSY_XY, 32, 7 / REAL_WORDS, {false, false}, false, 0},
    {(FeatureSet)FEATURE_VARIED | DISPERSIVE_Z, 32, 10 / REAL_WORDS, {false, false}, false, 0},
    {(FeatureSet)FEATURE_VARIED | DISPERSIVE_XY, 16, 6 / REAL_WORDS, {false, false}, false, 0},

    {FEATURE_MATERIAL_Z | FEATURE_POLES_Z, 32, MOST_GPU_DEPTH / 2, {false, false}, true, 1},
    {DISPERSIVE_Z, 32, MOST_GPU_DEPTH / 2, {false, false}, false, 3},
    {DISPERSIVE_Z, 32, MOST_GPU_DEPTH / 2, {false, false}, true, 2},
    {DISPERSIVE_Z, 32, MOST_GPU_DEPTH / 4, {false, false}, true, 5},
    {DISPERSIVE_XY, 32, MOST_GPU_DEPTH / 2, {false, false}, false, 1},
    {FEATURE_MATERIAL_XY | FEATURE_POLES_XY, 32, MOST_GPU_DEPTH / 2, {false, false}, true, 1},
    {DISPERSIVE_XY, 32, MOST_GPU_DEPTH / 4, {false, false}, false, 3},
    {DISPERSIVE_XY, 32, MOST_GPU_DEPTH / 4, {false, false}, true, 2},
    {DISPERSIVE_XY, 32, MOST_GPU_DEPTH / 4, {false, false}, true, 3},
    {DISPERSIVE_XY, 32, 2 / REAL_WORDS, {false, false}, true, 5},

    {IRREGULAR | EVERY_COEFFICIENT, 16, 4 / REAL_WORDS, {false, false}, false, 0},
    {IRREGULAR | EVERY_COEFFICIENT, 16, 4 / REAL_WORDS, {true, false}, false, 0},
    {IRREGULAR | EVERY_COEFFICIENT, 16, 4 / REAL_WORDS, {false, true}, false, 0},
    {IRREGULAR | EVERY_COEFFICIENT, 16, 4 / REAL_WORDS, {true, true}, false, 0},
    {FEATURE_VARIED | FEATURE_MATERIAL_Z, 16, 7 / REAL_WORDS, {true, false}, false, 0},
    {FEATURE_VARIED | FEATURE_MATERIAL_Z, 32, 7 / REAL_WORDS, {false, true}, false, 0},
    {IRREGULAR | DISPERSIVE_Z, 16, 4 / REAL_WORDS, {true, true}, false, 0},
    {IRREGULAR | DISPERSIVE_XY, 16, 4 / REAL_WORDS, {true, true}, false, 0},
    {IRREGULAR | DISPERSIVE_Z | DISPERSIVE_XY, 16, 4 / REAL_WORDS, {true, true}, false, 0},
};

typedef struct {
    int multiprocessors;
    int capability;      // the major compute capability
    size_t shared_bytes; // that a block may have
} GpuLimits;

// Only TILE_GENERAL_POLES lets a loss act on poles.
static inline bool kind_takes(TileKind kind, FeatureSet features, const Problem *problem) {
    const bool coupled =
        problem->loss_acts_on_poles && features & EVERY_LOSS && features & EVERY_POLE;
    return !(features & ~TILE_SHAPES[kind].features) && (!coupled || kind == TILE_GENERAL_POLES);
}
