#include "model/gap_checks.h"

#include "core/format.h"
#include "geometry/gap.h"
#include "media/media_response.h"

// An edge conducts if its current is this many times that of vacuum.
static const double CONDUCTING = 100;
// In cells: a smaller move is not worth a note.
static const double NOTED_MOVE = 0.01;

static Gap *find_gaps(const Geometry *geometry) {
    const Scenario *scenario = geometry->scenario;
    Gap *gaps = calloc(scenario->element_count + 1, sizeof *gaps);
    for (size_t k = 0; gaps && k < scenario->element_count; k++) {
        if (!gap_find(geometry, &scenario->elements[k], &gaps[k])) {
            free(gaps);
            return NULL;
        }
    }
    return gaps;
}

static Site edge_from(const Grid *grid, const double node[AXES_3D], Axis axis, Side side) {
    const Slot slot = component_slot((Component)(COMPONENT_EX + axis), grid->polarization);
    int64_t index[AXES_3D] = {0};
    for (Axis along = AXIS_X; along < grid_axes(grid); along++) {
        const double line = grid_line(grid, along, node[along]) + (along == axis) * (side - 0.5);
        index[along] =
            llround(grid_index(grid, slot, along, grid_line_position(grid, along, line)));
    }
    return site_at(slot, index);
}

static bool gap_holds(const Gap *gap, Site site) {
    return site.slot == gap->slot &&
           box_holds(&gap->sites, (const int64_t[]){site.i, site.j, site.k});
}

// Whether current can go on from a node: into a conductor, another element or the next period.
static bool is_connected(const Media *media, const Gap *gaps, const Gap *own,
                         const double node[AXES_3D]) {
    const Grid *grid = media->grid;
    bool connected = false;
    for (int n = 0; n < SIDE_COUNT * (int)grid_axes(grid) && !connected; n++) {
        const Axis axis = (Axis)(n / SIDE_COUNT);
        const Site edge = edge_from(grid, node, axis, (Side)(n % SIDE_COUNT));
        if (gap_holds(own, edge) || wall_share(grid, edge) == 0) {
            continue;
        }
        const Site within = grid_locate(grid, edge).site;
        connected = cabs(media_response(media, edge, media->frequency)) > CONDUCTING;
        for (size_t k = 0; k < media->scenario->element_count && !connected; k++) {
            connected = gap_holds(&gaps[k], edge) || gap_holds(&gaps[k], within);
        }
    }
    size_t shape = NO_SHAPE;
    return connected || (shape_at_point(media->scenario, grid, node, &shape) &&
                         shape_is_conductor(media->geometry, shape));
}

static Status check_gap(const Media *media, const Gap *gaps, size_t number, Report *report) {
    const LumpedElement *element = &media->scenario->elements[number];
    const Gap *gap = &gaps[number];
    const int axes = (int)grid_axes(media->grid);
    double point[AXES_3D];
    for (int64_t n = 0; n < box_site_count(&gap->sites); n++) {
        const Site site = site_in_box(&gap->sites, gap->slot, n);
        site_position(media->grid, site, point);
        if (isinf(creal(media_response(media, site, media->frequency)))) {
            return report_error(report, section_origin(&element->section, "from"),
                                "%s '%s' is shorted by metal at (%s); leave a gap of at least one "
                                "cell in the metal, from its 'from' to its 'to'",
                                element_noun(element), element->section.name,
                                format_lengths(point, axes, 4).text);
        }
    }
    for (int64_t n = 0; n < SIDE_COUNT * box_site_count(&gap->sites); n++) {
        const Site site = site_in_box(&gap->sites, gap->slot, n / SIDE_COUNT);
        const Side side = (Side)(n % SIDE_COUNT);
        if (gap_holds(gap, site_moved(site, element->axis, side == SIDE_LOW ? -1 : 1))) {
            continue;
        }
        edge_end(media->grid, site, side, point);
        const char *key = (side == SIDE_HIGH) == (element_sign(element) > 0) ? "to" : "from";
        if (!is_connected(media, gaps, gap, point)) {
            return report_error(report, section_origin(&element->section, key),
                                "%s '%s' touches no metal at (%s), so no current can flow there; "
                                "put its '%s' on a conductor, a pec wall or another element. A "
                                "sheet or a box needs metal under all of its ends",
                                element_noun(element), element->section.name,
                                format_lengths(point, axes, 4).text, key);
        }
    }
    return STATUS_OK;
}

