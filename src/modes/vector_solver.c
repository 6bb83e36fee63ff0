#include "modes/vector_solver.h"

// A TEM wave has the cladding's index, to within this share.
static const double CLADDING_TOLERANCE = 1e-6;
// The next mode is solved in full if it lies within this share of the last one's distance from the
// shift.
static const double NEARBY = 0.02;
// The share of the frequency over which the operator is differentiated.
static const double FREQUENCY_STEP = 1e-4;

static size_t field_elements(const VectorSolver *solver) {
    return GUIDE_FIELDS * guide_size(solver->op.section->guide);
}

size_t solver_sample_size(const VectorSolver *solver) {
    return field_elements(solver) + solver->op.section->unknown_count;
}

bool solver_open(const CrossSection *section, double frequency, double shift,
                 VectorSolver *solver) {
    if (!operator_create(section, frequency, &solver->pool, &solver->op)) {
        return false;
    }
    solver->cladding = cross_section_cladding(section, frequency) * pow(solver->op.wave_number, 2);
    SparseMatrix shifted = {0};
    operator_assemble(&solver->op, shift, &shifted, &solver->b);
    SparseFactors *factors = shifted.failed || solver->b.failed ? NULL : sparse_factor(&shifted);
    sparse_free(&shifted);
    solver->search = (EigenSearch){&solver->b, factors, .shift = shift};
    return factors != NULL;
}

void solver_free(VectorSolver *solver) {
    sparse_factors_free(solver->search.shifted);
    eigen_search_free(&solver->search);
    sparse_free(&solver->b);
    pool_free(&solver->pool);
    pool_free(&solver->found_pool);
}

bool solver_guides(const VectorSolver *solver, const ModeSample *sample) {
    const double complex value = sample->eigenvalue;
    return creal(value) > solver->cladding * (1 - CLADDING_TOLERANCE) &&
           creal(value) > fabs(cimag(value)) / 2;
}

bool solver_has_more(const VectorSolver *solver) {
    return solver->count < eigen_search_limit(&solver->search) &&
           (solver->count == 0 || creal(solver->found[solver->count - 1].eigenvalue) >
                                      solver->cladding * (1 - CLADDING_TOLERANCE));
}

static bool are_degenerate(double complex a, double complex b) {
    return cabs(a - b) <= DEGENERATE * cabs(a);
}

size_t solver_set_end(const VectorSolver *solver, size_t first) {
    size_t end = first + 1;
    while (end < solver->count &&
           are_degenerate(solver->found[end - 1].eigenvalue, solver->found[end].eigenvalue)) {
        end++;
    }
    return end;
}

void solver_combine(const VectorSolver *solver, size_t first, size_t count,
                    const double complex *weights, ModeSample *sum) {
    const size_t size = solver_sample_size(solver);
    double total = 0;
    memset(sum->fields, 0, size * sizeof *sum->fields);
    sum->eigenvalue = 0;
    for (size_t k = 0; k < count; k++) {
        const ModeSample *part = &solver->found[first + k];
        const double share =
            pow(cabs(weights[k]), 2) * creal(samples_overlap(solver->op.section, part, part));
        for (size_t n = 0; n < size; n++) {
            sum->fields[n] += weights[k] * part->fields[n];
        }
        sum->eigenvalue += share * part->eigenvalue;
        total += share;
    }
    sum->eigenvalue = total > 0 ? sum->eigenvalue / total : solver->found[first].eigenvalue;
}

static bool separate_set(VectorSolver *solver, size_t first, size_t count) {
    Pool *pool = &solver->found_pool;
    double complex *weights = pool_allocate(pool, count * count, sizeof *weights);
    ModeSample *separated = pool_allocate(pool, count, sizeof *separated);
    if (pool->failed ||
        !samples_separate(solver->op.section, solver->found + first, count, weights)) {
        return false;
    }
    for (size_t m = 0; m < count; m++) {
        separated[m].fields =
            pool_allocate(pool, solver_sample_size(solver), sizeof(double complex));
        if (!separated[m].fields) {
            return false;
        }
        solver_combine(solver, first, count, weights + m * count, &separated[m]);
    }
    memcpy(solver->found + first, separated, count * sizeof *separated);
    return true;
}

static bool list_found(VectorSolver *solver) {
    Pool *pool = &solver->found_pool;
    pool_free(pool);
    const size_t count = solver->count = solver->search.count;
    Eigenpair *pairs = pool_allocate(pool, count, sizeof *pairs);
    double complex **vectors = pool_allocate(pool, count, sizeof *vectors);
    double complex *all = pool_allocate(pool, count * solver_sample_size(solver), sizeof *all);
    solver->found = pool_allocate(pool, count, sizeof *solver->found);
    if (pool->failed || !eigen_search_pairs(&solver->search, pool, pairs)) {
        return false;
    }
    for (size_t m = 0; m < count; m++) {
        solver->found[m] =
            (ModeSample){pairs[m].value, .fields = all + m * solver_sample_size(solver)};
        vectors[m] = solver->found[m].fields + field_elements(solver);
        memcpy(vectors[m], pairs[m].vector, solver->op.section->unknown_count * sizeof *all);
    }
    bool listed = operator_fields(&solver->op, vectors, solver->found, count);
    for (size_t first = 0, end; first < count && listed; first = end) {
        end = solver_set_end(solver, first);
        listed = end == first + 1 || separate_set(solver, first, end - first);
    }
    return listed;
}

