// The conformance suite. An argument picks tests by a pattern, such as '*depth*', and the variable
// CONFORMANCE_ROUNDS replaces the subject's own number of rounds.
#include <stdio.h>

#include "conformance/check.h"
#include "conformance/subject.h"
#include "conformance/suite.h"

typedef struct {
    const char *name;
    void (*run)(Round *round);
    bool volume;
} Test;

#define ON_PLANES(function)                                                                        \
    { "plane: " #function, function, false }
#define ON_VOLUMES(function)                                                                       \
    { "volume: " #function, function, true }
#define ON_BOTH(function) ON_PLANES(function), ON_VOLUMES(function)

static Test tests[] = {
    ON_BOTH(state_reads_back_as_written),
    ON_BOTH(boxes_pack_and_unpack),
    ON_BOTH(tiny_grids),
    ON_PLANES(sizes_around_tile_edges),
    ON_VOLUMES(sizes_around_brick_edges),
    ON_VOLUMES(sizes_around_box_edges),
    ON_VOLUMES(long_volumes_in_parts),
    ON_BOTH(every_depth),
    ON_BOTH(default_and_excessive_depths),
    ON_PLANES(every_kind_of_tile),
    ON_PLANES(every_kind_of_graded_tile),
    ON_VOLUMES(every_kind_of_march),
    ON_VOLUMES(every_kind_of_graded_march),
    ON_VOLUMES(specks_beside_bricks),
    ON_VOLUMES(stacks_of_bricks),
    ON_PLANES(poles_beyond_shared_memory),
    ON_PLANES(lines_cross_fast_tiles),
    ON_BOTH(wide_grids),
    ON_VOLUMES(tall_volumes),
    ON_BOTH(short_periods),
    ON_BOTH(every_mix_of_sides),
    ON_BOTH(every_mix_of_absent_arrays),
    ON_BOTH(lines_of_currents_and_taps),
    ON_PLANES(more_currents_than_one_table),
    ON_BOTH(sheets_of_poles),
    ON_BOTH(coupled_sites_everywhere),
    ON_BOTH(long_runs_from_rest),
    ON_BOTH(denormals_are_treated_alike),
    ON_BOTH(state_moves_between_back_ends),
    ON_BOTH(energy_is_the_same_everywhere),
    ON_BOTH(sums_project_alike_everywhere),
    ON_BOTH(runs_advance_together_as_alone),
    ON_BOTH(parts_step_as_the_whole),
    ON_BOTH(thin_parts_step_as_the_whole),
    ON_BOTH(bloch_sides_step_alike),
    ON_BOTH(blocks_are_exact_on_ragged_edges),
    ON_BOTH(pictures_rotate_and_clip),
    ON_BOTH(unequal_blocks_are_weighted_and_placed),
    ON_BOTH(peak_prefers_the_positive_in_a_tie),
    ON_BOTH(pictures_show_the_average),
    ON_BOTH(excerpts_in_every_order),
    ON_BOTH(mirror_images_are_unfolded),
    ON_VOLUMES(more_slices_than_a_launch_has_rows),
    ON_BOTH(average_follows_the_field),
    ON_BOTH(average_reads_back_as_written),
    ON_VOLUMES(voxels_weigh_their_cells),
    ON_VOLUMES(rays_give_the_picture_of_the_host),
    ON_VOLUMES(fog_follows_the_law_of_beer_and_lambert),
};

static long count_rounds(void) {
    const char *wish = getenv("CONFORMANCE_ROUNDS");
    return wish == NULL ? subject.rounds : strtol(wish, NULL, 10);
}

// The seed comes from the name, so a test meets the same problems whichever others run.
static void run_rounds(void **state) {
    const Test *test = *state;
    Round round = {.volume = test->volume};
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
