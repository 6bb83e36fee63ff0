#include "modes/slant.h"

#include "core/constants.h"
#include "geometry/site_box.h"
#include "grid/nodes.h"
#include "media/material.h"

// Lengths along the normal, in cells: the base of a face's slope, and a slice of the guide.
static const double SLOPE_BASE = 0.02, SLICE = 1e-3;
// Of slopes: the least that counts, the largest that is found, and how far two alike may differ.
static const double LEAST_SLOPE = 2e-3, LARGEST_SLOPE = 8, SLOPE_SPREAD = 0.02,
                    RELATIVE_SPREAD = 0.2;
static const double MOST_FACES = 0.7, STEEPEST_DEGREES = 60;
// A face of a straight guide is found again within this share of a cell.
static const double FACE_REACH = 0.35;
enum { BISECTIONS = 30, MOST_ROWS = 64 };

// Where a row of the cross-section passes from one material into another.
typedef struct {
    double point[AXES_3D];
    size_t materials[SIDE_COUNT];
    double slope; // along the row, per length along the normal; NAN if the face ends
} Face;

typedef struct {
    const Guide *guide;
    Axis normal;
    double cell; // m: along the normal
    RegionStore store;
    Region region;
    LIST(Face) faces;
    bool failed;
} FaceSearch;

static double plane_position(const Guide *guide) {
    return site_box(guide->media->grid, guide_site(guide, E_V, (GuidePlace){0}))
        .at[guide->face.normal];
}

// The search must not move.
static void search_open(const Guide *guide, FaceSearch *search) {
    const Media *media = guide->media;
    const Axis normal = guide->face.normal;
    *search = (FaceSearch){guide, normal,
                           .cell = grid_cell_at(media->grid, normal, plane_position(guide))};
    const Region all = region_of_geometry(media->geometry);
    const Bounds near =
        bounds_around(media->grid, guide->line.from, guide->line.to, GEOMETRY_MARGIN);
    search->failed = !region_clip(&all, near, &search->store, &search->region);
}

static void search_close(FaceSearch *search) {
    region_store_free(&search->store);
    LIST_FREE(&search->faces);
}

// At a point moved by `ahead` along the normal and by `aside` along the row.
static size_t material_near(const FaceSearch *search, const double point[AXES_3D], Axis row,
                            double ahead, double aside) {
    double moved[AXES_3D];
    memcpy(moved, point, sizeof moved);
    moved[search->normal] += ahead;
    moved[row] += aside;
    return shape_material(search->guide->media->scenario, region_shape_at(&search->region, moved));
}

static bool face_is_within(const FaceSearch *search, const Face *face, Axis row, double ahead,
                           double low, double high) {
    return material_near(search, face->point, row, ahead, low) == face->materials[SIDE_LOW] &&
           material_near(search, face->point, row, ahead, high) == face->materials[SIDE_HIGH];
}

// How far along the row the face's first material ends, between two bounds.
static double locate(const FaceSearch *search, const Face *face, Axis row, double ahead, double low,
                     double high) {
    for (int k = 0; k < BISECTIONS; k++) {
        const double middle = (low + high) / 2;
        const size_t material = material_near(search, face->point, row, ahead, middle);
        *(material == face->materials[SIDE_LOW] ? &low : &high) = middle;
    }
    return (low + high) / 2;
}

static double slope_of(const FaceSearch *search, const Face *face, Axis row) {
    const double base = SLOPE_BASE * search->cell, reach = LARGEST_SLOPE * base;
    if (!face_is_within(search, face, row, base, -reach, reach) ||
        !face_is_within(search, face, row, -base, -reach, reach)) {
        return NAN;
    }
    return (locate(search, face, row, base, -reach, reach) -
            locate(search, face, row, -base, -reach, reach)) /
           (2 * base);
}

// The samples lie off the nodes, where faces often do not.
static void scan_row(FaceSearch *search, Across across, double point[AXES_3D]) {
    const Grid *grid = search->guide->media->grid;
    const GuideSpan *span = &search->guide->across[across];
    for (int64_t k = 0; k + 1 < span->count; k++) {
        const double node = (double)(span->first + k) - SLICE;
        point[span->axis] = node_position(grid, span->axis, node);
        const double width = node_position(grid, span->axis, node + 1) - point[span->axis];
        Face face = {.materials = {material_near(search, point, span->axis, 0, 0),
                                   material_near(search, point, span->axis, 0, width)}};
        if (face.materials[SIDE_LOW] != face.materials[SIDE_HIGH]) {
            memcpy(face.point, point, sizeof face.point);
            face.point[span->axis] += locate(search, &face, span->axis, 0, 0, width);
            face.slope = slope_of(search, &face, span->axis);
            search->failed |= !LIST_PUSH(&search->faces, face);
        }
    }
}

