#include "render/legend.h"

#include <math.h>
#include <stdio.h>

#include "core/constants.h"
#include "render/layout.h"
#include "render/quantity.h"

double round_number_below(double limit) {
    const double decade = pow(10, floor(log10(limit))), lead = limit / decade;
    return decade * (lead >= 5 ? 5 : lead >= 2 ? 2 : 1);
}

static TextStyle style_of(const Drawing *drawing, double size, Align align) {
    return (TextStyle){size * drawing->unit, drawing->theme->ink, align, false};
}

Rect legend_area(const Drawing *drawing) {
    const Camera *camera = drawing->camera;
    const Rect field = layout_field(camera->width, camera->height, true);
    if (camera->projection != PROJECTION_SLICE) {
        return field;
    }
    const bool upright = fabs(sin(2 * camera->angle)) < 1e-9 && drawing->scenario->view.spin == 0;
    const Spot a = camera_project(camera, drawing->grid->from),
               b = camera_project(camera, drawing->grid->to);
    const double width = fmax(fabs(a.x - b.x), field.width / 2);
    const double height = fmax(fabs(a.y - b.y), field.height / 2);
    const Rect domain = {(a.x + b.x - width) / 2, (a.y + b.y - height) / 2, width, height};
    const bool within = domain.x >= field.x - 1 && domain.x + width <= field.x + field.width + 1 &&
                        domain.y >= field.y - 1 && domain.y + height <= field.y + field.height + 1;
    return upright && within ? domain : field;
}

void legend_draw_title(const Drawing *drawing, Rect area, const char *remark) {
    const double unit = drawing->unit, y = area.y - MARGIN_TOP * unit / 2;
    TextStyle style = style_of(drawing, 16, ALIGN_LEFT);
    style.bold = true;
    const double width = canvas_label(drawing->canvas, area.x, y, style, drawing->theme->paper,
                                      drawing->scenario->name);
    canvas_label(drawing->canvas, area.x + width + 20 * unit, y, style_of(drawing, 16, ALIGN_LEFT),
                 drawing->theme->paper, remark);
}

void legend_draw_scale_bar(const Drawing *drawing, Rect area) {
    cairo_t *canvas = drawing->canvas;
    const double unit = drawing->unit, y = round(area.y + area.height + MARGIN_BOTTOM * unit / 2);
    const double length = round_number_below(180 * unit * drawing->camera->pixel);
    const double width = length / drawing->camera->pixel;
    canvas_box(canvas, (Rect){area.x - 6 * unit, y - 11 * unit, width + 12 * unit, 22 * unit},
               5 * unit, drawing->theme->paper, 0.8);
    canvas_box(canvas, (Rect){area.x, y - 2 * unit, width, 4 * unit}, 0, drawing->theme->ink, 1);
    canvas_label(canvas, area.x + width + 12 * unit, y, style_of(drawing, 14, ALIGN_LEFT),
                 drawing->theme->paper, format_quantity(length, "m", 3).text);
}

// An arrow that turns about the place (x, y), after the axis's name.
static void draw_axis(const Drawing *drawing, Axis in_slice, double x, double y) {
    const double unit = drawing->unit, angle = in_slice == AXIS_X ? 0 : PI / 2;
    const double seen = angle + drawing->camera->angle;
    const char name[] = {"xyz"[slice_axis(drawing->camera->slice.normal, in_slice)], '\0'};
    canvas_text(drawing->canvas, x - 13 * unit, y, style_of(drawing, 14, ALIGN_RIGHT), name);
    cairo_new_path(drawing->canvas);
    trace_arrow(drawing, (Spot){x - 10 * unit * cos(seen), y + 10 * unit * sin(seen)}, angle);
    cairo_set_line_width(drawing->canvas, 1.4 * unit);
    canvas_color(drawing->canvas, drawing->theme->ink, 1);
    cairo_stroke(drawing->canvas);
}

void legend_draw_slice_at(const Drawing *drawing, Spot end) {
    const double unit = drawing->unit, right = end.x, y = end.y;
    canvas_box(drawing->canvas, (Rect){right - 84 * unit, y - 13 * unit, 88 * unit, 26 * unit},
               5 * unit, drawing->theme->paper, 0.8);
    draw_axis(drawing, AXIS_X, right - 56 * unit, y);
    draw_axis(drawing, AXIS_Y, right - 10 * unit, y);
    canvas_label(drawing->canvas, right - 98 * unit, y, style_of(drawing, 14, ALIGN_RIGHT),
                 drawing->theme->paper, slice_text(drawing->camera->slice).text);
}

void legend_draw_slice(const Drawing *drawing, Rect area) {
    const double unit = drawing->unit, y = round(area.y + area.height + MARGIN_BOTTOM * unit / 2);
    // Beside a narrow slice it stands under the colour bar, clear of the scale bar.
    const double right = area.x + fmin(fmax(area.width, 460 * unit), area.width + 104 * unit);
    if (grid_is_3d(drawing->grid)) {
        legend_draw_slice_at(drawing, (Spot){right, y});
    }
}

