// Between two neighbouring vertices, and two neighbouring ends of extruded shapes, the length that
// a scan line spends in each shape changes linearly. So one line through the middle of each such
// strip gives the volumes, however the shapes abut or hide each other. Spheres are sampled.
#include "geometry/scanner.h"

#include <math.h>
#include <string.h>

#include "geometry/sphere.h"

enum {
    MOST_STRIPS = 64,
    CROSSING_STRIPS = 8, // the least, where edges may cross between vertices
    SPHERE_STRIPS = 12,
    IMAGE_PIECES = 8 // of a scan line through a whole cell
};

// In cells.
static const double LARGE_RADIUS = 4; // from here on, one normal serves a whole box
static const double FLAT = 4e-6;      // the thickness of a plane

// The faces in a box: the integrals of n² along each axis, and of 1.
typedef struct {
    double along[AXES_3D], total;
} Faces;

// Of one line, or integrated over many.
typedef struct {
    double closed; // the length in conductors
    double facing; // the sum of Crossing.facing over the changes of material
} Scan;

static int compare_numbers(const void *a, const void *b) {
    const double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

// Also sorts Crossings, which start with their position.
static void sort_by_position(void *items, size_t count, size_t size) {
    qsort(items, count, size, compare_numbers);
}

static double image_mean(const Scenery *scenery, const Patch *patch, const Bounds *box) {
    const Bounds in_image = scenery_mask_box(scenery, patch, box);
    return mask_mean(&scenery->masks[patch->shape], &in_image);
}

static ShapeShare sheet_of(const Scenery *scenery, const Patch *patch, const Bounds *box) {
    ShapeShare sheet = {patch->shape, scenery_material(scenery, patch->shape), .opacity = 1};
    if (scenery->masks[patch->shape].bitmap) {
        const double mean = image_mean(scenery, patch, box);
        sheet.blends = scenery->scenario->domain.smoothing && !scenery->conductor[sheet.material];
        sheet.opacity = sheet.blends ? mean : mean > 0.499;
    }
    return sheet;
}

static void wind(Scanner *scanner, size_t sheet, int direction) {
    bool *tree = scanner->inside.items;
    size_t node = scanner->inside.count / 2 + sheet;
    scanner->sheets.items[sheet].winding += direction;
    tree[node] = scanner->sheets.items[sheet].winding != 0;
    for (node /= 2; node > 0; node /= 2) {
        tree[node] = tree[2 * node] || tree[2 * node + 1];
    }
}

// The topmost sheet below this one that the scan is in. It is always in sheet 0, the ground.
static size_t sheet_below(const Scanner *scanner, size_t sheet) {
    const bool *tree = scanner->inside.items;
    const size_t leaves = scanner->inside.count / 2;
    size_t node = leaves + sheet - 1;
    while (!tree[node]) {
        while (node % 2 == 0) {
            node /= 2;
        }
        node--;
    }
    while (node < leaves) {
        node = 2 * node + tree[2 * node + 1];
    }
    return node - leaves;
}

static bool reset_tree(Scanner *scanner) {
    size_t nodes = 2;
    while (nodes < 2 * scanner->sheets.count) {
        nodes *= 2;
    }
    scanner->inside.count = 0;
    if (!LIST_RESERVE(&scanner->inside, nodes)) {
        return false;
    }
    scanner->inside.count = nodes;
    memset(scanner->inside.items, 0, nodes * sizeof(bool));
    wind(scanner, 0, 1);
    return true;
}

bool scanner_start(Scanner *scanner, const Stack *stack, const double site[AXES_3D]) {
    const Scenery *scenery = scanner->scenery;
    scanner->stack = stack;
    scanner->site = site;
    scanner->sphere = NULL;
    scanner->most_faces = 0;
    scanner->layers_image = false;
    scanner->sheets.count = scanner->crossings.count = 0;
    bool ready = LIST_PUSH(
        &scanner->sheets,
        (ShapeShare){stack->ground, scenery_material(scenery, stack->ground), .opacity = 1});
    size_t vertices = 0;
    for (const Patch *patch = stack->patches; patch < stack->patches + stack->count; patch++) {
        ready = ready && LIST_PUSH(&scanner->sheets, sheet_of(scenery, patch, &stack->box));
        scanner->sphere = patch_is_sphere(patch) ? patch : scanner->sphere;
        scanner->layers_image |= ready && stack->count > 1 && scenery->scenario->run.release > 1 &&
                                 scanner->sheets.items[scanner->sheets.count - 1].blends;
        vertices += patch->count;
    }
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        scanner->breaks[axis].count = 0;
        ready = ready && LIST_RESERVE(&scanner->breaks[axis], vertices + MOST_STRIPS + 1);
    }
    return ready && LIST_RESERVE(&scanner->crossings, vertices) && reset_tree(scanner);
}

