// Halves a box of sites, and clips the patches to each half, until it is one site wide along every
// axis along which anything changes in it.
#include "media/paint.h"

#include "grid/site.h"

// Halvings of a band: 6 of its rows, 6 of its planes and 31 of its columns.
enum { MOST_LEVELS = 48 };

typedef struct {
    const Scenery *scenery;
    Brush *brush;
    void *canvas;
    ShapeFindings *findings;
    Scanner scanner;
    StackStore levels[MOST_LEVELS];
} Painter;

static bool narrow(const Painter *painter, const Stack *outer, const Box *sites, StackStore *level,
                   Stack *stack) {
    const Bounds box = sites_bounds(painter->scenery->grid, painter->scanner.slot, sites);
    return stack_narrow(painter->scenery, outer, box, level, stack);
}

size_t blamed_shape(const Scenery *scenery, const Stack *stack, const bool *materials) {
    for (size_t k = stack->count; k-- > 0;) {
        if (materials[scenery_material(scenery, stack->patches[k].shape)]) {
            return stack->patches[k].shape;
        }
    }
    return stack->patches[stack->count - 1].shape;
}

static void mark_seen(const Painter *painter, size_t shape) {
    if (shape != NO_SHAPE && !__atomic_load_n(&painter->findings[shape].seen, __ATOMIC_RELAXED)) {
        __atomic_store_n(&painter->findings[shape].seen, 1, __ATOMIC_RELAXED);
    }
}

static void note_findings(const Painter *painter, const Stack *stack) {
    const Scanner *scanner = &painter->scanner;
    if (stack->count == 0) {
        mark_seen(painter, stack->ground);
        return;
    }
    for (size_t k = 0; k < scanner->sheets.count; k++) {
        const ShapeShare *sheet = &scanner->sheets.items[k];
        mark_seen(painter, sheet->share > 0 ? sheet->shape : NO_SHAPE);
    }
    if (scanner->left_out_part) {
        findings_count(&painter->findings[stack->patches[stack->count - 1].shape].crowded);
    }
    if (scanner->slanted_metal) {
        ShapeFindings *findings =
            &painter->findings[blamed_shape(painter->scenery, stack, painter->scenery->metallic)];
        findings_count(&findings->slanted_metal);
        if (scanner->most_faces > 1) {
            findings_count(&findings->thin_metal);
        }
    }
}

// Paints sites whose boxes all hold the same as the first's.
static bool paint_alike(Painter *painter, const Box *sites, const Stack *stack, StackStore *level) {
    Stack first = *stack;
    if (stack->count > 0 && box_area(sites) * box_extent(sites, AXIS_Z) > 1) {
        const int64_t *from = sites->from;
        const Box site = {{from[AXIS_X], from[AXIS_Y], from[AXIS_Z]},
                          {from[AXIS_X] + 1, from[AXIS_Y] + 1, from[AXIS_Z] + 1}};
        if (!narrow(painter, stack, &site, level, &first)) {
            return false;
        }
    }
    double site[AXES_3D];
    site_in_cells(painter->scenery->grid, site_at(painter->scanner.slot, sites->from), site);
    PaintedBlock block = {*sites, .stack = &first};
    if (!coverage_of(&painter->scanner, &first, site, &block.mixture)) {
        return false;
    }
    note_findings(painter, &first);
    return painter->brush(painter->canvas, &block);
}

static bool paint_box(Painter *painter, const Box *sites, const Stack *outer, StackStore *level) {
    Stack stack;
    if (!narrow(painter, outer, sites, level, &stack)) {
        return false;
    }
    Axis longest = AXIS_X;
    int64_t length = 1;
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        if (stack.varies[axis] && box_extent(sites, axis) >= length) {
            longest = axis;
            length = box_extent(sites, axis);
        }
    }
    if (length == 1) {
        return paint_alike(painter, sites, &stack, level + 1);
    }
    Box low = *sites, high = *sites;
    low.to[longest] = high.from[longest] = sites->from[longest] + length / 2;
    return paint_box(painter, &low, &stack, level + 1) &&
           paint_box(painter, &high, &stack, level + 1);
}

static void painter_free(Painter *painter) {
    scanner_free(&painter->scanner);
    for (int level = 0; level < MOST_LEVELS; level++) {
        stack_store_free(&painter->levels[level]);
    }
}

bool paint_slot(const Scenery *scenery, Slot slot, Brush *brush, void *canvas,
                ShapeFindings *findings) {
    const Grid *grid = scenery->grid;
    const int64_t *count = grid->lattice.count, planes = lattice_planes(&grid->lattice);
    const Stack all = stack_of_scenery(scenery);
    const Painter fresh = {scenery, brush, canvas, findings, .scanner = {scenery, slot}};
    bool painted = true;
#pragma omp parallel for collapse(2) schedule(dynamic) reduction(&& : painted)
    for (int64_t k = 0; k < planes; k += BAND_WIDTH) {
        for (int64_t j = 0; j < count[AXIS_Y]; j += BAND_WIDTH) {
            const Box band = {{0, j, k},
                              {count[AXIS_X], index_min(j + BAND_WIDTH, count[AXIS_Y]),
                               index_min(k + BAND_WIDTH, planes)}};
            Painter painter = fresh;
            painted = painted && paint_box(&painter, &band, &all, painter.levels);
            painter_free(&painter);
        }
    }
    return painted;
}
