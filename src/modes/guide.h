// The cross-section of a 2-D waveguide, where a mode source or a port draws its line.
#pragma once

#include "grid/flux_faces.h"
#include "media/media_response.h"

// What a mode source and a port have in common.
typedef struct {
    const Section *section;
    const double *from, *to; // m
    Direction direction;
    int64_t mode;
} GuideLine;

typedef struct {
    const Media *media;
    GuideLine line;
    FluxFace face; // the one nearest to the line
    double offset; // from the line to the face along the line's direction, in units of guide_step
    // The sites of E along the face. They stop at the first conductor on either side of the line's
    // middle; an end that meets none is open.
    int64_t first;
    size_t count;
    bool open[SIDE_COUNT];
} Guide;

GuideLine guide_line_of_source(const Source *source);
GuideLine guide_line_of_port(const Monitor *port);

Status guide_open(const Media *media, GuideLine line, Guide *guide, Report *report);
// Moves the face by whole cells along the line's direction.
void guide_shift(Guide *guide, int cells);

// The distance, over L, between the sites of E on the face's two sides.
double guide_step(const Guide *guide);
// How far the middle between those lies past the face, in that unit and along the line's direction.
// It is 0 but between graded cells in TE.
double guide_skew(const Guide *guide);

// Site k of the guide in a slot. The slots that do not lie on the face are taken on the side that
// the line's direction points to.
Site guide_site(const Guide *guide, Slot slot, int64_t k);

// The slot of the H that points along the guide.
static inline Slot guide_longitudinal_slot(const Guide *guide) {
    return slot_of(PHASE_H, guide->face.normal);
}
