// In the frequency domain a site's update is Y f - curl f = w, with w its current, and
//
//   Y = -2i sin(ω dt / 2) ε / (m ε∞)
//
// where ε∞ is the part of ε that acts within a step. Multiplied by each site's signed volume V,
// these equations are symmetric: the grid is reciprocal. So if an objective changes by Re Σ b df,
// and λ is the field of the currents w = b / V, then a change of the media changes it by -Re Σ V λ
// dY f.
#pragma once

#include "core/constants.h"
#include "model/model.h"

// V: in reference lengths, negative in PHASE_H, and halved by each mirror plane that the site is
// on.
static inline double signed_volume(const Media *media, Site site) {
    double volume = slot_phase(site.slot) == PHASE_E ? 1 : -1;
    for (Axis axis = AXIS_X; axis < grid_axes(media->grid); axis++) {
        const FoldAxis *fold = &media->part.fold.axes[axis];
        const int64_t place = 2 * site_index(site, axis) + slot_is_staggered(site.slot, axis);
        const bool on_plane = fold->parity != 0 && (place == fold->low || place == fold->high);
        volume *= grid_relative_width(media->grid, site, axis) / (on_plane ? 2 : 1);
    }
    return volume;
}

// A slot's phasor is its DFT sum times this, and the stride. PHASE_H is half a step behind.
static inline double complex sum_lag(const Grid *grid, Slot slot, double frequency) {
    return slot_phase(slot) == PHASE_E ? 1 : cexp(-I * PI * frequency * grid->dt);
}

// The place of the nearest among rising frequencies.
static inline size_t nearest_frequency(Numbers frequencies, double hertz) {
    size_t k = 0;
    while (k + 1 < frequencies.count &&
           frequencies.values[k + 1] - hertz < hertz - frequencies.values[k]) {
        k++;
    }
    return k;
}
