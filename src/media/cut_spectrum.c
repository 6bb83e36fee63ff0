#include "media/cut_spectrum.h"

#include <math.h>

#include "grid/locate.h"
#include "media/cut_cubes.h"

enum { LAYERS = 2, PARALLEL_CELLS = 4096 };

// The values of slanted_limit that are tried, over `whole`.
static const double LIMITS[] = {INFINITY, 1.25, 1.16, 1.1, 1.06};
// An unstable mode is missed only if the start holds this many times less of it than is usual.
static const double CERTAINTY = 1e5;
// In nepers a step. To find a slower growth would take more than about 500 steps.
static const double LEAST_GROWTH = 0.05;

// The three edges and the three faces at the lowest corner of a cube. With (a, b, c) in cyclic
// order, edge a lies between the faces c of this cell and of the one below along b, and likewise
// the faces b along c. The operator is curlᵀ curl / mass.
typedef struct {
    size_t below[AXES_3D], above[AXES_3D]; // the last cell, which stays 0, stands for missing ones
    float curl[AXES_3D][2][SIDE_COUNT];    // [a][along b or c][the face below, or its own]
    float inverse_root_mass[AXES_3D];
    float e[AXES_3D], h[AXES_3D], change[AXES_3D];
} Cell;

// Both sets hold numbers of node_number.
typedef struct {
    const CutCells *cuts;
    Box nodes;
    BitSet cubes;
    BitSet corners; // of those cubes
    Cell *cells;    // one for each of them, and one more
} Subproblem;

// False past a wall.
static bool node_number(const Subproblem *sub, Site site, size_t *number) {
    bool inside = true;
    *number = 0;
    for (Axis axis = AXES_3D; axis-- > AXIS_X;) {
        const int64_t index = grid_wrap(sub->cuts->grid, axis, site_index(site, axis));
        inside &= index >= 0 && index < sub->nodes.to[axis];
        *number = *number * (size_t)sub->nodes.to[axis] + (size_t)index;
    }
    return inside;
}

static Site node_of(const Subproblem *sub, size_t number) {
    return site_in_box(&sub->nodes, SLOT_EX, (int64_t)number);
}

static void add_node(const Subproblem *sub, BitSet *set, Site site) {
    size_t number;
    if (node_number(sub, site, &number)) {
        bit_set_add(set, number);
    }
}

// Adds a cube, those around it, and their mirror images along this axis and the later ones.
static void add_around(Subproblem *sub, Site cube, Axis axis) {
    if (axis == AXES_3D) {
        if (cube_is_in_grid(sub->cuts->grid, cube)) {
            add_node(sub, &sub->cubes, cube);
        }
        return;
    }
    const FoldAxis *fold = &sub->cuts->part->fold.axes[axis];
    const int64_t to_image = fold->low - 1 - 2 * site_index(cube, axis);
    for (int64_t step = -LAYERS; step <= LAYERS; step++) {
        add_around(sub, site_moved(cube, axis, step), axis + 1);
        if (fold->parity != 0) {
            add_around(sub, site_moved(cube, axis, to_image + step), axis + 1);
        }
    }
}

static bool find_cubes(Subproblem *sub, double limit, Pool *pool) {
    const CutCells *cuts = sub->cuts;
    BitSet slanted = bit_set_create((size_t)box_site_count(&sub->nodes), pool);
    sub->cubes = bit_set_create((size_t)box_site_count(&sub->nodes), pool);
    for (size_t k = 0; k < cuts->slanted.count && !pool->failed; k++) {
        const Site face = cut_site_of(cuts, cuts->slanted.members[k]);
        add_node(sub, &slanted, face);
        add_node(sub, &slanted, site_moved(face, slot_axis(face.slot), -1));
    }
    if (pool->failed || !bit_set_list(&slanted, pool)) {
        return false;
    }
#pragma omp parallel for schedule(dynamic, 256)
    for (size_t k = 0; k < slanted.count; k++) {
        const Site cube = node_of(sub, slanted.members[k]);
        if (cube_is_in_grid(cuts->grid, cube) && !cube_is_within(cuts, cube, limit)) {
            add_around(sub, cube, AXIS_X);
        }
    }
    return bit_set_list(&sub->cubes, pool);
}

static size_t cell_at(const Subproblem *sub, Site site) {
    size_t number;
    const bool found = node_number(sub, site, &number) && bit_set_has(&sub->corners, number);
    return found ? bit_set_rank(&sub->corners, number) : sub->corners.count;
}

