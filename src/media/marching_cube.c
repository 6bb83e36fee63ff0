#include "media/marching_cube.h"

#include <math.h>

enum { CUBE_EDGES = 12, SIDE_VERTICES = 4, SHIFTS = 2 };

// A crossing keeps this far from a vertex, so that no piece vanishes.
static const double LEAST_CROSSING = 0.01;
// How far a crossing may lie off the plane of the cut.
static const double MOST_WARP = 0.2;
// How far the cut may be moved. A smooth face needs about 1 / (4 radius).
static const double MOST_SHIFT = 0.08;
// A smaller cut is moved less, since errors of the fill would decide its place.
static const double SMALL_AREA = 0.2;

typedef struct {
    double at[AXES_3D];
} CubePoint;

static double dot(const double a[AXES_3D], const double b[AXES_3D]) {
    return a[AXIS_X] * b[AXIS_X] + a[AXIS_Y] * b[AXIS_Y] + a[AXIS_Z] * b[AXIS_Z];
}

static CubePoint vertex_point(int vertex) {
    return (CubePoint){{(vertex & 1) - 0.5, (vertex >> 1 & 1) - 0.5, (vertex >> 2) - 0.5}};
}

static CubePoint crossing_point(const CubeSamples *samples, int low, Axis axis) {
    CubePoint point = vertex_point(low);
    point.at[axis] += fmin(fmax(samples->crossing[low][axis], LEAST_CROSSING), 1 - LEAST_CROSSING);
    return point;
}

// The outline of a piece's share of a side, anticlockwise about its axis. Returns the number of its
// points, which is 6 if the side is cut twice.
static int side_outline(const CubeSamples *samples, int piece, int edge, CubePoint points[]) {
    const Axis a = edge_axis(edge), b = next_axis(a), c = next_axis(b);
    const int first = edge % SIDE_COUNT << a;
    const int ring[] = {first, first | 1 << b, first | 1 << b | 1 << c, first | 1 << c, first};
    int count = 0;
    for (int k = 0; k < SIDE_VERTICES; k++) {
        if (samples->piece[ring[k]] == piece) {
            points[count++] = vertex_point(ring[k]);
        }
        if (samples->piece[ring[k]] != samples->piece[ring[k + 1]]) {
            points[count++] = crossing_point(samples, ring[k] & ring[k + 1], k % 2 ? c : b);
        }
    }
    return count;
}

// Leaves the share's own centroid in `arm`. False if the side is cut twice.
static bool measure_side(const CubeSamples *samples, int piece, int edge, CubePiece *own) {
    const Axis a = edge_axis(edge), b = next_axis(a), c = next_axis(b);
    CubePoint points[2 * SIDE_VERTICES];
    const int count = side_outline(samples, piece, edge, points);
    double *centroid = own->arm[edge];
    for (int k = 0; k < count; k++) {
        const double *p = points[k].at, *q = points[(k + 1) % count].at;
        const double area = (p[b] * q[c] - p[c] * q[b]) / 2;
        own->share[edge] += area;
        centroid[b] += area * (p[b] + q[b]) / 3;
        centroid[c] += area * (p[c] + q[c]) / 3;
    }
    centroid[a] = edge_sign(edge) * 0.5;
    centroid[b] /= count > 0 ? own->share[edge] : 1;
    centroid[c] /= count > 0 ? own->share[edge] : 1;
    return count < 6;
}

static int list_crossings(const CubeSamples *samples, CubePoint points[CUBE_EDGES]) {
    int count = 0;
    for (int n = 0; n < CUBE_VERTICES * AXES_3D; n++) {
        const int low = n / AXES_3D, axis = n % AXES_3D;
        if (samples->piece[low] != samples->piece[low | 1 << axis]) {
            points[count++] = crossing_point(samples, low, (Axis)axis);
        }
    }
    return count;
}

// The cut closes piece 0, so its area and its moment are those of the piece's sides.
static bool place_cut(const CubeSamples *samples, CutCube *cube) {
    double moment[AXES_3D] = {0}, *normal = cube->normal;
    for (int edge = 0; edge < CORNER_EDGES; edge++) {
        const Axis a = edge_axis(edge), b = next_axis(a), c = next_axis(b);
        const double area = edge_sign(edge) * cube->pieces[0].share[edge];
        normal[a] += area;
        moment[b] += area * cube->pieces[0].arm[edge][c];
        moment[c] -= area * cube->pieces[0].arm[edge][b];
    }
    CubePoint points[CUBE_EDGES];
    const int count = list_crossings(samples, points);
    const double squared = dot(normal, normal);
    double height = 0, warp = 0;
    for (int k = 0; k < count; k++) {
        height += dot(normal, points[k].at) / count;
    }
    for (int k = 0; k < count; k++) {
        warp = fmax(warp, fabs(dot(normal, points[k].at) - height));
    }
    for (Axis a = AXIS_X; a < AXES_3D; a++) {
        const Axis b = next_axis(a), c = next_axis(b);
        cube->centroid[a] =
            (normal[b] * moment[c] - normal[c] * moment[b] + normal[a] * height) / squared;
    }
    return squared > 0 && warp <= MOST_WARP * sqrt(squared);
}

// By Gauss's theorem, in which the cut has no part.
static void measure_volume(const CutCube *cube, int edges, CubePiece *piece) {
    for (int edge = 0; edge < edges; edge++) {
        for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
            piece->arm[edge][axis] -= cube->centroid[axis];
        }
        piece->volume += piece->share[edge] * edge_sign(edge) * piece->arm[edge][edge_axis(edge)] *
                         SIDE_COUNT / edges;
    }
}

bool cube_cut(const CubeSamples *samples, int edges, CutCube *cube) {
    *cube = (CutCube){0};
    bool simple = true;
    for (int n = 0; n < MOST_PIECES * CORNER_EDGES; n++) {
        simple &=
            measure_side(samples, n % MOST_PIECES, n / MOST_PIECES, &cube->pieces[n % MOST_PIECES]);
    }
    simple = simple && place_cut(samples, cube);
    for (int piece = 0; piece < MOST_PIECES && simple; piece++) {
        measure_volume(cube, edges, &cube->pieces[piece]);
        simple = cube->pieces[piece].volume > 0;
    }
    return simple;
}

// Moves each crossing so that piece 0 grows by a layer of this thickness.
static CubeSamples shifted(CubeSamples samples, const double normal[AXES_3D], double shift) {
    const double area = sqrt(dot(normal, normal));
    for (int n = 0; n < CUBE_VERTICES * AXES_3D; n++) {
        const int low = n / AXES_3D, axis = n % AXES_3D;
        if (samples.piece[low] != samples.piece[low | 1 << axis] && normal[axis] != 0) {
            samples.crossing[low][axis] +=
                (samples.piece[low] == 0 ? shift : -shift) * area / fabs(normal[axis]);
        }
    }
    return samples;
}

CutCube cube_shift(const CubeSamples *samples, int edges, const CutCube *cube, double volume) {
    CutCube best = *cube, next;
    double shift = 0;
    for (int k = 0; k < SHIFTS; k++) {
        const double area = sqrt(dot(best.normal, best.normal));
        shift += (volume - best.pieces[0].volume) / fmax(area, SMALL_AREA);
        shift = fmin(fmax(shift, -MOST_SHIFT), MOST_SHIFT);
        const CubeSamples moved = shifted(*samples, cube->normal, shift);
        best = cube_cut(&moved, edges, &next) ? next : best;
    }
    return best;
}
