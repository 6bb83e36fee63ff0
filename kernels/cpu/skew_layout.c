#include "cpu/skew_layout.h"

#include "cpu/workers.h"

enum {
    MOST_PARTS = 256,
    CACHE_BYTES = 768 << 10, // a thread's share of the second-level cache
};

// In the time of one cell update within that cache: to bring a cell into it and back, the same from
// main memory, and to start a row, a box and all workers.
static const double CACHE_COST = 4, MEMORY_COST = 3, ROW_COST = 48, BOX_COST = 300,
                    START_COST = 5000;
// The share of the longest chain of dependent boxes for which each further worker is idle.
static const double IDLE_SHARE = 0.6;

static int64_t index_count(const Lattice *lattice, Axis axis) {
    return divide_up(lattice->count[axis], axis == AXIS_X ? VOLUME_BLOCK : 1);
}

SkewRegion skew_region(const Lattice *lattice, const SkewLayout *layout, RegionKind kind,
                       int64_t part) {
    const int reach = layout->reach;
    SkewRegion region;
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        const bool slides = lattice->periodic[axis] && axis != AXIS_X; // a row wraps by itself
        region.start[axis] = (IndexRange){0, index_count(lattice, axis)};
        region.slope[axis] = (IndexRange){slides ? reach : 0, slides ? reach : 0};
    }
    if (layout->parts > 1) {
        const Axis axis = layout->cut_axis;
        const int64_t count = index_count(lattice, axis);
        const int64_t from = count * part / layout->parts, to = count * (part + 1) / layout->parts;
        const bool periodic = lattice->periodic[axis];
        const IndexRange inward = {periodic || from > 0 ? reach : 0,
                                   periodic || to < count ? -reach : 0};
        region.start[axis] = (IndexRange){kind == REGIONS_PARTS ? from : to, to};
        region.slope[axis] = kind == REGIONS_PARTS ? inward : (IndexRange){-reach, reach};
    }
    return region;
}

// How far any region of a kind reaches along an axis, in the skewed coordinate index + reach step.
// The coupled stage follows one index behind.
static int64_t skewed_extent(const Lattice *lattice, const SkewLayout *layout, RegionKind kind,
                             Axis axis, int steps) {
    const int64_t count = lattice->count[axis], reach = layout->reach;
    const int64_t skew = reach * (steps - 1), lead = reach > 1 ? STAGE_COUPLED + 1 : STAGE_E;
    if (layout->parts > 1 && axis == layout->cut_axis) {
        return kind == REGIONS_SEAMS ? 2 * skew + lead
                                     : divide_up(count, layout->parts) + skew + reach - 1;
    }
    return count + (lattice->periodic[axis] ? 2 * skew + lead : skew + reach - 1);
}

BoxIndex skew_box_count(const Lattice *lattice, const SkewLayout *layout, RegionKind kind,
                        int steps) {
    const bool last_has_seam = layout->parts > 1 && lattice->periodic[layout->cut_axis];
    return (BoxIndex){
        .part = layout->parts - (kind == REGIONS_SEAMS && !last_has_seam),
        .band = divide_up(skewed_extent(lattice, layout, kind, AXIS_Y, steps), layout->box_rows),
        .stage = divide_up(steps, layout->box_steps),
        .slab = divide_up(skewed_extent(lattice, layout, kind, AXIS_Z, steps), layout->box_planes)};
}

// The cells along an axis of the widest part.
static double part_side(const Lattice *lattice, const SkewLayout *layout, Axis axis) {
    return (double)divide_up(lattice->count[axis], axis == layout->cut_axis ? layout->parts : 1);
}

