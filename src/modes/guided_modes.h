// The modes that a source or a monitor asks for, over a band, in 2-D and 3-D alike.
#pragma once

#include "modes/line_impedance.h"
#include "modes/mode_track.h"

typedef struct GuidedModes GuidedModes;
struct GuidedModes {
    Guide guide;
    Band band;
    size_t count;           // from the line's `mode` on
    const ModeTrack *track; // NULL in 2-D, where each frequency is solved by itself
    Conductors conductors;
    const GuidedModes *earlier;
};

// All of one model, so that a port's source and its monitor share one solution.
typedef struct {
    Pool *pool;
    const GuidedModes *last;
} ModeCache;

// Takes the line's one mode. Refuses it unless it is guided over the whole band, and warns if it
// does not fit the line or the cells.
Status guided_mode_open(const Guide *guide, Band band, ModeCache *cache, const GuidedModes **modes,
                        Report *report);
// Takes as many of `count` modes as are guided at the band's top. Refuses a guide with none.
Status guided_modes_open(const Guide *guide, Band band, size_t count, ModeCache *cache,
                         const GuidedModes **modes, Report *report);

// The fields live in the pool, and are NULL below the mode's cut-off.
Status guided_modes_solve(const GuidedModes *modes, size_t number, double frequency, Pool *pool,
                          Mode *mode, Report *report);
// The same with the mode's `slope`.
Status guided_modes_solve_slope(const GuidedModes *modes, size_t number, double frequency,
                                Pool *pool, Mode *mode, Report *report);
// For the one mode of guided_mode_open, which it refuses where it is not guided.
Status guided_mode_solve(const GuidedModes *modes, double frequency, Pool *pool, Mode *mode,
                         Report *report);

// The same for its real effective index alone.
Status guided_mode_index(const GuidedModes *modes, double frequency, double *index, Report *report);

// Warns if the line cuts a mode short.
void guided_modes_warn_of_tail(const Guide *guide, double tail, Report *report);