bool solver_extend(VectorSolver *solver, size_t count) {
    const size_t limit = eigen_search_limit(&solver->search);
    const size_t left = limit > solver->count ? limit - solver->count : 0;
    return left == 0 || (eigen_search_extend(&solver->search, count < left ? count : left) &&
                         list_found(solver));
}

bool solver_complete(VectorSolver *solver) {
    if (solver->count == 0) {
        return true;
    }
    size_t last = solver->count - 1;
    while (last > 0 && !solver_guides(solver, &solver->found[last])) {
        last--;
    }
    const double complex lowest = solver->found[last].eigenvalue;
    const double shift = solver->search.shift, reach = (1 + NEARBY) * cabs(lowest - shift);
    for (bool goes_on = true; goes_on && solver->count < eigen_search_limit(&solver->search);) {
        double complex next;
        if (!eigen_search_peek(&solver->search, &next)) {
            return false;
        }
        if (cabs(next - shift) > reach) {
            return true;
        }
        const double complex least = solver->found[solver->count - 1].eigenvalue;
        if (!solver_extend(solver, 1)) {
            return false;
        }
        const double complex added = solver->found[solver->count - 1].eigenvalue;
        goes_on = are_degenerate(least, added) &&
                  solver_guides(solver, &solver->found[solver->count - 1]);
    }
    return true;
}

// Adds `factor` yᵀ (A - K B) x at another frequency to each sample's slope.
static bool add_to_slopes(const VectorSolver *solver, double frequency, const double complex *lefts,
                          double factor, ModeSample *samples, size_t count) {
    const size_t size = solver->op.section->unknown_count;
    Pool pool = {0};
    SparseMatrix a = {0}, b = {0};
    VectorOperator op;
    double complex *ax = pool_allocate(&pool, 2 * size, sizeof *ax);
    bool added = ax && operator_create(solver->op.section, frequency, &pool, &op);
    if (added) {
        operator_assemble(&op, 0, &a, &b);
        added = !a.failed && !b.failed;
    }
    for (size_t m = 0; m < count && added; m++) {
        if (samples[m].fields) {
            sparse_multiply(&a, false, samples[m].fields + field_elements(solver), ax);
            sparse_multiply(&b, false, samples[m].fields + field_elements(solver), ax + size);
            for (size_t n = 0; n < size; n++) {
                samples[m].slope +=
                    factor * lefts[m * size + n] * (ax[n] - samples[m].eigenvalue * ax[size + n]);
            }
        }
    }
    sparse_free(&a);
    sparse_free(&b);
    pool_free(&pool);
    return added;
}

// Scaled so that yᵀ B x = 1. One step of inverse iteration supplies the exchanged fluxes.
static void find_left_vector(const VectorSolver *solver, const ModeSample *sample,
                             double complex *y, double complex *work) {
    const size_t size = solver->op.section->unknown_count;
    operator_left_vector(&solver->op, sample, work);
    sparse_multiply(&solver->b, true, work, y);
    sparse_solve(solver->search.shifted, true, y);
    sparse_multiply(&solver->b, false, sample->fields + field_elements(solver), work);
    double complex norm = 0;
    for (size_t n = 0; n < size; n++) {
        norm += y[n] * work[n];
    }
    for (size_t n = 0; n < size; n++) {
        y[n] /= norm;
    }
}

// First-order perturbation gives dK/df = yᵀ (A' - K B') x.
bool solver_finish(const VectorSolver *solver, ModeSample *samples, size_t count) {
    const CrossSection *section = solver->op.section;
    const size_t size = section->unknown_count;
    double complex *lefts = calloc((count + 1) * size, sizeof *lefts);
    for (size_t m = 0; lefts && m < count; m++) {
        if (samples[m].fields) {
            double complex *const e[] = {samples[m].fields,
                                         samples[m].fields + guide_size(section->guide)};
            const double excess = creal(samples[m].eigenvalue) - solver->cladding;
            samples[m].tail =
                cross_section_tail(section, e, solver->cladding > 0 ? sqrt(fabs(excess)) : 0);
            samples[m].slope = 0;
            find_left_vector(solver, &samples[m], lefts + m * size, lefts + count * size);
        }
    }
    const double frequency = solver->op.frequency, step = FREQUENCY_STEP * frequency;
    const bool finished =
        lefts && add_to_slopes(solver, frequency + step, lefts, 0.5 / step, samples, count) &&
        add_to_slopes(solver, frequency - step, lefts, -0.5 / step, samples, count);
    free(lefts);
    return finished;
}
