// How the field and the materials look in perspective.
#pragma once

#include "core/perspective.h"
#include "geometry/geometry.h"
#include "render/palette.h"

// A plain colour.
Shade shade_of(Color color, double opacity);

// Fills the tables of a RayField. `thickness` is the length of a step, in lengths over which a wave
// at full colour lets through about 1 / e of the light.
void shades_of_field(const Palette *palette, double thickness, Shade *glow, Shade *slice);

// One for each material. Metals are opaque, and the rest is like tinted glass, which is the clearer
// for a layer or a substrate. `colors` is NULL, or gives the colours of a picture with no field.
void shades_of_materials(const Geometry *geometry, const Color *colors, Shade *materials);

// ε μ at low frequencies, without the free charges.
double static_index_squared(const Material *material);
// The highest such index among the materials that waves enter.
double densest_index(const Scenario *scenario);
// Whether it is like air, as the holes in a slab are.
bool material_is_empty(const Material *material);
