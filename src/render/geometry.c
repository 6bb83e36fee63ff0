#include "render/geometry.h"

#include <stdio.h>
#include <stdlib.h>

#include "core/format.h"
#include "render/layout.h"
#include "render/legend.h"

enum { WIDTH = 1600, HEIGHT = 900, MOST_LISTED = 20 };

static void choose_tints(const Scenario *scenario, Tint *tints) {
    static const Color pastels[] = {0x9CC7EC, 0xF5C08C, 0xA5DBB4, 0xE3B0D5,
                                    0xEADF8F, 0xBDB2EE, 0x8FD8D8, 0xE9A39B};
    for (size_t k = 0, used = 0; k < scenario->material_count; k++) {
        if (k == scenario->domain.background) {
            tints[k] = (Tint){light_theme.panel, 1};
        } else if (scenario->materials[k].perfect_conductor) {
            tints[k] = (Tint){0x6B7482, 1};
        } else {
            tints[k] = (Tint){pastels[used++ % COUNT_OF(pastels)], 1};
        }
    }
}

static void list_materials(const Stage *stage, const Tint *tints) {
    const Rect area = legend_area(stage);
    const double unit = stage->unit, x = area.x + area.width + 12 * unit;
    const TextStyle style = {12 * unit, stage->theme->ink, ALIGN_LEFT, false};
    const size_t count = stage->scenario->material_count;
    for (size_t k = 0; k < count && k <= MOST_LISTED; k++) {
        const double y = area.y + (12 + 24 * (double)k) * unit;
        if (k == MOST_LISTED) {
            char rest[40];
            snprintf(rest, sizeof rest, "and %zu more", count - k);
            canvas_text(stage->canvas, x, y, style, rest);
        } else {
            canvas_box(stage->canvas, (Rect){x, y - 7 * unit, 14 * unit, 14 * unit}, 3 * unit,
                       tints[k].color, 1);
            canvas_text(stage->canvas, x + 20 * unit, y, style,
                        stage->scenario->materials[k].section.name);
        }
    }
}

static void draw_title(const Stage *stage) {
    const Grid *grid = stage->grid;
    char remark[256];
    size_t length = 0;
    for (Axis axis = AXIS_X; axis < lattice_axes(&grid->lattice); axis++) {
        length += (size_t)snprintf(remark + length, sizeof remark - length, "%s%s",
                                   axis == AXIS_X ? "" : " × ",
                                   format_quantity(grid->to[axis] - grid->from[axis], "m", 4).text);
    }
    snprintf(remark + length, sizeof remark - length, ", in cells of %s",
             format_quantity(grid->cell, "m", 4).text);
    legend_draw_title(stage, remark);
}

static Status draw(const Scenario *scenario, const Grid *grid, const Tint *tints, Image *image,
                   Report *report) {
    const Camera camera = camera_fit(grid, slice_of_view(&scenario->view, grid), WIDTH, HEIGHT);
    const Stage stage = {canvas_open(image),        scenario, grid, &camera, &light_theme,
                         layout_unit(WIDTH, HEIGHT)};
    canvas_color(stage.canvas, light_theme.paper, 1);
    cairo_paint(stage.canvas);
    const bool drawn = stage_draw_shapes(&stage, tints);
    stage_draw_domain(&stage);
    stage_draw_monitors(&stage);
    stage_draw_sources(&stage, true);
    legend_draw_scale_bar(&stage);
    legend_draw_slice(&stage);
    draw_title(&stage);
    list_materials(&stage, tints);
    TRY(canvas_close(stage.canvas, report));
    return drawn ? STATUS_OK : report_out_of_memory(report);
}

Status geometry_draw(const Scenario *scenario, const Grid *grid, Image *image, Report *report) {
    TRY(image_create(WIDTH, HEIGHT, image, report));
    Tint *tints = calloc(scenario->material_count, sizeof *tints);
    if (tints) {
        choose_tints(scenario, tints);
    }
    const Status status =
        tints ? draw(scenario, grid, tints, image, report) : report_out_of_memory(report);
    free(tints);
    if (status != STATUS_OK) {
        image_free(image);
    }
    return status;
}
