#include "model/bloch_copies.h"

#include "core/constants.h"
#include "core/sort.h"
#include "parts/crop.h"

// Each divides a batch. A pass through memory and a refresh cost about this many steps.
static const int INTERVALS[] = {1, 2, 3, 4, 6, 8, 12, 24};
static const double REFRESH_STEPS = 4;

enum { LONGEST_IN_3D = 8 }; // deeper passes gain less there than their ghosts cost

static int best_interval(const Grid *grid) {
    int best = 1;
    double least = INFINITY;
    for (size_t k = 0;
         k < COUNT_OF(INTERVALS) && (!grid_is_3d(grid) || INTERVALS[k] <= LONGEST_IN_3D); k++) {
        double cost = 1 + REFRESH_STEPS / INTERVALS[k];
        for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
            cost *=
                grid->bloch[axis] ? 1 + 2.0 * (INTERVALS[k] + 2) / (double)grid->cells[axis] : 1;
        }
        best = cost < least ? INTERVALS[k] : best;
        least = fmin(least, cost);
    }
    return best;
}

// The copies follow each other along the first Bloch axis, which keeps the rows long.
BlochCopies bloch_copies_of(const Grid *grid, const BlochWaves *waves, int64_t margin) {
    if (waves->count == 0) {
        return (BlochCopies){0};
    }
    BlochCopies bloch = {.interval = best_interval(grid), waves->phases, waves->count};
    bloch.ghosts = bloch.interval + margin;
    for (Axis axis = AXES_3D; axis-- > AXIS_X;) {
        bloch.period[axis] = grid->bloch[axis] ? grid->cells[axis] : 0;
        bloch.axis = grid->bloch[axis] ? axis : bloch.axis;
    }
    return bloch;
}

static int64_t reach_of_box(const Grid *grid, const Box *box) {
    int64_t reach = 0;
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        const int64_t past = index_max(-box->from[axis], box->to[axis] - grid->cells[axis]);
        reach = grid->bloch[axis] ? index_max(reach, past) : reach;
    }
    return reach;
}

// How far past the period the monitors read. The window may read a point anywhere.
static int64_t reach_of_records(const Grid *grid, const Problem *whole) {
    int64_t reach = 1;
    for (size_t k = 0; k < whole->dft_region_count; k++) {
        reach = index_max(reach, reach_of_box(grid, &whole->dft_regions[k].box));
    }
    for (size_t k = 0; k < whole->probe_site_count; k++) {
        const Site site = whole->probe_sites[k];
        reach = index_max(reach, reach_of_box(grid, &(Box){{site.i, site.j, site.k},
                                                           {site.i + 1, site.j + 1, site.k + 1}}));
    }
    return reach;
}

static const Real *copy_profile(const BlochCopies *bloch, Axis axis, const Real *profile,
                                Pool *pool) {
    const int64_t count = bloch_count(bloch, axis);
    Real *own = profile ? pool_allocate(pool, (size_t)count, sizeof *own) : NULL;
    for (int64_t n = 0; own && n < count; n++) {
        own[n] = profile[bloch_index(bloch, axis, n).index];
    }
    return own;
}

static void copy_media(const Problem *folded, Pool *pool, Problem *problem) {
    const BlochCopies *bloch = &problem->bloch;
    const Crop crop = {folded, lattice_box(&problem->lattice), bloch};
    crop_coefficients(&crop, pool, problem);
    crop_poles(&crop, pool, problem);
    crop_coupling(&crop, pool, problem);
    for (int n = 0; n < AXES_3D * PHASE_COUNT; n++) {
        const Axis axis = (Axis)(n / PHASE_COUNT);
        const Phase phase = (Phase)(n % PHASE_COUNT);
        CpmlAxis *cpml = &problem->cpml[axis];
        if (bloch->period[axis] > 0) {
            cpml->high = bloch_count(bloch, axis);
            cpml->decay[phase] = copy_profile(bloch, axis, cpml->decay[phase], pool);
            cpml->drive[phase] = copy_profile(bloch, axis, cpml->drive[phase], pool);
            cpml->scale[phase] = copy_profile(bloch, axis, cpml->scale[phase], pool);
            cpml->width[phase] = copy_profile(bloch, axis, cpml->width[phase], pool);
        }
    }
}

