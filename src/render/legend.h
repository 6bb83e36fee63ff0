// What stands around the field: title, clock, scale bar, axes and colour bar.
#pragma once

#include "render/drawing.h"
#include "render/palette.h"

// The largest of 1, 2 and 5 times a power of ten that is at most `limit`.
double round_number_below(double limit);

// What the legend stands around: the field's area, or less where the domain is smaller.
Rect legend_area(const Drawing *drawing);

// The scenario's name, and after it a remark such as the time.
void legend_draw_title(const Drawing *drawing, Rect area, const char *remark);
void legend_draw_scale_bar(const Drawing *drawing, Rect area);
// In 3-D: where the slice lies, and which way its axes point.
void legend_draw_slice(const Drawing *drawing, Rect area);
// The same, ending at a spot.
void legend_draw_slice_at(const Drawing *drawing, Spot end);
// In perspective: where the scene is cut open.
void legend_draw_cut(const Drawing *drawing, Rect area);
void legend_draw_color_bar(const Drawing *drawing, const Palette *palette, ViewField field,
                           double range);
