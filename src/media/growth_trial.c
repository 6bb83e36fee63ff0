#include "media/growth_trial.h"

#include "core/sort.h"
#include "grid/locate.h"
#include "grid/site.h"

enum { PARALLEL_CELLS = 4096 };

typedef struct {
    size_t number, cell;
} NumberedNode;

size_t grid_node_number(const Grid *grid, Site node) {
    size_t number = 0;
    for (Axis axis = AXES_3D; axis-- > AXIS_X;) {
        const int64_t index = grid_wrap(grid, axis, site_index(node, axis));
        if (index < 0 || index > grid->cells[axis]) {
            return SIZE_MAX;
        }
        number = number * (size_t)(grid->cells[axis] + 1) + (size_t)index;
    }
    return number;
}

static int compare_numbers(const void *first, const void *second) {
    const NumberedNode *a = first, *b = second;
    return (a->number > b->number) - (a->number < b->number);
}

static size_t cell_at(const Grid *grid, const NumberedNode *sorted, size_t count, Site node) {
    const NumberedNode key = {grid_node_number(grid, node), 0};
    const NumberedNode *found = bsearch(&key, sorted, count, sizeof key, compare_numbers);
    return found ? found->cell : count;
}

const TrialLinks *growth_trial_link(const Grid *grid, const Site *nodes, size_t count, Pool *pool) {
    NumberedNode *sorted = pool_allocate(pool, count, sizeof *sorted);
    TrialLinks *links = pool_allocate(pool, count, sizeof *links);
    if (!sorted || !links) {
        return NULL;
    }
    for (size_t k = 0; k < count; k++) {
        sorted[k] = (NumberedNode){grid_node_number(grid, nodes[k]), k};
    }
    sort_in_parallel(sorted, count, sizeof *sorted, compare_numbers);
#pragma omp parallel for
    for (size_t k = 0; k < count; k++) {
        for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
            links[k].below[axis] = cell_at(grid, sorted, count, site_moved(nodes[k], axis, -1));
            links[k].above[axis] = cell_at(grid, sorted, count, site_moved(nodes[k], axis, 1));
        }
    }
    return links;
}

static void step_edges(const TrialCell *cells, const TrialLinks *links, TrialCell *cell) {
    for (Axis a = AXIS_X; a < AXES_3D; a++) {
        const Axis b = next_axis(a), c = next_axis(b);
        cell->e[a] = cell->curl[a][0][SIDE_LOW] * cells[links->below[b]].h[c] +
                     cell->curl[a][0][SIDE_HIGH] * cell->h[c] +
                     cell->curl[a][1][SIDE_LOW] * cells[links->below[c]].h[b] +
                     cell->curl[a][1][SIDE_HIGH] * cell->h[b];
    }
}

// Returns whether H² times the mass exceeds `bound` on a face.
static bool step_faces(const TrialCell *cells, const TrialLinks *links, TrialCell *cell, float gain,
                       bool first, float bound) {
    bool exceeds = false;
    for (Axis c = AXIS_X; c < AXES_3D; c++) {
        const Axis a = next_axis(c), b = next_axis(a);
        const TrialCell *along_a = &cells[links->above[a]], *along_b = &cells[links->above[b]];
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
bool growth_trial_grows(TrialCell *cells, const TrialLinks *links, size_t count, double top,
                        int steps) {
    bool grown = false;
    for (int step = 0; step < steps && !grown; step++) {
#pragma omp parallel for if (count > PARALLEL_CELLS)
        for (size_t k = 0; k < count; k++) {
            step_edges(cells, &links[k], &cells[k]);
        }
#pragma omp parallel for if (count > PARALLEL_CELLS) reduction(|| : grown)
        for (size_t k = 0; k < count; k++) {
            grown = step_faces(cells, &links[k], &cells[k], (float)(4 / top), step == 0,
                               (float)(AXES_3D * count)) ||
                    grown;
        }
    }
    return grown;
}
