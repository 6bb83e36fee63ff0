// The cross-section of a waveguide, where a source or a monitor draws its line or its rectangle.
//
// Its two axes are u and v. In 3-D, u lies in the x-y plane, and in 2-D, v is z. Along each, the
// nodes are counted from 0, and the sites between them from -1. E is zero on the nodes beyond.
#pragma once

#include "grid/flux_faces.h"
#include "media/media_response.h"
#include "media/subpixel.h"

typedef enum { ACROSS_U, ACROSS_V, ACROSS_AXES } Across;

// The fields of a mode, in the terms of grid/tangential.h. The H that goes with each E across the
// guide shares its places. In 2-D there are only E_V, H_V and H_ALONG.
typedef enum { E_U, E_V, E_ALONG, H_U, H_V, H_ALONG, GUIDE_FIELDS } GuideField;

// What mode sources and monitors have in common.
typedef struct {
    const Section *section;
    const double *from, *to; // m
    Direction direction;
    int64_t mode;
    ModeFamily family;
} GuideLine;

// The nodes along u or v. In 2-D they stop at the first conductor on either side of the line's
// middle.
typedef struct {
    Axis axis;
    int64_t first, count;
    bool open[SIDE_COUNT]; // the end meets no wall, nor in 2-D a conductor
    bool wraps;            // they fill a period, in 3-D
    double slant;          // the angle from the normal to the guide's own axis, towards this axis
} GuideSpan;

typedef struct {
    const Media *media;
    GuideLine line;
    FluxFace face; // the one nearest to the line, with any slot
    double offset; // from the line to the face along the line's direction, in units of guide_step
    GuideSpan across[ACROSS_AXES];
    const Mixture *mixtures[GUIDE_FIELDS]; // NULL, or see slant.h
} Guide;

typedef struct {
    int64_t at[ACROSS_AXES];
} GuidePlace;

GuideLine guide_line_of_source(const Source *source);
GuideLine guide_line_of_monitor(const Monitor *monitor);

// It leaves the slant and the mixtures to slant.h.
Status guide_open(const Media *media, GuideLine line, Guide *guide, Report *report);
// Moves the face by whole cells along the line's direction.
void guide_shift(Guide *guide, int cells);

// The distance, over L, between the sites of E on the face's two sides.
double guide_step(const Guide *guide);
// How far the middle between those lies past the face, in that unit and along the line's direction.
// It is 0 but between graded cells in TE.
double guide_skew(const Guide *guide);

// The fields that do not lie on the face are taken on the side that the line's direction points to.
Site guide_site(const Guide *guide, GuideField field, GuidePlace place);
// The width of the site's box, over L, at right angles to the guide, and up to any wall.
double guide_width(const Guide *guide, GuideField field, Across across, int64_t index);

// The site's relative ε or μ, which is INFINITY in a conductor and past a wall.
double complex guide_response(const Guide *guide, GuideField field, GuidePlace place,
                              double frequency);
// Ω L / c: the wave number of vacuum as the cells go to 0.
double guide_wave_number(const Guide *guide, double frequency);

// Whether a field lies between the nodes of u or v.
static inline bool field_is_staggered(GuideField field, Across across) {
    return field == H_ALONG || (field != E_ALONG && (int)field % AXES_3D == (int)across);
}

// An array of one field has this many elements. Those of nodes at -1 stay 0.
static inline size_t guide_size(const Guide *guide) {
    return (size_t)((guide->across[ACROSS_U].count + 1) * (guide->across[ACROSS_V].count + 1));
}

static inline GuidePlace guide_place(const Guide *guide, size_t element) {
    const int64_t row = index_max(guide->across[ACROSS_U].count, 0) + 1;
    return (GuidePlace){{(int64_t)element % row - 1, (int64_t)element / row - 1}};
}

// Of any place, through periodic sides. It is -1 if the cross-section has no such site.
int64_t guide_element(const Guide *guide, GuideField field, GuidePlace place);

static inline GuidePlace place_moved(GuidePlace place, Across across, int64_t cells) {
    place.at[across] += cells;
    return place;
}

static inline bool guide_is_slanted(const Guide *guide) {
    return guide->across[ACROSS_U].slant != 0 || guide->across[ACROSS_V].slant != 0;
}

// "line" or "rectangle", for messages.
static inline const char *guide_noun(const Guide *guide) {
    return grid_is_3d(guide->media->grid) ? "rectangle" : "line";
}
