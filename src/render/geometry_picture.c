#include "render/geometry_picture.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "core/format.h"
#include "render/layout.h"
#include "render/legend.h"
#include "render/scenery.h"
#include "render/shades.h"
#include "render/three_views.h"

enum { WIDTH = 1600, HEIGHT = 900, MOST_LISTED = 20 };

static const Color PASTELS[] = {0x9CC7EC, 0xF5C08C, 0xA5DBB4, 0xE3B0D5,
                                0xEADF8F, 0xBDB2EE, 0x8FD8D8, 0xE9A39B};
// More materials than pastels take steps along this scale, from the least ε μ to the greatest.
static const Color SCALE[] = {0xFBF3B9, 0xA5DBB4, 0x6FB3D2, 0x8C7CC0};

// Shading darkens this to about the colour of metal in the legend.
static const Color LIT_METAL = 0x9AA4B4;

// The materials in the order of the legend, and a tint for each by its own index.
typedef struct {
    size_t *order;
    Tint *tints;
    size_t count; // in `order`, where a crystal stands once
} Tinting;

static bool needs_color(const Scenario *scenario, size_t material) {
    return material != scenario->domain.background &&
           !scenario->materials[material].perfect_conductor;
}

static int compare_materials(const void *first, const void *second, void *context) {
    const Scenario *scenario = context;
    const size_t i = *(const size_t *)first, j = *(const size_t *)second;
    const Material *a = &scenario->materials[i], *b = &scenario->materials[j];
    const double differences[] = {needs_color(scenario, i) - needs_color(scenario, j),
                                  static_index_squared(a) - static_index_squared(b),
                                  a->conductivity - b->conductivity, (double)i - (double)j};
    for (size_t k = 0; k < COUNT_OF(differences); k++) {
        if (differences[k] != 0) {
            return differences[k] > 0 ? 1 : -1;
        }
    }
    return 0;
}

// `share` runs from 0 to 1.
static Color color_on_scale(double share) {
    const size_t steps = COUNT_OF(SCALE) - 1;
    const double place = share * (double)steps;
    const size_t below = (size_t)fmin(place, (double)steps - 1);
    Color color = 0;
    for (int shift = 0; shift < 24; shift += 8) {
        const double from = SCALE[below] >> shift & 255, to = SCALE[below + 1] >> shift & 255;
        color |= (Color)lround(from + (place - (double)below) * (to - from)) << shift;
    }
    return color;
}

// Returns the count.
static size_t choose_tints(const Scenario *scenario, Tinting tinting) {
    size_t colored = 0, count = 0;
    for (size_t k = 0; k < scenario->material_count;
         k += material_places(&scenario->materials[k])) {
        tinting.order[count++] = k;
        colored += needs_color(scenario, k);
    }
    const bool is_graded = colored > COUNT_OF(PASTELS);
    if (is_graded) {
        qsort_r(tinting.order, count, sizeof *tinting.order, compare_materials, (void *)scenario);
    }
    for (size_t k = 0, used = 0; k < count; k++) {
        const size_t material = tinting.order[k];
        Color color = material == scenario->domain.background ? light_theme.panel : 0x6B7482;
        if (needs_color(scenario, material)) {
            color =
                is_graded ? color_on_scale((double)used / (double)(colored - 1)) : PASTELS[used];
            used++;
        }
        tinting.tints[material] = (Tint){color, 1};
    }
    return count;
}

// Of a long list it shows the background and the conductors, and evenly spread ones of the rest.
static size_t listed_material(const Scenario *scenario, Tinting tinting, size_t row) {
    size_t plain = 0;
    while (plain < MOST_LISTED / 2 && plain < tinting.count &&
           !needs_color(scenario, tinting.order[plain])) {
        plain++;
    }
    const size_t count = tinting.count;
    if (count <= MOST_LISTED || row < plain) {
        return tinting.order[row];
    }
    return tinting.order[plain + (row - plain) * (count - plain - 1) / (MOST_LISTED - plain - 1)];
}