static Site site_in_copy(const BlochCopies *bloch, size_t copy, Site site) {
    int64_t index[AXES_3D];
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        index[axis] = bloch_place(bloch, axis, (int64_t)copy, site_index(site, axis));
    }
    return site_at(site.slot, index);
}

typedef struct {
    const BlochCopies *bloch;
    LIST(Current) currents;
    LIST(CurrentTerm) terms;
    bool failed;
} CurrentLists;

// The terms of one site for one wave vector.
typedef struct {
    Site site;
    size_t wave;
    const CurrentTerm *terms, *end;
} WaveCurrent;

// Signals come in pairs, the real and the imaginary part of an analytic one. Weights a and b on
// them drive Re((a - i b) signal), so a turn of the field is one of a - i b.
static void add_turned(CurrentLists *lists, const WaveCurrent *given, Site site, double turn) {
    Current current = {site, .first_term = lists->terms.count};
    for (const CurrentTerm *term = given->terms; term < given->end;) {
        const uint32_t signal = term->signal - term->signal % 2;
        double complex weight = 0;
        for (; term < given->end && term->signal / 2 == signal / 2; term++) {
            weight += term->signal == signal ? term->weight : -I * term->weight;
        }
        weight *= cexp(I * turn);
        lists->failed |= !LIST_PUSH(&lists->terms, (CurrentTerm){(Real)creal(weight), signal}) ||
                         !LIST_PUSH(&lists->terms, (CurrentTerm){(Real)-cimag(weight), signal + 1});
        current.term_count += 2;
    }
    lists->failed |= !LIST_PUSH(&lists->currents, current);
}

// In the period and in every ghost of the site. Im u = Re(-i u).
static void add_images(CurrentLists *lists, const WaveCurrent *given) {
    const BlochCopies *bloch = lists->bloch;
    Box images = {.to = {1, 1, 1}}; // in periods
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        const int64_t period = bloch->period[axis], index = site_index(given->site, axis);
        images.from[axis] = period > 0 ? -((index + bloch->ghosts) / period) : 0;
        images.to[axis] += period > 0 ? (period - 1 - index + bloch->ghosts) / period : 0;
    }
    for (int64_t n = 0; n < box_site_count(&images); n++) {
        const Site image = site_in_box(&images, given->site.slot, n);
        const int64_t periods[] = {image.i, image.j, image.k};
        Site site = given->site;
        for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
            site = site_moved(site, axis, periods[axis] * bloch->period[axis]);
        }
        const double turn = bloch_turn(&bloch->waves[given->wave], periods);
        add_turned(lists, given, site_in_copy(bloch, 2 * given->wave, site), turn);
        add_turned(lists, given, site_in_copy(bloch, 2 * given->wave + 1, site), turn - PI / 2);
    }
}

static int compare_currents(const void *first, const void *second) {
    return site_compare(((const Current *)first)->site, ((const Current *)second)->site);
}

// A current's terms are sorted by signal, and so by wave vector.
static void copy_currents(Model *model) {
    const Problem *folded = &model->folded;
    Problem *problem = &model->problem;
    CurrentLists lists = {.bloch = &problem->bloch};
    for (size_t k = 0; k < folded->current_count && !lists.failed; k++) {
        const Current *current = &folded->currents[k];
        WaveCurrent own = {current->site, .end = folded->terms + current->first_term};
        for (const CurrentTerm *last = own.end + current->term_count; own.end < last;) {
            own.terms = own.end;
            own.wave = bloch_wave_of_signal(&model->bloch, own.terms->signal);
            while (own.end < last &&
                   bloch_wave_of_signal(&model->bloch, own.end->signal) == own.wave) {
                own.end++;
            }
            add_images(&lists, &own);
        }
    }
    sort_in_parallel(lists.currents.items, lists.currents.count, sizeof(Current), compare_currents);
    model->pool.failed |= lists.failed;
    problem->currents = pool_adopt(&model->pool, lists.currents.items);
    problem->current_count = lists.currents.count;
    problem->terms = pool_adopt(&model->pool, lists.terms.items);
    problem->term_count = lists.terms.count;
}

