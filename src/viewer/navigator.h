// The window's camera, as the user zooms, pans and turns it.
#pragma once

#include "render/camera.h"

// Starts zeroed, showing the whole domain as an exported frame does.
typedef struct {
    Camera camera;
    bool zoomed;   // the user has zoomed or panned
    int64_t spins; // pictures that `spin` has turned

    double turn, tilt;    // what dragging has added to the azimuth and the elevation
    double magnification; // of a volume, beyond the view's zoom
    Spot grip;            // where the mouse last was in a drag over a volume
    bool pans;            // that drag
    Projection former_projection;
} Navigator;

// Keeps up with the view's size, angle and slice, and with the domain. A slice across another axis
// is shown whole.
void navigator_update(Navigator *navigator, const View *view, const Grid *grid);
// A given `coarsen` holds for the whole domain, and shrinks as the camera comes closer.
int64_t navigator_coarsen(const Navigator *navigator, const View *view, const Grid *grid);
// What lies at `spot` stays there.
void navigator_zoom(Navigator *navigator, const View *view, const Grid *grid, Spot spot,
                    double factor);
// Brings `point` to `spot`, but keeps the domain within reach.
void navigator_pan(Navigator *navigator, const Grid *grid, const double point[AXES_2D], Spot spot);
// In perspective, for a drag by some pixels: these turn the scene, or move it.
void navigator_orbit(Navigator *navigator, Spot shift);
void navigator_shift(Navigator *navigator, const Grid *grid, Spot shift);