void scanner_free(Scanner *scanner) {
    LIST_FREE(&scanner->sheets);
    LIST_FREE(&scanner->crossings);
    LIST_FREE(&scanner->inside);
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        LIST_FREE(&scanner->breaks[axis]);
    }
}

static void cross_outline(Scanner *scanner, size_t sheet, Axis along, const double point[AXES_3D]) {
    const Patch *patch = &scanner->stack->patches[sheet - 1];
    const Axis across = other_axis(along);
    const double line = point[across] - patch->offset[across];
    for (size_t k = 0; k < patch->count; k++) {
        const Vertex a = patch_vertex(patch, k), b = patch_vertex(patch, k + 1);
        const int direction = (b.at[across] > line) - (a.at[across] > line);
        if (direction != 0) {
            const double slope = (b.at[along] - a.at[along]) / (b.at[across] - a.at[across]);
            const double at = a.at[along] + slope * (line - a.at[across]);
            scanner->crossings.items[scanner->crossings.count++] = (Crossing){
                at + patch->offset[along], 1 / sqrt(1 + slope * slope), sheet, direction};
        }
    }
}

static void cross_chord(Scanner *scanner, size_t sheet, Axis along, Chord chord) {
    const Bounds *box = &scanner->stack->box;
    for (Side side = SIDE_LOW; side < SIDE_COUNT && chord.facing > 0; side++) {
        const double at = fmin(fmax(chord.ends[side], box->from[along]), box->to[along]);
        scanner->crossings.items[scanner->crossings.count++] =
            (Crossing){at, chord.facing, sheet, side == SIDE_LOW ? 1 : -1};
    }
}

static void find_crossings(Scanner *scanner, Axis along, const double point[AXES_3D]) {
    scanner->crossings.count = 0;
    for (size_t sheet = 1; sheet < scanner->sheets.count; sheet++) {
        const Patch *patch = &scanner->stack->patches[sheet - 1];
        if (patch_is_sphere(patch)) {
            cross_chord(scanner, sheet, along,
                        sphere_chord(patch, &scanner->scenery->edges, along, point));
        } else if (along == AXIS_Z) {
            const Chord upright = {{patch->bounds.from[AXIS_Z], patch->bounds.to[AXIS_Z]},
                                   patch_contains(patch, point)};
            cross_chord(scanner, sheet, along, upright);
        } else if (patch_spans(patch, point[AXIS_Z], point[AXIS_Z])) {
            cross_outline(scanner, sheet, along, point);
        }
    }
    sort_by_position(scanner->crossings.items, scanner->crossings.count, sizeof(Crossing));
}

// Shares a volume among the sheets that the scan is in, and returns the material seen most.
static size_t share_out(Scanner *scanner, double volume) {
    double left = 1, most = 0;
    size_t material = 0;
    for (size_t k = scanner->sheets.count; k > 0 && left > 0;) {
        k = sheet_below(scanner, k);
        ShapeShare *sheet = &scanner->sheets.items[k];
        const double seen = left * sheet->opacity;
        sheet->share += seen * volume;
        left -= seen;
        material = seen > most ? sheet->material : material;
        most = seen > most ? seen : most;
    }
    return material;
}

