#include "media/corner_search.h"

#include "geometry/subdivision.h"
#include "grid/locate.h"
#include "grid/scaling.h"
#include "media/corner_scan.h"
#include "media/design_mixing.h"
#include "media/material.h"

enum {
    SEARCH_BAND = 16, // rows along y and z that one thread takes
    // In cells. Conformal cells are shown to be stable by themselves, with a diagonal ε about them.
    CONDUCTOR_MARGIN = 2,
};

typedef struct {
    const CornerSearch *search;
    CornerBox blank; // with all but the lengths
    CornerScanner scanner;
    Corners *found; // its mixtures are numbered after the scenario's materials
} BandSearch;

static int64_t corner_place(const Grid *grid, Site corner, Axis axis) {
    return 2 * site_index(corner, axis) + !grid_is_3d(grid);
}

int corner_inside(const Grid *grid, const Part *part, Site corner, Axis axis) {
    const FoldAxis *fold = &part->fold.axes[axis];
    const int64_t place = corner_place(grid, corner, axis), index = site_index(corner, axis);
    const bool has_walls = axis < grid_axes(grid) && !grid_is_periodic(grid, axis);
    if (fold->parity != 0 && (place == fold->low || place == fold->high)) {
        return place == fold->low ? 1 : -1;
    }
    return !has_walls ? 0 : index == 0 ? 1 : index == grid->cells[axis] ? -1 : 0;
}

double edge_length(const Grid *grid, Site edge) {
    return grid_relative_width(grid, edge, slot_axis(edge.slot));
}

double edge_volume(const Grid *grid, Site edge) {
    double volume = 1;
    for (Axis axis = AXIS_X; axis < grid_axes(grid); axis++) {
        volume *= grid_relative_width(grid, edge, axis);
    }
    return volume;
}

// The corners of the stepped cells that are not behind a mirror plane.
static Box stepped_corners(const Grid *grid) {
    const Part stepped = part_of_stepped(grid);
    Box corners = stepped.stored;
    for (Axis axis = AXIS_X; axis < grid_axes(grid); axis++) {
        const FoldAxis *fold = &stepped.fold.axes[axis];
        const Site first = site_at(SLOT_EZ, corners.from);
        const int64_t last_place = 2 * (corners.to[axis] - 1) + !grid_is_3d(grid);
        corners.from[axis] += fold->parity != 0 && corner_place(grid, first, axis) < fold->low;
        corners.to[axis] -= fold->parity != 0 && last_place > fold->high;
    }
    return corners;
}

static bool has_closed_edge(const CornerSearch *search, Site corner) {
    const Grid *grid = search->geometry->grid;
    bool closed = false;
    for (int edge = 0; edge < corner_edge_count(grid); edge++) {
        const Site site = grid_locate(grid, corner_edge(grid, corner, edge)).site;
        size_t at;
        closed |= part_find(search->part, site, &at) && search->pec_fraction[site.slot][at] > 0;
    }
    return closed;
}

// Conductors that cut no cell are like walls, unless they take one of the corner's own edges.
static bool is_near_conductor(const CornerSearch *search, Site corner) {
    const Grid *grid = search->geometry->grid;
    Box near = {.to[AXIS_Z] = 1};
    for (Axis axis = AXIS_X; axis < grid_axes(grid); axis++) {
        near.from[axis] = site_index(corner, axis) - CONDUCTOR_MARGIN - 1;
        near.to[axis] = site_index(corner, axis) + CONDUCTOR_MARGIN + 2;
    }
    for (int64_t n = 0; search->pec_fraction[SLOT_EZ] && n < box_site_count(&near); n++) {
        for (Slot slot = SLOT_HX; slot < grid_slots(grid); slot++) {
            const Site site = site_in_box(&near, slot, n);
            bool within = true;
            for (Axis axis = AXIS_X; axis < grid_axes(grid); axis++) {
                const int64_t place = 2 * site_index(site, axis) + slot_is_staggered(slot, axis);
                within &=
                    llabs(place - corner_place(grid, corner, axis)) <= 2 * CONDUCTOR_MARGIN + 1;
            }
            size_t at;
            if (within && part_find(search->part, site, &at) &&
                search->pec_fraction[slot][at] > 0 && search->pec_fraction[slot][at] < 1) {
                return true;
            }
        }
    }
    return search->pec_fraction[SLOT_EZ] && has_closed_edge(search, corner);
}

static bool has_lumped_edge(const CornerSearch *search, Site corner) {
    const Grid *grid = search->geometry->grid;
    bool has = false;
    for (int edge = 0; edge < corner_edge_count(grid) && search->lumped->count > 0; edge++) {
        const FoldedSite stored = part_site(search->part, corner_edge(grid, corner, edge));
        has |= stored.sign != 0 &&
               lumped_edges_hold(search->lumped, part_global_site(search->part, stored.site));
    }
    return has;
}

