#include "viewer/sketch.h"

#include <stdio.h>

#include "core/constants.h"
#include "scenario/silent.h"

static const double ANGLE_STEP = 5 * PI / 180, FINE_ANGLE_STEP = 0.1 * PI / 180;
static const double NEARLY_AXIAL = 0.07; // the tangent of 4°
// In wavelengths.
static const double WALL_THICKNESS = 1.0 / 6, SLIT_WIDTH = 2.0 / 3, BEAM_WAIST = 2.5;

static const ToolFacts TOOLS[TOOL_COUNT] = {
    [TOOL_EXPLORE] = {"Explore", "Click to see the wave at a point. Drag a shape or a source to "
                                 "move it, or the background to pan."},
    [TOOL_SELECT] = {"Select", "Click a shape, a source or a monitor to move, resize, turn or "
                               "delete it."},
    [TOOL_WALL] = {"Wall", "Drag from one end of the wall to the other.", "wall", "rectangle",
                   SECTION_SHAPE, STROKE_LINE},
    [TOOL_SLIT] = {"Slit", "Click on a wall to cut a slit, or drag along it for a wider opening.",
                   "slit", "rectangle", SECTION_SHAPE, STROKE_LINE},
    [TOOL_BLOCK] = {"Block", "Drag from one corner to the opposite one.", "block", "rectangle",
                    SECTION_SHAPE, STROKE_BOX},
    [TOOL_DISC] = {"Disc", "Drag from the centre to the rim.", "disc", "circle", SECTION_SHAPE,
                   STROKE_DISC},
    [TOOL_POLYGON] = {"Polygon",
                      "Click each corner, and then the first again. Backspace takes "
                      "one back.",
                      "polygon", "polygon", SECTION_SHAPE, STROKE_POLYGON},
    [TOOL_FLAT_WAVE] = {"Flat wave",
                        "Click where it starts: a line source across the whole scene. Drag up or "
                        "down for a level one.",
                        "wave", "line", SECTION_SOURCE, STROKE_FRONT},
    [TOOL_PLANE_WAVE] = {"Plane wave",
                         "Drag the way that it travels. It is exact, but shapes must keep off the "
                         "sides or span the scene.",
                         "plane", "plane", SECTION_SOURCE, STROKE_ARROW},
    [TOOL_BEAM] = {"Beam", "Drag from where the beam starts, the way that it should travel.",
                   "beam", "beam", SECTION_SOURCE, STROKE_ARROW},
    [TOOL_POINT_SOURCE] = {"Point source", "Click where the circular waves should start.", "point",
                           "point", SECTION_SOURCE, STROKE_POINT},
    [TOOL_LINE_SOURCE] = {"Line source", "Drag a line, which radiates to both sides.", "line",
                          "line", SECTION_SOURCE, STROKE_LINE},
    [TOOL_SCREEN] = {"Screen", "Drag a line across the waves, to plot their strength along it.",
                     "screen", "field", SECTION_MONITOR, STROKE_AXIAL_LINE},
    [TOOL_PROBE] = {"Probe", "Click a point, to record its field in time.", "probe", "probe",
                    SECTION_MONITOR, STROKE_POINT},
    [TOOL_FLUX] = {"Power meter", "Drag a line, to measure the power that crosses it.", "power",
                   "flux", SECTION_MONITOR, STROKE_AXIAL_LINE},
    [TOOL_MAP] = {"Field map", "Drag a box, to map the steady field in it.", "map", "field",
                  SECTION_MONITOR, STROKE_BOX},
};

const ToolFacts *tool_facts(Tool tool) {
    return &TOOLS[tool];
}

Point sketch_end(const Sketch *sketch) {
    const Stroke stroke = TOOLS[sketch->tool].stroke;
    const Point start = sketch->points[0], end = sketch->points[1];
    const double across = fabs(end.x - start.x), up = fabs(end.y - start.y);
    const double slope = stroke == STROKE_AXIAL_LINE ? 1 : stroke == STROKE_LINE ? NEARLY_AXIAL : 0;
    return up <= slope * across   ? (Point){end.x, start.y}
           : across <= slope * up ? (Point){start.x, end.y}
                                  : end;
}