// Credits an image with what shows through it in the current piece.
static void tally_beneath(Scanner *scanner, size_t image) {
    ShapeShare *sheets = scanner->sheets.items;
    for (size_t k = image; k > 0;) {
        k = sheet_below(scanner, k);
        sheets[image].beneath += sheets[k].seen;
        sheets[image].unlike += sheets[k].material != sheets[image].material ? sheets[k].seen : 0;
    }
}

// Where an image lies over other patches, its mean over the box does not say what it covers. So the
// strip is taken in small pieces, in which a lower image first fills what the upper ones leave.
static void share_among_images(Scanner *scanner, Axis along, double from, double to, double area) {
    const int pieces = (int)ceil((to - from) * IMAGE_PIECES);
    Bounds piece = scanner->strip;
    for (int n = 0; n < pieces; n++) {
        piece.from[along] = from + (to - from) * n / pieces;
        piece.to[along] = from + (to - from) * (n + 1) / pieces;
        double left = 1;
        for (size_t k = scanner->sheets.count; k > 0;) {
            k = sheet_below(scanner, k);
            ShapeShare *sheet = &scanner->sheets.items[k];
            const double fill = sheet->blends ? image_mean(scanner->scenery,
                                                           &scanner->stack->patches[k - 1], &piece)
                                              : sheet->opacity;
            sheet->seen = fmin(left, fill) * area * (to - from) / pieces;
            sheet->share += sheet->seen;
            left -= fmin(left, fill);
        }
        for (size_t k = scanner->sheets.count; k > 0;) {
            k = sheet_below(scanner, k);
            if (scanner->sheets.items[k].blends) {
                tally_beneath(scanner, k);
            }
        }
    }
}

// Follows one line through the box, and credits the sheets with a strip of this cross-section.
static Scan scan_line(Scanner *scanner, Axis along, const double point[AXES_3D], double area) {
    find_crossings(scanner, along, point);
    const Bounds *box = &scanner->stack->box;
    Scan scan = {0};
    double from = box->from[along], facing = 0;
    size_t before = SIZE_MAX;
    int faces = 0;
    for (size_t k = 0; k <= scanner->crossings.count; k++) {
        const Crossing *next = k < scanner->crossings.count ? &scanner->crossings.items[k] : NULL;
        const double to = next ? next->at : box->to[along];
        if (to - from > NEGLIGIBLE) {
            const bool in_pieces = scanner->layers_image && area > 0;
            const size_t material = share_out(scanner, in_pieces ? 0 : (to - from) * area);
            if (in_pieces) {
                share_among_images(scanner, along, from, to, area);
            }
            const bool conductor = scanner->scenery->conductor[material];
            scan.closed += conductor ? to - from : 0;
            if (!conductor && before != SIZE_MAX && material != before) {
                scan.facing += facing;
                faces++;
            }
            before = conductor ? SIZE_MAX : material;
        }
        if (next) {
            wind(scanner, next->sheet, next->direction);
            facing = next->facing;
        }
        from = to;
    }
    scanner->most_faces = (int)index_max(scanner->most_faces, faces);
    return scan;
}

// Lists the extruded patches' vertices, or their ends along z, that lie between `from` and `to`.
static size_t list_corners(const Stack *stack, Axis axis, double from, double to, double *list) {
    size_t count = 0;
    for (const Patch *patch = stack->patches; patch < stack->patches + stack->count; patch++) {
        const size_t corners = patch_is_sphere(patch) ? 0 : axis == AXIS_Z ? 2 : patch->count;
        for (size_t k = 0; k < corners; k++) {
            list[count] = axis != AXIS_Z ? patch_vertex(patch, k).at[axis] + patch->offset[axis]
                          : k == 0       ? patch->bounds.from[axis]
                                         : patch->bounds.to[axis];
            count += list[count] > from + NEGLIGIBLE && list[count] < to - NEGLIGIBLE;
        }
    }
    return count;
}

// How many even strips an axis needs besides its corners, for lines along another.
static int strips_across(const Scanner *scanner, Axis axis, Axis along) {
    const Stack *stack = scanner->stack;
    if (scanner->sphere) {
        return SPHERE_STRIPS;
    }
    const Shape *shape = &scanner->scenery->scenario->shapes[stack->patches[0].shape];
    const bool may_cross = stack->count > 1 || shape->kind == SHAPE_POLYGON || along == AXIS_Z;
    return may_cross && axis != AXIS_Z && stack->varies[axis] ? CROSSING_STRIPS : 1;
}

