#include "media/wire_trial.h"

#include "core/constants.h"

enum { CELL_EDGES = 12, CELL_FACES = 6, REACH = 3, STEPS = 120, BISECTIONS = 4 };

// An eigenvalue this share above the tried limit grows 20,000 times in those steps.
static const double RESOLVED = 0.002;

// Edge 4 a + n lies along axis a, on the high side of the next axis if n is odd, and on that of the
// last if n is above 1. Face 2 a + side is normal to axis a.
typedef struct {
    uint32_t edges[CELL_EDGES];
    float stiffness[CELL_FACES], raise[CELL_FACES];
} TrialCube;

typedef struct {
    float inverse_mass, field, change, force;
} TrialEdge;

typedef LIST(Place) Places;

typedef struct {
    TrialCube *cubes;
    TrialEdge *edges;
    size_t cube_count, edge_count;
} Trial;

static int compare(const void *a, const void *b) {
    return place_compare(*(const Place *)a, *(const Place *)b);
}

static void sort_unique(Places *places) {
    size_t count = 0;
    if (places->count > 0) {
        qsort(places->items, places->count, sizeof(Place), compare);
    }
    for (size_t k = 0; k < places->count; k++) {
        places->items[count] = places->items[k];
        count += count == 0 || compare(&places->items[count - 1], &places->items[k]) != 0;
    }
    places->count = count;
}

// Grows the cells at the corners along one axis after another.
static bool find_cells(const Marks *marks, Places *cells) {
    bool added = true;
    for (size_t k = 0; k < marks->list.count && added; k++) {
        const Mark *mark = &marks->list.items[k];
        added = mark->kind != MARK_CORNER || LIST_PUSH(cells, mark->place);
    }
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        const size_t count = cells->count;
        Places grown = {0};
        for (size_t k = 0; k < count && added; k++) {
            for (int32_t move = 1 - 2 * REACH; move < 2 * REACH && added; move++) {
                Place place = place_shifted(cells->items[k], axis, move);
                added = !(place.at[axis] & 1) || !place_wrap(marks->grid, &place) ||
                        LIST_PUSH(&grown, place);
            }
        }
        LIST_FREE(cells);
        *cells = grown;
        sort_unique(cells);
    }
    return added;
}

static Place edge_of(const Grid *grid, Place cell, int n) {
    const Axis b = next_axis((Axis)(n / 4)), c = next_axis(b);
    Place edge = place_shifted(place_shifted(cell, b, n & 1 ? 1 : -1), c, n & 2 ? 1 : -1);
    place_wrap(grid, &edge);
    return edge;
}

// Lengths are in reference lengths. The edges' inverse_mass gathers their mass.
static TrialCube cube_at(const Marks *marks, Place cell, const Places *edges, TrialEdge *masses) {
    const Grid *grid = marks->grid;
    const double admittance = 1 / marks_value(marks, MARK_IMPEDANCE, cell, 1);
    double width[AXES_3D], volume = 1;
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        width[axis] = place_width(grid, cell, axis) / grid_reference_length(grid);
        volume *= width[axis];
    }
    TrialCube cube;
    for (int n = 0; n < CELL_EDGES; n++) {
        const Place edge = edge_of(grid, cell, n);
        const Place *found = bsearch(&edge, edges->items, edges->count, sizeof edge, compare);
        cube.edges[n] = (uint32_t)(found - edges->items);
        masses[cube.edges[n]].inverse_mass +=
            (float)(admittance * volume / pow(2 * width[n / 4], 2));
    }
    for (int n = 0; n < CELL_FACES; n++) {
        const Place face = place_shifted(cell, (Axis)(n / 2), n & 1 ? 1 : -1);
        cube.stiffness[n] = (float)(admittance * pow(width[n / 2], 2) / (2 * volume));
        cube.raise[n] = (float)(marks_value(marks, MARK_CORNER, face, 1) - 1);
    }
    return cube;
}

