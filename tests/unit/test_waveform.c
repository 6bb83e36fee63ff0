#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "core/constants.h"
#include "sources/waveform.h"

static Pool pool;
static Source source;

static int release(void **state) {
    (void)state;
    pool_free(&pool);
    return 0;
}

static Excitation excite(Waveform waveform) {
    source.waveform = waveform;
    Excitation excitation;
    assert_int_equal(excitation_build(&source, 2, &pool, &excitation, &(Report){0}), STATUS_OK);
    return excitation;
}

static double level(const Excitation *excitation, double frequency) {
    return cabs(excitation_spectrum(excitation, frequency));
}

static void a_gaussian_covers_any_band_within_20_db_and_has_no_dc(void **state) {
    (void)state;
    const double ratios[] = {1.001, 1.3, 2, 4.9, 5.1, 24, 120};
    for (size_t k = 0; k < COUNT_OF(ratios); k++) {
        const Band band = {1e9, ratios[k] * 1e9};
        const Excitation pulse =
            excite((Waveform){.kind = WAVEFORM_GAUSSIAN, .band = band, .phase = (double)k});
        double weakest = INFINITY, strongest = 0;
        for (int n = 0; n <= 40; n++) {
            const double here = level(&pulse, band.low * pow(ratios[k], n / 40.0));
            weakest = fmin(weakest, here);
            strongest = fmax(strongest, here);
        }
        assert_true(weakest > 0.1 * strongest);
        assert_true(level(&pulse, 0) < 1e-7 * strongest);
        assert_true(level(&pulse, pulse.highest) < 1.1e-5 * strongest);
    }
}

static double complex ricker_spectrum(double peak, double frequency, double delay) {
    const double x = frequency / peak;
    return 2 / (sqrt(PI) * peak) * x * x * exp(-x * x) *
           cexp(I * 2 * PI * frequency * (delay + sqrt(2) / peak));
}

static void a_ricker_has_its_spectrum_and_takes_a_phase(void **state) {
    (void)state;
    Waveform waveform = {.kind = WAVEFORM_RICKER, .frequency = 2e8, .delay = 3e-9};
    const double complex exact = ricker_spectrum(2e8, 2.6e8, 3e-9);
    Excitation pulse = excite(waveform);
    assert_true(cabs(excitation_spectrum(&pulse, 2.6e8) / exact - 1) < 1e-6);
    assert_true(fabs(level(&pulse, pulse.band.low) / level(&pulse, 2e8) - 0.01) < 1e-5);
    assert_true(fabs(level(&pulse, pulse.band.high) / level(&pulse, 2e8) - 0.01) < 1e-5);
    waveform.phase = 1;
    pulse = excite(waveform);
    assert_true(cabs(excitation_spectrum(&pulse, 2.6e8) / exact - cexp(I)) < 0.01);
    assert_true(level(&pulse, 0) < 1e-6 * cabs(exact));
}

static void a_file_is_interpolated_and_its_band_is_found(void **state) {
    (void)state;
    enum { ROWS = 700 };
    const Excitation ricker = excite((Waveform){.kind = WAVEFORM_RICKER, .frequency = 2e8});
    double times[ROWS], values[ROWS];
    for (int k = 0; k < ROWS; k++) {
        times[k] = 15e-9 * pow((double)k / ROWS, 1.2);
        values[k] = excitation_value(&ricker, times[k]);
    }
    const Excitation file = excite((Waveform){
        .kind = WAVEFORM_FILE, .times = {times, ROWS}, .values = {values, ROWS}, .delay = 1e-9});
    assert_true(cabs(excitation_spectrum(&file, 3e8) / ricker_spectrum(2e8, 3e8, 1e-9) - 1) < 1e-3);
    assert_true(fabs(file.frequency / 2e8 - 1) < 0.03);
    assert_true(fabs(file.band.high / 2e8 - 2.21) < 0.05);
    assert_true(excitation_value(&file, 0.9e-9) == 0 && excitation_value(&file, 17e-9) == 0);
}

enum { RICKER_ROWS = 400, MOST_ROWS = 2 * RICKER_ROWS + 2 };

// Ricker pulses of 200 MHz, between zeros at two far times. Each is to be used before the next.
static Excitation excite_rickers(const double *starts, size_t pulses, double far) {
    static double times[MOST_ROWS], values[MOST_ROWS];
    size_t count = 0;
    times[count] = -far;
    values[count++] = 0;
    for (size_t k = 0; k < pulses * RICKER_ROWS; k++) {
        const size_t row = k % RICKER_ROWS;
        const double elapsed = 15e-9 * (double)row / RICKER_ROWS;
        times[count] = starts[k / RICKER_ROWS] + elapsed;
        values[count++] = row % (RICKER_ROWS - 1) ? ricker_value(2e8, elapsed) : 0;
    }
    times[count] = far;
    values[count++] = 0;
    return excite(
        (Waveform){.kind = WAVEFORM_FILE, .times = {times, count}, .values = {values, count}});
}

