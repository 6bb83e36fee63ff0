#include "adjoint/overlap.h"

#include "adjoint/reciprocity.h"
#include "grid/locate.h"
#include "media/design_mixing.h"
#include "model/design_monitors.h"

// What one of the adjoint's frequencies brings.
typedef struct {
    size_t forward_bin;
    double complex factor;          // of V (dε / m ε∞) times the two sums, but for their lags
    const double complex *epsilons; // by material
} Tone;

// The derivatives by one site's sample.
typedef struct {
    double fill, normal_squared;
} SiteSlopes;

typedef struct {
    const Record *forward, *adjoint;
    const Media *media;
    Numbers frequencies;
    const Tone *tones;
    DesignGeometry designs;
    size_t pattern;
    // Of the slot in hand. The two regions have the same box.
    const DftRegion *forward_region, *adjoint_region;
    SiteSlopes *slopes; // by its cell
} Overlap;

static const Tone *list_tones(const Overlap *overlap, const AdjointSource *source,
                              Numbers forward_frequencies, Pool *pool) {
    const Model *adjoint = overlap->adjoint->model;
    const Scenario *scenario = overlap->media->scenario;
    const double dt = adjoint->grid.dt;
    const double unit = adjoint->sources.scaling.field_unit[SLOT_EZ] /
                        scaling_of(scenario, &adjoint->grid).field_unit[SLOT_EZ];
    Tone *tones = pool_allocate(pool, source->frequencies.count, sizeof *tones);
    for (size_t k = 0; tones && k < source->frequencies.count; k++) {
        const double hertz = source->frequencies.values[k];
        double complex *epsilons = pool_allocate(pool, scenario->material_count, sizeof *epsilons);
        for (size_t m = 0; epsilons && m < scenario->material_count; m++) {
            epsilons[m] = mixing_stepped_epsilon(&scenario->materials[m], dt, hertz);
        }
        tones[k] = (Tone){nearest_frequency(forward_frequencies, hertz),
                          2 * I * sin(PI * hertz * dt) * source->factors[k] * unit *
                              (double)adjoint->dft_stride,
                          epsilons};
    }
    return tones;
}

// -1 outside the box.
static int64_t cell_of_site(const Grid *grid, const Box *box, Site site) {
    int64_t cell = 0;
    for (Axis axis = grid_axes(grid); axis-- > AXIS_X;) {
        const int64_t offset = grid_wrap(grid, axis, site_index(site, axis) - box->from[axis]);
        if (offset < 0 || offset >= box_extent(box, axis)) {
            return -1;
        }
        cell = cell * box_extent(box, axis) + offset;
    }
    return cell;
}

static double complex sum_at(const Record *record, const DftRegion *region, size_t bin,
                             int64_t cell) {
    const Phasor sum =
        record->sums[region->first_sum + bin * (size_t)box_site_count(&region->box) + (size_t)cell];
    return sum.re + I * sum.im;
}

static SiteSlopes slopes_at(const Overlap *overlap, const Mixture *painted, Site site,
                            int64_t cell) {
    const Media *media = overlap->media;
    const DesignSite own = design_site(&overlap->designs, painted, site, overlap->pattern);
    const double inverse_material = media_inverse_material(media, site);
    SiteSlopes slopes = {0};
    if (own.share == 0 || inverse_material == 0) {
        return slopes;
    }
    const double weight = signed_volume(media, site) / inverse_material *
                          mixing_electric(media->geometry, &own.mixture).inverse_material;
    for (size_t k = 0; k < overlap->frequencies.count; k++) {
        const Tone *tone = &overlap->tones[k];
        const double complex lag = sum_lag(media->grid, site.slot, overlap->frequencies.values[k]);
        const double complex by_epsilon =
            weight * tone->factor * lag * lag *
            sum_at(overlap->forward, overlap->forward_region, tone->forward_bin, cell) *
            sum_at(overlap->adjoint, overlap->adjoint_region, k, cell);
        const EpsilonSlopes epsilon = design_slopes(&own, tone->epsilons);
        slopes.fill += creal(by_epsilon * epsilon.by_fill);
        slopes.normal_squared += creal(by_epsilon * epsilon.by_normal_squared);
    }
    return slopes;
}

