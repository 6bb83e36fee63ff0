// Collects what a scene asks of the lines of a graded grid, and remembers who asked for the most.
#pragma once

#include <complex.h>

#include "geometry/geometry.h"
#include "grid/grading.h"

enum { MOST_THIN_GAPS = 64 };

typedef enum {
    FEATURE_BACKGROUND,
    FEATURE_REFINE,
    FEATURE_WAVELENGTH,
    FEATURE_SKIN,
    FEATURE_LAYER,
    FEATURE_GAP,
    FEATURE_CURVE,
    FEATURE_EDGE,
    FEATURE_ELEMENT,
    FEATURE_PIXELS
} FeatureKind;

typedef struct {
    FeatureKind kind;
    const Section *section; // of its shape, material or [refine]
    double size;            // m: a thickness, a radius or a skin depth
    double point[AXES_3D];  // a layer or a gap lies here
} Feature;

// How a material shapes the grid.
typedef struct {
    bool conductor; // it is stepped as a perfect one
    bool metal;     // a conductor, or Im ε > Re ε
    bool plasmonic; // it is stepped with Re ε < 0
    double cell;    // m: for its wavelength, or near the faces of a metal for its skin depth
    double skin_depth;
    double complex epsilon;  // at the main frequency; 0 for a conductor
    const Material *crystal; // NULL, or the material, which `epsilon` then does not describe
    double mu;
} MaterialNeeds;

typedef struct {
    const Geometry *geometry;
    const MaterialNeeds *materials; // the scenario's, and then one for walls
    bool has_plasmonic;
    double fineness; // multiplies the cells across a feature, so that `resolution` refines all
    AxisDemands axes[AXES_3D];
    // Along each axis: what asks for the smallest cell, and what for the most cells.
    Feature finest[AXES_3D], costliest[AXES_3D];
    double finest_cell[AXES_3D], most_cells[AXES_3D];
    // The first few flat gaps between metals that were too thin to be resolved.
    struct {
        Feature gap;
        Axis axis;
    } thin_gaps[MOST_THIN_GAPS];
    size_t thin_gap_count;
    double search_work; // so far; see face_search.c
    bool failed;        // memory ran out
} CellDemands;

// Weights of anchors. A sheet that loses its line is made a whole cell thick, so it comes first.
static const double DIELECTRIC_FACE = 1, METAL_FACE = 100, SHEET_EDGE = 1e6, SHEET_FACE = 1e9;
static const double ELEMENT_LINE = 1e4;
// No feature is resolved that is thinner than this share of the largest cell.
static const double THINNEST_FEATURE = 1e-3;
// Nor is a film of a metal that waves enter, or a gap beside one, below this share. Subpixel
// smoothing gives those their conductance and capacitance.
static const double THINNEST_FILM = 0.01;
// Across a gap between metals.
static const double GAP_CELLS = 4;

void demand_cells(CellDemands *demands, Axis axis, CellLimit limit, const Feature *feature);
void demand_line(CellDemands *demands, Axis axis, double at, double weight);

// In metres, with its image in a wall. One that goes on through an open side has no end.
double solid_extent(const CellDemands *demands, const Solid *solid, Axis axis);

// Such as "the 5 nm gap at (0 m, 20 nm)". NULL if memory ran out.
const char *feature_text(const Feature *feature, Axis axes, Pool *pool);
