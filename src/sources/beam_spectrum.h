// The plane waves of a beam that leaves a plane of the grid, in 2-D or 3-D.
//
// They are the separable waves of grid/axis_wave.h, each named by the two parts of its unit vector
// s that lie in the plane. With d the beam's direction, the waist's profile exp(-ρ² / w²) gives
// them the weight exp(-(k w / 2)² (1 - (s·d)²)) (s·d) / s_normal. Each has the beam's polarisation,
// turned by the rotation that takes d to s, so that E and H have the same profile.
// Lengths are over the grid's reference length.
#pragma once

#include "sources/launch_medium.h"
#include "sources/tfsf.h"

enum { PLANE_AXES = 2 };

typedef struct {
    const Grid *grid;
    const Source *source;
    LaunchMedium medium;
    // The plane's axes. In 2-D the first is z, which has one site and one wave, and E lies along
    // it.
    Axis axes[PLANE_AXES];
    TfsfPair middle; // the pair nearest to `position`, of the E along the first axis
    double ahead[AXES_3D], polarization[AXES_3D]; // unit vectors
    double waist, focus;
    double cells[PLANE_AXES];     // the widths around `position`
    double to_between, to_inside; // the way to the plane of H, and on from there to that of E
} PlaneBeam;

PlaneBeam plane_beam_of(const Media *media, const Source *source);

// The beam at one frequency.
typedef struct {
    const PlaneBeam *beam;
    double complex k, h_immittance;
    double low[PLANE_AXES], high[PLANE_AXES]; // the range of s
    // Waves that graze the plane are faded out. This is the beam's spectrum where that begins, as a
    // share of its peak.
    double at_fade;
    double complex scale; // gives 1 V/m at the waist's centre
    double power;         // W, or W/m, at that amplitude
} BeamSpectrum;

BeamSpectrum beam_spectrum_at(const PlaneBeam *beam, double frequency);
// How far from `position` the beam reaches in the plane.
double beam_spectrum_reach(const BeamSpectrum *spectrum);

// The E along each axis of the plane, and the H that goes with it, as in an IncidentSample. They
// are densities over s, on the normal through `position`.
typedef struct {
    double complex e[PLANE_AXES], h[PLANE_AXES];
} BeamWave;

BeamWave beam_spectrum_wave(const BeamSpectrum *spectrum, const double s[PLANE_AXES]);

// Evenly spaced values of s along one axis.
typedef struct {
    double first, step;
    size_t count;
} WaveFan;

WaveFan beam_spectrum_fan(const BeamSpectrum *spectrum, size_t plane_axis, size_t count);

// The phase that a wave gains over a way among cells of one width.
static inline double complex grid_phase(double complex k, double width, double way) {
    return 2 * casin(k * width / 2) * way / width;
}
