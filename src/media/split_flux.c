#include "media/split_flux.h"

#include <math.h>

#include "media/corner_stability.h"

// The inertia is tried from 2^-2 to 2^4 times that at which the exchange alone resonates at c /
// cell. The least puts the lowest of its modes at about 5 cells a wavelength.
enum { LEAST_DOUBLINGS = -2, MOST_DOUBLINGS = 4 };

// Couplings below this share of the diagonal are rounding errors.
static const double NO_COUPLING = 1e-9;

// For a unit flux through each side: a piece's mean D, that times the material's factors, and by
// how much D on each side exceeds the mean.
typedef struct {
    double mean[AXES_3D][CORNER_EDGES], weighted[AXES_3D][CORNER_EDGES];
    double rest[CORNER_EDGES][CORNER_EDGES];
} PieceFields;

static PieceFields fields_of(const CornerBox *box, const CubePiece *piece) {
    PieceFields fields = {0};
    for (int k = 0; k < box->edges; k++) {
        if (piece->share[k] == 0) {
            continue;
        }
        // On a graded grid the corner is off centre, and each side has the energy of its own half.
        const double width = box->width[edge_axis(k)], lever = sqrt(2 * box->half[k] / width);
        for (Axis axis = AXIS_X; axis < (Axis)(box->edges / SIDE_COUNT); axis++) {
            fields.mean[axis][k] = lever * edge_sign(k) * piece->arm[k][axis] * box->width[axis] /
                                   (width * piece->volume);
        }
        for (int n = 0; n < box->edges; n++) {
            fields.rest[n][k] = (n == k) * lever / piece->share[k] - fields.mean[edge_axis(n)][k];
        }
    }
    return fields;
}

static void weigh_fields(const CornerBox *box, const CutCube *cube, SplitMaterial material,
                         PieceFields *fields) {
    double normal[AXES_3D], norm = 0;
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        normal[axis] = cube->normal[axis] / box->width[axis];
        norm += normal[axis] * normal[axis];
    }
    const double *root = material.per_axis;
    for (int k = 0; k < box->edges; k++) {
        double across = 0;
        for (Axis axis = AXIS_X; axis < AXES_3D && norm > 0; axis++) {
            across += normal[axis] * root[axis] * fields->mean[axis][k] / norm;
        }
        for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
            fields->weighted[axis][k] =
                root[axis] * (material.along * root[axis] * fields->mean[axis][k] +
                              (material.across - material.along) * across * normal[axis]);
        }
        for (int side = 0; side < box->edges; side++) {
            fields->rest[side][k] *= root[edge_axis(side)];
        }
    }
}

static double energy_between(const CornerBox *box, const CubePiece *piece,
                             const PieceFields *fields, int k, int n) {
    double sum = 0;
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        sum += fields->weighted[axis][k] * fields->mean[axis][n];
    }
    for (int side = 0; side < box->edges; side++) {
        const double share = piece->share[side];
        sum += share > 0 ? share / (share + piece->share[side ^ 1]) *
                               (fields->rest[side][k] * fields->rest[side][n]) / 8
                         : 0;
    }
    return corner_volume(box) * piece->volume * sum;
}

// From the corner to the cut's centroid, as shares of the box's widths.
static double to_centroid(const CornerBox *box, const CutCube *cube, Axis axis) {
    return cube->centroid[axis] + 0.5 - box->half[SIDE_COUNT * (size_t)axis] / box->width[axis];
}

static int piece_at_corner(const CornerBox *box, const CutCube *cube) {
    double height = 0;
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        height += cube->normal[axis] * to_centroid(box, cube, axis);
    }
    return height > 0;
}

static CornerPiece piece_of(const CornerBox *box, const CutCube *cube, int number,
                            SplitMaterial material) {
    const CubePiece *shape = &cube->pieces[number];
    PieceFields fields = fields_of(box, shape);
    weigh_fields(box, cube, material, &fields);
    const double scale = material.is_constant ? material.fastest : 1;
    CornerPiece piece = {.mixture = material.is_constant ? CONSTANT_MIXTURE : material.material};
    for (int k = 0; k < box->edges; k++) {
        piece.energy[k][k] = (float)(scale * energy_between(box, shape, &fields, k, k));
        for (int n = 0; n < k; n++) {
            const double energy = scale * energy_between(box, shape, &fields, k, n);
            const double least =
                NO_COUPLING * sqrt((double)piece.energy[k][k] * piece.energy[n][n]);
            piece.energy[k][n] = piece.energy[n][k] = fabs(energy) > least ? (float)energy : 0;
        }
        double offset = 0;
        for (Axis axis = AXIS_X; axis < AXES_3D && number == piece_at_corner(box, cube); axis++) {
            offset += to_centroid(box, cube, axis) * box->width[axis] * fields.weighted[axis][k];
        }
        piece.offset[k] = fabs(offset) > NO_COUPLING ? (float)(scale * offset) : 0;
    }
    return piece;
}

static bool build_from(const CornerBox *box, const SplitBox *split, const CutCube *cube,
                       Corner *corner) {
    const SplitMaterial *materials = split->materials;
    double fastest[MOST_PIECES];
    corner->piece_count = MOST_PIECES;
    for (int n = 0; n < MOST_PIECES; n++) {
        corner->pieces[n] = piece_of(box, cube, n, materials[n]);
        for (int k = 0; k < box->edges; k++) {
            corner->pieces[n].share[k] = (float)split->cube.pieces[n].share[k];
        }
        fastest[n] = materials[n].is_constant ? 1 : materials[n].fastest;
    }
    for (int doublings = LEAST_DOUBLINGS; doublings <= MOST_DOUBLINGS; doublings++) {
        for (int k = 0; k < box->edges; k++) {
            const double stiffness = fastest[0] * corner->pieces[0].energy[k][k] +
                                     fastest[1] * corner->pieces[1].energy[k][k];
            corner->inertia[k] = corner_side_is_cut(corner, k)
                                     ? (float)ldexp(stiffness / box->inverse_mu, doublings)
                                     : 0;
        }
        if (corner_allows_step(box, corner, fastest)) {
            return true;
        }
    }
    return false;
}

bool split_flux_build(const CornerBox *box, const SplitBox *split, Corner *corner) {
    return build_from(box, split, &split->shifted, corner) ||
           build_from(box, split, &split->cube, corner);
}
