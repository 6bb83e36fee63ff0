#include "media/subpixel.h"

#include <math.h>

#include "grid/scaling.h"

enum { FILL_STEPS = 1 << 20 }; // fills are rounded, so that equal cells get equal media

static const double CONTACT = 1.0 / 64; // cells: a site this close to a conductor lies on it
static const double UPRIGHT = 1e-5;     // n² this close to 0 or 1 means a face along an axis

static bool site_is_closed(const Scanner *scanner) {
    bool closed = false;
    for (int corner = 0; corner < 1 << grid_axes(scanner->scenery->grid); corner++) {
        // A sheet may be thinner than CONTACT along z.
        const double move[AXES_3D] = {corner & 1 ? CONTACT : -CONTACT,
                                      corner & 2 ? CONTACT : -CONTACT,
                                      corner & 4 ? NEGLIGIBLE : -NEGLIGIBLE};
        closed |= scanner->scenery->conductor[scanner_sheet_near(scanner, move)->material];
    }
    return closed;
}

static double line_closed(Scanner *scanner, Axis along) {
    const double closed = scanner_line_closed(scanner, along);
    return closed > 1 - CONTACT / 2 ? 1 : closed;
}

// Mixture.closed, given the conductors' share of the box.
static double closed_share(Scanner *scanner, double of_box) {
    const Grid *grid = scanner->scenery->grid;
    const bool smoothing = scanner->scenery->scenario->domain.smoothing;
    const bool electric = slot_is_electric(grid, scanner->slot);
    const Axis field = slot_axis(scanner->slot);
    if (smoothing && grid_is_3d(grid)) {
        return electric ? line_closed(scanner, field) : scanner_plane_closed(scanner, field);
    }
    if (smoothing && field != AXIS_Z) {
        return line_closed(scanner, electric ? field : other_axis(field));
    }
    return electric ? site_is_closed(scanner) : of_box;
}

static float rounded(double fill) {
    return (float)(round(fill * FILL_STEPS) / FILL_STEPS);
}

// False if a part had to be left out.
static bool add_part(Mixture *mixture, Part part) {
    Part *smallest = &mixture->parts[0];
    for (Part *known = mixture->parts; known < mixture->parts + mixture->count; known++) {
        if (known->material == part.material) {
            known->fill += part.fill;
            return true;
        }
        smallest = known->fill < smallest->fill ? known : smallest;
    }
    if (mixture->count < MOST_PARTS) {
        mixture->parts[mixture->count++] = part;
        return true;
    }
    *smallest = part.fill > smallest->fill ? part : *smallest;
    return false;
}

// Turns the sheets' shares into parts, and returns the conductors' share of the whole.
static double gather_parts(Scanner *scanner, Mixture *mixture) {
    double total = 0, closed = 0, kept = 0;
    for (size_t k = 0; k < scanner->sheets.count; k++) {
        const ShapeShare *sheet = &scanner->sheets.items[k];
        total += sheet->share;
        if (scanner->scenery->conductor[sheet->material]) {
            closed += sheet->share;
        } else if (sheet->share > 10 * NEGLIGIBLE) {
            scanner->left_out_part |=
                !add_part(mixture, (Part){(uint32_t)sheet->material, (float)sheet->share});
        }
    }
    for (uint32_t k = 0; k < mixture->count; k++) {
        kept += mixture->parts[k].fill;
    }
    for (uint32_t k = 0; k < mixture->count; k++) {
        mixture->parts[k].fill = rounded(mixture->parts[k].fill / kept);
    }
    return mixture->count > 0 ? closed / total : 1;
}

static bool meets_conductor(const Scanner *scanner) {
    for (size_t k = 0; k < scanner->sheets.count; k++) {
        if (scanner->scenery->conductor[scanner->sheets.items[k].material]) {
            return true;
        }
    }
    return false;
}

static void keep_only(Mixture *mixture, uint32_t material) {
    *mixture = (Mixture){.parts = {{material, 1}}, .count = 1, .closed = mixture->closed};
}

static bool has_slanted_part(const Mixture *mixture, const bool *among) {
    bool found = false;
    for (uint32_t k = 0; k < mixture->count; k++) {
        found |= among[mixture->parts[k].material];
    }
    return found && mixture->across > UPRIGHT && mixture->across < 1 - UPRIGHT;
}

// A mean of negative and positive ε has resonances of its own, and on a slanted face they absorb
// light that the true metal does not. There the larger part takes the site, and the metal a tie.
static void unmix_slanted_metal(const Scenery *scenery, Mixture *mixture) {
    Part largest = {0};
    for (uint32_t k = 0; k < mixture->count; k++) {
        Part part = mixture->parts[k];
        part.fill += scenery->plasmonic[part.material] ? 4.0F / FILL_STEPS : 0;
        largest = part.fill > largest.fill ? part : largest;
    }
    if (has_slanted_part(mixture, scenery->plasmonic)) {
        keep_only(mixture, largest.material);
    }
}

// A slanted face needs off-diagonal terms of 1/ε. Without them the error grows with the width of
// the mixed seam, so the seam is narrowed about the face: to a third at 45°, not at all if upright.
static void sharpen(Mixture *mixture) {
    Part *parts = mixture->parts;
    const double steepness = 1 + 8 * mixture->across * (1 - mixture->across);
    const float fill = rounded(0.5 + (parts[0].fill - 0.5) * steepness);
    if (fill > 0 && fill < 1) {
        parts[0].fill = fill;
        parts[1].fill = 1 - fill;
    } else {
        keep_only(mixture, parts[fill <= 0].material);
    }
}

// A box that a wall cuts also holds the mirror image of a flat face.
static bool has_one_face(const Scanner *scanner) {
    const Stack *stack = scanner->stack;
    bool whole = true;
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        whole &= !stack->varies[axis] || bounds_extent(&stack->box, axis) > 0.9;
    }
    return scanner->most_faces == 1 && (whole || scanner->sphere);
}

static Mixture scanned_mixture(Scanner *scanner) {
    const Scenery *scenery = scanner->scenery;
    Mixture mixture = {0};
    if (scenery->scenario->domain.smoothing) {
        mixture.across = rounded(scanner_share_box(scanner));
    } else {
        scanner_sheet_near(scanner, (const double[]){NEGLIGIBLE, NEGLIGIBLE, NEGLIGIBLE})->share =
            1;
    }
    const bool one_face = has_one_face(scanner);
    const double closed = gather_parts(scanner, &mixture);
    const bool cut = mixture.count > 0 && meets_conductor(scanner);
    mixture.closed = rounded(cut ? closed_share(scanner, closed) : closed);
    if (slot_is_electric(scenery->grid, scanner->slot)) {
        scanner->slanted_metal = has_slanted_part(&mixture, scenery->metallic);
        unmix_slanted_metal(scenery, &mixture);
    }
    if (mixture.count == 2 && one_face) {
        sharpen(&mixture);
    }
    mixture.across = mixture.count > 1 ? mixture.across : 0;
    return mixture;
}

bool coverage_of(Scanner *scanner, const Stack *stack, const double site[AXES_3D],
                 Mixture *mixture) {
    scanner->left_out_part = scanner->slanted_metal = false;
    if (stack->count == 0) {
        const size_t material = scenery_material(scanner->scenery, stack->ground);
        *mixture = scanner->scenery->conductor[material]
                       ? (Mixture){.closed = 1}
                       : (Mixture){.parts = {{(uint32_t)material, 1}}, .count = 1};
        return true;
    }
    if (!scanner_start(scanner, stack, site)) {
        return false;
    }
    *mixture = scanned_mixture(scanner);
    return true;
}
