// The live plots: the dropped probes, newest first, and then the scenario's monitors.
#include "viewer/gui_state.h"

#include <math.h>
#include <stdio.h>

#include "plot/chart.h"
#include "plot/plot.h"
#include "render/quantity.h"

// In units.
static const double LEAST_HEIGHT = 165, MOST_HEIGHT = 280, GAP = 6, HEADING = 22, FONT = 11;

int probe_color(const ProbePlace *probe) {
    return probe->number % SERIES_COLORS;
}

// Until the first results arrive, each monitor has one empty plot.
size_t sidebar_plot_count(const Gui *gui) {
    const size_t monitors = gui_scenario(gui)->monitor_count;
    const size_t results = gui->updates.live.results.count;
    return 2 * gui->controls.probes.count + (monitors > 0 && results > 0 ? results : monitors);
}

// An even number, which keeps a probe's two plots together.
static size_t plots_per_page(const Gui *gui) {
    const double height = (double)gui->controls.view.size[AXIS_Y];
    return 2 * (size_t)fmax(height / (2 * LEAST_HEIGHT * gui->images.unit), 1);
}

size_t sidebar_page_count(const Gui *gui) {
    return (size_t)divide_up((int64_t)sidebar_plot_count(gui), (int64_t)plots_per_page(gui));
}

static void draw_heading(const Figure *figure, Color color, const char *text) {
    const double unit = figure->font / FONT;
    canvas_text(figure->canvas, figure->box.x + 10 * unit, figure->box.y - 0.4 * HEADING * unit,
                (TextStyle){12 * unit, color, ALIGN_LEFT, true}, text);
}

static void draw_trace(const Gui *gui, const Figure *figure, const Trace *trace, bool spectrum) {
    const Scope *scope = &gui->updates.picture->scope;
    const Slot slot = field_slot(gui->controls.view.field, gui->grid.polarization);
    const FieldQuantity quantity =
        field_quantity((ViewField)slot_component(slot, gui->grid.polarization));
    char heading[192], unit[16];
    snprintf(heading, sizeof heading, "P%d%s at %s", trace->place.number,
             spectrum ? " spectrum" : "",
             format_lengths(trace->place.position, grid_axes(&gui->grid), 3).text);
    snprintf(unit, sizeof unit, "%s%s", quantity.unit, spectrum && !scope->continuous ? "/Hz" : "");
    double x[TRACE_LENGTH], y[TRACE_LENGTH];
    Chart chart = {.x_axis = {.label = "Time", .unit = "s"},
                   .y_axis = {.label = quantity.symbol, .unit = unit},
                   .x = x,
                   .curves = {{.values = y}},
                   .curve_count = 1,
                   .first_color = probe_color(&trace->place)};
    if (spectrum) {
        trace_spectrum(scope, trace, slot, x, y);
        chart.x_axis = (ChartAxis){.label = "Frequency", .unit = "Hz"};
        chart.count = SPECTRUM_LENGTH;
    } else {
        chart.count = trace_curve(scope, trace, slot, x, y);
    }
    draw_heading(figure, figure->theme->series[chart.first_color], heading);
    if (trace->count > 1) {
        chart_draw(figure, &chart);
    }
}

// False if memory ran out.
static bool draw_plot(const Gui *gui, const Figure *figure, size_t index) {
    const Scope *scope = &gui->updates.picture->scope;
    const LiveResults *live = &gui->updates.live;
    const size_t probe_plots = 2 * gui->controls.probes.count;
    if (index < probe_plots && index < 2 * scope->count) {
        draw_trace(gui, figure, &scope->traces[scope->count - 1 - index / 2], index % 2);
    } else if (index >= probe_plots && index - probe_plots < live->results.count) {
        const Result *result = &live->results.items[index - probe_plots];
        draw_heading(figure, figure->theme->monitor, result->stem);
        return plot_draw(figure, result, live->scene->scenario, &gui->grid);
    }
    return true;
}

Status sidebar_draw(Gui *gui, const Theme *theme, Report *report) {
    Image *image = &gui->images.plots;
    const double unit = gui->images.unit, gap = GAP * unit, heading = HEADING * unit;
    const size_t pages = sidebar_page_count(gui), per_page = plots_per_page(gui);
    gui->plot_page = gui->plot_page < pages ? gui->plot_page : 0;
    const size_t first = gui->plot_page * per_page;
    const size_t count = SDL_min(sidebar_plot_count(gui) - first, per_page);
    const double height = fmin((image->height - gap) / (double)count, MOST_HEIGHT * unit);
    const double top = (image->height - height * (double)count + gap) / 2;

    cairo_t *canvas = canvas_open(image);
    canvas_box(canvas, (Rect){0, 0, image->width, image->height}, 0, theme->paper, 1);
    bool drawn = true;
    for (size_t k = 0; k < count; k++) {
        const Rect card = {gap, top + (double)k * height, image->width - 2 * gap, height - gap};
        const Rect box = {card.x, card.y + heading, card.width, card.height - heading};
        canvas_box(canvas, card, 6 * unit, theme->panel, 1);
        drawn &= draw_plot(gui, &(Figure){canvas, box, theme, FONT * unit}, first + k);
    }
    if (pages > 1) {
        char text[64];
        snprintf(text, sizeof text, "M: %zu/%zu", gui->plot_page + 1, pages);
        canvas_text(canvas, image->width - 2.5 * gap, top + 0.6 * heading,
                    (TextStyle){FONT * unit, theme->faint, ALIGN_RIGHT, false}, text);
    }
    TRY(canvas_close(canvas, report));
    return drawn ? STATUS_OK : report_out_of_memory(report);
}