double sketch_angle(const Sketch *sketch) {
    const Point way = point_difference(sketch->points[1], sketch->points[0]);
    return snapped_to(atan2(way.y, way.x), ANGLE_STEP);
}

void sketch_front(const Sketch *sketch, const Domain *domain, Point ends[2]) {
    const Point start = sketch->points[0], way = point_difference(sketch->points[1], start);
    const bool level = fabs(way.y) > fabs(way.x);
    const Point middle =
        level ? (Point){domain->center[AXIS_X], start.y} : (Point){start.x, domain->center[AXIS_Y]};
    const Point half =
        level ? (Point){domain->size[AXIS_X] / 2, 0} : (Point){0, domain->size[AXIS_Y] / 2};
    ends[0] = point_difference(middle, half);
    ends[1] = point_sum(middle, half);
}

static double rounded_to_digits(double value, int digits) {
    return snapped_to(value, pow(10, floor(log10(value) + 1e-9) - digits + 1));
}

static double wavelength_of(const Scenario *scenario) {
    return scenario->source_count > 0 ? SPEED_OF_LIGHT / scenario->sources[0].waveform.frequency
                                      : rounded_to_digits(scenario_drawing_wavelength(scenario), 3);
}

static double share_of_wavelength(const Scenario *scenario, double share) {
    return rounded_to_digits(share * wavelength_of(scenario), share < 1 ? 1 : 2);
}

static bool wall_slab(const Sketch *sketch, const Scenario *scenario, Slab *slab) {
    const Point start = sketch->points[0], end = sketch_end(sketch);
    const Point way = point_difference(end, start);
    const double thickness = share_of_wavelength(scenario, WALL_THICKNESS);
    *slab = (Slab){point_middle(start, end), {thickness, fabs(way.y)}, 0};
    if (way.x != 0) {
        slab->size = (Point){snapped_to(hypot(way.x, way.y), sketch->step / 10), thickness};
        slab->angle = snapped_to(atan(way.y / way.x), FINE_ANGLE_STEP);
    }
    return way.x != 0 || way.y != 0;
}

// A slit runs across the shorter side of a rectangle, and reaches past both of its faces.
static bool slit_slab(const Sketch *sketch, const Scenario *scenario, const Grid *grid,
                      Slab *slab) {
    const Item wall = item_at(scenario, grid, sketch->points[0], 4 * sketch->step);
    if (wall.form != FORM_BOX || !wall.shape ||
        wall.shape->material == scenario->domain.background) {
        return false;
    }
    const bool upright = wall.size.y > wall.size.x;
    const Point start = item_from_scene(&wall, sketch->points[0]);
    const Point end = item_from_scene(&wall, sketch->points[1]);
    const Point middle = point_middle(start, end);
    const double dragged = snapped_to(upright ? end.y - start.y : end.x - start.x, sketch->step);
    const double width = dragged != 0 ? fabs(dragged) : share_of_wavelength(scenario, SLIT_WIDTH);
    const double depth =
        fmin(wall.size.x, wall.size.y) + share_of_wavelength(scenario, WALL_THICKNESS);
    const Point center =
        item_to_scene(&wall, upright ? (Point){0, middle.y} : (Point){middle.x, 0});
    const double fine = sketch->step / 100;
    *slab = (Slab){{snapped_to(center.x, fine), snapped_to(center.y, fine)},
                   upright ? (Point){depth, width} : (Point){width, depth},
                   wall.angle};
    return true;
}

bool sketch_slab(const Sketch *sketch, const Scenario *scenario, const Grid *grid, Slab *slab) {
    return sketch->tool == TOOL_WALL ? wall_slab(sketch, scenario, slab)
                                     : slit_slab(sketch, scenario, grid, slab);
}

