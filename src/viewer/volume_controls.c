// The mouse and the keys for a volume: in perspective, and in three linked slices.
#include "viewer/gui_state.h"

#include "render/three_views.h"

// By projection, and by cutaway.
static const char *const PROJECTION_HINTS[] = {
    "One slice", "Perspective: drag to orbit, Shift-drag to pan; B cuts it open",
    "Three slices: drag in one to move the other two"};
static const char *const CUTAWAY_HINTS[] = {"Cutaway: off",
                                            "Cutaway: waves; P turns the cut, and [ ] move it",
                                            "Cutaway: all; P turns the cut, and [ ] move it"};

static bool is_volume(Gui *gui) {
    if (!grid_is_3d(&gui->grid)) {
        notice_say(&gui->notice, "Only a 3-D scenario has that view");
    }
    return grid_is_3d(&gui->grid) && gui->mouse.gesture == GESTURE_NONE;
}

// The same key again leads back to the view before.
static void toggle_projection(Gui *gui, Projection projection) {
    if (is_volume(gui)) {
        View *view = &gui->controls.view;
        const Projection old = view->projection, before = gui->navigator.former_projection;
        view->projection = old != projection                                 ? projection
                           : old == PROJECTION_THREE_SLICES && before != old ? before
                                                                             : PROJECTION_SLICE;
        gui->navigator.former_projection = old;
        navigator_update(&gui->navigator, view, &gui->grid);
        notice_say(&gui->notice, "%s", PROJECTION_HINTS[view->projection]);
    }
}

void volume_toggle_perspective(Gui *gui) {
    toggle_projection(gui, PROJECTION_PERSPECTIVE);
}

void volume_toggle_three_slices(Gui *gui) {
    toggle_projection(gui, PROJECTION_THREE_SLICES);
}

void volume_next_cutaway(Gui *gui) {
    if (is_volume(gui)) {
        View *view = &gui->controls.view;
        view->cutaway = view->projection == PROJECTION_PERSPECTIVE || view->cutaway == CUTAWAY_OFF
                            ? (Cutaway)((view->cutaway + 1) % CUTAWAY_COUNT)
                            : view->cutaway;
        view->projection = PROJECTION_PERSPECTIVE;
        notice_say(&gui->notice, "%s", CUTAWAY_HINTS[view->cutaway]);
    }
}

void volume_adopt_view(View *view, const View *old, const View *new) {
    view->projection = new->projection != old->projection ? new->projection : view->projection;
    view->cutaway = new->cutaway != old->cutaway ? new->cutaway : view->cutaway;
    view->azimuth = new->azimuth;
    view->elevation = new->elevation;
    view->zoom = new->zoom;
}

bool volume_point_at(const Gui *gui, Spot spot, double point[AXES_3D]) {
    const Camera *whole = &gui->navigator.camera;
    if (whole->projection != PROJECTION_THREE_SLICES) {
        return false;
    }
    const ThreeViews views =
        three_views_of(whole->crossing, &gui->grid, whole->width, whole->height);
    for (Axis normal = AXIS_X; normal < AXES_3D; normal++) {
        double flat[AXES_2D];
        camera_point(&views.cameras[normal], spot, flat);
        slice_lift(views.cameras[normal].slice, flat, point);
        if (point_in_domain(&gui->grid, point)) {
            return true;
        }
    }
    return false;
}

// To the nearest half cell, where the fields lie.
static void cross_slices_at(Gui *gui, Spot spot) {
    View *view = &gui->controls.view;
    double point[AXES_3D];
    if (!volume_point_at(gui, spot, point)) {
        return;
    }
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        const double line = round(2 * grid_line(&gui->grid, axis, point[axis])) / 2;
        const double near = grid_line_position(&gui->grid, axis, line);
        const bool is_zero = fabs(near) < GRID_TOLERANCE * grid_smallest_cell(&gui->grid);
        const bool stays = point[axis] == gui->navigator.camera.crossing[axis];
        view->slice_places[axis] = stays ? point[axis] : is_zero ? 0 : near;
    }
    view->slice_position = view->slice_places[view->slice_normal];
}

static void follow(Gui *gui, Spot spot) {
    Navigator *navigator = &gui->navigator;
    const Spot shift = {spot.x - navigator->grip.x, spot.y - navigator->grip.y};
    navigator->grip = spot;
    if (navigator->camera.projection == PROJECTION_THREE_SLICES) {
        cross_slices_at(gui, spot);
    } else if (navigator->pans) {
        navigator_shift(navigator, &gui->grid, shift);
    } else {
        navigator_orbit(navigator, shift);
    }
}

bool volume_take_event(Gui *gui, const SDL_Event *event) {
    Navigator *navigator = &gui->navigator;
    if (event->type == SDL_MOUSEBUTTONDOWN && navigator->camera.projection != PROJECTION_SLICE) {
        navigator->grip = gui->mouse.spot;
        navigator->pans = event->button.button != SDL_BUTTON_LEFT || gui->mouse.shift_held;
        gui->controls.orbiting = navigator->grip.x < navigator->camera.width;
        if (gui->controls.orbiting) {
            follow(gui, navigator->grip);
        }
        return true;
    }
    if (event->type == SDL_MOUSEMOTION && gui->controls.orbiting) {
        mouse_go_to(gui, event->motion.x, event->motion.y);
        follow(gui, gui->mouse.spot);
    }
    gui->controls.orbiting &= event->type != SDL_MOUSEBUTTONUP;
    return false;
}
