#include "monitors/far_stack.h"

#include "grid/nodes.h"
#include "media/media_response.h"
#include "media/obstruction.h"

// The largest relative difference in ε or μ within one layer.
static const double SAME_MEDIUM = 1e-4;
// What differs from the stack in more than this share of the faces' cells is no guide.
static const double MOST_CROSSED_SHARE = 0.2;

Site far_stack_site(const FarStack *stack, Slot slot, int64_t index) {
    Site site = stack->column;
    site.slot = slot;
    return site_moved(site, stack->axis, index - site_index(site, stack->axis));
}

int64_t far_stack_end(const Grid *grid, Axis axis, Side side) {
    const Box domain = nodes_of_domain(grid);
    return side == SIDE_LOW ? domain.from[axis] + 1 : domain.to[axis] - 2;
}

static bool sites_are_alike(const Media *media, Site first, Site second) {
    const SiteCoefficients a = media_coefficients(media, first);
    const SiteCoefficients b = media_coefficients(media, second);
    if (a.wall == 0 || b.wall == 0 ||
        (a.wall == b.wall && a.inverse_material == b.inverse_material && a.loss == b.loss &&
         a.poles == b.poles)) {
        return true;
    }
    const double complex own = media_response(media, first, media->frequency);
    const double complex other = media_response(media, second, media->frequency);
    return isfinite(cabs(own)) && isfinite(cabs(other))
               ? cabs(own - other) < SAME_MEDIUM * cabs(other)
               : isfinite(cabs(own)) == isfinite(cabs(other));
}

// Whether a cell holds what the column does at this index.
static bool cell_fits(const Media *media, const FarStack *stack, Site cell, int64_t index) {
    for (cell.slot = SLOT_HX; cell.slot < grid_slots(media->grid); cell.slot++) {
        if (!sites_are_alike(media, cell, far_stack_site(stack, cell.slot, index))) {
            return false;
        }
    }
    return true;
}

static bool changes_after(const Media *media, const FarStack *stack, int64_t index) {
    return !cell_fits(media, stack, far_stack_site(stack, SLOT_EZ, index), index + 1);
}

static void add_crossing(const FluxFace *face, Site cell, FarStack *stack) {
    const bool is_first = !far_stack_is_crossed(stack, face->normal, far_face_side(face));
    Box *box = &stack->crossings[face->normal][far_face_side(face)];
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        const int64_t index = site_index(cell, axis);
        box->from[axis] = is_first ? index : index_min(box->from[axis], index);
        box->to[axis] = is_first ? index + 1 : index_max(box->to[axis], index + 1);
    }
    stack->has_guides = true;
}

typedef struct {
    FarStack stack;
    int64_t misfits, changes; // cells of the faces that differ from the column, and along it
    Site first_misfit;
} Candidate;

// It stops counting past `most` misfits.
static Candidate try_column(const Media *media, const FluxFaces *faces, Axis axis, Site column,
                            int64_t most) {
    const Grid *grid = media->grid;
    Candidate found = {.stack = {.is_present = true, .axis = axis, .column = column}};
    for (int64_t n = far_stack_end(grid, axis, SIDE_LOW); n < far_stack_end(grid, axis, SIDE_HIGH);
         n++) {
        found.changes += changes_after(media, &found.stack, n);
    }
    for (const FluxFace *face = faces->items; face < faces->items + faces->count; face++) {
        const Box box = face_box(grid, face, face->e_slot);
        for (int64_t n = 0; n < box_site_count(&box) && found.misfits <= most; n++) {
            const Site cell = site_in_box(&box, face->e_slot, n);
            if (!cell_fits(media, &found.stack, cell, site_index(cell, axis))) {
                found.first_misfit = found.misfits++ == 0 ? cell : found.first_misfit;
                add_crossing(face, cell, &found.stack);
            }
        }
    }
    return found;
}

// The edge of the box along an axis that lies on the high side of the axes whose bits are set.
// False if there is no such edge between open sides.
static bool edge_of_box(const Grid *grid, Axis along, unsigned sides, Site *column) {
    int64_t index[AXES_3D] = {0};
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        const Side side = (sides >> axis & 1) != 0 ? SIDE_HIGH : SIDE_LOW;
        const bool is_lateral = axis != along && axis < grid_axes(grid);
        if (is_lateral ? side_is_wall(grid, axis, side) : side == SIDE_HIGH) {
            return false;
        }
        index[axis] = is_lateral ? far_stack_end(grid, axis, side) : 0;
    }
    *column = site_at(SLOT_EZ, index);
    return true;
}

