// Between two neighbouring vertices, the length that a scan line spends in each flat-faced solid
// changes linearly. So one line through the middle of each such strip gives the volumes exactly,
// however the solids abut or hide each other. Smooth surfaces are sampled by even strips.
#include "geometry/scanner.h"

enum {
    MOST_STRIPS = 64,
    CROSSING_STRIPS = 8, // the least, where edges may cross between vertices
    SIDEWALL_STRIPS = 6,
    FACET_STRIPS = 8,
    FACET_ROW_STRIPS = 24,
    SMOOTH_STRIPS = 12
};

// In cells: the thickness that a plane is given.
static const double FLAT = 4e-6;

// Over the faces in a box, per volume: the integrals of n² along each axis, of 1, and of n nᵀ.
typedef struct {
    double along[AXES_3D], total, products[AXES_3D][AXES_3D];
} SurfaceSums;

// The borders of the strips along one axis, rising. Each strip has one scan line.
typedef struct {
    double at[2 * MOST_STRIPS + 1];
    int count;
} Breaks;

static void add_break(Breaks *breaks, double at) {
    int k = breaks->count++;
    for (; k > 0 && breaks->at[k - 1] > at; k--) {
        breaks->at[k] = breaks->at[k - 1];
    }
    breaks->at[k] = at;
}

// Adds the vertices between `from` and `to`. False if there are more than MOST_STRIPS.
static bool break_at_vertices(const BoxScanner *scanner, Axis axis, double from, double to,
                              Breaks *breaks) {
    const Region *region = scanner->region;
    for (int k = 0; scanner->faceted && k < scanner->facets.level_count[axis]; k++) {
        const double at = scanner->facets.levels[axis][k];
        if (at > from && at < to) {
            add_break(breaks, at);
        }
    }
    for (const Solid *solid = region->solids; solid < region->solids + region->count; solid++) {
        double at;
        for (size_t k = 0; solid->kind->vertex && solid->kind->vertex(solid, k, axis, &at); k++) {
            if (at > from && at < to) {
                add_break(breaks, at);
            }
            if (breaks->count > MOST_STRIPS) {
                return false;
            }
        }
    }
    return true;
}

static bool cuts_conductor(const BoxScanner *scanner) {
    const bool *conductor = scanner->geometry->conductor;
    return conductor[scanner->shares.items[0].material] ||
           conductor[scanner->shares.items[1].material];
}

// A single row of lines, in a plane or in 2-D, can afford more. One smooth dielectric needs no
// more.
static int facet_strips(const BoxScanner *scanner, const Bounds *part, Axis third) {
    const bool is_row = !scanner->region->varies[third] ||
                        bounds_extent(part, third) < 2 * FLAT * scanner->site.width[third];
    return is_row && (!scanner->facets.is_plane || cuts_conductor(scanner)) ? FACET_ROW_STRIPS
                                                                            : FACET_STRIPS;
}

// How many even strips an axis needs besides its vertices, for lines along another.
static int even_strips(const BoxScanner *scanner, const Bounds *part, Axis axis, Axis along) {
    const Region *region = scanner->region;
    if (scanner->faceted) {
        return scanner->facets.sampled && region->varies[axis]
                   ? facet_strips(scanner, part, third_axis(axis, along))
                   : 1;
    }
    if (scanner->smooth && scanner->smooth->kind->vertex) {
        return region->varies[AXIS_X] ? SIDEWALL_STRIPS : 1;
    }
    if (scanner->smooth) {
        return SMOOTH_STRIPS;
    }
    const bool may_cross =
        region->count > 1 || region->solids[0].may_cross_itself || along == AXIS_Z;
    return may_cross && axis != AXIS_Z && region->varies[axis] ? CROSSING_STRIPS : 1;
}

static void find_breaks(const BoxScanner *scanner, const Bounds *part, Axis axis, Axis along,
                        Breaks *breaks) {
    const double from = part->from[axis], to = part->to[axis], width = scanner->site.width[axis];
    const double margin = NEGLIGIBLE * width;
    int strips = 1;
    breaks->count = 0;
    if (to - from >= 2 * FLAT * width) {
        const bool few = break_at_vertices(scanner, axis, from + margin, to - margin, breaks);
        strips = few ? even_strips(scanner, part, axis, along) : MOST_STRIPS;
        breaks->count = few ? breaks->count : 0;
    }
    for (int k = 0; k <= strips; k++) {
        add_break(breaks, from + (to - from) * k / strips);
    }
}