static double widest_name(const Drawing *drawing, Tinting tinting, TextStyle style) {
    double widest = 0;
    for (size_t row = 0; row < tinting.count && row < MOST_LISTED; row++) {
        const size_t material = listed_material(drawing->scenario, tinting, row);
        const char *name = material_name(&drawing->scenario->materials[material]);
        widest = fmax(widest, canvas_text_width(drawing->canvas, style, name));
    }
    return widest;
}

// It stands beside the scene, and moves over it where long names need the room.
static void list_materials(const Drawing *drawing, Rect area, Tinting tinting) {
    const double unit = drawing->unit, beside = area.x + area.width + 12 * unit;
    const TextStyle style = {12 * unit, drawing->theme->ink, ALIGN_LEFT, false};
    const double width = fmin(widest_name(drawing, tinting, style) + 24 * unit, WIDTH / 4.0);
    const double x = fmin(beside, WIDTH - width);
    const size_t count = tinting.count;
    if (x < beside) {
        const double height = 24 * unit * fmin((double)count, MOST_LISTED + 1);
        canvas_box(drawing->canvas, (Rect){x - 5 * unit, area.y, width + 5 * unit, height}, 0,
                   drawing->theme->paper, 0.85);
    }
    for (size_t row = 0; row < count && row <= MOST_LISTED; row++) {
        const double y = area.y + (12 + 24 * (double)row) * unit;
        if (row == MOST_LISTED) {
            char rest[40];
            snprintf(rest, sizeof rest, "and %zu more", count - row);
            canvas_text(drawing->canvas, x, y, style, rest);
        } else {
            const size_t material = listed_material(drawing->scenario, tinting, row);
            canvas_box(drawing->canvas, (Rect){x, y - 7 * unit, 14 * unit, 14 * unit}, 3 * unit,
                       tinting.tints[material].color, 1);
            canvas_text(drawing->canvas, x + 20 * unit, y, style,
                        material_name(&drawing->scenario->materials[material]));
        }
    }
}

typedef struct {
    char text[256];
} Caption;

// "3 µm × 2 µm", of one length for each axis.
static Caption product_text(const Grid *grid, const double lengths[AXES_3D]) {
    Caption product;
    size_t used = 0;
    for (Axis axis = AXIS_X; axis < grid_axes(grid); axis++) {
        used += (size_t)snprintf(product.text + used, sizeof product.text - used, "%s%s",
                                 axis == AXIS_X ? "" : " × ",
                                 format_quantity(lengths[axis], "m", 4).text);
    }
    return product;
}

static void draw_title(const Drawing *drawing, Rect area) {
    const Grid *grid = drawing->grid;
    double sizes[AXES_3D] = {0}, widths[AXES_3D] = {0};
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        sizes[axis] = grid->to[axis] - grid->from[axis];
        widths[axis] = axis_smallest_cell(grid, axis);
    }
    Caption cells = product_text(grid, widths);
    if (grid_is_cubic(grid)) {
        snprintf(cells.text, sizeof cells.text, "%s", format_quantity(widths[AXIS_X], "m", 4).text);
    } else if (grid_is_graded(grid)) {
        snprintf(cells.text, sizeof cells.text, "%s to %s",
                 format_quantity(grid_smallest_cell(grid), "m", 3).text,
                 format_quantity(grid_largest_cell(grid), "m", 3).text);
    }
    char remark[3 * sizeof(Caption)];
    snprintf(remark, sizeof remark, "%s, in cells of %s", product_text(grid, sizes).text,
             cells.text);
    legend_draw_title(drawing, area, remark);
}

// False if memory ran out.
static bool draw_slice(const Drawing *drawing, Tinting tinting) {
    const bool drawn = draw_shapes(drawing, tinting.tints);
    draw_grid_lines(drawing);
    draw_wires(drawing);
    draw_sides(drawing);
    draw_mirror_planes(drawing);
    draw_monitors(drawing);
    draw_sources(drawing, true);
    return drawn;
}

static void draw_legend(const Drawing *drawing, Rect area, Tinting tinting) {
    legend_draw_scale_bar(drawing, area);
    draw_title(drawing, area);
    list_materials(drawing, area, tinting);
}

