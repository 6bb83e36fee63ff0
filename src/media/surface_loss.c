#include "media/surface_loss.h"

#include "core/constants.h"
#include "geometry/subdivision.h"
#include "grid/scaling.h"
#include "media/cut_cells.h"
#include "media/material.h"
#include "media/metal_edge.h"
#include "media/metal_rim.h"
#include "media/paint.h"

double complex surface_impedance(const Material *material, double frequency) {
    return VACUUM_IMPEDANCE * material->mu / material_index(material, frequency);
}

bool surface_is_lossy(const Scenario *scenario, size_t material, double frequency,
                      const Grid *grid) {
    const Material *own = &scenario->materials[material];
    return own->surface_at > 0 && !own->perfect_conductor &&
           material_is_conductor(scenario, material, frequency, grid);
}

ResistanceRatio surface_resistance_ratio(const Scenario *scenario, const Grid *grid,
                                         double main_frequency, double frequency) {
    ResistanceRatio range = {INFINITY, 0};
    for (size_t k = 0; k < scenario->material_count; k++) {
        const Material *metal = &scenario->materials[k];
        const double stepped = surface_is_lossy(scenario, k, main_frequency, grid)
                                   ? creal(surface_impedance(metal, metal->surface_at))
                                   : 0;
        if (stepped > 0) {
            const double ratio = creal(surface_impedance(metal, frequency)) / stepped;
            range = (ResistanceRatio){fmin(range.least, ratio), fmax(range.most, ratio)};
        }
    }
    return range.most > 0 ? range : (ResistanceRatio){1, 1};
}

typedef struct {
    const SurfaceJob *job;
    Slot slot;
    double ohms; // per metre, for a conductance of 1
    Ray ray, spare;
} SurfacePainter;

static int edge_count(const Grid *grid) {
    return grid->polarization == POLARIZATION_TM ? SIDE_COUNT : FACE_EDGES;
}

static bool is_stepped(const SurfaceJob *job, Site site) {
    size_t at;
    return part_find(job->part, site, &at) && job->inverse_material[site.slot][at] != 0;
}

static bool carries_field(const SurfaceJob *job, Site face) {
    const Grid *grid = job->geometry->grid;
    bool driven = false;
    for (int n = 0; n < edge_count(grid) && !driven; n++) {
        driven = is_stepped(job, face_edge(grid, face, n));
    }
    return driven && is_stepped(job, face);
}

static double metal_share(const SurfaceJob *job, Site site) {
    const Real *shares = job->pec_fraction[site.slot];
    size_t at;
    return shares && part_find(job->part, site, &at) ? shares[at] : 0;
}

static bool is_sliver(const SurfaceJob *job, Site face) {
    return 1 - metal_share(job, face) < RIM_SLIVER;
}

static bool may_touch_metal(const SurfaceJob *job, Site face) {
    const Grid *grid = job->geometry->grid;
    bool touches = !job->pec_fraction[face.slot] || metal_share(job, face) > 0;
    for (int n = 0; n < edge_count(grid) && !touches; n++) {
        const Site edge = face_edge(grid, face, n);
        const Site next =
            site_moved(face, face_edge_offset(grid, slot_axis(face.slot), n), n % 2 ? 1 : -1);
        touches = metal_share(job, edge) > 0 || !is_stepped(job, edge) || is_sliver(job, next);
    }
    return touches;
}

// That weakens H, on which the loss of a sharp edge was fitted.
static double rim_mu(const SurfaceJob *job, Site face) {
    const Geometry *geometry = job->geometry;
    const Scenario *scenario = geometry->scenario;
    bool is_raised = geometry->metal_sheets.count > 0 && !geometry->grid->fitted;
    for (size_t k = 0; k < scenario->material_count && is_raised; k++) {
        is_raised = scenario->materials[k].mu == 1;
    }
    size_t at;
    return is_raised && part_find(job->part, face, &at)
               ? fmax(wall_factor(geometry->grid, face) / job->inverse_material[face.slot][at], 1)
               : 1;
}

