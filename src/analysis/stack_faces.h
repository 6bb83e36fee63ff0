// The closed surfaces over which a far field beside a stack is summed: the monitor's box, and the
// outermost slice of cells at each side that a guide crosses.
#pragma once

#include "analysis/spectra.h"
#include "analysis/stack_wave.h"
#include "grid/axis_wave.h"

// Arrays run along the two axes of the layers, and then along this one.
enum { ACROSS_LAYERS = 2 };

// One of the monitor's faces, or the strip of it that lies around a slice.
typedef struct {
    const FluxFace *face;
    size_t number;                          // among the monitor's faces
    int64_t first[AXES_3D], count[AXES_3D]; // among its sites
    double *shares[AXES_3D];                // of their widths
    int64_t *points[AXES_3D];      // of those: in the AxisWaves, and doubled indices in the stack
    FaceField *fields;             // times their areas
    FaceField *summed[WAVE_KINDS]; // of a face that cuts the layers: across them, with E' and H'
} StackFace;

typedef struct {
    StackFace *faces;
    size_t count;
    // Of a slice.
    Direction outwards;
    double width;
    double complex ratio; // of the guide's field on its outer face to that on its inner
} StackSurface;

// The box comes first.
typedef struct {
    const Spectra *spectra;
    Axis axes[AXES_3D]; // of the arrays; right-handed
    StackSurface items[1 + AXES_3D * SIDE_COUNT];
    size_t count;
} StackSurfaces;

// If memory runs out, the pool's `failed` is set.
StackSurfaces stack_surfaces_create(const Spectra *spectra, Pool *pool);
// Turns to a frequency.
void stack_surfaces_load(StackSurfaces *surfaces, size_t bin);
