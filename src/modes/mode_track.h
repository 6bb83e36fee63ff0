// Follows the modes of a 3-D guide across a band. They are numbered at its highest frequency. From
// there down they are solved at as few frequencies as interpolation needs, and each is known again
// by its field, so it keeps its number where two cross.
#pragma once

#include "modes/vector_operator.h"

typedef struct {
    double frequency;
    ModeSample *samples; // one a mode; a mode that is cut off has no fields from there down
} TrackPoint;

typedef struct {
    const TrackPoint *points; // by falling frequency
    size_t point_count;
    size_t mode_count; // may be fewer than were asked for
    int64_t guided;    // at the band's top: how many of the family were found
    double cladding;   // there: the index below which modes leak away, or 0
    double abrupt;     // Hz: 0, or where a mode changes too fast to be followed
} ModeTrack;

// Takes `count` modes of the line's family, from its `mode` on. The track lives in the pool.
Status mode_track_build(const Guide *guide, Band band, size_t count, Pool *pool, ModeTrack *track,
                        Report *report);

// The lowest frequency at which a mode is known.
double mode_track_end(const ModeTrack *track, size_t mode);
// These two take a frequency from there up. `mode` has room for its fields.
double complex mode_track_eigenvalue(const ModeTrack *track, size_t mode, double frequency);
void mode_track_interpolate(const ModeTrack *track, const Guide *guide, size_t number,
                            double frequency, Mode *mode);
