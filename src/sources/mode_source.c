#include "sources/mode_source.h"

#include "modes/mode.h"
#include "sources/fir_source.h"

// The mode has the source's amplitude and phase on the line itself, wherever the sites lie.
static Status sample_mode(const Guide *guide, double amplitude, const FirBand *band, Pool *pool,
                          IncidentSamples *samples, Report *report) {
    for (size_t k = 0; k < guide->count; k++) {
        const Site inside = guide_site(guide, SLOT_EZ, (int64_t)k);
        const TfsfPair pair = tfsf_pair(guide->media->grid, inside, guide->line.direction);
        if (!LIST_PUSH(samples, (IncidentSample){.pair = pair})) {
            return report_out_of_memory(report);
        }
    }
    for (size_t f = 0; f < band->count; f++) {
        Mode mode;
        TRY(mode_solve(guide, band->hertz[f], pool, &mode, report));
        const double complex on_face = amplitude * cexp(I * mode.beta * guide->offset);
        const double complex inside = on_face * cexp(I * mode.beta * (0.5 + guide_skew(guide)));
        for (size_t k = 0; k < guide->count; k++) {
            samples->items[k].e[f] = inside * mode.e[k];
            samples->items[k].h[f] = on_face * mode.h[k];
        }
    }
    return STATUS_OK;
}

Status mode_source_build(SourceBuilder *builder, Report *report) {
    const FirBand band = fir_band(builder->excitation);
    Guide guide;
    TRY(guide_open(builder->media, guide_line_of_source(builder->source), &guide, report));
    TRY(mode_check(&guide, (Band){band.hertz[0], band.hertz[band.count - 1]}, report));
    Pool pool = {0};
    IncidentSamples samples = {0};
    Status status = sample_mode(&guide, builder->source->amplitude, &band, &pool, &samples, report);
    if (status == STATUS_OK) {
        status = fir_source_add(builder, &samples, report);
    }
    LIST_FREE(&samples);
    pool_free(&pool);
    return status;
}