// The width of the strip between two breaks, whose middle goes into `point`.
static double enter_strip(BoxScanner *scanner, Axis axis, const double ends[2],
                          double point[AXES_3D]) {
    const double metres = ends[1] - ends[0];
    const double width = metres / scanner->site.width[axis];
    point[axis] = ends[0] + metres / 2;
    scanner->strip.from[axis] = ends[0];
    scanner->strip.to[axis] = ends[1];
    return width > NEGLIGIBLE ? width : 0;
}

// Follows the lines that pass through a part of the box. Their volumes count `weight` times.
static LineSums scan_part(BoxScanner *scanner, const Bounds *part, Axis along, double weight) {
    const Axis b = next_axis(along), c = next_axis(b);
    Breaks rows, columns;
    find_breaks(scanner, part, b, along, &rows);
    find_breaks(scanner, part, c, along, &columns);
    LineSums total = {0};
    double point[AXES_3D] = {0};
    for (int m = 0; m + 1 < rows.count; m++) {
        const double width = enter_strip(scanner, b, &rows.at[m], point);
        for (int n = 0; n + 1 < columns.count; n++) {
            const double area = width * enter_strip(scanner, c, &columns.at[n], point);
            if (area > 0) {
                const LineSums line = scanner_follow_line(scanner, along, point, weight * area);
                total.in_conductors += area * line.in_conductors;
                total.facing += area * line.facing;
                for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
                    total.normal[axis] += area * line.normal[axis];
                }
            }
        }
    }
    return total;
}

// Lines along x or y measure flat faces exactly.
static double weight_of(const BoxScanner *scanner, Axis along) {
    const BoxFacets *facets = &scanner->facets;
    if (scanner->faceted) {
        const bool is_known = facets->sampled && facets->area > 0 && scanner->region->count == 1;
        return is_known ? facets->facing[along] / facets->area + LEAST_LINE_WEIGHT
                        : scanner->region->varies[along] + LEAST_LINE_WEIGHT;
    }
    if (!scanner->smooth) {
        return along != AXIS_Z;
    }
    double normal[AXES_3D] = {0};
    scanner->smooth->kind->normal(scanner->smooth, &scanner->site, normal);
    return line_weight(normal, along);
}

// The normal of a partly filled solid is the gradient of its density. An even density has none,
// and is averaged like a face that the field lies along.
static void add_density_gradient(const BoxScanner *scanner, const Solid *solid, double opacity,
                                 SurfaceSums *sums) {
    const Bounds *box = &scanner->region->box;
    const double *width = scanner->site.width;
    double slope[AXES_2D];
    for (Axis axis = AXIS_X; axis < AXES_2D; axis++) {
        Bounds low = *box, high = *box;
        bounds_move(&low, axis, -width[axis] / 2);
        bounds_move(&high, axis, width[axis] / 2);
        slope[axis] =
            (solid->kind->mean_density(solid, &high) - solid->kind->mean_density(solid, &low)) /
            width[axis];
    }
    const double length = hypot(slope[AXIS_X], slope[AXIS_Y]);
    const double even = fmin(opacity, 1 - opacity) / fmax(width[AXIS_X], width[AXIS_Y]);
    const double height = (bounds_clamp(box, AXIS_Z, solid->bounds.to[AXIS_Z]) -
                           bounds_clamp(box, AXIS_Z, solid->bounds.from[AXIS_Z])) /
                          width[AXIS_Z];
    for (Axis axis = AXIS_X; axis < AXES_2D && length > 0; axis++) {
        sums->along[axis] += height * slope[axis] * slope[axis] / length;
    }
    sums->total += height * fmax(length, even);
}

// Counting even strips measures a face's direction coarsely. That of a nearly flat one is known.
static void use_met_normal(const BoxScanner *scanner, SurfaceSums *sums) {
    const double *normal = scanner->met_normal, squared = vector_dot(normal, normal);
    for (Axis a = AXIS_X; a < AXES_3D && squared > 0; a++) {
        for (Axis b = AXIS_X; b < AXES_3D; b++) {
            sums->products[a][b] = sums->total * normal[a] * normal[b] / squared;
        }
        sums->along[a] = sums->products[a][a];
    }
}

