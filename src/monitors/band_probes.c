#include "monitors/band_probes.h"

#include "sources/band_source.h"

void band_probes_add(const Media *media, const BlochWaves *waves, Pool *pool, Monitors *monitors) {
    const size_t sites = band_probe_sites(media->scenario), per_probe = sites / BAND_PROBES;
    uint32_t *copies = pool_allocate(pool, waves->count * sites, sizeof *copies);
    for (size_t n = 0; copies && n < waves->count * sites; n++) {
        const Site site = band_site(media, (uint32_t)(n % sites / per_probe));
        pool->failed |= !LIST_PUSH(&monitors->probe_sites,
                                   n % per_probe == 0 ? site : band_twin(media->grid, site));
        copies[n] = (uint32_t)(2 * (n / sites) + (n % per_probe == 2));
    }
    monitors->probe_copies = copies;
}

// With the twin's lead taken back, the modes that the larger cell folds in cancel.
void band_probe_read(const Media *media, const BlochWaves *waves, const Traces *traces, size_t wave,
                     size_t probe, double *values) {
    const size_t sites = band_probe_sites(media->scenario), per_probe = sites / BAND_PROBES;
    const double lead = band_twin_lead(media->grid, &waves->phases[wave]);
    const ProbeWeights weights = {.first_site = wave * sites + probe * per_probe,
                                  (int)per_probe,
                                  (const double[]){1, cos(lead), sin(lead)}};
    for (int64_t row = 0; row < traces->rows; row++) {
        values[row] = probe_recorded(&weights, traces, row);
    }
}
