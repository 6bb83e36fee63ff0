// How well a grid resolves its scene, which decides how closely the error follows the cell's
// square.
#pragma once

#include "model/model.h"

// The least regular part of a scene, in rising order.
typedef enum {
    SCENE_LAYERED,    // flat dielectrics, and transmission monitors alone
    SCENE_SMOOTH,     // E lies along every face that is curved
    SCENE_UNEVEN,     // the error depends on where faces or monitors fall between the cells
    SCENE_SINGULAR,   // a part of it is of a lower order: at corners, or without full smoothing
    SCENE_THIN_METAL, // the grid changes a metal's thickness
    SCENE_CLASSES
} SceneClass;

// Counts of cells are the least in the scene, and INFINITY if it has no such thing.
typedef struct {
    double wavelength_cells;                // at the top of the sources' band
    double radius_cells;                    // of a curved shape
    double metal_cells;                     // in the radius of a curved metal
    double thickness_cells;                 // of a shape that is at least one cell thick
    const Shape *curved_metal, *thin_metal; // those of `metal_cells` and of SCENE_THIN_METAL
    SceneClass regularity;
    bool graded;
    bool has_points; // sources or probes that are interpolated between sites
} Resolution;

Resolution resolution_of(const Model *model);
