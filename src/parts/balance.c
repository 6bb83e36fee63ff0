#include "parts/balance.h"

#include "core/energy_sum.h"

// In the time of one cell's step.
typedef struct {
    int most_steps;
    double pass;          // for each cell: to bring it from memory and back
    double copy;          // for each cell of a halo
    double latency;       // of an exchange
    double halo[AXES_3D]; // by axis: what a cell of a halo counts for
} DeviceCosts;

// By GPU and by 3-D. Halos along x are short spans, and along the other axes the CPU
// steps only as much of them as is still needed. A GPU's windows are long along x and z, so halos
// there leave it little interior to step while they travel.
static const DeviceCosts COSTS[2][2] = {
    {{24, 4, 10, 2e4, {2, 1}}, {24, 1.2, 8, 5e3, {2, 0.7, 0.7}}},
    {{24, 12, 20, 2e7, {2, 1}}, {4, 1e3, 8, 2e6, {3, 1, 1.25}}}};
// Each divides a batch, and the usual strides of the DFT or twice them.
static const int STEPS[] = {1, 2, 3, 4, 6, 12, 24};

double workload_cost(const Workload *workload, const Box *box) {
    double cost = (double)box_cell_count(&workload->lattice, box);
    for (size_t k = 0; k < workload->surcharge_count; k++) {
        const Box both = box_overlap(box, &workload->surcharges[k].cells);
        cost += workload->surcharges[k].cost * (double)box_cell_count(&workload->lattice, &both);
    }
    return cost;
}

// Cut number n along an axis lies at first + n spacing.
typedef struct {
    int64_t first, spacing, count;
} CutPlaces;

static CutPlaces cut_places(const Workload *workload, Axis axis) {
    const int64_t cells = lattice_box(&workload->lattice).to[axis];
    const int64_t spacing = axis == AXIS_X ? ENERGY_GROUP : 1;
    const int64_t first = (workload->energy_start + spacing - 1) % spacing + 1;
    return (CutPlaces){first, spacing, divide_up(index_max(cells - first, 0), spacing)};
}

// The cost of a cell in the plane that halves the cost along an axis.
static double cost_at_middle_cut(const Workload *workload, Axis axis) {
    const Box all = lattice_box(&workload->lattice);
    const double half = workload_cost(workload, &all) / 2;
    Box before = all, plane = all;
    while (box_extent(&plane, axis) > 1) {
        before.to[axis] = (plane.from[axis] + plane.to[axis]) / 2;
        (workload_cost(workload, &before) < half ? plane.from : plane.to)[axis] = before.to[axis];
    }
    return workload_cost(workload, &plane) / (double)box_cell_count(&workload->lattice, &plane);
}

// A cut along a thin layer of dear cells, such as a metasurface, would put it in both parts.
static DeviceCosts with_dear_planes(const Workload *workload, DeviceCosts costs) {
    static const double HARMLESS_RATIO = 1.5;
    double cuts[AXES_3D], least = INFINITY;
    for (Axis axis = AXIS_X; axis < lattice_axes(&workload->lattice); axis++) {
        cuts[axis] = cost_at_middle_cut(workload, axis);
        least = fmin(least, cuts[axis]);
    }
    for (Axis axis = AXIS_X; axis < lattice_axes(&workload->lattice); axis++) {
        costs.halo[axis] *= cuts[axis] > HARMLESS_RATIO * least ? cuts[axis] / least : 1;
    }
    return costs;
}

// The time of a step in the slowest part, if all owned cells cost the same.
static double step_time(const Workload *workload, const Split *split, const DeviceCosts *costs) {
    double owned = 1, stored = 1;
    for (Axis axis = AXIS_X; axis < lattice_axes(&split->lattice); axis++) {
        const int parts = split->shape[axis];
        const CutPlaces places = cut_places(workload, axis);
        if (parts > (workload->uncut[axis] ? 1 : places.count + 1)) {
            return INFINITY;
        }
        const int sides = parts == 1 ? 0 : parts > 2 || split->lattice.periodic[axis] ? 2 : 1;
        const int64_t cells = split->lattice.count[axis];
        const double width =
            (double)index_min(round_up(divide_up(cells, parts), places.spacing), cells);
        owned *= width;
        stored *= width + sides * split->steps * costs->halo[axis];
    }
    const double passes = (stored - owned) * costs->copy + owned * costs->pass + costs->latency;
    return stored + passes / split->steps;
}

