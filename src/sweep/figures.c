#include "sweep/figures.h"

#include <string.h>

#include "core/constants.h"
#include "export/png.h"
#include "plot/kinds.h"
#include "plot/plot.h"

static bool sweeps_angle(const Easel *easel) {
    return strcmp(easel->harvest->sweep->unit, "rad") == 0;
}

ChartAxis easel_parameter_axis(const Easel *easel) {
    const Sweep *sweep = easel->harvest->sweep;
    return (ChartAxis){sweep->parameter, sweeps_angle(easel) ? "°" : sweep->unit, NULL};
}

double easel_parameter(const Easel *easel, size_t run) {
    return easel->harvest->sweep->values.values[run] * (sweeps_angle(easel) ? 180 / PI : 1);
}

size_t easel_columns(const Easel *easel, size_t columns[MOST_CURVES]) {
    static const char *const names[RESULT_RESONANCE + 1][MOST_CURVES] = {
        [RESULT_FLUX] = {"power"},
        [RESULT_TRANSMISSION] = {"t", "r", "a"},
        [RESULT_SCATTERING] = {"scattering", "absorption", "extinction"},
        [RESULT_FARFIELD] = {"value_db"},
        [RESULT_PORT] = {"s_db"}};
    const Result *result = easel->first;
    if (result->kind == RESULT_PROBE_SPECTRUM) { // it follows the probe, with two columns for one
        columns[0] = 2 * harvest_trace_column(easel->harvest, result - 1) + easel->shows_phase;
        return 1;
    }
    if (easel->shows_phase) {
        columns[0] = (size_t)(result_column(result, "s_phase_deg") - result->columns);
        return 1;
    }
    size_t count = 0;
    for (; names[result->kind][count]; count++) {
        columns[count] =
            (size_t)(result_column(result, names[result->kind][count]) - result->columns);
    }
    return count;
}

size_t easel_spectral_column(const Easel *easel) {
    double highest = easel->harvest->extents[easel->result].first_column.high;
    Column columns[PLACE_FIRST_VALUE] = {[PLACE_FREQUENCY].values = &highest};
    return (size_t)(spectral_column(&(Result){.columns = columns}) - columns);
}

static Status draw_spectra(const Easel *easel, Report *report) {
    return easel->harvest->extents[easel->result].most_rows <= MOST_CURVES
               ? draw_curves(easel, report)
               : draw_spectral_map(easel, report);
}

static Status draw_with_phase(const Easel *easel, Report *report) {
    Figure whole = *easel->figure;
    whole.font *= 0.8;
    const Figure upper = figure_part(&whole, (Rect){0, 0, 1, 0.5});
    const Figure lower = figure_part(&whole, (Rect){0, 0.5, 1, 0.5});
    Easel part = *easel;
    part.figure = &upper;
    TRY(draw_spectra(&part, report));
    part.figure = &lower;
    part.shows_phase = true;
    return draw_spectra(&part, report);
}

static Status draw(const Easel *easel, Report *report) {
    switch (easel->first->kind) {
    case RESULT_PROBE:
        return draw_radargram(easel, report);
    case RESULT_FIELD:
        return draw_stills(easel, report);
    case RESULT_FARFIELD:
        return draw_pattern_map(easel, report);
    case RESULT_RESONANCE:
        return draw_resonances(easel, report);
    case RESULT_PROBE_SPECTRUM:
    case RESULT_PORT:
        return draw_with_phase(easel, report);
    default:
        return draw_spectra(easel, report);
    }
}

Status figure_save(const char *path, const Harvest *harvest, size_t result, Report *report) {
    const Result *first = &harvest->first.results.items[result];
    Slide slide = slide_of(first, harvest->scenario);
    slide.title =
        first->kind == RESULT_PROBE && !harvest_is_optical(harvest) ? "Radargram" : slide.title;
    Image image = {0};
    TRY(slide_open(&slide, &image, report));
    Pool pool = {0};
    const Status drawn =
        draw(&(Easel){&slide.figure, harvest, result, first, .pool = &pool}, report);
    pool_free(&pool);
    TRY(slide_close(&slide, &image, drawn, report));
    const Status saved = png_save(path, &image, report);
    image_free(&image);
    return saved;
}
