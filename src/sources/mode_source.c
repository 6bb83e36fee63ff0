#include "sources/mode_source.h"

#include "sources/fir_source.h"

// The mode at each of the filters' frequencies. A batch is one row of its sites.
typedef struct {
    const Guide *guide;
    double amplitude;
    GuideWave waves[FIR_FREQUENCIES];
    size_t count;
} LaunchedMode;

static bool sample_site(const LaunchedMode *mode, Across across, size_t element,
                        IncidentSamples *samples) {
    const Guide *guide = mode->guide;
    const Direction inward = guide->line.direction;
    const Site inside = guide_site(guide, (GuideField)across, guide_place(guide, element));
    IncidentSample sample = {0};
    bool has_field = false;
    for (size_t f = 0; f < mode->count; f++) {
        sample.e[f] = mode->amplitude * mode->waves[f].e[across][element];
        sample.h[f] = mode->amplitude * inward.sign * mode->waves[f].h[across][element];
        has_field |= mode->waves[f].e[across][element] != 0;
    }
    if (!has_field) {
        return true;
    }
    sample.pair = tfsf_pair(guide->media->grid, inside, inward);
    return LIST_PUSH(samples, sample);
}

static bool sample_row(const void *wave, size_t row, IncidentSamples *samples) {
    const LaunchedMode *mode = wave;
    const size_t length = (size_t)mode->guide->across[ACROSS_U].count + 1;
    bool sampled = true;
    for (size_t n = 0; n < ACROSS_AXES * length && sampled; n++) {
        sampled = sample_site(mode, (Across)(n / length), row * length + n % length, samples);
    }
    return sampled;
}

static Status solve_waves(const GuidedModes *modes, const FirBand *band, Pool *pool,
                          LaunchedMode *launched, Report *report) {
    for (size_t f = 0; f < band->count; f++) {
        Pool scratch = {0};
        Mode mode;
        Status status = guided_mode_solve(modes, band->hertz[f], &scratch, &mode, report);
        if (status == STATUS_OK &&
            !mode_wave(&modes->guide, &mode, modes->guide.line.direction.sign, pool,
                       &launched->waves[f])) {
            status = report_out_of_memory(report);
        }
        pool_free(&scratch);
        TRY(status);
    }
    return STATUS_OK;
}

Status mode_source_build(SourceBuilder *builder, Report *report) {
    const FirBand band = fir_band(builder->excitation);
    Guide guide;
    const GuidedModes *modes;
    TRY(guide_open(builder->media, guide_line_of_source(builder->source), &guide, report));
    TRY(guided_mode_open(&guide, (Band){band.hertz[0], band.hertz[band.count - 1]}, builder->modes,
                         &modes, report));
    Pool pool = {0};
    LaunchedMode launched = {&modes->guide, builder->source->amplitude, .count = band.count};
    const IncidentBatches rows = {sample_row, &launched, (size_t)guide.across[ACROSS_V].count + 1,
                                  .stride = 1};
    Status status = solve_waves(modes, &band, &pool, &launched, report);
    if (status == STATUS_OK) {
        status = fir_source_add_batches(builder, &rows, report);
    }
    pool_free(&pool);
    return status;
}
