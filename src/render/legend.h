// What stands around the field: title, clock, scale bar, axes and colour bar.
#pragma once

#include "render/drawing.h"
#include "render/palette.h"

// What the legend stands around: the field's area, or less where the domain is smaller.
Rect legend_area(const Drawing *drawing);

// The scenario's name, and after it a remark such as the time.
void legend_draw_title(const Drawing *drawing, Rect area, const char *remark);
void legend_draw_scale_bar(const Drawing *drawing, Rect area);
// In 3-D: where the slice lies, and which way its axes point.
void legend_draw_slice(const Drawing *drawing, Rect area);
// The same, ending at a spot.
void legend_draw_slice_at(const Drawing *drawing, Spot end);
void legend_draw_color_bar(const Drawing *drawing, const Palette *palette, ViewField field,
                           double range);
