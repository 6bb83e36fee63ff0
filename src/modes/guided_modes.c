#include "modes/guided_modes.h"

#include "core/constants.h"
#include "core/format.h"
#include "modes/slab_mode.h"
#include "modes/slant.h"
#include "scenario/limits.h"

// The grid's checks do not foresee a slow mode, so one with fewer cells a wavelength gets a
// warning.
static const double FEWEST_CELLS = 10;
// Frequencies this close are the same. A 2-D mode's slope is taken over the second share.
static const double SAME_FREQUENCY = 1e-9, FREQUENCY_STEP = 1e-5;

static const char *remedy_for(const GuidedModes *modes) {
    const GuideSpan *span = &modes->guide.across[ACROSS_U];
    if (modes->track ? modes->track->cladding == 0
                     : !span->open[SIDE_LOW] && !span->open[SIDE_HIGH]) {
        return "keep the band above the cut-off";
    }
    return modes->track ? "keep the band to higher frequencies, with the rectangle around the core "
                          "and its corners in the cladding, off any denser substrate"
                        : "keep the band to higher frequencies, with the line across the core and "
                          "far into the cladding";
}

static Status report_unguided(const GuidedModes *modes, double frequency, int64_t guided,
                              Report *report) {
    const GuideLine *line = &modes->guide.line;
    return report_error(
        report, section_origin(line->section, "mode"),
        "'mode' %lld of '%s' is not guided at %s (%s), where its %s finds %lld %smode%s, counted "
        "from 0; %s%s",
        (long long)line->mode, line->section->name, format_quantity(frequency, "Hz", 4).text,
        format_quantity(SPEED_OF_LIGHT / frequency, "m", 4).text, guide_noun(&modes->guide),
        (long long)guided, (const char *[]){"", "te ", "tm "}[line->family], guided == 1 ? "" : "s",
        guided > 0 ? "take a lower mode, or " : "", remedy_for(modes));
}

static Status solve(const GuidedModes *modes, size_t number, double frequency, Pool *pool,
                    Mode *mode, int64_t *guided, Report *report) {
    const Guide *guide = &modes->guide;
    const ModeTrack *track = modes->track;
    if (!track) {
        return slab_mode_solve(guide, guide->line.mode + (int64_t)number, frequency, pool, mode,
                               guided, report);
    }
    *mode = (Mode){0};
    *guided = index_min(track->guided, guide->line.mode + (int64_t)number);
    if (number >= track->mode_count ||
        frequency < mode_track_end(track, number) * (1 - SAME_FREQUENCY)) {
        return STATUS_OK;
    }
    if (!mode_allocate(guide, pool, mode)) {
        return report_out_of_memory(report);
    }
    mode_track_interpolate(track, guide, number, frequency, mode);
    return STATUS_OK;
}

Status guided_modes_solve(const GuidedModes *modes, size_t number, double frequency, Pool *pool,
                          Mode *mode, Report *report) {
    int64_t guided;
    return solve(modes, number, frequency, pool, mode, &guided, report);
}

Status guided_modes_solve_slope(const GuidedModes *modes, size_t number, double frequency,
                                Pool *pool, Mode *mode, Report *report) {
    TRY(guided_modes_solve(modes, number, frequency, pool, mode, report));
    if (modes->track || !mode->fields[0]) {
        return STATUS_OK;
    }
    Mode above, below;
    const double step = FREQUENCY_STEP * frequency;
    TRY(guided_modes_solve(modes, number, frequency + step, pool, &above, report));
    TRY(guided_modes_solve(modes, number, frequency - step, pool, &below, report));
    const double steps = (above.fields[0] != NULL) + (below.fields[0] != NULL);
    mode->slope =
        ((above.fields[0] ? above : *mode).kappa - (below.fields[0] ? below : *mode).kappa) /
        (fmax(steps, 1) * step);
    return STATUS_OK;
}

Status guided_mode_solve(const GuidedModes *modes, double frequency, Pool *pool, Mode *mode,
                         Report *report) {
    int64_t guided;
    TRY(solve(modes, 0, frequency, pool, mode, &guided, report));
    return mode->fields[0] ? STATUS_OK : report_unguided(modes, frequency, guided, report);
}

