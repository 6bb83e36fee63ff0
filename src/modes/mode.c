#include "modes/mode.h"

#include "core/constants.h"
#include "grid/nodes.h"

bool mode_allocate(const Guide *guide, Pool *pool, Mode *mode) {
    const size_t size = guide_size(guide);
    double complex *all = pool_allocate(pool, GUIDE_FIELDS * size, sizeof *all);
    for (GuideField field = E_U; all && field < GUIDE_FIELDS; field++) {
        mode->fields[field] = all + field * size;
    }
    return all != NULL;
}

static Across slanted_across(const Guide *guide) {
    return guide->across[ACROSS_V].slant != 0 ? ACROSS_V : ACROSS_U;
}

// The width, over L, of the cells that would have the grid's dispersion along the guide's axis.
static double effective_step(const Guide *guide) {
    const Across across = slanted_across(guide);
    const GuideSpan *span = &guide->across[across];
    const double width = guide_width(guide, H_ALONG, across, span->count / 2) / cos(span->slant);
    return hypot(guide_step(guide) * pow(cos(span->slant), 2), width * pow(sin(span->slant), 2));
}

// The wave number times L.
static double complex mode_beta(const Guide *guide, const Mode *mode) {
    const double step = effective_step(guide);
    return 2 * casin(mode->kappa * step / 2) / step;
}

// In metres: what one unit of length along the normal stands for on the true grid.
static double true_length(const Guide *guide) {
    const Site site = guide_site(guide, H_V, (GuidePlace){0});
    return grid_width(guide->media->grid, site, guide->face.normal) / guide_step(guide);
}

double complex mode_index(const Guide *guide, const Mode *mode, double frequency) {
    return mode_beta(guide, mode) / true_length(guide) * SPEED_OF_LIGHT / (2 * PI * frequency);
}

double mode_group_index(const Guide *guide, const Mode *mode) {
    const double complex slope =
        mode->slope / ccos(mode_beta(guide, mode) * effective_step(guide) / 2);
    return creal(slope) / true_length(guide) * SPEED_OF_LIGHT / (2 * PI);
}

const double *guide_areas(const Guide *guide, GuideField field, Pool *pool) {
    const size_t row = (size_t)guide->across[ACROSS_U].count + 1;
    double *areas = pool_allocate(pool, guide_size(guide) + row, sizeof *areas);
    if (!areas) {
        return NULL;
    }
    double *widths = areas + guide_size(guide), height = 0;
    for (size_t n = 0; n < guide_size(guide); n++) {
        const GuidePlace place = guide_place(guide, n);
        if (n < row) {
            widths[n] = guide_width(guide, field, ACROSS_U, place.at[ACROSS_U]);
        }
        const size_t column = (size_t)(place.at[ACROSS_U] + 1);
        if (column == 0) {
            height = guide_width(guide, field, ACROSS_V, place.at[ACROSS_V]);
        }
        areas[n] = guide_element(guide, field, place) == (int64_t)n ? widths[column] * height : 0;
    }
    return areas;
}

static double squared(double complex value) {
    return creal(value) * creal(value) + cimag(value) * cimag(value);
}

double mode_te_fraction(const Guide *guide, const Mode *mode) {
    if (!grid_is_3d(guide->media->grid)) {
        return guide->media->grid->polarization == POLARIZATION_TE;
    }
    double sums[ACROSS_AXES] = {0};
    Pool pool = {0};
    for (Across across = ACROSS_U; across < ACROSS_AXES; across++) {
        const double *areas = guide_areas(guide, (GuideField)across, &pool);
        for (size_t n = 0; areas && n < guide_size(guide); n++) {
            sums[across] += areas[n] * squared(mode->fields[across][n]);
        }
    }
    pool_free(&pool);
    return sums[ACROSS_U] > 0 ? sums[ACROSS_U] / (sums[ACROSS_U] + sums[ACROSS_V]) : 0;
}

// What turns a mode into a wave. Lengths are in L, along the normal and from the line.
typedef struct {
    const Guide *guide;
    const Mode *mode;
    double sign;
    Across slanted;
    double cosine, sine;
    double complex beta;
    double e_plane, face;
    double middle; // the node at the mode's centre along the slanted axis
    const double *areas[ACROSS_AXES];
} WaveFrame;

// Interpolated between the sites along the slanted axis.
static double complex field_near(const WaveFrame *frame, GuideField field, GuidePlace place,
                                 double cells) {
    const double whole = floor(cells);
    double complex value = 0;
    for (int k = 0; k < 2; k++) {
        const int64_t element = guide_element(
            frame->guide, field, place_moved(place, frame->slanted, (int64_t)whole + k));
        value +=
            element < 0 ? 0 : (1 - fabs(whole + k - cells)) * frame->mode->fields[field][element];
    }
    return value;
}

static double node_of(const WaveFrame *frame, Across across, GuidePlace place) {
    return (double)(frame->guide->across[frame->slanted].first + place.at[frame->slanted]) +
           (across == frame->slanted ? 0.5 : 0);
}

