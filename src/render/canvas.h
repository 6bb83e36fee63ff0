// Colours, text and boxes on a cairo context, shared by frames, plots and the window's panels.
#pragma once

#include <cairo.h>
#include <stdbool.h>
#include <stdint.h>

#include "render/image.h"

typedef uint32_t Color; // 0xRRGGBB

enum { SERIES_COLORS = 6 };

typedef struct {
    Color paper, panel; // the background, and a box that lies on it
    Color ink, faint;   // text, and text that matters less
    Color rule;         // grid lines and frames
    Color source, monitor, alarm;
    Color series[SERIES_COLORS]; // curves
} Theme;

extern const Theme dark_theme, light_theme;

// Where a text's anchor lies along its width. In height, it lies in the middle of the digits.
typedef enum { ALIGN_LEFT, ALIGN_CENTER, ALIGN_RIGHT } Align;

typedef struct {
    double size;
    Color color;
    Align align;
    bool bold;
} TextStyle;

// A context that draws into the image. It is never NULL: canvas_close tells of any failure.
cairo_t *canvas_open(Image *image);
Status canvas_close(cairo_t *canvas, Report *report);

void canvas_color(cairo_t *canvas, Color color, double opacity);
// Fills a box with round corners.
void canvas_box(cairo_t *canvas, Rect box, double radius, Color color, double opacity);

// One line of UTF-8. Text that cairo refuses is left out, and the context stays good.
void canvas_text(cairo_t *canvas, double x, double y, TextStyle style, const char *text);
double canvas_text_width(cairo_t *canvas, TextStyle style, const char *text);
// Text on a translucent box, legible over any field. Returns the text's width.
double canvas_label(cairo_t *canvas, double x, double y, TextStyle style, Color background,
                    const char *text);
