// Halves a box of sites, and clips the solids to each half, until it is one site wide along every
// axis along which anything changes in it.
#include "media/paint.h"

#include "grid/site.h"
#include "media/material.h"

// Halvings of a band: 31 along x, and 6 each along y and z.
enum { MOST_LEVELS = 48 };
// Rounding away less than this share of a box is not worth a warning.
static const double ROUNDED_SHARE = 0.01;

typedef struct {
    const PaintJob *job;
    Slot slot;
    Smoother smoother;
    RegionStore levels[MOST_LEVELS];
} BandPainter;

// The topmost metal among a region's solids, or else the topmost.
static size_t metal_shape(const PaintJob *job, const Region *region) {
    const Scenario *scenario = job->geometry->scenario;
    for (size_t k = region->count; k-- > 0;) {
        const size_t shape = region->solids[k].shape;
        if (material_is_metallic(&scenario->materials[shape_material(scenario, shape)],
                                 job->frequency)) {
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
        ShapeFindings *metal = &findings[metal_shape(painter->job, region)];
        metal->slanted_metal++;
        if (scanner->most_faces > 1) {
            metal->thin_metal++;
        }
    }
}

// Paints sites whose boxes all hold the same mixture as the first's.
static bool paint_alike(BandPainter *painter, const Box *sites, const Region *region,
                        RegionStore *level) {
    const Grid *grid = painter->job->geometry->grid;
    const Site site = site_at(painter->slot, sites->from);
    const Box one = {{site.i, site.j, site.k}, {site.i + 1, site.j + 1, site.k + 1}};
    const bool several = region->count > 0 && box_area(sites) * box_extent(sites, AXIS_Z) > 1;
    Region first = *region;
    PaintedBlock block = {painter->slot, *sites, .region = &first};
    if ((several && !region_clip(region, sites_bounds(grid, site.slot, &one), level, &first)) ||
        !subpixel_mixture(&painter->smoother, &first, site, &block.mixture)) {
        return false;
    }
    note_findings(painter, &first);
    return painter->job->store(painter->job->context, &block);
}

// `box` is the sites' bounds.
static bool paint_box(BandPainter *painter, const Box *sites, Bounds box, const Region *outer,
                      RegionStore *level) {
    Region region;
    if (!region_clip(outer, box, level, &region)) {
        return false;
    }
    Axis longest = AXIS_X;
    int64_t length = 1;
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        if (region.varies[axis] && box_extent(sites, axis) >= length) {
            longest = axis;
            length = box_extent(sites, axis);
        }
    }
    if (length == 1) {
        return paint_alike(painter, sites, &region, level + 1);
    }
    Box low = *sites, high = *sites;
    low.to[longest] = high.from[longest] = sites->from[longest] + length / 2;
    Bounds below = box, above = box;
    below.to[longest] = above.from[longest] = grid_position(
        painter->job->geometry->grid, painter->slot, longest, (double)low.to[longest] - 0.5);
    return paint_box(painter, &low, below, &region, level + 1) &&
           paint_box(painter, &high, above, &region, level + 1);
}

static bool paint_band(const PaintJob *job, Slot slot, const Box *band) {
    const Region all = region_of_geometry(job->geometry);
    BandPainter painter = {job, slot,
                           .smoother = {{.geometry = job->geometry}, .frequency = job->frequency}};
    const Bounds box = sites_bounds(job->geometry->grid, slot, band);
    const bool painted = paint_box(&painter, band, box, &all, painter.levels);
    scanner_free(&painter.smoother.scanner);
    for (int level = 0; level < MOST_LEVELS; level++) {
        region_store_free(&painter.levels[level]);
    }
    return painted;
}

bool paint_slot(const PaintJob *job, Slot slot) {
    const int64_t *from = job->part->stored.from, *to = job->part->stored.to;
    bool painted = true;
#pragma omp parallel for collapse(2) schedule(dynamic) reduction(&& : painted)
    for (int64_t k = from[AXIS_Z]; k < to[AXIS_Z]; k += BAND_WIDTH) {
        for (int64_t j = from[AXIS_Y]; j < to[AXIS_Y]; j += BAND_WIDTH) {
            const Box band = {{from[AXIS_X], j, k},
                              {to[AXIS_X], index_min(j + BAND_WIDTH, to[AXIS_Y]),
                               index_min(k + BAND_WIDTH, to[AXIS_Z])}};
            painted = painted && paint_band(job, slot, &band);
        }
    }
    return painted;
}
