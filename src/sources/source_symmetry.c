#include "sources/source_symmetry.h"

#include "grid/mirror.h"

// Amplitudes and unit vectors this close are equal.
static const double ALIKE = 1e-7;
// The currents' check takes the signals at this many steps, and at most this many currents.
enum { SAMPLED_STEPS = 16, MOST_CHECKED = 1 << 16 };
// Of the largest current.
static const double CURRENT_TOLERANCE = 1e-3;

// What a mirror changes of a source.
typedef struct {
    double middle[AXES_3D], span[AXES_3D]; // m; the span leads from one end of a line to the other
    double direction[AXES_3D];             // of a wave
    bool is_unsigned;                      // the span is the size of a mode's line or rectangle
} Pose;

static Pose pose_of(const Grid *grid, const Source *source) {
    const bool is_line = source_has_ends(source);
    Pose pose = {.is_unsigned = is_line && source->kind != SOURCE_LINE};
    for (Axis axis = AXIS_X; axis < grid_axes(grid); axis++) {
        const bool boxed = source->size[axis] > 0 && !grid_is_periodic(grid, axis);
        pose.span[axis] = is_line ? source->to[axis] - source->from[axis] : 0;
        pose.middle[axis] = is_line ? (source->from[axis] + source->to[axis]) / 2
                            : source->kind != SOURCE_PLANE ? source->position[axis]
                            : boxed                        ? source->center[axis]
                                                           : mirror_position(grid, axis);
    }
    if (source->kind == SOURCE_MODE) {
        pose.direction[source->direction.axis] = source->direction.sign;
    } else if (source->kind == SOURCE_PLANE || source->kind == SOURCE_BEAM) {
        pose.direction[AXIS_X] = cos(source->elevation) * cos(source->angle);
        pose.direction[AXIS_Y] = cos(source->elevation) * sin(source->angle);
        pose.direction[AXIS_Z] = sin(source->elevation);
    }
    return pose;
}

static Pose pose_mirrored(const Grid *grid, Pose pose, Axis axis) {
    pose.middle[axis] = 2 * mirror_position(grid, axis) - pose.middle[axis];
    pose.span[axis] = -pose.span[axis];
    pose.direction[axis] = -pose.direction[axis];
    return pose;
}

// 1 if two poses are the same, -1 if they are but for the order of a line's ends, and else 0.
static int poses_match(const Grid *grid, const Pose *a, const Pose *b) {
    bool forward = true, backward = true;
    for (Axis axis = AXIS_X; axis < grid_axes(grid); axis++) {
        const double tolerance = GRID_TOLERANCE * axis_smallest_cell(grid, axis);
        const double apart = a->middle[axis] - b->middle[axis];
        const double period = grid->to[axis] - grid->from[axis];
        if (fabs(grid_is_periodic(grid, axis) ? remainder(apart, period) : apart) > tolerance ||
            fabs(a->direction[axis] - b->direction[axis]) > ALIKE) {
            return 0;
        }
        forward &= fabs(a->is_unsigned ? fabs(a->span[axis]) - fabs(b->span[axis])
                                       : a->span[axis] - b->span[axis]) <= tolerance;
        backward &= fabs(a->span[axis] + b->span[axis]) <= tolerance;
    }
    return forward ? 1 : backward ? -1 : 0;
}

static bool nearly_equal(double a, double b) {
    return fabs(a - b) <= ALIKE * fabs(a);
}

// Whether they differ in no more than pose, amplitude and phase.
static bool sources_alike(const Source *a, const Source *b) {
    bool alike = a->kind == b->kind && a->component == b->component && a->mode == b->mode &&
                 a->family == b->family && a->follows_line == b->follows_line &&
                 nearly_equal(a->waist, b->waist) && nearly_equal(a->focus, b->focus) &&
                 nearly_equal(a->waveform.delay, b->waveform.delay);
    if (a->kind == SOURCE_BEAM) {
        alike &= a->direction.axis == b->direction.axis &&
                 abs(a->direction.sign) == abs(b->direction.sign);
    }
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        alike &= nearly_equal(a->size[axis], b->size[axis]);
    }
    return alike && waveforms_alike(&a->waveform, &b->waveform);
}

// The sum of the phasors of all sources that are like this one, and have that pose. Each port has a
// run of its own.
static double complex phasor_at(const Scenario *scenario, const Grid *grid, const Source *source,
                                Pose pose) {
    double complex sum = 0;
    for (const Source *other = scenario->sources;
         other < scenario->sources + scenario->source_count; other++) {
        const Pose own = pose_of(grid, other);
        const int match = poses_match(grid, &pose, &own);
        if (match != 0 && sources_alike(source, other) &&
            (scenario->port_count == 0 || other == source)) {
            sum += (other->follows_line ? match : 1) * other->amplitude *
                   cexp(I * other->waveform.phase);
        }
    }
    return sum;
}

