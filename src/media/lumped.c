#include "media/lumped.h"

#include "core/constants.h"
#include "geometry/gap.h"
#include "media/media_response.h"
#include "media/pole_runs.h"

typedef LIST(Pole) Poles;

typedef struct {
    const Media *media;
    Real *const *inverse_material, *const *conductance;
    Poles poles; // their strengths are multiplied by m once that is final
    LIST(SitePoles) sites;
} Lowering;

static int compare_edges(const void *first, const void *second) {
    const LumpedEdge *a = first, *b = second;
    const int order = site_compare(a->site, b->site);
    return order != 0 ? order : (a->element > b->element) - (a->element < b->element);
}

static bool add_gap(const Media *media, size_t element, LumpedEdges *edges) {
    const LumpedElement *given = &media->scenario->elements[element];
    Gap gap;
    bool added = gap_find(media->geometry, given, &gap);
    LumpedEdge edge = {
        .circuit = circuit_of(given, media->grid->dt), gap.length / gap.area, element};
    for (int64_t n = 0; added && n < box_site_count(&gap.sites); n++) {
        const Site site = grid_locate(media->grid, site_in_box(&gap.sites, gap.slot, n)).site;
        const Box cell = {{site.i, site.j, site.k}, {site.i + 1, site.j + 1, site.k + 1}};
        Box pieces[MOST_STORED_PIECES];
        const int count = part_pieces(&media->part, &cell, pieces);
        for (int k = 0; k < count && added; k++) {
            edge.site = site_at(gap.slot, pieces[k].from);
            added = LIST_PUSH(edges, edge);
        }
    }
    return added;
}

bool lumped_edges_find(const Media *media, LumpedEdges *edges) {
    bool found = true;
    for (size_t k = 0; k < media->scenario->element_count && found; k++) {
        found = add_gap(media, k, edges);
    }
    if (edges->count > 0) {
        qsort(edges->items, edges->count, sizeof *edges->items, compare_edges);
    }
    return found;
}

static int compare_site_to_edge(const void *site, const void *edge) {
    return site_compare(*(const Site *)site, ((const LumpedEdge *)edge)->site);
}

bool lumped_edges_hold(const LumpedEdges *edges, Site site) {
    return edges->count > 0 &&
           bsearch(&site, edges->items, edges->count, sizeof *edges->items, compare_site_to_edge);
}

// Lists the poles of the site's material, with its conduction as one of them, and returns its
// 1 / m. Materials in series cannot be driven by the edge's own field, so they keep their ε and
// their conductivity at the main frequency.
static double take_material(Lowering *lowering, Site site, double per_epsilon, bool *added) {
    const Media *media = lowering->media;
    const Problem *problem = &media->coefficients;
    const size_t at = part_element(&media->part, site);
    const Medium *medium = media_poles(media, site);
    const double inverse = lowering->inverse_material[site.slot][at];
    double material = 1 / inverse;
    double conductance =
        lowering->conductance[site.slot] ? lowering->conductance[site.slot][at] : 0;
    if (medium && !medium_is_lone(problem, medium)) {
        const double complex epsilon = media_response(media, site, media->frequency);
        conductance = per_epsilon * cimag(epsilon) * 2 * PI * media->frequency * media->grid->dt;
        material = fmax(per_epsilon * creal(epsilon), material) + conductance / 2;
        medium = NULL;
    }
    for (uint32_t k = 0; medium && k < medium->pole_count; k++) {
        Pole pole = problem->poles[medium->first_pole + k];
        pole.strength = (Real)(pole.strength / inverse);
        *added &= LIST_PUSH(&lowering->poles, pole);
    }
    if (conductance > 0) {
        *added &= LIST_PUSH(&lowering->poles, (Pole){1, 0, (Real)conductance});
    }
    return material;
}

// `edges` are all those of one site.
static bool lower_site(Lowering *lowering, const LumpedEdge *edges, size_t count) {
    const Media *media = lowering->media;
    const Site site = edges->site;
    const size_t at = part_element(&media->part, site), first = lowering->poles.count;
    const double vacuum = scaling_of(media->scenario, media->grid).vacuum_inverse[site.slot];
    const double per_epsilon = 1 / (vacuum * wall_factor(media->grid, site));
    bool added = true;
    double total = take_material(lowering, site, per_epsilon, &added);
    for (const LumpedEdge *edge = edges; edge < edges + count; edge++) {
        const double per_farad = per_epsilon * edge->shape / VACUUM_PERMITTIVITY;
        total += per_farad * edge->circuit.capacitance;
        for (int k = 0; k < edge->circuit.pole_count; k++) {
            const CircuitPole *pole = &edge->circuit.poles[k];
            added &= LIST_PUSH(&lowering->poles, (Pole){(Real)pole->damping, (Real)pole->spring,
                                                        (Real)(per_farad * pole->strength)});
        }
    }
    const Real inverse = (Real)(1 / total);
    lowering->inverse_material[site.slot][at] = inverse;
    if (lowering->conductance[site.slot]) {
        lowering->conductance[site.slot][at] = 0;
    }
    for (size_t k = first; k < lowering->poles.count; k++) {
        lowering->poles.items[k].strength *= inverse;
    }
    return added && LIST_PUSH(&lowering->sites,
                              (SitePoles){site, first, (uint32_t)(lowering->poles.count - first)});
}

bool lumped_edges_apply(const LumpedEdges *edges, Real *const inverse_material[SLOTS_3D],
                        Real *const conductance[SLOTS_3D], Pool *pool, Media *media) {
    Lowering lowering = {media, inverse_material, .conductance = conductance};
    bool applied = true;
    for (size_t first = 0, end = 0; first < edges->count && applied; first = end) {
        const Site site = edges->items[first].site;
        while (end < edges->count && site_compare(edges->items[end].site, site) == 0) {
            end++;
        }
        if (part_carries_field(&media->part, site) &&
            inverse_material[site.slot][part_element(&media->part, site)] != 0) {
            applied = lower_site(&lowering, &edges->items[first], end - first);
        }
    }
    applied = applied && (lowering.sites.count == 0 ||
                          pole_runs_replace(lowering.sites.items, lowering.sites.count,
                                            lowering.poles.items, pool, &media->coefficients));
    LIST_FREE(&lowering.poles);
    LIST_FREE(&lowering.sites);
    return applied;
}
