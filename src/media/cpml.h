// The convolutional perfectly matched layer, or CPML (Roden and Gedney, Microwave and Optical
// Technology Letters 27, 334, 2000).
#pragma once

#include "media/cpml_profile.h"
#include "media/media.h"

// What the layers must absorb, beside the media's band.
typedef struct {
    const bool *surroundings; // as surroundings_find gives them
    bool continuous;          // whether a source is a continuous wave
    // The strongest pulse's spectrum at a frequency in Hz, as a share of its peak.
    double (*pulse_level)(const void *context, double frequency);
    const void *context;
    double cosine; // of the angle at which waves are known to meet the layers, or else 1
} CpmlLoad;

// The gradings of the sides that have a PML. It starts zeroed.
typedef struct {
    CpmlProfile profiles[AXES_3D * SIDE_COUNT]; // one for each width of cell in the layers
    double cells[AXES_3D * SIDE_COUNT];         // m: those widths
    size_t count;
} Cpml;

// Fills the problem's `cpml`. `earlier` is NULL, or another run's, whose fits are reused where
// they suit. Sets the pool's `failed` if memory runs out.
void cpml_build(const Media *media, const CpmlLoad *load, const Cpml *earlier, Pool *pool,
                Cpml *cpml, Problem *problem, Report *report);
