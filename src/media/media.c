#include "media/media.h"

#include "grid/mirror.h"
#include "grid/site.h"
#include "media/absorber.h"
#include "media/conformal.h"
#include "media/coupling.h"
#include "media/design_mixing.h"
#include "media/material.h"
#include "media/paint.h"
#include "media/pole_runs.h"
#include "media/shape_warnings.h"
#include "media/storage.h"
#include "media/surface_loss.h"
#include "media/thin_things.h"
#include "media/thin_walls.h"
#include "media/wire_review.h"

// Bit n of `edges` says that edge n of each of these faces becomes a conductor, for thin_walls.h.
// If the slot is electric, the edges are the sites themselves.
typedef struct {
    Slot slot;
    Box sites;
    unsigned edges;
    size_t shape;
} Seal;

typedef LIST(Seal) Seals;

typedef struct {
    const Geometry *geometry;
    const Part *part;
    double absorber_index;
    bool has_thin_walls;
    Team *team;
    Scaling scaling;
    Real *inverse_material[SLOTS_3D];
    Real *conductance[SLOTS_3D];  // m g, until m is final
    Real *pec_fraction[SLOTS_3D]; // NULL unless conductors cut cells
    PoleBlocks *bands;
    Seals *seals; // one a band
    size_t band_count;
    ShapeFindings *findings;
    LumpedEdges lumped;
    DesignGeometry designs;
} MediaArrays;

static void fill_box(Real *array, const Part *part, const Box *sites, Real value) {
    const int64_t width = box_extent(sites, AXIS_X);
    for (int64_t k = sites->from[AXIS_Z]; k < sites->to[AXIS_Z] && array; k++) {
        for (int64_t j = sites->from[AXIS_Y]; j < sites->to[AXIS_Y]; j++) {
            const int64_t first[] = {sites->from[AXIS_X], j, k};
            Real *row = array + part_element(part, site_at(SLOT_EZ, first));
#pragma omp simd
            for (int64_t i = 0; i < width; i++) {
                row[i] = value;
            }
        }
    }
}

static Coefficients coefficients_of(const MediaArrays *arrays, Slot slot, const Mixture *mixture) {
    const Grid *grid = arrays->geometry->grid;
    const Material *materials = arrays->geometry->scenario->materials;
    const bool electric = slot_is_electric(grid, slot);
    if (electric ? mixture->pec_fraction == 1 : mixture->count == 0) {
        return (Coefficients){.inverse_material = electric ? 0 : 1};
    }
    Coefficients result =
        electric ? mixing_electric(arrays->geometry, mixture) : mixing_magnetic(materials, mixture);
    result.inverse_material *= arrays->scaling.vacuum_inverse[slot];
    return result;
}

// The topmost conductor among a region's solids; or the topmost solid, where the background is the
// conductor; or NO_SHAPE.
static size_t conductor_shape(const Geometry *geometry, const Region *region) {
    for (size_t k = region->count; k-- > 0;) {
        if (shape_is_conductor(geometry, region->solids[k].shape)) {
            return region->solids[k].shape;
        }
    }
    const bool hole = region->count > 0 && shape_is_conductor(geometry, region->background);
    return hole ? region->solids[region->count - 1].shape : NO_SHAPE;
}

static bool find_seal(const MediaArrays *arrays, const PaintedBlock *block, Seals *seals) {
    const Geometry *geometry = arrays->geometry;
    Seal seal = {block->slot, block->sites, .shape = conductor_shape(geometry, block->region)};
    if (seal.shape == NO_SHAPE) {
        return true;
    }
    const Site first = site_at(seal.slot, seal.sites.from);
    bool had_memory = true;
    if (!slot_is_electric(geometry->grid, seal.slot)) {
        arrays->findings[seal.shape].cut += part_owns(arrays->part, first);
        had_memory = thin_walls_find(geometry, block->region, first, &seal.edges);
    } else if (geometry->grid->polarization != POLARIZATION_TM && block->mixture.pec_fraction > 0 &&
               block->mixture.pec_fraction < 1) {
        bool sealed;
        had_memory = thin_walls_check_edge(geometry, block->region, first, &sealed);
        seal.edges = sealed;
    }
    return had_memory && (seal.edges == 0 || LIST_PUSH(seals, seal));
}