static bool take_block(void *context, const PaintedBlock *block) {
    const Overlap *overlap = context;
    const Media *media = overlap->media;
    const bool has_design = mixture_has_design(&overlap->designs, &block->mixture);
    for (int64_t n = 0; has_design && n < box_site_count(&block->sites); n++) {
        const Site site = site_in_box(&block->sites, block->slot, n);
        const int64_t cell = cell_of_site(media->grid, &overlap->forward_region->box, site);
        if (cell >= 0 && part_carries_field(&media->part, site)) {
            overlap->slopes[cell] = slopes_at(overlap, &block->mixture, site, cell);
        }
    }
    return true;
}

// The stepped cells around a box, with all those of a periodic axis.
static Part window_around(const Media *media, const Box *sites) {
    Box cells = box_overlap(sites, &media->part.stored);
    for (Axis axis = AXIS_X; axis < grid_axes(media->grid); axis++) {
        if (grid_is_periodic(media->grid, axis)) {
            cells.from[axis] = media->part.stored.from[axis];
            cells.to[axis] = media->part.stored.to[axis];
        }
    }
    return part_of_window(media->grid, cells, 0);
}

// The design is painted again for its sites' mixtures. One thread then adds them up, in one order.
static bool add_slot(Overlap *overlap, double *by_filtered, Pool *pool) {
    const Media *media = overlap->media;
    const Shape *pattern = &media->scenario->shapes[overlap->pattern];
    const Box *box = &overlap->forward_region->box;
    const Slot slot = overlap->forward_region->slot;
    const Part window = window_around(media, box);
    overlap->slopes = pool_allocate(pool, (size_t)box_site_count(box), sizeof(SiteSlopes));
    const PaintJob job = {&overlap->designs.geometry,
                          &window,
                          media->frequency,
                          take_block,
                          overlap,
                          pool_allocate(pool, media->scenario->shape_count, sizeof(ShapeFindings))};
    if (pool->failed || !paint_slot(&job, slot)) {
        return false;
    }
    for (int64_t cell = 0; cell < box_area(box); cell++) {
        DesignSample by_sample = {0};
        for (int64_t n = cell; n < box_site_count(box); n += box_area(box)) {
            by_sample.fill += overlap->slopes[n].fill;
            by_sample.normal_squared[slot_axis(slot) == AXIS_Y] +=
                overlap->slopes[n].normal_squared;
        }
        const DesignCell place = design_cell(media->grid, pattern, site_in_box(box, slot, cell));
        design_sample_transpose(&pattern->design, &place, by_sample, by_filtered);
    }
    return true;
}

bool overlap_add(const Record *forward, const Record *adjoint, const AdjointSource *source,
                 size_t design, double *by_filtered) {
    const Model *model = forward->model;
    const size_t monitor = design_monitors_first(model->scenario) + design;
    const MonitorInfo *info = &model->monitors.items[monitor];
    Pool pool = {0};
    Overlap overlap = {
        forward,
        adjoint,
        &model->media,
        source->frequencies,
        .pattern = model->scenario->monitors[monitor].shape,
        &model->whole.dft_regions[info->first_region],
        &adjoint->model->whole.dft_regions[adjoint->model->monitors.items[design].first_region]};
    overlap.tones = list_tones(&overlap, source, info->frequencies, &pool);
    bool done =
        !pool.failed && design_geometry_create(model->media.geometry, &pool, &overlap.designs);
    for (Slot slot = SLOT_HX; slot < grid_slots(&model->grid) && done; slot++) {
        if (slot_is_electric(&model->grid, slot)) {
            done = add_slot(&overlap, by_filtered, &pool);
            overlap.forward_region++;
            overlap.adjoint_region++;
        }
    }
    pool_free(&pool);
    return done;
}
