#include "plot/plot.h"

#include "plot/kinds.h"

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
    [RESULT_LOAD] = "Power received",
    [RESULT_RESONANCE] = "Resonances",
    [RESULT_DIFFRACTION] = "Diffraction orders",
    [RESULT_BANDS] = "Band diagram",
    [RESULT_EMISSION] = "Emission",
    [RESULT_MODES] = "Guided modes",
    [RESULT_NETWORK] = "S-parameters",
};

static bool draw_resonances(const Figure *figure, const Result *result, const Scenario *scenario,
                            const Grid *grid) {
    if (result->map_count == 0 || figure_is_small(figure)) {
        return plot_resonances(figure, result);
    }
    const double share = 0.36; // of the width
    Figure lines = figure_part(figure, (Rect){0, 0, share, 1});
    Figure maps = figure_part(figure, (Rect){share, 0, 1 - share, 1});
    lines.font *= 0.8;
    maps.font *= 0.9;
    return plot_resonances(&lines, result) && plot_mode_profiles(&maps, result, scenario, grid);
}

static bool draw_far_field(const Figure *figure, const Result *result) {
    switch (result->monitor->far_directions) {
    case FAR_SPHERE:
        return plot_lobes(figure, result);
    case FAR_MONOSTATIC:
        return plot_spectrum(figure, result);
    default:
        plot_far_field(figure, result);
        return true;
    }
}

static bool draw_kind(const Figure *figure, const Result *result, const Scenario *scenario,
                      const Grid *grid) {
    const Rect box = figure->box;
    if (result->row_count == 0) {
        canvas_text(figure->canvas, box.x + box.width / 2, box.y + box.height / 2,
                    figure_text(figure, ALIGN_CENTER),
                    result->kind == RESULT_RESONANCE || result->kind == RESULT_BANDS
                        ? "No resonance found"
                        : "No samples");
        return true;
    }
    switch (result->kind) {
    case RESULT_PROBE:
        plot_probe(figure, result);
        return true;
    case RESULT_FARFIELD:
        return draw_far_field(figure, result);
    case RESULT_FIELD:
        return plot_maps(figure, result, scenario, grid);
    case RESULT_RESONANCE:
        return draw_resonances(figure, result, scenario, grid);
    case RESULT_MODES:
        return plot_guided_modes(figure, result, scenario, grid);
    case RESULT_PORT:
        return (result_column(result, "vswr") ? plot_impedance : plot_spectrum)(figure, result);
    case RESULT_NETWORK:
        return plot_network(figure, result, scenario);
    case RESULT_DIFFRACTION:
        return plot_orders(figure, result);
    case RESULT_BANDS:
        plot_bands(figure, result, scenario);
        return true;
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

Slide slide_titled(const char *title, const Scenario *scenario, const char *subject) {
    return (Slide){.width = SLIDE_WIDTH,
                   .height = SLIDE_HEIGHT,
                   .title = title,
                   .scenario = scenario->name,
                   .subject = subject};
}

Slide slide_of(const Result *result, const Scenario *scenario) {
    const Monitor *monitor = result->monitor;
    const char *title = monitor->maps_absorption                    ? "Absorbed power"
                        : monitor->far_directions == FAR_MONOSTATIC ? "Monostatic echo"
                        : result_column(result, "vswr")             ? "Match"
                                                                    : SUBJECTS[result->kind];
    return slide_titled(title, scenario, monitor->section.name);
}

static void draw_title(cairo_t *canvas, const Slide *slide, double margin, double font) {
    const double y = margin + 0.7 * font;
    const TextStyle bold = {1.3 * font, light_theme.ink, ALIGN_LEFT, true};
    const TextStyle faint = {font, light_theme.faint, ALIGN_LEFT, false};
    const char *const parts[] = {slide->title, slide->scenario, "·", slide->subject};
    double x = 1.5 * margin;
    for (size_t k = 0; k < COUNT_OF(parts); k++) {
        const TextStyle style = k == 0 ? bold : faint;
        canvas_text(canvas, x, y + 0.365 * (bold.size - style.size), style, parts[k]);
        x += canvas_text_width(canvas, style, parts[k]) + (k == 0 ? 1 : 0.4) * font;
    }
}

Status slide_open(Slide *slide, Image *image, Report *report) {
    TRY(image_create(slide->width, slide->height, image, report));
    const double scale =
        fmin((double)slide->width / SLIDE_WIDTH, (double)slide->height / SLIDE_HEIGHT);
    const double margin = scale * SLIDE_MARGIN, font = scale * SLIDE_FONT;
    const double top = margin + 1.8 * font;
    slide->figure =
        (Figure){canvas_open(image),
                 {margin, top, slide->width - 2 * margin, slide->height - top - margin / 2},
                 &light_theme,
                 font};
    canvas_color(slide->figure.canvas, light_theme.paper, 1);
    cairo_paint(slide->figure.canvas);
    draw_title(slide->figure.canvas, slide, margin, font);
    return STATUS_OK;
}

Status slide_close(const Slide *slide, Image *image, Status drawn, Report *report) {
    const Status closed = canvas_close(slide->figure.canvas, report);
    if (drawn != STATUS_OK || closed != STATUS_OK) {
        image_free(image);
    }
    return drawn != STATUS_OK ? drawn : closed;
}

Status plot_create(const Result *result, const Scenario *scenario, const Grid *grid, Image *image,
                   Report *report) {
    Slide slide = slide_of(result, scenario);
    TRY(slide_open(&slide, image, report));
    const bool drawn = plot_draw(&slide.figure, result, scenario, grid);
    return slide_close(&slide, image, drawn ? STATUS_OK : report_out_of_memory(report), report);
}
