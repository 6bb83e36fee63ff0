// The live plots: the dropped probes, newest first, and then the scenario's monitors.
#include "viewer/gui_state.h"

#include <math.h>
#include <stdio.h>

#include "plot/chart.h"
#include "plot/plot.h"
#include "render/quantity.h"

// In units.
static const double LEAST_HEIGHT = 165, MOST_HEIGHT = 280, GAP = 6, HEADING = 22, FONT = 11;
static const double FOOTER = 16, ENLARGED_FONT = 16;
// An enlarged plot is at least this many times its font wide, so that it has all its charts.
static const double ENLARGED_WIDTH = 52;

int probe_color(const ProbePlace *probe) {
    return probe->number % SERIES_COLORS;
}

// Until the first results arrive, each monitor has one empty plot.
size_t sidebar_plot_count(const Gui *gui) {
    const size_t monitors = gui_scenario(gui)->monitor_count;
    const LiveResults *live = &gui->updates.live;
    return 2 * gui->controls.probes.count +
           (monitors > 0 && live->scene ? live->plots.count : monitors);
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

// Every state but the last warns that the values are not to be quoted.
static void draw_state(const Figure *figure, PlotState state) {
    static const char *const WORDS[] = {[PLOT_WAITING] = "",
                                        [PLOT_CONVERGING] = "not converged",
                                        [PLOT_RECORDING] = "so far",
                                        [PLOT_DOUBTFUL] = "final, with unreliable values",
                                        [PLOT_FINAL] = "final"};
    const Theme *theme = figure->theme;
    const Color color = state == PLOT_CONVERGING ? theme->source
                        : state == PLOT_DOUBTFUL ? theme->alarm
                                                 : theme->faint;
    const double unit = figure->font / FONT;
    canvas_text(figure->canvas, figure->box.x + figure->box.width - 10 * unit,
                figure->box.y - 0.4 * HEADING * unit,
                (TextStyle){FONT * unit, color, ALIGN_RIGHT, state != PLOT_FINAL}, WORDS[state]);
}

// False if memory ran out.
static bool draw_result(const Gui *gui, const Figure *figure, const LivePlot *plot) {
    const Scenario *scenario = gui->updates.live.scene->scenario;
    const Rect box = figure->box;
    char text[256];
    if (plot->result && !figure_is_small(figure)) {
        snprintf(text, sizeof text, "%s  ·  %s", plot->name,
                 slide_of(plot->result, scenario).title);
    } else {
        snprintf(text, sizeof text, "%s", plot->name);
    }
    draw_heading(figure, figure->theme->monitor, text);
    draw_state(figure, plot->state);
    if (plot->result) {
        return plot_draw(figure, plot->result, scenario, &gui->grid);
    }
    if (plot->awaited_port) {
        snprintf(text, sizeof text, "Waiting for the run of port '%s'", plot->awaited_port);
    } else {
        snprintf(text, sizeof text, "Nothing measured yet");
    }
    canvas_text(figure->canvas, box.x + box.width / 2, box.y + box.height / 2,
                (TextStyle){figure->font, figure->theme->faint, ALIGN_CENTER, false}, text);
    return true;
}

// `card` has room for the heading too. False if memory ran out.
static bool draw_plot(const Gui *gui, Figure card, size_t index) {
    const Scope *scope = &gui->updates.picture->scope;
    const LiveResults *live = &gui->updates.live;
    const size_t probe_plots = 2 * gui->controls.probes.count;
    const double heading = HEADING * card.font / FONT;
    canvas_box(card.canvas, card.box, 6 * gui->images.unit, card.theme->panel, 1);
    card.box.y += heading;
    card.box.height -= heading;
    if (index < probe_plots && index < 2 * scope->count) {
        draw_trace(gui, &card, &scope->traces[scope->count - 1 - index / 2], index % 2);
    } else if (index >= probe_plots && index - probe_plots < live->plots.count) {
        return draw_result(gui, &card, &live->plots.items[index - probe_plots]);
    }
    return true;
}

// The plots of the page that is shown. Lengths are in pixels.
typedef struct {
    size_t first, count;
    double top, height; // of the first, and of each with its gap
} Page;

static Page page_of(const Gui *gui) {
    const size_t pages = sidebar_page_count(gui), per_page = plots_per_page(gui);
    const double unit = gui->images.unit, gap = GAP * unit;
    const double room = (double)gui->controls.view.size[AXIS_Y] - (pages > 1 ? FOOTER * unit : 0);
    const size_t first = (gui->plot_page < pages ? gui->plot_page : 0) * per_page;
    const size_t count = SDL_min(sidebar_plot_count(gui) - first, per_page);
    const double height = fmin((room - gap) / (double)count, MOST_HEIGHT * unit);
    return (Page){first, count, (room - height * (double)count + gap) / 2, height};
}

bool sidebar_covers_field(const Gui *gui) {
    return !gui->hide_plots && gui->enlarged_plot > 0 &&
           gui->enlarged_plot <= sidebar_plot_count(gui);
}

static void redraw_at_once(Gui *gui) {
    gui->images.plots_stale = true;
    gui->images.plots_due = 0;
}

void sidebar_enlarge(Gui *gui, size_t plot) {
    gui->enlarged_plot = plot;
    gui->plot_page = plot > 0 ? (plot - 1) / plots_per_page(gui) : gui->plot_page;
    gui->hide_plots = false;
    redraw_at_once(gui);
}

static void click(Gui *gui, Spot spot) {
    const Page page = page_of(gui);
    const double place = floor((spot.y - page.top) / page.height);
    if (place >= 0 && place < (double)page.count) {
        const size_t plot = page.first + (size_t)place + 1;
        sidebar_enlarge(gui, plot == gui->enlarged_plot ? 0 : plot);
    }
}

static void turn_page(Gui *gui, int pages) {
    const int64_t page = (int64_t)gui->plot_page + pages;
    gui->plot_page = (size_t)index_max(index_min(page, (int64_t)sidebar_page_count(gui) - 1), 0);
    redraw_at_once(gui);
}

bool sidebar_take_event(Gui *gui, const SDL_Event *event) {
    const bool is_click = event->type == SDL_MOUSEBUTTONDOWN;
    if ((!is_click && event->type != SDL_MOUSEWHEEL) || gui->mouse.gesture != GESTURE_NONE ||
        gui->hide_plots || sidebar_plot_count(gui) == 0) {
        return false;
    }
    const Spot spot = gui->mouse.spot;
    const bool is_beside = spot.x >= gui->navigator.camera.width;
    if (!is_beside && !sidebar_covers_field(gui)) {
        return false;
    }
    if (is_click && is_beside) {
        click(gui, spot);
    } else if (is_click) {
        sidebar_enlarge(gui, 0);
    } else if (is_beside) {
        turn_page(gui, -event->wheel.y);
    }
    return true;
}

static Status draw_enlarged(Gui *gui, const Theme *theme, Report *report) {
    Image *image = &gui->images.enlarged;
    const double unit = gui->images.unit, gap = GAP * unit;
    const Figure card = {canvas_open(image),
                         {gap, gap, image->width - gap, image->height - 2 * gap},
                         theme,
                         fmin(ENLARGED_FONT * unit, image->width / ENLARGED_WIDTH)};
    canvas_box(card.canvas, (Rect){0, 0, image->width, image->height}, 0, theme->paper, 1);
    const bool drawn = draw_plot(gui, card, gui->enlarged_plot - 1);
    TRY(canvas_close(card.canvas, report));
    return drawn ? STATUS_OK : report_out_of_memory(report);
}

Status sidebar_draw(Gui *gui, const Theme *theme, Report *report) {
    Image *image = &gui->images.plots;
    const double unit = gui->images.unit, gap = GAP * unit;
    const size_t pages = sidebar_page_count(gui);
    gui->plot_page = gui->plot_page < pages ? gui->plot_page : 0;
    const Page page = page_of(gui);

    cairo_t *canvas = canvas_open(image);
    canvas_box(canvas, (Rect){0, 0, image->width, image->height}, 0, theme->paper, 1);
    bool drawn = true;
    for (size_t k = 0; k < page.count; k++) {
        const Rect box = {gap, page.top + (double)k * page.height, image->width - 2 * gap,
                          page.height - gap};
        const Rect frame = {box.x - unit, box.y - unit, box.width + 2 * unit,
                            box.height + 2 * unit};
        canvas_box(canvas, frame, 7 * unit, theme->faint, page.first + k + 1 == gui->enlarged_plot);
        drawn &= draw_plot(gui, (Figure){canvas, box, theme, FONT * unit}, page.first + k);
    }
    if (pages > 1) {
        char text[64];
        snprintf(text, sizeof text, "Page %zu of %zu: M or the wheel", gui->plot_page + 1, pages);
        canvas_text(canvas, image->width / 2.0, image->height - 0.65 * FOOTER * unit,
                    (TextStyle){FONT * unit, theme->faint, ALIGN_CENTER, false}, text);
    }
    TRY(canvas_close(canvas, report));
    TRY(drawn ? STATUS_OK : report_out_of_memory(report));
    return sidebar_covers_field(gui) ? draw_enlarged(gui, theme, report) : STATUS_OK;
}