static void apply_seal(const MediaArrays *arrays, const Seal *seal) {
    const Grid *grid = arrays->geometry->grid;
    bool changed = false;
    for (int64_t k = 0; k < FACE_EDGES * box_site_count(&seal->sites); k++) {
        const int n = (int)(k % FACE_EDGES);
        if (!(seal->edges >> n & 1)) {
            continue;
        }
        const Site site = site_in_box(&seal->sites, seal->slot, k / FACE_EDGES);
        const Site edge = slot_is_electric(grid, site.slot) ? site : face_edge(grid, site, n);
        size_t at;
        if (part_find(arrays->part, edge, &at)) {
            changed |= arrays->inverse_material[edge.slot][at] != 0;
            arrays->inverse_material[edge.slot][at] = 0;
            if (arrays->pec_fraction[edge.slot]) {
                arrays->pec_fraction[edge.slot][at] = 1;
            }
        }
    }
    arrays->findings[seal->shape].sealed +=
        changed && part_owns(arrays->part, site_at(seal->slot, seal->sites.from));
}

static bool store_piece(const MediaArrays *arrays, const PaintedBlock *painted, const Box *sites) {
    const Slot slot = painted->slot;
    const Mixture along =
        mixture_along(arrays->geometry->scenario->materials, painted->mixture, slot_axis(slot));
    const Mixture *mixture = &along;
    const Part *part = arrays->part;
    const Coefficients coefficients = coefficients_of(arrays, slot, mixture);
    fill_box(arrays->inverse_material[slot], part, sites, (Real)coefficients.inverse_material);
    fill_box(coefficients.loss > 0 ? arrays->conductance[slot] : NULL, part, sites,
             (Real)coefficients.loss);
    if (mixture->pec_fraction > 0) {
        fill_box(arrays->pec_fraction[slot], part, sites, mixture->pec_fraction);
    }
    if (!coefficients.has_poles) {
        return true;
    }
    PoleBlock block = {slot, *sites, *mixture};
    block.mixture.pec_fraction = 0;
    return LIST_PUSH(&arrays->bands[painted->band], block);
}

// Each site of a design has a mixture of its own.
static bool store_design(const MediaArrays *arrays, const PaintedBlock *painted, const Box *sites) {
    PaintedBlock own = *painted;
    bool stored = true;
    for (int64_t n = 0; n < box_site_count(sites) && stored; n++) {
        const Site site = site_in_box(sites, painted->slot, n);
        own.mixture = design_mixture(&arrays->designs, &painted->mixture, site);
        stored = store_piece(
            arrays, &own, &(Box){{site.i, site.j, site.k}, {site.i + 1, site.j + 1, site.k + 1}});
    }
    return stored;
}

static bool store_block(void *context, const PaintedBlock *painted) {
    const MediaArrays *arrays = context;
    bool stored =
        !arrays->has_thin_walls || find_seal(arrays, painted, &arrays->seals[painted->band]);
    Box pieces[MOST_STORED_PIECES];
    const int count = part_pieces(arrays->part, &painted->sites, pieces);
    const bool has_design = mixture_has_design(&arrays->designs, &painted->mixture);
    for (int k = 0; k < count && stored; k++) {
        stored = (has_design ? store_design : store_piece)(arrays, painted, &pieces[k]);
    }
    return stored;
}

