#include "modes/vector_operator.h"

#include "core/constants.h"

// In one material the terms that join Eu with Ev cancel. Leaving them out halves the factors.
static const double CANCELLED = 1e-13;

// constant + K linear
typedef struct {
    double complex constant, linear;
} Weight;

typedef struct {
    int32_t unknown;
    Weight weight;
    double size; // of the largest part of its constant
} Term;

// A linear form of the unknowns.
typedef struct {
    const VectorOperator *op;
    LIST(Term) terms;
    bool failed;
} Row;

static const Weight ONE = {1, 0};

static Weight scaled(Weight weight, double complex factor) {
    return (Weight){weight.constant * factor, weight.linear * factor};
}

static double rough_size(double complex value) {
    return fabs(creal(value)) + fabs(cimag(value));
}

static void add_unknown(Row *row, int32_t unknown, Weight weight) {
    for (Term *term = row->terms.items; term < row->terms.items + row->terms.count; term++) {
        if (term->unknown == unknown) {
            term->weight.constant += weight.constant;
            term->weight.linear += weight.linear;
            term->size = fmax(term->size, rough_size(weight.constant));
            return;
        }
    }
    row->failed |= !LIST_PUSH(&row->terms, (Term){unknown, weight, rough_size(weight.constant)});
}

// D across the guide, or iκ D along it.
static void add_flux(Row *row, GuideField field, GuidePlace place, Weight weight) {
    const CrossSection *section = row->op->section;
    if (field != E_ALONG) {
        const int64_t element = cross_section_find(section, field, place);
        if (element >= 0) {
            add_unknown(row, section->unknowns[field][element], weight);
        }
        return;
    }
    for (Across across = ACROSS_U; across < ACROSS_AXES; across++) {
        const double width = cross_section_width(section, across, false, place.at[across]);
        add_flux(row, (GuideField)across, place, scaled(weight, -1 / width));
        add_flux(row, (GuideField)across, place_moved(place, across, -1),
                 scaled(weight, 1 / width));
    }
}

// The guide is its own mirror image along the normal, so of exp(iβ halves / 2) only the cosine
// joins like fields, and only the sine unlike ones. A weight on φ has no part in K.
static Weight with_phase(const Guide *guide, GuideField own, int halves, Weight weight) {
    const double step = halves * guide_step(guide) / 2;
    if (halves % 2 == 0) {
        return (Weight){weight.constant, weight.linear - weight.constant * step * step / 2};
    }
    return own == E_ALONG ? (Weight){0, -weight.constant * step} : scaled(weight, step);
}

static void add_links(Row *row, GuideField own, size_t first, size_t count, Weight weight) {
    const CrossSection *section = row->op->section;
    for (const CouplingLink *link = section->links + first; link < section->links + first + count;
         link++) {
        const int64_t element = cross_section_find(section, link->field, link->place);
        const SiteCoupling *other = element >= 0 ? section->couplings[link->field][element] : NULL;
        if (!other) {
            continue;
        }
        const double complex response =
            media_flux_response(section->guide->media, link->flux, row->op->frequency);
        const Weight on_flux =
            scaled(with_phase(section->guide, own, link->halves, weight), link->weight / response);
        add_flux(row, link->field, link->place,
                 scaled(on_flux, link->flux->drive * other->inverse));
        if (other->exchange != NO_UNKNOWN) {
            add_unknown(row, other->exchange, scaled(on_flux, link->flux->exchange));
        }
    }
}

// E across the guide, or φ.
static void add_field(Row *row, GuideField field, GuidePlace place, Weight weight) {
    const CrossSection *section = row->op->section;
    const int64_t element = cross_section_find(section, field, place);
    const SiteCoupling *coupling = element >= 0 ? section->couplings[field][element] : NULL;
    if (coupling) {
        add_links(row, field, coupling->first_link, coupling->field_links, weight);
    } else if (element >= 0) {
        add_flux(row, field, place, scaled(weight, row->op->inverse[field][element]));
    }
}

