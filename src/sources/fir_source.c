#include "sources/fir_source.h"

#include <math.h>

#include "core/constants.h"

enum { SAMPLES_A_BATCH = 256 };

// The largest error of a shortened filter, over the root mean square of all currents: -70 dB.
static const double TOLERANCE = 3.2e-4;
// Above this error of the fit, where the waveform is strong, the run warns.
static const double LARGEST_MISFIT = 0.02;

// One number for each frequency, of the currents on the sites of H and on those of E.
typedef struct {
    double of[PHASE_COUNT][FIR_FREQUENCIES];
} Squares;

// The sums over the sites of |wanted|² and of |fitted - wanted|².
typedef struct {
    Squares wanted, error;
} Misfit;

// A delayed copy of the waveform.
typedef struct {
    uint32_t signals;
    double complex advance[FIR_FREQUENCIES]; // takes its delay out of a spectrum
} Copy;

typedef struct {
    FirDesign design;
    Copy *copies;
    int64_t first, count; // copy k is delayed by first + k spacings
    size_t fewest_taps;
    Squares allowed; // the squared error that a shortened filter may have
} FirBank;

// The copy at the first tap of a filter whose taps lie around a delay.
static int64_t first_copy(const FirBank *bank, double delay, size_t taps) {
    const int64_t centred = llround(delay / bank->design.spacing - ((double)taps - 1) / 2);
    return index_max(index_min(centred - bank->first, bank->count - index_max((int64_t)taps, 1)),
                     0);
}

static bool add_copies(SourceBuilder *builder, const IncidentBatches *batches, FirBank *bank) {
    const FirDesign *design = &bank->design;
    const int64_t taps = (int64_t)design->most_taps;
    const int64_t last = llround(batches->latest / design->spacing - (double)(taps - 1) / 2);
    bank->first = llround(batches->earliest / design->spacing);
    bank->count = index_max(last - bank->first, 0) + taps;
    bank->copies = calloc((size_t)bank->count, sizeof *bank->copies);
    for (int64_t k = 0; bank->copies && k < bank->count; k++) {
        const double spacings = (double)(bank->first + k), delay = spacings * design->spacing;
        Copy *copy = &bank->copies[k];
        copy->signals = currents_add_excitation(builder->currents, builder->excitation, delay);
        for (size_t f = 0; f < design->band.count; f++) {
            const double angle = 2 * PI * design->band.hertz[f] * design->spacing * spacings;
            copy->advance[f] = cexp(-I * angle);
        }
        builder->lag = fmax(delay, 0);
    }
    if (bank->first < 0) {
        builder->lead =
            fmax((double)-bank->first * design->spacing - builder->excitation->start, 0);
    }
    return bank->copies != NULL;
}

static void add_squares(const FirBand *band, const IncidentSamples *samples, Squares *sums) {
    for (size_t k = 0; k < samples->count; k++) {
        const IncidentSample *sample = &samples->items[k];
        for (size_t f = 0; f < band->count; f++) {
            sums->of[PHASE_H][f] += squared_size(sample->pair.between_density * sample->e[f]);
            sums->of[PHASE_E][f] += squared_size(sample->pair.inside_density * sample->h[f]);
        }
    }
}

// A pulse may be wider than its band, and the error grows with the square of the distance from the
// band's middle, as does the logarithm of a Gaussian's level.
static double tolerance_of(const FirDesign *design) {
    const double at_ends = fmin(design->level[0], design->level[design->band.count - 1]);
    return TOLERANCE * (design->band.count > 1 ? fmin(log(at_ends) / log(FIR_STRONG_LEVEL), 1) : 1);
}

// Gives each current an equal share of the error. False if memory ran out.
static bool allow_errors(const IncidentBatches *batches, FirBank *bank) {
    const FirDesign *design = &bank->design;
    IncidentSamples samples = {0};
    Squares sums = {0};
    size_t count = 0;
    bool sampled = true;
    for (size_t k = batches->stride / 2; sampled && k < batches->count; k += batches->stride) {
        samples.count = 0;
        sampled = batches->sample(batches->wave, k, &samples);
        add_squares(&design->band, &samples, &sums);
        count += samples.count;
    }
    LIST_FREE(&samples);
    for (size_t f = 0; count > 0 && f < design->band.count; f++) {
        const double share = tolerance_of(design) * fmax(FIR_STRONG_LEVEL / design->level[f], 1);
        for (Phase phase = PHASE_H; phase < PHASE_COUNT; phase++) {
            bank->allowed.of[phase][f] = share * share * sums.of[phase][f] / (double)count;
        }
    }
    return sampled;
}

static bool is_close_enough(const FirBank *bank, Phase phase, const FirFilter *filter) {
    bool close = true;
    for (size_t f = 0; f < bank->design.band.count; f++) {
        close &= filter->error[f] <= bank->allowed.of[phase][f];
    }
    return close || filter->taps == bank->design.most_taps;
}

// One of the two currents of a sample.
typedef struct {
    Site site;
    double density, delay;
    const double complex *spectrum;
} WantedCurrent;

