#include "media/corner_scan.h"

#include "media/crystal_means.h"
#include "media/material.h"
#include "media/two_pieces.h"

// In cells: a point on a face is looked up this far to both sides, and a line beside itself.
static const double NUDGE[AXES_3D] = {1.0e-7, 1.37e-7, 1.91e-7};
// A smaller mean of one product of two components of the normal is a rounding error.
static const double NO_SLANT = 1e-7;
// By how much of a box the flat cut may miss the true fill. The alternative keeps the fill for a
// dielectric, but is a staircase for a plasmonic metal.
static const double DIELECTRIC_MISS = 0.1, PLASMONIC_MISS = 0.5;
// Shares of a box: with less metal than this, or less of the rest, a staircase does little harm.
static const double LEAST_AT_FACE = 0.1, LEAST_AT_JUNCTION = 0.01;

typedef struct {
    CornerScanner *scanner;
    const Geometry *geometry;
    SiteBox site;
    Bounds bounds;
    const int *inside;
} CornerView;

Bounds corners_bounds(const Grid *grid, const Box *corners, double margin) {
    Bounds bounds = {.from[AXIS_Z] = -0.5, .to[AXIS_Z] = 0.5};
    for (Axis axis = AXIS_X; axis < grid_axes(grid); axis++) {
        bounds.from[axis] = corner_position(grid, axis, (double)corners->from[axis] - 0.5 - margin);
        bounds.to[axis] = corner_position(grid, axis, (double)corners->to[axis] - 0.5 + margin);
    }
    return bounds;
}

static Bounds corner_bounds(const Grid *grid, Site corner) {
    return corners_bounds(
        grid, &(Box){{corner.i, corner.j, corner.k}, {corner.i + 1, corner.j + 1, corner.k + 1}},
        0);
}

static const Material *material_of(const CornerView *view, size_t material) {
    return &view->geometry->scenario->materials[material];
}

// Of ε to a power, over the scanner's shares.
static double mean_of_shares(const CornerView *view, int power) {
    const BoxScanner *scanner = &view->scanner->smoother.scanner;
    double sum = 0, total = 0;
    for (size_t k = 0; k < scanner->shares.count; k++) {
        const ShapeShare *share = &scanner->shares.items[k];
        const double epsilon = material_of(view, share->material)->epsilon;
        sum += share->share > 0 ? share->share * (power > 0 ? epsilon : 1 / epsilon) : 0;
        total += share->share;
    }
    return sum / total;
}

// Along half an edge, a little to one side of it.
static const RaySegments *cast_beside(const CornerView *view, int edge, int sign) {
    Ray *ray = &view->scanner->ray;
    const Axis along = edge_axis(edge);
    const double end = edge_sign(edge) < 0 ? view->bounds.from[along] : view->bounds.to[along];
    double start[AXES_3D];
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        start[axis] =
            view->site.at[axis] + (axis == along ? 0 : sign * NUDGE[axis] * view->site.width[axis]);
    }
    ray_cast_along(ray, start, along, end - start[along]);
    return &ray->segments;
}

static double mean_inverse_along(const CornerView *view, int edge) {
    double mean = 0;
    for (int sign = -1; sign <= 1; sign += 2) {
        const RaySegments *segments = cast_beside(view, edge, sign);
        for (size_t k = 0; k < segments->count; k++) {
            const RaySegment *segment = &segments->items[k];
            mean +=
                (segment->to - segment->from) / material_of(view, segment->material)->epsilon / 2;
        }
    }
    return mean;
}

static Mixture mixture_of_edge(const CornerView *view, int edge) {
    Mixture mixture = {0};
    for (int sign = -1; sign <= 1; sign += 2) {
        const RaySegments *segments = cast_beside(view, edge, sign);
        for (size_t k = 0; k < segments->count; k++) {
            const RaySegment *segment = &segments->items[k];
            mixture_add(&mixture, (uint32_t)segment->material, segment->to - segment->from);
        }
    }
    mixture_normalise(&mixture);
    return mixture;
}

// An edge, or on a wall its image within.
static int inner_edge(const CornerView *view, int edge) {
    return edge_sign(edge) * view->inside[edge_axis(edge)] < 0 ? edge ^ 1 : edge;
}

