#include "media/paint.h"

#include "geometry/subdivision.h"
#include "grid/site.h"
#include "media/material.h"
#include "media/tent.h"

// Rounding away less than this share of a box is not worth a warning.
static const double ROUNDED_SHARE = 0.01;

typedef struct {
    const PaintJob *job;
    Slot slot;
    size_t band;
    Smoother smoother;
    bool has_tent;
    RegionStore first, interval;
} BandPainter;

size_t metal_shape(const Scenario *scenario, double frequency, const Region *region) {
    for (size_t k = region->count; k-- > 0;) {
        const size_t shape = region->solids[k].shape;
        if (material_is_metallic(&scenario->materials[shape_material(scenario, shape)],
                                 frequency)) {
            return shape;
        }
    }
    return region->solids[region->count - 1].shape;
}

static void mark_seen(ShapeFindings *findings, size_t shape) {
    if (shape != NO_SHAPE && !findings[shape].seen) {
        findings[shape].seen = true;
    }
}

// An image that fills a box in part, as a conductor or over one, takes all of it or none.
static void mark_rounded(const PaintJob *job, const Region *region) {
    bool beneath[2] = {false, false}; // a dielectric, a conductor
    beneath[shape_is_conductor(job->geometry, region->background)] = true;
    for (const Solid *solid = region->solids; solid < region->solids + region->count; solid++) {
        const bool conductor = shape_is_conductor(job->geometry, solid->shape);
        ShapeFindings *findings = &job->findings[solid->shape];
        if (solid->kind->mean_density && beneath[!conductor] && !findings->rounded) {
            const double density = solid->kind->mean_density(solid, &region->box);
            if (density > ROUNDED_SHARE && density < 1 - ROUNDED_SHARE) {
                findings->rounded = true;
            }
        }
        beneath[conductor] = true;
    }
}

static void note_findings(const BandPainter *painter, const Region *region) {
    const BoxScanner *scanner = &painter->smoother.scanner;
    ShapeFindings *findings = painter->job->findings;
    if (region->count == 0) {
        mark_seen(findings, region->background);
        return;
    }
    for (size_t k = 0; k < scanner->shares.count; k++) {
        const ShapeShare *share = &scanner->shares.items[k];
        mark_seen(findings, share->share > 0 ? share->shape : NO_SHAPE);
    }
    mark_rounded(painter->job, region);
    if (painter->smoother.crowded) {
        findings[region->solids[region->count - 1].shape].crowded++;
    }
    if (painter->smoother.slanted_metal) {
        ShapeFindings *metal = &findings[metal_shape(painter->job->geometry->scenario,
                                                     painter->job->frequency, region)];
        metal->slanted_metal++;
        if (scanner->most_faces > 1) {
            metal->thin_metal++;
        }
    }
}

// Whether a slanted face parts two values of μ, for which only the diagonal of the tensor is kept.
static bool has_slanted_mu(const BandPainter *painter, const PaintedBlock *block) {
    const Scenario *scenario = painter->job->geometry->scenario;
    const MixturePart *parts = block->mixture.parts;
    bool differs = false;
    for (uint32_t k = 1; k < block->mixture.count; k++) {
        differs |=
            scenario->materials[parts[k].material].mu != scenario->materials[parts[0].material].mu;
    }
    return differs && scenario->domain.smoothing == SMOOTHING_FULL && block->slot == SLOT_HX &&
           !slot_is_electric(painter->job->geometry->grid, SLOT_HX) &&
           painter->smoother.scanner.slanted;
}

static Bounds painted_bounds(const void *context, const Box *sites) {
    const BandPainter *painter = context;
    return (painter->has_tent ? tent_bounds : sites_bounds)(painter->job->geometry->grid,
                                                            painter->slot, sites);
}

// Paints sites whose boxes all hold the same mixture as the first's.
static bool paint_alike(void *context, const Box *sites, const Region *region) {
    BandPainter *painter = context;
    const Grid *grid = painter->job->geometry->grid;
    const Site site = site_at(painter->slot, sites->from);
    const Box one = {{site.i, site.j, site.k}, {site.i + 1, site.j + 1, site.k + 1}};
    const bool is_larger = region->count > 0 && (painter->has_tent || box_site_count(sites) > 1);
    Region first = *region;
    PaintedBlock block = {painter->slot, *sites, .region = &first, painter->band};
    if ((is_larger &&
         !region_clip(region, sites_bounds(grid, site.slot, &one), &painter->first, &first)) ||
        !subpixel_mixture(&painter->smoother, &first, site, &block.mixture)) {
        return false;
    }
    const bool is_owned = part_owns(painter->job->part, site);
    if (is_owned) {
        note_findings(painter, &first);
    }
    if (is_owned && has_slanted_mu(painter, &block)) {
        painter->job->findings[first.solids[first.count - 1].shape].diagonal +=
            (size_t)box_site_count(sites);
    }
    return (!painter->has_tent ||
            tent_apply(&painter->smoother, region, site, &painter->interval, &block.mixture)) &&
           painter->job->store(painter->job->context, &block);
}

size_t band_count(const Grid *grid) {
    const Box all = part_of_stepped(grid).stored;
    return (size_t)(divide_up(box_extent(&all, AXIS_Y), BAND_WIDTH) *
                    divide_up(box_extent(&all, AXIS_Z), BAND_WIDTH));
}

Box band_cells(const Grid *grid, size_t band) {
    const Box all = part_of_stepped(grid).stored;
    const int64_t across = divide_up(box_extent(&all, AXIS_Y), BAND_WIDTH);
    const int64_t j = all.from[AXIS_Y] + (int64_t)band % across * BAND_WIDTH,
                  k = all.from[AXIS_Z] + (int64_t)band / across * BAND_WIDTH;
    const Box cells = {{all.from[AXIS_X], j, k}, {all.to[AXIS_X], j + BAND_WIDTH, k + BAND_WIDTH}};
    return box_overlap(&cells, &all);
}

static bool paint_band(const PaintJob *job, Slot slot, size_t band) {
    const Geometry *geometry = job->geometry;
    BandPainter painter = {job,
                           slot,
                           band,
                           {{.geometry = geometry}, .frequency = job->frequency},
                           .has_tent = geometry->scenario->domain.smoothing == SMOOTHING_FULL &&
                                       slot_is_electric(geometry->grid, slot)};
    const Box cells = band_cells(geometry->grid, band);
    const bool painted = subdivide(
        &(Subdivision){geometry, painted_bounds, paint_alike, &painter, job->part}, &cells);
    scanner_free(&painter.smoother.scanner);
    region_store_free(&painter.first);
    region_store_free(&painter.interval);
    return painted;
}

bool paint_slot(const PaintJob *job, Slot slot) {
    const size_t bands = band_count(job->geometry->grid);
    bool painted = true;
#pragma omp parallel for schedule(dynamic) reduction(&& : painted)
    for (size_t band = 0; band < bands; band++) {
        painted = painted && paint_band(job, slot, band);
    }
    return painted;
}

void findings_add(ShapeFindings *sum, const ShapeFindings *other) {
    sum->seen = sum->seen || other->seen;
    sum->rounded = sum->rounded || other->rounded;
    sum->slanted_metal += other->slanted_metal;
    sum->thin_metal += other->thin_metal;
    sum->split_metal += other->split_metal;
    sum->coupled += other->coupled;
    sum->diagonal += other->diagonal;
    sum->stairs += other->stairs;
    sum->cut += other->cut;
    sum->sealed += other->sealed;
    sum->crowded += other->crowded;
}