static SurfaceSums scan_faces(BoxScanner *scanner) {
    const Region *region = scanner->region;
    SurfaceSums sums = {0};
    for (Axis axis = AXIS_X; axis < (region->varies[AXIS_Z] ? AXES_3D : AXES_2D); axis++) {
        const LineSums lines = scan_part(scanner, &region->box, axis, weight_of(scanner, axis));
        sums.along[axis] = lines.facing / scanner->site.width[axis];
        sums.total += sums.along[axis];
        for (Axis other = AXIS_X; other < AXES_3D; other++) {
            sums.products[axis][other] = lines.normal[other] / scanner->site.width[axis];
        }
    }
    if (scanner->faceted && scanner->facets.sampled && !scanner->meets_bend) {
        use_met_normal(scanner, &sums);
    }
    for (size_t k = 0; k < region->count; k++) {
        const ShapeShare *share = &scanner->shares.items[k + 1];
        // Between like materials there is no face.
        const bool has_face = !scanner->blends_over_solids ||
                              share->unlike > fmax(share->beneath / 2, 10 * NEGLIGIBLE);
        if (share->opacity > NEGLIGIBLE && share->opacity < 1 - NEGLIGIBLE && share->share > 0 &&
            has_face) {
            add_density_gradient(scanner, &region->solids[k], share->opacity, &sums);
        }
    }
    return sums;
}

// For a box in which one smooth solid knows its own share. False if it must be scanned.
static bool fill_smooth(BoxScanner *scanner, double normal[AXES_3D]) {
    const Region *region = scanner->region;
    const Solid *solid = &region->solids[0];
    const double fill = scanner->facets.is_plane ? facets_fill(&scanner->facets, &region->box)
                        : region->count == 1 && solid->kind->fill
                            ? solid->kind->fill(solid, &region->box, &scanner->site)
                            : -1;
    if (fill >= 0 && scanner->faceted) {
        memcpy(normal, scanner->facets.normal, sizeof scanner->facets.normal);
    } else if (fill >= 0) {
        solid->kind->normal(solid, &scanner->site, normal);
    }
    if (fill >= 0) {
        scanner->shares.items[0].share = 1 - fill;
        scanner->shares.items[1].share = fill;
        scanner->most_faces = 1;
        scanner->slanted = !scanner->faceted || !cuts_conductor(scanner);
    }
    return fill >= 0;
}

void scanner_measure_normals(BoxScanner *scanner, double mean[AXES_3D][AXES_3D]) {
    double normal[AXES_3D] = {0};
    const bool smooth = fill_smooth(scanner, normal);
    SurfaceSums sums = smooth ? (SurfaceSums){0} : scan_faces(scanner);
    for (Axis a = AXIS_X; a < AXES_3D && smooth; a++) {
        sums.total += normal[a] * normal[a];
        for (Axis b = AXIS_X; b < AXES_3D; b++) {
            sums.products[a][b] = normal[a] * normal[b];
        }
    }
    // Lines along an axis sample the faces that they graze poorly, so the others count more.
    for (Axis a = AXIS_X; a < AXES_3D; a++) {
        for (Axis b = AXIS_X; b < AXES_3D; b++) {
            const double own = sums.products[a][a], other = sums.products[b][b];
            mean[a][b] = own + other > 0
                             ? (own * sums.products[a][b] + other * sums.products[b][a]) /
                                   ((own + other) * sums.total)
                             : 0;
        }
    }
}

double scanner_measure_box(BoxScanner *scanner, Axis field) {
    const Region *region = scanner->region;
    double normal[AXES_3D] = {0};
    if (fill_smooth(scanner, normal)) {
        return normal_squared(normal, field);
    }
    if (!region->varies[field]) {
        const Axis b = next_axis(field), c = next_axis(b);
        const Axis best = scanner->faceted && weight_of(scanner, b) > weight_of(scanner, c) ? b : c;
        scan_part(scanner, &region->box, scanner->faceted ? best : AXIS_Y, 1);
        return 0;
    }
    const SurfaceSums sums = scan_faces(scanner);
    return sums.total > 0 ? sums.along[field] / sums.total : 0;
}

