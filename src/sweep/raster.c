// Figures that are maps, with the parameter along x. Each run gives one strip of pixels, so that
// the runs need not share their times or their frequencies.
#include <string.h>

#include "analysis/table.h"
#include "core/constants.h"
#include "export/hdf5_file.h"
#include "plot/colors.h"
#include "plot/kinds.h"
#include "sweep/figures.h"

static const double DECIBEL_DEPTH = 40;

typedef struct Raster Raster;
// Fills the raster's strip from a run.
typedef void StripReader(const Raster *raster, const RunRecord *record);

struct Raster {
    const SweepPlot *plot;
    Axes axes;
    size_t width, height;
    size_t y_column, column;
    StripReader *sample;
    bool blends; // between runs; else a pixel shows the nearest
    float *values;
    float *strip, *earlier_strip; // from the top; NaN where a run says nothing
    double *mean_strip;
};

// What the middle of a pixel stands for.
static double x_of(const Raster *raster, size_t column) {
    const Interval span = raster->axes.x.span;
    return span.low + (span.high - span.low) * ((double)column + 0.5) / (double)raster->width;
}

static double y_of(const Raster *raster, size_t row) {
    const Interval span = raster->axes.y.span;
    return span.high - (span.high - span.low) * ((double)row + 0.5) / (double)raster->height;
}

static double parameter_at(const SweepPlot *plot, size_t rank) {
    return sweep_plot_value(plot, plot->overview->by_value[rank]);
}

// The outer runs reach half a step outwards.
static Interval parameter_span(const SweepPlot *plot) {
    const size_t last = plot->overview->sweep->values.count - 1, inner = last > 0;
    return (Interval){1.5 * parameter_at(plot, 0) - 0.5 * parameter_at(plot, inner),
                      1.5 * parameter_at(plot, last) - 0.5 * parameter_at(plot, last - inner)};
}

static void lay_out(Raster *raster, ChartAxis y) {
    const Figure *figure = raster->plot->figure;
    const ChartAxis x = sweep_plot_axis(raster->plot);
    Rect area = axes_area(figure, !raster->plot->shares_x_axis);
    area.width = round(area.width - BAR_MARGIN * figure->font);
    raster->axes =
        (Axes){figure, area,
               ruler_create(x.label, x.unit, parameter_span(raster->plot),
                            area.width / figure->font / X_TICK_ROOM),
               ruler_create(y.label, y.unit, *y.covers, area.height / figure->font / Y_TICK_ROOM)};
    raster->width = (size_t)area.width;
    raster->height = (size_t)area.height;
}

static Status take_strip(void *context, size_t run, RunRecord *record, Report *report) {
    (void)run, (void)report;
    Raster *raster = context;
    raster->sample(raster, record);
    for (size_t row = 0; row < raster->height; row++) {
        raster->mean_strip[row] +=
            raster->strip[row] / (double)raster->plot->overview->journal->finished;
    }
    return STATUS_OK;
}

// `share` runs from 0 at the earlier strip to 1 at the current one.
static void fill_column(const Raster *raster, size_t column, double share) {
    for (size_t row = 0; row < raster->height; row++) {
        const float a = raster->earlier_strip[row], b = raster->strip[row];
        const bool blends = raster->blends && share < 1 && !isnan(a + b);
        raster->values[row * raster->width + column] =
            blends ? a + (float)share * (b - a) : (share < 0.5 ? a : b);
    }
}

static Status fill(Raster *raster, Report *report) {
    const SweepPlot *plot = raster->plot;
    const SweepOverview *overview = plot->overview;
    raster->values = pool_allocate(plot->pool, raster->width * raster->height, sizeof(float));
    raster->strip = pool_allocate(plot->pool, raster->height, sizeof(float));
    raster->earlier_strip = pool_allocate(plot->pool, raster->height, sizeof(float));
    raster->mean_strip = pool_allocate(plot->pool, raster->height, sizeof(double));
    if (plot->pool->failed) {
        return report_out_of_memory(report);
    }
    const size_t count = overview->sweep->values.count;
    for (size_t rank = 0, column = 0; rank < count; rank++) {
        for (size_t row = 0; row < raster->height; row++) {
            raster->earlier_strip[row] = raster->strip[row];
            raster->strip[row] = NAN;
        }
        TRY(journal_visit(overview->journal, overview->by_value[rank],
                          (RecordPart){.result = raster->plot->result}, take_strip, raster,
                          report));
        const double from = parameter_at(plot, rank - (rank > 0)), to = parameter_at(plot, rank);
        for (; column < raster->width && (x_of(raster, column) <= to || rank + 1 == count);
             column++) {
            fill_column(raster, column,
                        to > from ? (x_of(raster, column) - from) / (to - from) : 1);
        }
    }
    return STATUS_OK;
}

// How the values are shown.
typedef struct {
    const char *label, *unit, *remark;
    Colormap colormap;
    Interval span; // of the colours
    double peak;
} Legend;