// The amplitude of a source's image in a PMC plane, over its own. A wave in 2-D has the sign of its
// component along z, and the profile of mode n changes its sign n times.
static int image_sign(const Grid *grid, const Source *source, Axis axis) {
    const bool is_current = source->kind == SOURCE_POINT || source->kind == SOURCE_LINE ||
                            source->kind == SOURCE_LUMPED;
    const Slot slot = is_current || grid_is_3d(grid)
                          ? component_slot(source->component, grid->polarization)
                          : SLOT_EZ;
    const bool odd_profile =
        source->kind == SOURCE_MODE && axis != source->direction.axis && source->mode % 2 == 1;
    return source->follows_line
               ? 1
               : mirror_parity(grid, SYMMETRY_PMC, slot, axis) * (odd_profile ? -1 : 1);
}

// A TE mode's E lies along the first axis across the guide, and modes mostly differ along that
// axis.
static Symmetry likely_plane(const Source *source, Axis axis) {
    const bool is_first = axis == (source->direction.axis == AXIS_X ? AXIS_Y : AXIS_X);
    const bool is_along_e = is_first == (source->family != MODES_TM);
    return is_along_e != (is_first && source->mode % 2 == 1) ? SYMMETRY_PEC : SYMMETRY_PMC;
}

SourceSymmetry sources_symmetry(const Scenario *scenario, const Grid *grid, Axis axis) {
    SourceSymmetry found = {0};
    for (size_t k = 0; k < scenario->source_count && !found.lone; k++) {
        const Source *source = &scenario->sources[k];
        const Pose pose = pose_of(grid, source);
        const double complex in_pmc =
            image_sign(grid, source, axis) * phasor_at(scenario, grid, source, pose);
        const double complex given =
            phasor_at(scenario, grid, source, pose_mirrored(grid, pose, axis));
        const double tolerance = ALIKE * fabs(source->amplitude);
        const bool pmc = cabs(given - in_pmc) <= tolerance, pec = cabs(given + in_pmc) <= tolerance;
        if (source->kind == SOURCE_MODE && grid_is_3d(grid) && pmc != pec) {
            found.likely =
                found.likely != SYMMETRY_NONE ? found.likely : likely_plane(source, axis);
            continue;
        }
        const Source **first = pmc ? &found.needs_pmc : pec ? &found.needs_pec : &found.lone;
        *first = *first || (pmc && pec) ? *first : source;
    }
    return found;
}

// One number for each signal: a blend of its values at some steps. False if memory ran out.
static bool blend_signals(Sources *sources, double dt, double *blend) {
    Signals *signals = &sources->signals;
    Real *values = calloc(signals->count + 1, sizeof *values);
    if (!values) {
        return false;
    }
    for (int n = 1; n <= SAMPLED_STEPS; n++) {
        const double time = sources->excitations->end * n / SAMPLED_STEPS;
        signals_fill(signals, (int64_t)fmin(time / dt, INT32_MAX), 1, values);
        for (size_t k = 0; k < signals->count; k++) {
            blend[k] += sin(n * n) * values[k];
        }
    }
    signals_reset(signals);
    free(values);
    return true;
}

static int compare_site_to_current(const void *site, const void *current) {
    return site_compare(*(const Site *)site, ((const Current *)current)->site);
}

// `size` is raised to the sum of the terms' magnitudes.
static double current_at(const Problem *whole, Site site, const double *blend, double *size) {
    const Current *current = bsearch(&site, whole->currents, whole->current_count, sizeof *current,
                                     compare_site_to_current);
    double sum = 0, magnitude = 0;
    for (uint32_t k = 0; current && k < current->term_count; k++) {
        const CurrentTerm term = whole->terms[current->first_term + k];
        sum += term.weight * blend[term.signal];
        magnitude += fabs(term.weight * blend[term.signal]);
    }
    *size = fmax(*size, magnitude);
    return sum;
}

static const Source *source_at(const Media *media, const Sources *sources, Site site) {
    size_t k = 0;
    for (bool holds = false; !holds && k < media->scenario->source_count; k++) {
        const Box *box = &sources->items[k].sites;
        holds = true;
        for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
            holds &=
                site_index(site, axis) >= box->from[axis] && site_index(site, axis) < box->to[axis];
        }
    }
    return &media->scenario->sources[k - 1];
}

bool currents_find_asymmetry(const Media *media, Sources *sources, const Problem *whole, Axis axis,
                             const Source **found) {
    double *blend = calloc(whole->signal_count + 1, sizeof *blend);
    if (!blend || !blend_signals(sources, media->grid->dt, blend)) {
        free(blend);
        return false;
    }
    const FoldAxis *fold = &media->part.fold.axes[axis];
    double size = 0, worst = 0;
    Site worst_site = {0};
    for (size_t k = 0; k < whole->current_count; k += 1 + whole->current_count / MOST_CHECKED) {
        const Site site = whole->currents[k].site;
        const bool staggered = slot_is_staggered(site.slot, axis);
        const int64_t index = site_index(site, axis);
        const int64_t image = grid_wrap(media->grid, axis, fold->low - staggered - index);
        const double misfit =
            fabs(current_at(whole, site, blend, &size) -
                 (staggered ? -fold->parity : fold->parity) *
                     current_at(whole, site_moved(site, axis, image - index), blend, &size));
        worst_site = misfit > worst ? site : worst_site;
        worst = fmax(worst, misfit);
    }
    free(blend);
    *found = worst > CURRENT_TOLERANCE * size ? source_at(media, sources, worst_site) : NULL;
    return true;
}
