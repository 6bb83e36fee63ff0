#include "viewer/gui_state.h"

#include <math.h>
#include <stdio.h>
#include <strings.h>

// In units of the layout.
static const double CLICK_TRAVEL = 4, GRAB_REACH = 12;
static const double WHEEL_ZOOM = 1.25;

static double grab_reach(const Gui *gui) {
    return GRAB_REACH * gui->images.unit * gui->navigator.camera.pixel;
}

// To the power of ten below a pixel, so that the saved scene has short numbers.
static double snapped(const Gui *gui, double length) {
    const double step = pow(10, floor(log10(gui->navigator.camera.pixel)));
    return step * round(length / step);
}

Handle mouse_handle_below(const Gui *gui) {
    return gui->controls.pointing && gui->navigator.camera.projection == PROJECTION_SLICE
               ? handle_at(gui_scenario(gui), &gui->grid, gui->navigator.camera.slice,
                           gui->controls.pointer, grab_reach(gui))
               : (Handle){0};
}

static bool is_probe_number_taken(const Gui *gui, int number) {
    char name[16];
    snprintf(name, sizeof name, "P%d", number);
    bool taken = false;
    for (size_t k = 0; k < gui_scenario(gui)->monitor_count; k++) {
        taken |= strcasecmp(gui_scenario(gui)->monitors[k].section.name, name) == 0;
    }
    for (size_t k = 0; k < gui->controls.probes.count; k++) {
        taken |= gui->controls.probes.items[k].number == number;
    }
    return taken;
}

static void remove_probe(ProbePlaces *probes, size_t index) {
    for (probes->count--; index < probes->count; index++) {
        probes->items[index] = probes->items[index + 1];
    }
}

// A click on a probe in the slice removes it. One probe too many replaces the oldest.
static void toggle_probe(Gui *gui, const double point[AXES_2D]) {
    ProbePlaces *probes = &gui->controls.probes;
    const Slice slice = gui->navigator.camera.slice;
    gui->images.plots_stale = true;
    for (size_t k = 0; k < probes->count; k++) {
        const double *position = probes->items[k].position;
        const SlicePoint seen = slice_flatten(slice, position);
        if (slice_meets(slice, &gui->grid, position, position) &&
            hypot(seen.at[AXIS_X] - point[AXIS_X], seen.at[AXIS_Y] - point[AXIS_Y]) <=
                grab_reach(gui)) {
            remove_probe(probes, k);
            return;
        }
    }
    if (probes->count == MOST_PROBES) {
        remove_probe(probes, 0);
    }
    int number = 1;
    while (is_probe_number_taken(gui, number)) {
        number++;
    }
    ProbePlace *probe = &probes->items[probes->count++];
    probe->number = number;
    slice_lift(slice, (const double[]){snapped(gui, point[AXIS_X]), snapped(gui, point[AXIS_Y])},
               probe->position);
    gui->hide_plots = false;
    gui->plot_page = 0;
}

static void move_handle(Gui *gui) {
    Mouse *mouse = &gui->mouse;
    double point[AXES_2D];
    camera_point(&gui->navigator.camera, mouse->spot, point);
    bool changed = false;
    for (Axis axis = AXIS_X; axis < AXES_2D; axis++) {
        const double shift = snapped(gui, point[axis] - mouse->grip[axis]);
        changed |= shift != mouse->shift[axis];
        mouse->shift[axis] = shift;
    }
    if (changed) {
        Report report = {0};
        double shift[AXES_3D];
        slice_lift((Slice){gui->navigator.camera.slice.normal, 0}, mouse->shift, shift);
        editor_move(&gui->editor, mouse->base, &mouse->handle, shift, &report);
        gui_show_report(gui, &report);
    }
}

static double bearing(const Camera *camera, Spot spot) {
    return atan2(camera->height / 2.0 - spot.y, spot.x - camera->width / 2.0);
}