// Of the scanner's shares, with no parts if there is a conductor.
static Mixture mixture_of_shares(const CornerView *view) {
    const BoxScanner *scanner = &view->scanner->smoother.scanner;
    Mixture mixture = {0};
    for (size_t k = 0; k < scanner->shares.count; k++) {
        const ShapeShare *share = &scanner->shares.items[k];
        if (share->share > 0 && view->geometry->conductor[share->material]) {
            return (Mixture){0};
        }
        if (share->share > 0) {
            mixture_add(&mixture, (uint32_t)share->material, share->share);
        }
    }
    mixture_normalise(&mixture);
    return mixture;
}

// A wall's image cancels the products of the normal's part across it with the others.
static void clean_normals(const CornerView *view, double normals[AXES_3D][AXES_3D]) {
    for (int n = 0; n < AXES_3D * AXES_3D; n++) {
        const int a = n / AXES_3D, b = n % AXES_3D;
        if (a != b && (view->inside[a] || view->inside[b] || fabs(normals[a][b]) < NO_SLANT)) {
            normals[a][b] = 0;
        }
    }
}

static void measure_side(const CornerView *view, int edge) {
    scanner_measure_side(&view->scanner->smoother.scanner, edge_axis(edge),
                         (Side)(edge % SIDE_COUNT));
}

static void measure_means(const CornerView *view, EpsilonMeans *means) {
    const double mean = mean_of_shares(view, 1), mean_inverse = mean_of_shares(view, -1);
    for (int k = 0; k < corner_edge_count(view->geometry->grid); k++) {
        measure_side(view, inner_edge(view, k));
        const double across = mean_of_shares(view, 1);
        const double inverse_along = mean_inverse_along(view, inner_edge(view, k));
        for (Axis a = edge_axis(k), b = AXIS_X; b < AXES_3D; b++) {
            const double normal = means->normals[a][b], tangential = (a == b) - normal;
            means->to_e[k][b] = tangential + inverse_along * normal;
            means->to_d[k][b] = normal + across * tangential;
            means->safe.of[a][b] = normal * mean_inverse + tangential / mean;
        }
    }
}

static void measure_crystal_means(const CornerView *view, const Mixture *whole,
                                  EpsilonMeans *means) {
    const Material *materials = view->geometry->scenario->materials;
    crystal_means_of_box(materials, whole, means);
    for (int k = 0; k < corner_edge_count(view->geometry->grid); k++) {
        measure_side(view, inner_edge(view, k));
        const Mixture side = mixture_of_shares(view);
        const Mixture line = mixture_of_edge(view, inner_edge(view, k));
        crystal_means_of_edge(materials, line.count > 0 ? &line : whole,
                              side.count > 0 ? &side : whole, k, means);
    }
}

static void vertex_position(const CornerView *view, int vertex, double point[AXES_3D]) {
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        point[axis] = vertex >> axis & 1 ? view->bounds.to[axis] : view->bounds.from[axis];
    }
    point[AXIS_Z] = grid_is_3d(view->geometry->grid) ? point[AXIS_Z] : 0;
}

// On a face it is the later material, so that mirror images agree.
static size_t material_at_vertex(const CornerView *view, int vertex) {
    const double cell = grid_smallest_cell(view->geometry->grid);
    size_t latest = 0;
    for (int sign = -1; sign <= 1; sign += 2) {
        double point[AXES_3D];
        vertex_position(view, vertex, point);
        for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
            point[axis] += sign * NUDGE[axis] * cell;
        }
        const size_t material = shape_material(view->geometry->scenario,
                                               region_shape_at(view->scanner->ray.region, point));
        latest = material > latest ? material : latest;
    }
    return latest;
}

// The share of an edge of the box that a material takes. The other materials gain a vote for each
// face that they have with it.
static double share_of_edge(const CornerView *view, int low, Axis axis, size_t material,
                            Mixture *votes) {
    Ray *ray = &view->scanner->ray;
    double start[AXES_3D], share = 0;
    vertex_position(view, low, start);
    ray_cast_along(ray, start, axis, view->site.width[axis]);
    for (size_t k = 0; k < ray->segments.count; k++) {
        const RaySegment *segment = &ray->segments.items[k];
        share += segment->material == material ? segment->to - segment->from : 0;
        if (k > 0 && (segment->material == material || segment[-1].material == material)) {
            mixture_add(votes, (uint32_t)segment[-(segment->material == material)].material, 1);
        }
    }
    return share;
}

