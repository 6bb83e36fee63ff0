#include "render/plot.h"

#include "render/plot_kinds.h"

// Pixels.
enum { SLIDE_WIDTH = 1600, SLIDE_HEIGHT = 900, SLIDE_FONT = 26, SLIDE_MARGIN = 30 };

static const char *const SUBJECTS[] = {
    [RESULT_PROBE] = "Field at a point",
    [RESULT_PROBE_SPECTRUM] = "Spectrum at a point",
    [RESULT_FIELD] = "Steady field",
    [RESULT_FLUX] = "Power flow",
    [RESULT_TRANSMISSION] = "Reflection and transmission",
    [RESULT_SCATTERING] = "Scattering and absorption",
    [RESULT_FARFIELD] = "Far field",
    [RESULT_PORT] = "S-parameter",
    [RESULT_RESONANCE] = "Resonances",
};

static bool draw_kind(const Figure *figure, const Result *result, const Scenario *scenario,
                      const Grid *grid) {
    const Rect box = figure->box;
    if (result->row_count == 0) {
        canvas_text(figure->canvas, box.x + box.width / 2, box.y + box.height / 2,
                    figure_text(figure, ALIGN_CENTER),
                    result->kind == RESULT_RESONANCE ? "No resonance found" : "No samples");
        return true;
    }
    switch (result->kind) {
    case RESULT_PROBE:
        plot_probe(figure, result);
        return true;
    case RESULT_FARFIELD:
        plot_far_field(figure, result);
        return true;
    case RESULT_FIELD:
        return plot_maps(figure, result, scenario, grid);
    case RESULT_RESONANCE:
        return plot_resonances(figure, result);
    default:
        return plot_spectrum(figure, result);
    }
}

bool plot_draw(const Figure *figure, const Result *result, const Scenario *scenario,
               const Grid *grid) {
    const Rect box = figure->box;
    cairo_save(figure->canvas);
    cairo_new_path(figure->canvas);
    cairo_rectangle(figure->canvas, box.x, box.y, box.width, box.height);
    cairo_clip(figure->canvas);
    const bool drawn = draw_kind(figure, result, scenario, grid);
    cairo_restore(figure->canvas);
    return drawn;
}

static void draw_title(cairo_t *canvas, const Result *result, const Scenario *scenario) {
    const double y = SLIDE_MARGIN + 0.7 * SLIDE_FONT;
    const TextStyle bold = {1.3 * SLIDE_FONT, light_theme.ink, ALIGN_LEFT, true};
    const TextStyle faint = {SLIDE_FONT, light_theme.faint, ALIGN_LEFT, false};
    const char *const parts[] = {SUBJECTS[result->kind], scenario->name, "·",
                                 result->monitor->section.name};
    double x = 1.5 * SLIDE_MARGIN;
    for (size_t k = 0; k < COUNT_OF(parts); k++) {
        const TextStyle style = k == 0 ? bold : faint;
        canvas_text(canvas, x, y + 0.365 * (bold.size - style.size), style, parts[k]);
        x += canvas_text_width(canvas, style, parts[k]) + (k == 0 ? 1 : 0.4) * SLIDE_FONT;
    }
}

Status plot_create(const Result *result, const Scenario *scenario, const Grid *grid, Image *image,
                   Report *report) {
    TRY(image_create(SLIDE_WIDTH, SLIDE_HEIGHT, image, report));
    const double top = SLIDE_MARGIN + 1.8 * SLIDE_FONT;
    const Figure figure = {canvas_open(image),
                           {SLIDE_MARGIN, top, SLIDE_WIDTH - 2 * SLIDE_MARGIN,
                            SLIDE_HEIGHT - top - SLIDE_MARGIN / 2.0},
                           &light_theme,
                           SLIDE_FONT};
    canvas_color(figure.canvas, light_theme.paper, 1);
    cairo_paint(figure.canvas);
    draw_title(figure.canvas, result, scenario);
    const bool drawn = plot_draw(&figure, result, scenario, grid);
    Status status = canvas_close(figure.canvas, report);
    if (status == STATUS_OK && !drawn) {
        status = report_out_of_memory(report);
    }
    if (status != STATUS_OK) {
        image_free(image);
    }
    return status;
}
