// What a site's value says about the field at a point nearby, across whatever faces lie between.
#pragma once

#include "media/point_weights.h"

typedef struct {
    Interpolator *interpolator; // its `near` region holds all that rays can reach
    Slot slot;
    bool on_line;
    double at[AXES_3D]; // m
    size_t shape;
    // In cells: how far along the component's axis an electric point faces a conductor, or 0.
    double to_conductor[SIDE_COUNT];
} Viewpoint;

typedef enum {
    SITE_USABLE,    // the field at the point's side of every face is factor x the site's
    SITE_PAST_JUMP, // the component jumps on the way, or the grid distorts it; `factor` is rough
    SITE_SHIELDED,  // a conductor lies on the way, at which the component has no slope
    SITE_HIDDEN,    // a conductor lies on the way, at a slant to the component
    SITE_SHORTED,   // a conductor lies on the way, at which the component vanishes
} SiteKind;

typedef struct {
    SiteKind kind;
    double factor;
    bool dispersive; // `factor` holds only at the main frequency
    bool slanted;    // a face at a slant to the component makes the site unusable
} SiteView;

// Finds on which side of any face the point counts.
Viewpoint viewpoint_at(Interpolator *interpolator, Slot slot, const double point[AXES_3D],
                       bool on_line);
// The site's indices are those nearest to the point, before they wrap around periods.
SiteView site_view(const Viewpoint *viewpoint, Site site);