// Folding has brought the sites into the period.
static void copy_probes(Model *model) {
    Problem *problem = &model->problem;
    Site *sites = pool_allocate(&model->pool, problem->probe_site_count, sizeof *sites);
    for (size_t k = 0; sites && k < problem->probe_site_count; k++) {
        Site site = model->folded.probe_sites[k];
        for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
            const int64_t past =
                site_index(model->whole.probe_sites[k], axis) - site_index(site, axis);
            site = site_moved(site, axis, model->grid.bloch[axis] ? past : 0);
        }
        const uint32_t *copies = model->monitors.probe_copies;
        sites[k] = site_in_copy(&problem->bloch, copies ? copies[k] : 0, site);
    }
    problem->probe_sites = sites;
}

typedef struct {
    LIST(DftRegion) regions;
    LIST(int32_t) indices;
    bool failed;
} RegionLists;

static void add_region(RegionLists *lists, const Model *model, DftRegion region, size_t wave) {
    const BlochCopies *bloch = &model->problem.bloch;
    const int64_t start = bloch_place(bloch, bloch->axis, 2 * (int64_t)wave, 0);
    region.box.from[bloch->axis] += start;
    region.box.to[bloch->axis] += start;
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        IndexList *list = &region.thinned[axis];
        const size_t first = lists->indices.count;
        for (int64_t n = 0; n < list->count; n++) {
            const int32_t index = model->folded.dft_indices[list->first + (size_t)n];
            lists->failed |=
                !LIST_PUSH(&lists->indices, index + (int32_t)(axis == bloch->axis ? start : 0));
        }
        list->first = first;
    }
    lists->failed |= !LIST_PUSH(&lists->regions, region);
}

// With several wave vectors, each frequency of a region is summed in the copy that serves it.
static void copy_regions(Model *model) {
    const Problem *folded = &model->folded;
    const size_t first_pml_region = model->first_pml_region;
    RegionLists lists = {0};
    for (size_t k = 0; k < folded->dft_region_count; k++) {
        DftRegion piece = folded->dft_regions[k];
        const size_t count = piece.frequency_count;
        piece.frequency_count = 1;
        for (size_t n = 0; n < count; n++) {
            add_region(
                &lists, model, piece,
                bloch_wave_for(&model->bloch, model->monitors.frequencies[piece.first_frequency]));
            piece.first_frequency++;
            piece.first_sum += dft_site_count(folded, &piece);
        }
        model->first_pml_region =
            k < first_pml_region ? lists.regions.count : model->first_pml_region;
    }
    model->pool.failed |= lists.failed;
    model->problem.dft_regions = pool_adopt(&model->pool, lists.regions.items);
    model->problem.dft_region_count = lists.regions.count;
    model->problem.dft_indices = pool_adopt(&model->pool, lists.indices.items);
    model->problem.dft_index_count = lists.indices.count;
}

void bloch_copies_build(Model *model) {
    Problem *problem = &model->problem;
    *problem = model->folded;
    if (model->bloch.count == 0 || model->pool.failed) {
        return;
    }
    const int64_t margin =
        reach_of_records(&model->grid, &model->whole) + (problem->coupling.site_count > 0);
    problem->bloch = bloch_copies_of(&model->grid, &model->bloch, margin);
    problem->lattice = bloch_lattice(&problem->bloch, problem->lattice);
    copy_media(&model->folded, &model->pool, problem);
    copy_currents(model);
    copy_probes(model);
    if (model->bloch.count > 1) {
        copy_regions(model);
    }
}
