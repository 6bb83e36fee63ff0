// Reading, writing and summing the state.
#include "conformance/check.h"
#include "conformance/compare.h"
#include "conformance/naive.h"
#include "conformance/subject.h"
#include "conformance/suite.h"

static void build_with_all_state(Trial *trial, Random *random, int64_t widest) {
    const int64_t columns = random_between(random, widest / 2, widest);
    Recipe recipe = recipe_crowded(random, columns, random_between(random, 1, widest));
    recipe.runs = recipe.taps = 20;
    recipe.transforms = 2;
    trial_build(trial, &recipe);
}

// The second write lands in whichever copy of the state the steps have made current.
void state_reads_back_as_written(Round *round) {
    for (int index = 0; index < 6; index++) {
        Trial trial;
        build_with_all_state(&trial, &round->random, 70);
        Run run =
            run_start(&trial, subject_path(&trial, index % 3 ? KERNELS_TUNED : KERNELS_PLAIN));
        assert_true(run.backend->bytes >=
                    PLANE_SLOTS * sizeof(Real) * lattice_length(&trial.problem.lattice));
        run_read(&run);
        assert_same_bits(&run, &trial.start);

        run_advance(&run, 1);
        run_write(&run, &trial.start);
        run_finish(&run);
        trial.start.traces = run.state.traces;
        assert_same_bits(&run, &trial.start);
        trial_free(&trial);
    }
}

static void hand_over(Run *from, Run *to) {
    run_read(from);
    run_write(to, &from->state);
    to->steps_done = from->steps_done;
    to->state.traces = from->state.traces;
}

// Subject, CPU, and subject again.
void state_moves_between_back_ends(Round *round) {
    for (int index = 0; index < 6; index++) {
        Trial trial;
        build_with_all_state(&trial, &round->random, 100);
        const Run baseline = run_whole(&trial, baseline_path());
        Run tuned = run_start(&trial, subject_path(&trial, KERNELS_TUNED));
        Run plain = run_start(&trial, baseline_path());
        run_advance(&tuned, random_between(&trial.random, 1, trial.whole.steps - 1));
        hand_over(&tuned, &plain);
        run_advance(&plain, 1);
        hand_over(&plain, &tuned);
        run_advance_in_pieces(&tuned);
        run_finish(&plain);
        run_finish(&tuned);
        assert_same_bits(&tuned, &baseline.state);
        trial_free(&trial);
    }
}

static double naive_energy(const Run *run, Box box) {
    const Problem *problem = &run->trial->problem;
    double energy = 0;
    for (Slot slot = 0; slot < PLANE_SLOTS; slot++) {
        for (int64_t j = box.from[AXIS_Y]; j < box.to[AXIS_Y]; j++) {
            for (int64_t i = box.from[AXIS_X]; i < box.to[AXIS_X]; i++) {
                const int64_t cell = j * problem->lattice.pitch + i;
                const double flux = ((const Real *)run->state.arrays[slot])[cell];
                energy += coefficient(problem->gain[slot], cell) * flux * flux;
            }
        }
    }
    return energy;
}

static double energy_of(Run *run, Box box) {
    double energy = NAN;
    run_expect_ok(run, run->backend->calls->energy(run->backend, box, &energy, &run->report));
    return energy;
}

static void compare_energies(Run *baseline, Run *other, Box box) {
    const double exact = naive_energy(baseline, box);
    const double expected = energy_of(baseline, box), actual = energy_of(other, box);
    if (actual != expected || !(fabs(actual - exact) <= 1e-6 * exact)) {
        GIVE_UP("%s: energy %.17g, baseline %.17g, naive %.17g", other->label, actual, expected,
                exact);
    }
}

void energy_is_the_same_everywhere(Round *round) {
    for (int index = 0; index < 6; index++) {
        Trial trial;
        build_with_all_state(&trial, &round->random, 10 << index);
        Run baseline = run_start(&trial, baseline_path());
        Run other = run_start(&trial, subject_path(&trial, (Kernels)(index % 3 == 0)));
        run_advance(&baseline, 1);
        run_advance(&other, 1);
        run_read(&baseline);
        const int64_t *count = trial.recipe.count;
        compare_energies(&baseline, &other, (Box){.to = {count[AXIS_X], count[AXIS_Y]}});
        for (int64_t longest = 1; longest < 1000; longest *= 4) {
            compare_energies(&baseline, &other,
                             recipe_pick_box(&trial.recipe, &trial.random, longest));
        }
        run_finish(&baseline);
        run_finish(&other);
        assert_same_bits(&other, &baseline.state);
        trial_free(&trial);
    }
}