static void find_faces(FaceSearch *search, Across across) {
    const Grid *grid = search->guide->media->grid;
    const GuideSpan *rows = &search->guide->across[!across];
    double point[AXES_3D] = {0};
    point[search->normal] = plane_position(search->guide);
    search->faces.count = 0;
    for (int64_t k = 0; k < rows->count && !search->failed;
         k += divide_up(rows->count, MOST_ROWS)) {
        if (grid_is_3d(grid)) {
            point[rows->axis] = node_position(grid, rows->axis, (double)(rows->first + k) + SLICE);
        }
        scan_row(search, across, point);
    }
}

static bool slopes_agree(double a, double b) {
    return fabs(a - b) <= fmin(SLOPE_SPREAD, fabs(b) / 2) + RELATIVE_SPREAD * fabs(b);
}

// The mean slope of the largest set of like faces, if that has most of them; else 0.
static double common_slope(const FaceSearch *search) {
    const Face *faces = search->faces.items;
    const size_t count = search->faces.count, stride = 1 + count / MOST_ROWS;
    double most = 0, slope = 0;
    for (size_t k = 0; k < count; k += stride) {
        double alike = 0, sum = 0;
        for (size_t n = 0; n < count; n++) {
            const bool agrees = slopes_agree(faces[n].slope, faces[k].slope);
            alike += agrees;
            sum += agrees ? faces[n].slope : 0;
        }
        slope = alike > most ? sum / alike : slope;
        most = fmax(most, alike);
    }
    return most >= MOST_FACES * (double)count && fabs(slope) >= LEAST_SLOPE ? slope : 0;
}

static int across_axes(const Guide *guide) {
    return (int)grid_axes(guide->media->grid) - 1;
}

Status slant_find(Guide *guide, Report *report) {
    FaceSearch search;
    search_open(guide, &search);
    double slope = 0;
    for (int across = ACROSS_U; across < across_axes(guide) && slope == 0; across++) {
        find_faces(&search, (Across)across);
        slope = common_slope(&search);
        guide->across[across].slant = atan(slope);
    }
    const bool failed = search.failed;
    search_close(&search);
    const double degrees = fabs(atan(slope)) * 180 / PI;
    if (degrees > STEEPEST_DEGREES + 1e-3) {
        return report_error(report, section_origin(guide->line.section, "direction"),
                            "the guide of '%s' runs at %.3g° to its 'direction', and the limit is "
                            "%g°; draw its %s across the other axis",
                            guide->line.section->name, degrees, STEEPEST_DEGREES,
                            guide_noun(guide));
    }
    return failed ? report_out_of_memory(report) : STATUS_OK;
}

// Whether the face is found a cell ahead and a cell behind, where the guide's axis leads.
static bool goes_on(const FaceSearch *search, const Face *face, Across across) {
    const Guide *guide = search->guide;
    const GuideSpan *row = &guide->across[across], *other = &guide->across[!across];
    const double reach =
        FACE_REACH * grid_cell_at(guide->media->grid, row->axis, face->point[row->axis]);
    bool found = true;
    for (int sign = -1; sign <= 1; sign += 2) {
        const double ahead = sign * search->cell, aside = ahead * tan(row->slant);
        Face moved = *face;
        moved.point[other->axis] += ahead * tan(other->slant);
        found &= material_near(search, moved.point, row->axis, ahead, aside - reach) ==
                     material_near(search, face->point, row->axis, 0, -reach) &&
                 material_near(search, moved.point, row->axis, ahead, aside + reach) ==
                     material_near(search, face->point, row->axis, 0, reach);
    }
    return found;
}

