#include "conformance/compare.h"

#include <string.h>

#include "conformance/check.h"

enum { PART_TRACES = STATE_COUNT, PART_COUNT };

// Of the largest number in the state.
static const double TOLERANCE = 100 * REAL_EPSILON;

// A state array or the traces, as a table of floats or doubles.
typedef struct {
    const char *name;
    const char *bytes;
    size_t count, size, row_length;
} Part;

static Part part_of(const Trial *trial, const Snapshot *state, int index) {
    static const char *const NAMES[PART_COUNT] = {
        "hx",      "hy",      "ez",      "ex",      "ey",    "hz",      "psi x h", "psi x e",
        "psi y h", "psi y e", "psi z h", "psi z e", "poles", "coupled", "sums",    "traces"};
    const Problem *problem = &trial->problem;
    if (index == PART_TRACES) {
        return (Part){NAMES[index], (const char *)state->traces,
                      trial->whole.steps * problem->probe_site_count, sizeof(Real),
                      problem->probe_site_count};
    }
    Part part = {NAMES[index], state->arrays[index], state_length(problem, (StateArray)index),
                 sizeof(Real), problem->lattice.pitch};
    if (index == STATE_PSI_X_H || index == STATE_PSI_X_E) {
        part.row_length = psi_lattice(problem, AXIS_X).pitch;
    } else if (index == STATE_POLES || index == STATE_COUPLED) {
        part.row_length = part.count;
    } else if (index == STATE_SUMS) {
        part.row_length = part.count *= 2;
        part.size = sizeof(double);
    }
    return part;
}

static double number(const Part *part, size_t index) {
    const void *values = part->bytes;
    return part->size == sizeof(double) ? ((const double *)values)[index]
                                        : ((const Real *)values)[index];
}

static void fail_at(const Run *run, const Part *actual, const Part *expected, size_t index) {
    GIVE_UP("%s: %s, column %zu, row %zu, is %.17g and not %.17g", run->label, actual->name,
            index % actual->row_length, index / actual->row_length, number(actual, index),
            number(expected, index));
}

void assert_same_bits(const Run *run, const Snapshot *expected) {
    for (int part = 0; part < PART_COUNT; part++) {
        const Part got = part_of(run->trial, &run->state, part);
        const Part wanted = part_of(run->trial, expected, part);
        if (memcmp(got.bytes, wanted.bytes, got.count * got.size) != 0) {
            size_t byte = 0;
            while (got.bytes[byte] == wanted.bytes[byte]) {
                byte++;
            }
            fail_at(run, &got, &wanted, byte / got.size);
        }
    }
}

static double largest_number(const Trial *trial, const Snapshot *state) {
    double largest = trial->recipe.amplitude;
    for (int part = 0; part < PART_COUNT; part++) {
        const Part values = part_of(trial, state, part);
        for (size_t index = 0; index < values.count; index++) {
            const double magnitude = fabs(number(&values, index));
            largest = magnitude > largest ? magnitude : largest;
        }
    }
    return largest;
}

void assert_close(const Run *run, const Snapshot *expected) {
    // Each flush of a denormal may lose REAL_MIN.
    const double tolerance = TOLERANCE * largest_number(run->trial, expected) + 1e3 * REAL_MIN;
    assert_true(isfinite(tolerance));
    for (int part = 0; part < PART_COUNT; part++) {
        const Part got = part_of(run->trial, &run->state, part);
        const Part wanted = part_of(run->trial, expected, part);
        for (size_t index = 0; index < got.count; index++) {
            if (!(fabs(number(&got, index) - number(&wanted, index)) <= tolerance)) {
                fail_at(run, &got, &wanted, index);
            }
        }
    }
}