static bool link_cells(Subproblem *sub, Pool *pool) {
    sub->corners = bit_set_create((size_t)box_site_count(&sub->nodes), pool);
    if (pool->failed) {
        return false;
    }
#pragma omp parallel for
    for (size_t k = 0; k < sub->cubes.count; k++) {
        const Site cube = node_of(sub, sub->cubes.members[k]);
        for (int n = 0; n < 1 << AXES_3D; n++) {
            const int64_t corner[] = {cube.i + (n & 1), cube.j + (n >> 1 & 1), cube.k + (n >> 2)};
            add_node(sub, &sub->corners, site_at(cube.slot, corner));
        }
    }
    if (!bit_set_list(&sub->corners, pool) ||
        !(sub->cells = pool_allocate(pool, sub->corners.count + 1, sizeof(Cell)))) {
        return false;
    }
#pragma omp parallel for
    for (size_t k = 0; k < sub->corners.count; k++) {
        const Site node = node_of(sub, sub->corners.members[k]);
        for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
            sub->cells[k].below[axis] = cell_at(sub, site_moved(node, axis, -1));
            sub->cells[k].above[axis] = cell_at(sub, site_moved(node, axis, 1));
        }
    }
    return true;
}

// The cubes around a node: their widths below and above it, and which of them the set holds.
typedef struct {
    double width[AXES_3D][SIDE_COUNT];
    double volume[1 << AXES_3D]; // bit a is set for those below it along a; 0 outside the set
} Neighbourhood;

static Neighbourhood neighbourhood_of(const Subproblem *sub, Site node) {
    Neighbourhood near;
    for (int n = 0; n < AXES_3D * SIDE_COUNT; n++) {
        const Axis axis = (Axis)(n / SIDE_COUNT);
        const Site edge = slot_beside(node, slot_of(PHASE_E, axis), axis, n % SIDE_COUNT - 1);
        near.width[axis][n % SIDE_COUNT] = grid_relative_width(sub->cuts->grid, edge, axis);
    }
    for (int n = 0; n < 1 << AXES_3D; n++) {
        const int64_t cube[] = {node.i - (n & 1), node.j - (n >> 1 & 1), node.k - (n >> 2)};
        size_t number;
        near.volume[n] =
            node_number(sub, site_at(node.slot, cube), &number) && bit_set_has(&sub->cubes, number);
        for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
            near.volume[n] *= near.width[axis][!(n >> axis & 1)];
        }
    }
    return near;
}

// A cube of volume V adds V / 4 to the edge's volume, and V / 4 times ±2 H / width to its sum for
// each of two faces. The edge's energy is its open length times sum² / volume.
static void set_curl(const Neighbourhood *near, Axis a, double length, Cell *cell) {
    const Axis b = next_axis(a), c = next_axis(b);
    double sums[2][SIDE_COUNT] = {0}, volume = 0;
    for (int n = 0; n < SIDE_COUNT * SIDE_COUNT; n++) {
        const int p = n / SIDE_COUNT, q = n % SIDE_COUNT;
        const double quarter = near->volume[(1 - p) << b | (1 - q) << c] / 4;
        volume += quarter;
        sums[0][p] += quarter * (p ? 2 : -2) / near->width[b][p];
        sums[1][q] -= quarter * (q ? 2 : -2) / near->width[c][q];
    }
    const double factor = volume > 0 ? sqrt(length / volume) : 0;
    for (int n = 0; n < 2 * SIDE_COUNT; n++) {
        cell->curl[a][n / SIDE_COUNT][n % SIDE_COUNT] =
            (float)(factor * sums[n / SIDE_COUNT][n % SIDE_COUNT]);
    }
}

// From -1 to 1.
static float random_of(uint64_t number) {
    for (int round = 0; round < 3; round++) {
        number = ((number ^ number >> 32) + 1) * UINT64_C(0x9e3779b97f4a7c15);
    }
    return (float)(number >> 40) / (1 << 23) - 1;
}

static void start_cell(const Subproblem *sub, size_t number, Cell *cell) {
    Site site = node_of(sub, number);
    const Neighbourhood near = neighbourhood_of(sub, site);
    for (Axis a = AXIS_X; a < AXES_3D; a++) {
        site.slot = slot_of(PHASE_E, a);
        set_curl(&near, a, open_fraction(sub->cuts, site), cell);
        site.slot = slot_of(PHASE_H, a);
        const double volume = (near.volume[0] + near.volume[1 << a]) / 2;
        cell->inverse_root_mass[a] =
            volume > 0 ? (float)(1 / sqrt(volume * cut_cubes_area(sub->cuts, site))) : 0;
        cell->h[a] = cell->inverse_root_mass[a] * random_of(AXES_3D * number + a);
    }
}