Status slant_check_straight(const Guide *guide, Report *report) {
    FaceSearch search;
    search_open(guide, &search);
    bool is_straight = true;
    for (int across = ACROSS_U; across < across_axes(guide); across++) {
        find_faces(&search, (Across)across);
        size_t going_on = 0;
        for (size_t k = 0; k < search.faces.count; k++) {
            going_on += goes_on(&search, &search.faces.items[k], (Across)across);
        }
        is_straight &= 2 * going_on >= search.faces.count;
    }
    const bool failed = search.failed;
    search_close(&search);
    if (!is_straight && !failed) {
        report_warning(report, section_origin(guide->line.section, "from"),
                       "the guide of '%s' ends or changes within a cell of its %s, so its mode "
                       "does not fit there; move 'from' and 'to' to a straight part",
                       guide->line.section->name, guide_noun(guide));
    }
    return failed ? report_out_of_memory(report) : STATUS_OK;
}

// The faces hold the guide's axis, so their normal has a part along the level axis, and the rest
// across the guide.
static bool mix_site(FaceSearch *search, Smoother *smoother, RegionStore *store, Site site,
                     Mixture *mixture) {
    const Guide *guide = search->guide;
    const Grid *grid = guide->media->grid;
    const Axis level = guide->across[guide->across[ACROSS_U].slant != 0].axis;
    const Box cell = {{site.i, site.j, site.k}, {site.i + 1, site.j + 1, site.k + 1}};
    Bounds slice = sites_bounds(grid, site.slot, &cell);
    slice.from[search->normal] = plane_position(guide) - SLICE * search->cell;
    slice.to[search->normal] = plane_position(guide) + SLICE * search->cell;
    Region region;
    if (!region_clip(&search->region, slice, store, &region) ||
        !subpixel_box_mixture(smoother, &region, level, mixture)) {
        return false;
    }
    const Axis field = slot_axis(site.slot);
    mixture->normal_squared = field == search->normal ? 0
                              : field == level        ? mixture->normal_squared
                                                      : 1 - mixture->normal_squared;
    return true;
}

// Beside a conductor the coefficients hold the cut cells' open lengths.
static bool has_conductor(const FaceSearch *search) {
    bool any = search->region.background != NO_SHAPE &&
               shape_is_conductor(search->guide->media->geometry, search->region.background);
    for (size_t k = 0; k < search->region.count; k++) {
        any |= shape_is_conductor(search->guide->media->geometry, search->region.solids[k].shape);
    }
    return any || shape_is_conductor(search->guide->media->geometry, NO_SHAPE);
}

static const Mixture *mix_field(const Guide *guide, GuideField field, Pool *pool) {
    const Media *media = guide->media;
    Mixture *mixtures = pool_allocate(pool, guide_size(guide), sizeof *mixtures);
    FaceSearch search;
    search_open(guide, &search);
    Smoother smoother = {.scanner.geometry = media->geometry, .frequency = media->frequency};
    RegionStore store = {0};
    bool mixed = mixtures && !search.failed;
    const size_t count = mixed && !has_conductor(&search) ? guide_size(guide) : 0;
    for (size_t n = 0; n < count && mixed; n++) {
        const GuidePlace place = guide_place(guide, n);
        const Site site = guide_site(guide, field, place);
        if (guide_element(guide, field, place) >= 0 && wall_factor(media->grid, site) > 0) {
            mixed = mix_site(&search, &smoother, &store, site, &mixtures[n]);
        }
    }
    scanner_free(&smoother.scanner);
    region_store_free(&store);
    search_close(&search);
    return mixed ? mixtures : NULL;
}

bool slant_mix(Guide *guide, Pool *pool) {
    const Grid *grid = guide->media->grid;
    bool mixed = true;
    for (GuideField field = E_U; field < GUIDE_FIELDS && guide_is_slanted(guide); field++) {
        const Slot slot = guide_site(guide, field, (GuidePlace){0}).slot;
        if (slot < grid_slots(grid) && slot_is_electric(grid, slot)) {
            guide->mixtures[field] = mix_field(guide, field, pool);
            mixed &= guide->mixtures[field] != NULL;
        }
    }
    return mixed;
}

double complex slant_epsilon(const Media *media, const Mixture *mixture, Slot slot,
                             double frequency) {
    double complex mean = 0, mean_inverse = 0;
    for (const MixturePart *part = mixture->parts; part < mixture->parts + mixture->count; part++) {
        const double complex epsilon = material_epsilon(
            material_along(&media->scenario->materials[part->material], slot_axis(slot)),
            frequency);
        mean += part->fill * epsilon;
        mean_inverse += part->fill / epsilon;
    }
    return 1 / (mixture->normal_squared * mean_inverse + (1 - mixture->normal_squared) / mean);
}
