// What the tools draw over the field: the sketch, and the selection with its grips.
#include "viewer/gui_state.h"

#include <stdio.h>

#include "core/constants.h"

enum { DIGITS = 4 };

static Spot spot_of(const Drawing *drawing, Point point) {
    return camera_spot(drawing->camera, (const double[]){point.x, point.y});
}

static void line_to(const Drawing *drawing, Point point) {
    const Spot spot = spot_of(drawing, point);
    cairo_line_to(drawing->canvas, spot.x, spot.y);
}

static void trace_ring(const Drawing *drawing, Point center, double pixels) {
    const Spot spot = spot_of(drawing, center);
    cairo_new_sub_path(drawing->canvas);
    cairo_arc(drawing->canvas, spot.x, spot.y, pixels, 0, 2 * PI);
}

static void trace_slab(const Drawing *drawing, Slab slab) {
    static const Point CORNERS[] = {{-0.5, -0.5}, {0.5, -0.5}, {0.5, 0.5}, {-0.5, 0.5}};
    cairo_new_sub_path(drawing->canvas);
    for (size_t k = 0; k < COUNT_OF(CORNERS); k++) {
        const Point own = {CORNERS[k].x * slab.size.x, CORNERS[k].y * slab.size.y};
        line_to(drawing, point_sum(slab.center, point_turned(own, slab.angle)));
    }
    cairo_close_path(drawing->canvas);
}

// Fills and strokes the path, with a rim that shows on any colour of the field.
static void paint(const Drawing *drawing, Color color, double fill) {
    cairo_t *canvas = drawing->canvas;
    canvas_color(canvas, drawing->theme->paper, 0.7);
    cairo_set_line_width(canvas, 3.6 * drawing->unit);
    cairo_stroke_preserve(canvas);
    canvas_color(canvas, color, fill);
    cairo_fill_preserve(canvas);
    canvas_color(canvas, color, 1);
    cairo_set_line_width(canvas, 1.6 * drawing->unit);
    cairo_stroke(canvas);
}

static void draw_readout(const Gui *gui, const Drawing *drawing, const char *text) {
    const TextStyle style = {12 * drawing->unit, drawing->theme->ink, ALIGN_LEFT, false};
    const double width = canvas_text_width(drawing->canvas, style, text), gap = 20 * drawing->unit;
    if (*text) {
        canvas_label(drawing->canvas,
                     fmin(gui->mouse.spot.x + gap, drawing->camera->width - width - gap),
                     fmin(gui->mouse.spot.y + gap, drawing->camera->height - gap), style,
                     drawing->theme->paper, text);
    }
}

static ListText pair_text(const char *between, Point pair) {
    ListText line;
    snprintf(line.text, sizeof line.text, "%s%s%s", format_quantity(pair.x, "m", DIGITS).text,
             between, format_quantity(pair.y, "m", DIGITS).text);
    return line;
}

static ListText length_text(const char *name, double length) {
    ListText line;
    snprintf(line.text, sizeof line.text, "%s %s", name, format_quantity(length, "m", DIGITS).text);
    return line;
}

static ListText angle_text(double angle) {
    ListText line;
    snprintf(line.text, sizeof line.text, "%.4g°", angle * 180 / PI + 0.0);
    return line;
}

