#include "media/coupled_edges.h"

#include "core/sort.h"
#include "grid/scaling.h"
#include "media/mixing.h"

// One corner's claim on one stored edge.
typedef struct {
    Site site;
    uint32_t corner;
    uint8_t edge;
    bool is_image; // the corner's edge lies behind a wall or a mirror plane
} Incidence;

static int compare_incidences(const void *first, const void *second) {
    return site_compare(((const Incidence *)first)->site, ((const Incidence *)second)->site);
}

// An edge with no field gets a slot past all others.
static Incidence locate_edge(const Grid *grid, const Part *part, const Corner *corner, int edge,
                             EdgeLink *link) {
    const Site given = corner_edge(grid, corner->site, edge);
    const bool is_image =
        corner_inside(grid, part, corner->site, edge_axis(edge)) * edge_sign(edge) < 0;
    const bool behind_plane = is_image && part_mirrors(part, given);
    const Location location = grid_locate(grid, given);
    const FoldedSite stored = part_site(part, behind_plane ? given : location.site);
    Incidence incidence = {part_global_site(part, stored.site), .edge = (uint8_t)edge, is_image};
    *link = (EdgeLink){NO_INDEX, (int16_t)(stored.sign * (behind_plane ? 1 : (int)location.factor)),
                       (edge_sign(edge) < 0) != is_image ? SIDE_HIGH : SIDE_LOW};
    if (stored.sign == 0 || location.on_pec || !part_carries_field(part, incidence.site)) {
        incidence.site.slot = SLOTS_3D;
    }
    return incidence;
}

// Whether a mirror plane halves the edge, so that each end is the other's image.
static bool is_halved(const Part *part, Site site) {
    const Axis axis = slot_axis(site.slot);
    const FoldAxis *fold = &part->fold.axes[axis];
    const int64_t place = 2 * site_index(site, axis) + slot_is_staggered(site.slot, axis);
    return fold->parity != 0 && (place == fold->low || place == fold->high);
}

static uint8_t add_flux(CoupledEdge *edge, EdgeFlux flux) {
    for (int k = 0; k < edge->flux_count && flux.share == 1; k++) {
        if (edge->fluxes[k].share == 1 && edge->fluxes[k].mixture == flux.mixture) {
            return (uint8_t)k;
        }
    }
    edge->fluxes[edge->flux_count] = flux;
    return (uint8_t)edge->flux_count++;
}

// Two boxes differ about their common side only by rounding, as across a period.
static bool cut_alike(const Corner *a, int a_edge, const Corner *b, int b_edge) {
    bool alike = true;
    for (int n = 0; n < MOST_PIECES; n++) {
        alike &= a->pieces[n].mixture == b->pieces[n].mixture &&
                 fabsf(a->pieces[n].share[a_edge] / b->pieces[n].share[b_edge] - 1) < 1e-3F;
    }
    return alike;
}

// `first` is the corner at the other end if its fluxes were added before, and else NULL.
static void add_corner_fluxes(const Corner *corner, const Corner *first, CoupledEdge *edge,
                              EdgeEnd *end) {
    const bool is_cut = corner_side_is_cut(corner, end->edge);
    const bool has_exchange = first && corner_side_is_cut(first, edge->ends[SIDE_LOW].edge);
    if (is_cut && has_exchange && cut_alike(first, edge->ends[SIDE_LOW].edge, corner, end->edge)) {
        memcpy(end->flux, edge->ends[SIDE_LOW].flux, sizeof end->flux);
        return;
    }
    for (int n = 0; n < corner->piece_count; n++) {
        const CornerPiece *piece = &corner->pieces[n];
        if (piece->share[end->edge] > 0) {
            const int exchange = is_cut && !has_exchange ? 1 - 2 * n : 0;
            end->flux[n] = add_flux(
                edge, (EdgeFlux){piece->mixture, is_cut ? piece->share[end->edge] : 1, exchange});
        }
    }
}

