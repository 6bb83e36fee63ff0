// The tests of the suite. main.c runs each once a round, on planes, on volumes or on both.
#pragma once

#include "conformance/recipe.h"

// stepping.c
void tiny_grids(Round *round);
void every_depth(Round *round);
void default_and_excessive_depths(Round *round);
void short_periods(Round *round);
void every_mix_of_sides(Round *round);
void every_mix_of_absent_arrays(Round *round);
void lines_of_currents_and_taps(Round *round);
void more_currents_than_one_table(Round *round);
void sheets_of_poles(Round *round);
void coupled_sites_everywhere(Round *round);
void long_runs_from_rest(Round *round);
void denormals_are_treated_alike(Round *round);

// seams.c
void sizes_around_tile_edges(Round *round);
void sizes_around_brick_edges(Round *round);
void sizes_around_box_edges(Round *round);
void long_volumes_in_parts(Round *round);
void every_kind_of_tile(Round *round);
void every_kind_of_graded_tile(Round *round);
void every_kind_of_march(Round *round);
void every_kind_of_graded_march(Round *round);
void specks_beside_bricks(Round *round);
void stacks_of_bricks(Round *round);
void poles_beyond_shared_memory(Round *round);
void lines_cross_fast_tiles(Round *round);
void wide_grids(Round *round);
void tall_volumes(Round *round);

// state.c
void state_reads_back_as_written(Round *round);
void state_moves_between_back_ends(Round *round);
void energy_is_the_same_everywhere(Round *round);
void sums_project_alike_everywhere(Round *round);
void runs_advance_together_as_alone(Round *round);

// parts.c
void parts_step_as_the_whole(Round *round);
void thin_parts_step_as_the_whole(Round *round);

// bloch.c
void bloch_sides_step_alike(Round *round);

// packing.c
void boxes_pack_and_unpack(Round *round);

// pictures.c
void blocks_are_exact_on_ragged_edges(Round *round);
void pictures_rotate_and_clip(Round *round);
void unequal_blocks_are_weighted_and_placed(Round *round);
void peak_prefers_the_positive_in_a_tie(Round *round);
void pictures_show_the_average(Round *round);

// excerpts.c
void excerpts_in_every_order(Round *round);
void mirror_images_are_unfolded(Round *round);
void more_slices_than_a_launch_has_rows(Round *round);
void average_follows_the_field(Round *round);
void average_reads_back_as_written(Round *round);

// perspective.c
void voxels_weigh_their_cells(Round *round);
void rays_give_the_picture_of_the_host(Round *round);
void fog_follows_the_law_of_beer_and_lambert(Round *round);
