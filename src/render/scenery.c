#include "render/scenery.h"

#include "core/constants.h"
#include "core/host.h"
#include "render/drawn_geometry.h"
#include "render/orbit.h"
#include "render/range.h"
#include "render/shades.h"
#include "render/solid_tree.h"
#include "render/strokes.h"
#include "render/voxels.h"

// The range is found from about this many voxels.
enum { MOST_SAMPLES = 1 << 16 };
// A step along a ray spans this many voxels, but keeps within these lengths, in radii.
static const double STEP_VOXELS = 2, SHORTEST_STEP = 1.0 / 250, LONGEST_STEP = 1.0 / 30;
// A wave at full colour dims what lies behind it by e over this share of its wavelength, but again
// within these lengths.
static const double DEPTH_WAVELENGTHS = 0.6, LEAST_DEPTH = 0.04, MOST_DEPTH = 0.4;
// A wave that fills the domain would hide the solids. So that length grows, up to some times, with
// the square of the share of the voxels that are this bright, over the usual share.
static const double BRIGHT_LEVEL = 0.36, USUAL_BRIGHT_SHARE = 0.15, MOST_THINNING = 6;
// The far walls, by their normals.
static const Color DARK_WALLS[] = {0x090B10, 0x0B0D13, 0x06070B};
static const Color LIGHT_WALLS[] = {0xF1F3F6, 0xF6F7F9, 0xEBEEF2};
static const Color DARK_METAL_WALL = 0x262B34, LIGHT_METAL_WALL = 0xC3C9D3;

struct Scenery {
    SolidTree tree;
    SpaceLines lines;
    Shade *materials;
    size_t material_count, background;
    double index; // that shortens the waves most
    bool has_dipoles;
    Pool pool;

    RayField field;  // as last reduced
    Palette palette; // its theme is NULL until the first picture
    View palette_view;
    Shade glow[GLOW_LEVELS * GLOW_LEVELS], slice[SLICE_LEVELS];
    float samples[MOST_SAMPLES];
    size_t sample_count;
};

static Status build(Scenery *scenery, const Geometry *geometry, const Color *colors,
                    Report *report) {
    const Scenario *scenario = geometry->scenario;
    scenery->material_count = scenario->material_count;
    scenery->has_dipoles = range_has_dipoles(scenario);
    scenery->index = densest_index(scenario);
    scenery->background = scenario->domain.background;
    scenery->materials = pool_allocate(&scenery->pool, scenario->material_count, sizeof(Shade));
    if (!solid_tree_build(geometry, &scenery->pool, &scenery->tree) ||
        !space_lines_collect(geometry, &scenery->lines)) {
        return report_out_of_memory(report);
    }
    shades_of_materials(geometry, colors, scenery->materials);
    return STATUS_OK;
}

Status scenery_create(const Scenario *scenario, const Grid *grid, const Color *colors,
                      Scenery **scenery, Report *report) {
    *scenery = calloc(1, sizeof **scenery);
    if (!*scenery) {
        return report_out_of_memory(report);
    }
    Pool pool = {0};
    Geometry geometry;
    Status status = geometry_to_draw(scenario, grid, &pool, &geometry, report);
    status = status == STATUS_OK ? build(*scenery, &geometry, colors, report) : status;
    geometry_free(&geometry);
    pool_free(&pool);
    if (status != STATUS_OK) {
        scenery_free(*scenery);
        *scenery = NULL;
    }
    return status;
}

void scenery_free(Scenery *scenery) {
    if (scenery) {
        LIST_FREE(&scenery->lines);
        pool_free(&scenery->pool);
        free(scenery);
    }
}

double scenery_memory(void) {
    return MOST_VOXELS * (double)(sizeof(float) + sizeof(uint32_t));
}

// It shares no factor with a plane of voxels, so that the samples spread evenly.
static int64_t sample_stride(const VoxelRequest *request) {
    const int64_t plane = (int64_t)request->axes[AXIS_X].count * request->axes[AXIS_Y].count;
    for (int64_t stride = divide_up(voxel_count(request), MOST_SAMPLES);; stride++) {
        int64_t a = plane, b = stride;
        for (int64_t rest; b > 0; a = b, b = rest) {
            rest = a % b;
        }
        if (a == 1) {
            return stride;
        }
    }
}

Status scenery_reduce(Scenery *scenery, const View *view, Simulation *simulation, double *range,
                      Report *report) {
    PictureRequest shown = {0};
    simulation_select_field(simulation, view->field, &shown);
    VoxelRequest request = {shown.show, shown.slot, shown.scale, .reduce = view->reduce};
    Pool pool = {0};
    Status status =
        voxels_choose(simulation_grid(simulation), view->coarsen, &request, &scenery->field, &pool)
            ? STATUS_OK
            : report_out_of_memory(report);
    if (status == STATUS_OK) {
        request.sample_stride = sample_stride(&request);
        status = simulation_reduce_voxels(simulation, &request, scenery->samples, report);
    }
    pool_free(&pool);
    TRY(status);
    scenery->sample_count = (size_t)voxel_sample_count(&request);
    const double needed =
        range_of_volume(view->field, scenery->has_dipoles, scenery->samples, scenery->sample_count);
    *range = view->range > 0 ? view->range : fmax(*range, needed);
    return STATUS_OK;
}