static void add_diagonal_flux(const Geometry *geometry, const Corners *corners, CoupledEdge *edge,
                              Side side) {
    const EdgeEnd other = edge->ends[!side];
    const uint32_t mixture = corners->corners.items[other.corner].beyond[other.edge];
    const Coefficients own = mixing_electric(geometry, &corners->mixtures.items[mixture]);
    const bool is_constant = own.loss == 0 && !own.has_poles;
    edge->ends[side].flux[0] =
        add_flux(edge, (EdgeFlux){is_constant ? CONSTANT_MIXTURE : mixture, 1, 0});
    edge->diagonal = (float)(is_constant ? own.inverse_material / 2 : 0.5);
}

static void choose_fluxes(const Geometry *geometry, const Part *part, const Corners *corners,
                          CoupledEdge *edge) {
    if (is_halved(part, edge->site)) {
        const Side known = edge->ends[SIDE_LOW].corner == NO_INDEX ? SIDE_HIGH : SIDE_LOW;
        edge->ends[!known] = edge->ends[known];
    }
    const Corner *first = NULL;
    for (Side side = SIDE_LOW; side < SIDE_COUNT; side++) {
        EdgeEnd *end = &edge->ends[side];
        if (end->corner == NO_INDEX) {
            add_diagonal_flux(geometry, corners, edge, side);
        } else {
            add_corner_fluxes(&corners->corners.items[end->corner], first, edge, end);
            first = &corners->corners.items[end->corner];
        }
    }
}

static void join_incidences(const Incidence *incidences, size_t count, CoupledEdges *coupled) {
    for (size_t n = 0; n < count; n++) {
        const Incidence own = incidences[n];
        if (n == 0 || site_compare(own.site, incidences[n - 1].site) != 0) {
            coupled->edges[coupled->count++] =
                (CoupledEdge){own.site, .ends = {{.corner = NO_INDEX}, {.corner = NO_INDEX}}};
        }
        EdgeLink *link = &coupled->links[own.corner][own.edge];
        link->edge = (uint32_t)coupled->count - 1;
        if (!own.is_image) {
            coupled->edges[link->edge].ends[link->end] = (EdgeEnd){own.corner, .edge = own.edge};
        }
    }
}

CoupledEdges coupled_edges_create(const Geometry *geometry, const Part *part,
                                  const Corners *corners, Pool *pool) {
    const size_t edges = (size_t)corner_edge_count(geometry->grid);
    size_t count = edges * corners->corners.count, distinct = 0;
    CoupledEdges coupled = {
        corners, .links = pool_allocate(pool, corners->corners.count, sizeof *coupled.links)};
    Incidence *incidences = malloc(count * sizeof *incidences);
    if (pool->failed || !incidences) {
        pool->failed = true;
        free(incidences);
        return coupled;
    }
#pragma omp parallel for
    for (size_t n = 0; n < count; n++) {
        incidences[n] = locate_edge(geometry->grid, part, &corners->corners.items[n / edges],
                                    (int)(n % edges), &coupled.links[n / edges][n % edges]);
        incidences[n].corner = (uint32_t)(n / edges);
    }
    sort_in_parallel(incidences, count, sizeof *incidences, compare_incidences);
    while (count > 0 && incidences[count - 1].site.slot == SLOTS_3D) {
        count--;
    }
    for (size_t n = 0; n < count; n++) {
        distinct += n == 0 || site_compare(incidences[n].site, incidences[n - 1].site) != 0;
    }
    coupled.edges = pool_allocate(pool, distinct, sizeof *coupled.edges);
    join_incidences(incidences, pool->failed ? 0 : count, &coupled);
    free(incidences);
#pragma omp parallel for
    for (size_t n = 0; n < coupled.count; n++) {
        choose_fluxes(geometry, part, corners, &coupled.edges[n]);
    }
    return coupled;
}
