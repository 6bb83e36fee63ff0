// A plane wave in flat layers at one frequency, exactly as the grid carries it: the transmission
// line model of a stratified medium (Chew, Waves and Fields in Inhomogeneous Media, 1995, chapter
// 2), with the grid's differences in place of derivatives.
//
// The field is a profile along the normal times the waves of grid/axis_wave.h along the layers,
// whose differences act as i K, with K = k sin θ. With E and H as in grid/tangential.h, each
// polarisation then obeys
//
//   u(after) - u(before) = i c w u
//
// where u is the tangential E at the nodes and the tangential H between them. c is the site's
// immittance m, less K² / m of any normal field that lies beside it.
#pragma once

#include "grid/axis_wave.h"
#include "sources/plane_wave.h"

// The profile's points lie half a cell apart, from the side by which the wave enters the domain to
// the other. Each has the tangential components of one field, and the normal one of the other.
typedef struct {
    const PlaneWave *wave;
    int64_t count;
    double complex (*profile)[AXES_3D]; // [point][component]
    AxisWave along[AXES_3D];            // empty unless the wave travels along the layers there
    double complex *series, *ratios;    // working memory
} LayeredWave;

// If memory runs out, the pool's `failed` is set.
LayeredWave layered_wave_create(const PlaneWave *wave, Pool *pool);
// The two factors, for an incoming E of 1 at the wave's origin.
void layered_wave_solve_profile(LayeredWave *stack, double frequency);
void layered_wave_solve_along(LayeredWave *stack, double frequency);

// A site's point in the profile.
int64_t layered_wave_point(const LayeredWave *stack, Site site);
// The product of both factors, at a site in the wave's box or beside it.
double complex layered_wave_field(const LayeredWave *stack, Site site);
// The H of grid/tangential.h that goes with a slot of E, over that component of this wave.
static inline double layered_wave_h_sign(Slot e_slot, Axis normal) {
    return slot_axis(e_slot) == next_axis(normal) ? 1 : -1;
}

// About how long the wave takes to cross the layers once, in seconds.
double layered_wave_transit(const LayeredWave *stack, double frequency);
