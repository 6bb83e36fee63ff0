#include "media/coupled_terms.h"

static void add_term(FluxSum *sum, EdgeTerm term) {
    for (int k = 0; k < sum->count; k++) {
        if (sum->terms[k].edge == term.edge && sum->terms[k].flux == term.flux) {
            sum->terms[k].weight += term.weight;
            return;
        }
    }
    if (term.weight != 0) {
        sum->terms[sum->count++] = term;
    }
}

// Adds a multiple of weights on the fluxes of one piece of a corner.
static void add_piece(const CoupledEdges *coupled, uint32_t corner, int piece, int edges,
                      const float weights[CORNER_EDGES], double factor, FluxSum *sum) {
    for (int k = 0; k < edges && factor != 0; k++) {
        const EdgeLink link = coupled->links[corner][k];
        if (link.edge != NO_INDEX && weights[k] != 0) {
            add_term(sum,
                     (EdgeTerm){link.edge, coupled->edges[link.edge].ends[link.end].flux[piece],
                                factor * link.sign * weights[k]});
        }
    }
}

// Of all ends that share the edge's exchange.
static double inertia_of(const CoupledEdges *coupled, const CoupledEdge *edge) {
    double inertia = 0;
    for (const EdgeEnd *end = edge->ends; end < edge->ends + SIDE_COUNT; end++) {
        if (end->corner != NO_INDEX && edge->fluxes[end->flux[0]].exchange != 0) {
            inertia += coupled->corners->corners.items[end->corner].inertia[end->edge];
        }
    }
    return inertia;
}

void coupled_equations(const Grid *grid, const CoupledEdges *coupled, size_t index,
                       EdgeEquations *equations) {
    const CoupledEdge *edge = &coupled->edges[index];
    const int edges = corner_edge_count(grid);
    const double length = edge_length(grid, edge->site), inertia = inertia_of(coupled, edge);
    const double volume = edge_volume(grid, edge->site);
    equations->field.count = equations->exchange.count = 0;
    for (const EdgeEnd *end = edge->ends; end < edge->ends + SIDE_COUNT; end++) {
        if (end->corner == NO_INDEX) {
            add_term(&equations->field, (EdgeTerm){(uint32_t)index, end->flux[0], edge->diagonal});
            continue;
        }
        const Corner *corner = &coupled->corners->corners.items[end->corner];
        for (int n = 0; n < corner->piece_count; n++) {
            const CornerPiece *piece = &corner->pieces[n];
            const EdgeFlux flux =
                piece->share[end->edge] > 0 ? edge->fluxes[end->flux[n]] : (EdgeFlux){0};
            add_piece(coupled, end->corner, n, edges, piece->energy[end->edge], flux.share / volume,
                      &equations->field);
            add_piece(coupled, end->corner, n, edges, piece->offset, edge_sign(end->edge) / length,
                      &equations->field);
            add_piece(coupled, end->corner, n, edges, piece->energy[end->edge],
                      flux.exchange ? -flux.exchange / inertia : 0, &equations->exchange);
        }
    }
}
