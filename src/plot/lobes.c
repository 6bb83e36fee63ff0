// A far field over the whole sphere, as a shaded surface whose radius and colour are its decibels.
// Its facets are painted from the back to the front.
#include <stdio.h>

#include "analysis/far_rows.h"
#include "core/constants.h"
#include "monitors/far_stack.h"
#include "plot/colors.h"
#include "plot/kinds.h"

// In dB, from the peak to the centre.
static const double DEPTH = 30;
// In radians: the eye's place from +x towards +y, and above the x-y plane.
static const double AZIMUTH = 0.62, ELEVATION = 0.42;
// In units of the peak's radius.
static const double AXIS_LENGTH = 1.25;
// In a full circle. The facets of a coarser pattern are divided, and those of a finer one joined.
enum { FACET_STEPS = 240, SMALL_FACET_STEPS = 72, LINE_PIECES = 120, CORNERS = 4 };

// As the eye sees it.
typedef struct {
    double right, up, near;
} Place;

// A facet, or a piece of a line from its first corner to its second.
typedef struct {
    Place corners[CORNERS];
    double near;
    Color color;
    bool is_line;
} Piece;

typedef struct {
    const Figure *figure;
    const double *levels; // of the frequency that is shown
    size_t angles, peak;
    Palette palette;
    Spot center;
    double radius;
    LIST(Piece) pieces;
} Lobes;

static Place seen(double x, double y, double z) {
    const double towards = x * cos(AZIMUTH) + y * sin(AZIMUTH);
    return (Place){y * cos(AZIMUTH) - x * sin(AZIMUTH),
                   z * cos(ELEVATION) - towards * sin(ELEVATION),
                   z * sin(ELEVATION) + towards * cos(ELEVATION)};
}

static Place seen_at(double theta, double phi, double radius) {
    return seen(radius * sin(theta) * cos(phi), radius * sin(theta) * sin(phi),
                radius * cos(theta));
}

static Spot spot_of(const Lobes *lobes, Place place) {
    return (Spot){lobes->center.x + lobes->radius * place.right,
                  lobes->center.y - lobes->radius * place.up};
}

static double radius_of_row(const Lobes *lobes, size_t ring, size_t step) {
    const size_t last = lobes->angles / 2;
    const size_t row = (ring < last ? ring : last) * lobes->angles + step % lobes->angles;
    return fmax(1 + (lobes->levels[row] - lobes->levels[lobes->peak]) / DEPTH, 0);
}

// Bilinear, from 0 at the centre to 1 at the peak.
static double radius_at(const Lobes *lobes, double theta, double phi) {
    const double down = theta / (2 * PI) * (double)lobes->angles;
    const double around = phi / (2 * PI) * (double)lobes->angles;
    const size_t ring = (size_t)down, step = (size_t)around;
    double sum = 0;
    for (size_t n = 0; n < CORNERS; n++) {
        const double a = down - (double)ring, b = around - (double)step;
        sum += (n / 2 ? a : 1 - a) * (n % 2 ? b : 1 - b) *
               radius_of_row(lobes, ring + n / 2, step + n % 2);
    }
    return sum;
}

// Lambert's law for a lamp above the eye's left, with a faint highlight.
static Color shaded(Color color, const Place corners[CORNERS]) {
    const Place a = {corners[2].right - corners[0].right, corners[2].up - corners[0].up,
                     corners[2].near - corners[0].near};
    const Place b = {corners[3].right - corners[1].right, corners[3].up - corners[1].up,
                     corners[3].near - corners[1].near};
    const Place normal = {a.up * b.near - a.near * b.up, a.near * b.right - a.right * b.near,
                          a.right * b.up - a.up * b.right};
    const double size = copysign(hypot(hypot(normal.right, normal.up), normal.near), normal.near);
    const double facing =
        size != 0 ? fmax((-0.35 * normal.right + 0.5 * normal.up + 0.79 * normal.near) / size, 0)
                  : 0;
    const double light = 0.5 + 0.5 * facing, gloss = 0.22 * pow(facing, 40);
    Color result = 0;
    for (unsigned shift = 0; shift < 24; shift += 8) {
        const double channel = (color >> shift & 0xFF) * light;
        result |= (Color)lround(channel + gloss * (255 - channel)) << shift;
    }
    return result;
}