static void add_difference(Row *row, GuideField field, GuidePlace place, Across across,
                           Weight weight) {
    const double width = cross_section_width(row->op->section, across, true, place.at[across]);
    add_field(row, field, place_moved(place, across, 1), scaled(weight, 1 / width));
    add_field(row, field, place, scaled(weight, -1 / width));
}

// c
static void add_curl(Row *row, GuidePlace cell, Weight weight) {
    const int64_t element = guide_element(row->op->section->guide, H_ALONG, cell);
    const double complex inverse = element >= 0 ? row->op->inverse[H_ALONG][element] : 0;
    if (inverse != 0) {
        add_difference(row, E_V, cell, ACROSS_U, scaled(weight, inverse));
        add_difference(row, E_U, cell, ACROSS_V, scaled(weight, -inverse));
    }
}

// g
static void add_magnetic(Row *row, Across across, GuidePlace place) {
    const Across other = (Across)!across;
    const double width = cross_section_width(row->op->section, other, false, place.at[other]);
    const Weight on_curl = scaled(ONE, (across == ACROSS_V ? 1 : -1) / width);
    add_flux(row, (GuideField)across, place, scaled(ONE, pow(row->op->wave_number, 2)));
    add_curl(row, place, on_curl);
    add_curl(row, place_moved(place, other, -1), scaled(on_curl, -1));
}

static void add_wave_equation(Row *row, Across across, size_t element) {
    const GuidePlace place = guide_place(row->op->section->guide, element);
    const double complex inverse_mu = row->op->inverse[H_U + across][element];
    add_magnetic(row, across, place);
    add_difference(row, E_ALONG, place, across, scaled(ONE, -inverse_mu));
    add_field(row, (GuideField)across, place, (Weight){0, -inverse_mu});
}

// The second difference in time of the exchanged flux is the sum of its terms.
static void add_exchange_equation(Row *row, GuideField field, const SiteCoupling *coupling) {
    const double sine = sin(PI * row->op->frequency * row->op->section->guide->media->grid->dt);
    add_unknown(row, coupling->exchange, scaled(ONE, 4 * sine * sine));
    add_links(row, field, coupling->first_link + coupling->field_links, coupling->exchange_links,
              ONE);
}

static void end_row(Row *row, double shift, SparseMatrix *shifted, SparseMatrix *b) {
    for (const Term *term = row->terms.items; term < row->terms.items + row->terms.count; term++) {
        const Weight weight = term->weight;
        if (weight.linear != 0) {
            sparse_add(b, term->unknown, -weight.linear);
        }
        if (weight.linear != 0 || rough_size(weight.constant) > CANCELLED * term->size) {
            sparse_add(shifted, term->unknown, weight.constant + shift * weight.linear);
        }
    }
    sparse_end_row(shifted);
    sparse_end_row(b);
    row->terms.count = 0;
}

// The rows come in the order of the unknowns.
void operator_assemble(const VectorOperator *op, double shift, SparseMatrix *shifted,
                       SparseMatrix *b) {
    const CrossSection *section = op->section;
    const size_t size = guide_size(section->guide);
    Row row = {.op = op};
    for (size_t n = 0; n < ACROSS_AXES * size; n++) {
        if (section->unknowns[n % ACROSS_AXES][n / ACROSS_AXES] != NO_UNKNOWN) {
            add_wave_equation(&row, (Across)(n % ACROSS_AXES), n / ACROSS_AXES);
            end_row(&row, shift, shifted, b);
        }
    }
    for (size_t n = 0; n < ELECTRIC_FIELDS * size; n++) {
        const SiteCoupling *coupling = section->couplings[n / size][n % size];
        if (coupling && coupling->exchange != NO_UNKNOWN) {
            add_exchange_equation(&row, (GuideField)(n / size), coupling);
            end_row(&row, shift, shifted, b);
        }
    }
    shifted->failed |= row.failed;
    LIST_FREE(&row.terms);
}

