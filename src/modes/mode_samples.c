#include "modes/mode_samples.h"

#include "core/linear.h"

// In the form that orders degenerate modes, the share of the power along u has the weight 1.
static const double ALONG_WEIGHT = -1e3, EVEN_WEIGHT = 1e-3;
// A sign follows the field along u from this te_fraction on, which a coaxial line passes.
static const double MOSTLY_TE = 0.45;
// Sites count more towards the low end of u and of v: by these nepers for each of the mode's
// widths.
static const double LOBE_WEIGHTS[ACROSS_AXES] = {1.5, 0.5}, MOST_WIDTHS = 3;

static const double complex *field_of(const CrossSection *section, const ModeSample *sample,
                                      int field) {
    return sample->fields + (size_t)field * guide_size(section->guide);
}

static double complex sum_across(const CrossSection *section, Across across,
                                 const double complex *a, const double complex *b,
                                 bool conjugates) {
    double complex sum = 0;
    for (size_t n = 0; n < guide_size(section->guide); n++) {
        sum += section->areas[across][n] * (conjugates ? conj(a[n]) : a[n]) * b[n];
    }
    return sum;
}

static double complex product_along(const CrossSection *section, Across across, const ModeSample *a,
                                    const ModeSample *b) {
    return sum_across(section, across, field_of(section, a, (int)across),
                      field_of(section, b, H_U + (int)across), false);
}

static double complex overlap_along(const CrossSection *section, Across across, const ModeSample *a,
                                    const ModeSample *b, bool conjugates) {
    return sum_across(section, across, field_of(section, a, (int)across),
                      field_of(section, b, (int)across), conjugates);
}

double complex samples_product(const CrossSection *section, const ModeSample *a,
                               const ModeSample *b) {
    return product_along(section, ACROSS_U, a, b) + product_along(section, ACROSS_V, a, b);
}

double complex samples_overlap(const CrossSection *section, const ModeSample *a,
                               const ModeSample *b) {
    return overlap_along(section, ACROSS_U, a, b, true) +
           overlap_along(section, ACROSS_V, a, b, true);
}

double sample_te_fraction(const CrossSection *section, const ModeSample *sample) {
    return creal(overlap_along(section, ACROSS_U, sample, sample, true)) /
           creal(samples_overlap(section, sample, sample));
}

// Σ area E |E|², weighted towards the low ends. Places count in cells.
static double complex first_lobe(const CrossSection *section, Across main,
                                 const double complex *e) {
    const Guide *guide = section->guide;
    double total = 0, mean[ACROSS_AXES] = {0}, square[ACROSS_AXES] = {0};
    for (size_t n = 0; n < guide_size(guide); n++) {
        const double weight = section->areas[main][n] * creal(e[n] * conj(e[n]));
        total += weight;
        for (Across across = ACROSS_U; across < ACROSS_AXES; across++) {
            mean[across] += weight * (double)guide_place(guide, n).at[across];
            square[across] += weight * pow((double)guide_place(guide, n).at[across], 2);
        }
    }
    double complex lobe = 0;
    for (size_t n = 0; n < guide_size(guide); n++) {
        double nepers = 0;
        for (Across across = ACROSS_U; across < ACROSS_AXES; across++) {
            const double middle = mean[across] / total;
            const double widths = ((double)guide_place(guide, n).at[across] - middle) /
                                  sqrt(square[across] / total - middle * middle + 0.1);
            nepers -= LOBE_WEIGHTS[across] * fmax(fmin(widths, MOST_WIDTHS), -MOST_WIDTHS);
        }
        lobe += section->areas[main][n] * e[n] * e[n] * conj(e[n]) * exp(nepers);
    }
    return lobe;
}

double complex sample_normaliser(const CrossSection *section, const ModeSample *sample) {
    const double complex square = overlap_along(section, ACROSS_U, sample, sample, false) +
                                  overlap_along(section, ACROSS_V, sample, sample, false);
    const double complex factor =
        cexp(-I * carg(square) / 2) / sqrt(creal(samples_overlap(section, sample, sample)));
    const Across main = sample_te_fraction(section, sample) > MOSTLY_TE ? ACROSS_U : ACROSS_V;
    return copysign(
               1, creal(factor * first_lobe(section, main, field_of(section, sample, (int)main)))) *
           factor;
}

// A symmetric form, on the scale of samples_product.
static double complex ordering_form(const CrossSection *section, const ModeSample *a,
                                    const ModeSample *b) {
    const double number = cabs(a->eigenvalue);
    const double complex *along[] = {field_of(section, a, E_ALONG), field_of(section, b, E_ALONG)};
    double complex form =
        (product_along(section, ACROSS_U, a, b) + product_along(section, ACROSS_U, b, a)) / 2;
    for (size_t n = 0; n < guide_size(section->guide); n++) {
        const GuidePlace place = guide_place(section->guide, n);
        form += ALONG_WEIGHT * along[0][n] * along[1][n] *
                cross_section_width(section, ACROSS_U, false, place.at[ACROSS_U]) *
                cross_section_width(section, ACROSS_V, false, place.at[ACROSS_V]);
    }
    for (Across across = ACROSS_U; across < ACROSS_AXES; across++) {
        double complex sums[2] = {0};
        double area = 0;
        for (size_t n = 0; n < guide_size(section->guide); n++) {
            sums[0] += section->areas[across][n] * field_of(section, a, (int)across)[n];
            sums[1] += section->areas[across][n] * field_of(section, b, (int)across)[n];
            area += section->areas[across][n];
        }
        form += EVEN_WEIGHT * number * sums[0] * sums[1] / area;
    }
    return form;
}

// By insertion, as there are few.
static void sort_columns(double complex *values, double complex *columns, size_t count) {
    for (size_t m = 1; m < count; m++) {
        for (size_t k = m; k > 0 && creal(values[k]) > creal(values[k - 1]); k--) {
            for (size_t n = 0; n <= count; n++) {
                double complex *later = n < count ? &columns[k * count + n] : &values[k];
                double complex *earlier = later - (n < count ? count : 1);
                const double complex kept = *later;
                *later = *earlier;
                *earlier = kept;
            }
        }
    }
}

bool samples_separate(const CrossSection *section, const ModeSample *samples, size_t count,
                      double complex *weights) {
    double complex *products = calloc((2 * count + 1) * count, sizeof *products);
    if (!products) {
        return false;
    }
    double complex *forms = products + count * count, *values = forms + count * count;
    for (size_t n = 0; n < count * count; n++) {
        const ModeSample *a = &samples[n / count], *b = &samples[n % count];
        products[n] = (samples_product(section, a, b) + samples_product(section, b, a)) / 2;
        forms[n] = ordering_form(section, a, b);
    }
    const bool solved =
        linear_solve((Matrix){products, count, count}, (Matrix){forms, count, count}) &&
        linear_eigenvectors((Matrix){forms, count, count}, values, (Matrix){weights, count, count});
    if (solved) {
        sort_columns(values, weights, count);
    }
    free(products);
    return solved;
}