static bool allocate(MediaArrays *arrays, const MediaNeeds *needs, Pool *pool, Pool *scratch) {
    const Geometry *geometry = arrays->geometry;
    const Part *part = arrays->part;
    const size_t length = (size_t)lattice_length(&part->lattice);
    for (Slot slot = SLOT_HX; slot < grid_slots(geometry->grid); slot++) {
        arrays->inverse_material[slot] =
            needs->inverse_material[slot] ? pool_allocate(pool, length, sizeof(Real)) : NULL;
        arrays->conductance[slot] =
            needs->conductance[slot] ? pool_allocate(pool, length, sizeof(Real)) : NULL;
        arrays->pec_fraction[slot] =
            needs->conformal ? pool_allocate(scratch, length, sizeof(Real)) : NULL;
    }
    const size_t bands = band_count(geometry->grid);
    arrays->bands = pool_allocate(scratch, bands, sizeof(PoleBlocks));
    arrays->seals = pool_allocate(scratch, bands, sizeof(Seals));
    arrays->band_count = arrays->bands && arrays->seals ? bands : 0;

    return !pool->failed && !scratch->failed;
}

// From m g to g.
static void divide_loss(const MediaArrays *arrays, Slot slot) {
    const Real *inverse_material = arrays->inverse_material[slot];
    Real *conductance = arrays->conductance[slot];
    if (!conductance || !inverse_material) {
        return;
    }
    const int64_t length = lattice_length(&arrays->part->lattice);
#pragma omp parallel for
    for (int64_t at = 0; at < length; at++) {
        if (conductance[at] != 0) {
            conductance[at] =
                inverse_material[at] == 0 ? 0 : conductance[at] / inverse_material[at];
        }
    }
}

static bool paint(MediaArrays *arrays, double frequency, Problem *problem) {
    const Geometry *geometry = arrays->geometry;
    const PaintJob job = {&arrays->designs.geometry, arrays->part, frequency, store_block, arrays,
                          arrays->findings};
    const Part *part = arrays->part;
    problem->lattice = part->lattice;
    for (Slot slot = SLOT_HX; slot < grid_slots(geometry->grid); slot++) {
        if ((arrays->inverse_material[slot] || arrays->has_thin_walls) && !paint_slot(&job, slot)) {
            return false;
        }
        boundaries_apply(geometry->grid, part, arrays->absorber_index, slot,
                         arrays->inverse_material[slot], arrays->conductance[slot]);
        problem->inverse_material[slot] = arrays->inverse_material[slot];
        problem->conductance[slot] = arrays->conductance[slot];
    }
    for (const Seals *band = arrays->seals; band < arrays->seals + arrays->band_count; band++) {
        for (size_t k = 0; k < band->count; k++) {
            apply_seal(arrays, &band->items[k]);
        }
    }
    if (arrays->pec_fraction[SLOT_EZ] &&
        !conformal_apply(geometry, frequency, part, arrays->team, arrays->pec_fraction,
                         arrays->inverse_material)) {
        return false;
    }
    const MarkedArrays marked = {geometry, part, arrays->inverse_material, arrays->conductance,
                                 arrays->pec_fraction};
    if (!thin_things_apply(&marked, frequency)) {
        return false;
    }
    for (Slot slot = SLOT_HX; slot < grid_slots(geometry->grid); slot++) {
        divide_loss(arrays, slot);
    }
    problem->loss_acts_on_poles = grid_has_boundary(geometry->grid, BOUNDARY_ABSORBER);
    return true;
}

static bool add_surface_loss(const MediaArrays *arrays) {
    return surface_loss_apply(&(SurfaceJob){arrays->geometry, arrays->part, arrays->pec_fraction,
                                            arrays->inverse_material, arrays->conductance});
}

// In TM, E lies along every face.
static bool couple(const MediaArrays *arrays, Pool *pool, Media *media) {
    const CornerSearch search = {arrays->geometry,     arrays->part,     media->frequency,
                                 arrays->pec_fraction, arrays->findings, &arrays->lumped};
    return media->scenario->domain.smoothing != SMOOTHING_FULL ||
           media->grid->polarization == POLARIZATION_TM ||
           coupling_build(&search, arrays->absorber_index, arrays->inverse_material,
                          arrays->conductance, pool, media);
}

