#include "geometry/gap.h"

#include "geometry/ray.h"
#include "grid/locate.h"
#include "grid/site.h"

// In cells: metal this near to a grid point holds it.
static const double TOUCH = 1e-3;

// Places count in the grid's lines.
typedef struct {
    const Geometry *geometry;
    Axis axis;
    double low[AXES_3D], high[AXES_3D];
    bool failed;
} GapSearch;

// The share of the way between two lines along the gap that lies in conductors.
static double metal_on_ray(GapSearch *search, const double column[AXES_3D], double low,
                           double high) {
    const Grid *grid = search->geometry->grid;
    double ends[SIDE_COUNT][AXES_3D] = {{0}};
    Bounds box = {0};
    for (Axis axis = AXIS_X; axis < grid_axes(grid); axis++) {
        const double from = axis == search->axis ? low : column[axis];
        const double to = axis == search->axis ? high : column[axis];
        ends[SIDE_LOW][axis] = grid_line_position(grid, axis, from);
        ends[SIDE_HIGH][axis] = grid_line_position(grid, axis, to);
        box.from[axis] = grid_line_position(grid, axis, from - TOUCH);
        box.to[axis] = grid_line_position(grid, axis, to + TOUCH);
    }
    const Region all = region_of_geometry(search->geometry);
    RegionStore store = {0};
    Region near;
    Ray ray = {search->geometry, .region = &near};
    double share = 0;
    if (region_clip(&all, box, &store, &near)) {
        ray_cast(&ray, ends[SIDE_LOW], ends[SIDE_HIGH]);
    } else {
        search->failed = true;
    }
    for (const RaySegment *at = ray.segments.items; at < ray.segments.items + ray.segments.count;
         at++) {
        share += ray_segment_is_conductor(&ray, at) ? at->to - at->from : 0;
    }
    search->failed |= !ray_close(&ray);
    region_store_free(&store);
    return share;
}

// The most on four rays around the column, which may lie in a face of the metal.
static double metal_share(GapSearch *search, const double column[AXES_3D], double low,
                          double high) {
    double share = 0;
    for (int corner = 0; corner < 4; corner++) {
        double beside[AXES_3D] = {column[AXIS_X], column[AXIS_Y], column[AXIS_Z]};
        beside[next_axis(search->axis)] += corner & 1 ? TOUCH : -TOUCH;
        beside[next_axis(next_axis(search->axis))] += corner & 2 ? TOUCH : -TOUCH;
        share = fmax(share, metal_on_ray(search, beside, low, high));
    }
    return share;
}

static bool is_in_metal(GapSearch *search, const double column[AXES_3D], double line) {
    return metal_share(search, column, line - TOUCH, line + TOUCH) > 0;
}

static int ends_near_metal(GapSearch *search, const double column[AXES_3D]) {
    const double low = search->low[search->axis], high = search->high[search->axis];
    return (metal_share(search, column, low - 0.5, low + 0.5) > 0) +
           (metal_share(search, column, high - 0.5, high + 0.5) > 0);
}

// The lines within the element's width, or else the nearer of the two beside it, unless the other
// meets more metal.
static void choose_columns(GapSearch *search, Axis across, double middle[AXES_3D]) {
    const double first = ceil(search->low[across] - TOUCH),
                 last = floor(search->high[across] + TOUCH);
    if (first <= last) {
        const Grid *grid = search->geometry->grid;
        search->low[across] = first;
        search->high[across] = grid_is_periodic(grid, across)
                                   ? fmin(last, first + (double)grid->cells[across] - 1)
                                   : last;
        return;
    }
    const double nearer = round(middle[across]), other = first + last - nearer;
    middle[across] = other;
    const int on_other = ends_near_metal(search, middle);
    middle[across] = nearer;
    middle[across] = on_other > ends_near_metal(search, middle) ? other : nearer;
    search->low[across] = search->high[across] = middle[across];
}

static double choose_end(GapSearch *search, const double column[AXES_3D], double end,
                         int outwards) {
    const double nearest = round(end);
    const bool falls_short = outwards * (end - nearest) > TOUCH &&
                             !is_in_metal(search, column, nearest) &&
                             is_in_metal(search, column, nearest + outwards);
    return falls_short ? nearest + outwards : nearest;
}

// Edges that lie wholly in a terminal are left out.
static void choose_ends(GapSearch *search, const double column[AXES_3D]) {
    const Axis axis = search->axis;
    double low = choose_end(search, column, search->low[axis], -1);
    double high = choose_end(search, column, search->high[axis], 1);
    if (high <= low) {
        low = floor(column[axis]);
        high = low + 1;
    }
    while (high - low > 1 && metal_share(search, column, low, low + 1) > 1 - TOUCH) {
        low++;
    }
    while (high - low > 1 && metal_share(search, column, high - 1, high) > 1 - TOUCH) {
        high--;
    }
    search->low[axis] = low;
    search->high[axis] = high;
}

static double site_volume(const Grid *grid, Site site) {
    return wall_share(grid, site) * grid_volume(grid_corrected(grid), site);
}

static void measure(const Grid *grid, Axis axis, Gap *gap) {
    const Site first = site_at(gap->slot, gap->sites.from);
    for (int64_t n = 0; n < box_extent(&gap->sites, axis); n++) {
        gap->length += grid_length(grid_corrected(grid), site_moved(first, axis, n));
    }
    for (int64_t n = 0; n < box_site_count(&gap->sites); n++) {
        gap->area += site_volume(grid, site_in_box(&gap->sites, gap->slot, n)) / gap->length;
    }
}

bool gap_find(const Geometry *geometry, const LumpedElement *element, Gap *gap) {
    const Grid *grid = geometry->grid;
    GapSearch search = {geometry, .axis = element->axis};
    double middle[AXES_3D] = {0};
    for (Axis axis = AXIS_X; axis < grid_axes(grid); axis++) {
        search.low[axis] = grid_line(grid, axis, fmin(element->from[axis], element->to[axis]));
        search.high[axis] = grid_line(grid, axis, fmax(element->from[axis], element->to[axis]));
        middle[axis] = (search.low[axis] + search.high[axis]) / 2;
    }
    for (Axis axis = AXIS_X; axis < grid_axes(grid); axis++) {
        if (axis != element->axis) {
            choose_columns(&search, axis, middle);
        }
    }
    choose_ends(&search, middle);
    *gap = (Gap){component_slot((Component)(COMPONENT_EX + element->axis), grid->polarization),
                 .sites.to[AXIS_Z] = 1};
    for (Axis axis = AXIS_X; axis < grid_axes(grid); axis++) {
        const bool is_along = axis == element->axis;
        const double first = grid_line_position(grid, axis, search.low[axis] + is_along / 2.0);
        gap->sites.from[axis] = llround(grid_index(grid, gap->slot, axis, first));
        gap->sites.to[axis] =
            gap->sites.from[axis] + llround(search.high[axis] - search.low[axis]) + !is_along;
    }
    measure(grid, element->axis, gap);
    return !search.failed;
}

double gap_weight(const Grid *grid, const Gap *gap, Site site) {
    return site_volume(grid, site) / gap->area;
}

void edge_end(const Grid *grid, Site site, Side side, double point[AXES_3D]) {
    const Axis axis = (Axis)(slot_component(site.slot, grid->polarization) - COMPONENT_EX);
    point[AXIS_Z] = 0;
    site_position(grid, site, point);
    point[axis] += (side == SIDE_LOW ? -0.5 : 0.5) * grid_length(grid, site);
}
