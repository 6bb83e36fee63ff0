// Pictures of a field monitor: a few runs side by side, or every run as a frame.
#include "sweep/stills.h"

#include "export/png.h"
#include "render/plot.h"
#include "render/plot_kinds.h"
#include "sweep/figures.h"
#include "sweep/plan.h"

enum { MOST_TILES = 4 };

typedef struct {
    const Harvest *harvest;
    size_t result;
    double range;
    const Figure *figure; // NULL while the range is sought
} Sitting;

// The outlines are those of the run's own shapes.
static Status take_still(void *context, size_t run, Finding *finding, Report *report) {
    Sitting *sitting = context;
    const Scenario *swept = sitting->harvest->scenario;
    Scenario *scenario = NULL;
    TRY(scenario_of_run(swept, run, &scenario, report));
    Still still = {&finding->results.items[sitting->result], scenario, &finding->grid,
                   sitting->range};
    const bool done =
        sitting->figure ? plot_still(sitting->figure, &still) : still_widen_range(&still);
    sitting->range = still.range;
    scenario_free(scenario);
    return done ? STATUS_OK : report_out_of_memory(report);
}

// The range of [view], or else one that serves all runs.
static Status find_range(Sitting *sitting, Report *report) {
    sitting->range = sitting->harvest->scenario->view.range;
    return sitting->range > 0
               ? STATUS_OK
               : journal_visit_all(sitting->harvest->journal, take_still, sitting, report);
}

static Path setting_text(const Sweep *sweep, size_t run) {
    return path_format("%s = %s", sweep->parameter, sweep_value_text(sweep, run).text);
}

// The finished run of this rank, by rising value.
static size_t finished_run(const Harvest *harvest, size_t rank) {
    const size_t *run = harvest->by_value;
    while (!journal_has(harvest->journal, *run) || rank-- > 0) {
        run++;
    }
    return *run;
}

Status draw_stills(const Easel *easel, Report *report) {
    const Harvest *harvest = easel->harvest;
    Sitting sitting = {.harvest = harvest, .result = easel->result};
    TRY(find_range(&sitting, report));
    const size_t finished = harvest->journal->finished;
    const size_t count = finished < MOST_TILES ? finished : MOST_TILES;
    const size_t columns = count > 1 ? 2 : 1, rows = count > 2 ? 2 : 1;
    const double width = 1 / (double)columns, height = 1 / (double)rows;
    for (size_t k = 0; k < count; k++) {
        const size_t run = finished_run(harvest, spread_evenly(k, count, finished));
        const size_t row = k / columns;
        Figure tile = figure_part(easel->figure, (Rect){(double)(k % columns) * width,
                                                        (double)row * height, width, height});
        tile.font *= 0.7;
        TextStyle style = figure_text(&tile, ALIGN_CENTER);
        style.bold = true;
        canvas_text(tile.canvas, tile.box.x + tile.box.width / 2, tile.box.y + 0.9 * tile.font,
                    style, setting_text(harvest->sweep, run).text);
        tile.box.y += 1.4 * tile.font;
        tile.box.height -= 1.4 * tile.font;
        sitting.figure = &tile;
        TRY(journal_visit(harvest->journal, run, take_still, &sitting, report));
    }
    return STATUS_OK;
}

Status reel_open(Reel *reel, const Harvest *harvest, const Folder *folder, Report *report) {
    const Scenario *scenario = harvest->scenario;
    const Output *output = &scenario->output;
    *reel = (Reel){.harvest = harvest, .folder = folder};
    while (harvest->first.results.items[reel->result].monitor != sweep_filmed_monitor(scenario)) {
        reel->result++;
    }
    Sitting sitting = {.harvest = harvest, .result = reel->result};
    TRY(find_range(&sitting, report));
    reel->range = sitting.range;
    TRY(output->frames > 0 ? folder_create(folder_file(folder, "frames").text, report) : STATUS_OK);
    return output->video
               ? video_open(output->video, (int)scenario->view.size[AXIS_X],
                            (int)scenario->view.size[AXIS_Y], output->fps, &reel->video, report)
               : STATUS_OK;
}

static Status draw_frame(const Reel *reel, size_t run, Image *image, Report *report) {
    const Harvest *harvest = reel->harvest;
    const Scenario *scenario = harvest->scenario;
    const Path title = setting_text(harvest->sweep, run);
    Slide slide = slide_of(&harvest->first.results.items[reel->result], scenario);
    slide.width = (int)scenario->view.size[AXIS_X];
    slide.height = (int)scenario->view.size[AXIS_Y];
    slide.title = title.text;
    TRY(slide_open(&slide, image, report));
    Sitting sitting = {harvest, reel->result, reel->range, &slide.figure};
    return slide_close(&slide, image,
                       journal_visit(harvest->journal, run, take_still, &sitting, report), report);
}

Status reel_add(Reel *reel, size_t run, Report *report) {
    if (!journal_has(reel->harvest->journal, run)) {
        return STATUS_OK;
    }
    Image image = {0};
    TRY(draw_frame(reel, run, &image, report));
    Status status = reel->video ? video_add(reel->video, &image, report) : STATUS_OK;
    if (status == STATUS_OK && reel->harvest->scenario->output.frames > 0) {
        status = png_save(folder_frame(reel->folder, reel->frames++).text, &image, report);
    }
    image_free(&image);
    return status;
}

Status reel_close(Reel *reel, Status status, Report *report) {
    return video_close(reel->video, status, report);
}
