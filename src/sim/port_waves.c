#include "sim/port_waves.h"

#include "sim/lumped_waves.h"

// Where one site of E and its H have their sums at the first frequency, and their units.
typedef struct {
    size_t e, h;
    double e_unit, h_unit, area;
} SitePair;

typedef struct {
    const Record *record;
    const GuidedModes *modes;
    const SitePair *pairs[ACROSS_AXES]; // by the guide's element; NULL along u in 2-D
    size_t e_stride[ACROSS_AXES], h_stride[ACROSS_AXES]; // from one frequency to the next
    const FrequencyBin *bins;
    PortWaves
        *waves; // written; or NULL, and then the transpose of `by_waves` is added to `by_sums`
    const PortWaves *by_waves;
    double complex *by_sums;
} Overlap;

static size_t sum_of_site(const DftRegion *region, Site site, Axis axes) {
    int64_t cell = 0;
    for (int axis = (int)axes - 1; axis >= 0; axis--) {
        cell =
            cell * box_extent(&region->box, axis) + site_index(site, axis) - region->box.from[axis];
    }
    return region->first_sum + (size_t)cell;
}

// `regions` are those of the face's E and H.
static const SitePair *list_pairs(const Model *model, const Guide *guide, Across across,
                                  const DftRegion *regions, Pool *pool) {
    const Grid *grid = &model->grid;
    const double *areas = guide_areas(guide, (GuideField)across, pool);
    SitePair *pairs = pool_allocate(pool, guide_size(guide), sizeof *pairs);
    const double sign = tangential_h_sign(grid, regions->slot, guide->face.normal);
    for (size_t n = 0; n < guide_size(guide) && !pool->failed; n++) {
        const Site e = guide_site(guide, (GuideField)across, guide_place(guide, n));
        const Site h = guide_site(guide, (GuideField)(H_U + across), guide_place(guide, n));
        if (areas[n] > 0) {
            pairs[n] = (SitePair){sum_of_site(&regions[0], e, grid_axes(grid)),
                                  sum_of_site(&regions[1], h, grid_axes(grid)),
                                  scaling_field(&model->sources.scaling, grid, e),
                                  sign * scaling_field(&model->sources.scaling, grid, h), areas[n]};
        }
    }
    return pairs;
}

static double complex sum_at(const Record *record, size_t number) {
    return record->sums[number].re + I * record->sums[number].im;
}

// The grid conserves the product Σ area (E₁ H₂ - E₂ H₁) of two fields from plane to plane, so it is
// 0 but for one mode that travels both ways. Each amplitude is thus read with the opposite wave.
static double complex mode_norm(const Overlap *overlap, const GuideWave *out, const GuideWave *in) {
    double complex norm = 0;
    for (Across a = ACROSS_U; a < ACROSS_AXES; a++) {
        for (size_t n = 0; overlap->pairs[a] && n < guide_size(&overlap->modes->guide); n++) {
            const double area = overlap->pairs[a][n].area;
            if (area > 0) {
                norm += area * (out->e[a][n] * in->h[a][n] - in->e[a][n] * out->h[a][n]);
            }
        }
    }
    return norm;
}

static PortWaves project(const Overlap *overlap, size_t bin, const GuideWave *out,
                         const GuideWave *in) {
    const double complex *factor = overlap->bins[bin].factor;
    double complex with_in = 0, with_out = 0;
    for (Across a = ACROSS_U; a < ACROSS_AXES; a++) {
        for (size_t n = 0; overlap->pairs[a] && n < guide_size(&overlap->modes->guide); n++) {
            const SitePair *pair = &overlap->pairs[a][n];
            if (pair->area > 0) {
                const double complex e =
                    pair->e_unit * factor[PHASE_E] *
                    sum_at(overlap->record, pair->e + bin * overlap->e_stride[a]);
                const double complex h =
                    pair->h_unit * factor[PHASE_H] *
                    sum_at(overlap->record, pair->h + bin * overlap->h_stride[a]);
                with_in += pair->area * (e * in->h[a][n] - in->e[a][n] * h);
                with_out += pair->area * (e * out->h[a][n] - out->e[a][n] * h);
            }
        }
    }
    const double complex norm = mode_norm(overlap, out, in);
    return (PortWaves){with_in / norm, -with_out / norm};
}

static void project_transpose(const Overlap *overlap, size_t bin, const GuideWave *out,
                              const GuideWave *in, PortWaves by_waves) {
    const double complex *factor = overlap->bins[bin].factor;
    const double complex norm = mode_norm(overlap, out, in);
    const double complex by_in = by_waves.leaving / norm, by_out = -by_waves.entering / norm;
    for (Across a = ACROSS_U; a < ACROSS_AXES; a++) {
        for (size_t n = 0; overlap->pairs[a] && n < guide_size(&overlap->modes->guide); n++) {
            const SitePair *pair = &overlap->pairs[a][n];
            if (pair->area > 0) {
                overlap->by_sums[pair->e + bin * overlap->e_stride[a]] +=
                    pair->area * pair->e_unit * factor[PHASE_E] *
                    (by_in * in->h[a][n] + by_out * out->h[a][n]);
                overlap->by_sums[pair->h + bin * overlap->h_stride[a]] -=
                    pair->area * pair->h_unit * factor[PHASE_H] *
                    (by_in * in->e[a][n] + by_out * out->e[a][n]);
            }
        }
    }
}

