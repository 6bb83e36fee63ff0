// The cross-section of a guide, where a mode source or a port draws its line.
#pragma once

#include "grid/flux_faces.h"

// What a mode source and a port have in common.
typedef struct {
    const Section *section;
    const double *from, *to; // m
    Direction direction;
    int64_t mode;
} GuideLine;

typedef struct {
    GuideLine line;
    Face face;     // the one nearest to the line
    double offset; // cells from the line to the face, counted along the line's direction
    // The sites of slot Z along the face. They stop at the first conductor on either side of the
    // line's middle; an end that meets none is open.
    int64_t first;
    size_t count;
    bool open[SIDE_COUNT];
} Guide;

GuideLine guide_line_of_source(const Source *source);
GuideLine guide_line_of_port(const Monitor *port);

// The media must be built.
Status guide_open(const Model *model, GuideLine line, Guide *guide, Report *report);
// Moves the face by whole cells along the line's direction.
void guide_shift(Guide *guide, int cells);

// Site k of the guide in a slot. Slot Z is taken on the side that the line's direction points to.
Site guide_site(const Guide *guide, Slot slot, int64_t k);
