#include "analysis/face_loss.h"

#include "grid/site.h"
#include "media/media_response.h"

// The error of Re(E J*), as a share of |E| |J|, that the end of the run leaves.
static const double PHASE_ERROR = 1e-5;
// A face's sum counts if it is known to within this share.
static const double LARGEST_DOUBT = 0.1;
// The mean material fails where |J| and ω |ε E| differ by more than this factor.
static const double LARGEST_MISMATCH = 2;

struct FaceSums {
    double taken, estimate, doubt; // W
};

// Whether power may pass along a face through a side of the map.
static bool side_is_cut(const MapSites *sites, Axis axis, Side side) {
    const Grid *grid = &sites->spectra->model->grid;
    const Numbers points = sites->spectra->info->points[axis];
    const double slack = GRID_TOLERANCE * grid_largest_cell(grid);
    const bool reaches[] = {
        points.values[0]<grid->from[axis] + slack, points.values[points.count - 1]> grid->to[axis] -
        slack};
    return grid_is_periodic(grid, axis) ? !reaches[SIDE_LOW] || !reaches[SIDE_HIGH]
                                        : !reaches[side] || !side_is_wall(grid, axis, side);
}

static bool is_at_rim(const MapSites *sites, Site site) {
    const Grid *grid = &sites->spectra->model->grid;
    bool found = false;
    for (Axis axis = AXIS_X; axis < grid_axes(grid); axis++) {
        const Numbers points = sites->spectra->info->points[axis];
        const double index = (double)site_index(site, axis);
        found |= side_is_cut(sites, axis, SIDE_LOW) &&
                 index < grid_index(grid, site.slot, axis, points.values[0]) + 0.75;
        found |= side_is_cut(sites, axis, SIDE_HIGH) &&
                 index > grid_index(grid, site.slot, axis, points.values[points.count - 1]) - 0.75;
    }
    return found;
}

static bool list_edges(const MapSites *sites, Slot slot, FaceLoss *loss) {
    const Box *box = &map_sites_region(sites, slot)->box;
    bool added = true;
    for (int64_t n = 0; n < box_site_count(box) && added; n++) {
        const Site site = site_in_box(box, slot, n);
        const double volume = map_sites_covered(sites, site);
        if (volume > 0 && media_is_coupled(&sites->spectra->model->media, site)) {
            const FaceEdge edge = {site, loss->edges.count, volume, is_at_rim(sites, site), 0};
            added = LIST_PUSH(&loss->edges, edge);
        }
    }
    return added;
}

// Union-find with path halving.
static size_t face_of(FaceEdge *edges, size_t n) {
    while (edges[n].face != n) {
        n = edges[n].face = edges[edges[n].face].face;
    }
    return n;
}

typedef struct {
    Site corner;
    size_t edge;
} EdgeTip;

static int compare_tips(const void *first, const void *second) {
    return site_compare(((const EdgeTip *)first)->corner, ((const EdgeTip *)second)->corner);
}

// Edges that share an end belong to one face.
static void connect_edges(const Grid *grid, FaceLoss *loss, Pool *pool) {
    FaceEdge *edges = loss->edges.items;
    const size_t count = SIDE_COUNT * loss->edges.count;
    EdgeTip *tips = pool_allocate(pool, count, sizeof *tips);
    if (!tips || !edges) {
        return;
    }
    for (size_t n = 0; n < count; n++) {
        const Site site = edges[n / SIDE_COUNT].site;
        const int64_t way = (int64_t)(n % SIDE_COUNT) * (grid_is_3d(grid) ? 1 : -1);
        const Site end = site_moved(site, slot_axis(site.slot), way);
        const int64_t index[] = {grid_wrap(grid, AXIS_X, end.i), grid_wrap(grid, AXIS_Y, end.j),
                                 grid_is_3d(grid) ? grid_wrap(grid, AXIS_Z, end.k) : 0};
        tips[n] = (EdgeTip){site_at(SLOT_EZ, index), n / SIDE_COUNT};
    }
    qsort(tips, count, sizeof *tips, compare_tips);
    for (size_t n = 1; n < count; n++) {
        if (compare_tips(&tips[n - 1], &tips[n]) == 0) {
            const size_t a = face_of(edges, tips[n - 1].edge), b = face_of(edges, tips[n].edge);
            edges[a > b ? a : b].face = a > b ? b : a;
        }
    }
    for (size_t n = 0; n < loss->edges.count; n++) {
        edges[n].face = face_of(edges, n);
    }
}

