// What stands around the field: title, clock, scale bar, axes and colour bar.
#pragma once

#include "render/palette.h"
#include "render/stage.h"

// What the legend stands around: the field's area, or less where the domain is smaller.
Rect legend_area(const Stage *stage);

// The scenario's name, and after it a remark such as the time.
void legend_draw_title(const Stage *stage, const char *remark);
void legend_draw_scale_bar(const Stage *stage);
// Of a volume: where the slice lies, and which way its axes point.
void legend_draw_slice(const Stage *stage);
void legend_draw_color_bar(const Stage *stage, const Palette *palette, ViewField field,
                           double range);