// A sliver's edges are shortened, which is a large capacitance. It would resonate with the
// surface's inductance, so a sliver leaves its metal to its neighbours, as a face with no field
// does.
static RimFace rim_face(const SurfaceJob *job, Site site) {
    RimFace face = {site, .open = 1 - metal_share(job, site), rim_mu(job, site)};
    for (Axis axis = AXIS_X; axis < grid_axes(job->geometry->grid); axis++) {
        for (Side side = SIDE_LOW; side < SIDE_COUNT; side++) {
            const Site next = site_moved(site, axis, side == SIDE_LOW ? -1 : 1);
            const bool next_is_sliver = is_sliver(job, next);
            face.neighbours[axis][side] = !carries_field(job, next)                ? NEIGHBOUR_DEAD
                                          : next_is_sliver == is_sliver(job, site) ? NEIGHBOUR_ALIKE
                                          : next_is_sliver ? NEIGHBOUR_SLIVER
                                                           : NEIGHBOUR_WIDE;
        }
    }
    return face;
}

// By the trapezoidal rule, half of the conductance joins 1 / m.
static void add_impedance(SurfacePainter *painter, Site site, size_t at) {
    const SurfaceJob *job = painter->job;
    const Grid *grid = job->geometry->grid;
    const RimFace face = rim_face(job, site);
    const RimImpedance rim = metal_rim_impedance(&painter->ray, &painter->spare, &face);
    const double unit = painter->ohms * wall_share(grid, site);
    const double added = (rim.resistance / 2 + rim.inductance / grid->dt) / unit;
    Real *inverse_material = &job->inverse_material[site.slot][at];
    *inverse_material = (Real)(*inverse_material / (1 + *inverse_material * added));
    job->conductance[site.slot][at] += (Real)(rim.resistance / unit);
}

static Bounds seen_bounds(const void *context, const Box *sites) {
    const SurfacePainter *painter = context;
    const Grid *grid = painter->job->geometry->grid;
    const Bounds own = sites_bounds(grid, painter->slot, sites);
    return bounds_around(grid, own.from, own.to, 1);
}

static bool visit(void *context, const Box *sites, const Region *region) {
    SurfacePainter *painter = context;
    const SurfaceJob *job = painter->job;
    painter->ray.region = painter->spare.region = region;
    for (int64_t n = 0; n < box_site_count(sites) && region->count > 0; n++) {
        const Site site = site_in_box(sites, painter->slot, n);
        size_t at;
        if (!part_mirrors(job->part, site) && part_find(job->part, site, &at) &&
            may_touch_metal(job, site) && carries_field(job, site)) {
            add_impedance(painter, site, at);
        }
    }
    return !painter->ray.crossings.failed;
}

static bool paint_band(const SurfaceJob *job, Slot slot, size_t band) {
    const Geometry *geometry = job->geometry;
    const Grid *grid = geometry->grid;
    const Scaling scaling = scaling_of(geometry->scenario, grid);
    const double volts = fabs(scaling.field_unit[slot == SLOT_EZ ? SLOT_HX : SLOT_EZ]);
    SurfacePainter painter = {job, slot, volts / grid_reference_length(grid),
                              .ray.geometry = geometry, .spare.geometry = geometry};
    const Box cells = band_cells(grid, band);
    const bool painted =
        subdivide(&(Subdivision){geometry, seen_bounds, visit, &painter, job->part}, &cells);
    const bool spare_had_memory = ray_close(&painter.spare);
    return ray_close(&painter.ray) && spare_had_memory && painted;
}

bool surface_loss_apply(const SurfaceJob *job) {
    const Grid *grid = job->geometry->grid;
    const size_t bands = band_count(grid);
    bool painted = true;
    for (Slot slot = SLOT_HX; slot < grid_slots(grid); slot++) {
        const size_t count = slot_is_electric(grid, slot) ? 0 : bands;
#pragma omp parallel for schedule(dynamic) reduction(&& : painted)
        for (size_t band = 0; band < count; band++) {
            painted = painted && paint_band(job, slot, band);
        }
    }
    return painted;
}