Status guided_mode_index(const GuidedModes *modes, double frequency, double *index,
                         Report *report) {
    Pool pool = {0};
    Mode mode = {.kappa =
                     modes->track ? csqrt(mode_track_eigenvalue(modes->track, 0, frequency)) : 0};
    const Status status =
        modes->track ? STATUS_OK : guided_mode_solve(modes, frequency, &pool, &mode, report);
    *index = creal(mode_index(&modes->guide, &mode, frequency));
    pool_free(&pool);
    return status;
}

static bool have_same_sites(const Guide *a, const Guide *b) {
    bool same =
        site_compare(guide_site(a, E_U, (GuidePlace){0}), guide_site(b, E_U, (GuidePlace){0})) == 0;
    for (Across across = ACROSS_U; across < ACROSS_AXES; across++) {
        same &= a->across[across].count == b->across[across].count &&
                a->across[across].axis == b->across[across].axis &&
                a->across[across].slant == b->across[across].slant;
    }
    return same;
}

static const GuidedModes *find_solved(const ModeCache *cache, const GuidedModes *wanted) {
    const GuideLine *line = &wanted->guide.line;
    for (const GuidedModes *modes = cache->last; modes; modes = modes->earlier) {
        if (have_same_sites(&modes->guide, &wanted->guide) && modes->count == wanted->count &&
            modes->guide.line.mode == line->mode && modes->guide.line.family == line->family &&
            fabs(modes->band.high / wanted->band.high - 1) < SAME_FREQUENCY &&
            modes->band.low < wanted->band.low * (1 + SAME_FREQUENCY)) {
            return modes;
        }
    }
    return NULL;
}

// Sets `is_new` unless the same section has asked for them before.
static Status open_modes(GuidedModes *modes, ModeCache *cache, bool *is_new, Report *report) {
    Guide *guide = &modes->guide;
    TRY(guide->media->scenario->run.release == 1 ? STATUS_OK : slant_find(guide, report));
    const GuidedModes *solved = find_solved(cache, modes);
    *is_new = !solved || solved->guide.line.section->name != guide->line.section->name;
    if (solved) {
        memcpy(guide->mixtures, solved->guide.mixtures, sizeof guide->mixtures);
        modes->track = solved->track;
    } else if (!slant_mix(guide, cache->pool)) {
        return report_out_of_memory(report);
    } else if (grid_is_3d(guide->media->grid)) {
        if (guide->line.mode >= LIMIT_MODES) {
            return report_error(report, section_origin(guide->line.section, "mode"),
                                "in 3-D, 'mode' of '%s' must be below %d",
                                guide->line.section->name, LIMIT_MODES);
        }
        ModeTrack *track = pool_allocate(cache->pool, 1, sizeof *track);
        TRY(track ? mode_track_build(guide, modes->band, modes->count, cache->pool, track, report)
                  : report_out_of_memory(report));
        modes->track = track;
    }
    if (!conductors_find(&modes->guide, modes->band.high, cache->pool, &modes->conductors)) {
        return report_out_of_memory(report);
    }
    modes->earlier = cache->last;
    cache->last = modes;
    return STATUS_OK;
}

static Status check_cells(const Guide *guide, const Mode *mode, double frequency, Report *report) {
    const Media *media = guide->media;
    const double wavelength =
        SPEED_OF_LIGHT / frequency / creal(mode_index(guide, mode, frequency));
    const double cells =
        wavelength /
        grid_width(media->grid, guide_site(guide, H_V, (GuidePlace){0}), guide->face.normal);
    const Origin origin = section_origin(guide->line.section, "from");
    const ShortText enough = format_quantity(wavelength / FEWEST_CELLS, "m", 3);
    if (creal(mode->kappa) * guide_step(guide) >= 2) {
        return report_error(
            report, origin,
            "the mode of '%s' cannot travel on cells this long; make them far shorter along %c",
            guide->line.section->name, "xyz"[guide->face.normal]);
    }
    if ((media->scenario->domain.graded || grid_is_3d(media->grid)) && cells < FEWEST_CELLS) {
        report_warning(
            report, origin,
            "the mode of '%s' has only %g cells per wavelength along its guide, so it "
            "travels too slowly; give the guide a [refine] with a 'cell' under %s along %c",
            guide->line.section->name, floor(10 * cells) / 10, enough.text,
            "xyz"[guide->face.normal]);
    }
    return STATUS_OK;
}

