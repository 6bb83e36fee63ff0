// The conformance suite. An argument picks tests by a pattern, such as '*depth*', and the variable
// CONFORMANCE_ROUNDS replaces the subject's own number of rounds.
#include <stdio.h>

#include "conformance/check.h"
#include "conformance/subject.h"
#include "conformance/suite.h"

typedef struct {
    const char *name;
    void (*run)(Round *round);
} Test;

#define TEST(function)                                                                             \
    { #function, function }

static Test tests[] = {
    TEST(state_reads_back_as_written),
    TEST(tiny_grids),
    TEST(sizes_around_tile_edges),
    TEST(every_depth),
    TEST(default_and_excessive_depths),
    TEST(every_kind_of_fast_tile),
    TEST(wide_grids),
    TEST(short_periods),
    TEST(every_mix_of_cpml_sides),
    TEST(every_mix_of_absent_arrays),
    TEST(lines_of_currents_and_taps),
    TEST(sheets_of_poles),
    TEST(long_runs_from_rest),
    TEST(denormals_are_flushed_alike),
    TEST(state_moves_between_back_ends),
    TEST(energy_is_the_same_everywhere),
    TEST(blocks_are_exact_on_ragged_edges),
    TEST(pictures_rotate_and_clip),
    TEST(peak_prefers_the_positive_in_a_tie),
    TEST(average_follows_the_field),
    TEST(average_reads_back_as_written),
};

static long count_rounds(void) {
    const char *wish = getenv("CONFORMANCE_ROUNDS");
    return wish == NULL ? subject.rounds : strtol(wish, NULL, 10);
}

// The seed comes from the name, so a test meets the same problems whichever others run.
static void run_rounds(void **state) {
    const Test *test = *state;
    Round round = {0};
    for (const char *letter = test->name; *letter != '\0'; letter++) {
        round.random.state = random_bits(&round.random) + *letter;
    }
    do {
        test->run(&round);
    } while (++round.number < count_rounds());
}

int main(int argc, char **argv) {
    DeviceInfo device = {0};
    const char *obstacle = subject.calls->probe(0, &device);
    if (obstacle != NULL) {
        fprintf(stderr, "error: nothing to test: %s\n", obstacle);
        return EXIT_FAILURE;
    }
    printf("# %s\n", device.name);
    if (argc > 1) {
        cmocka_set_test_filter(argv[1]);
    }
    struct CMUnitTest conformance[COUNT_OF(tests)];
    for (size_t index = 0; index < COUNT_OF(tests); index++) {
        conformance[index] = (struct CMUnitTest){
            .name = tests[index].name, .test_func = run_rounds, .initial_state = &tests[index]};
    }
    return cmocka_run_group_tests(conformance, NULL, NULL);
}