static bool draw_plane(Drawing drawing, Tinting tinting) {
    const Camera camera = camera_fit(drawing.grid, (Slice){AXIS_Z, 0}, WIDTH, HEIGHT);
    drawing.camera = &camera;
    const bool drawn = draw_slice(&drawing, tinting);
    draw_legend(&drawing, legend_area(&drawing), tinting);
    return drawn;
}

static bool draw_volume(Drawing drawing, Tinting tinting) {
    double crossing[AXES_3D];
    slices_crossing(&drawing.scenario->view, drawing.grid, crossing);
    const ThreeViews views = three_views_of(crossing, drawing.grid, WIDTH, HEIGHT);
    bool drawn = true;
    for (Axis normal = AXIS_X; normal < AXES_3D; normal++) {
        drawing.camera = &views.cameras[normal];
        drawn &= draw_slice(&drawing, tinting);
        legend_draw_slice_at(&drawing, views.label_ends[normal]);
    }
    draw_legend(&drawing, views.area, tinting);
    return drawn;
}

static Status cast_solids(const Drawing *drawing, Tinting tinting, Image *image, Report *report) {
    const Scenario *scenario = drawing->scenario;
    Color *colors = calloc(scenario->material_count, sizeof *colors);
    for (size_t k = 0; k < scenario->material_count && colors; k++) {
        colors[k] = scenario->materials[k].perfect_conductor ? LIT_METAL : tinting.tints[k].color;
    }
    Scenery *scenery = NULL;
    Status status = colors ? scenery_create(scenario, drawing->grid, colors, &scenery, report)
                           : report_out_of_memory(report);
    if (status == STATUS_OK) {
        status = scenery_draw(scenery, drawing->camera, drawing->grid, image, report);
    }
    scenery_free(scenery);
    free(colors);
    return status;
}

static Status draw_perspective(const Scenario *scenario, const Grid *grid, Tinting tinting,
                               Image *image, Report *report) {
    View view = scenario->view;
    view.size[AXIS_X] = WIDTH;
    view.size[AXIS_Y] = HEIGHT;
    view.overlay = true;
    view.spin = 0;
    const Camera camera = camera_of_frame(&view, grid, 0);
    Drawing drawing = {NULL, scenario, grid, &camera, &light_theme, layout_unit(WIDTH, HEIGHT)};
    TRY(cast_solids(&drawing, tinting, image, report));
    drawing.canvas = canvas_open(image);
    draw_axes(&drawing);
    draw_names(&drawing, true);
    draw_title(&drawing, legend_area(&drawing));
    list_materials(&drawing, legend_area(&drawing), tinting);
    return canvas_close(drawing.canvas, report);
}

static Status draw(const Scenario *scenario, const Grid *grid, Tinting tinting, Image *image,
                   Report *report) {
    if (scenario->view.projection == PROJECTION_PERSPECTIVE) {
        return draw_perspective(scenario, grid, tinting, image, report);
    }
    const Drawing drawing = {canvas_open(image), scenario, grid, .theme = &light_theme,
                             .unit = layout_unit(WIDTH, HEIGHT)};
    canvas_color(drawing.canvas, light_theme.paper, 1);
    cairo_paint(drawing.canvas);
    const bool drawn = (grid_is_3d(grid) ? draw_volume : draw_plane)(drawing, tinting);
    TRY(canvas_close(drawing.canvas, report));
    return drawn ? STATUS_OK : report_out_of_memory(report);
}

Status geometry_draw(const Scenario *scenario, const Grid *grid, Image *image, Report *report) {
    TRY(image_create(WIDTH, HEIGHT, image, report));
    Pool pool = {0};
    Tinting tinting = {pool_allocate(&pool, scenario->material_count, sizeof *tinting.order),
                       .tints =
                           pool_allocate(&pool, scenario->material_count, sizeof *tinting.tints)};
    if (!pool.failed) {
        tinting.count = choose_tints(scenario, tinting);
    }
    const Status status =
        pool.failed ? report_out_of_memory(report) : draw(scenario, grid, tinting, image, report);
    pool_free(&pool);
    if (status != STATUS_OK) {
        image_free(image);
    }
    return status;
}