static Status paint(const Raster *raster, Legend legend, Report *report) {
    const Axes *axes = &raster->axes;
    const Figure *figure = axes->figure;
    const size_t count = raster->width * raster->height;
    const Ruler bar = ruler_create(legend.label, legend.unit, legend.span,
                                   axes->area.height / figure->font / Y_TICK_ROOM);
    const char *heading = table_text(raster->plot->pool, "%s%s", bar.title, legend.remark);
    Image image = {(int)raster->width, (int)raster->height,
                   pool_allocate(raster->plot->pool, count, sizeof(Color))};
    if (raster->plot->pool->failed) {
        return report_out_of_memory(report);
    }
    Palette palette;
    palette_build(&(View){.field = VIEW_EZ, .colormap = legend.colormap}, &palette);
    palette.colors[PALETTE_LEVELS] = figure->theme->paper;
    for (size_t k = 0; k < count; k++) {
        raster->values[k] = (float)(2 * ruler_share(&bar, raster->values[k]) - 1);
    }
    palette_apply(&palette, 1, raster->values, count, image.pixels);
    paint_image(figure->canvas, &image, axes->area);
    draw_color_bar(axes, &palette, &bar, legend.peak);
    canvas_text(figure->canvas, axes->area.x + axes->area.width / 2, axes_heading_y(axes),
                figure_text(figure, ALIGN_CENTER), heading);
    axes_draw_frame(axes, !raster->plot->shares_x_axis);
    axes_draw_y_title(axes);
    return STATUS_OK;
}

// Each pixel shows the nearest of some rows, if that is reliable.
static void sample_rows(const Raster *raster, const Result *result, size_t first, size_t count) {
    const double *places = result->columns[raster->y_column].values;
    const double *reliable = result_column(result, "reliable")->values;
    Interval covered = EMPTY_INTERVAL;
    for (size_t k = first; k < first + count; k++) {
        interval_add(&covered, places[k]);
    }
    const double reach = (covered.high - covered.low) / (double)count;
    for (size_t row = 0; row < raster->height; row++) {
        const double y = y_of(raster, row);
        size_t nearest = first;
        for (size_t k = first; k < first + count; k++) {
            nearest = fabs(places[k] - y) < fabs(places[nearest] - y) ? k : nearest;
        }
        if (reliable[nearest] != 0 && y >= covered.low - reach && y <= covered.high + reach) {
            raster->strip[row] = (float)(sweep_plot_sign(raster->plot) *
                                         result->columns[raster->column].values[nearest]);
        }
    }
}

static void sample_spectrum(const Raster *raster, const RunRecord *record) {
    const Result *result = &record->results.items[raster->plot->result];
    sample_rows(raster, result, 0, result->row_count);
}

// The rows of a far field's middle frequency.
static Hdf5Rows pattern_rows(const Result *result) {
    size_t angles = 1;
    const double *frequencies = result->columns[PLACE_FREQUENCY].values;
    while (angles < result->row_count && frequencies[angles] == frequencies[0]) {
        angles++;
    }
    return (Hdf5Rows){result->row_count / angles / 2 * angles, angles};
}

// Each pixel shows the largest value on the nearest ring of a sphere.
static void sample_rings(const Raster *raster, const RunRecord *record) {
    const Result *result = &record->results.items[raster->plot->result];
    const Hdf5Rows rows = pattern_rows(result);
    const double *theta = result->columns[raster->y_column].values + rows.first;
    const double *levels = result->columns[raster->column].values + rows.first;
    size_t angles = 1;
    while (theta[angles] == theta[0]) {
        angles++;
    }
    const bool is_reliable = result_column(result, "reliable")->values[rows.first] != 0;
    for (size_t row = 0; row < raster->height && is_reliable; row++) {
        const size_t ring = (size_t)lround(fmin(fmax(y_of(raster, row), 0), 180) / theta[angles]);
        for (size_t k = ring * angles; k < (ring + 1) * angles; k++) {
            raster->strip[row] =
                k == ring * angles ? (float)levels[k] : fmaxf(raster->strip[row], (float)levels[k]);
        }
    }
}

static void sample_pattern(const Raster *raster, const RunRecord *record) {
    const Result *result = &record->results.items[raster->plot->result];
    const Hdf5Rows rows = pattern_rows(result);
    sample_rows(raster, result, rows.first, rows.count);
}

static Status draw_map(Raster *raster, Interval y_span, const char *remark, Report *report) {
    const SweepPlot *plot = raster->plot;
    size_t columns[MOST_CURVES];
    sweep_plot_columns(plot, columns);
    raster->column = columns[0];
    const Column *y = &plot->first->columns[raster->y_column];
    const Column *column = &plot->first->columns[raster->column];
    lay_out(raster, (ChartAxis){y->label, y->unit, &y_span});
    TRY(fill(raster, report));
    Interval span = EMPTY_INTERVAL;
    bool has_gaps = false;
    for (size_t k = 0; k < raster->width * raster->height; k++) {
        interval_add(&span, raster->values[k]);
        has_gaps |= isnan(raster->values[k]) != 0;
    }
    if (strncmp(column->unit, "dB", 2) == 0) {
        span.low = fmax(span.low, span.high - DECIBEL_DEPTH);
    }
    // Unlike the other two-sided map, this one leaves white to the gaps.
    const Colormap colormap = plot->shows_phase ? COLORMAP_NIGHT : COLORMAP_VIRIDIS;
    span = plot->shows_phase ? (Interval){-180, 180} : span;
    remark = table_text(plot->pool, "%s%s", remark,
                        has_gaps ? "; white is missing or not reliable" : "");
    const char *label = plot->shows_phase && plot->first->kind == RESULT_NETWORK
                            ? table_text(plot->pool, "Phase of %s", column->label)
                            : column->label;
    return paint(raster, (Legend){label, column->unit, remark, colormap, span, -INFINITY}, report);
}