static void find_breaks(Scanner *scanner, const Bounds *region, Axis axis, Axis along) {
    const double from = region->from[axis], to = region->to[axis];
    const bool flat = to - from < 2 * FLAT;
    double *breaks = scanner->breaks[axis].items;
    size_t count = flat ? 0 : list_corners(scanner->stack, axis, from, to, breaks);
    const int strips = flat                  ? 1
                       : count > MOST_STRIPS ? MOST_STRIPS
                                             : strips_across(scanner, axis, along);
    count = count > MOST_STRIPS ? 0 : count;
    for (int k = 0; k <= strips; k++) {
        breaks[count++] = from + (to - from) * k / strips;
    }
    sort_by_position(breaks, count, sizeof *breaks);
    scanner->breaks[axis].count = count;
}

// The width of strip k, whose middle goes into `point`.
static double enter_strip(Scanner *scanner, Axis axis, size_t k, double point[AXES_3D]) {
    const double *breaks = scanner->breaks[axis].items, width = breaks[k + 1] - breaks[k];
    point[axis] = breaks[k] + width / 2;
    scanner->strip.from[axis] = breaks[k];
    scanner->strip.to[axis] = breaks[k + 1];
    return width > NEGLIGIBLE ? width : 0;
}

// Scans the lines that pass through a region of the box. Their volumes count `weight` times.
static Scan scan_region(Scanner *scanner, const Bounds *region, Axis along, double weight) {
    const Axis b = next_axis(along), c = next_axis(b);
    find_breaks(scanner, region, b, along);
    find_breaks(scanner, region, c, along);
    Scan total = {0};
    double point[AXES_3D] = {0};
    for (size_t m = 0; m + 1 < scanner->breaks[b].count; m++) {
        const double width = enter_strip(scanner, b, m, point);
        for (size_t n = 0; n + 1 < scanner->breaks[c].count; n++) {
            const double area = width * enter_strip(scanner, c, n, point);
            if (area > 0) {
                const Scan scan = scan_line(scanner, along, point, weight * area);
                total.closed += area * scan.closed;
                total.facing += area * scan.facing;
            }
        }
    }
    return total;
}

// Lines along x or y measure extruded shapes exactly.
static double weight_of(const Scanner *scanner, Axis along) {
    return scanner->sphere
               ? sphere_weight(scanner->sphere, &scanner->scenery->edges, along, scanner->site)
               : along != AXIS_Z;
}

// An image's normal is the gradient of its fill. Even grey has none, and is averaged like a face
// that the field lies along.
static void add_image_face(const Scenery *scenery, const Patch *patch, const Bounds *box,
                           double opacity, Faces *faces) {
    double step[AXES_2D];
    for (Axis axis = AXIS_X; axis < AXES_2D; axis++) {
        Bounds low = *box, high = *box;
        low.from[axis] -= 0.5, low.to[axis] -= 0.5;
        high.from[axis] += 0.5, high.to[axis] += 0.5;
        step[axis] = image_mean(scenery, patch, &high) - image_mean(scenery, patch, &low);
    }
    const double length = hypot(step[AXIS_X], step[AXIS_Y]);
    const double height = fmin(patch->bounds.to[AXIS_Z], box->to[AXIS_Z]) -
                          fmax(patch->bounds.from[AXIS_Z], box->from[AXIS_Z]);
    for (Axis axis = AXIS_X; axis < AXES_2D && length > 0; axis++) {
        faces->along[axis] += height * step[axis] * step[axis] / length;
    }
    faces->total += height * fmax(length, fmin(opacity, 1 - opacity));
}