// The time of one cell's update, with its share of the traffic and of the start of its row.
static double cell_cost(const Lattice *lattice, const SkewLayout *layout, double cell_bytes) {
    const bool cut = layout->parts > 1;
    const double width = part_side(lattice, layout, AXIS_X);
    const double rows = fmin(layout->box_rows, part_side(lattice, layout, AXIS_Y));
    const double planes =
        fmin(layout->reach * layout->box_steps, part_side(lattice, layout, AXIS_Z));
    const double held_bytes = (rows + 1) * (planes + 1) * width * cell_bytes;
    const double reloads = 1.0 / layout->box_steps + (double)layout->reach / layout->box_rows;
    const double spills = fmin(fmax(held_bytes / CACHE_BYTES - 1, 0), 1);
    const double seam_share = cut ? 2.0 * layout->reach * layout->round_steps *
                                        (double)layout->parts /
                                        (double)index_count(lattice, layout->cut_axis)
                                  : 0;
    return 1 + CACHE_COST * (reloads * (1 + seam_share / 4) + spills) +
           MEMORY_COST * (1 + seam_share) / layout->round_steps +
           ROW_COST * (cut && layout->cut_axis == AXIS_X ? 2 : 1) / width;
}

// The time of a step: the workers' equal shares, and the wait for the longest chain of boxes.
static double step_cost(const Lattice *lattice, const SkewLayout *layout, double cell_bytes) {
    const double cost = cell_cost(lattice, layout, cell_bytes);
    const double box = cost * part_side(lattice, layout, AXIS_X) * layout->box_steps *
                       fmin(layout->box_rows, part_side(lattice, layout, AXIS_Y)) *
                       fmin(layout->box_planes, part_side(lattice, layout, AXIS_Z));
    double work = cost * (double)lattice_length(lattice) * layout->round_steps, chain = 0;
    for (RegionKind kind = 0; kind < (layout->parts > 1 ? REGION_KIND_COUNT : 1); kind++) {
        const BoxIndex count = skew_box_count(lattice, layout, kind, layout->round_steps);
        work += BOX_COST * (double)(pipeline_columns(count) * count.slab);
        chain += START_COST + box * (double)(count.band + count.stage + count.slab - 2) /
                                  (kind == REGIONS_SEAMS ? 2 : 1);
    }
    return (work + chain * (layout->workers - 1) * IDLE_SHARE) / layout->workers /
           layout->round_steps;
}

// The size of as few equal pieces as make up `total`, with none over `most`.
static int equal_piece(int total, int64_t most) {
    return (int)divide_up(total, divide_up(total, most));
}

// The best boxes for a layout whose parts are given.
static SkewLayout with_best_boxes(const Lattice *lattice, SkewLayout layout, double cell_bytes) {
    static const int SHAPES[][3] = {{12, 24, 8}, {12, 12, 8}, {8, 16, 8}, {8, 12, 8}, {6, 12, 8},
                                    {6, 8, 8},   {4, 8, 8},   {4, 6, 4},  {4, 4, 4},  {3, 4, 4},
                                    {2, 4, 4},   {2, 2, 2}}; // steps, rows and planes
    SkewLayout best = layout;
    double least = INFINITY;
    for (size_t k = 0; k < COUNT_OF(SHAPES); k++) {
        layout.box_steps = equal_piece(layout.round_steps, SHAPES[k][0]);
        layout.box_rows = SHAPES[k][1];
        layout.box_planes = SHAPES[k][2];
        const double cost = step_cost(lattice, &layout, cell_bytes);
        best = cost < least ? layout : best;
        least = fmin(cost, least);
    }
    return best;
}

SkewLayout skew_layout_choose(const Problem *problem, double cell_bytes, int threads, int steps) {
    const Lattice *lattice = &problem->lattice;
    const int reach = problem->coupling.site_count > 0 ? 2 : 1;
    const SkewLayout whole = {.workers = workers_for(threads, lattice_length(lattice) * steps),
                              .reach = reach,
                              .parts = 1,
                              .round_steps = steps};
    SkewLayout best = with_best_boxes(lattice, whole, cell_bytes);
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        // Two seams must not meet within a part.
        const int64_t room = index_count(lattice, axis) / 2 / reach;
        for (int64_t parts = 2; parts <= index_min(room, MOST_PARTS); parts *= 2) {
            SkewLayout cut = {whole.workers, reach, axis, parts,
                              .round_steps = equal_piece(steps, room / parts)};
            cut = with_best_boxes(lattice, cut, cell_bytes);
            if (step_cost(lattice, &cut, cell_bytes) < step_cost(lattice, &best, cell_bytes)) {
                best = cut;
            }
        }
    }
    return best;
}