// A vertex, or its image within a wall. A square has only the lower ones.
static int inner_vertex(const CornerView *view, int vertex) {
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        const int inside = axis < grid_axes(view->geometry->grid) ? view->inside[axis] : -1;
        vertex = inside < 0 ? vertex & ~(1 << axis) : inside > 0 ? vertex | 1 << axis : vertex;
    }
    return vertex;
}

// Adds the materials at the vertices, which a sampled fill may miss.
static void add_vertex_materials(const CornerView *view, size_t materials[CUBE_VERTICES],
                                 Mixture *mixture) {
    for (int vertex = 0; vertex < CUBE_VERTICES; vertex++) {
        materials[vertex] = material_at_vertex(view, inner_vertex(view, vertex));
        mixture_add(mixture, (uint32_t)materials[vertex], 0);
    }
}

static float fill_of(const Mixture *mixture, uint32_t material) {
    float fill = 0;
    for (uint32_t k = 0; k < mixture->count; k++) {
        fill += mixture->parts[k].material == material ? mixture->parts[k].fill : 0;
    }
    return fill;
}

// Piece 1 is the material `first`. Returns the one of the mixture that touches it most often.
static uint32_t sample_cube(const CornerView *view, const size_t materials[CUBE_VERTICES],
                            const Mixture *mixture, uint32_t first, CubeSamples *samples) {
    Mixture votes = {0};
    for (int vertex = 0; vertex < CUBE_VERTICES; vertex++) {
        samples->piece[vertex] = materials[vertex] == first;
    }
    for (int n = 0; n < CUBE_VERTICES * AXES_3D; n++) {
        const int low = n / AXES_3D, piece = samples->piece[low];
        const Axis axis = (Axis)(n % AXES_3D);
        if (piece != samples->piece[low | 1 << axis]) {
            const double share = share_of_edge(view, inner_vertex(view, low), axis, first, &votes);
            samples->crossing[low][axis] = piece ? share : 1 - share;
        }
    }
    MixturePart best = {.fill = -1};
    for (uint32_t k = 0; k < mixture->count; k++) {
        const MixturePart part = mixture->parts[k];
        const float score = fill_of(&votes, part.material) + part.fill;
        best = part.material != first && score > best.fill ? (MixturePart){part.material, score}
                                                           : best;
    }
    return best.material;
}

static void swap_pieces(CubeSamples *samples) {
    for (int vertex = 0; vertex < CUBE_VERTICES; vertex++) {
        samples->piece[vertex] = !samples->piece[vertex];
    }
}

static bool measure_cut(const CornerView *view, Mixture mixture, SplitBox *split) {
    const Smoother *smoother = &view->scanner->smoother;
    size_t materials[CUBE_VERTICES];
    add_vertex_materials(view, materials, &mixture);
    uint32_t first = 0;
    if (!two_pieces_first(smoother, &mixture, &first)) {
        return false;
    }
    CubeSamples samples = {0};
    const uint32_t adjacent = sample_cube(view, materials, &mixture, first, &samples);
    const Material *one = material_of(view, first), *other = material_of(view, adjacent);
    if ((material_is_constant(one) && material_is_constant(other)) || material_equals(one, other)) {
        return false;
    }
    // Neighbours must number their pieces alike.
    const bool first_leads = material_is_constant(one) == material_is_constant(other)
                                 ? first < adjacent
                                 : material_is_constant(one);
    if (first_leads) {
        swap_pieces(&samples);
    }
    split->materials[!first_leads] = two_pieces_pure(smoother, first);
    split->materials[first_leads] = two_pieces_rest(smoother, &mixture, first, adjacent);
    const int edges = corner_edge_count(view->geometry->grid);
    if (!cube_cut(&samples, edges, &split->cube)) {
        return false;
    }
    const double fill = first_leads ? fill_of(&mixture, first) : 1 - fill_of(&mixture, first);
    split->shifted = cube_shift(&samples, edges, &split->cube, fill);
    const bool plasmonic = material_is_plasmonic(one, smoother->frequency) ||
                           material_is_plasmonic(other, smoother->frequency);
    return fabs(split->shifted.pieces[0].volume - fill) <
           (plasmonic ? PLASMONIC_MISS : DIELECTRIC_MISS);
}

