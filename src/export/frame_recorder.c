#include "export/frame_recorder.h"

#include <zlib.h>

#include "render/camera.h"
#include "scenario/limits.h"

static size_t pixel_count(const FrameRecorder *recorder) {
    return raw_frame_pixels(&recorder->scenario->view);
}

bool output_has_frames(const Output *output) {
    return output->frames > 0 || output->frame_every_steps > 0 || output->frame_every_time > 0 ||
           output->video;
}

static bool in_perspective(const Scenario *scenario) {
    return scenario->view.projection == PROJECTION_PERSPECTIVE;
}

double recorder_device_memory(const Scenario *scenario) {
    const double pictures = 2 * (double)raw_frame_bytes(&scenario->view);
    return in_perspective(scenario) ? scenery_memory() + pictures : 0;
}

// Each pixel is held in the raw frame and as a float, with one more float for a loop and one for a
// slice between two layers. It is sampled from up to 1.5² blocks, or twice that in a turned
// picture.
double recorder_memory(const Scenario *scenario) {
    const View *view = &scenario->view;
    const bool is_3d = domain_axes(&scenario->domain) == AXES_3D;
    const double blocks = view->rotate != 0 || view->spin != 0 ? 4.5 : 2.25;
    const double floats = 1 + scenario->output.loop + is_3d + blocks;
    return (double)raw_frame_bytes(view) +
           floats * (double)(raw_frame_pixels(view) * sizeof(float)) + encoder_memory(view) +
           recorder_device_memory(scenario);
}

// A frame in perspective is kept in its colours, so more settings shape it.
static uLong add_projection(uLong sum, const View *view) {
    const double settings[] = {view->projection, view->azimuth, view->elevation,
                               view->zoom,       view->cutaway, view->colormap,
                               view->scale,      view->overlay, view->range};
    const size_t sizes[] = {[PROJECTION_SLICE] = 0,
                            [PROJECTION_PERSPECTIVE] = sizeof settings,
                            [PROJECTION_THREE_SLICES] = sizeof settings[0]};
    return crc32_z(sum, (const Bytef *)settings, sizes[view->projection]);
}

