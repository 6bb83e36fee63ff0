#include "plot/curve.h"

#include <math.h>

#include "core/constants.h"

bool curve_has_band(const double *errors, size_t count) {
    bool any = false;
    for (size_t k = 0; k < count && errors != NULL; k++) {
        any |= isfinite(errors[k]);
    }
    return any;
}

Caption curve_band_caption(const Figure *figure) {
    return (Caption){"extrapolated ± error", figure->theme->faint, SWATCH_AREA};
}

static void line_to(const Track *track, size_t index, double y) {
    const Spot spot = track->place(track->axes, track->x[index], y);
    cairo_line_to(track->figure->canvas, spot.x, spot.y);
}

// Goes from point `from` on to point `to`, and returns that.
static size_t extend(const Track *track, const double *values, size_t from, size_t to) {
    if (track->largest_jump > 0 && fabs(values[to] - values[from]) > track->largest_jump) {
        cairo_new_sub_path(track->figure->canvas);
    }
    line_to(track, to, values[to]);
    return to;
}

void curve_draw_line(const Track *track, const Curve *curve, Color color) {
    const double *values = curve->values;
    const size_t bunch = 1 + (size_t)((double)track->count / fmax(track->figure->box.width, 1));
    size_t last = 0;
    for (size_t first = 0; first < track->count; first += bunch) {
        size_t lowest = first, highest = first;
        for (size_t k = first; k < first + bunch && k < track->count; k++) {
            lowest = values[k] < values[lowest] ? k : lowest;
            highest = values[k] > values[highest] ? k : highest;
        }
        last = extend(track, values, last, lowest < highest ? lowest : highest);
        last = extend(track, values, last, lowest < highest ? highest : lowest);
    }
    if (track->is_closed) {
        cairo_close_path(track->figure->canvas);
    }
    figure_set_pen(track->figure, color, curve->dashed);
    cairo_stroke(track->figure->canvas);
}

// One quadrilateral a stretch, filled together so that no seams show.
void curve_draw_band(const Track *track, const Curve *curve, Color color) {
    if (curve->error == NULL) {
        return;
    }
    const double *middle = curve->extrapolated, *error = curve->error;
    const size_t stride = 1 + (size_t)((double)track->count / fmax(track->figure->box.width, 1));
    for (size_t from = 0; from + (track->is_closed ? 0 : stride) < track->count; from += stride) {
        const size_t to = from + stride < track->count ? from + stride : 0;
        if (isfinite(error[from] + error[to]) &&
            (track->largest_jump == 0 || fabs(middle[to] - middle[from]) <= track->largest_jump)) {
            line_to(track, from, middle[from] - error[from]);
            line_to(track, from, middle[from] + error[from]);
            line_to(track, to, middle[to] + error[to]);
            line_to(track, to, middle[to] - error[to]);
            cairo_new_sub_path(track->figure->canvas);
        }
    }
    canvas_color(track->figure->canvas, color, 0.25);
    cairo_fill(track->figure->canvas);
}

void curve_draw_dots(const Track *track, const Curve *curve, Color color) {
    cairo_t *canvas = track->figure->canvas;
    const double radius = 0.25 * track->figure->font;
    for (size_t k = 0; k < track->count; k++) {
        if (curve->error != NULL && isfinite(curve->error[k])) {
            const double middle = curve->extrapolated[k];
            const Spot top = track->place(track->axes, track->x[k], middle + curve->error[k]);
            const Spot foot = track->place(track->axes, track->x[k], middle - curve->error[k]);
            canvas_box(canvas, (Rect){top.x - radius, top.y, 2 * radius, foot.y - top.y}, 0, color,
                       0.3);
        }
        const Spot spot = track->place(track->axes, track->x[k], curve->values[k]);
        cairo_arc(canvas, spot.x, spot.y, radius, 0, 2 * PI);
        canvas_color(canvas, color, 1);
        cairo_fill(canvas);
    }
}
