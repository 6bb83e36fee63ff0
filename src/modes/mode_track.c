#include "modes/mode_track.h"

#include "core/format.h"
#include "modes/vector_solver.h"
#include "scenario/limits.h"

enum {
    BATCH = 4,
    MOST_OVERTAKING = 6,
    INTERPOLATED_POINTS = 4,
    PREDICTING_POINTS = 3,
    MOST_POINTS = 200
};

// How far a field may lie from what one, two or three earlier points predict. Interpolation between
// the points is then some twenty times closer.
static const double TOLERANCES[PREDICTING_POINTS] = {0.1, 0.02, 0.005};
// Steps as shares of the frequency, and the least as a share of the band.
static const double FIRST_STEP = 0.15, LONGEST_STEP = 0.5, SHORTEST_STEP = 0.01,
                    BAND_SHARE = 1.0 / 64;
// A field this far from its prediction is another mode's, or changes abruptly.
static const double LOST = 1, DOUBTFUL = 0.5, ABRUPT = 0.1;
// The shift lies this much above the highest mode of the last point.
static const double HEADROOM = 1.05;

typedef struct {
    CrossSection section;
    LIST(TrackPoint) points;
    size_t mode_count;
    size_t rank;        // how many modes had to be found at the last point
    double top;         // there: the highest K over k²
    bool is_degenerate; // some mode was, at some point
    Pool *pool, scratch;
} Tracker;

static size_t field_elements(const Guide *guide) {
    return GUIDE_FIELDS * guide_size(guide);
}

static size_t points_of(const TrackPoint *points, size_t count, size_t mode) {
    while (count > 0 && !points[count - 1].samples[mode].fields) {
        count--;
    }
    return count;
}

// Lagrange's polynomial through some points.
static void combine_points(const TrackPoint *points, size_t count, size_t mode, double frequency,
                           size_t elements, ModeSample *sum) {
    memset(sum->fields, 0, elements * sizeof *sum->fields);
    sum->slope = sum->tail = 0;
    for (size_t k = 0; k < count; k++) {
        const ModeSample *sample = &points[k].samples[mode];
        double weight = 1;
        for (size_t n = 0; n < count; n++) {
            weight *= n == k ? 1
                             : (frequency - points[n].frequency) /
                                   (points[k].frequency - points[n].frequency);
        }
        for (size_t n = 0; n < elements; n++) {
            sum->fields[n] += weight * sample->fields[n];
        }
        sum->slope += weight * sample->slope;
        sum->tail += weight * sample->tail;
    }
}

// Hermite's cubic between a point and the next.
static double complex eigenvalue_between(const TrackPoint *point, size_t mode, double frequency) {
    const ModeSample *a = &point[0].samples[mode], *b = &point[1].samples[mode];
    const double span = point[1].frequency - point[0].frequency,
                 t = (frequency - point[0].frequency) / span;
    const double complex rise = b->eigenvalue - a->eigenvalue;
    return a->eigenvalue + t * rise +
           t * (1 - t) * ((1 - t) * (span * a->slope - rise) - t * (span * b->slope - rise));
}

double mode_track_end(const ModeTrack *track, size_t mode) {
    return track->points[points_of(track->points, track->point_count, mode) - 1].frequency;
}

// The point at the upper end of a frequency's interval, among the first `count`.
static int64_t point_above(const ModeTrack *track, int64_t count, double frequency) {
    int64_t above = 0;
    while (above + 2 < count && track->points[above + 1].frequency > frequency) {
        above++;
    }
    return above;
}

double complex mode_track_eigenvalue(const ModeTrack *track, size_t mode, double frequency) {
    const int64_t count = (int64_t)points_of(track->points, track->point_count, mode);
    return count > 1 ? eigenvalue_between(track->points + point_above(track, count, frequency),
                                          mode, frequency)
                     : track->points->samples[mode].eigenvalue;
}

void mode_track_interpolate(const ModeTrack *track, const Guide *guide, size_t number,
                            double frequency, Mode *mode) {
    const int64_t count = (int64_t)points_of(track->points, track->point_count, number);
    const int64_t used = index_min(count, INTERPOLATED_POINTS);
    const int64_t first =
        index_max(index_min(point_above(track, count, frequency) - 1, count - used), 0);
    ModeSample sample = {mode_track_eigenvalue(track, number, frequency),
                         .fields = mode->fields[0]};
    combine_points(track->points + first, (size_t)used, number, frequency, field_elements(guide),
                   &sample);
    sample_to_mode(guide, &sample, frequency, mode);
}

static void scale_sample(const VectorSolver *solver, double complex factor, ModeSample *sample) {
    for (size_t n = 0; n < solver_sample_size(solver); n++) {
        sample->fields[n] *= factor;
    }
}

