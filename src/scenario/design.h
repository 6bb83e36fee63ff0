// The pattern of a `design` shape, as in density-based topology optimisation. Its pixels' densities
// pass a conic filter, and then a tanh projection (Wang, Lazarov and Sigmund, Struct. Multidisc.
// Optim. 43, 767, 2011). Each step is smooth, and has its transpose here.
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "core/lattice.h"

// A section becomes two rectangles that follow each other: a base of its first material, and over
// it the pattern of its second.
typedef enum { DESIGN_NONE, DESIGN_BASE, DESIGN_PATTERN } DesignRole;

typedef struct {
    DesignRole role;
    int64_t count[AXES_2D];
    double pixel[AXES_2D];              // m
    bool wraps[AXES_2D];                // whether it fills a period
    double feature;                     // m: the filter's radius, or 0
    double sharpness;                   // β, or 0 for no projection
    const double *densities, *filtered; // [x][y], from 0 to 1; NULL in the base
} Design;

static inline size_t design_pixels(const Design *design) {
    return (size_t)(design->count[AXIS_X] * design->count[AXIS_Y]);
}

// The weights that design_filter applies in all.
double design_filter_work(const Design *design);
// These two give false if memory ran out.
bool design_filter(const Design *design, const double *densities, double *filtered);
bool design_filter_transpose(const Design *design, const double *by_filtered, double *by_density);

// A cell around a point, in metres from the design's centre.
typedef struct {
    double at[AXES_2D], width[AXES_2D];
    bool is_in_plane; // whether its field lies along x or y
} DesignCell;

// What a cell holds; or the derivatives of some function by that.
typedef struct {
    double fill;                    // of the second material
    double normal_squared[AXES_2D]; // of a face between the two; 0 where they are only mixed
} DesignSample;

DesignSample design_sample(const Design *design, const DesignCell *cell);
// Adds to the derivatives by the filtered densities.
void design_sample_transpose(const Design *design, const DesignCell *cell, DesignSample by_sample,
                             double *by_filtered);

// Whether the densities equal their mirror image along an axis.
bool design_is_symmetric(const Design *design, Axis axis);
// Replaces one value a pixel by the mean of it and its mirror image.
void design_symmetrize(const Design *design, Axis axis, double *values);