// `sign` makes a line's signal conductor positive. In TE, beside lumped ports, the sign of Hz gives
// way to that of the voltage on the higher wall, which turns with the wave's direction.
static PortWaves with_voltage_sign(const Model *model, const Guide *guide, int sign,
                                   PortWaves waves) {
    if (model->grid.polarization != POLARIZATION_TE || mode_signs_follow_hz(model->scenario)) {
        return (PortWaves){sign * waves.leaving, sign * waves.entering};
    }
    const Direction out = guide->line.direction;
    const int leaving = out.axis == AXIS_X ? -out.sign : out.sign;
    return (PortWaves){leaving * waves.leaving, -leaving * waves.entering};
}

static Status measure_bin(const Overlap *overlap, size_t bin, Report *report) {
    const Guide *guide = &overlap->modes->guide;
    const int sign = guide->line.direction.sign;
    Pool pool = {0};
    Mode mode;
    GuideWave out, in;
    const Conductors *conductors = &overlap->modes->conductors;
    LineImpedance line = {.sign = 1};
    Status status =
        guided_mode_solve(overlap->modes, overlap->bins[bin].hertz, &pool, &mode, report);
    if (status == STATUS_OK && mode_wave(guide, &mode, sign, &pool, &out) &&
        mode_wave(guide, &mode, -sign, &pool, &in) &&
        (conductors->kind != GUIDE_LINE || line_impedance(guide, conductors, &mode, &line))) {
        const Model *model = overlap->record->model;
        if (overlap->waves) {
            overlap->waves[bin] =
                with_voltage_sign(model, guide, line.sign, project(overlap, bin, &out, &in));
        } else if (overlap->by_waves) {
            project_transpose(overlap, bin, &out, &in,
                              with_voltage_sign(model, guide, line.sign, overlap->by_waves[bin]));
        }
    } else if (status == STATUS_OK) {
        status = report_out_of_memory(report);
    }
    pool_free(&pool);
    return status;
}

// The first failure is repeated for its message.
static Status measure_bins(const Overlap *overlap, size_t count, Report *report) {
    size_t failed = count;
#pragma omp parallel for schedule(dynamic) reduction(min : failed) if (count > 1)
    for (size_t bin = 0; bin < count; bin++) {
        Report ignored = {0};
        if (measure_bin(overlap, bin, &ignored) != STATUS_OK && bin < failed) {
            failed = bin;
        }
        report_free(&ignored);
    }
    if (failed == count) {
        return STATUS_OK;
    }
    TRY(measure_bin(overlap, failed, report));
    return report_out_of_memory(report);
}

static Status measure_port(Overlap overlap, const MonitorInfo *info, Report *report) {
    const Model *model = overlap.record->model;
    overlap.modes = info->modes;
    Pool pool = {0};
    for (size_t f = 0; f < info->faces.count; f++) {
        const Across across = (Across)(ACROSS_AXES - info->faces.count + f);
        const DftRegion *regions = &model->whole.dft_regions[info->first_region + 2 * f];
        overlap.pairs[across] = list_pairs(model, &info->modes->guide, across, regions, &pool);
        overlap.e_stride[across] = dft_site_count(&model->whole, &regions[0]);
        overlap.h_stride[across] = dft_site_count(&model->whole, &regions[1]);
    }
    const Status status = pool.failed ? report_out_of_memory(report)
                                      : measure_bins(&overlap, info->frequencies.count, report);
    pool_free(&pool);
    return status;
}

Status port_waves_measure(const Record *record, size_t monitor, const FrequencyBin *bins,
                          PortWaves *waves, Report *report) {
    const MonitorInfo *info = &record->model->monitors.items[monitor];
    if (info->modes) {
        return measure_port((Overlap){record, .bins = bins, .waves = waves}, info, report);
    }
    for (size_t bin = 0; bin < info->frequencies.count; bin++) {
        waves[bin] = lumped_waves(record, monitor, bins, bin);
    }
    return STATUS_OK;
}

Status port_waves_transpose(const Record *record, size_t monitor, const FrequencyBin *bins,
                            const PortWaves *by_waves, double complex *by_sums, Report *report) {
    const MonitorInfo *info = &record->model->monitors.items[monitor];
    if (info->modes) {
        return measure_port(
            (Overlap){record, .bins = bins, .by_waves = by_waves, .by_sums = by_sums}, info,
            report);
    }
    for (size_t bin = 0; bin < info->frequencies.count; bin++) {
        lumped_waves_transpose(record, monitor, bins, bin, by_waves[bin], by_sums);
    }
    return STATUS_OK;
}
