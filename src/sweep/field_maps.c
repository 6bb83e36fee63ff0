// Pictures of a field monitor: a few runs side by side, or every run as a frame.
#include "sweep/field_maps.h"

#include "export/png.h"
#include "plot/kinds.h"
#include "plot/plot.h"
#include "sweep/figures.h"
#include "sweep/parallel_pass.h"
#include "sweep/plan.h"

enum { MOST_TILES = 4 };

typedef struct {
    const SweepOverview *overview;
    size_t result;
    double range;
    const Figure *figure; // NULL while the range is sought
} MapDrawing;

// The outlines are those of the run's own shapes.
static Status draw_map(void *context, size_t run, RunRecord *record, Report *report) {
    MapDrawing *drawing = context;
    RunLayout layout = {0};
    Status status = run_layout_plan(&layout, drawing->overview->scenario, run, report);
    Still still = {&record->results.items[drawing->result], layout.scenario, &layout.model.grid,
                   drawing->range};
    if (status == STATUS_OK &&
        !(drawing->figure ? plot_still(drawing->figure, &still) : still_widen_range(&still))) {
        status = report_out_of_memory(report);
    }
    drawing->range = still.range;
    run_layout_free(&layout);
    return status;
}

static Status measure_range(void *context, size_t run, RunRecord *record, Bytes *range,
                            Report *report) {
    const MapDrawing *shared = context;
    MapDrawing own = {.overview = shared->overview, .result = shared->result};
    TRY(draw_map(&own, run, record, report));
    double *value = malloc(sizeof *value);
    if (!value) {
        return report_out_of_memory(report);
    }
    *value = own.range;
    *range = (Bytes){(char *)value, sizeof *value};
    return STATUS_OK;
}

static Status widen_range(void *context, size_t run, Bytes range, Report *report) {
    (void)run, (void)report;
    MapDrawing *drawing = context;
    drawing->range = fmax(drawing->range, *(const double *)range.bytes);
    return STATUS_OK;
}

// The range of [view], or else one that serves all runs.
static Status find_range(MapDrawing *drawing, Report *report) {
    const ParallelPass pass = {
        {drawing->result, .with_maps = true}, drawing, measure_range, widen_range};
    drawing->range = drawing->overview->scenario->view.range;
    return drawing->range > 0 ? STATUS_OK
                              : parallel_pass_run(drawing->overview->journal, pass, report);
}

static Path setting_text(const Sweep *sweep, size_t run) {
    return path_format("%s = %s", sweep->parameter, sweep_value_text(sweep, run).text);
}

// The finished run of this rank, by rising value.
static size_t finished_run(const SweepOverview *overview, size_t rank) {
    const size_t *run = overview->by_value;
    while (!journal_has(overview->journal, *run) || rank-- > 0) {
        run++;
    }
    return *run;
}

Status draw_field_maps(const SweepPlot *plot, Report *report) {
    const SweepOverview *overview = plot->overview;
    MapDrawing drawing = {.overview = overview, .result = plot->result};
    TRY(find_range(&drawing, report));
    const size_t finished = overview->journal->finished;
    const size_t count = finished < MOST_TILES ? finished : MOST_TILES;
    const size_t columns = count > 1 ? 2 : 1, rows = count > 2 ? 2 : 1;
    const double width = 1 / (double)columns, height = 1 / (double)rows;
    for (size_t k = 0; k < count; k++) {
        const size_t run = finished_run(overview, spread_evenly(k, count, finished));
        const size_t row = k / columns;
        Figure tile = figure_part(plot->figure, (Rect){(double)(k % columns) * width,
                                                       (double)row * height, width, height});
        tile.font *= 0.7;
        TextStyle style = figure_text(&tile, ALIGN_CENTER);
        style.bold = true;
        canvas_text(tile.canvas, tile.box.x + tile.box.width / 2, tile.box.y + 0.9 * tile.font,
                    style, setting_text(overview->sweep, run).text);
        tile.box.y += 1.4 * tile.font;
        tile.box.height -= 1.4 * tile.font;
        drawing.figure = &tile;
        TRY(journal_visit(overview->journal, run, (RecordPart){plot->result, .with_maps = true},
                          draw_map, &drawing, report));
    }
    return STATUS_OK;
}

typedef struct {
    MapDrawing drawing;
    const Folder *folder; // NULL for no PNG files
    Video *video;
    const JobHooks *hooks;
} FrameWriter;

// A missing run has no frame.
static int64_t frame_of(const Journal *journal, size_t run) {
    int64_t frame = 0;
    for (size_t earlier = 0; earlier < run; earlier++) {
        frame += journal_has(journal, earlier);
    }
    return frame;
}

static Status draw_frame(void *context, size_t run, RunRecord *record, Bytes *pixels,
                         Report *report) {
    const FrameWriter *writer = context;
    MapDrawing drawing = writer->drawing;
    const SweepOverview *overview = drawing.overview;
    const Scenario *scenario = overview->scenario;
    const Path title = setting_text(overview->sweep, run);
    Slide slide = slide_of(&record->results.items[drawing.result], scenario);
    slide.width = (int)scenario->view.size[AXIS_X];
    slide.height = (int)scenario->view.size[AXIS_Y];
    slide.title = title.text;
    Image image = {0};
    TRY(slide_open(&slide, &image, report));
    drawing.figure = &slide.figure;
    TRY(slide_close(&slide, &image, draw_map(&drawing, run, record, report), report));
    pixels->bytes = (char *)image.pixels;
    if (!writer->folder) {
        return STATUS_OK;
    }
    TRY(folder_check_held(writer->folder, report));
    return png_save(folder_frame(writer->folder, frame_of(overview->journal, run)).text, &image,
                    report);
}

static Status add_frame(void *context, size_t run, Bytes pixels, Report *report) {
    const FrameWriter *writer = context;
    const Scenario *scenario = writer->drawing.overview->scenario;
    const Image image = {(int)scenario->view.size[AXIS_X], (int)scenario->view.size[AXIS_Y],
                         (Color *)pixels.bytes};
    TRY(writer->video ? video_add(writer->video, &image, report) : STATUS_OK);
    writer->hooks->progress(writer->hooks->context,
                            (double)(run + 1) / (double)scenario->sweep.values.count);
    return STATUS_OK;
}

Status field_maps_save_frames(const SweepOverview *overview, const Folder *folder, Video *video,
                              const JobHooks *hooks, Report *report) {
    const Scenario *scenario = overview->scenario;
    const Output *output = &scenario->output;
    FrameWriter writer = {{.overview = overview}, output->frames > 0 ? folder : NULL, video, hooks};
    const Result *results = overview->first.results.items;
    while (results[writer.drawing.result].monitor != sweep_frame_monitor(scenario)) {
        writer.drawing.result++;
    }
    TRY(find_range(&writer.drawing, report));
    TRY(folder_check_held(folder, report));
    TRY(writer.folder ? folder_create(folder_file(folder, "frames").text, report) : STATUS_OK);
    TRY(video ? video_start(video, (int)scenario->view.size[AXIS_X],
                            (int)scenario->view.size[AXIS_Y], report)
              : STATUS_OK);
    const ParallelPass pass = {
        {writer.drawing.result, .with_maps = true}, &writer, draw_frame, add_frame};
    return parallel_pass_run(overview->journal, pass, report);
}