bool operator_create(const CrossSection *section, double frequency, Pool *pool,
                     VectorOperator *op) {
    const Guide *guide = section->guide;
    const size_t size = guide_size(guide);
    double complex *all = pool_allocate(pool, GUIDE_FIELDS * size, sizeof *all);
    if (!all) {
        return false;
    }
    *op = (VectorOperator){section, frequency, .wave_number = guide_wave_number(guide, frequency)};
    for (GuideField field = E_U; field < GUIDE_FIELDS; field++) {
        op->inverse[field] = all + field * size;
    }
#pragma omp parallel for
    for (size_t n = 0; n < GUIDE_FIELDS * size; n++) {
        const double complex response =
            guide_response(guide, (GuideField)(n / size), guide_place(guide, n % size), frequency);
        all[n] = isinf(creal(response)) ? 0 : 1 / response;
    }
    return true;
}

static void add_sample_field(Row *row, GuideField field, size_t element) {
    const CrossSection *section = row->op->section;
    const GuidePlace place = guide_place(section->guide, element);
    if (guide_element(section->guide, field, place) != (int64_t)element) {
        return;
    }
    if (field == H_ALONG) {
        add_curl(row, place, ONE);
    } else if (field < H_U) {
        add_field(row, field, place, ONE);
    } else if (section->unknowns[field - H_U][element] != NO_UNKNOWN) {
        add_magnetic(row, (Across)(field - H_U), place);
    }
}

bool operator_fields(const VectorOperator *op, double complex *const *vectors, ModeSample *samples,
                     size_t count) {
    const size_t size = guide_size(op->section->guide);
    bool failed = false;
#pragma omp parallel reduction(|| : failed)
    {
        Row row = {.op = op};
#pragma omp for
        for (size_t n = 0; n < GUIDE_FIELDS * size; n++) {
            row.terms.count = 0;
            add_sample_field(&row, (GuideField)(n / size), n % size);
            for (size_t m = 0; m < count; m++) {
                double complex sum = 0;
                for (const Term *term = row.terms.items; term < row.terms.items + row.terms.count;
                     term++) {
                    sum += (term->weight.constant + samples[m].eigenvalue * term->weight.linear) *
                           vectors[m][term->unknown];
                }
                samples[m].fields[n] = sum;
            }
        }
        failed = row.failed;
        LIST_FREE(&row.terms);
    }
    return !failed;
}

void operator_left_vector(const VectorOperator *op, const ModeSample *sample, double complex *y) {
    const CrossSection *section = op->section;
    const size_t size = guide_size(section->guide);
    memset(y, 0, section->unknown_count * sizeof *y);
    for (size_t n = 0; n < ACROSS_AXES * size; n++) {
        const int32_t unknown = section->unknowns[n / size][n % size];
        const double complex inverse_mu = op->inverse[H_U][n];
        if (unknown != NO_UNKNOWN && inverse_mu != 0) {
            y[unknown] =
                section->areas[n / size][n % size] * sample->fields[H_U * size + n] / inverse_mu;
        }
    }
}

void sample_to_mode(const Guide *guide, const ModeSample *sample, double frequency, Mode *mode) {
    const size_t size = guide_size(guide);
    const double complex kappa = csqrt(sample->eigenvalue);
    const double magnetic = 1 / (guide_wave_number(guide, frequency) * VACUUM_IMPEDANCE);
    const double complex factors[GUIDE_FIELDS] = {
        1, 1, -I / kappa, magnetic / kappa, magnetic / kappa, -I * magnetic};
    mode->kappa = kappa;
    mode->slope = sample->slope / (2 * kappa);
    mode->tail = sample->tail;
    for (GuideField field = E_U; field < GUIDE_FIELDS; field++) {
        for (size_t n = 0; n < size; n++) {
            mode->fields[field][n] = factors[field] * sample->fields[field * size + n];
        }
    }
}