// A section that is being written.
typedef struct {
    const Sketch *sketch;
    const Scenario *scenario;
    SectionName section;
    Edit *edit;
} Writer;

static void set_lengths(const Writer *writer, const char *key, const double *lengths,
                        size_t count) {
    edit_set_lengths(writer->edit, writer->scenario, writer->section, key, lengths, count);
}

static void set_point(const Writer *writer, const char *key, Point point) {
    set_lengths(writer, key, (const double[]){point.x, point.y}, 2);
}

static void set_angle(const Writer *writer, double angle) {
    edit_set(writer->edit, writer->section, "angle", "%.10g deg", angle * 180 / PI + 0.0);
}

static void write_slab(const Writer *writer, Slab slab) {
    set_point(writer, "center", slab.center);
    set_point(writer, "size", slab.size);
    if (slab.angle != 0) {
        set_angle(writer, slab.angle);
    }
}

// It turns about its centre, so that is put among its corners.
static void write_polygon(const Writer *writer) {
    const Sketch *sketch = writer->sketch;
    Point center = {0};
    for (size_t k = 0; k < sketch->count; k++) {
        center = point_sum(center, sketch->points[k]);
    }
    center = (Point){snapped_to(center.x / (double)sketch->count, sketch->step),
                     snapped_to(center.y / (double)sketch->count, sketch->step)};
    double points[2 * MOST_VERTICES];
    for (size_t k = 0; k < sketch->count; k++) {
        points[2 * k] = sketch->points[k].x - center.x;
        points[2 * k + 1] = sketch->points[k].y - center.y;
    }
    set_point(writer, "center", center);
    set_lengths(writer, "points", points, 2 * sketch->count);
}

static void write_place(const Writer *writer) {
    const Sketch *sketch = writer->sketch;
    Point ends[] = {sketch->points[0], sketch_end(sketch)};
    if (sketch->tool == TOOL_FLAT_WAVE) {
        sketch_front(sketch, &writer->scenario->domain, ends);
    }
    const Point start = ends[0], end = ends[1];
    const double radius = snapped_to(point_distance(start, end), sketch->step);
    const double waist = share_of_wavelength(writer->scenario, BEAM_WAIST);
    switch (TOOLS[sketch->tool].stroke) {
    case STROKE_POINT:
        set_point(writer, "position", end);
        break;
    case STROKE_ARROW:
        if (sketch->tool == TOOL_BEAM) {
            set_point(writer, "position", start);
            set_lengths(writer, "waist", &waist, 1);
        }
        set_angle(writer, sketch_angle(sketch));
        break;
    case STROKE_BOX:
        write_slab(writer, (Slab){.center = point_middle(start, end),
                                  .size = {fabs(end.x - start.x), fabs(end.y - start.y)}});
        break;
    case STROKE_DISC:
        set_point(writer, "center", start);
        set_lengths(writer, "radius", &radius, 1);
        break;
    case STROKE_POLYGON:
        write_polygon(writer);
        break;
    default:
        set_point(writer, "from", start);
        set_point(writer, "to", end);
    }
}

// That of the first source, or else the parameter `wavelength`.
static void write_waveform(const Writer *writer) {
    static const char *const KEYS[] = {"waveform", "frequency", "band", "file"};
    const Scenario *scenario = writer->scenario;
    const Source *first = scenario->source_count > 0 ? scenario->sources : NULL;
    bool copied = false;
    for (size_t k = 0; first && k < COUNT_OF(KEYS); k++) {
        if (section_has(&first->section, KEYS[k])) {
            const bool renamed = k == 1 && first->waveform.in_wavelengths;
            edit_set(writer->edit, writer->section, renamed ? "wavelength" : KEYS[k], "%s",
                     section_value(&first->section, KEYS[k]));
            copied = true;
        }
    }
    if (!copied && scenario_wavelength_parameter(scenario)) {
        edit_set(writer->edit, writer->section, "wavelength", "wavelength");
    } else if (!copied) {
        set_lengths(writer, "wavelength", (const double[]){wavelength_of(scenario)}, 1);
    }
}