// Returns its measures.
static ListText trace_sketch(const Drawing *drawing, const Sketch *sketch) {
    const Point start = sketch->points[0], end = sketch_end(sketch);
    const Point size = {fabs(end.x - start.x), fabs(end.y - start.y)};
    const double length = point_distance(start, end);
    const Stroke stroke = tool_facts(sketch->tool)->stroke;
    Slab slab = {point_middle(start, end), size, 0};
    if (stroke == STROKE_POLYGON) {
        for (size_t k = 0; k < sketch->count; k++) {
            line_to(drawing, sketch->points[k]);
        }
        trace_ring(drawing, start, 4 * drawing->unit);
        return pair_text(", ", sketch->points[sketch->count - 1]);
    }
    if ((sketch->tool == TOOL_WALL || sketch->tool == TOOL_SLIT) &&
        sketch_slab(sketch, drawing->scenario, drawing->grid, &slab)) {
        trace_slab(drawing, slab);
        return length > 0 ? pair_text(" × ", slab.size) : pair_text(", ", slab.center);
    }
    if (stroke == STROKE_FRONT) {
        Point ends[2];
        sketch_front(sketch, &drawing->scenario->domain, ends);
        line_to(drawing, ends[0]);
        line_to(drawing, ends[1]);
        return pair_text(", ", start);
    }
    if (stroke == STROKE_ARROW) {
        trace_arrow(drawing, spot_of(drawing, start), sketch_angle(sketch));
        return length > 0 ? angle_text(sketch_angle(sketch)) : pair_text(", ", start);
    }
    if (length == 0 || stroke == STROKE_POINT) {
        trace_ring(drawing, end, 3 * drawing->unit);
        return pair_text(", ", end);
    }
    if (stroke == STROKE_BOX) {
        trace_slab(drawing, slab);
        return pair_text(" × ", size);
    }
    if (stroke == STROKE_DISC) {
        trace_ring(drawing, start, snapped_to(length, sketch->step) / drawing->camera->pixel);
        return length_text("radius", snapped_to(length, sketch->step));
    }
    line_to(drawing, start);
    line_to(drawing, end);
    return length_text("length", length);
}

static void draw_sketch(const Gui *gui, const Drawing *drawing) {
    const Sketch sketch = tools_sketch(gui);
    const SectionKind kind = tool_facts(sketch.tool)->kind;
    const Theme *theme = drawing->theme;
    const ListText measures = trace_sketch(drawing, &sketch);
    paint(drawing,
          kind == SECTION_SOURCE    ? theme->source
          : kind == SECTION_MONITOR ? theme->monitor
                                    : theme->ink,
          sketch.tool == TOOL_PLANE_WAVE || sketch.tool == TOOL_BEAM ? 0 : 0.25);
    draw_readout(gui, drawing, measures.text);
}

static void draw_outline(const Drawing *drawing, const Item *item, Color color) {
    if (item->shape) {
        Theme theme = *drawing->theme;
        Drawing tinted = *drawing;
        theme.ink = color;
        tinted.theme = &theme;
        draw_highlight(&tinted, item->shape);
        return;
    }
    if (item->form == FORM_BOX) {
        trace_slab(drawing, (Slab){item->center, item->size, 0});
    } else if (item->form == FORM_POINT || item->form == FORM_WAVE) {
        trace_ring(drawing, item->center, (item->form == FORM_WAVE ? 26 : 11) * drawing->unit);
    } else if (item->form == FORM_LINE || item->form == FORM_BEAM) {
        line_to(drawing, item->from);
        line_to(drawing, item->to);
    }
    paint(drawing, color, 0);
}

static void draw_grips(const Gui *gui, const Drawing *drawing, const Item *item) {
    const Grips grips = tools_grips(gui, item);
    const double half = 3.2 * drawing->unit;
    for (size_t k = 0; k < grips.count; k++) {
        const Grip *grip = &grips.items[k];
        const Spot spot = spot_of(drawing, grip->at);
        if (grip->role == GRIP_TURN) {
            line_to(drawing, item->center);
            line_to(drawing, grip->at);
            canvas_color(drawing->canvas, theme_accent(drawing->theme), 0.7);
            cairo_set_line_width(drawing->canvas, drawing->unit);
            cairo_stroke(drawing->canvas);
            trace_ring(drawing, grip->at, 1.5 * half);
        } else {
            cairo_rectangle(drawing->canvas, spot.x - half, spot.y - half, 2 * half, 2 * half);
        }
        paint(drawing, grip->role == GRIP_TURN ? theme_accent(drawing->theme) : drawing->theme->ink,
              1);
    }
}

