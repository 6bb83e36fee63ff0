#include "media/corner_stability.h"

#include <math.h>

// H lies on the box's 12 edges. The rates of exchange on its sides follow.
enum { LOOPS = 12, UNKNOWNS = LOOPS + CORNER_EDGES };

// Lets a box of vacuum pass at the Courant limit, whatever its rounding.
static const double SLACK = 1 + 1e-6;

// By Cholesky's factorisation, which spoils the lower triangle. Rows of zeros are passed over.
static bool is_positive(double matrix[][UNKNOWNS], int size) {
    for (int k = 0; k < size; k++) {
        if (!(matrix[k][k] >= 0)) {
            return false;
        }
        for (int row = k + 1; row < size; row++) {
            const double factor = matrix[row][k] == 0 ? 0 : matrix[row][k] / matrix[k][k];
            for (int column = k + 1; column <= row; column++) {
                matrix[row][column] -= factor * matrix[column][k];
            }
        }
    }
    return true;
}

bool corner_exceeds(const CornerBox *box, const CornerPiece *piece, double inverse_epsilon) {
    double excess[CORNER_EDGES][UNKNOWNS];
    for (int k = 0; k < box->edges; k++) {
        for (int n = 0; n <= k; n++) {
            excess[k][n] = piece->energy[k][n];
        }
        excess[k][k] -=
            inverse_epsilon * corner_volume(box) * box->half[k] / box->width[edge_axis(k)];
    }
    return is_positive(excess, box->edges);
}

// The H along an axis that lies on the sides of two edges.
static int loop_between(int first, int second) {
    const Axis along = third_axis(edge_axis(first), edge_axis(second));
    const bool in_order = edge_axis(first) == next_axis(along);
    return 4 * (int)along + (in_order ? first : second) % 2 + 2 * ((in_order ? second : first) % 2);
}

// What changes one piece's flux through a side: the H around it, and its own rate of exchange.
typedef struct {
    int count, unknown[5];
    double weight[5];
} FluxRate;

static FluxRate flux_rate(const CornerBox *box, const Corner *corner, int piece, int edge) {
    FluxRate rate = {0};
    const double share = corner->pieces[piece].share[edge];
    for (int other = 0; other < box->edges && share > 0; other++) {
        const Axis across = edge_axis(other);
        if (across != edge_axis(edge)) {
            const int turn = across == next_axis(edge_axis(edge)) ? 1 : -1;
            rate.unknown[rate.count] = loop_between(edge, other);
            rate.weight[rate.count++] = share * turn * edge_sign(other) / box->width[across];
        }
    }
    if (corner_side_is_cut(corner, edge)) {
        rate.unknown[rate.count] = LOOPS + edge;
        rate.weight[rate.count++] = piece == 0 ? 1 : -1;
    }
    return rate;
}

static void subtract_stiffness(const CornerBox *box, const Corner *corner, int piece, double scale,
                               double margin[][UNKNOWNS]) {
    FluxRate rates[CORNER_EDGES];
    for (int edge = 0; edge < box->edges; edge++) {
        rates[edge] = flux_rate(box, corner, piece, edge);
    }
    for (int k = 0; k < box->edges; k++) {
        for (int n = 0; n < box->edges; n++) {
            const double energy = scale * corner->pieces[piece].energy[k][n];
            for (int a = 0; a < rates[k].count && energy != 0; a++) {
                for (int b = 0; b < rates[n].count; b++) {
                    margin[rates[k].unknown[a]][rates[n].unknown[b]] -=
                        rates[k].weight[a] * energy * rates[n].weight[b];
                }
            }
        }
    }
}

bool corner_allows_step(const CornerBox *box, const Corner *corner,
                        const double fastest[MOST_PIECES]) {
    double margin[UNKNOWNS][UNKNOWNS] = {{0}};
    for (int k = 0; k < box->edges; k++) {
        margin[LOOPS + k][LOOPS + k] = 4 * SLACK * corner->inertia[k];
        for (int n = 0; n < k - k % SIDE_COUNT; n++) {
            const double volume =
                box->half[k] * box->half[n] * box->width[third_axis(edge_axis(k), edge_axis(n))];
            margin[loop_between(k, n)][loop_between(k, n)] = 4 * SLACK * volume / box->inverse_mu;
        }
    }
    for (int piece = 0; piece < corner->piece_count; piece++) {
        subtract_stiffness(box, corner, piece, fastest[piece] * box->inverse_epsilon, margin);
    }
    return is_positive(margin, corner->piece_count > 1 ? UNKNOWNS : LOOPS);
}
