#include "viewer/lab_state.h"

#include <math.h>
#include <stdio.h>
#include <strings.h>

// In units of the layout.
static const double CLICK_TRAVEL = 4, GRAB_REACH = 12;
static const double WHEEL_ZOOM = 1.25;

static double grab_reach(const Lab *lab) {
    return GRAB_REACH * lab->easel.unit * lab->navigator.camera.pixel;
}

// To the power of ten below a pixel, so that the saved scene has short numbers.
static double snapped(const Lab *lab, double length) {
    const double step = pow(10, floor(log10(lab->navigator.camera.pixel)));
    return step * round(length / step);
}

Handle mouse_handle_below(const Lab *lab) {
    return lab->wishes.pointing
               ? handle_at(lab_scenario(lab), &lab->grid, lab->navigator.camera.slice,
                           lab->wishes.pointer, grab_reach(lab))
               : (Handle){0};
}

static bool is_probe_number_taken(const Lab *lab, int number) {
    char name[16];
    snprintf(name, sizeof name, "P%d", number);
    bool taken = false;
    for (size_t k = 0; k < lab_scenario(lab)->monitor_count; k++) {
        taken |= strcasecmp(lab_scenario(lab)->monitors[k].section.name, name) == 0;
    }
    for (size_t k = 0; k < lab->wishes.probes.count; k++) {
        taken |= lab->wishes.probes.items[k].number == number;
    }
    return taken;
}

static void remove_probe(ProbePlaces *probes, size_t index) {
    for (probes->count--; index < probes->count; index++) {
        probes->items[index] = probes->items[index + 1];
    }
}

// A click on a probe in the slice removes it. One probe too many replaces the oldest.
static void toggle_probe(Lab *lab, const double point[AXES_2D]) {
    ProbePlaces *probes = &lab->wishes.probes;
    const Slice slice = lab->navigator.camera.slice;
    lab->easel.plots_stale = true;
    for (size_t k = 0; k < probes->count; k++) {
        const double *position = probes->items[k].position;
        const Flat seen = slice_flatten(slice, position);
        if (slice_meets(slice, &lab->grid, position, position) &&
            hypot(seen.at[AXIS_X] - point[AXIS_X], seen.at[AXIS_Y] - point[AXIS_Y]) <=
                grab_reach(lab)) {
            remove_probe(probes, k);
            return;
        }
    }
    if (probes->count == MOST_PROBES) {
        remove_probe(probes, 0);
    }
    int number = 1;
    while (is_probe_number_taken(lab, number)) {
        number++;
    }
    ProbePlace *probe = &probes->items[probes->count++];
    probe->number = number;
    slice_lift(slice, (const double[]){snapped(lab, point[AXIS_X]), snapped(lab, point[AXIS_Y])},
               probe->position);
    lab->hide_plots = false;
    lab->plot_page = 0;
}

static void move_handle(Lab *lab) {
    Mouse *mouse = &lab->mouse;
    double point[AXES_2D];
    camera_point(&lab->navigator.camera, mouse->spot, point);
    bool changed = false;
    for (Axis axis = AXIS_X; axis < AXES_2D; axis++) {
        const double shift = snapped(lab, point[axis] - mouse->grip[axis]);
        changed |= shift != mouse->shift[axis];
        mouse->shift[axis] = shift;
    }
    if (changed) {
        Report report = {0};
        double shift[AXES_3D];
        slice_lift((Slice){lab->navigator.camera.slice.normal, 0}, mouse->shift, shift);
        editor_move(&lab->editor, mouse->base, &mouse->handle, shift, &report);
        lab_tell(lab, &report);
    }
}

static double bearing(const Camera *camera, Spot spot) {
    return atan2(camera->height / 2.0 - spot.y, spot.x - camera->width / 2.0);
}