// Keeps copies of the samples.
static bool add_point(Tracker *tracker, const VectorSolver *solver, ModeSample *samples) {
    if (!solver_finish(solver, samples, tracker->mode_count)) {
        return false;
    }
    const TrackPoint point = {
        solver->op.frequency,
        pool_copy(tracker->pool, samples, tracker->mode_count, sizeof *samples)};
    for (size_t m = 0; point.samples && m < tracker->mode_count; m++) {
        point.samples[m].fields =
            samples[m].fields
                ? pool_copy(tracker->pool, samples[m].fields,
                            field_elements(tracker->section.guide), sizeof(double complex))
                : NULL;
    }
    tracker->top = creal(solver->found[0].eigenvalue) / pow(solver->op.wave_number, 2);
    for (size_t k = 0; k < solver->count; k++) {
        tracker->is_degenerate |= solver_set_end(solver, k) > k + 1;
    }
    return !tracker->pool->failed && LIST_PUSH(&tracker->points, point);
}

// Lists up to `most` guided modes of the line's family. Returns their number.
static size_t list_family(const VectorSolver *solver, size_t most, size_t *listed) {
    const ModeFamily family = solver->op.section->guide->line.family;
    size_t count = 0;
    for (size_t k = 0; k < solver->count && count < most; k++) {
        const bool is_te = sample_te_fraction(solver->op.section, &solver->found[k]) > 0.5 - 1e-6;
        if (solver_guides(solver, &solver->found[k]) &&
            (family == MODES_ALL || is_te == (family == MODES_TE))) {
            listed[count++] = k;
        }
    }
    return count;
}

// Returns false on a failure.
static bool find_family(VectorSolver *solver, size_t wanted, size_t *listed, size_t *count) {
    for (size_t completed = 0;;) {
        *count = list_family(solver, wanted, listed);
        const size_t missing = wanted - *count;
        if (missing > 0 && solver_has_more(solver) && solver->count < 2 * (size_t)LIMIT_MODES) {
            if (!solver_extend(solver, missing < BATCH ? missing : BATCH)) {
                return false;
            }
        } else if (completed == solver->count) {
            return true;
        } else if (solver_complete(solver)) {
            completed = solver->count;
        } else {
            return false;
        }
    }
}

static bool number_modes(Tracker *tracker, VectorSolver *solver, size_t count, ModeTrack *track) {
    const size_t first = (size_t)tracker->section.guide->line.mode;
    size_t *listed = pool_allocate(&tracker->scratch, first + count, sizeof *listed), found = 0;
    ModeSample *samples = pool_allocate(&tracker->scratch, count, sizeof *samples);
    if (tracker->scratch.failed || !find_family(solver, first + count, listed, &found)) {
        return false;
    }
    track->guided = (int64_t)found;
    track->cladding = sqrt(solver->cladding) / solver->op.wave_number;
    for (size_t m = first; m < found; m++) {
        ModeSample *sample = &samples[tracker->mode_count++];
        *sample = solver->found[listed[m]];
        scale_sample(solver, sample_normaliser(&tracker->section, sample), sample);
        tracker->rank = listed[m] + 1;
    }
    return tracker->mode_count == 0 || add_point(tracker, solver, samples);
}

// Among the sets of degenerate modes, projects the prediction onto the one that comes nearest.
// Returns the distance between the two, and raises `rank` to the end of that set.
static double match_mode(const VectorSolver *solver, const ModeSample *predicted, ModeSample *match,
                         size_t *rank) {
    const CrossSection *section = solver->op.section;
    double complex weights[2 * LIMIT_MODES + 4 * MOST_OVERTAKING];
    size_t best = 0;
    double most = -1;
    for (size_t first = 0, end; first < solver->count; first = end) {
        end = solver_set_end(solver, first);
        double share = 0;
        for (size_t k = first; k < end && end <= COUNT_OF(weights); k++) {
            const ModeSample *found = &solver->found[k];
            weights[k] =
                samples_product(section, predicted, found) / samples_product(section, found, found);
            share += pow(cabs(weights[k]), 2) * creal(samples_overlap(section, found, found));
        }
        best = share > most ? first : best;
        most = fmax(most, share);
    }
    const size_t end = solver_set_end(solver, best);
    solver_combine(solver, best, end - best, weights + best, match);
    if (!(most > 0) || !solver_guides(solver, match)) {
        return INFINITY;
    }
    const double complex factor = sample_normaliser(section, match);
    const double overlap = creal(factor * samples_overlap(section, predicted, match));
    scale_sample(solver, copysign(1, overlap) * factor, match);
    const double distance =
        sqrt(fabs(creal(samples_overlap(section, predicted, predicted)) + 1 - 2 * fabs(overlap)));
    *rank = distance < LOST && end > *rank ? end : *rank;
    return distance;
}

// One try at the next point.
typedef struct {
    VectorSolver solver;
    ModeSample *samples;
    double *distances, worst;
    size_t rank;
} Trial;

static void match_modes(const Tracker *tracker, Trial *trial, ModeSample *predicted) {
    const size_t count = tracker->points.count,
                 used = (size_t)index_min((int64_t)count, PREDICTING_POINTS);
    trial->worst = 0;
    trial->rank = 1;
    for (size_t m = 0; m < tracker->mode_count; m++) {
        if (trial->samples[m].fields) {
            combine_points(tracker->points.items + count - used, used, m,
                           trial->solver.op.frequency,
                           ACROSS_AXES * guide_size(tracker->section.guide), predicted);
            trial->distances[m] =
                match_mode(&trial->solver, predicted, &trial->samples[m], &trial->rank);
            trial->worst = fmax(trial->worst, trial->distances[m]);
        }
    }
}

