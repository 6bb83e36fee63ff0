#include "media/cut_spectrum.h"

#include <math.h>

#include "grid/locate.h"
#include "grid/nodes.h"
#include "media/cut_cubes.h"
#include "media/growth_trial.h"

enum { LAYERS = 2 };

// The values of slanted_limit that are tried, over `whole`.
static const double LIMITS[] = {INFINITY, 1.25, 1.16, 1.1, 1.06};
// An unstable mode is missed only if the start holds this many times less of it than is usual.
static const double CERTAINTY = 1e5;
// In nepers a step. To find a slower growth would take more than about 500 steps.
static const double LEAST_GROWTH = 0.05;

// Along one axis: the nodes whose cells the part stores, and their mirror images.
typedef struct {
    int32_t *place;   // by index: its place among those, or -1
    int32_t *indices; // by place
    bool *owned;      // by index
} NodeAxis;

// The set holds numbers of node_number.
typedef struct {
    const CutCells *cuts;
    NodeAxis axes[AXES_3D];
    Box places;
    BitSet cubes;
    Site *corners; // of those cubes, as far as the part owns them
    size_t corner_count;
} Subproblem;

// A node past the last stepped cell belongs to that cell.
static void list_nodes(Subproblem *sub, Axis axis, Pool *pool) {
    const Part *part = sub->cuts->part, stepped = part_of_stepped(sub->cuts->grid);
    const size_t count = (size_t)sub->cuts->grid->cells[axis] + 1;
    const NodeAxis own = sub->axes[axis] = (NodeAxis){pool_allocate(pool, count, sizeof(int32_t)),
                                                      pool_allocate(pool, count, sizeof(int32_t)),
                                                      pool_allocate(pool, count, sizeof(bool))};
    for (int32_t index = 0; !pool->failed && (size_t)index < count; index++) {
        const FoldedIndex folded = part_index(&stepped, node_slot(axis), axis, index);
        const int64_t cell = folded.sign != 0 ? stepped.stored.from[axis] + folded.index
                                              : stepped.stored.to[axis] - 1;
        const int64_t offset = index_in_period(cell - part->stored.from[axis], part->period[axis]);
        own.owned[index] = cell >= part->owned.from[axis] && cell < part->owned.to[axis];
        own.place[index] = -1;
        if (offset >= 0 && offset < part->lattice.count[axis]) {
            own.place[index] = (int32_t)sub->places.to[axis]++;
            own.indices[own.place[index]] = index;
        }
    }
}

// False past a wall, or past the part.
static bool node_number(const Subproblem *sub, Site site, size_t *number) {
    const Grid *grid = sub->cuts->grid;
    *number = 0;
    for (Axis axis = AXES_3D; axis-- > AXIS_X;) {
        const int64_t index = grid_wrap(grid, axis, site_index(site, axis));
        if (index < 0 || index > grid->cells[axis] || sub->axes[axis].place[index] < 0) {
            return false;
        }
        *number = *number * (size_t)sub->places.to[axis] + (size_t)sub->axes[axis].place[index];
    }
    return true;
}

static Site node_of(const Subproblem *sub, size_t number) {
    const Site place = site_in_box(&sub->places, SLOT_EX, (int64_t)number);
    return (Site){sub->axes[AXIS_X].indices[place.i], sub->axes[AXIS_Y].indices[place.j],
                  sub->axes[AXIS_Z].indices[place.k], SLOT_EX};
}