Status draw_spectral_map(const SweepPlot *plot, Report *report) {
    Raster raster = {
        .plot = plot, .y_column = sweep_plot_spectral_column(plot), .sample = sample_spectrum};
    const Interval band = plot->overview->extents[plot->result].first_column;
    const Interval wavelengths = {SPEED_OF_LIGHT / band.high, SPEED_OF_LIGHT / band.low};
    return draw_map(&raster, raster.y_column == PLACE_FREQUENCY ? band : wavelengths, "", report);
}

Status draw_pattern_map(const SweepPlot *plot, Report *report) {
    const bool is_sphere = plot->first->monitor->far_directions == FAR_SPHERE;
    Raster raster = {.plot = plot,
                     .y_column = PLACE_FIRST_VALUE,
                     .sample = is_sphere ? sample_rings : sample_pattern};
    const Column *spectral = &plot->first->columns[sweep_plot_spectral_column(plot)];
    const double middle = spectral->values[pattern_rows(plot->first).first];
    const Interval band = plot->overview->extents[plot->result].first_column;
    Interval own = EMPTY_INTERVAL;
    for (size_t row = 0; row < plot->first->row_count; row++) {
        interval_add(&own, plot->first->columns[PLACE_FREQUENCY].values[row]);
    }
    const bool is_fixed = own.low == band.low && own.high == band.high;
    const char *remark =
        is_fixed ? table_text(plot->pool, " at %s", value_text(middle, spectral->unit, 4).text)
                 : "";
    remark = is_sphere ? table_text(plot->pool, "%s, the largest over φ", remark) : remark;
    return draw_map(&raster, (Interval){0, is_sphere ? 180 : 360}, remark, report);
}

static void sample_trace(const Raster *raster, const RunRecord *record) {
    for (size_t row = 0; row < raster->height; row++) {
        const double time = fmax(y_of(raster, row), 0);
        raster->strip[row] = (float)trace_at(record, raster->plot->result, raster->column, time);
    }
}

// Time runs downwards, and a scan of some decimetres counts in metres.
static void lay_out_radargram(Raster *raster) {
    const SweepPlot *plot = raster->plot;
    const Sweep *sweep = plot->overview->sweep;
    lay_out(raster, (ChartAxis){"Time", "s", &plot->overview->extents[plot->result].first_column});
    Ruler *x = &raster->axes.x, *y = &raster->axes.y;
    y->span = (Interval){y->span.high, y->span.low};
    if (strcmp(sweep->unit, "m") == 0 && x->step >= 0.005) {
        x->multiple = 1;
        snprintf(x->title, sizeof x->title, "%s (m)", sweep->parameter);
    }
}

static const char *gain_text(const SweepPlot *plot, double last_time) {
    const double power = plot->overview->sweep->time_gain;
    const ShortText time = value_text(last_time, "s", 3);
    return power == 0   ? ""
           : power == 1 ? table_text(plot->pool, ", times t / %s", time.text)
                        : table_text(plot->pool, ", times (t / %s)^%g", time.text, power);
}

Status draw_radargram(const SweepPlot *plot, Report *report) {
    const Sweep *sweep = plot->overview->sweep;
    Raster raster = {.plot = plot,
                     .column = overview_trace_column(plot->overview, plot->first),
                     .sample = sample_trace,
                     .blends = true};
    lay_out_radargram(&raster);
    TRY(fill(&raster, report));
    const double last_time = raster.axes.y.span.low;
    for (size_t row = 0; row < raster.height; row++) {
        const double background = sweep->removes_background ? raster.mean_strip[row] : 0;
        const double boost = pow(fmax(y_of(&raster, row) / last_time, 0), sweep->time_gain);
        float *values = &raster.values[row * raster.width];
        for (size_t column = 0; column < raster.width; column++) {
            values[column] = (float)(boost * (values[column] - background));
        }
    }
    const Levels levels = levels_of(raster.values, raster.width * raster.height, false);
    const Column *field = &plot->first->columns[raster.column];
    const char *remark = table_text(
        plot->pool, "%s%s%s", sweep->removes_background ? ", less the mean trace" : "",
        gain_text(plot, last_time),
        plot->overview->journal->finished < sweep->values.count ? "; blank runs are missing" : "");
    const Colormap chosen = plot->overview->scenario->view.colormap;
    const Legend legend = {field->label,
                           field->unit,
                           remark,
                           chosen == COLORMAP_AUTO ? COLORMAP_GRAY : chosen,
                           {-levels.range, levels.range},
                           levels.peak};
    return paint(&raster, legend, report);
}