static Split best_shape(const Workload *workload, int count, const DeviceCosts *costs) {
    Split best = {0};
    double least = INFINITY;
    for (int z = 1; z <= (lattice_is_3d(&workload->lattice) ? count : 1); z++) {
        for (int y = 1; count % z == 0 && y <= count / z; y++) {
            for (size_t k = 0; count / z % y == 0 && k < COUNT_OF(STEPS); k++) {
                const Split split = {workload->lattice,
                                     {count / z / y, y, z},
                                     count,
                                     .steps = STEPS[k],
                                     STEPS[k] + 1};
                const double time = step_time(workload, &split, costs);
                if (STEPS[k] <= costs->most_steps && time < least) {
                    best = split;
                    least = time;
                }
            }
        }
    }
    return best;
}

// Of a piece with its halos along one axis.
static double stored_cost(const Workload *workload, const Split *split, Box piece, Axis axis) {
    const bool periodic = split->lattice.periodic[axis];
    piece.from[axis] -= periodic || piece.from[axis] > 0 ? split->steps : 0;
    piece.to[axis] += periodic || piece.to[axis] < split->lattice.count[axis] ? split->steps : 0;
    return workload_cost(workload, &piece);
}

// The cut, from `low` to `high`, that leaves the nearest to one of `parts` equal shares before it.
// The later halos are taken to cost what the cells between them do.
static int64_t find_cut(const Workload *workload, const Split *split, const Box *rest, Axis axis,
                        int parts, int64_t low, int64_t high) {
    const CutPlaces places = cut_places(workload, axis);
    int64_t best = low;
    for (double least = INFINITY; low <= high;) {
        const int64_t middle = (low + high) / 2;
        Box before = *rest, after = *rest;
        before.to[axis] = after.from[axis] = places.first + middle * places.spacing;
        const double halos = 2.0 * split->steps * (parts - 2) / (double)box_extent(&after, axis);
        const double later =
            (stored_cost(workload, split, after, axis) + halos * workload_cost(workload, &after)) /
            (parts - 1);
        const double own = stored_cost(workload, split, before, axis);
        best = fmax(own, later) < least ? middle : best;
        least = fmin(least, fmax(own, later));
        low = own < later ? middle + 1 : low;
        high = own < later ? high : middle - 1;
    }
    return best;
}

// Cuts the box of the first piece into pieces of equal cost, which lie `stride` apart.
static void cut_box(const Workload *workload, const Split *split, Axis axis, Box *pieces,
                    int stride) {
    const CutPlaces places = cut_places(workload, axis);
    Box rest = *pieces;
    int64_t cut = -1;
    for (int parts = split->shape[axis]; parts > 1; parts--, pieces += stride) {
        cut = find_cut(workload, split, &rest, axis, parts, cut + 1, places.count + 1 - parts);
        *pieces = rest;
        pieces->to[axis] = rest.from[axis] = places.first + cut * places.spacing;
    }
    *pieces = rest;
}

Split split_choose(const Workload *workload, int count, bool on_gpu, Pool *pool) {
    const DeviceCosts costs =
        with_dear_planes(workload, COSTS[on_gpu][lattice_is_3d(&workload->lattice)]);
    Split split = best_shape(workload, count, &costs);
    Box *owned = pool_allocate(pool, (size_t)count, sizeof *owned);
    if (split.count == 0 || !owned) {
        return (Split){0};
    }
    owned[0] = lattice_box(&workload->lattice);
    int group = count;
    for (Axis axis = AXES_3D; axis-- > AXIS_X; group /= split.shape[axis]) {
        for (int first = 0; first < count; first += group) {
            cut_box(workload, &split, axis, owned + first, group / split.shape[axis]);
        }
    }
    split.owned = owned;
    return split;
}