// The site's coordinate after a move, in cells. It stays in the box, which a magnetic wall cuts at
// the site and outside which the solids are clipped away.
static double near_site(const BoxScanner *scanner, Axis axis, double move) {
    const Bounds *box = &scanner->region->box;
    const double width = scanner->site.width[axis];
    return fmin(fmax(scanner->site.at[axis] + move * width, box->from[axis] + NEGLIGIBLE * width),
                box->to[axis] - NEGLIGIBLE * width);
}

ShapeShare *scanner_share_near(const BoxScanner *scanner, const double move[AXES_3D]) {
    const Solid *solids = scanner->region->solids;
    double point[AXES_3D];
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        point[axis] = near_site(scanner, axis, move[axis]);
    }
    size_t k = scanner->region->count;
    while (k > 0 && (scanner->shares.items[k].opacity < 0.5 ||
                     !solids[k - 1].kind->contains(&solids[k - 1], point))) {
        k--;
    }
    return &scanner->shares.items[k];
}

static double share_of_width(const BoxScanner *scanner, const Bounds *part, Axis axis) {
    return bounds_extent(part, axis) / scanner->site.width[axis];
}

double scanner_line_pec_fraction(BoxScanner *scanner, Axis along) {
    const Axis b = next_axis(along), c = next_axis(b);
    double most = 0, point[AXES_3D] = {0};
    for (int corner = 0; corner < 4; corner++) {
        point[b] = near_site(scanner, b, corner & 1 ? NEGLIGIBLE : -NEGLIGIBLE);
        point[c] = near_site(scanner, c, corner & 2 ? NEGLIGIBLE : -NEGLIGIBLE);
        most = fmax(most, scanner_follow_line(scanner, along, point, 0).in_conductors);
    }
    return most / share_of_width(scanner, &scanner->region->box, along);
}

double scanner_plane_pec_fraction(BoxScanner *scanner, Axis normal) {
    const Axis b = next_axis(normal), c = next_axis(b);
    const double weights[] = {weight_of(scanner, b), weight_of(scanner, c)};
    const double thickness = FLAT * scanner->site.width[normal];
    Bounds plane = scanner->region->box;
    const double area = share_of_width(scanner, &plane, b) * share_of_width(scanner, &plane, c);
    double most = 0;
    // The two sides differ only if a face lies in the plane.
    const bool is_slanted = scanner->facets.is_plane && scanner->facets.level_count[normal] == 0;
    for (Side side = is_slanted ? SIDE_HIGH : SIDE_LOW; side < SIDE_COUNT; side++) {
        plane.from[normal] = near_site(scanner, normal, (side - 0.5) * FLAT) - thickness / 2;
        plane.to[normal] = plane.from[normal] + thickness;
        const double sum = weights[0] * scan_part(scanner, &plane, b, 0).in_conductors +
                           weights[1] * scan_part(scanner, &plane, c, 0).in_conductors;
        most = fmax(most, sum / share_of_width(scanner, &plane, normal));
    }
    return most / ((weights[0] + weights[1]) * area);
}

void scanner_measure_side(BoxScanner *scanner, Axis normal, Side side) {
    for (size_t k = 0; k < scanner->shares.count; k++) {
        scanner->shares.items[k].share = 0;
    }
    const double thickness = FLAT * scanner->site.width[normal];
    Bounds plane = scanner->region->box;
    plane.from[normal] =
        side == SIDE_LOW ? plane.from[normal] + thickness : plane.to[normal] - 2 * thickness;
    plane.to[normal] = plane.from[normal] + thickness;
    const BoxFacets *facets = &scanner->facets;
    if (facets->is_plane && vector_dot(facets->normal, facets->normal) >
                                (1 - NEGLIGIBLE) * facets->area * facets->area) {
        scanner->shares.items[1].share = facets_fill(facets, &plane);
        scanner->shares.items[0].share = 1 - scanner->shares.items[1].share;
        return;
    }
    for (Axis along = next_axis(normal); along != normal; along = next_axis(along)) {
        const double weight = weight_of(scanner, along);
        const bool grazes =
            facets->is_plane && weight < weight_of(scanner, third_axis(normal, along)) / 2;
        if (weight > 0 && !grazes) {
            scan_part(scanner, &plane, along, weight);
        }
    }
}
