// Between two neighbouring vertices, the length that a scan line spends in each shape changes
// linearly. So one line through the middle of each such strip gives the areas, however the shapes
// abut or hide each other.
#include "model/coverage.h"

#include <math.h>

#include "model/scaling.h"

enum {
    MOST_STRIPS = 64,
    CROSSING_STRIPS = 8, // the least, where edges may cross between vertices
    FILL_STEPS = 1 << 20 // fills are rounded, so that equal cells get equal media
};

// In cells.
static const double NEGLIGIBLE = 1e-6;
static const double CONTACT = 1.0 / 64; // a site this close to a conductor lies on it

static const double UPRIGHT = 1e-5; // n² this close to 0 or 1 means a face along an axis

// The faces in a box: the integrals of n² along each axis, and of 1.
typedef struct {
    double along[PLANE_AXES], total;
} Faces;

typedef struct {
    double closed; // the length in conductors
    double facing; // the sum of Crossing.facing over the changes of material
    int faces;     // the number of those changes
} Scan;

static int compare_numbers(const void *a, const void *b) {
    const double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

// Also sorts Crossings, which start with their position.
static void sort_by_position(void *items, size_t count, size_t size) {
    qsort(items, count, size, compare_numbers);
}

static bool is_image(const Scenery *scenery, const Patch *patch) {
    return scenery->masks[patch->shape].bitmap != NULL;
}

static double image_mean(const Scenery *scenery, const Patch *patch, const Bounds *box) {
    const Bounds in_image = scenery_mask_box(scenery, patch, box);
    return mask_mean(&scenery->masks[patch->shape], &in_image);
}

static bool start_sheets(Scanner *scanner, const Stack *stack) {
    const Scenery *scenery = scanner->scenery;
    size_t vertices = 0;
    scanner->most_faces = 0;
    scanner->sheets.count = scanner->crossings.count = scanner->breaks.count = 0;
    if (!LIST_RESERVE(&scanner->sheets, stack->count + 1)) {
        return false;
    }
    for (size_t k = 0; k <= stack->count; k++) {
        const Patch *patch = k > 0 ? &stack->patches[k - 1] : NULL;
        const size_t shape = patch ? patch->shape : stack->ground;
        Sheet sheet = {shape, scenery_material(scenery, shape), .opacity = 1, .winding = !patch};
        if (patch && is_image(scenery, patch)) {
            const bool blends = scenery->scenario->domain.smoothing;
            const double mean = image_mean(scenery, patch, &stack->box);
            sheet.opacity = blends && !scenery->conductor[sheet.material] ? mean : mean > 0.499;
        }
        vertices += patch ? patch->count : 0;
        scanner->sheets.items[scanner->sheets.count++] = sheet;
    }
    return LIST_RESERVE(&scanner->crossings, vertices) &&
           LIST_RESERVE(&scanner->breaks, vertices + MOST_STRIPS + 1);
}

static void find_crossings(Scanner *scanner, const Stack *stack, Axis along, double position) {
    const Axis across = other_axis(along);
    scanner->crossings.count = 0;
    for (size_t p = 0; p < stack->count; p++) {
        const Patch *patch = &stack->patches[p];
        const double line = position - patch->offset[across];
        for (size_t k = 0; k < patch->count; k++) {
            const Vertex a = patch_vertex(patch, k), b = patch_vertex(patch, k + 1);
            const int direction = (b.at[across] > line) - (a.at[across] > line);
            if (direction != 0) {
                const double slope = (b.at[along] - a.at[along]) / (b.at[across] - a.at[across]);
                const double at = a.at[along] + slope * (line - a.at[across]);
                scanner->crossings.items[scanner->crossings.count++] = (Crossing){
                    at + patch->offset[along], 1 / sqrt(1 + slope * slope), p + 1, direction};
            }
        }
    }
    sort_by_position(scanner->crossings.items, scanner->crossings.count, sizeof(Crossing));
}

// Shares an area among the sheets that the scan is in, and returns the material seen most.
static size_t share_out(Scanner *scanner, double area) {
    double left = 1, most = 0;
    size_t material = 0;
    for (size_t k = scanner->sheets.count; k-- > 0 && left > 0;) {
        Sheet *sheet = &scanner->sheets.items[k];
        const double seen = sheet->winding != 0 ? left * sheet->opacity : 0;
        sheet->share += seen * area;
        left -= seen;
        material = seen > most ? sheet->material : material;
        most = seen > most ? seen : most;
    }
    return material;
}

// Follows one line through the box, and credits the sheets with a strip of this width.
static Scan scan_line(Scanner *scanner, const Stack *stack, Axis along, double position,
                      double width) {
    find_crossings(scanner, stack, along, position);
    Scan scan = {0};
    double from = stack->box.from[along], facing = 0;
    size_t before = SIZE_MAX;
    for (size_t k = 0; k <= scanner->crossings.count; k++) {
        const Crossing *next = k < scanner->crossings.count ? &scanner->crossings.items[k] : NULL;
        const double to = next ? next->at : stack->box.to[along];
        if (to - from > NEGLIGIBLE) {
            const size_t material = share_out(scanner, (to - from) * width);
            const bool conductor = scanner->scenery->conductor[material];
            scan.closed += conductor ? to - from : 0;
            if (!conductor && before != SIZE_MAX && material != before) {
                scan.facing += facing;
                scan.faces++;
            }
            before = conductor ? SIZE_MAX : material;
        }
        if (next) {
            scanner->sheets.items[next->sheet].winding += next->direction;
            facing = next->facing;
        }
        from = to;
    }
    return scan;
}

static void find_breaks(Scanner *scanner, const Stack *stack, Axis axis) {
    const double from = stack->box.from[axis], to = stack->box.to[axis];
    double *breaks = scanner->breaks.items;
    size_t count = 0;
    for (size_t p = 0; p < stack->count; p++) {
        for (size_t k = 0; k < stack->patches[p].count; k++) {
            const Patch *patch = &stack->patches[p];
            breaks[count] = patch_vertex(patch, k).at[axis] + patch->offset[axis];
            count += breaks[count] > from + NEGLIGIBLE && breaks[count] < to - NEGLIGIBLE;
        }
    }
    const Shape *shape = &scanner->scenery->scenario->shapes[stack->patches[0].shape];
    const bool may_cross = stack->count > 1 || shape->kind == SHAPE_POLYGON;
    const int strips = count > MOST_STRIPS ? MOST_STRIPS : may_cross ? CROSSING_STRIPS : 1;
    count = count > MOST_STRIPS ? 0 : count;
    for (int k = 0; k <= strips; k++) {
        breaks[count++] = from + (to - from) * k / strips;
    }
    sort_by_position(breaks, count, sizeof *breaks);
    scanner->breaks.count = count;
}

// Adds the sheets' areas to their shares. Returns the integral of n² along `along` over the faces.
static double scan_box(Scanner *scanner, const Stack *stack, Axis along) {
    find_breaks(scanner, stack, other_axis(along));
    double integral = 0;
    for (size_t k = 0; k + 1 < scanner->breaks.count; k++) {
        const double from = scanner->breaks.items[k], width = scanner->breaks.items[k + 1] - from;
        if (width > NEGLIGIBLE) {
            const Scan scan = scan_line(scanner, stack, along, from + width / 2, width);
            integral += width * scan.facing;
            scanner->most_faces = (int)index_max(scanner->most_faces, scan.faces);
        }
    }
    return integral;
}

// An image's normal is the gradient of its fill. Even grey has none, and is averaged like a face
// that the field lies along.
static void add_image_face(const Scenery *scenery, const Patch *patch, const Bounds *box,
                           double opacity, Faces *faces) {
    double step[PLANE_AXES];
    for (Axis axis = AXIS_X; axis < PLANE_AXES; axis++) {
        Bounds low = *box, high = *box;
        low.from[axis] -= 0.5, low.to[axis] -= 0.5;
        high.from[axis] += 0.5, high.to[axis] += 0.5;
        step[axis] = image_mean(scenery, patch, &high) - image_mean(scenery, patch, &low);
    }
    const double length = hypot(step[AXIS_X], step[AXIS_Y]);
    for (Axis axis = AXIS_X; axis < PLANE_AXES && length > 0; axis++) {
        faces->along[axis] += step[axis] * step[axis] / length;
    }
    faces->total += fmax(length, fmin(opacity, 1 - opacity));
}

// Scans the box both ways, and returns n² along the site's field.
static double scan_faces(Scanner *scanner, const Stack *stack) {
    Faces faces = {{scan_box(scanner, stack, AXIS_X), scan_box(scanner, stack, AXIS_Y)}, 0};
    faces.total = faces.along[AXIS_X] + faces.along[AXIS_Y];
    for (size_t k = 0; k < stack->count; k++) {
        const Sheet *sheet = &scanner->sheets.items[k + 1];
        if (sheet->opacity > NEGLIGIBLE && sheet->opacity < 1 - NEGLIGIBLE && sheet->share > 0) {
            add_image_face(scanner->scenery, &stack->patches[k], &stack->box, sheet->opacity,
                           &faces);
        }
    }
    return faces.total > 0 ? faces.along[scanner->slot == SLOT_X ? AXIS_X : AXIS_Y] / faces.total
                           : 0;
}

// The sheet at a point that is moved by (dx, dy) from the site, but stays in the box.
static Sheet *sheet_near(Scanner *scanner, const Stack *stack, const double site[PLANE_AXES],
                         double dx, double dy) {
    double point[PLANE_AXES] = {site[AXIS_X] + dx, site[AXIS_Y] + dy};
    for (Axis axis = AXIS_X; axis < PLANE_AXES; axis++) {
        point[axis] = fmin(fmax(point[axis], stack->box.from[axis] + NEGLIGIBLE),
                           stack->box.to[axis] - NEGLIGIBLE);
    }
    size_t k = stack->count;
    while (k > 0 && (scanner->sheets.items[k].opacity < 0.5 ||
                     !patch_contains(&stack->patches[k - 1], point))) {
        k--;
    }
    return &scanner->sheets.items[k];
}

static bool site_is_closed(Scanner *scanner, const Stack *stack, const double site[PLANE_AXES]) {
    bool closed = false;
    for (int corner = 0; corner < 4; corner++) {
        const Sheet *sheet = sheet_near(scanner, stack, site, corner & 1 ? CONTACT : -CONTACT,
                                        corner & 2 ? CONTACT : -CONTACT);
        closed |= scanner->scenery->conductor[sheet->material];
    }
    return closed;
}

// A line that lies on a conductor's face is closed.
static double line_closed(Scanner *scanner, const Stack *stack, const double site[PLANE_AXES]) {
    const bool electric = slot_is_electric(scanner->scenery->grid, scanner->slot);
    const Axis along = (scanner->slot == SLOT_X) == electric ? AXIS_X : AXIS_Y;
    const double position = site[other_axis(along)];
    const double closed = fmax(scan_line(scanner, stack, along, position - NEGLIGIBLE, 0).closed,
                               scan_line(scanner, stack, along, position + NEGLIGIBLE, 0).closed) /
                          bounds_extent(&stack->box, along);
    return closed > 1 - CONTACT / 2 ? 1 : closed;
}

static float rounded(double fill) {
    return (float)(round(fill * FILL_STEPS) / FILL_STEPS);
}

static void add_part(Mixture *mixture, Part part) {
    Part *smallest = &mixture->parts[0];
    for (Part *known = mixture->parts; known < mixture->parts + mixture->count; known++) {
        if (known->material == part.material) {
            known->fill += part.fill;
            return;
        }
        smallest = known->fill < smallest->fill ? known : smallest;
    }
    if (mixture->count < MOST_PARTS) {
        mixture->parts[mixture->count++] = part;
    } else if (part.fill > smallest->fill) {
        *smallest = part;
    }
}

// Turns the sheets' shares into parts, and returns the conductors' share of the whole.
static double gather_parts(const Scanner *scanner, Mixture *mixture) {
    double total = 0, closed = 0, kept = 0;
    for (size_t k = 0; k < scanner->sheets.count; k++) {
        const Sheet *sheet = &scanner->sheets.items[k];
        total += sheet->share;
        if (scanner->scenery->conductor[sheet->material]) {
            closed += sheet->share;
        } else if (sheet->share > 10 * NEGLIGIBLE) {
            add_part(mixture, (Part){(uint32_t)sheet->material, (float)sheet->share});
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

// A mean of negative and positive ε has resonances of its own, and on a slanted face they absorb
// light that the true metal does not. There the larger part takes the site, and the metal a tie.
static void unmix_slanted_metal(const Scenery *scenery, Mixture *mixture) {
    const bool slanted = mixture->across > UPRIGHT && mixture->across < 1 - UPRIGHT;
    bool metal = false;
    Part largest = {0};
    for (uint32_t k = 0; k < mixture->count && slanted; k++) {
        Part part = mixture->parts[k];
        metal |= scenery->plasmonic[part.material];
        part.fill += scenery->plasmonic[part.material] ? 4.0F / FILL_STEPS : 0;
        largest = part.fill > largest.fill ? part : largest;
    }
    if (metal) {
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

bool coverage_of(Scanner *scanner, const Stack *stack, const double site[PLANE_AXES],
                 Mixture *mixture) {
    if (!start_sheets(scanner, stack)) {
        return false;
    }
    const bool smoothing = scanner->scenery->scenario->domain.smoothing;
    const bool electric = slot_is_electric(scanner->scenery->grid, scanner->slot);
    *mixture = (Mixture){0};
    if (!smoothing) {
        sheet_near(scanner, stack, site, NEGLIGIBLE, NEGLIGIBLE)->share = 1;
    } else if (scanner->slot == SLOT_Z) {
        scan_box(scanner, stack, AXIS_Y);
    } else {
        mixture->across = rounded(scan_faces(scanner, stack));
    }
    double closed = gather_parts(scanner, mixture);
    if (mixture->count > 0 && meets_conductor(scanner)) {
        if (smoothing && scanner->slot != SLOT_Z) {
            closed = line_closed(scanner, stack, site);
        } else if (electric) {
            closed = site_is_closed(scanner, stack, site);
        }
    }
    mixture->closed = rounded(closed);
    if (electric) {
        unmix_slanted_metal(scanner->scenery, mixture);
    }
    // A box that a wall cuts also holds the face's mirror image.
    const bool whole =
        bounds_extent(&stack->box, AXIS_X) * bounds_extent(&stack->box, AXIS_Y) > 0.9;
    if (mixture->count == 2 && scanner->most_faces == 1 && whole) {
        sharpen(mixture);
    }
    mixture->across = mixture->count > 1 ? mixture->across : 0;
    return true;
}

Mixture coverage_of_material(const Scenery *scenery, size_t material) {
    if (scenery->conductor[material]) {
        return (Mixture){.closed = 1};
    }
    return (Mixture){.parts = {{(uint32_t)material, 1}}, .count = 1};
}

void scanner_free(Scanner *scanner) {
    LIST_FREE(&scanner->sheets);
    LIST_FREE(&scanner->crossings);
    LIST_FREE(&scanner->breaks);
}
