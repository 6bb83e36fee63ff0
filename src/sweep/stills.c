// Pictures of a field monitor: a few runs side by side, or every run as a frame.
#include "sweep/stills.h"

#include "export/png.h"
#include "plot/kinds.h"
#include "plot/plot.h"
#include "sweep/figures.h"
#include "sweep/plan.h"
#include "sweep/relay.h"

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

static Status measure_range(void *context, size_t run, Finding *finding, Parcel *range,
                            Report *report) {
    const Sitting *shared = context;
    Sitting own = {.harvest = shared->harvest, .result = shared->result};
    TRY(take_still(&own, run, finding, report));
    double *value = malloc(sizeof *value);
    if (!value) {
        return report_out_of_memory(report);
    }
    *value = own.range;
    *range = (Parcel){(char *)value, sizeof *value};
    return STATUS_OK;
}

static Status widen_range(void *context, size_t run, Parcel range, Report *report) {
    (void)run, (void)report;
    Sitting *sitting = context;
    sitting->range = fmax(sitting->range, *(const double *)range.bytes);
    return STATUS_OK;
}

// The range of [view], or else one that serves all runs.
static Status find_range(Sitting *sitting, Report *report) {
    const Relay relay = {WITH_MAPS, sitting, measure_range, widen_range};
    sitting->range = sitting->harvest->scenario->view.range;
    return sitting->range > 0 ? STATUS_OK : relay_run(sitting->harvest->journal, relay, report);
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
        TRY(journal_visit(harvest->journal, run, WITH_MAPS, take_still, &sitting, report));
    }
    return STATUS_OK;
}

typedef struct {
    Sitting sitting;
    const Folder *folder; // NULL for no PNG files
    Video *video;
    Onlooker onlooker;
} Reel;

// A missing run has no frame.
static int64_t frame_of(const Journal *journal, size_t run) {
    int64_t frame = 0;
    for (size_t earlier = 0; earlier < run; earlier++) {
        frame += journal_has(journal, earlier);
    }
    return frame;
}

static Status draw_frame(void *context, size_t run, Finding *finding, Parcel *pixels,
                         Report *report) {
    const Reel *reel = context;
    Sitting sitting = reel->sitting;
    const Harvest *harvest = sitting.harvest;
    const Scenario *scenario = harvest->scenario;
    const Path title = setting_text(harvest->sweep, run);
    Slide slide = slide_of(&finding->results.items[sitting.result], scenario);
    slide.width = (int)scenario->view.size[AXIS_X];
    slide.height = (int)scenario->view.size[AXIS_Y];
    slide.title = title.text;
    Image image = {0};
    TRY(slide_open(&slide, &image, report));
    sitting.figure = &slide.figure;
    TRY(slide_close(&slide, &image, take_still(&sitting, run, finding, report), report));
    pixels->bytes = (char *)image.pixels;
    if (!reel->folder) {
        return STATUS_OK;
    }
    TRY(folder_check_held(reel->folder, report));
    return png_save(folder_frame(reel->folder, frame_of(harvest->journal, run)).text, &image,
                    report);
}

static Status add_frame(void *context, size_t run, Parcel pixels, Report *report) {
    const Reel *reel = context;
    const Scenario *scenario = reel->sitting.harvest->scenario;
    const Image image = {(int)scenario->view.size[AXIS_X], (int)scenario->view.size[AXIS_Y],
                         (Color *)pixels.bytes};
    TRY(reel->video ? video_add(reel->video, &image, report) : STATUS_OK);
    reel->onlooker.tell(reel->onlooker.context,
                        (double)(run + 1) / (double)scenario->sweep.values.count);
    return STATUS_OK;
}

Status stills_film(const Harvest *harvest, const Folder *folder, Video *video, Onlooker onlooker,
                   Report *report) {
    const Scenario *scenario = harvest->scenario;
    const Output *output = &scenario->output;
    Reel reel = {{.harvest = harvest}, output->frames > 0 ? folder : NULL, video, onlooker};
    const Result *results = harvest->first.results.items;
    while (results[reel.sitting.result].monitor != sweep_filmed_monitor(scenario)) {
        reel.sitting.result++;
    }
    TRY(find_range(&reel.sitting, report));
    TRY(folder_check_held(folder, report));
    TRY(reel.folder ? folder_create(folder_file(folder, "frames").text, report) : STATUS_OK);
    TRY(video ? video_start(video, (int)scenario->view.size[AXIS_X],
                            (int)scenario->view.size[AXIS_Y], report)
              : STATUS_OK);
    return relay_run(harvest->journal, (Relay){WITH_MAPS, &reel, draw_frame, add_frame}, report);
}
