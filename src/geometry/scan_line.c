#include "geometry/scan_line.h"

#include <string.h>

enum { BLEND_PIECES = 8 }; // of a line through a whole box

static ShapeShare share_of(const Geometry *geometry, const Solid *solid, const Bounds *box) {
    ShapeShare share = {solid->shape, shape_material(geometry->scenario, solid->shape),
                        .opacity = 1};
    if (solid->kind->mean_density) {
        const double mean = solid->kind->mean_density(solid, box);
        share.blends = geometry->scenario->domain.smoothing && !geometry->conductor[share.material];
        share.opacity = share.blends ? mean : mean > 0.499;
    }
    return share;
}

static void wind(BoxScanner *scanner, size_t share, int winding) {
    bool *tree = scanner->inside.items;
    size_t node = scanner->inside.count / 2 + share;
    scanner->shares.items[share].winding += winding;
    tree[node] = scanner->shares.items[share].winding != 0;
    for (node /= 2; node > 0; node /= 2) {
        tree[node] = tree[2 * node] || tree[2 * node + 1];
    }
}

// The topmost share below this one that the line is in. It is always in the background, share 0.
static size_t share_below(const BoxScanner *scanner, size_t share) {
    const bool *tree = scanner->inside.items;
    const size_t leaves = scanner->inside.count / 2;
    size_t node = leaves + share - 1;
    while (!tree[node]) {
        while (node % 2 == 0) {
            node /= 2;
        }
        node--;
    }
    while (node < leaves) {
        node = 2 * node + tree[2 * node + 1];
    }
    return node - leaves;
}

// The faces of other solids may cross the facets anywhere.
static void find_facets(BoxScanner *scanner) {
    const Region *region = scanner->region;
    size_t count = 0;
    for (const Solid *solid = region->solids; solid < region->solids + region->count; solid++) {
        if (solid->kind->facets) {
            if (count++ == 0) {
                scanner->facets = (BoxFacets){0};
            }
            solid->kind->facets(solid, &region->box, &scanner->facets);
        }
    }
    scanner->faceted = count > 0;
    scanner->meets_bend = false;
    memset(scanner->met_normal, 0, sizeof scanner->met_normal);
    scanner->facets.sampled |= count < region->count;
    scanner->facets.is_plane &= count == 1 && region->count == 1;
}

bool scanner_start(BoxScanner *scanner, const Region *region, const SiteBox *site) {
    const Scenario *scenario = scanner->geometry->scenario;
    size_t nodes = 2;
    while (nodes < 2 * (region->count + 1)) {
        nodes *= 2;
    }
    scanner->shares.count = scanner->inside.count = 0;
    if (!LIST_RESERVE(&scanner->shares, region->count + 1) ||
        !LIST_RESERVE(&scanner->inside, nodes)) {
        return false;
    }
    scanner->region = region;
    scanner->site = *site;
    scanner->smooth = NULL;
    scanner->most_faces = 0;
    scanner->blends_over_solids = scanner->slanted = false;
    scanner->shares.items[scanner->shares.count++] = (ShapeShare){
        region->background, shape_material(scenario, region->background), .opacity = 1};
    for (const Solid *solid = region->solids; solid < region->solids + region->count; solid++) {
        const ShapeShare share = share_of(scanner->geometry, solid, &region->box);
        scanner->shares.items[scanner->shares.count++] = share;
        scanner->smooth = solid->kind->normal ? solid : scanner->smooth;
        scanner->blends_over_solids |=
            share.blends && region->count > 1 && scenario->run.release > 1;
    }
    find_facets(scanner);
    scanner->inside.count = nodes;
    memset(scanner->inside.items, 0, nodes * sizeof(bool));
    wind(scanner, 0, 1);
    return true;
}

void scanner_free(BoxScanner *scanner) {
    LIST_FREE(&scanner->shares);
    LIST_FREE(&scanner->crossings.list);
    LIST_FREE(&scanner->inside);
}

static void find_crossings(BoxScanner *scanner, Axis along, const double point[AXES_3D]) {
    Crossings *crossings = &scanner->crossings;
    crossings->list.count = 0;
    for (size_t k = 0, next = 0; k < scanner->region->count; k++) {
        const Solid *solid = &scanner->region->solids[k];
        solid->kind->scan(solid, along, point, crossings);
        for (; next < crossings->list.count; next++) {
            Crossing *crossing = &crossings->list.items[next];
            crossing->at = bounds_clamp(&scanner->region->box, along, crossing->at);
            crossing->solid = (uint32_t)k;
        }
    }
    crossings_sort(crossings);
}