static CornerBox box_of(const BandSearch *band, Site corner) {
    const Grid *grid = band->search->geometry->grid;
    CornerBox box = band->blank;
    for (int edge = 0; edge < CORNER_EDGES; edge++) {
        box.half[edge] =
            edge < box.edges ? edge_length(grid, corner_edge(grid, corner, edge)) / 2 : 0.5;
        box.width[edge_axis(edge)] += box.half[edge];
    }
    return box;
}

static bool touches_pml(const Grid *grid, Site corner) {
    bool touches = false;
    for (Axis axis = AXIS_X; axis < grid_axes(grid); axis++) {
        const int64_t line = site_index(corner, axis) - grid->layer[axis][SIDE_LOW];
        touches |= (grid->boundary[axis][SIDE_LOW] == BOUNDARY_PML && line <= 0) ||
                   (grid->boundary[axis][SIDE_HIGH] == BOUNDARY_PML &&
                    line >= grid_domain_cells(grid, axis));
    }
    return touches;
}

// Whether a solid's slanted faces go on through a PML. An upright outline's go on as flat ones.
static bool has_slant_in_pml(const Geometry *geometry, const Solid *solid) {
    const Grid *grid = geometry->grid;
    bool enters = false;
    const bool upright = solid->kind->extruded && !solid->kind->normal;
    for (Axis axis = upright ? AXIS_Z : AXIS_X; axis < grid_axes(grid); axis++) {
        enters |= (grid->boundary[axis][SIDE_LOW] == BOUNDARY_PML &&
                   solid->bounds.from[axis] < grid->from[axis]) ||
                  (grid->boundary[axis][SIDE_HIGH] == BOUNDARY_PML &&
                   solid->bounds.to[axis] > grid->to[axis]);
    }
    return enters && !solid->kind
                          ->traits(&geometry->scenario->shapes[solid->shape],
                                   (const double[AXES_3D]){1, 1, 1})
                          .axial;
}

// A PML amplifies the waves that split flux's exchange guides along a face. Such a solid keeps one
// method over all its length, since a change of method would reflect.
static bool suits_split_flux(const Geometry *geometry, const Region *near) {
    bool suits = true;
    for (size_t k = 0; k < near->count && suits; k++) {
        suits = !has_slant_in_pml(geometry, &near->solids[k]);
    }
    return suits;
}

// Whether the corner takes the scan's method.
static bool build_corner(const BandSearch *band, const CornerScan *scan, Corner *corner) {
    if (is_near_conductor(band->search, corner->site) ||
        has_lumped_edge(band->search, corner->site)) {
        return false;
    }
    const CornerBox box = box_of(band, corner->site);
    if (scan->method == CORNER_TENSOR) {
        full_tensor_build(&box, &scan->means, corner);
        return true;
    }
    return !touches_pml(band->search->geometry->grid, corner->site) &&
           split_flux_build(&box, &scan->split, corner);
}

// A conductor that fills the other half of an edge leaves the corner diagonal.
static bool scan_beyond(BandSearch *band, const Region *near, Corner *corner, CornerScan *scan) {
    const size_t materials = band->search->geometry->scenario->material_count;
    for (int edge = 0; edge < band->blank.edges; edge++) {
        Mixture mixture;
        if (!corner_scan_beyond(&band->scanner, near, corner->site, edge, &mixture) ||
            (mixture.count > 1 && !LIST_PUSH(&band->found->mixtures, mixture))) {
            return false;
        }
        scan->method = mixture.count > 0 ? scan->method : CORNER_DIAGONAL;
        corner->beyond[edge] = mixture.count > 1
                                   ? (uint32_t)(materials + band->found->mixtures.count - 1)
                                   : mixture.parts[0].material;
    }
    return true;
}

// `taken` of the corners that the part owns took the scan's method.
static void note_findings(const CornerSearch *search, const CornerScan *scan, const Region *near,
                          const Box *corners, size_t taken) {
    const Box owned = box_overlap(corners, &search->part->owned);
    const size_t count = (size_t)box_site_count(&owned);
    const Scenario *scenario = search->geometry->scenario;
    ShapeFindings *findings = &search->findings[metal_shape(scenario, search->frequency, near)];
    bool metal = false;
    for (int n = 0; n < MOST_PIECES && scan->method == CORNER_SPLIT && taken > 0; n++) {
        metal |= material_is_metallic(&scenario->materials[scan->split.materials[n].material],
                                      search->frequency);
    }
    findings->split_metal += metal && box_holds(&owned, corners->from);
    findings->coupled += taken;
    findings->stairs += scan->is_plasmonic ? count - taken : 0;
    findings->diagonal += count - taken;
}

static bool is_stored(const Part *part, Site corner) {
    const Box cell = {{corner.i, corner.j, corner.k}, {corner.i + 1, corner.j + 1, corner.k + 1}};
    Box pieces[MOST_STORED_PIECES];
    return part_pieces(part, &cell, pieces) > 0;
}

