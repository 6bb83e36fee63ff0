// Far fields: decibels over the angle, at a few of the frequencies.
#include <stdio.h>

#include "analysis/far_rows.h"
#include "core/constants.h"
#include "plot/kinds.h"
#include "plot/ruler.h"

enum { MOST_PATTERNS = 5, SPOKE_DEGREES = 30 };
// In dB, from the rim to the centre.
static const double LEAST_DEPTH = 10, MOST_DEPTH = 40;

typedef struct {
    const Figure *figure;
    const Result *result;
    const Column *angle, *level;
    bool is_cut; // through a 3-D pattern
    size_t angle_count, pattern_count;
    size_t first_rows[MOST_PATTERNS];

    Spot center;
    double radius;
    Ruler rings;
} Polar;

static Spot spot_at(const Polar *polar, double degrees, double distance) {
    return (Spot){polar->center.x + distance * cos(degrees * PI / 180),
                  polar->center.y - distance * sin(degrees * PI / 180)};
}

static Spot place(const void *axes, double degrees, double level) {
    const Polar *polar = axes;
    const double share = fmin(fmax(ruler_share(&polar->rings, level), 0), 1);
    return spot_at(polar, degrees, share * polar->radius);
}

static bool is_reliable(const Polar *polar, size_t pattern) {
    return result_column(polar->result, "reliable")->values[polar->first_rows[pattern]] != 0;
}

static void choose_patterns(Polar *polar) {
    const double *angles = polar->angle->values;
    const size_t rows = polar->result->row_count;
    size_t count = 1;
    while (count < rows && angles[count] > angles[count - 1]) {
        count++;
    }
    const size_t frequencies = rows / count;
    const size_t most = frequencies <= MOST_PATTERNS && !figure_is_small(polar->figure)
                            ? MOST_PATTERNS
                            : 3; // of a band: its ends and its middle
    polar->angle_count = count;
    polar->pattern_count = frequencies < most ? frequencies : most;
    for (size_t k = 0; k < polar->pattern_count; k++) {
        polar->first_rows[k] = count * spread_evenly(k, polar->pattern_count, frequencies);
    }
}

static Ruler choose_rings(const Polar *polar) {
    Interval all = EMPTY_INTERVAL, reliable = EMPTY_INTERVAL;
    for (size_t k = 0; k < polar->pattern_count; k++) {
        for (size_t angle = 0; angle < polar->angle_count; angle++) {
            interval_add(is_reliable(polar, k) ? &reliable : &all,
                         polar->level->values[polar->first_rows[k] + angle]);
        }
    }
    const Interval levels = reliable.low <= reliable.high ? reliable : all;
    const double rim = 5 * ceil((levels.high + 0.2) / 5);
    const double depth =
        fmin(fmax(10 * ceil((rim - levels.low + 2) / 10), LEAST_DEPTH), MOST_DEPTH);
    const char *reference = result_column(polar->result, "value")->unit;
    char unit[32];
    snprintf(unit, sizeof unit, "dB%s%s", reference[0] != '\0' ? " re 1 " : "", reference);
    return ruler_create(polar->level->label, unit, (Interval){rim - depth, rim},
                        fmin(polar->radius / polar->figure->font / 2, 5));
}

// In 3-D, the axes that span the cut are named at 0° and 90°.
static ShortText spoke_text(const Polar *polar, int degrees) {
    ShortText text = value_text(degrees, "°", 3);
    if (polar->is_cut && (degrees == 0 || degrees == 90)) {
        const Axis axis =
            slice_axis(polar->result->monitor->cut_normal, degrees == 0 ? AXIS_X : AXIS_Y);
        snprintf(text.text, sizeof text.text, "%d°, %c", degrees, "xyz"[axis]);
    }
    return text;
}

static void draw_grid(const Polar *polar) {
    const Figure *figure = polar->figure;
    cairo_t *canvas = figure->canvas;
    const int labelled = figure_is_small(figure) ? 90 : SPOKE_DEGREES;
    for (int degrees = 0; degrees < 360; degrees += SPOKE_DEGREES) {
        const Spot end = spot_at(polar, degrees, polar->radius);
        cairo_move_to(canvas, polar->center.x, polar->center.y);
        cairo_line_to(canvas, end.x, end.y);
        figure_stroke_rule(figure, figure->theme->rule);
        const double gap = (0.8 + 0.7 * fabs(cos(degrees * PI / 180))) * figure->font;
        const Spot label = spot_at(polar, degrees, polar->radius + gap);
        if (degrees % labelled == 0) {
            canvas_text(canvas, label.x, label.y, figure_small_text(figure, ALIGN_CENTER),
                        spoke_text(polar, degrees).text);
        }
    }
    for (int ring = 0; ring < polar->rings.count; ring++) {
        const double share = ruler_share(&polar->rings, ruler_tick(&polar->rings, ring));
        cairo_arc(canvas, polar->center.x, polar->center.y, share * polar->radius, 0, 2 * PI);
        figure_stroke_rule(figure, figure->theme->rule);
    }
    cairo_arc(canvas, polar->center.x, polar->center.y, polar->radius, 0, 2 * PI);
    figure_stroke_rule(figure, figure->theme->faint);
}