void guided_modes_warn_of_tail(const Guide *guide, double tail, Report *report) {
    if (tail > LONGEST_TAIL) {
        report_warning(report, section_origin(guide->line.section, "from"),
                       "the %s of '%s' ends where the mode's field is still about %.0f%% of its "
                       "peak; move 'from' and 'to' further into the cladding",
                       guide_noun(guide), guide->line.section->name, 100 * tail);
    }
}

static Status describe_guide(const GuidedModes *modes, Report *report) {
    const Guide *guide = &modes->guide;
    const char *name = guide->line.section->name;
    if (guide_is_slanted(guide)) {
        report_note(report,
                    "the guide of '%s' crosses its %s at %.3g° from the normal, so its mode is "
                    "solved at right angles to it and turned",
                    name, guide_noun(guide),
                    fabs(guide->across[ACROSS_U].slant + guide->across[ACROSS_V].slant) * 180 / PI);
    }
    if (modes->track && modes->track->abrupt > 0) {
        report_warning(report, section_origin(guide->line.section, "mode"),
                       "a mode of '%s' mixes with another near %s, too abruptly to be followed, so "
                       "results there are doubtful; keep the band to one side",
                       name, format_quantity(modes->track->abrupt, "Hz", 4).text);
    }
    return guide->media->scenario->run.release == 1 ? STATUS_OK
                                                    : slant_check_straight(guide, report);
}

// `lowest` is where the first mode must still be guided.
static Status check_modes(const GuidedModes *modes, double lowest, bool is_alone, Pool *pool,
                          Report *report) {
    Mode low, high;
    const bool is_tracked = modes->track && modes->track->mode_count > 0;
    if (is_tracked && lowest < mode_track_end(modes->track, 0) * (1 - SAME_FREQUENCY)) {
        const double end = mode_track_end(modes->track, 0);
        return report_error(report, section_origin(modes->guide.line.section, "mode"),
                            "'mode' %lld of '%s' is not guided below about %s (%s); %s",
                            (long long)modes->guide.line.mode, modes->guide.line.section->name,
                            format_quantity(end, "Hz", 3).text,
                            format_quantity(SPEED_OF_LIGHT / end, "m", 3).text, remedy_for(modes));
    }
    TRY(guided_mode_solve(modes, modes->track && !is_tracked ? modes->band.high : lowest, pool,
                          &low, report));
    TRY(guided_mode_solve(modes, modes->band.high, pool, &high, report));
    TRY(check_cells(&modes->guide, &high, modes->band.high, report));
    guided_modes_warn_of_tail(&modes->guide, is_alone ? fmax(low.tail, high.tail) : 0, report);
    return describe_guide(modes, report);
}

static Status open_checked(GuidedModes wanted, bool is_alone, ModeCache *cache,
                           const GuidedModes **opened, Report *report) {
    GuidedModes *modes = pool_copy(cache->pool, &wanted, 1, sizeof wanted);
    bool is_new = false;
    TRY(modes ? open_modes(modes, cache, &is_new, report) : report_out_of_memory(report));
    *opened = modes;
    Pool scratch = {0};
    Report repeated = {0};
    const Status status = check_modes(modes, is_alone ? modes->band.low : modes->band.high,
                                      is_alone, &scratch, is_new ? report : &repeated);
    pool_free(&scratch);
    report_free(&repeated);
    return status;
}

Status guided_mode_open(const Guide *guide, Band band, ModeCache *cache, const GuidedModes **modes,
                        Report *report) {
    return open_checked((GuidedModes){*guide, band, .count = 1}, true, cache, modes, report);
}

Status guided_modes_open(const Guide *guide, Band band, size_t count, ModeCache *cache,
                         const GuidedModes **modes, Report *report) {
    return open_checked((GuidedModes){*guide, band, .count = count}, false, cache, modes, report);
}