// Along an axis that the corners span, nothing changes, and a wall has no effect on the scan.
static bool add_corners(void *context, const Box *corners, const Region *near) {
    BandSearch *band = context;
    const CornerSearch *search = band->search;
    if (near->varies[AXIS_X] + near->varies[AXIS_Y] + near->varies[AXIS_Z] < 2) {
        return true;
    }
    Corner first = {.site = site_at(SLOT_EZ, corners->from)};
    int inside[AXES_3D];
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        inside[axis] = corner_inside(search->geometry->grid, search->part, first.site, axis);
    }
    CornerScan scan;
    if (!corner_scan(&band->scanner, near, first.site, inside, &scan)) {
        return false;
    }
    if ((scan.method == CORNER_SPLIT && !suits_split_flux(search->geometry, near)) ||
        (scan.method > CORNER_DIAGONAL && region_has_design(search->geometry, near))) {
        scan.method = CORNER_DIAGONAL;
    }
    if (scan.method > CORNER_DIAGONAL && !scan_beyond(band, near, &first, &scan)) {
        return false;
    }
    size_t taken = 0;
    for (int64_t n = 0; scan.method > CORNER_DIAGONAL && n < box_site_count(corners); n++) {
        Corner corner = first;
        corner.site = site_in_box(corners, SLOT_EZ, n);
        if (is_stored(search->part, corner.site) && build_corner(band, &scan, &corner)) {
            taken += part_owns(search->part, corner.site);
            if (!LIST_PUSH(&band->found->corners, corner)) {
                return false;
            }
        }
    }
    if (scan.method != CORNER_UNCUT) {
        note_findings(search, &scan, near, corners, taken);
    }
    return true;
}

static Bounds edges_bounds(const void *context, const Box *corners) {
    return corners_bounds(((const BandSearch *)context)->search->geometry->grid, corners, 0.5);
}

static bool search_band(const CornerSearch *search, const Box *corners, Corners *found) {
    const Geometry *geometry = search->geometry;
    const Scaling scaling = scaling_of(geometry->scenario, geometry->grid);
    const bool is_3d = grid_is_3d(geometry->grid);
    BandSearch band = {
        search,
        {corner_edge_count(geometry->grid),
         .inverse_epsilon = scaling.vacuum_inverse[is_3d ? SLOT_EZ : SLOT_HX],
         scaling.vacuum_inverse[is_3d ? SLOT_HX : SLOT_EZ] / material_least_mu(geometry->scenario)},
        {{{.geometry = geometry}, .frequency = search->frequency}, .ray.geometry = geometry},
        found};
    const bool done = subdivide(
        &(Subdivision){geometry, edges_bounds, add_corners, &band, search->part}, corners);
    return corner_scanner_close(&band.scanner) && done;
}

static bool append_band(Corners *all, Corners *band, size_t materials) {
    const uint32_t shift = (uint32_t)(all->mixtures.count - materials);
    for (size_t n = 0; n < band->corners.count; n++) {
        uint32_t *beyond = band->corners.items[n].beyond;
        for (int edge = 0; edge < CORNER_EDGES; edge++) {
            beyond[edge] += beyond[edge] < materials ? 0 : shift;
        }
    }
    return LIST_APPEND(&all->corners, &band->corners) &&
           LIST_APPEND(&all->mixtures, &band->mixtures);
}

bool corners_find(const CornerSearch *search, Corners *found) {
    const size_t materials = search->geometry->scenario->material_count;
    bool done = true;
    for (uint32_t k = 0; k < materials && done; k++) {
        done = LIST_PUSH(&found->mixtures, (Mixture){.parts = {{k, 1}}, .count = 1});
    }
    const Box all = stepped_corners(search->geometry->grid);
    const int64_t across = divide_up(box_extent(&all, AXIS_Y), SEARCH_BAND);
    const int64_t count = across * divide_up(box_extent(&all, AXIS_Z), SEARCH_BAND);
    Corners *bands = calloc((size_t)count + 1, sizeof *bands);
    if (!bands) {
        return false;
    }
#pragma omp parallel for schedule(dynamic) reduction(&& : done)
    for (int64_t n = 0; n < count; n++) {
        const int64_t j = all.from[AXIS_Y] + n % across * SEARCH_BAND,
                      k = all.from[AXIS_Z] + n / across * SEARCH_BAND;
        const Box band = {{all.from[AXIS_X], j, k},
                          {all.to[AXIS_X], index_min(j + SEARCH_BAND, all.to[AXIS_Y]),
                           index_min(k + SEARCH_BAND, all.to[AXIS_Z])}};
        done = done && search_band(search, &band, &bands[n]);
    }
    for (int64_t n = 0; n < count; n++) {
        done = done && append_band(found, &bands[n], materials);
        corners_free(&bands[n]);
    }
    free(bands);
    return done;
}

void corners_free(Corners *corners) {
    LIST_FREE(&corners->corners);
    LIST_FREE(&corners->mixtures);
}
