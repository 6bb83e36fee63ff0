#include "viewer/sweep_page.h"

#include "plot/colors.h"
#include "render/canvas.h"
#include "render/layout.h"
#include "viewer/notice.h"

// In units.
static const double TABS_HEIGHT = 34, STATUS_HEIGHT = 32, BAR_HEIGHT = 4, FONT = 13, GAP = 14;
// That of the saved figures.
static const Theme *const THEME = &light_theme;

static double unit_of(const SweepPage *page) {
    return layout_unit(page->width, page->height);
}

static Rect figure_area(const SweepPage *page) {
    const double top = round(TABS_HEIGHT * unit_of(page));
    return (Rect){0, top, page->width, page->height - top - round(STATUS_HEIGHT * unit_of(page))};
}

FigureRequest sweep_page_request(const SweepPage *page) {
    return (FigureRequest){page->chosen, page->width, (int)figure_area(page).height};
}

static double tab_width(const SweepPage *page, cairo_t *canvas, size_t tab) {
    const TextStyle style = {FONT * unit_of(page), .bold = true};
    return canvas_text_width(canvas, style, page->picture.names.items[tab].text) +
           2 * GAP * unit_of(page);
}

// The earliest that leaves the chosen one in sight.
static size_t first_tab(const SweepPage *page, cairo_t *canvas) {
    double width = 0;
    for (size_t tab = page->chosen + 1; tab > 0 && tab <= page->picture.names.count; tab--) {
        width += tab_width(page, canvas, tab - 1);
        if (width > page->width && tab <= page->chosen) {
            return tab;
        }
    }
    return 0;
}

// False if memory ran out.
static bool draw_tabs(SweepPage *page, cairo_t *canvas) {
    const double height = figure_area(page).y;
    canvas_box(canvas, (Rect){0, 0, page->width, height}, 0, THEME->panel, 1);
    page->first_tab = first_tab(page, canvas);
    page->tab_ends.count = 0;
    double x = 0;
    for (size_t tab = page->first_tab; tab < page->picture.names.count; tab++) {
        const double width = tab_width(page, canvas, tab);
        const bool is_chosen = tab == page->chosen;
        canvas_box(canvas, (Rect){x, 0, width, height}, 0, THEME->paper, is_chosen);
        canvas_text(canvas, x + width / 2, height / 2,
                    (TextStyle){FONT * unit_of(page), is_chosen ? THEME->ink : THEME->faint,
                                ALIGN_CENTER, is_chosen},
                    page->picture.names.items[tab].text);
        x += width;
        if (!LIST_PUSH(&page->tab_ends, x)) {
            return false;
        }
    }
    return true;
}

// A picture of another size is stretched until the next one comes.
static void draw_figure(SweepPage *page, cairo_t *canvas) {
    const Rect area = figure_area(page);
    Image *image = &page->picture.image;
    canvas_box(canvas, area, 0, THEME->paper, 1);
    if (image->pixels) {
        cairo_save(canvas);
        cairo_translate(canvas, area.x, area.y);
        cairo_scale(canvas, area.width / image->width, area.height / image->height);
        paint_image(canvas, image, (Rect){0, 0, image->width, image->height});
        cairo_restore(canvas);
        return;
    }
    Notice notice;
    const bool has_failed = notice_of_report(&notice, &page->picture.report);
    canvas_text(canvas, area.width / 2, area.y + area.height / 2,
                (TextStyle){1.2 * FONT * unit_of(page), has_failed ? THEME->alarm : THEME->faint,
                            ALIGN_CENTER, false},
                has_failed ? notice.text : "The figure begins with the first run that finishes");
}

static const char *hint_of(const SweepPage *page) {
    if (page->standing.stage == SWEEP_DONE) {
        return "The sweep has ended  ·  Q closes";
    }
    if (page->standing.stage == SWEEP_SAVING) {
        return "Writing the files";
    }
    return page->stays ? "The window will stay open  ·  Q interrupts"
                       : "Space keeps the window open at the end  ·  Q interrupts";
}

static void draw_status(const SweepPage *page, cairo_t *canvas) {
    const SweepStanding *standing = &page->standing;
    const double unit = unit_of(page), bar = round(BAR_HEIGHT * unit), gap = GAP * unit;
    const double top = figure_area(page).y + figure_area(page).height;
    const double y = (top + bar + page->height) / 2;
    canvas_box(canvas, (Rect){0, top, page->width, page->height - top}, 0, THEME->panel, 1);
    canvas_box(canvas, (Rect){0, top, page->width, bar}, 0, THEME->rule, 1);
    canvas_box(canvas, (Rect){0, top, page->width * standing->permille / 1000.0, bar}, 0,
               THEME->monitor, 1);
    char failures[48] = "", text[128];
    if (standing->failed > 0) {
        snprintf(failures, sizeof failures, ", %zu failed", standing->failed);
    }
    snprintf(text, sizeof text, "%zu of %zu runs done%s  ·  %d%%", standing->finished,
             page->scenario->sweep.values.count, failures, standing->permille / 10);
    const TextStyle strong = {FONT * unit, standing->failed > 0 ? THEME->alarm : THEME->ink,
                              ALIGN_LEFT, true};
    const TextStyle faint = {FONT * unit, THEME->faint, ALIGN_RIGHT, false};
    canvas_text(canvas, gap, y, strong, text);
    if (canvas_text_width(canvas, strong, text) + canvas_text_width(canvas, faint, hint_of(page)) <
        page->width - 3 * gap) {
        canvas_text(canvas, page->width - gap, y, faint, hint_of(page));
    }
}

Status sweep_page_draw(SweepPage *page, Image *image, Report *report) {
    cairo_t *canvas = canvas_open(image);
    const bool had_memory = draw_tabs(page, canvas);
    draw_figure(page, canvas);
    draw_status(page, canvas);
    TRY(canvas_close(canvas, report));
    return had_memory ? STATUS_OK : report_out_of_memory(report);
}

void sweep_page_click(SweepPage *page, Spot spot) {
    for (size_t k = 0; k < page->tab_ends.count && spot.y < figure_area(page).y; k++) {
        if (spot.x < page->tab_ends.items[k]) {
            page->chosen = page->first_tab + k;
            return;
        }
    }
}

void sweep_page_free(SweepPage *page) {
    sweep_picture_free(&page->picture);
    LIST_FREE(&page->tab_ends);
}