// A sheet's width need not end on lines.
static void note_move(const Grid *grid, const LumpedElement *element, const Gap *gap,
                      Report *report) {
    double low[AXES_3D], high[AXES_3D];
    edge_end(grid, site_in_box(&gap->sites, gap->slot, 0), SIDE_LOW, low);
    edge_end(grid, site_in_box(&gap->sites, gap->slot, box_site_count(&gap->sites) - 1), SIDE_HIGH,
             high);
    bool is_moved = false;
    for (Axis axis = AXIS_X; axis < grid_axes(grid); axis++) {
        const double from = element->from[axis], to = element->to[axis];
        const double rounding = GRID_TOLERANCE * grid_cell_at(grid, axis, from);
        low[axis] = fabs(low[axis]) < rounding ? 0 : low[axis];
        high[axis] = fabs(high[axis]) < rounding ? 0 : high[axis];
        is_moved |= (axis == element->axis || low[axis] == high[axis]) &&
                    fmax(fabs(low[axis] - fmin(from, to)), fabs(high[axis] - fmax(from, to))) >
                        NOTED_MOVE * grid_cell_at(grid, axis, from);
    }
    if (is_moved) {
        report_note(report, "%s '%s' takes the grid's edges from (%s) to (%s)",
                    element_noun(element), element->section.name,
                    format_lengths(low, (int)grid_axes(grid), 4).text,
                    format_lengths(high, (int)grid_axes(grid), 4).text);
    }
}

Status gaps_check(const Media *media, Report *report) {
    const Scenario *scenario = media->scenario;
    Gap *gaps = find_gaps(media->geometry);
    if (!gaps) {
        return report_out_of_memory(report);
    }
    Status worst = STATUS_OK;
    for (size_t k = 0; k < scenario->element_count; k++) {
        const Status status = check_gap(media, gaps, k, report);
        if (status == STATUS_OK) {
            note_move(media->grid, &scenario->elements[k], &gaps[k], report);
        }
        worst = status > worst ? status : worst;
    }
    if (scenario->element_count > 0 && !grid_is_3d(media->grid)) {
        report_note(report, "in 2-D, the values of lumped elements are those of 1 m along z");
    }
    free(gaps);
    return worst;
}

static Box mirrored_sites(const Grid *grid, const Gap *gap, Axis axis) {
    const double last = grid_position(grid, gap->slot, axis, (double)gap->sites.to[axis] - 1);
    Box image = gap->sites;
    if (!grid_is_periodic(grid, axis) || box_extent(&image, axis) < grid->cells[axis]) {
        image.from[axis] =
            llround(grid_index(grid, gap->slot, axis, grid->from[axis] + grid->to[axis] - last));
        image.to[axis] = image.from[axis] + box_extent(&gap->sites, axis);
    }
    return image;
}

static bool circuits_equal(const LumpedElement *a, const LumpedElement *b) {
    return a->axis == b->axis && a->resistance == b->resistance && a->inductance == b->inductance &&
           a->capacitance == b->capacitance && a->in_series == b->in_series;
}

bool gaps_find_asymmetry(const Geometry *geometry, Axis axis, const LumpedElement **lone) {
    const LumpedElement *elements = geometry->scenario->elements;
    const size_t count = geometry->scenario->element_count;
    Gap *gaps = find_gaps(geometry);
    *lone = NULL;
    for (size_t k = 0; gaps && k < count && !*lone; k++) {
        const Box image = mirrored_sites(geometry->grid, &gaps[k], axis);
        int balance = 0;
        for (size_t n = 0; n < count; n++) {
            if (circuits_equal(&elements[k], &elements[n])) {
                balance += (memcmp(&gaps[n].sites, &image, sizeof image) == 0) -
                           (memcmp(&gaps[n].sites, &gaps[k].sites, sizeof image) == 0);
            }
        }
        *lone = balance != 0 ? &elements[k] : NULL;
    }
    const bool had_memory = gaps != NULL;
    free(gaps);
    return had_memory;
}
