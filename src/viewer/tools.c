// What the mouse and the keys do with a tool in hand.
#include "viewer/gui_state.h"

// In units.
static const double CLICK_TRAVEL = 4, REACH = 10, LEAST_STEP = 4.5;

static double unit_length(const Gui *gui) {
    return gui->images.unit * gui->navigator.camera.pixel;
}

// 1, 2 or 5 times a power of ten, so that the saved numbers are round. It shrinks with the zoom.
static double snap_step(const Gui *gui) {
    const double least = LEAST_STEP * unit_length(gui), decade = pow(10, floor(log10(least)));
    return decade * (least <= 2 * decade ? 2 : least <= 5 * decade ? 5 : 10);
}

static Point pointer(const Gui *gui) {
    double point[AXES_2D];
    camera_point(&gui->navigator.camera, gui->mouse.spot, point);
    return point_of(point);
}

// What ends near a side of the domain reaches it, so that no wave slips past a wall.
static double snapped_along(const Gui *gui, Axis axis, double place) {
    const Domain *domain = &gui_scenario(gui)->domain;
    const double half = domain->size[axis] / 2, off = place - domain->center[axis];
    const double reach = fmin(REACH * unit_length(gui), half / 4);
    return fabs(off) > half - reach ? domain->center[axis] + copysign(half, off)
                                    : snapped_to(place, snap_step(gui));
}

static Point snapped_pointer(const Gui *gui) {
    const Point point = pointer(gui);
    return (Point){snapped_along(gui, AXIS_X, point.x), snapped_along(gui, AXIS_Y, point.y)};
}

static void apply(Gui *gui, const Scene *base, Edit edit) {
    Report report = {0};
    gui->toolbar.has_drawn = true;
    editor_apply(&gui->editor, base, &edit, &report);
    gui_show_report(gui, &report);
}

static void commit(Gui *gui, Edit edit) {
    editor_remember(&gui->editor);
    apply(gui, gui->editor.scene, edit);
}

void tools_choose(Gui *gui, Tool tool) {
    Tools *tools = &gui->toolbar.tools;
    tools->tool = tool;
    tools->sketch = (Sketch){.tool = tool};
    tools->selected = (SectionId){0};
    tools->hold = HOLD_NONE;
}

Item tools_selection(const Gui *gui) {
    return item_named(gui_scenario(gui), &gui->toolbar.tools.selected);
}

Grips tools_grips(const Gui *gui, const Item *item) {
    return grips_of(item, unit_length(gui));
}

Item tools_item_below(const Gui *gui) {
    return item_at(gui_scenario(gui), &gui->grid, pointer(gui), REACH * unit_length(gui));
}

MaterialChoice tools_material(const Gui *gui) {
    const Tools *tools = &gui->toolbar.tools;
    const Scenario *scenario = gui_scenario(gui);
    const Shape *shape = tools_selection(gui).shape;
    if (shape) {
        return material_choice_named(scenario,
                                     material_name(&scenario->materials[shape->material]));
    }
    return *tools->material.name      ? tools->material
           : tools->tool == TOOL_WALL ? METAL_CHOICE
                                      : GLASS_CHOICE;
}

void tools_pick_material(Gui *gui, const MaterialChoice *choice) {
    const Item selection = tools_selection(gui);
    if (selection.shape) {
        Edit edit = {0};
        material_choice_apply(choice, gui_scenario(gui), selection.section->name, &edit);
        commit(gui, edit);
    } else {
        gui->toolbar.tools.material = *choice;
        notice_say(&gui->notice, "The next shapes are of %s", material_choice_label(choice));
    }
}

void tools_delete(Gui *gui) {
    const Item selection = tools_selection(gui);
    if (!selection.form) {
        notice_say(&gui->notice, "Nothing is selected; choose Select, and click on something");
        return;
    }
    notice_say(&gui->notice, "Deleted %s", selection.section->name);
    commit(gui, (Edit){.removed = gui->toolbar.tools.selected});
    gui->toolbar.tools.selected = (SectionId){0};
}

static bool has_travelled(const Gui *gui) {
    const Spot start = gui->toolbar.tools.spot, spot = gui->mouse.spot;
    return hypot(spot.x - start.x, spot.y - start.y) > CLICK_TRAVEL * gui->images.unit;
}

Sketch tools_sketch(const Gui *gui) {
    const Tools *tools = &gui->toolbar.tools;
    Sketch sketch = tools->sketch;
    sketch.step = snap_step(gui);
    if (sketch.tool == TOOL_POLYGON) {
        sketch.count = SDL_min(sketch.count + 1, MOST_VERTICES);
        sketch.points[sketch.count - 1] = snapped_pointer(gui);
    } else {
        const bool held = tools->hold == HOLD_SKETCH;
        sketch.points[0] = held ? sketch.points[0] : snapped_pointer(gui);
        sketch.points[1] = held && has_travelled(gui) ? snapped_pointer(gui) : sketch.points[0];
        sketch.count = 2;
    }
    return sketch;
}