void mouse_follow(Gui *gui) {
    Mouse *mouse = &gui->mouse;
    const double travel = hypot(mouse->spot.x - mouse->start.x, mouse->spot.y - mouse->start.y);
    if (!mouse->moved) {
        return;
    }
    mouse->moved = false;
    if (mouse->gesture == GESTURE_PRESS && travel > CLICK_TRAVEL * gui->images.unit) {
        mouse->gesture = mouse->handle.kind ? GESTURE_MOVE : GESTURE_PAN;
        if (mouse->gesture == GESTURE_MOVE) {
            editor_remember(&gui->editor);
        }
    }
    if (mouse->gesture == GESTURE_MOVE) {
        move_handle(gui);
    } else if (mouse->gesture == GESTURE_PAN) {
        navigator_pan(&gui->navigator, &gui->grid, mouse->grip, mouse->spot);
    } else if (mouse->gesture == GESTURE_TURN) {
        const Camera *camera = &gui->navigator.camera;
        gui->controls.view.rotate += bearing(camera, mouse->spot) - bearing(camera, mouse->start);
        mouse->start = mouse->spot;
    }
}

static void press(Gui *gui, int button) {
    Mouse *mouse = &gui->mouse;
    if (mouse->gesture != GESTURE_NONE || mouse->spot.x >= gui->navigator.camera.width) {
        return;
    }
    const bool plain = button == SDL_BUTTON_LEFT && !mouse->shift_held;
    const Gesture other = button == SDL_BUTTON_RIGHT ? GESTURE_TURN : GESTURE_PAN;
    mouse->gesture = plain ? GESTURE_PRESS : other;
    mouse->start = mouse->spot;
    mouse->handle = mouse_handle_below(gui);
    scene_assign(&mouse->base, gui->editor.scene);
    camera_point(&gui->navigator.camera, mouse->spot, mouse->grip);
    mouse->shift[AXIS_X] = mouse->shift[AXIS_Y] = 0;
}

static void release(Gui *gui) {
    Mouse *mouse = &gui->mouse;
    mouse_follow(gui);
    if (mouse->gesture == GESTURE_PRESS && gui->controls.pointing) {
        toggle_probe(gui, mouse->grip);
    }
    mouse->gesture = GESTURE_NONE;
}

void mouse_locate(Gui *gui) {
    Controls *controls = &gui->controls;
    const Camera *camera = &gui->navigator.camera;
    const Spot spot = gui->mouse.spot;
    const Bounds domain = slice_domain(camera->slice, &gui->grid);
    double point[AXES_2D];
    camera_point(camera, spot, point);
    slice_lift(camera->slice, point, controls->pointer);
    controls->pointing = gui->mouse.inside && spot.x >= 0 && spot.x < camera->width &&
                         spot.y >= 0 && spot.y < camera->height && !sidebar_covers_field(gui);
    for (Axis axis = AXIS_X; axis < AXES_2D; axis++) {
        controls->pointing &= point[axis] >= domain.from[axis] && point[axis] <= domain.to[axis];
    }
    if (camera->projection != PROJECTION_SLICE) {
        controls->pointing = gui->mouse.inside && !sidebar_covers_field(gui) &&
                             volume_point_at(gui, spot, controls->pointer);
    }
}

void mouse_go_to(Gui *gui, int x, int y) {
    gui->mouse.spot = screen_spot(&gui->screen, x, y);
    gui->mouse.spot.y -= gui->toolbar.height;
    gui->mouse.inside = gui->mouse.moved = true;
    mouse_locate(gui);
}

void mouse_handle(Gui *gui, const SDL_Event *event) {
    if (event->type == SDL_MOUSEMOTION) {
        mouse_go_to(gui, event->motion.x, event->motion.y);
    } else if (event->type == SDL_MOUSEBUTTONDOWN) {
        mouse_go_to(gui, event->button.x, event->button.y);
        press(gui, event->button.button);
    } else if (event->type == SDL_MOUSEBUTTONUP) {
        release(gui);
    } else if (event->type == SDL_MOUSEWHEEL && gui->mouse.spot.x < gui->navigator.camera.width) {
        navigator_zoom(&gui->navigator, &gui->controls.view, &gui->grid, gui->mouse.spot,
                       pow(WHEEL_ZOOM, event->wheel.preciseY));
    } else if (event->type == SDL_KEYDOWN || event->type == SDL_KEYUP) {
        // SDL_GetModState would tell of keys that were pressed after a click that is still queued.
        gui->mouse.shift_held = event->key.keysym.mod & KMOD_SHIFT;
    } else if (event->type == SDL_WINDOWEVENT && event->window.event == SDL_WINDOWEVENT_LEAVE) {
        gui->mouse.inside = false;
    }
}
