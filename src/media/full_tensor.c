#include "media/full_tensor.h"

#include <math.h>

#include "media/corner_stability.h"

enum { BISECTIONS = 12 };

// 1 - trace P² is about (cell / radius)² / 6 on a smooth face, and up to 1/2 at a right angle. The
// blend goes from 0 to 1 between these.
static const double SMOOTH_SPREAD = 0.02, SHARP_SPREAD = 0.1;
// The energy stays above this share of that in the densest material, so that no cell resonates.
static const double LEAST_ENERGY = 0.25;

Tensor tensor_inverse(const Tensor *given) {
    Tensor inverse;
    double determinant = 0;
    for (Axis a = AXIS_X; a < AXES_3D; a++) {
        const Axis b = next_axis(a), c = next_axis(b);
        for (Axis u = AXIS_X; u < AXES_3D; u++) {
            const Axis v = next_axis(u), w = next_axis(v);
            inverse.of[u][a] =
                given->of[b][v] * given->of[c][w] - given->of[b][w] * given->of[c][v];
        }
        determinant += given->of[a][AXIS_X] * inverse.of[AXIS_X][a];
    }
    for (int n = 0; n < AXES_3D * AXES_3D; n++) {
        inverse.of[n / AXES_3D][n % AXES_3D] /= determinant;
    }
    return inverse;
}

// Γ Π⁻¹ for one edge along each axis. In 2-D, z has no part in the others.
static Tensor exact_tensor(const CornerBox *box, const EpsilonMeans *means,
                           const int edges[AXES_3D]) {
    Tensor to_e, to_d, product = {0};
    for (int n = 0; n < AXES_3D * AXES_3D; n++) {
        const int a = n / AXES_3D, b = n % AXES_3D, edge = edges[a];
        to_e.of[a][b] = edge < box->edges ? means->to_e[edge][b] : a == b;
        to_d.of[a][b] = edge < box->edges ? means->to_d[edge][b] : a == b;
    }
    const Tensor from_d = tensor_inverse(&to_d);
    for (int n = 0; n < AXES_3D * AXES_3D * AXES_3D; n++) {
        const int a = n / (AXES_3D * AXES_3D), b = n / AXES_3D % AXES_3D, c = n % AXES_3D;
        product.of[a][b] += to_e.of[a][c] * from_d.of[c][b];
    }
    return product;
}

// The energies of both tensors.
typedef struct {
    double exact[CORNER_EDGES][CORNER_EDGES], safe[CORNER_EDGES][CORNER_EDGES];
} Energies;

static void add_octant(const CornerBox *box, const EpsilonMeans *means, const int edges[AXES_3D],
                       Energies *energies) {
    const int axes = box->edges == CORNER_EDGES ? AXES_3D : AXES_2D;
    const Tensor exact = exact_tensor(box, means, edges);
    const double volume = box->half[edges[AXIS_X]] * box->half[edges[AXIS_Y]] *
                          (axes == AXES_3D ? box->half[edges[AXIS_Z]] : 1);
    for (int a = 0; a < axes; a++) {
        for (int b = 0; b < axes; b++) {
            energies->exact[edges[a]][edges[b]] += volume * (exact.of[a][b] + exact.of[b][a]) / 2;
            energies->safe[edges[a]][edges[b]] += volume * means->safe.of[a][b];
        }
    }
}

static void blend(const CornerBox *box, const Energies *energies, double share, Corner *corner) {
    for (int k = 0; k < box->edges; k++) {
        for (int n = 0; n < box->edges; n++) {
            const double exact = share < 1 ? (1 - share) * energies->exact[k][n] : 0;
            corner->pieces[0].energy[k][n] = (float)(exact + share * energies->safe[k][n]);
        }
    }
}

static bool is_safe(const CornerBox *box, const EpsilonMeans *means, const Corner *corner) {
    return corner_exceeds(box, &corner->pieces[0], LEAST_ENERGY / means->largest) &&
           corner_allows_step(box, corner, (const double[MOST_PIECES]){1, 1});
}

static double share_for_sharpness(const EpsilonMeans *means) {
    double spread = 1;
    for (int n = 0; n < AXES_3D * AXES_3D; n++) {
        spread -= pow(means->normals[n / AXES_3D][n % AXES_3D], 2);
    }
    return fmin(fmax((spread - SMOOTH_SPREAD) / (SHARP_SPREAD - SMOOTH_SPREAD), 0), 1);
}

void full_tensor_build(const CornerBox *box, const EpsilonMeans *means, Corner *corner) {
    corner->piece_count = 1;
    corner->pieces[0] = (CornerPiece){CONSTANT_MIXTURE, .share = {1, 1, 1, 1, 1, 1}};
    Energies energies = {0};
    for (int octant = 0; octant < 1 << box->edges / SIDE_COUNT; octant++) {
        const int edges[AXES_3D] = {octant & 1, 2 + (octant >> 1 & 1), 4 + (octant >> 2)};
        add_octant(box, means, edges, &energies);
    }
    double unsafe = share_for_sharpness(means), safe = 1;
    blend(box, &energies, unsafe, corner);
    if (unsafe == 1 || is_safe(box, means, corner)) {
        return;
    }
    for (int k = 0; k < BISECTIONS; k++) {
        const double middle = (unsafe + safe) / 2;
        blend(box, &energies, middle, corner);
        *(is_safe(box, means, corner) ? &safe : &unsafe) = middle;
    }
    blend(box, &energies, safe, corner);
}