static bool add_facet(Lobes *lobes, int ring, int step, int steps) {
    Piece facet = {0};
    double mean = 0;
    for (int n = 0; n < CORNERS; n++) {
        const double theta = 2 * PI * (ring + (n == 1 || n == 2)) / steps;
        const double phi = 2 * PI * (step + (n >= 2)) / steps;
        const double radius = radius_at(lobes, theta, phi);
        facet.corners[n] = seen_at(theta, phi, radius);
        facet.near += facet.corners[n].near / CORNERS;
        mean += radius / CORNERS;
    }
    facet.color =
        shaded(lobes->palette.colors[lround(fmin(mean, 1) * (PALETTE_LEVELS - 1))], facet.corners);
    return mean == 0 || LIST_PUSH(&lobes->pieces, facet);
}

static bool add_line(Lobes *lobes, Place from, Place to, Color color) {
    return LIST_PUSH(&lobes->pieces, (Piece){{from, to}, (from.near + to.near) / 2, color, true});
}

static Place on_axis(Axis axis, double distance) {
    return seen(distance * (axis == AXIS_X), distance * (axis == AXIS_Y),
                distance * (axis == AXIS_Z));
}

// The axes, and the horizon at the peak's radius.
static bool add_lines(Lobes *lobes) {
    const Theme *theme = lobes->figure->theme;
    bool added = true;
    for (int n = 0; n < LINE_PIECES && added; n++) {
        const double from = (double)n / LINE_PIECES, to = (double)(n + 1) / LINE_PIECES;
        added = add_line(lobes, seen_at(PI / 2, 2 * PI * from, 1), seen_at(PI / 2, 2 * PI * to, 1),
                         theme->rule);
        for (Axis axis = AXIS_X; axis < AXES_3D && added; axis++) {
            added = add_line(lobes, on_axis(axis, AXIS_LENGTH * from),
                             on_axis(axis, AXIS_LENGTH * to), theme->ink) &&
                    add_line(lobes, on_axis(axis, -from), on_axis(axis, -to), theme->rule);
        }
    }
    return added;
}

static int compare_pieces(const void *first, const void *second) {
    const double a = ((const Piece *)first)->near, b = ((const Piece *)second)->near;
    return (a > b) - (a < b);
}

// A facet's outline closes the seams that antialiasing would leave.
static void draw_piece(const Lobes *lobes, const Piece *piece) {
    cairo_t *canvas = lobes->figure->canvas;
    for (int n = 0; n < (piece->is_line ? 2 : CORNERS); n++) {
        const Spot spot = spot_of(lobes, piece->corners[n]);
        cairo_line_to(canvas, spot.x, spot.y);
    }
    canvas_color(canvas, piece->color, 1);
    if (!piece->is_line) {
        cairo_close_path(canvas);
        cairo_fill_preserve(canvas);
    }
    cairo_set_line_width(canvas, piece->is_line ? fmax(lobes->figure->font / 14, 1) : 1);
    cairo_stroke(canvas);
}

static bool draw_surface(Lobes *lobes) {
    const Figure *figure = lobes->figure;
    const int steps = figure_is_small(figure) ? SMALL_FACET_STEPS : FACET_STEPS;
    bool added = add_lines(lobes);
    for (int n = 0; n < steps * steps / 2 && added; n++) {
        added = add_facet(lobes, n / steps, n % steps, steps);
    }
    if (!added) {
        return false;
    }
    qsort(lobes->pieces.items, lobes->pieces.count, sizeof(Piece), compare_pieces);
    cairo_set_line_join(figure->canvas, CAIRO_LINE_JOIN_BEVEL);
    cairo_set_line_cap(figure->canvas, CAIRO_LINE_CAP_SQUARE);
    for (size_t n = 0; n < lobes->pieces.count; n++) {
        draw_piece(lobes, &lobes->pieces.items[n]);
    }
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        const Spot end = spot_of(lobes, on_axis(axis, AXIS_LENGTH + 0.09));
        canvas_label(figure->canvas, end.x, end.y, figure_text(figure, ALIGN_CENTER),
                     figure->theme->paper, (const char[]){"xyz"[axis], '\0'});
    }
    return true;
}

