#include "export/film.h"

#include <zlib.h>

#include "render/camera.h"
#include "scenario/limits.h"

static size_t pixel_count(const Film *film) {
    return negative_pixels(&film->scenario->view);
}

bool film_is_asked_for(const Output *output) {
    return output->frames > 0 || output->frame_every_steps > 0 || output->frame_every_time > 0 ||
           output->video;
}

// A pixel is there as a negative and as a float, once more for a loop and for a slice between two
// layers, and as the blocks that it is sampled from: up to 1.5², and twice that in a turned
// picture.
double film_memory(const Scenario *scenario) {
    const View *view = &scenario->view;
    const bool is_volume = domain_axes(&scenario->domain) == AXES_3D;
    const double blocks = view->rotate != 0 || view->spin != 0 ? 4.5 : 2.25;
    const double floats = 1 + scenario->output.loop + is_volume + blocks;
    return (double)negative_bytes(view) + floats * (double)(negative_pixels(view) * sizeof(float)) +
           darkroom_memory(view);
}

static int64_t recipe_of(const Film *film) {
    const View *view = &film->scenario->view;
    const double settings[] = {view->field,
                               (double)view->size[AXIS_X],
                               (double)view->size[AXIS_Y],
                               (double)view->coarsen,
                               view->reduce,
                               view->rotate,
                               view->spin,
                               film->spools,
                               film->is_live ? view->range : 0};
    const double slice[] = {view->slice_normal, view->slice_position};
    const uLong sum = crc32_z(0, (const Bytef *)settings, sizeof settings);
    return (int64_t)crc32_z(sum, (const Bytef *)slice,
                            lattice_is_3d(&film->grid->lattice) ? sizeof slice : 0);
}

static Status check_loop(const Scenario *scenario, Report *report) {
    const Output *output = &scenario->output;
    const Origin origin = section_origin(&output->section, "loop");
    if (output->frame_every_steps > 0 || output->frame_every_time > 0) {
        return report_error(report, origin,
                            "loop spaces its frames by itself; replace frame_every by frames");
    }
    for (size_t k = 0; k < scenario->source_count; k++) {
        const Source *source = &scenario->sources[k];
        if (source->waveform.kind != WAVEFORM_CONTINUOUS ||
            fabs(source->waveform.frequency / scenario->sources[0].waveform.frequency - 1) > 1e-6) {
            return report_error(report, origin,
                                "loop needs continuous sources of one frequency, and source '%s' "
                                "does not fit; change its waveform, or set loop = off",
                                source->section.name);
        }
    }
    return STATUS_OK;
}

// Of frame_every, in steps; 0 if it is not given.
static int64_t frame_interval(const Output *output, const Grid *grid) {
    if (output->frame_every_time > 0) {
        return llround(fmin(fmax(output->frame_every_time / grid->dt, 1), 1e15));
    }
    return output->frame_every_steps;
}

static Status check_interval(const Output *output, int64_t interval, int64_t length,
                             Report *report) {
    const Origin origin = section_origin(&output->section, "frame_every");
    if (length / interval > LIMIT_FRAMES) {
        return report_error(report, origin, "frame_every gives more than %d frames; make it longer",
                            LIMIT_FRAMES);
    }
    if (length > 0 && interval > length) {
        report_warning(report, origin,
                       "frame_every is longer than the run, so there are no frames; shorten it");
    }
    return STATUS_OK;
}

Status film_plan(Film *film, const Scenario *scenario, const Simulation *simulation,
                 Report *report) {
    const Output *output = &scenario->output;
    *film = (Film){.scenario = scenario, .grid = simulation_grid(simulation)};
    const int64_t length = simulation_status(simulation).planned_steps;
    const int64_t interval = frame_interval(output, film->grid);
    film->saves_pngs = output->frames > 0 || interval > 0;
    film->is_live = film->saves_pngs && scenario->view.range > 0;
    if (!film_is_asked_for(output)) {
        return STATUS_OK;
    }
    if (output->video) {
        TRY(video_check_name(output->video, report));
    }
    film->spools = output->video || !film->is_live;
    const int64_t count = output->frames > 0 ? output->frames : FILM_DEFAULT_FRAMES;
    if (output->loop) {
        film->loop_frames = count;
        return check_loop(scenario, report);
    }
    film->series = interval > 0 ? (Series){.count = 1, .steps = interval}
                                : (Series){.count = count, .steps = length};
    film->series.recipe = recipe_of(film);
    return interval > 0 ? check_interval(output, interval, length, report) : STATUS_OK;
}

double film_spool_bytes(const Film *film, int64_t length) {
    const Series *series = &film->series;
    const int64_t rounds = series->steps > 0 ? length / series->steps : 1;
    const int64_t frames = film->loop_frames + series->count * rounds;
    return film->spools ? (double)frames * (double)negative_bytes(&film->scenario->view) : 0;
}

Status film_open(Film *film, const Folder *folder, int threads, double spare_bytes,
                 Report *report) {
    film->folder = folder;
    film->threads = darkroom_threads(&film->scenario->view, threads, spare_bytes);
    film->series.spool.folder = folder->path.text;
    const char *video = film->scenario->output.video;
    if (!film_is_asked_for(&film->scenario->output)) {
        return STATUS_OK;
    }
    TRY(video ? video_reserve(video, film->scenario->output.fps, &film->video, report) : STATUS_OK);
    film->values = calloc(pixel_count(film), sizeof *film->values);
    film->negative = calloc(1, negative_bytes(&film->scenario->view));
    return film->values && film->negative ? STATUS_OK : report_out_of_memory(report);
}

