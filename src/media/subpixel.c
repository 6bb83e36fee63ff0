#include "media/subpixel.h"

#include "grid/scaling.h"
#include "media/material.h"
#include "media/voxel_levels.h"

enum { FILL_STEPS = 1 << 20 }; // fills are rounded, so that equal cells get equal media

static const double CONTACT = 1.0 / 64; // cells: a site this close to a conductor lies on it
static const double AXIAL = 1e-5;       // n² this close to 0 or 1 means a face along an axis

// The site's corners at this distance, in cells, along x and y.
static bool conductor_is_within(const BoxScanner *scanner, double distance) {
    bool inside = false;
    for (int corner = 0; corner < 1 << grid_axes(scanner->geometry->grid); corner++) {
        const double move[AXES_3D] = {corner & 1 ? distance : -distance,
                                      corner & 2 ? distance : -distance,
                                      corner & 4 ? NEGLIGIBLE : -NEGLIGIBLE};
        inside |= scanner->geometry->conductor[scanner_share_near(scanner, move)->material];
    }
    return inside;
}

// A sheet may be thinner than CONTACT: along z, or along any axis of a fitted grid, or if it was
// given no thickness.
static bool site_is_in_conductor(const BoxScanner *scanner) {
    const Geometry *geometry = scanner->geometry;
    return conductor_is_within(scanner, CONTACT) ||
           ((geometry->grid->fitted || geometry->metal_sheets.count > 0) &&
            conductor_is_within(scanner, NEGLIGIBLE));
}

static double line_pec_fraction(BoxScanner *scanner, Axis along) {
    const double fraction = scanner_line_pec_fraction(scanner, along);
    return fraction > 1 - CONTACT / 2 ? 1 : fraction;
}

// Mixture.pec_fraction, given the conductors' fraction of the box.
static double pec_fraction(BoxScanner *scanner, Slot slot, double of_box) {
    const Grid *grid = scanner->geometry->grid;
    const bool smoothing = scanner->geometry->scenario->domain.smoothing;
    const bool electric = slot_is_electric(grid, slot);
    const Axis field = slot_axis(slot);
    if (smoothing && grid_is_3d(grid)) {
        return electric ? line_pec_fraction(scanner, field)
                        : scanner_plane_pec_fraction(scanner, field);
    }
    if (smoothing && field != AXIS_Z) {
        return line_pec_fraction(scanner, electric ? field : other_axis(field));
    }
    return electric ? site_is_in_conductor(scanner) : of_box;
}

static float rounded(double fill) {
    return (float)(round(fill * FILL_STEPS) / FILL_STEPS);
}

// False if a part had to be left out.
static bool add_part(Mixture *mixture, MixturePart part) {
    MixturePart *smallest = &mixture->parts[0];
    for (MixturePart *known = mixture->parts; known < mixture->parts + mixture->count; known++) {
        if (known->material == part.material) {
            known->fill += part.fill;
            return true;
        }
        smallest = known->fill < smallest->fill ? known : smallest;
    }
    if (mixture->count < MOST_MIXED_MATERIALS) {
        mixture->parts[mixture->count++] = part;
        return true;
    }
    *smallest = part.fill > smallest->fill ? part : *smallest;
    return false;
}

// Turns the shares into parts, and returns the conductors' fraction of the whole.
static double gather_materials(Smoother *smoother, Mixture *mixture) {
    const BoxScanner *scanner = &smoother->scanner;
    voxel_levels_thin_out(&smoother->scanner);
    double total = 0, conductors = 0, mixed = 0;
    for (size_t k = 0; k < scanner->shares.count; k++) {
        const ShapeShare *share = &scanner->shares.items[k];
        total += share->share;
        if (scanner->geometry->conductor[share->material]) {
            conductors += share->share;
        } else if (share->share > 10 * NEGLIGIBLE) {
            smoother->crowded |=
                !add_part(mixture, (MixturePart){(uint32_t)share->material, (float)share->share});
        }
    }
    for (uint32_t k = 0; k < mixture->count; k++) {
        mixed += mixture->parts[k].fill;
    }
    for (uint32_t k = 0; k < mixture->count; k++) {
        mixture->parts[k].fill = rounded(mixture->parts[k].fill / mixed);
    }
    return mixture->count > 0 ? conductors / total : 1;
}

static bool meets_conductor(const BoxScanner *scanner) {
    for (size_t k = 0; k < scanner->shares.count; k++) {
        if (scanner->geometry->conductor[scanner->shares.items[k].material]) {
            return true;
        }
    }
    return false;
}

static void unmix(Mixture *mixture, uint32_t material) {
    *mixture =
        (Mixture){.parts = {{material, 1}}, .count = 1, .pec_fraction = mixture->pec_fraction};
}

// A mean of negative and positive ε has resonances of its own, and on a slanted face they absorb
// light that the true metal does not. There the larger part takes the site, and the metal a tie.
static void staircase_slanted_metal(Smoother *smoother, Mixture *mixture) {
    if (mixture->normal_squared <= AXIAL || mixture->normal_squared >= 1 - AXIAL) {
        return;
    }
    MixturePart largest = {0};
    bool any = false;
    for (uint32_t k = 0; k < mixture->count; k++) {
        MixturePart part = mixture->parts[k];
        const Material *material = &smoother->scanner.geometry->scenario->materials[part.material];
        const bool plasmonic = material_is_plasmonic(material, smoother->frequency);
        smoother->slanted_metal |= material_is_metallic(material, smoother->frequency);
        any |= plasmonic;
        part.fill += plasmonic ? 4.0F / FILL_STEPS : 0;
        largest = part.fill > largest.fill ? part : largest;
    }
    if (any) {
        unmix(mixture, largest.material);
    }
}