static double shift_at(const Tracker *tracker, double frequency) {
    const double ceiling = cross_section_ceiling(&tracker->section, frequency);
    return pow(guide_wave_number(tracker->section.guide, frequency), 2) *
           (tracker->top > 0 ? fmin(ceiling, HEADROOM * tracker->top) : ceiling);
}

static bool try_point(const Tracker *tracker, double frequency, Trial *trial) {
    VectorSolver *solver = &trial->solver;
    if (!solver_open(&tracker->section, frequency, shift_at(tracker, frequency), solver)) {
        return false;
    }
    Pool *pool = &solver->pool;
    ModeSample predicted = {.fields = pool_allocate(pool, field_elements(tracker->section.guide),
                                                    sizeof(double complex))};
    trial->samples = pool_allocate(pool, tracker->mode_count, sizeof *trial->samples);
    trial->distances = pool_allocate(pool, tracker->mode_count, sizeof *trial->distances);
    for (size_t m = 0; m < tracker->mode_count && !pool->failed; m++) {
        if (tracker->points.items[tracker->points.count - 1].samples[m].fields) {
            trial->samples[m].fields =
                pool_allocate(pool, solver_sample_size(solver), sizeof(double complex));
        }
    }
    for (size_t more = tracker->rank; !pool->failed; more = 2) {
        if (!solver_extend(solver, more) || (tracker->is_degenerate && !solver_complete(solver))) {
            return false;
        }
        match_modes(tracker, trial, &predicted);
        if (trial->worst < DOUBTFUL || !solver_has_more(solver) ||
            solver->count >= tracker->rank + MOST_OVERTAKING) {
            return true;
        }
    }
    return false;
}

// A mode that is lost even so has been cut off. Returns whether any is left.
static bool drop_lost(const Tracker *tracker, Trial *trial, ModeTrack *track) {
    bool any = false;
    for (size_t m = 0; m < tracker->mode_count; m++) {
        if (trial->distances[m] >= LOST) {
            trial->samples[m].fields = NULL;
        } else if (trial->distances[m] > ABRUPT) {
            track->abrupt = trial->solver.op.frequency;
        }
        any |= trial->samples[m].fields != NULL;
    }
    return any;
}

// The step follows the error of the prediction.
static bool follow(Tracker *tracker, Band band, ModeTrack *track, double *frequency) {
    double step = fmin((band.high - band.low) / 2, FIRST_STEP * band.high);
    bool solved = true, any = true;
    for (double last = band.high; last > band.low && solved && any;) {
        const double left = last - band.low,
                     shortest = fmin(BAND_SHARE * (band.high - band.low), SHORTEST_STEP * last);
        step = fmin(fmax(step, shortest), LONGEST_STEP * last);
        step = left < 1.2 * step ? left : fmin(step, left / 2);
        *frequency = step == left ? band.low : last - step;
        const int order = (int)index_min((int64_t)tracker->points.count, PREDICTING_POINTS);
        Trial trial = {0};
        solved = try_point(tracker, *frequency, &trial);
        const double excess = trial.worst / TOLERANCES[order - 1];
        if (solved &&
            (excess <= 1 || step <= 1.2 * shortest || tracker->points.count >= MOST_POINTS)) {
            any = drop_lost(tracker, &trial, track);
            solved = !any || add_point(tracker, &trial.solver, trial.samples);
            tracker->rank = trial.rank;
            last = *frequency;
            step *= fmin(fmax(0.9 * pow(excess, -1.0 / order), 1), 2.5);
        } else {
            step /= excess > 8 ? 3 : 2;
        }
        solver_free(&trial.solver);
    }
    return solved;
}

Status mode_track_build(const Guide *guide, Band band, size_t count, Pool *pool, ModeTrack *track,
                        Report *report) {
    *track = (ModeTrack){0};
    Tracker tracker = {.pool = pool};
    VectorSolver solver = {0};
    double frequency = band.high;
    bool solved = cross_section_build(guide, &tracker.scratch, &tracker.section);
    if (solved && tracker.section.unknown_count > 0) {
        solved = solver_open(&tracker.section, frequency, shift_at(&tracker, frequency), &solver) &&
                 number_modes(&tracker, &solver, count, track);
    }
    solver_free(&solver);
    solved = solved && (tracker.mode_count == 0 || follow(&tracker, band, track, &frequency));
    track->point_count = tracker.points.count;
    track->points = pool_adopt(pool, tracker.points.items);
    track->mode_count = tracker.mode_count;
    pool_free(&tracker.scratch);
    if (!solved && !pool->failed) {
        return report_failure(report,
                              "the mode solver fails for '%s' at %s, for want of memory or of "
                              "convergence; draw its rectangle "
                              "closer around the guide, or ask for fewer modes",
                              guide->line.section->name, format_quantity(frequency, "Hz", 4).text);
    }
    return pool->failed ? report_out_of_memory(report) : STATUS_OK;
}