void mouse_follow(Lab *lab) {
    Mouse *mouse = &lab->mouse;
    const double travel = hypot(mouse->spot.x - mouse->start.x, mouse->spot.y - mouse->start.y);
    if (!mouse->moved) {
        return;
    }
    mouse->moved = false;
    if (mouse->gesture == GESTURE_PRESS && travel > CLICK_TRAVEL * lab->easel.unit) {
        mouse->gesture = mouse->handle.kind ? GESTURE_MOVE : GESTURE_PAN;
        if (mouse->gesture == GESTURE_MOVE) {
            editor_remember(&lab->editor);
        }
    }
    if (mouse->gesture == GESTURE_MOVE) {
        move_handle(lab);
    } else if (mouse->gesture == GESTURE_PAN) {
        navigator_pan(&lab->navigator, &lab->grid, mouse->grip, mouse->spot);
    } else if (mouse->gesture == GESTURE_TURN) {
        const Camera *camera = &lab->navigator.camera;
        lab->wishes.view.rotate += bearing(camera, mouse->spot) - bearing(camera, mouse->start);
        mouse->start = mouse->spot;
    }
}

static void press(Lab *lab, int button) {
    Mouse *mouse = &lab->mouse;
    if (mouse->gesture != GESTURE_NONE || mouse->spot.x >= lab->navigator.camera.width) {
        return;
    }
    const bool plain = button == SDL_BUTTON_LEFT && !mouse->shift_held;
    const Gesture other = button == SDL_BUTTON_RIGHT ? GESTURE_TURN : GESTURE_PAN;
    mouse->gesture = plain ? GESTURE_PRESS : other;
    mouse->start = mouse->spot;
    mouse->handle = mouse_handle_below(lab);
    scene_assign(&mouse->base, lab->editor.scene);
    camera_point(&lab->navigator.camera, mouse->spot, mouse->grip);
    mouse->shift[AXIS_X] = mouse->shift[AXIS_Y] = 0;
}

static void release(Lab *lab) {
    Mouse *mouse = &lab->mouse;
    mouse_follow(lab);
    if (mouse->gesture == GESTURE_PRESS && lab->wishes.pointing) {
        toggle_probe(lab, mouse->grip);
    }
    mouse->gesture = GESTURE_NONE;
}

void mouse_locate(Lab *lab) {
    Wishes *wishes = &lab->wishes;
    const Camera *camera = &lab->navigator.camera;
    const Spot spot = lab->mouse.spot;
    const Bounds domain = slice_domain(camera->slice, &lab->grid);
    double point[AXES_2D];
    camera_point(camera, spot, point);
    slice_lift(camera->slice, point, wishes->pointer);
    wishes->pointing = lab->mouse.inside && spot.x >= 0 && spot.x < camera->width && spot.y >= 0 &&
                       spot.y < camera->height;
    for (Axis axis = AXIS_X; axis < AXES_2D; axis++) {
        wishes->pointing &= point[axis] >= domain.from[axis] && point[axis] <= domain.to[axis];
    }
}

static void go_to(Lab *lab, int x, int y) {
    lab->mouse.spot = screen_spot(&lab->screen, x, y);
    lab->mouse.inside = lab->mouse.moved = true;
    mouse_locate(lab);
}

void mouse_handle(Lab *lab, const SDL_Event *event) {
    if (event->type == SDL_MOUSEMOTION) {
        go_to(lab, event->motion.x, event->motion.y);
    } else if (event->type == SDL_MOUSEBUTTONDOWN) {
        go_to(lab, event->button.x, event->button.y);
        press(lab, event->button.button);
    } else if (event->type == SDL_MOUSEBUTTONUP) {
        release(lab);
    } else if (event->type == SDL_MOUSEWHEEL && lab->mouse.spot.x < lab->navigator.camera.width) {
        navigator_zoom(&lab->navigator, &lab->wishes.view, &lab->grid, lab->mouse.spot,
                       pow(WHEEL_ZOOM, event->wheel.preciseY));
    } else if (event->type == SDL_KEYDOWN || event->type == SDL_KEYUP) {
        // SDL_GetModState would tell of keys that were pressed after a click that is still queued.
        lab->mouse.shift_held = event->key.keysym.mod & KMOD_SHIFT;
    } else if (event->type == SDL_WINDOWEVENT && event->window.event == SDL_WINDOWEVENT_LEAVE) {
        lab->mouse.inside = false;
    }
}