// Of columns that fit alike, the plainer is the stack, and the other holds a guide. One medium is a
// stack across any axis, so the cut's normal comes last.
static Candidate best_column(const Media *media, const FluxFaces *faces, Axis cut_normal,
                             int64_t most) {
    const Axis order[] = {slice_axis(cut_normal, AXIS_Y), slice_axis(cut_normal, AXIS_X),
                          cut_normal};
    Candidate best = {.misfits = INT64_MAX};
    for (size_t n = 0; n < (size_t)grid_axes(media->grid); n++) {
        for (unsigned sides = 0; sides < 1U << AXES_3D && best.misfits > 0; sides++) {
            Site column;
            if (!edge_of_box(media->grid, order[n], sides, &column)) {
                continue;
            }
            const Candidate own =
                try_column(media, faces, order[n], column, index_min(best.misfits, most));
            if (own.misfits < best.misfits ||
                (own.misfits == best.misfits && own.changes < best.changes)) {
                best = own;
            }
        }
    }
    return best;
}

static Status check_layers(const Media *media, const Monitor *monitor, const FarStack *stack,
                           Report *report) {
    const Section *section = &monitor->section;
    const Axis axis = stack->axis;
    if (axis == monitor->cut_normal && monitor->far_directions == FAR_CUT) {
        return report_error(report, section_origin(section, "cut"),
                            "the 'cut' of monitor '%s' runs along the layers, where there is no "
                            "far field; choose one across them, such as 'cut = %s'",
                            section->name, axis == AXIS_Z ? "xz" : "xy");
    }
    for (Side side = SIDE_LOW; side < SIDE_COUNT; side++) {
        const int64_t index = far_stack_end(media->grid, axis, side) - (side == SIDE_HIGH);
        if (!side_is_wall(media->grid, axis, side) && changes_after(media, stack, index)) {
            return report_error(report, section_origin(section, "type"),
                                "monitor '%s' needs the layers' faces 3 cells within the domain, "
                                "but one lies at its %s side along %c; enlarge the domain there",
                                section->name, side == SIDE_LOW ? "low" : "high", "xyz"[axis]);
        }
    }
    return STATUS_OK;
}

static void add_twins(const FarStack *stack, FluxFaces *faces) {
    for (size_t f = 0; f < stack->box_faces; f++) {
        FluxFace twin = faces->items[f];
        if (far_stack_is_crossed(stack, twin.normal, far_face_side(&twin))) {
            twin.index += far_face_side(&twin) == SIDE_LOW ? 1 : -1;
            twin.weight = -twin.weight;
            faces->items[faces->count++] = twin;
        }
    }
}

Status far_stack_find(const Media *media, const Monitor *monitor, FluxFaces *faces, FarStack *stack,
                      Report *report) {
    double cells = 0;
    for (const FluxFace *face = faces->items; face < faces->items + faces->count; face++) {
        const Box box = face_box(media->grid, face, face->e_slot);
        cells += (double)box_site_count(&box);
    }
    const int64_t most = (int64_t)(MOST_CROSSED_SHARE * cells);
    const Candidate best = best_column(media, faces, monitor->cut_normal, most);
    *stack = best.stack;
    stack->box_faces = faces->count;
    stack->has_layers = best.changes > 0;
    if (best.misfits == 0) {
        return check_layers(media, monitor, stack, report);
    }
    const Site site = best.first_misfit;
    const Obstruction crossing = obstruction_between(
        media, site, far_stack_site(stack, site.slot, site_index(site, stack->axis)));
    const Origin origin = section_origin(&monitor->section, "type");
    if (best.misfits > most) {
        return report_error(report, origin,
                            "monitor '%s' needs flat layers and narrow guides along the domain's "
                            "open sides, but shape '%s' reaches them at (%s) and is neither; end "
                            "it 3 cells within the domain, or let it span the domain",
                            monitor->section.name, crossing.shape, crossing.place.text);
    }
    TRY(check_layers(media, monitor, stack, report));
    add_twins(stack, faces);
    report_warning(report, origin,
                   "monitor '%s' takes shape '%s', which crosses its box at (%s), for a guide that "
                   "goes straight on, at right angles to each side that it crosses and with one "
                   "mode; the pattern is approximate, most of all along the guide, and a larger "
                   "domain shows by how much",
                   monitor->section.name, crossing.shape, crossing.place.text);
    return STATUS_OK;
}
