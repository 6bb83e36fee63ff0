// Follows the references of a GDSII cell, and collects the polygons that lie in a window. Cells and
// parts of arrays that lie outside it are passed over whole. Lengths are in database units.
#pragma once

#include "scenario/gds_select.h"
#include "scenario/loops.h"

typedef struct CellSummary CellSummary;

// It starts zeroed, but for its first members.
typedef struct {
    const GdsLibrary *library;
    const LayerChoice *layers;
    uint32_t cell;
    double angle;         // in degrees, by which the cell is turned
    double most_vertices; // that may be collected
    Complaint *complaint;

    Extent extent;            // holds all of the turned cell's polygons
    const char *missing_cell; // one that is referred to but not defined, or NULL
    Loops polygons;           // in either direction

    CellSummary *summaries;
    LIST(struct ChosenElement) chosen;
    PlanePoints outline, spare;
    Extent window;
    double visits, vertices;
} Flattener;

// Checks the hierarchy, and finds `extent` and `missing_cell`.
bool flattener_start(Flattener *flattener);
// Adds what a copy of the cell, moved by `shift`, has within a window.
bool flattener_add(Flattener *flattener, double complex shift, Extent window);
void flattener_free(Flattener *flattener);