Status media_place_shapes(const Media *media, Pool *pool, Geometry *geometry, Report *report) {
    const Scenario *scenario = media->scenario;
    bool *conductor = pool_allocate(pool, scenario->material_count, sizeof *conductor);
    if (!conductor) {
        return report_out_of_memory(report);
    }
    for (size_t k = 0; k < scenario->material_count; k++) {
        conductor[k] = material_is_conductor(scenario, k, media->frequency, media->grid);
    }
    return geometry_build(scenario, media->grid, conductor, geometry, report);
}

// What lies behind a mirror plane is not painted, and shows as its image does.
static void credit_mirrored_shapes(const Geometry *geometry, ShapeFindings *findings) {
    const Grid *grid = geometry->grid;
    for (Axis axis = AXIS_X; axis < grid_axes(grid); axis++) {
        const double inwards = grid_is_periodic(grid, axis) ? -1 : 1;
        const double slack = GRID_TOLERANCE * axis_smallest_cell(grid, axis);
        for (size_t k = 0; k < geometry->solids.count && grid->mirror[axis] != SYMMETRY_NONE; k++) {
            const Solid *solid = &geometry->solids.items[k];
            const double middle = (fmax(solid->bounds.from[axis], grid->from[axis]) +
                                   fmin(solid->bounds.to[axis], grid->to[axis])) /
                                  2;
            if (inwards * (middle - mirror_position(grid, axis)) < -slack) {
                findings[solid->shape].seen = true;
            }
        }
    }
}

bool media_paint(Media *media, double absorber_index, Team *team, ShapeFindings *findings,
                 Pool *pool) {
    const Geometry *geometry = media->geometry;
    const MediaNeeds needs = media_needs(media->scenario, media->grid, media->frequency);
    Problem *problem = &media->coefficients;
    Pool scratch = {0};
    MediaArrays arrays = {geometry,
                          &media->part,
                          absorber_index,
                          thin_walls_possible(geometry),
                          team,
                          scaling_of(media->scenario, media->grid),
                          .findings = findings};
    const bool built = allocate(&arrays, &needs, pool, &scratch) &&
                       design_geometry_create(geometry, &scratch, &arrays.designs) &&
                       paint(&arrays, media->frequency, problem) &&
                       (!needs.surface || add_surface_loss(&arrays)) &&
                       pole_runs_build(geometry, arrays.bands, arrays.band_count, pool, problem) &&
                       lumped_edges_find(media, &arrays.lumped) && couple(&arrays, pool, media) &&
                       lumped_edges_apply(&arrays.lumped, arrays.inverse_material,
                                          arrays.conductance, pool, media);
    LIST_FREE(&arrays.lumped);
    for (size_t k = 0; k < arrays.band_count; k++) {
        LIST_FREE(&arrays.bands[k]);
        LIST_FREE(&arrays.seals[k]);
    }
    pool_free(&scratch);
    return built;
}

void media_review(const Media *media, Geometry *geometry, ShapeFindings *findings, Report *report) {
    credit_mirrored_shapes(geometry, findings);
    geometry->coarse_metal = shape_warnings(geometry, media->frequency, findings, report);
    wire_review(geometry, media->frequency, report);
}

Status media_build(Media *media, double absorber_index, Pool *pool, Geometry *geometry,
                   Report *report) {
    TRY(media_place_shapes(media, pool, geometry, report));
    media->geometry = geometry;
    ShapeFindings *findings = pool_allocate(pool, media->scenario->shape_count, sizeof *findings);
    if (!findings || !media_paint(media, absorber_index, NULL, findings, pool)) {
        return report_out_of_memory(report);
    }
    media_review(media, geometry, findings, report);
    return STATUS_OK;
}