static void add_current(const FirBank *bank, WantedCurrent current, Currents *currents,
                        Misfit *misfit) {
    const size_t frequencies = bank->design.band.count;
    const Phase phase = slot_phase(current.site.slot);
    int64_t first = -1;
    double complex wanted[FIR_FREQUENCIES];
    FirFilter filter;
    size_t taps = bank->fewest_taps;
    do {
        const int64_t copy = first_copy(bank, current.delay, taps);
        for (size_t f = 0; copy != first && f < frequencies; f++) {
            wanted[f] = current.density * current.spectrum[f] * bank->copies[copy].advance[f];
        }
        first = copy;
        fir_fit(&bank->design, taps++, wanted, &filter);
    } while (!is_close_enough(bank, phase, &filter));
    for (size_t k = 0; k < filter.taps; k++) {
        currents_add_phasor(currents, current.site,
                            filter.parts[2 * k] + I * filter.parts[2 * k + 1],
                            bank->copies[first + (int64_t)k].signals);
    }
    for (size_t f = 0; f < frequencies; f++) {
        misfit->error.of[phase][f] += filter.error[f];
    }
}

static void add_samples(const FirBank *bank, const IncidentSamples *samples, Currents *currents,
                        Misfit *misfit) {
    add_squares(&bank->design.band, samples, &misfit->wanted);
    for (size_t k = 0; k < samples->count; k++) {
        const IncidentSample *sample = &samples->items[k];
        const TfsfPair *pair = &sample->pair;
        add_current(bank,
                    (WantedCurrent){pair->between, pair->between_density, sample->delay, sample->e},
                    currents, misfit);
        add_current(bank,
                    (WantedCurrent){pair->inside, pair->inside_density, sample->delay, sample->h},
                    currents, misfit);
    }
}

static void add_misfit(Misfit *sum, const Misfit *part) {
    for (Phase phase = PHASE_H; phase < PHASE_COUNT; phase++) {
        for (size_t f = 0; f < FIR_FREQUENCIES; f++) {
            sum->wanted.of[phase][f] += part->wanted.of[phase][f];
            sum->error.of[phase][f] += part->error.of[phase][f];
        }
    }
}

static Misfit add_batches(const FirBank *bank, const IncidentBatches *batches, Currents *all) {
    Misfit total = {0};
#pragma omp parallel if (batches->count > 1)
    {
        Pool pool = {0};
        Currents own = {all->media, all->scaling, .pool = &pool};
        IncidentSamples samples = {0};
        Misfit misfit = {0};
#pragma omp for schedule(dynamic) nowait
        for (size_t k = 0; k < batches->count; k++) {
            samples.count = 0;
            pool.failed |= !batches->sample(batches->wave, k, &samples);
            add_samples(bank, &samples, &own, &misfit);
        }
        LIST_FREE(&samples);
#pragma omp critical(take_currents)
        {
            currents_take(all, &own);
            add_misfit(&total, &misfit);
        }
    }
    return total;
}

// The largest relative error among the frequencies at which the waveform is strong.
static double worst_misfit(const FirDesign *design, const Misfit *misfit) {
    double worst = 0;
    for (Phase phase = PHASE_H; phase < PHASE_COUNT; phase++) {
        for (size_t f = 0; f < design->band.count; f++) {
            if (design->level[f] > FIR_STRONG_LEVEL) {
                worst = fmax(worst, sqrt(misfit->error.of[phase][f] / misfit->wanted.of[phase][f]));
            }
        }
    }
    return worst;
}

Status fir_source_add_batches(SourceBuilder *builder, const IncidentBatches *batches,
                              Report *report) {
    const Section *section = &builder->source->section;
    FirBank bank = {0};
    if (!fir_design(builder->excitation, &bank.design)) {
        return report_error(report, section_origin(section, "waveform"),
                            "the currents of source '%s' cannot be fitted to its waveform; give it "
                            "a 'band' or a 'frequency', or a table that has energy throughout its "
                            "band",
                            section->name);
    }
    const bool shortens = grid_is_3d(builder->media->grid);
    bank.fewest_taps = shortens ? 0 : bank.design.most_taps;
    if ((shortens && !allow_errors(batches, &bank)) || !add_copies(builder, batches, &bank)) {
        return report_out_of_memory(report);
    }
    const Misfit sums = add_batches(&bank, batches, builder->currents);
    free(bank.copies);
    const double misfit = worst_misfit(&bank.design, &sums);
    if (misfit > LARGEST_MISFIT) {
        report_warning(
            report, section_origin(section, "band"),
            "the field of source '%s' changes too fast with the frequency, so the wave that it "
            "launches is off by up to %.0f%%; give it a narrower 'band'",
            section->name, 100 * misfit);
    }
    return STATUS_OK;
}

static bool copy_batch(const void *wave, size_t batch, IncidentSamples *samples) {
    const IncidentSamples *all = wave;
    const size_t first = batch * SAMPLES_A_BATCH, left = all->count - first;
    const IncidentSamples some = {all->items + first,
                                  .count = left < SAMPLES_A_BATCH ? left : SAMPLES_A_BATCH};
    return LIST_APPEND(samples, &some);
}

Status fir_source_add(SourceBuilder *builder, const IncidentSamples *samples, Report *report) {
    IncidentBatches batches = {
        copy_batch, samples, (samples->count + SAMPLES_A_BATCH - 1) / SAMPLES_A_BATCH, .stride = 1};
    for (size_t k = 0; k < samples->count; k++) {
        batches.latest = fmax(batches.latest, samples->items[k].delay);
    }
    return fir_source_add_batches(builder, &batches, report);
}