static BitSet node_set(const Subproblem *sub, Pool *pool) {
    return bit_set_create((size_t)box_site_count(&sub->places), pool);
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
    BitSet slanted = node_set(sub, pool);
    sub->cubes = node_set(sub, pool);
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

static bool find_corners(Subproblem *sub, Pool *pool) {
    BitSet corners = node_set(sub, pool);
    if (pool->failed) {
        return false;
    }
#pragma omp parallel for
    for (size_t k = 0; k < sub->cubes.count; k++) {
        const Site cube = node_of(sub, sub->cubes.members[k]);
        for (int n = 0; n < 1 << AXES_3D; n++) {
            const int64_t corner[] = {cube.i + (n & 1), cube.j + (n >> 1 & 1), cube.k + (n >> 2)};
            add_node(sub, &corners, site_at(cube.slot, corner));
        }
    }
    if (!bit_set_list(&corners, pool) ||
        !(sub->corners = pool_allocate(pool, corners.count, sizeof(Site)))) {
        return false;
    }
    for (size_t k = 0; k < corners.count; k++) {
        const Site node = sub->corners[sub->corner_count] = node_of(sub, corners.members[k]);
        sub->corner_count += sub->axes[AXIS_X].owned[node.i] && sub->axes[AXIS_Y].owned[node.j] &&
                             sub->axes[AXIS_Z].owned[node.k];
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
static void set_curl(const Neighbourhood *near, Axis a, double length, TrialCell *cell) {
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

static void start_cell(const Subproblem *sub, Site site, TrialCell *cell) {
    const size_t number = grid_node_number(sub->cuts->grid, site);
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

// The trial is one for the whole grid, so the leader of a team takes it alone.
static void *collect(Team *team, void *items, size_t *count, size_t size, Pool *pool) {
    return team ? team_gather(team, items, count, size, pool) : items;
}

typedef struct {
    const TrialLinks *links;
    double top;
    int steps;
} GrowthTrial;

// With the present slanted_limit. False if memory ran out.
static bool try_limit(const Subproblem *sub, const GrowthTrial *trial, bool *grows) {
    Team *team = sub->cuts->team;
    const bool is_last = !team || team->rank == team->size - 1;
    Pool pool = {0};
    size_t count = sub->corner_count + is_last;
    TrialCell *cells = pool_allocate(&pool, count, sizeof *cells);
#pragma omp parallel for schedule(dynamic, 256)
    for (size_t k = 0; k < (cells ? sub->corner_count : 0); k++) {
        start_cell(sub, sub->corners[k], &cells[k]);
    }
    cells = cells ? collect(team, cells, &count, sizeof *cells, &pool) : NULL;
    *grows = cells && count > 0 &&
             growth_trial_grows(cells, trial->links, count - 1, trial->top, trial->steps);
    const bool tried = !pool.failed && (!team || team_broadcast(team, grows, sizeof *grows));
    pool_free(&pool);
    return tried;
}

bool cut_spectrum_choose_limit(CutCells *cuts, double courant, Pool *pool) {
    // The time step allows `most`. Modes above `safe` grow in the trial, so that those at `most`
    // show.
    const double most = cuts->whole / pow(fmin(courant, 1), 2), safe = (cuts->whole + most) / 2;
    cuts->slanted_limit = safe;
    const double growth = acosh(2 * most / safe - 1); // of a mode at `most`, in nepers a step
    if ((cuts->slanted.count == 0 && !cuts->team) || growth < LEAST_GROWTH) {
        return true;
    }
    Subproblem sub = {.cuts = cuts};
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        list_nodes(&sub, axis, pool);
    }
    if (pool->failed || !find_cubes(&sub, safe, pool) || !find_corners(&sub, pool)) {
        return false;
    }
    size_t count = sub.corner_count;
    const Site *corners = collect(cuts->team, sub.corners, &count, sizeof(Site), pool);
    // A cube holds half of each face's mass, which the limits leave out.
    const GrowthTrial trial = {growth_trial_link(cuts->grid, corners, count, pool), 2 * safe,
                               (int)ceil(log(CERTAINTY * AXES_3D * (double)(count + 1)) / growth)};
    bool grows = true;
    for (size_t k = 0; k < COUNT_OF(LIMITS) && LIMITS[k] * cuts->whole > safe && grows; k++) {
        cuts->slanted_limit = LIMITS[k] * cuts->whole;
        if (!trial.links || !try_limit(&sub, &trial, &grows)) {
            return false;
        }
    }
    cuts->slanted_limit = grows ? safe : cuts->slanted_limit;
    return true;
}