// Between two spokes, and over the curves.
static void label_rings(const Polar *polar) {
    const Figure *figure = polar->figure;
    TextStyle style = figure_small_text(figure, ALIGN_CENTER);
    style.size *= 0.85;
    style.color = figure->theme->faint;
    for (int ring = 0; ring < polar->rings.count; ring++) {
        const double level = ruler_tick(&polar->rings, ring);
        const Spot spot = place(polar, figure_is_small(figure) ? 120 : 105, level);
        if (level > polar->rings.span.low) {
            canvas_label(figure->canvas, spot.x, spot.y, style, figure->theme->paper,
                         ruler_tick_text(&polar->rings, ring).text);
        }
    }
}

static void draw_pattern(const Polar *polar, size_t pattern) {
    enum { FEW_ANGLES = 16 };
    Curve curve = curve_of_column(polar->level, polar->first_rows[pattern]);
    curve.dashed = !is_reliable(polar, pattern);
    const Color color = polar->figure->theme->series[pattern];
    const Track track = {polar->figure,      place, polar, polar->angle->values,
                         polar->angle_count, 0,     true};
    curve_draw_band(&track, &curve, color);
    curve_draw_line(&track, &curve, color);
    if (polar->angle_count <= FEW_ANGLES) {
        curve_draw_dots(&track, &(Curve){.values = curve.values}, color);
    }
}

// Says where the pattern peaks, or that it is not to be trusted.
static void draw_remark(const Polar *polar, size_t pattern, double x, double y) {
    const double *levels = polar->level->values + polar->first_rows[pattern];
    size_t peak = 0;
    for (size_t k = 0; k < polar->angle_count; k++) {
        peak = levels[k] > levels[peak] ? k : peak;
    }
    char text[128];
    snprintf(text, sizeof text, "peak %s at %s",
             value_text(round(levels[peak] * 10) / 10, polar->level->unit, 4).text,
             value_text(polar->angle->values[peak], "°", 4).text);
    TextStyle style = figure_small_text(polar->figure, ALIGN_LEFT);
    style.color =
        is_reliable(polar, pattern) ? polar->figure->theme->faint : polar->figure->theme->alarm;
    canvas_text(polar->figure->canvas, x, y, style,
                is_reliable(polar, pattern) ? text : "not reliable");
}

static void draw_key(const Polar *polar) {
    const Figure *figure = polar->figure;
    const Column *spectral = spectral_column(polar->result);
    const bool is_small = figure_is_small(figure);
    const double font = figure->font, pitch = (is_small ? 1.5 : 3) * font;
    const double x = polar->center.x + polar->radius + (is_small ? 2.8 : 5) * font;
    double y = polar->center.y - (double)polar->pattern_count * pitch / 2;
    y = is_small ? polar->center.y - polar->radius : y; // clear of the label at 0°
    canvas_text(figure->canvas, x, y, figure_text(figure, ALIGN_LEFT),
                is_small ? polar->level->unit : polar->rings.title);
    y += is_small ? pitch : 2 * font;
    for (size_t k = 0; k < polar->pattern_count; k++, y += pitch) {
        const ShortText name =
            value_text(spectral->values[polar->first_rows[k]], spectral->unit, 4);
        figure_draw_caption(figure, x, y,
                            &(Caption){name.text, figure->theme->series[k],
                                       is_reliable(polar, k) ? SWATCH_LINE : SWATCH_DASHES});
        if (!is_small) {
            draw_remark(polar, k, x + 1.7 * font, y + 1.2 * font);
        }
    }
    if (curve_has_band(polar->level->error, polar->result->row_count) && !is_small) {
        const Caption band = curve_band_caption(figure);
        figure_draw_caption(figure, x, y, &band);
    }
}

void plot_far_field(const Figure *figure, const Result *result) {
    const Rect box = figure->box;
    const double font = figure->font, key_width = (figure_is_small(figure) ? 8 : 18) * font;
    Polar polar = {
        .figure = figure,
        .result = result,
        .angle = result_column(result, "angle_deg"),
        .level = far_level_column(result),
        .is_cut = result_column(result, "value_within") != NULL,
        .center = {box.x + (box.width - key_width) / 2, box.y + box.height / 2},
        .radius =
            fmax(fmin(box.height / 2 - 1.6 * font, (box.width - key_width) / 2 - 3 * font), 1),
    };
    choose_patterns(&polar);
    polar.rings = choose_rings(&polar);
    draw_grid(&polar);
    for (size_t pattern = 0; pattern < polar.pattern_count; pattern++) {
        draw_pattern(&polar, pattern);
    }
    label_rings(&polar);
    draw_key(&polar);
}