static void draw_remarks(const Figure *figure, const Result *result, size_t peak, Spot place) {
    const Column *spectral = spectral_column(result), *level = far_level_column(result);
    const Column *efficiency = result_column(result, "efficiency");
    const bool is_reliable = result_column(result, "reliable")->values[peak] != 0;
    char lines[4][96] = {""};
    snprintf(lines[0], sizeof lines[0], "at %s%s",
             value_text(spectral->values[peak], spectral->unit, 4).text,
             is_reliable ? "" : ", not reliable");
    snprintf(lines[1], sizeof lines[1], "peak %s",
             value_text(round(level->values[peak] * 10) / 10, "dB", 4).text);
    snprintf(lines[2], sizeof lines[2], "θ = %.4g°, φ = %.4g°",
             result_column(result, "theta_deg")->values[peak],
             result_column(result, "phi_deg")->values[peak]);
    if (efficiency) {
        snprintf(lines[3], sizeof lines[3], "efficiency %.0f%%", 100 * efficiency->values[peak]);
    }
    TextStyle style = figure_small_text(figure, ALIGN_LEFT);
    style.color = is_reliable ? figure->theme->ink : figure->theme->alarm;
    for (size_t n = 0; n < COUNT_OF(lines); n++) {
        canvas_text(figure->canvas, place.x, place.y + 1.4 * (double)n * figure->font, style,
                    lines[n]);
    }
}

static void draw_key(const Lobes *lobes, const Result *result, size_t first_row) {
    const Figure *figure = lobes->figure;
    const double top = lobes->levels[lobes->peak], font = figure->font;
    const Axes axes = {figure,
                       .area = {lobes->center.x, round(lobes->center.y - 0.6 * lobes->radius),
                                1.4 * lobes->radius, round(1.6 * lobes->radius)}};
    const char *reference = result_column(result, "value")->unit;
    char unit[32];
    snprintf(unit, sizeof unit, "dB%s%s", reference[0] != '\0' ? " re 1 " : "", reference);
    const Ruler bar = ruler_create(far_level_column(result)->label, unit,
                                   (Interval){top - DEPTH, top}, axes.area.height / font / 2.5);
    draw_color_bar(&axes, &lobes->palette, &bar, -INFINITY);
    if (!figure_is_small(figure)) {
        const double x = axes.area.x + axes.area.width + 0.8 * font, y = axes.area.y - 7.2 * font;
        canvas_text(figure->canvas, x, y, figure_text(figure, ALIGN_LEFT), bar.title);
        draw_remarks(figure, result, first_row + lobes->peak, (Spot){x, y + 1.5 * font});
        return;
    }
    const Column *spectral = spectral_column(result);
    char heading[256];
    snprintf(heading, sizeof heading, "%s at %s, peak %s", bar.title,
             value_text(spectral->values[first_row], spectral->unit, 4).text,
             value_text(round(top * 10) / 10, "", 4).text);
    canvas_label(figure->canvas, figure->box.x + 0.9 * font, figure->box.y + 0.8 * font,
                 figure_small_text(figure, ALIGN_LEFT), figure->theme->panel, heading);
}

bool plot_lobes(const Figure *figure, const Result *result) {
    const Rect box = figure->box;
    const double key_width = (figure_is_small(figure) ? 4 : 18) * figure->font;
    const size_t rows = far_direction_count(result->monitor);
    const size_t first_row = result->row_count / rows / 2 * rows;
    const double heading = figure_is_small(figure) ? 1.6 * figure->font : 0,
                 height = box.height - heading;
    Lobes lobes = {figure, far_level_column(result)->values + first_row,
                   (size_t)result->monitor->angles,
                   .center = {box.x + (box.width - key_width) / 2, box.y + heading + 0.55 * height},
                   .radius = fmax(fmin(height / 2.4, (box.width - key_width) / 2.8), 1)};
    lobes.peak = far_peak_row(&(Result){.row_count = rows}, lobes.levels);
    palette_build(&(View){.field = VIEW_INTENSITY, .colormap = COLORMAP_VIRIDIS}, &lobes.palette);
    const bool drawn = draw_surface(&lobes);
    draw_key(&lobes, result, first_row);
    LIST_FREE(&lobes.pieces);
    return drawn;
}