static void silence_changes_neither_band_nor_spectrum_nor_quadrature(void **state) {
    (void)state;
    const double gaps[] = {0, 1e-7, 3e-5, 2e-2};
    source.kind = SOURCE_BEAM;
    for (size_t k = 0; k < COUNT_OF(gaps); k++) {
        const Excitation file = excite_rickers((double[]){0, gaps[k]}, k > 0 ? 2 : 1, 1);
        assert_true(fabs(file.band.high / 2e8 - 2.21) < 0.06 &&
                    fabs(file.band.low / 2e8 - 0.196) < 0.03);
        assert_true(file.start == 0 && file.lead == 1 && file.end < gaps[k] + 15e-9);
        const double complex exact =
            ricker_spectrum(2e8, 3e8, 0) + (k > 0 ? ricker_spectrum(2e8, 3e8, gaps[k]) : 0);
        assert_true(cabs(excitation_spectrum(&file, 3e8) / exact - 1) < 1e-3);
        source.waveform.phase = PI / 2;
        assert_true(cabs(excitation_spectrum(&file, 3e8) / exact - I) < 0.01);
    }
    source.kind = SOURCE_POINT;
}

// A Gaussian of width w, which is 20 dB down at 0.48 / w, and a copy of it at the frequency 10 / w.
static double highest_with_faint_tone(double share) {
    enum { ROWS = 4001 };
    static double times[ROWS], values[ROWS];
    for (int k = 0; k < ROWS; k++) {
        times[k] = 10.0 * k / (ROWS - 1);
        values[k] = exp(-pow(times[k] - 5, 2)) * (1 + 2 * share * cos(2 * PI * 10 * times[k]));
    }
    return excite(
               (Waveform){.kind = WAVEFORM_FILE, .times = {times, ROWS}, .values = {values, ROWS}})
        .highest;
}

static void a_faint_tone_in_a_file_counts_as_strongly_as_it_radiates(void **state) {
    (void)state;
    assert_true(highest_with_faint_tone(2e-5) > 10);
    assert_true(highest_with_faint_tone(1e-6) < 2);
}

static void steps_keep_the_charge_of_a_rectangle_and_give_its_spectrum(void **state) {
    (void)state;
    const double times[] = {0.3, 41.1}, values[] = {1, 1};
    Excitation file = excite(
        (Waveform){.kind = WAVEFORM_FILE, .times = {times, 2}, .values = {values, 2}, .delay = 2});
    assert_true(excitation_step_table(&source, &(Grid){.dt = 1, .polarization = POLARIZATION_TE},
                                      &pool, &file));
    double charge = 0;
    double complex sum = 0;
    for (int step = 0; step < 50; step++) {
        charge += excitation_value(&file, step);
        sum += excitation_value(&file, step) * cexp(I * 2 * PI * 0.07 * step);
    }
    assert_true(fabs(charge - 40.8) < 1e-12);
    assert_true(cabs(excitation_spectrum(&file, 0.07) - sum) < 1e-12);
}

static void a_continuous_wave_starts_softly_and_leaves_no_charge(void **state) {
    (void)state;
    const Excitation wave =
        excite((Waveform){.kind = WAVEFORM_CONTINUOUS, .frequency = 1, .delay = 0.3, .phase = 2});
    const double complex phasor = excitation_spectrum(&wave, 1);
    double complex charge = 0;
    for (int k = 0; k < 10000; k++) {
        charge += excitation_analytic(&wave, (k + 0.5) * 1e-3) * 1e-3;
    }
    assert_true(cabs(excitation_analytic(&wave, 0.5)) < 0.01);
    assert_true(cabs(excitation_analytic(&wave, 10) - phasor) < 1e-12);
    assert_true(cabs(charge - I * phasor / (2 * PI)) < 1e-6);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_gaussian_covers_any_band_within_20_db_and_has_no_dc),
        cmocka_unit_test(a_ricker_has_its_spectrum_and_takes_a_phase),
        cmocka_unit_test(a_file_is_interpolated_and_its_band_is_found),
        cmocka_unit_test(silence_changes_neither_band_nor_spectrum_nor_quadrature),
        cmocka_unit_test(a_faint_tone_in_a_file_counts_as_strongly_as_it_radiates),
        cmocka_unit_test(steps_keep_the_charge_of_a_rectangle_and_give_its_spectrum),
        cmocka_unit_test(a_continuous_wave_starts_softly_and_leaves_no_charge),
    };
    return cmocka_run_group_tests(tests, NULL, release);
}