static double middle_node(const WaveFrame *frame) {
    double total = 0, moment = 0;
    for (Across across = ACROSS_U; across < ACROSS_AXES; across++) {
        for (size_t n = 0; n < guide_size(frame->guide); n++) {
            const double weight = frame->areas[across][n] * squared(frame->mode->fields[across][n]);
            total += weight;
            moment += weight * node_of(frame, across, guide_place(frame->guide, n));
        }
    }
    return moment / total;
}

// Turns the fields into the grid's frame. The guide has moved sideways where it meets the face.
static void set_slanted(const WaveFrame *frame, Across across, size_t n, GuideWave *wave) {
    const Guide *guide = frame->guide;
    const GuidePlace place = guide_place(guide, n);
    const Axis axis = guide->across[frame->slanted].axis;
    const Grid *grid = grid_corrected(guide->media->grid);
    const double node = node_of(frame, across, place), back = frame->face - frame->e_plane;
    const double moved = -back * frame->sine / frame->cosine /
                         grid_span(grid, node_slot(axis), axis, node - 0.5, node + 0.5);
    const double path = frame->e_plane / frame->cosine +
                        frame->sine * grid_span(grid, node_slot(axis), axis, frame->middle, node);
    double complex e = frame->mode->fields[across][n];
    double complex h = frame->sign * field_near(frame, (GuideField)(H_U + across), place, moved);
    if (across == frame->slanted) {
        e = frame->cosine * e + frame->sine * frame->sign * field_near(frame, E_ALONG, place, 0.5);
    } else {
        h = frame->cosine * h - frame->sine * (across == ACROSS_V ? 1 : -1) *
                                    field_near(frame, H_ALONG, place, moved - 0.5);
    }
    wave->e[across][n] = e * cexp(I * frame->sign * frame->beta * path);
    wave->h[across][n] = h * cexp(I * frame->sign * frame->beta * (path + back * frame->cosine));
}

// Each returns twice the power. The grid conserves Re(E conj(H)) / 2 on its staggered planes.
static double fill_slanted(WaveFrame *frame, GuideWave *wave) {
    frame->middle = middle_node(frame);
    double power = 0;
    for (Across across = ACROSS_U; across < ACROSS_AXES; across++) {
        for (size_t n = 0; n < guide_size(frame->guide); n++) {
            if (frame->areas[across][n] > 0) {
                set_slanted(frame, across, n, wave);
                power +=
                    frame->areas[across][n] * creal(wave->e[across][n] * conj(wave->h[across][n]));
            }
        }
    }
    const double complex gain =
        cexp(I * frame->sign * frame->beta * (frame->e_plane + frame->face) / frame->cosine);
    return frame->sign * power / frame->cosine / cabs(gain);
}

static double fill_straight(const WaveFrame *frame, GuideWave *wave) {
    const double complex on_e = cexp(I * frame->sign * frame->beta * frame->e_plane);
    const double complex on_h = frame->sign * cexp(I * frame->sign * frame->beta * frame->face);
    double complex flux = 0;
    for (Across across = ACROSS_U; across < ACROSS_AXES; across++) {
        const double complex *e = frame->mode->fields[across],
                             *h = frame->mode->fields[H_U + across];
        for (size_t n = 0; n < guide_size(frame->guide); n++) {
            wave->e[across][n] = on_e * e[n];
            wave->h[across][n] = on_h * h[n];
            flux += frame->areas[across][n] * e[n] * conj(h[n]);
        }
    }
    return creal(ccos(frame->beta * guide_step(frame->guide) / 2) * flux);
}

bool mode_wave(const Guide *guide, const Mode *mode, int sign, Pool *pool, GuideWave *wave) {
    const size_t size = guide_size(guide);
    const Across slanted = slanted_across(guide);
    const double step = guide->line.direction.sign * guide_step(guide);
    WaveFrame frame = {guide,
                       mode,
                       sign,
                       slanted,
                       cos(guide->across[slanted].slant),
                       sin(guide->across[slanted].slant),
                       mode_beta(guide, mode),
                       .e_plane = step * (guide->offset + 0.5 + guide_skew(guide)),
                       .face = step * guide->offset,
                       .areas = {guide_areas(guide, E_U, pool), guide_areas(guide, E_V, pool)}};
    double complex *all = pool_allocate(pool, 2 * size * ACROSS_AXES, sizeof *all);
    if (!all || !frame.areas[ACROSS_U] || !frame.areas[ACROSS_V]) {
        return false;
    }
    *wave = (GuideWave){{all, all + size}, {all + 2 * size, all + 3 * size}};
    const double power =
        guide_is_slanted(guide) ? fill_slanted(&frame, wave) : fill_straight(&frame, wave);
    const double scale = sqrt(2 / (fabs(power) * grid_reference_area(guide->media->grid)));
    for (size_t n = 0; n < 2 * size * ACROSS_AXES; n++) {
        all[n] *= scale;
    }
    return true;
}
