// DejaVu Sans, which is built in, so that pictures do not depend on the machine's fonts.
#pragma once

#include <cairo.h>
#include <stdbool.h>

// It lasts as long as the process, and any thread may use it.
cairo_font_face_t *font_face(bool bold);