void legend_draw_cut(const Drawing *drawing, Rect area) {
    char text[sizeof(ShortText) + 8];
    snprintf(text, sizeof text, "cut at %s", slice_text(drawing->camera->slice).text);
    canvas_label(drawing->canvas, area.x, area.y + area.height + MARGIN_BOTTOM * drawing->unit / 2,
                 style_of(drawing, 14, ALIGN_LEFT), drawing->theme->paper, text);
}

// `share` runs from 0 at the bar's foot to 1 at its top.
static void draw_tick(const Drawing *drawing, Rect bar, double share, double number) {
    const double y = bar.y + (1 - share) * bar.height, x = bar.x + bar.width, unit = drawing->unit;
    char text[32];
    snprintf(text, sizeof text, "%s%.4g", number < 0 ? "−" : "", fabs(number));
    canvas_box(drawing->canvas, (Rect){x, round(y - unit / 2), 4 * unit, ceil(unit)}, 0,
               drawing->theme->faint, 1);
    canvas_text(drawing->canvas, x + 8 * unit, y, style_of(drawing, 13, ALIGN_LEFT), text);
}

static void draw_caption(const Drawing *drawing, Rect bar, double lines_down, const char *text) {
    const double y =
        (lines_down > 0 ? bar.y + bar.height : bar.y) + 19 * lines_down * drawing->unit;
    canvas_text(drawing->canvas, bar.x, y, style_of(drawing, lines_down > 0 ? 11 : 14, ALIGN_LEFT),
                text);
}

// The ticks count in a power of 1000, which the caption gives with the unit.
static void draw_linear_ticks(const Drawing *drawing, Rect bar, bool centered, ViewField field,
                              double range) {
    const double exponent = 3 * floor(log10(range) / 3), multiple = pow(10, exponent);
    const double foot = centered ? -range : 0, step = round_number_below((range - foot) / 4);
    for (int k = (int)ceil(foot / step); k * step <= range * (1 + 1e-9); k++) {
        draw_tick(drawing, bar, (k * step - foot) / (range - foot), k * step / multiple);
    }
    const ShortText one = field_value_text(field, multiple, 1);
    const bool prefixed = one.text[0] == '1' && one.text[1] == ' ';
    if (prefixed) {
        draw_caption(drawing, bar, -1, one.text + 2);
    } else {
        char power[16];
        snprintf(power, sizeof power, "× 1e%.0f", exponent);
        draw_caption(drawing, bar, -1, field_quantity(field).unit);
        draw_caption(drawing, bar, 1, power);
    }
}

static void draw_decibel_ticks(const Drawing *drawing, Rect bar, ViewField field, double range) {
    for (int decibels = 0; decibels <= DECIBEL_SPAN; decibels += 20) {
        draw_tick(drawing, bar, 1 - (double)decibels / DECIBEL_SPAN, -decibels);
    }
    draw_caption(drawing, bar, -1, "dB");
    draw_caption(drawing, bar, 1.1, "0 dB is");
    draw_caption(drawing, bar, 1.9, field_value_text(field, range, 2).text);
}

void legend_draw_color_bar(const Drawing *drawing, const Palette *palette, ViewField field,
                           double range) {
    cairo_t *canvas = drawing->canvas;
    const Rect area = legend_area(drawing);
    const double unit = drawing->unit, height = round(fmin(area.height - 90 * unit, 380 * unit));
    const Rect bar = {round(area.x + area.width + 20 * unit),
                      round(area.y + (area.height - height) / 2), round(16 * unit), height};
    canvas_box(canvas, (Rect){bar.x - 9 * unit, bar.y - 54 * unit, 99 * unit, height + 102 * unit},
               8 * unit, drawing->theme->paper, 0.8);
    for (int row = 0; row < height; row++) {
        const double share = 1 - (row + 0.5) / height;
        canvas_color(canvas, palette->colors[lround(share * (PALETTE_LEVELS - 1))], 1);
        cairo_rectangle(canvas, bar.x, bar.y + row, bar.width, 1);
        cairo_fill(canvas);
    }
    cairo_rectangle(canvas, bar.x - 0.5, bar.y - 0.5, bar.width + 1, bar.height + 1);
    canvas_color(canvas, drawing->theme->rule, 1);
    cairo_set_line_width(canvas, 1);
    cairo_stroke(canvas);

    draw_caption(drawing, bar, -2, field_quantity(field).symbol);
    if (palette->decibels_per_decade > 0) {
        draw_decibel_ticks(drawing, bar, field, range);
    } else if (range > 0) {
        draw_linear_ticks(drawing, bar, palette->centered, field, range);
    }
}
