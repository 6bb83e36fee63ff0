// Follows lines along the axes through the box of one site, and sums how much of each solid is
// visible on them. Lengths and volumes are shares of the whole box's.
#pragma once

#include "geometry/region.h"

// In cells.
static const double NEGLIGIBLE = 1e-6;

// One solid in the box, or the background.
typedef struct {
    size_t shape, material;
    double opacity;         // its mean density over the box
    double share;           // the visible volume so far
    double seen;            // that in the current piece of a line
    double beneath, unlike; // what shows through it; the part of that of other materials
    bool blends;            // its density is a partial fill, and is not rounded to 0 or 1
    int winding;
} ShapeShare;

// One thread's working memory. It starts zeroed, but for its first member.
typedef struct {
    const Geometry *geometry;
    const Region *region;
    SiteBox site;
    LIST(ShapeShare) shares; // the background's, and then one for each solid
    Crossings crossings;     // its `failed` serves the whole scanner
    // A binary tree of which shares the line is in. Node n has the children 2 n and 2 n + 1.
    LIST(bool) inside;
    Bounds strip;               // what the current line stands for
    const Solid *smooth;        // the topmost with a smooth surface, or NULL
    BoxFacets facets;           // of the solids that have them,
    bool faceted;               // if there are any
    double met_normal[AXES_3D]; // among facets: the sum of the unit normals that lines have met,
    bool meets_bend;            // and whether those differ much
    bool blends_over_solids;    // a share that blends is not alone in the box
    bool slanted;               // a face of a dielectric is curved, or does not lie along the axes
    int most_faces;             // that one line through the box has met
} BoxScanner;

// Of one line, or integrated over many.
typedef struct {
    double in_conductors;   // the length
    double facing;          // the sum, over changes of dielectric, of |cos| between line and normal
    double normal[AXES_3D]; // the same sum of the unit normals, each turned along the line
} LineSums;

// Turns to the region of a site's box, with all shares 0. False if memory ran out.
bool scanner_start(BoxScanner *scanner, const Region *region, const SiteBox *site);
// Follows the line through a point, and adds a strip of this cross-section to the shares.
LineSums scanner_follow_line(BoxScanner *scanner, Axis along, const double point[AXES_3D],
                             double area);
void scanner_free(BoxScanner *scanner);
