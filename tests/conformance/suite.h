// The tests of the suite. main.c runs each once a round.
#pragma once

#include "conformance/random.h"

typedef struct {
    int number; // from 0
    Random random;
} Round;

// stepping.c
void tiny_grids(Round *round);
void sizes_around_tile_edges(Round *round);
void every_depth(Round *round);
void default_and_excessive_depths(Round *round);
void every_kind_of_fast_tile(Round *round);
void wide_grids(Round *round);
void short_periods(Round *round);
void every_mix_of_cpml_sides(Round *round);
void every_mix_of_absent_arrays(Round *round);
void lines_of_currents_and_taps(Round *round);
void sheets_of_poles(Round *round);
void long_runs_from_rest(Round *round);
void denormals_are_flushed_alike(Round *round);

// state.c
void state_reads_back_as_written(Round *round);
void state_moves_between_back_ends(Round *round);
void energy_is_the_same_everywhere(Round *round);

// pictures.c
void blocks_are_exact_on_ragged_edges(Round *round);
void pictures_rotate_and_clip(Round *round);
void peak_prefers_the_positive_in_a_tie(Round *round);
void average_follows_the_field(Round *round);
void average_reads_back_as_written(Round *round);