static int64_t settings_hash_of(const FrameRecorder *recorder) {
    const View *view = &recorder->scenario->view;
    const double settings[] = {view->field,
                               (double)view->size[AXIS_X],
                               (double)view->size[AXIS_Y],
                               (double)view->coarsen,
                               view->reduce,
                               view->rotate,
                               view->spin,
                               recorder->uses_scratch,
                               recorder->is_live ? view->range : 0};
    const double slice[] = {view->slice_normal, view->slice_position};
    const uLong sum = add_projection(crc32_z(0, (const Bytef *)settings, sizeof settings), view);
    return (int64_t)crc32_z(sum, (const Bytef *)slice,
                            grid_is_3d(recorder->grid) ? sizeof slice : 0);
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

Status recorder_plan(FrameRecorder *recorder, const Scenario *scenario,
                     const Simulation *simulation, Report *report) {
    const Output *output = &scenario->output;
    *recorder = (FrameRecorder){.scenario = scenario, .grid = simulation_grid(simulation)};
    const int64_t length = simulation_status(simulation).planned_steps;
    const int64_t interval = frame_interval(output, recorder->grid);
    recorder->saves_pngs = output->frames > 0 || interval > 0;
    recorder->is_live = recorder->saves_pngs && scenario->view.range > 0;
    if (!output_has_frames(output)) {
        return STATUS_OK;
    }
    if (output->video) {
        TRY(video_check_name(output->video, report));
    }
    recorder->uses_scratch = output->video || !recorder->is_live;
    const int64_t count = output->frames > 0 ? output->frames : DEFAULT_FRAMES;
    if (output->loop) {
        recorder->loop_frames = count;
        return check_loop(scenario, report);
    }
    recorder->series = interval > 0 ? (Series){.count = 1, .steps = interval}
                                    : (Series){.count = count, .steps = length};
    recorder->series.settings_hash = settings_hash_of(recorder);
    return interval > 0 ? check_interval(output, interval, length, report) : STATUS_OK;
}

double recorder_scratch_bytes(const FrameRecorder *recorder, int64_t length) {
    const Series *series = &recorder->series;
    const int64_t rounds = series->steps > 0 ? length / series->steps : 1;
    const int64_t frames = recorder->loop_frames + series->count * rounds;
    return recorder->uses_scratch
               ? (double)frames * (double)raw_frame_bytes(&recorder->scenario->view)
               : 0;
}

Status recorder_open(FrameRecorder *recorder, const Folder *folder, int threads, double spare_bytes,
                     Report *report) {
    recorder->folder = folder;
    recorder->threads = encoder_threads(&recorder->scenario->view, threads, spare_bytes);
    recorder->series.scratch.folder = folder->path.text;
    const char *video = recorder->scenario->output.video;
    if (!output_has_frames(&recorder->scenario->output)) {
        return STATUS_OK;
    }
    TRY(video ? video_reserve(video, recorder->scenario->output.fps, &recorder->video, report)
              : STATUS_OK);
    if (in_perspective(recorder->scenario)) {
        TRY(scenery_create(recorder->scenario, recorder->grid, NULL, &recorder->scenery, report));
    }
    recorder->values = calloc(pixel_count(recorder), sizeof *recorder->values);
    recorder->raw = calloc(1, raw_frame_bytes(&recorder->scenario->view));
    return recorder->values && recorder->raw ? STATUS_OK : report_out_of_memory(report);
}

void recorder_free(FrameRecorder *recorder) {
    encoder_close(recorder->encoder);
    video_close(recorder->video, STATUS_FAILED, NULL);
    scratch_empty(&recorder->series.scratch);
    scenery_free(recorder->scenery);
    free(recorder->values);
    free(recorder->raw);
    *recorder = (FrameRecorder){0};
}

static EncoderOptions encoder_options(const FrameRecorder *recorder, const Folder *pngs,
                                      double range) {
    return (EncoderOptions){.scenario = recorder->scenario,
                            .grid = recorder->grid,
                            .folder = pngs,
                            .range = range,
                            .threads = recorder->threads};
}

Status recorder_wait(FrameRecorder *recorder, Report *report) {
    return recorder->encoder ? encoder_wait(recorder->encoder, report) : STATUS_OK;
}

static Status close_encoder(FrameRecorder *recorder, Report *report) {
    const Status status = recorder_wait(recorder, report);
    encoder_close(recorder->encoder);
    recorder->encoder = NULL;
    return status;
}

// Reads the first `bytes` of a frame from the scratch file.
static Status read_back(FrameRecorder *recorder, int64_t frame, size_t bytes, Report *report) {
    const size_t offset = (size_t)frame * raw_frame_bytes(&recorder->scenario->view);
    return scratch_read(&recorder->series.scratch, offset, recorder->raw, bytes, report);
}

// A resumed run goes on with the range of its last frame.
static Status recall_range(FrameRecorder *recorder, Report *report) {
    if (recorder->range == 0 && recorder->series.taken > 0 && recorder->uses_scratch) {
        TRY(read_back(recorder, recorder->series.taken - 1, sizeof(RawFrame), report));
        recorder->range = recorder->raw->range;
    }
    return STATUS_OK;
}

// `pixels` gets floats, or in perspective colours.
static Status render(FrameRecorder *recorder, Simulation *simulation, void *pixels,
                     Report *report) {
    const View *view = &recorder->scenario->view;
    const Camera camera = camera_of_frame(view, recorder->grid, recorder->series.taken);
    if (!recorder->scenery) {
        return camera_capture(&camera, view, simulation, pixels, report);
    }
    TRY(recall_range(recorder, report));
    View held = *view;
    held.range = recorder->loop_frames > 0 ? recorder->range : view->range;
    return scenery_capture(recorder->scenery, &camera, &held, simulation, &recorder->range,
                           &(Image){camera.width, camera.height, pixels}, report);
}

static void fill_raw(FrameRecorder *recorder, double time) {
    if (recorder->scenery) {
        recorder->raw->time = time;
        recorder->raw->range = recorder->range;
        memcpy(recorder->raw->values, recorder->values, pixel_count(recorder) * sizeof(uint32_t));
    } else {
        raw_frame_fill(recorder->raw, recorder->scenario, recorder->values, time);
    }
}

static Status save(FrameRecorder *recorder, double time, Report *report) {
    const View *view = &recorder->scenario->view;
    const int64_t frame = recorder->series.taken++;
    fill_raw(recorder, time);
    if (recorder->uses_scratch) {
        const size_t bytes = raw_frame_bytes(view);
        TRY(scratch_write(&recorder->series.scratch, (size_t)frame * bytes, recorder->raw, bytes,
                          report));
    }
    if (!recorder->is_live) {
        return STATUS_OK;
    }
    if (!recorder->encoder) {
        folder_remove_frames(recorder->folder, frame); // of a killed run, or from before a restart
        const EncoderOptions options = encoder_options(recorder, recorder->folder, view->range);
        TRY(encoder_open(&options, &recorder->encoder, report));
    }
    return encoder_add(recorder->encoder, frame, &recorder->raw, report);
}

Status recorder_capture(FrameRecorder *recorder, Simulation *simulation, Report *report) {
    const int64_t step = simulation_status(simulation).step;
    while (series_next_step(&recorder->series) <= step) {
        TRY(render(recorder, simulation, recorder->values, report));
        TRY(save(recorder, (double)step * recorder->grid->dt, report));
    }
    return STATUS_OK;
}

// Leaves in recorder->values the picture at `share` of the way from this step to the next.
static Status render_between_steps(FrameRecorder *recorder, Simulation *simulation, float share,
                                   float *later, Report *report) {
    TRY(render(recorder, simulation, recorder->values, report));
    TRY(simulation_advance(simulation, 1, report));
    TRY(render(recorder, simulation, later, report));
    if (recorder->scenery) {
        uint8_t *channels = (uint8_t *)recorder->values;
        const uint8_t *others = (const uint8_t *)later;
        for (size_t k = 0; k < pixel_count(recorder) * sizeof(uint32_t); k++) {
            channels[k] =
                (uint8_t)lrintf((float)channels[k] + share * (float)(others[k] - channels[k]));
        }
        return STATUS_OK;
    }
    for (size_t k = 0; k < pixel_count(recorder); k++) {
        recorder->values[k] += share * (later[k] - recorder->values[k]);
    }
    return STATUS_OK;
}

// A loop in perspective has one range for all its frames, which it finds over half a period.
static Status survey_loop(FrameRecorder *recorder, Simulation *simulation, double period,
                          Report *report) {
    const View *view = &recorder->scenario->view;
    enum { PHASES = 8 };
    for (int k = 0; k < PHASES && recorder->scenery && recorder->series.taken == 0; k++) {
        TRY(scenery_reduce(recorder->scenery, view, simulation, &recorder->range, report));
        TRY(simulation_advance(simulation, (int64_t)ceil(period / 2 / PHASES), report));
    }
    return STATUS_OK;
}

// The clip shows about one period a second. A period is no whole number of steps, so each frame is
// interpolated to its exact phase; where the fields have passed it, it comes again a period later.
Status recorder_capture_loop(FrameRecorder *recorder, Simulation *simulation, Report *report) {
    const double dt = recorder->grid->dt, count = (double)recorder->loop_frames;
    const double period = 1 / (recorder->scenario->sources[0].waveform.frequency * dt); // in steps
    TRY(survey_loop(recorder, simulation, period, report));
    const SimulationStatus now = simulation_status(simulation);
    const double periods = fmax(1, round(count / recorder->scenario->output.fps));
    const double shown =
        (double)now.stop_step + (double)recorder->series.taken / count * periods * period;
    const double due = shown + period * fmax(0, ceil(((double)now.step - shown) / period));
    TRY(simulation_advance(simulation, index_max((int64_t)due - now.step, 0), report));

    float *later = calloc(pixel_count(recorder), sizeof *later);
    if (!later) {
        return report_out_of_memory(report);
    }
    const float share = (float)(due - (double)simulation_status(simulation).step);
    const Status status = render_between_steps(recorder, simulation, share, later, report);
    free(later);
    return status == STATUS_OK ? save(recorder, shown * dt, report) : status;
}

Status recorder_rewind(FrameRecorder *recorder, Report *report) {
    series_rewind(&recorder->series);
    recorder->range = 0;
    return close_encoder(recorder, report);
}

int64_t recorder_frames_left(const FrameRecorder *recorder) {
    return recorder->uses_scratch ? recorder->series.taken - recorder->encoded : 0;
}

static Status start_encoding(FrameRecorder *recorder, Report *report) {
    const View *view = &recorder->scenario->view;
    const Output *output = &recorder->scenario->output;
    TRY(close_encoder(recorder, report));
    double range = view->range;
    for (int64_t frame = 0; view->range == 0 && frame < recorder->series.taken; frame++) {
        TRY(read_back(recorder, frame, sizeof(RawFrame), report));
        range = fmax(range, recorder->raw->range);
    }
    if (output->video) {
        TRY(video_start(recorder->video, (int)view->size[AXIS_X], (int)view->size[AXIS_Y], report));
    }
    EncoderOptions options = encoder_options(
        recorder, recorder->saves_pngs && !recorder->is_live ? recorder->folder : NULL, range);
    options.video = recorder->video;
    return encoder_open(&options, &recorder->encoder, report);
}

static Status finish_encoding(FrameRecorder *recorder, Report *report) {
    const Status status = video_close(recorder->video, close_encoder(recorder, report), report);
    recorder->video = NULL;
    scratch_empty(&recorder->series.scratch);
    return status;
}

Status recorder_encode_next(FrameRecorder *recorder, Report *report) {
    if (recorder->encoded == 0) {
        TRY(start_encoding(recorder, report));
    }
    const int64_t frame = recorder->encoded++;
    TRY(read_back(recorder, frame, raw_frame_bytes(&recorder->scenario->view), report));
    TRY(encoder_add(recorder->encoder, frame, &recorder->raw, report));
    return recorder_frames_left(recorder) == 0 ? finish_encoding(recorder, report) : STATUS_OK;
}