static double plasmonic_share(const CornerView *view) {
    const Smoother *smoother = &view->scanner->smoother;
    double plasmonic = 0, total = 0;
    for (size_t k = 0; k < smoother->scanner.shares.count; k++) {
        const ShapeShare *share = &smoother->scanner.shares.items[k];
        const bool counts =
            !view->geometry->conductor[share->material] &&
            material_is_plasmonic(material_of(view, share->material), smoother->frequency);
        plasmonic += counts ? share->share : 0;
        total += share->share;
    }
    return plasmonic / total;
}

static CornerMethod measure(const CornerView *view, CornerScan *scan) {
    BoxScanner *scanner = &view->scanner->smoother.scanner;
    scanner_measure_normals(scanner, scan->means.normals);
    const Mixture mixture = mixture_of_shares(view);
    bool constant = true, alike = true, has_crystal = false;
    scan->means.largest = 0;
    for (uint32_t k = 0; k < mixture.count; k++) {
        const Material *material = material_of(view, mixture.parts[k].material);
        constant &= material_is_constant(material);
        alike &= material_equals(material, material_of(view, mixture.parts[0].material));
        has_crystal |= material_is_crystal(material);
        for (size_t place = 0; place < material_places(material); place++) {
            scan->means.largest = fmax(scan->means.largest, material[place].epsilon);
        }
    }
    if (!scanner->slanted) {
        return CORNER_UNCUT;
    }
    const double least = mixture.count > MOST_PIECES ? LEAST_AT_JUNCTION : LEAST_AT_FACE;
    scan->is_plasmonic = fabs(plasmonic_share(view) - 0.5) < 0.5 - least;
    if (mixture.count == 0) {
        return CORNER_DIAGONAL;
    }
    if (constant && !alike) {
        clean_normals(view, scan->means.normals);
        if (has_crystal) {
            measure_crystal_means(view, &mixture, &scan->means);
        } else {
            measure_means(view, &scan->means);
        }
        return CORNER_TENSOR;
    }
    return measure_cut(view, mixture, &scan->split) ? CORNER_SPLIT
           : alike                                  ? CORNER_UNCUT
                                                    : CORNER_DIAGONAL;
}

bool corner_scan(CornerScanner *scanner, const Region *near, Site corner, const int inside[AXES_3D],
                 CornerScan *scan) {
    const Geometry *geometry = scanner->ray.geometry;
    CornerView view = {scanner, geometry, .bounds = corner_bounds(geometry->grid, corner), inside};
    Region region;
    scan->method = CORNER_UNCUT;
    scan->is_plasmonic = false;
    if (!region_clip(near, view.bounds, &scanner->store, &region)) {
        return false;
    }
    if (region.varies[AXIS_X] + region.varies[AXIS_Y] + region.varies[AXIS_Z] < 2) {
        return true;
    }
    if (region_has_image(&region)) {
        scan->method = CORNER_DIAGONAL;
        return true;
    }
    view.site = middle_box(&view.bounds);
    for (Axis axis = AXIS_X; axis < grid_axes(geometry->grid); axis++) {
        view.site.at[axis] =
            corner_position(geometry->grid, axis, (double)site_index(corner, axis));
    }
    if (!scanner_start(&scanner->smoother.scanner, &region, &view.site)) {
        return false;
    }
    scanner->ray.region = near;
    scan->method = measure(&view, scan);
    return true;
}

bool corner_scan_beyond(CornerScanner *scanner, const Region *near, Site corner, int edge,
                        Mixture *mixture) {
    const Grid *grid = scanner->ray.geometry->grid;
    const Axis axis = edge_axis(edge);
    const double first = (double)site_index(corner, axis) + (edge_sign(edge) < 0 ? -1 : 0.5);
    Bounds bounds = corner_bounds(grid, corner);
    bounds.from[axis] = corner_position(grid, axis, first);
    bounds.to[axis] = corner_position(grid, axis, first + 0.5);
    Region region;
    if (!region_clip(near, bounds, &scanner->store, &region) ||
        !subpixel_box_mixture(&scanner->smoother, &region, axis, mixture)) {
        return false;
    }
    *mixture = mixture_along(scanner->ray.geometry->scenario->materials, *mixture, axis);
    return true;
}

bool corner_scanner_close(CornerScanner *scanner) {
    const bool had_memory = !scanner->smoother.scanner.crossings.failed;
    scanner_free(&scanner->smoother.scanner);
    region_store_free(&scanner->store);
    return ray_close(&scanner->ray) && had_memory;
}