static double thinning_of(const Scenery *scenery, double range) {
    const double per_decade = scenery->palette.decibels_per_decade;
    const double least =
        range *
        (per_decade > 0 ? pow(10, (BRIGHT_LEVEL - 1) * DECIBEL_SPAN / per_decade) : BRIGHT_LEVEL);
    size_t bright = 0;
    for (size_t k = 0; k < scenery->sample_count; k++) {
        bright += fabsf(scenery->samples[k]) > least;
    }
    const double crowding = (double)bright / (double)scenery->sample_count / USUAL_BRIGHT_SHARE;
    return fmin(1 + crowding * crowding, MOST_THINNING);
}

static RayField lit_field(Scenery *scenery, const View *view, const Simulation *simulation,
                          double range) {
    RayField field = scenery->field;
    const float *spacing = field.spacing.at;
    const double voxel = cbrt((double)spacing[AXIS_X] * spacing[AXIS_Y] * spacing[AXIS_Z]);
    const double wavelength = SPEED_OF_LIGHT * simulation_status(simulation).period /
                              scenery->index / domain_radius(simulation_grid(simulation));
    const double depth = fmax(fmin(DEPTH_WAVELENGTHS * wavelength, MOST_DEPTH), LEAST_DEPTH);
    field.step = (float)fmin(fmax(STEP_VOXELS * voxel, SHORTEST_STEP), LONGEST_STEP);
    if (!scenery->palette.theme || !palettes_equal(view, &scenery->palette_view)) {
        palette_build(view, &scenery->palette);
        scenery->palette_view = *view;
    }
    shades_of_field(&scenery->palette, field.step / (depth * thinning_of(scenery, range)),
                    scenery->glow, scenery->slice);
    field.inverse_range = range > FLT_MIN ? (float)(1 / range) : 0;
    field.per_octave = (float)(scenery->palette.decibels_per_decade * log10(2) / DECIBEL_SPAN);
    field.glow = scenery->glow;
    field.slice = scenery->slice;
    return field;
}

// Whether each side across an axis whose inside the eye sees is a perfect conductor.
static bool sees_metal_wall(const Grid *grid, const RayRequest *request, Axis axis) {
    const float eye = request->eye.at[axis], half = request->half_size.at[axis];
    return (eye < -half || grid->boundary[axis][SIDE_LOW] == BOUNDARY_PEC) &&
           (eye > half || grid->boundary[axis][SIDE_HIGH] == BOUNDARY_PEC);
}

// With no overlay, the domain has no box.
static void shade_walls(const StrokeStyle *style, RayRequest *request) {
    const bool is_light = style->theme == &light_theme;
    const Color *walls = is_light ? LIGHT_WALLS : DARK_WALLS;
    const Color metal = is_light ? LIGHT_METAL_WALL : DARK_METAL_WALL;
    const Color paper = style->overlay || is_light ? style->theme->paper : walls[AXIS_Z];
    request->paper = shade_of(paper, 1);
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        const Color wall = sees_metal_wall(style->grid, request, axis) ? metal : walls[axis];
        request->walls[axis] = shade_of(style->overlay ? wall : paper, 1);
    }
}

// All of a request but its field. False if memory ran out.
static bool frame_scene(const Scenery *scenery, const StrokeStyle *style, const Image *image,
                        RayRequest *request, Pool *pool) {
    const Camera *camera = style->camera;
    double on_slice[AXES_3D] = {0};
    on_slice[camera->slice.normal] = camera->slice.position;
    *request = (RayRequest){.cutaway = camera->cutaway,
                            .cut_normal = camera->slice.normal,
                            .cut_at = domain_vector(style->grid, on_slice).at[camera->slice.normal],
                            .tree = scenery->tree,
                            .materials = scenery->materials,
                            .material_count = scenery->material_count,
                            .background = (uint32_t)scenery->background,
                            .smooths_edges = image->width == camera->width};
    orbit_aim(camera, style->grid, image, request);
    shade_walls(style, request);
    return strokes_project(&scenery->lines, style, request, pool);
}

Status scenery_capture(Scenery *scenery, const Camera *camera, const View *view,
                       Simulation *simulation, double *range, Image *image, Report *report) {
    TRY(scenery_reduce(scenery, view, simulation, range, report));
    const StrokeStyle style = {camera, simulation_grid(simulation), palette_theme(view),
                               view->overlay};
    RayRequest request;
    Pool pool = {0};
    const bool framed = frame_scene(scenery, &style, image, &request, &pool);
    request.field = lit_field(scenery, view, simulation, *range);
    const Status status = framed ? simulation_cast_rays(simulation, &request, image->pixels, report)
                                 : report_out_of_memory(report);
    pool_free(&pool);
    return status;
}

Status scenery_draw(const Scenery *scenery, const Camera *camera, const Grid *grid, Image *image,
                    Report *report) {
    const StrokeStyle style = {camera, grid, &light_theme, true};
    RayRequest request;
    Pool pool = {0};
    const bool drawn = frame_scene(scenery, &style, image, &request, &pool) &&
                       cpu_cast_rays(&request, host_threads(), image->pixels);
    pool_free(&pool);
    return drawn ? STATUS_OK : report_out_of_memory(report);
}
