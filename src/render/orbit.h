// A camera in perspective. Its eye keeps one distance from its target, well outside the domain, and
// it zooms by its focal length.
#pragma once

#include "core/perspective.h"
#include "render/camera.h"

// In metres. The three directions have length 1.
typedef struct {
    double eye[AXES_3D];
    double right[AXES_3D], up[AXES_3D], ahead[AXES_3D];
} Pose;

// Half the domain's diagonal: the unit of length of a RayRequest.
double domain_radius(const Grid *grid);
// A point, in the coordinates of a RayRequest.
Float3 domain_vector(const Grid *grid, const double point[AXES_3D]);

// At the view's angles, with the domain as large as the legend allows, times the view's zoom. A
// spinning one keeps one size, at which the domain fits from every side.
Orbit orbit_of_view(const View *view, const Grid *grid);
Pose orbit_pose(const Orbit *orbit);
// How far ahead of the eye a point lies, in metres.
double pose_depth(const Pose *pose, const double point[AXES_3D]);
Spot orbit_spot(const Orbit *orbit, const Pose *pose, const double point[AXES_3D]);
// Moves the target, within a radius of the domain's middle, so that what lies at its depth shifts
// by some pixels.
void orbit_pan(Orbit *orbit, const Grid *grid, Spot shift);
// Sets the size, the eye, the rays and the lamp. The picture may have fewer pixels than the camera.
void orbit_aim(const Camera *camera, const Grid *grid, const Image *image, RayRequest *request);