// V/m for an amplitude of 1. That of a point is ωμ |H0(2π)| / 4, a wavelength away.
static double field_of(SourceKind kind, const Scenario *scenario) {
    const bool magnetic = scenario->domain.polarization == POLARIZATION_TE;
    const double impedance = magnetic ? 1 : VACUUM_IMPEDANCE, wavelength = wavelength_of(scenario);
    return kind == SOURCE_POINT  ? impedance / (2 * wavelength)
           : kind == SOURCE_LINE ? impedance / 2
           : kind == SOURCE_MODE ? sqrt(2 * VACUUM_IMPEDANCE / wavelength)
                                 : 1;
}

// Each type has its own unit, so a further source is made about as bright as the first.
static void write_amplitude(const Writer *writer) {
    const Scenario *scenario = writer->scenario;
    const Tool tool = writer->sketch->tool;
    const SourceKind kind = tool == TOOL_POINT_SOURCE                            ? SOURCE_POINT
                            : tool == TOOL_LINE_SOURCE || tool == TOOL_FLAT_WAVE ? SOURCE_LINE
                                                                                 : SOURCE_PLANE;
    const Source *first = scenario->sources;
    if (scenario->source_count > 0) {
        const double amplitude =
            fabs(first->amplitude) * field_of(first->kind, scenario) / field_of(kind, scenario);
        if (isnormal(amplitude) && fabs(amplitude - 1) > 1e-9) {
            edit_set(writer->edit, writer->section, "amplitude", "%.2g", amplitude);
        }
    }
}

static SectionId free_name(const Scenario *scenario, const ToolFacts *facts) {
    SectionId id = {.kind = facts->kind};
    int number = 0;
    do {
        snprintf(id.name, sizeof id.name, "%s%d", facts->stem, ++number);
    } while (item_named(scenario, &id).form);
    return id;
}

static bool has_extent(const Sketch *sketch) {
    const Point way = point_difference(sketch_end(sketch), sketch->points[0]);
    switch (TOOLS[sketch->tool].stroke) {
    case STROKE_POINT:
    case STROKE_ARROW:
    case STROKE_FRONT:
        return true;
    case STROKE_POLYGON:
        return sketch->count >= 3;
    case STROKE_BOX:
        return way.x != 0 && way.y != 0;
    default:
        return way.x != 0 || way.y != 0;
    }
}

const char *sketch_edit(const Sketch *sketch, const Scenario *scenario, const Grid *grid,
                        const MaterialChoice *material, Edit *edit) {
    const ToolFacts *facts = &TOOLS[sketch->tool];
    const bool is_slab = sketch->tool == TOOL_WALL || sketch->tool == TOOL_SLIT;
    Slab slab = {0};
    if (is_slab ? !sketch_slab(sketch, scenario, grid, &slab) : !has_extent(sketch)) {
        return facts->hint;
    }
    const SectionId id = free_name(scenario, facts);
    const Writer writer = {sketch, scenario, section_name(&id), edit};
    edit_add_section(edit, writer.section);
    edit_set(edit, writer.section, "type", "%s", facts->type);
    if (is_slab) {
        write_slab(&writer, slab);
    } else {
        write_place(&writer);
    }
    if (sketch->tool == TOOL_SLIT) {
        edit_set(edit, writer.section, "material", "%s",
                 material_name(&scenario->materials[scenario->domain.background]));
    } else if (facts->kind == SECTION_SHAPE) {
        material_choice_apply(material, scenario, id.name, edit);
    } else if (facts->kind == SECTION_SOURCE) {
        write_waveform(&writer);
        write_amplitude(&writer);
    }
    return NULL;
}
