#include "render/drawn_geometry.h"

#include "geometry/sheet_order.h"
#include "geometry/sheets.h"
#include "render/orbit.h"
#include "render/shades.h"

// Thicknesses, in radii of the domain. A slanted sheet must span a leaf of the tree of solids.
static const double UPRIGHT_SHEET = 0.002, SLANTED_SHEET = 0.012;

static void thicken(Shape *sheet, double radius) {
    const bool is_upright = sheet_normal(sheet) != AXES_3D;
    const double thickness = radius * (is_upright ? UPRIGHT_SHEET : SLANTED_SHEET);
    if (sheet->across == AXES_3D) {
        sheet->inner_radius = fmax(sheet->inner_radius - thickness / 2, 0);
        sheet->outer_radius += thickness / 2;
    } else {
        sheet->size[sheet->across] = thickness;
    }
    sheet->is_sheet = false;
}

// Voxels of real numbers would be a thicket of faces. So all of a section's shapes but an empty
// first one become its last. Returns how many are left.
static size_t merge_voxels(const Scenario *scenario, Shape *shapes, size_t count, Pool *pool) {
    const size_t kept = count > 1 && material_is_empty(&scenario->materials[shapes[0].material]);
    Shape body = shapes[count - 1];
    Voxels *voxels = &body.voxels;
    const size_t all =
        (size_t)(voxels->count[AXIS_X] * voxels->count[AXIS_Y] * voxels->count[AXIS_Z]);
    uint8_t *labels = pool_allocate(pool, all, sizeof *labels);
    for (size_t k = 0; k < all && labels; k++) {
        const bool is_kept = kept && voxels->labels[k] == shapes[0].voxels.label;
        labels[k] = is_kept ? voxels->labels[k] : voxels->label;
    }
    voxels->labels = labels;
    voxels->place = kept;
    voxels->extent =
        (Box){.to = {voxels->count[AXIS_X], voxels->count[AXIS_Y], voxels->count[AXIS_Z]}};
    shapes[kept] = body;
    return kept + 1;
}

static Shape drawn_shape(Shape shape, const Grid *grid) {
    shape.sheet_conductance = 0;
    shape.kind = shape.design.role == DESIGN_PATTERN ? SHAPE_IMAGE : shape.kind;
    if (shape.is_sheet) {
        thicken(&shape, domain_radius(grid));
    }
    return shape;
}

// Returns how many there are.
static size_t list_shapes(const Scenario *scenario, const Grid *grid, const size_t *order,
                          Shape *shapes, Pool *pool) {
    size_t count = 0;
    for (size_t k = 0; k < scenario->shape_count; k++) {
        const Shape *shape = &scenario->shapes[order[k]];
        const bool ends_section = k + 1 == scenario->shape_count ||
                                  !shape_continues_section(&scenario->shapes[order[k + 1]]);
        shapes[count++] = drawn_shape(*shape, grid);
        if (shape->voxels.is_real && ends_section) {
            const size_t first = count - 1 - shape->voxels.place;
            count = first + merge_voxels(scenario, shapes + first, count - first, pool);
        }
    }
    return count;
}

Status geometry_to_draw(const Scenario *scenario, const Grid *grid, Pool *pool, Geometry *geometry,
                        Report *report) {
    *geometry = (Geometry){0};
    Scenario *drawn = pool_copy(pool, scenario, 1, sizeof *drawn);
    Shape *shapes = pool_allocate(pool, scenario->shape_count, sizeof *shapes);
    bool *conductor = pool_allocate(pool, scenario->material_count, sizeof *conductor);
    for (size_t k = 0; k < scenario->material_count && conductor; k++) {
        conductor[k] = scenario->materials[k].perfect_conductor;
    }
    const size_t *order = conductor ? sheet_order(scenario, grid, conductor, pool) : NULL;
    const size_t count = order && shapes ? list_shapes(scenario, grid, order, shapes, pool) : 0;
    if (pool->failed || !conductor) {
        return report_out_of_memory(report);
    }
    drawn->shape_count = count;
    drawn->shapes = shapes;
    // Conductors are drawn as they were given, and not as the grid widens them.
    memset(conductor, 0, scenario->material_count * sizeof *conductor);
    return geometry_build(drawn, grid, conductor, geometry, report);
}