// At the Nyquist frequency, a wire's conductance G acts as a capacitance of G dt / 2, if that is
// more than the edge has.
static bool build(const Marks *marks, const Places *cells, Trial *trial) {
    const Grid *grid = marks->grid;
    Places edges = {0};
    bool built = true;
    for (size_t k = 0; k < CELL_EDGES * cells->count && built; k++) {
        built =
            LIST_PUSH(&edges, edge_of(grid, cells->items[k / CELL_EDGES], (int)(k % CELL_EDGES)));
    }
    sort_unique(&edges);
    *trial = (Trial){calloc(cells->count + 1, sizeof(TrialCube)),
                     calloc(edges.count + 1, sizeof(TrialEdge)), cells->count, edges.count};
    built = built && trial->cubes && trial->edges;
    for (size_t k = 0; k < cells->count && built && edges.items; k++) {
        trial->cubes[k] = cube_at(marks, cells->items[k], &edges, trial->edges);
    }
    const double per_siemens = grid->dt / (2 * VACUUM_PERMITTIVITY * grid_reference_length(grid));
    for (size_t k = 0; k < edges.count && built; k++) {
        const double wire = per_siemens * marks_value(marks, MARK_WIRE, edges.items[k], 0);
        trial->edges[k].inverse_mass = (float)(1 / fmax(trial->edges[k].inverse_mass, wire));
    }
    LIST_FREE(&edges);
    return built;
}

// Adds curlᵀ curl of the fields to the forces.
static void add_forces(const TrialCube *cube, float share, TrialEdge *edges) {
    for (int face = 0; face < CELL_FACES; face++) {
        const int side = face & 1, b = (face / 2 + 1) % 3, c = (face / 2 + 2) % 3;
        TrialEdge *b_low = &edges[cube->edges[4 * b + 2 * side]],
                  *b_high = &edges[cube->edges[4 * b + 2 * side + 1]];
        TrialEdge *c_low = &edges[cube->edges[4 * c + side]],
                  *c_high = &edges[cube->edges[4 * c + side + 2]];
        const float curl = cube->stiffness[face] * (1 + share * cube->raise[face]) *
                           (b_low->field + c_high->field - b_high->field - c_low->field);
        b_low->force += curl;
        c_high->force += curl;
        b_high->force -= curl;
        c_low->force -= curl;
    }
}

// No mode below `top` ever exceeds its first amplitude.
static bool grows(const Trial *trial, float share, double top) {
    uint32_t random = 1;
    double first = 0;
    for (TrialEdge *edge = trial->edges; edge < trial->edges + trial->edge_count; edge++) {
        random = 1664525 * random + 1013904223;
        const float value = (float)(random >> 8) / (1 << 23) - 1;
        *edge = (TrialEdge){edge->inverse_mass, .field = value * sqrtf(edge->inverse_mass)};
        first += edge->inverse_mass > 0 ? value * value : 0;
    }
    double norm = first;
    for (int step = 0; step < STEPS && norm <= 2 * first; step++) {
        for (size_t k = 0; k < trial->cube_count; k++) {
            add_forces(&trial->cubes[k], share, trial->edges);
        }
        norm = 0;
        for (TrialEdge *edge = trial->edges; edge < trial->edges + trial->edge_count; edge++) {
            edge->change -= (float)((step == 0 ? 2 : 4) / top) * edge->inverse_mass * edge->force;
            edge->field += edge->change;
            edge->force = 0;
            norm += edge->inverse_mass > 0 ? edge->field * edge->field / edge->inverse_mass : 0;
        }
    }
    return norm > 2 * first;
}

static double stable_share(const Trial *trial, double top) {
    if (!grows(trial, 1, top)) {
        return 1;
    }
    float stable = 0, unstable = 1;
    for (int k = 0; k < BISECTIONS; k++) {
        const float share = (stable + unstable) / 2;
        *(grows(trial, share, top) ? &unstable : &stable) = share;
    }
    return stable;
}

double wire_trial_share(Marks *marks, double courant) {
    const Grid *grid = marks->grid;
    const double whole =
        pow(2 * grid_reference_length(grid) / (SPEED_OF_LIGHT * grid_courant_limit(grid)), 2);
    Places cells = {0};
    Trial trial = {0};
    marks->failed |= !find_cells(marks, &cells) || !build(marks, &cells, &trial);
    const double share =
        marks->failed ? 0 : stable_share(&trial, (1 - RESOLVED) * whole / (courant * courant));
    LIST_FREE(&cells);
    free(trial.cubes);
    free(trial.edges);
    return share;
}