static int compare_site_to_edge(const void *site, const void *edge) {
    return site_compare(*(const Site *)site, ((const FaceEdge *)edge)->site);
}

static void mark_sources(const Problem *problem, const FaceLoss *loss) {
    for (size_t n = 0; n < problem->current_count && loss->edges.count > 0; n++) {
        FaceEdge *edge = bsearch(&problem->currents[n].site, loss->edges.items, loss->edges.count,
                                 sizeof *edge, compare_site_to_edge);
        if (edge) {
            edge->is_open = true;
        }
    }
}

FaceLoss face_loss_create(const MapSites *sites, Pool *pool) {
    const Model *model = sites->spectra->model;
    const bool has_any = model->media.coefficients.coupling.site_count > 0;
    FaceLoss loss = {0};
    for (Slot slot = SLOT_HX; slot < grid_slots(&model->grid) && has_any; slot++) {
        pool->failed = pool->failed ||
                       (slot_is_electric(&model->grid, slot) && !list_edges(sites, slot, &loss));
    }
    mark_sources(&model->whole, &loss);
    connect_edges(&model->grid, &loss, pool);
    loss.sums = pool_allocate(pool, loss.edges.count, sizeof *loss.sums);
    return loss;
}

// Of one component of H along an axis, at a site of E.
static double complex slope_of_h(const MapSites *sites, Site site, Axis component, Axis axis,
                                 size_t bin) {
    const Grid *grid = &sites->spectra->model->grid;
    if (axis >= grid_axes(grid)) {
        return 0;
    }
    Site after = site_moved(site, axis, slot_phase(site.slot) == PHASE_H);
    after.slot = component_slot((Component)(COMPONENT_HX + component), grid->polarization);
    return (map_sites_field(sites, after, bin) -
            map_sites_field(sites, site_moved(after, axis, -1), bin)) /
           (grid_relative_width(grid, site, axis) * grid_reference_length(grid));
}

static double complex curl_of_h(const MapSites *sites, Site site, size_t bin) {
    const Axis b = next_axis(slot_axis(site.slot)), c = next_axis(b);
    return slope_of_h(sites, site, c, b, bin) - slope_of_h(sites, site, b, c, bin);
}

// Where the mean material fails, as beside a good conductor, the lesser of E and J decides.
static double estimate_loss(const Media *media, Site site, double hertz, double e, double j) {
    const double complex admittance =
        media_immittance(media, grid_locate(media->grid, site).site, hertz) /
        grid_reference_length(media->grid);
    const double size = cabs(admittance);
    return isnormal(size) ? fmin(e * j, LARGEST_MISMATCH * fmin(e * e * size, j * j / size)) *
                                fmax(cimag(admittance), 0) / (2 * size)
                          : 0;
}

static bool is_known(FaceSums sums) {
    return sums.doubt < LARGEST_DOUBT * sums.taken && sums.estimate > 0;
}

double face_loss_measure(const MapSites *sites, size_t bin, const FaceLoss *loss) {
    const Media *media = &sites->spectra->model->media;
    FaceEdge *edges = loss->edges.items;
    for (size_t n = 0; n < loss->edges.count; n++) {
        FaceEdge *edge = &edges[n];
        const double complex e = map_sites_field(sites, edge->site, bin);
        const double complex j = curl_of_h(sites, edge->site, bin), power = e * conj(j) / 2;
        edge->density =
            estimate_loss(media, edge->site, sites->spectra->bins[bin].hertz, cabs(e), cabs(j));
        loss->sums[n] = (FaceSums){0};
        FaceSums *sums = &loss->sums[edge->face];
        sums->taken += edge->volume * creal(power);
        sums->estimate += edge->volume * edge->density;
        sums->doubt += edge->volume * (PHASE_ERROR * cabs(power) +
                                       (edge->is_open ? fabs(creal(power) - edge->density) : 0));
    }
    double estimated = 0;
    for (size_t n = 0; n < loss->edges.count; n++) {
        const FaceSums sums = loss->sums[edges[n].face];
        estimated += is_known(sums) ? 0 : edges[n].volume * edges[n].density;
        edges[n].density *= is_known(sums) ? sums.taken / sums.estimate : 1;
    }
    return estimated;
}