static Faces scan_faces(Scanner *scanner) {
    const Stack *stack = scanner->stack;
    Faces faces = {0};
    for (Axis axis = AXIS_X; axis < (stack->varies[AXIS_Z] ? AXES_3D : AXES_2D); axis++) {
        faces.along[axis] =
            scan_region(scanner, &stack->box, axis, weight_of(scanner, axis)).facing;
        faces.total += faces.along[axis];
    }
    for (size_t k = 0; k < stack->count; k++) {
        const ShapeShare *sheet = &scanner->sheets.items[k + 1];
        // Between like materials there is no face.
        const bool parts_materials =
            !scanner->layers_image || sheet->unlike > fmax(sheet->beneath / 2, 10 * NEGLIGIBLE);
        if (sheet->opacity > NEGLIGIBLE && sheet->opacity < 1 - NEGLIGIBLE && sheet->share > 0 &&
            parts_materials) {
            add_image_face(scanner->scenery, &stack->patches[k], &stack->box, sheet->opacity,
                           &faces);
        }
    }
    return faces;
}

double scanner_share_box(Scanner *scanner) {
    const Stack *stack = scanner->stack;
    const Axis field = slot_axis(scanner->slot);
    if (stack->count == 1 && stack->patches[0].radius >= LARGE_RADIUS) {
        const Bounds *edges = &scanner->scenery->edges;
        const double fill = sphere_fill(scanner->sphere, edges, &stack->box, scanner->site);
        scanner->sheets.items[0].share = 1 - fill;
        scanner->sheets.items[1].share = fill;
        scanner->most_faces = 1;
        return sphere_across(scanner->sphere, edges, field, scanner->site);
    }
    if (!stack->varies[field]) {
        scan_region(scanner, &stack->box, AXIS_Y, 1);
        return 0;
    }
    const Faces faces = scan_faces(scanner);
    return faces.total > 0 ? faces.along[field] / faces.total : 0;
}

// The site's coordinate after a move. It stays in the box, which a magnetic wall cuts at the site
// and outside which the patches are clipped away.
static double near_site(const Scanner *scanner, Axis axis, double move) {
    const Bounds *box = &scanner->stack->box;
    return fmin(fmax(scanner->site[axis] + move, box->from[axis] + NEGLIGIBLE),
                box->to[axis] - NEGLIGIBLE);
}

ShapeShare *scanner_sheet_near(const Scanner *scanner, const double move[AXES_3D]) {
    const Stack *stack = scanner->stack;
    double point[AXES_3D];
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        point[axis] = near_site(scanner, axis, move[axis]);
    }
    size_t k = stack->count;
    while (k > 0 && (scanner->sheets.items[k].opacity < 0.5 ||
                     !scenery_patch_holds(scanner->scenery, &stack->patches[k - 1], point))) {
        k--;
    }
    return &scanner->sheets.items[k];
}

double scanner_line_closed(Scanner *scanner, Axis along) {
    const Axis b = next_axis(along), c = next_axis(b);
    double closed = 0, point[AXES_3D] = {0};
    for (int corner = 0; corner < 4; corner++) {
        point[b] = near_site(scanner, b, corner & 1 ? NEGLIGIBLE : -NEGLIGIBLE);
        point[c] = near_site(scanner, c, corner & 2 ? NEGLIGIBLE : -NEGLIGIBLE);
        closed = fmax(closed, scan_line(scanner, along, point, 0).closed);
    }
    return closed / bounds_extent(&scanner->stack->box, along);
}

double scanner_plane_closed(Scanner *scanner, Axis normal) {
    const Axis b = next_axis(normal), c = next_axis(b);
    const double weights[] = {weight_of(scanner, b), weight_of(scanner, c)};
    Bounds plane = scanner->stack->box;
    double closed = 0;
    for (Side side = SIDE_LOW; side < SIDE_COUNT; side++) {
        plane.from[normal] = near_site(scanner, normal, (side - 0.5) * FLAT) - FLAT / 2;
        plane.to[normal] = plane.from[normal] + FLAT;
        closed = fmax(closed, weights[0] * scan_region(scanner, &plane, b, 0).closed +
                                  weights[1] * scan_region(scanner, &plane, c, 0).closed);
    }
    return closed / ((weights[0] + weights[1]) * bounds_volume(&plane));
}
