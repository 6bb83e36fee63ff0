// The few sites that stand for a row, against the sum over all of them.
#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "monitors/quadrature.h"

enum { MOST_SITES = 700 };

// The product of two waves from a dipole that lies `distance` beside the site `foot`.
typedef struct {
    int sites;
    double foot, distance, wave_number;
} Row;

static double term(Row row, double site) {
    const double reach = hypot(site - row.foot, row.distance);
    return cos(2 * row.wave_number * reach + 1) * pow(row.distance / reach, 5);
}

// Returns the share of the sites that were kept.
static double assert_sum_is_kept(Row row) {
    static int32_t indices[2][MOST_SITES];
    static double widths[2][MOST_SITES];
    static Smoothness smoothness[MOST_SITES];
    double whole = 0, gross = 0, thinned = 0, weight = 0;
    for (int k = 0; k < row.sites; k++) {
        indices[0][k] = k - 1;
        widths[0][k] = k < 2 ? 0.3 : 1;
        smoothness[k] = (Smoothness){fmax(fabs(k - 1 - row.foot), row.distance), row.wave_number};
        whole += widths[0][k] * term(row, k - 1);
        gross += widths[0][k] * fabs(term(row, k - 1));
    }
    SiteRow few = {indices[1], widths[1], 0};
    quadrature_choose((SiteRow){indices[0], widths[0], row.sites}, smoothness, &few);
    for (int64_t k = 0; k < few.count; k++) {
        assert_true(k == 0 || few.indices[k] > few.indices[k - 1]);
        thinned += few.widths[k] * term(row, few.indices[k]);
        weight += fabs(few.widths[k]);
    }
    assert_int_equal(few.indices[0], -1);
    assert_int_equal(few.indices[few.count - 1], row.sites - 2);
    assert_true(fabs(thinned - whole) <= 1e-4 * gross);
    assert_true(weight <= 1.2 * row.sites); // so rounding errors are not amplified
    return (double)few.count / row.sites;
}

static void near_fields_and_waves_keep_their_sums(void **state) {
    (void)state;
    for (int sites = 3; sites <= MOST_SITES; sites += 1 + sites / 3) {
        for (int distance = 1; distance < 300; distance *= 2) {
            for (int k = 0; k < 20; k++) {
                assert_sum_is_kept((Row){sites, 0.13 * (k % 5) * sites, distance, 0.0015 * k * k});
            }
        }
    }
}

static void smooth_fields_need_few_sites(void **state) {
    (void)state;
    assert_true(assert_sum_is_kept((Row){200, 100, 50, 0.03}) < 0.2);
    assert_true(assert_sum_is_kept((Row){200, 100, 0.5, 0.03}) < 0.6);
    assert_true(assert_sum_is_kept((Row){200, 100, 50, 1.5}) == 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(near_fields_and_waves_keep_their_sums),
                                       cmocka_unit_test(smooth_fields_need_few_sites)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