static ListText grip_text(const Item *item, const Grip *grip) {
    switch (grip->role) {
    case GRIP_BODY:
        return pair_text(", ", item->center);
    case GRIP_TURN:
        return angle_text(item->angle);
    case GRIP_CORNER:
        return pair_text(" × ", item->size);
    case GRIP_END:
        return length_text("length", point_distance(item->from, item->to));
    case GRIP_LENGTH:
        return length_text(grip->key, section_numbers(item->section, grip->key)[0]);
    default:
        return (ListText){0};
    }
}

static void draw_selection(const Gui *gui, const Drawing *drawing, bool hovering) {
    const Tools *tools = &gui->toolbar.tools;
    const Item selection = tools_selection(gui);
    const Item below = hovering && !tools->hold ? tools_item_below(gui) : (Item){0};
    screen_show_hand(&gui->screen, below.form || tools->hold);
    if (below.form && below.section != selection.section) {
        draw_outline(drawing, &below, drawing->theme->ink);
    }
    if (selection.form) {
        draw_outline(drawing, &selection, theme_accent(drawing->theme));
        draw_grips(gui, drawing, &selection);
    }
    if (selection.form && tools->hold == HOLD_GRIP) {
        draw_readout(gui, drawing, grip_text(&selection, &tools->grip).text);
    }
}

// Until there is a source, nothing moves.
static void draw_invitation(const Gui *gui, const Drawing *drawing) {
    const bool bare = drawing->scenario->shape_count == 0 && !gui->toolbar.tools.hold;
    const TextStyle style = {(bare ? 17 : 13) * drawing->unit, drawing->theme->faint, ALIGN_CENTER,
                             false};
    const Spot middle = camera_project(drawing->camera, drawing->scenario->domain.center);
    canvas_text(drawing->canvas, middle.x, bare ? middle.y : 20 * drawing->unit, style,
                bare ? "Draw with the tools above, and add a source"
                     : "Add a source to start the waves");
}

static void draw_opening(const Gui *gui, const Drawing *drawing) {
    const Rect area = {0, 0, gui->images.width, gui->images.height};
    canvas_box(drawing->canvas, area, 0, drawing->theme->paper, 1);
    canvas_text(drawing->canvas, area.width / 2, area.height / 2,
                (TextStyle){17 * drawing->unit, drawing->theme->faint, ALIGN_CENTER, false},
                path_format("Opening %s…", gui->toolbar.opening->scenario->name).text);
}

void tools_draw(const Gui *gui, const Drawing *drawing) {
    const Toolbar *toolbar = &gui->toolbar;
    const Rect frame = {0, 0, drawing->camera->width, drawing->camera->height};
    const bool hovering = gui->mouse.inside && rect_holds(frame, gui->mouse.spot) &&
                          !toolbar->menu && !toolbar->dialog.kind && !sliders_hold_mouse(gui);
    if (toolbar->opening) {
        draw_opening(gui, drawing);
        return;
    }
    if (sidebar_covers_field(gui)) {
        return;
    }
    cairo_save(drawing->canvas);
    cairo_new_path(drawing->canvas);
    cairo_rectangle(drawing->canvas, 0, 0, frame.width, frame.height);
    cairo_clip(drawing->canvas);
    if (drawing->scenario->source_count == 0 && toolbar->shown) {
        draw_invitation(gui, drawing);
    }
    if (toolbar->tools.tool == TOOL_SELECT) {
        draw_selection(gui, drawing, hovering);
    } else if (toolbar->tools.tool != TOOL_EXPLORE &&
               (hovering || toolbar->tools.hold == HOLD_SKETCH || toolbar->tools.sketch.count)) {
        draw_sketch(gui, drawing);
    }
    cairo_restore(drawing->canvas);
}