// A slanted face needs off-diagonal terms of 1/ε. Without them the error grows with the width of
// the mixed layer, so that is narrowed: to a third at 45°, and not at all along an axis.
static void sharpen(Mixture *mixture) {
    MixturePart *parts = mixture->parts;
    const double steepness = 1 + 8 * mixture->normal_squared * (1 - mixture->normal_squared);
    const float fill = rounded(0.5 + (parts[0].fill - 0.5) * steepness);
    if (fill > 0 && fill < 1) {
        parts[0].fill = fill;
        parts[1].fill = 1 - fill;
    } else {
        unmix(mixture, parts[fill <= 0].material);
    }
}

// A box that a wall cuts also holds the mirror image of a flat face.
static bool has_one_face(const BoxScanner *scanner) {
    const Region *region = scanner->region;
    bool whole = true;
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        whole &= !region->varies[axis] ||
                 bounds_extent(&region->box, axis) > 0.9 * scanner->site.width[axis];
    }
    return scanner->most_faces == 1 && (whole || scanner->smooth);
}

static Mixture scanned_mixture(Smoother *smoother, Slot slot) {
    const double nudge[AXES_3D] = {NEGLIGIBLE, NEGLIGIBLE, NEGLIGIBLE};
    BoxScanner *scanner = &smoother->scanner;
    Mixture mixture = {0};
    if (scanner->geometry->scenario->domain.smoothing) {
        mixture.normal_squared = rounded(scanner_measure_box(scanner, slot_axis(slot)));
    } else {
        scanner_share_near(scanner, nudge)->share = 1;
    }
    const bool one_face = has_one_face(scanner);
    const double of_box = gather_materials(smoother, &mixture);
    const bool cut = mixture.count > 0 && meets_conductor(scanner);
    mixture.pec_fraction = rounded(cut ? pec_fraction(scanner, slot, of_box) : of_box);
    if (slot_is_electric(scanner->geometry->grid, slot)) {
        staircase_slanted_metal(smoother, &mixture);
    }
    const bool is_left_whole = scanner->geometry->scenario->domain.smoothing == SMOOTHING_FULL &&
                               !scanner->slanted && !region_has_image(scanner->region);
    if (mixture.count == 2 && one_face && !is_left_whole) {
        sharpen(&mixture);
    }
    mixture.normal_squared = mixture.count > 1 ? mixture.normal_squared : 0;
    return mixture;
}

static Mixture background_mixture(const Geometry *geometry, const Region *region) {
    const size_t material = shape_material(geometry->scenario, region->background);
    return geometry->conductor[material]
               ? (Mixture){.pec_fraction = 1}
               : (Mixture){.parts = {{(uint32_t)material, 1}}, .count = 1};
}

bool subpixel_mixture(Smoother *smoother, const Region *region, Site site, Mixture *mixture) {
    const Geometry *geometry = smoother->scanner.geometry;
    smoother->crowded = smoother->slanted_metal = false;
    if (region->count == 0) {
        *mixture = background_mixture(geometry, region);
        return true;
    }
    const SiteBox box = site_box(geometry->grid, site);
    if (!scanner_start(&smoother->scanner, region, &box)) {
        return false;
    }
    *mixture = scanned_mixture(smoother, site.slot);
    return !smoother->scanner.crossings.failed;
}

bool subpixel_box_mixture(Smoother *smoother, const Region *region, Axis field, Mixture *mixture) {
    BoxScanner *scanner = &smoother->scanner;
    *mixture = background_mixture(scanner->geometry, region);
    if (region->count == 0) {
        return true;
    }
    const SiteBox box = middle_box(&region->box);
    if (!scanner_start(scanner, region, &box)) {
        return false;
    }
    *mixture = (Mixture){.normal_squared = rounded(scanner_measure_box(scanner, field))};
    gather_materials(smoother, mixture);
    staircase_slanted_metal(smoother, mixture);
    mixture->normal_squared = mixture->count > 1 ? mixture->normal_squared : 0;
    return !scanner->crossings.failed;
}

void mixture_add(Mixture *mixture, uint32_t material, double fill) {
    add_part(mixture, (MixturePart){material, (float)fill});
}

void mixture_normalise(Mixture *mixture) {
    const Mixture given = *mixture;
    double total = 0;
    for (uint32_t k = 0; k < given.count; k++) {
        total += fmaxf(given.parts[k].fill, 0);
    }
    *mixture = (Mixture){.pec_fraction = given.pec_fraction};
    for (uint32_t k = 0; k < given.count; k++) {
        const MixturePart part = {given.parts[k].material, rounded(given.parts[k].fill / total)};
        if (part.fill > 10 * NEGLIGIBLE) {
            mixture->parts[mixture->count++] = part;
        }
    }
    mixture->parts[0].fill = mixture->count == 1 ? 1 : mixture->parts[0].fill;
    mixture->normal_squared = mixture->count > 1 ? given.normal_squared : 0;
}

Mixture mixture_along(const Material *materials, Mixture mixture, Axis axis) {
    for (MixturePart *part = mixture.parts; part < mixture.parts + mixture.count; part++) {
        part->material += materials[part->material].along[axis];
    }
    return mixture;
}
