#include "render/shades.h"

#include "core/constants.h"

// The field is a faint haze, with denser shells at some levels, which outline the wave fronts.
static const struct {
    double level, width, density;
} SHELLS[] = {{0.13, 0.025, 0.3}, {0.36, 0.04, 3}, {0.72, 0.07, 7}};
static const double HAZE = 2;
// The glow takes its colours from this level on, since those near zero are like the background's.
static const double FAINTEST_COLOR = 0.33;
// On a dark background it gives off more light than it absorbs: by this share at full colour.
static const double RADIANCE = 0.7;
// The slice lets the scene show through where the field is weak.
static const double CLEAREST_SLICE = 0.6, OPAQUE_LEVEL = 0.3;

static const Color PERFECT_METAL = 0x9FA8B8, GOLD = 0xF2C566, COPPER = 0xE59A6C;
static const Color GLASSES[] = {0x86A9C9, 0x9E93C7, 0x80B39F, 0xBBA584, 0xB98FA4, 0x98A0AE};
// Opacities: of a body and of a layer, with a field and without.
static const double GLASS[2][2] = {{0.16, 0.07}, {0.85, 0.25}};
static const double METAL_CONDUCTIVITY = 1e4; // S/m

Shade shade_of(Color color, double opacity) {
    Shade shade = {.of[OPACITY] = (float)opacity};
    for (int c = 0; c < OPACITY; c++) {
        const float coded = (float)(color >> (16 - 8 * c) & 255) / 255;
        shade.of[c] = coded * coded;
    }
    return shade;
}

// A palette with zero at its foot has no negative levels.
static Shade shade_at(const Palette *palette, double level, double opacity, double radiance) {
    const double share = palette->centered ? (level + 1) / 2 : fabs(level);
    Shade shade = shade_of(palette->colors[lround(share * (PALETTE_LEVELS - 1))], opacity);
    for (int c = 0; c < OPACITY; c++) {
        shade.of[c] *= (float)(opacity * radiance);
    }
    return shade;
}

static double density_at(double size) {
    double density = HAZE * size * size;
    for (size_t k = 0; k < COUNT_OF(SHELLS); k++) {
        const double off = (size - SHELLS[k].level) / SHELLS[k].width;
        density += SHELLS[k].density * exp(-off * off / 2);
    }
    return size > 0 ? density : 0;
}

// A step has the mean density and colour of the levels that it passes.
static void fill_glow(const Palette *palette, double thickness, Shade *glow) {
    const double radiance = palette->theme == &dark_theme ? RADIANCE : 0;
    Shade sums[GLOW_LEVELS + 1] = {0};
    for (int n = 0; n < GLOW_LEVELS; n++) {
        const double level = 2.0 * n / (GLOW_LEVELS - 1) - 1, size = fabs(level);
        const double shown = copysign(FAINTEST_COLOR + (1 - FAINTEST_COLOR) * size, level);
        const Shade own =
            shade_at(palette, shown, thickness * density_at(size), 1 + radiance * size);
        for (int c = 0; c < SHADE_CHANNELS; c++) {
            sums[n + 1].of[c] = sums[n].of[c] + own.of[c];
        }
    }
    for (int high = 0; high < GLOW_LEVELS; high++) {
        for (int low = 0; low <= high; low++) {
            const float levels = (float)(high - low + 1);
            const float sum = sums[high + 1].of[OPACITY] - sums[low].of[OPACITY];
            const float weight = sum > 0 ? -expm1f(-sum / levels) / sum : 0;
            Shade *step = &glow[high * GLOW_LEVELS + low];
            for (int c = 0; c < SHADE_CHANNELS; c++) {
                step->of[c] = weight * (sums[high + 1].of[c] - sums[low].of[c]);
            }
            glow[low * GLOW_LEVELS + high] = *step;
        }
    }
}

void shades_of_field(const Palette *palette, double thickness, Shade *glow, Shade *slice) {
    fill_glow(palette, thickness, glow);
    for (int n = 0; n < SLICE_LEVELS; n++) {
        const double level = 2.0 * n / (SLICE_LEVELS - 1) - 1;
        const double opacity = CLEAREST_SLICE + (1 - CLEAREST_SLICE) * fabs(level) / OPAQUE_LEVEL;
        slice[n] = shade_at(palette, level, fmin(opacity, 1), 1);
    }
}

static Color metal_color(const Material *material) {
    const char *name = material_name(material);
    return strcasestr(name, "gold") ? GOLD : strcasestr(name, "copper") ? COPPER : PERFECT_METAL;
}

static bool is_metal(const Material *material) {
    bool has_free_charges = material->conductivity >= METAL_CONDUCTIVITY;
    for (size_t k = 0; k < material->response_count; k++) {
        has_free_charges |= material->responses[k].kind == RESPONSE_DRUDE;
    }
    return material->perfect_conductor || has_free_charges || material->epsilon < 0 ||
           metal_color(material) != PERFECT_METAL;
}

double static_index_squared(const Material *material) {
    double epsilon = material->epsilon;
    for (size_t k = 0; k < material->response_count; k++) {
        epsilon += material->responses[k].kind == RESPONSE_DRUDE ? 0 : material->responses[k].delta;
    }
    return epsilon * material->mu;
}

double densest_index(const Scenario *scenario) {
    double most = 1;
    for (size_t k = 0; k < scenario->material_count; k++) {
        const Material *material = &scenario->materials[k];
        most = is_metal(material) ? most : fmax(most, static_index_squared(material));
    }
    return sqrt(most);
}

bool material_is_empty(const Material *material) {
    return fabs(material->epsilon * material->mu - 1) < 0.01 && material->response_count == 0 &&
           material->conductivity == 0 && material->sheet_resistance == 0 && !material->data;
}

// It covers most of the domain, seen along some axis.
static bool is_layer(const Solid *solid, const Grid *grid) {
    int spanned = 0;
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        spanned += bounds_extent(&solid->bounds, axis) >= 0.9 * (grid->to[axis] - grid->from[axis]);
    }
    return spanned >= 2;
}

void shades_of_materials(const Geometry *geometry, const Color *colors, Shade *materials) {
    const Scenario *scenario = geometry->scenario;
    const double *glass = GLASS[colors != NULL];
    for (size_t k = 0, glasses = 0; k < scenario->material_count; k++) {
        const Material *material = &scenario->materials[k];
        const bool metal = is_metal(material);
        const bool clear =
            !metal && (k == scenario->domain.background || material_is_empty(material));
        const Color own = metal ? metal_color(material) : GLASSES[glasses % COUNT_OF(GLASSES)];
        glasses += !metal && !clear;
        materials[k] = shade_of(colors ? colors[k] : own, metal ? 1 : clear ? 0 : glass[0]);
    }
    for (size_t k = 0; k < geometry->solids.count; k++) {
        const Solid *solid = &geometry->solids.items[k];
        const Shape *shape = &scenario->shapes[solid->shape];
        float *opacity = &materials[shape->material].of[OPACITY];
        if (*opacity == (float)glass[0] &&
            (shape->kind == SHAPE_RECTANGLE || shape->voxels.is_real) &&
            is_layer(solid, geometry->grid)) {
            *opacity = (float)glass[1];
        }
    }
}