static void finish(Gui *gui, const Sketch *sketch) {
    const MaterialChoice material = tools_material(gui);
    Edit edit = {0};
    const char *advice = sketch_edit(sketch, gui_scenario(gui), &gui->grid, &material, &edit);
    if (advice) {
        notice_say(&gui->notice, "%s", advice);
        return;
    }
    commit(gui, edit);
    gui->toolbar.tools.sketch.count = 0;
    gui->hide_plots &= tool_facts(sketch->tool)->kind != SECTION_MONITOR;
}

// A click on the first corner closes the polygon, as does a second click on the last.
static void add_corner(Gui *gui) {
    Sketch *sketch = &gui->toolbar.tools.sketch;
    const double reach = REACH * unit_length(gui);
    if (sketch->count > 0 &&
        (point_distance(pointer(gui), sketch->points[0]) < reach ||
         point_distance(snapped_pointer(gui), sketch->points[sketch->count - 1]) < reach / 4)) {
        finish(gui, sketch);
    } else if (sketch->count == MOST_VERTICES) {
        notice_say(&gui->notice, "A drawn polygon has at most %d corners; Enter closes it",
                   MOST_VERTICES);
    } else {
        *sketch = tools_sketch(gui);
    }
}

static void select_below(Gui *gui) {
    Tools *tools = &gui->toolbar.tools;
    const Item selection = tools_selection(gui);
    const Grips grips = tools_grips(gui, &selection);
    double reach = 0.8 * REACH * unit_length(gui);
    tools->grip = (Grip){.role = GRIP_BODY};
    for (size_t k = 0; k < grips.count; k++) {
        const double distance = point_distance(grips.items[k].at, pointer(gui));
        tools->grip = distance < reach ? grips.items[k] : tools->grip;
        reach = fmin(reach, distance);
    }
    if (tools->grip.role == GRIP_BODY) {
        const Item item = tools_item_below(gui);
        tools->selected = section_id(item.kind, item.form ? item.section->name : "");
    }
    tools->hold = *tools->selected.name ? HOLD_PRESS : HOLD_NONE;
    tools->start = pointer(gui);
    scene_assign(&tools->base, gui->editor.scene);
}

void tools_press(Gui *gui) {
    Tools *tools = &gui->toolbar.tools;
    tools->spot = gui->mouse.spot;
    if (tools->tool == TOOL_SELECT) {
        select_below(gui);
    } else if (tools->tool == TOOL_POLYGON) {
        add_corner(gui);
    } else {
        tools->sketch.points[0] = snapped_pointer(gui);
        tools->hold = HOLD_SKETCH;
    }
}

void tools_follow(Gui *gui) {
    Tools *tools = &gui->toolbar.tools;
    if (grid_is_3d(&gui->grid) && tools->tool != TOOL_EXPLORE) {
        tools_choose(gui, TOOL_EXPLORE);
    }
    if (tools->hold == HOLD_PRESS && has_travelled(gui)) {
        tools->hold = HOLD_GRIP;
        editor_remember(&gui->editor);
    }
    if (tools->hold < HOLD_GRIP ||
        (tools->spot.x == gui->mouse.spot.x && tools->spot.y == gui->mouse.spot.y)) {
        return;
    }
    tools->spot = gui->mouse.spot;
    if (tools->hold == HOLD_SLIDER) {
        sliders_follow(gui);
        return;
    }
    const Scenario *base = tools->base->scenario;
    const Item item = item_named(base, &tools->selected);
    const Drag drag = {tools->start, pointer(gui), snap_step(gui)};
    apply(gui, tools->base, grip_edit(base, &item, &tools->grip, drag));
}

void tools_release(Gui *gui) {
    tools_follow(gui);
    if (gui->toolbar.tools.hold == HOLD_SKETCH) {
        const Sketch sketch = tools_sketch(gui);
        finish(gui, &sketch);
    }
    gui->toolbar.tools.hold = HOLD_NONE;
}

// Esc closes the help or a message first, then drops what is in hand, and then the tool.
static bool escape(Gui *gui) {
    const Tools *tools = &gui->toolbar.tools;
    const bool in_use = tools->sketch.count > 0 || tools->hold || *tools->selected.name;
    if (tools->tool == TOOL_EXPLORE || gui->help || sidebar_covers_field(gui) ||
        (gui->notice.severity != SEVERITY_NOTE && notice_is_shown(&gui->notice))) {
        return false;
    }
    tools_choose(gui, in_use ? tools->tool : TOOL_EXPLORE);
    return true;
}

bool tools_key(Gui *gui, SDL_Keycode key) {
    Tools *tools = &gui->toolbar.tools;
    const bool erases = key == SDLK_BACKSPACE || key == SDLK_DELETE;
    if (tools->sketch.count > 0 && erases) {
        tools->sketch.count--;
    } else if (tools->sketch.count > 0 && (key == SDLK_RETURN || key == SDLK_KP_ENTER)) {
        finish(gui, &tools->sketch);
    } else if (erases && *tools->selected.name && tools->hold == HOLD_NONE) {
        tools_delete(gui);
    } else {
        return key == SDLK_ESCAPE && escape(gui);
    }
    return true;
}