// Divides a volume among the shares that the line is in, and returns the material seen most.
static size_t add_volume(BoxScanner *scanner, double volume) {
    double left = 1, most = 0;
    size_t material = 0;
    for (size_t k = scanner->shares.count; k > 0 && left > 0;) {
        k = share_below(scanner, k);
        ShapeShare *share = &scanner->shares.items[k];
        const double seen = left * share->opacity;
        share->share += seen * volume;
        left -= seen;
        material = seen > most ? share->material : material;
        most = seen > most ? seen : most;
    }
    return material;
}

// Sums what shows through a share that blends, in the current piece.
static void add_beneath(BoxScanner *scanner, size_t top) {
    ShapeShare *shares = scanner->shares.items;
    for (size_t k = top; k > 0;) {
        k = share_below(scanner, k);
        shares[top].beneath += shares[k].seen;
        shares[top].unlike += shares[k].material != shares[top].material ? shares[k].seen : 0;
    }
}

// Where an image lies over other solids, its mean over the box does not say what it covers. So the
// strip is taken in small pieces, in which a lower image first fills what the upper ones leave.
static void add_in_pieces(BoxScanner *scanner, Axis along, double from, double to, double area) {
    const double length = (to - from) / scanner->site.width[along];
    const int pieces = (int)ceil(length * BLEND_PIECES - 1e-9);
    Bounds piece = scanner->strip;
    for (int n = 0; n < pieces; n++) {
        piece.from[along] = from + (to - from) * n / pieces;
        piece.to[along] = from + (to - from) * (n + 1) / pieces;
        double left = 1;
        for (size_t k = scanner->shares.count; k > 0;) {
            k = share_below(scanner, k);
            ShapeShare *share = &scanner->shares.items[k];
            const Solid *solid = share->blends ? &scanner->region->solids[k - 1] : NULL;
            const double fill = solid ? solid->kind->mean_density(solid, &piece) : share->opacity;
            share->seen = fmin(left, fill) * area * length / pieces;
            share->share += share->seen;
            left -= fmin(left, fill);
        }
        for (size_t k = scanner->shares.count; k > 0;) {
            k = share_below(scanner, k);
            if (scanner->shares.items[k].blends) {
                add_beneath(scanner, k);
            }
        }
    }
}

static void add_met_normal(BoxScanner *scanner, const double normal[AXES_3D]) {
    static const double NEARLY_PARALLEL = 0.97; // a cosine
    double *sum = scanner->met_normal;
    const double length = sqrt(vector_dot(normal, normal)), along = vector_dot(sum, normal);
    scanner->meets_bend |= fabs(along) < NEARLY_PARALLEL * length * sqrt(vector_dot(sum, sum));
    for (Axis axis = AXIS_X; axis < AXES_3D && length > 0; axis++) {
        sum[axis] += (along < 0 ? -1 : 1) * normal[axis] / length;
    }
}

static void add_face(BoxScanner *scanner, const double normal[AXES_3D], Axis along,
                     LineSums *sums) {
    const double squared = normal_squared(normal, along), facing = sqrt(squared);
    sums->facing += facing;
    if (scanner->faceted) {
        add_met_normal(scanner, normal);
    }
    for (Axis axis = AXIS_X; axis < AXES_3D && normal[along] != 0; axis++) {
        sums->normal[axis] += facing * normal[axis] / normal[along];
    }
    scanner->slanted |= squared < 1 - NEGLIGIBLE * NEGLIGIBLE;
}

LineSums scanner_follow_line(BoxScanner *scanner, Axis along, const double point[AXES_3D],
                             double area) {
    find_crossings(scanner, along, point);
    const Crossing *crossings = scanner->crossings.list.items;
    const size_t count = scanner->crossings.list.count;
    const bool in_pieces = scanner->blends_over_solids && area > 0;
    LineSums sums = {0};
    double from = scanner->region->box.from[along];
    size_t before = SIZE_MAX; // the last dielectric
    int faces = 0;
    for (size_t k = 0; k <= count; k++) {
        const double to = k < count ? crossings[k].at : scanner->region->box.to[along];
        const double length = (to - from) / scanner->site.width[along];
        if (length > NEGLIGIBLE) {
            const size_t material = add_volume(scanner, in_pieces ? 0 : length * area);
            if (in_pieces) {
                add_in_pieces(scanner, along, from, to, area);
            }
            const bool conductor = scanner->geometry->conductor[material];
            sums.in_conductors += conductor ? length : 0;
            if (!conductor && before != SIZE_MAX && material != before) {
                add_face(scanner, crossings[k - 1].normal, along, &sums);
                faces++;
            }
            before = conductor ? SIZE_MAX : material;
        }
        if (k < count) {
            wind(scanner, crossings[k].solid + 1, crossings[k].winding);
        }
        from = to;
    }
    scanner->most_faces = (int)index_max(scanner->most_faces, faces);
    return sums;
}