static void step_edges(const Cell *cells, Cell *cell) {
    for (Axis a = AXIS_X; a < AXES_3D; a++) {
        const Axis b = next_axis(a), c = next_axis(b);
        cell->e[a] = cell->curl[a][0][SIDE_LOW] * cells[cell->below[b]].h[c] +
                     cell->curl[a][0][SIDE_HIGH] * cell->h[c] +
                     cell->curl[a][1][SIDE_LOW] * cells[cell->below[c]].h[b] +
                     cell->curl[a][1][SIDE_HIGH] * cell->h[b];
    }
}

// Returns whether H² times the mass exceeds `bound` on a face.
static bool step_faces(const Cell *cells, Cell *cell, float gain, bool first, float bound) {
    bool exceeds = false;
    for (Axis c = AXIS_X; c < AXES_3D; c++) {
        const Axis a = next_axis(c), b = next_axis(a);
        const Cell *along_a = &cells[cell->above[a]], *along_b = &cells[cell->above[b]];
        const float force = cell->curl[a][0][SIDE_HIGH] * cell->e[a] +
                            along_b->curl[a][0][SIDE_LOW] * along_b->e[a] +
                            cell->curl[b][1][SIDE_HIGH] * cell->e[b] +
                            along_a->curl[b][1][SIDE_LOW] * along_a->e[b];
        const float inverse_mass = cell->inverse_root_mass[c] * cell->inverse_root_mass[c];
        const float change = gain * inverse_mass * force;
        cell->change[c] = first ? -change / 2 : cell->change[c] - change;
        cell->h[c] += cell->change[c];
        exceeds |= cell->h[c] * cell->h[c] > bound * inverse_mass;
    }
    return exceeds;
}

// Leapfrog steps apply Chebyshev's polynomials of 1 - 2 λ / top. If no λ is above `top`, the sum of
// H² times mass never exceeds its first value, which is below the number of faces.
static bool grows(const Subproblem *sub, double top, int steps) {
    const size_t count = sub->corners.count;
#pragma omp parallel for schedule(dynamic, 256)
    for (size_t k = 0; k < count; k++) {
        start_cell(sub, sub->corners.members[k], &sub->cells[k]);
    }
    bool grown = false;
    for (int step = 0; step < steps && !grown; step++) {
#pragma omp parallel for if (count > PARALLEL_CELLS)
        for (size_t k = 0; k < count; k++) {
            step_edges(sub->cells, &sub->cells[k]);
        }
#pragma omp parallel for if (count > PARALLEL_CELLS) reduction(|| : grown)
        for (size_t k = 0; k < count; k++) {
            grown = step_faces(sub->cells, &sub->cells[k], (float)(4 / top), step == 0,
                               (float)(AXES_3D * count)) ||
                    grown;
        }
    }
    return grown;
}

bool cut_spectrum_choose_limit(CutCells *cuts, double courant, Pool *pool) {
    // The time step allows `most`. Modes above `safe` grow in the trial, so that those at `most`
    // show.
    const double most = cuts->whole / pow(fmin(courant, 1), 2), safe = (cuts->whole + most) / 2;
    Subproblem sub = {.cuts = cuts};
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        sub.nodes.to[axis] = cuts->grid->cells[axis] + 1;
    }
    cuts->slanted_limit = safe;
    const double growth = acosh(2 * most / safe - 1); // of a mode at `most`, in nepers a step
    if (cuts->slanted.count == 0 || growth < LEAST_GROWTH) {
        return true;
    }
    if (!find_cubes(&sub, safe, pool) || !link_cells(&sub, pool)) {
        return false;
    }
    const double steps = ceil(log(CERTAINTY * AXES_3D * (double)(sub.corners.count + 1)) / growth);
    for (size_t k = 0; k < COUNT_OF(LIMITS) && LIMITS[k] * cuts->whole > safe; k++) {
        cuts->slanted_limit = LIMITS[k] * cuts->whole;
        // A cube holds half of each face's mass, which the limits leave out.
        if (!grows(&sub, 2 * safe, (int)steps)) {
            return true;
        }
    }
    cuts->slanted_limit = safe;
    return true;
}