void film_free(Film *film) {
    darkroom_close(film->darkroom);
    video_close(film->video, STATUS_FAILED, NULL);
    spool_empty(&film->series.spool);
    free(film->values);
    free(film->negative);
    *film = (Film){0};
}

static DarkroomOptions darkroom_options(const Film *film, const Folder *pngs, double range) {
    return (DarkroomOptions){.scenario = film->scenario,
                             .grid = film->grid,
                             .folder = pngs,
                             .range = range,
                             .threads = film->threads};
}

Status film_wait(Film *film, Report *report) {
    return film->darkroom ? darkroom_wait(film->darkroom, report) : STATUS_OK;
}

static Status close_darkroom(Film *film, Report *report) {
    const Status status = film_wait(film, report);
    darkroom_close(film->darkroom);
    film->darkroom = NULL;
    return status;
}

static Status expose(const Film *film, Simulation *simulation, float *values, Report *report) {
    const View *view = &film->scenario->view;
    const Camera camera = camera_of_frame(view, film->grid, film->series.taken);
    return camera_capture(&camera, view, simulation, values, report);
}

static Status save(Film *film, double time, Report *report) {
    const View *view = &film->scenario->view;
    const int64_t frame = film->series.taken++;
    negative_fill(film->negative, film->scenario, film->values, time);
    if (film->spools) {
        TRY(spool_append(&film->series.spool, film->negative, negative_bytes(view), report));
    }
    if (!film->is_live) {
        return STATUS_OK;
    }
    if (!film->darkroom) {
        folder_remove_frames(film->folder, frame); // of a killed run, or from before a restart
        const DarkroomOptions options = darkroom_options(film, film->folder, view->range);
        TRY(darkroom_open(&options, &film->darkroom, report));
    }
    return darkroom_add(film->darkroom, frame, &film->negative, report);
}

Status film_capture(Film *film, Simulation *simulation, Report *report) {
    const int64_t step = simulation_status(simulation).step;
    while (series_next_step(&film->series) <= step) {
        TRY(expose(film, simulation, film->values, report));
        TRY(save(film, (double)step * film->grid->dt, report));
    }
    return STATUS_OK;
}

// Leaves in film->values the picture at `share` of the way from this step to the next.
static Status expose_between_steps(Film *film, Simulation *simulation, float share, float *later,
                                   Report *report) {
    TRY(expose(film, simulation, film->values, report));
    TRY(simulation_advance(simulation, 1, report));
    TRY(expose(film, simulation, later, report));
    for (size_t k = 0; k < pixel_count(film); k++) {
        film->values[k] += share * (later[k] - film->values[k]);
    }
    return STATUS_OK;
}

// The clip shows about one period a second. A period is no whole number of steps, so each frame is
// interpolated to its exact phase; where the fields have passed it, it comes again a period later.
Status film_capture_loop(Film *film, Simulation *simulation, Report *report) {
    const SimulationStatus now = simulation_status(simulation);
    const double dt = film->grid->dt, count = (double)film->loop_frames;
    const double period = 1 / (film->scenario->sources[0].waveform.frequency * dt); // in steps
    const double periods = fmax(1, round(count / film->scenario->output.fps));
    const double shown =
        (double)now.stop_step + (double)film->series.taken / count * periods * period;
    const double due = shown + period * fmax(0, ceil(((double)now.step - shown) / period));
    TRY(simulation_advance(simulation, index_max((int64_t)due - now.step, 0), report));

    float *later = calloc(pixel_count(film), sizeof *later);
    if (!later) {
        return report_out_of_memory(report);
    }
    const float share = (float)(due - (double)simulation_status(simulation).step);
    const Status status = expose_between_steps(film, simulation, share, later, report);
    free(later);
    return status == STATUS_OK ? save(film, shown * dt, report) : status;
}

Status film_rewind(Film *film, Report *report) {
    series_rewind(&film->series);
    return close_darkroom(film, report);
}

int64_t film_undeveloped(const Film *film) {
    return film->spools ? film->series.taken - film->developed : 0;
}

// Reads the first `bytes` of a spooled frame.
static Status unspool(Film *film, int64_t frame, size_t bytes, Report *report) {
    const size_t offset = (size_t)frame * negative_bytes(&film->scenario->view);
    return spool_read(&film->series.spool, offset, film->negative, bytes, report);
}

static Status start_developing(Film *film, Report *report) {
    const View *view = &film->scenario->view;
    const Output *output = &film->scenario->output;
    TRY(close_darkroom(film, report));
    double range = view->range;
    for (int64_t frame = 0; view->range == 0 && frame < film->series.taken; frame++) {
        TRY(unspool(film, frame, sizeof(Negative), report));
        range = fmax(range, film->negative->range);
    }
    if (output->video) {
        TRY(video_start(film->video, (int)view->size[AXIS_X], (int)view->size[AXIS_Y], report));
    }
    DarkroomOptions options =
        darkroom_options(film, film->saves_pngs && !film->is_live ? film->folder : NULL, range);
    options.video = film->video;
    return darkroom_open(&options, &film->darkroom, report);
}

static Status finish_developing(Film *film, Report *report) {
    const Status status = video_close(film->video, close_darkroom(film, report), report);
    film->video = NULL;
    spool_empty(&film->series.spool);
    return status;
}

Status film_develop(Film *film, Report *report) {
    if (film->developed == 0) {
        TRY(start_developing(film, report));
    }
    const int64_t frame = film->developed++;
    TRY(unspool(film, frame, negative_bytes(&film->scenario->view), report));
    TRY(darkroom_add(film->darkroom, frame, &film->negative, report));
    return film_undeveloped(film) == 0 ? finish_developing(film, report) : STATUS_OK;
}
