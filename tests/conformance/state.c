// Reading, writing and summing the state, and advancing several at once.
#include "conformance/check.h"
#include "conformance/compare.h"
#include "conformance/naive.h"
#include "conformance/subject.h"
#include "conformance/suite.h"

// A volume is a third as wide.
static Recipe recipe_with_all_state(Round *round, int64_t widest) {
    Random *random = &round->random;
    widest /= round->volume ? 3 : 1;
    const int64_t columns = random_between(random, widest / 2, widest);
    const int64_t rows = random_between(random, 1, widest);
    Recipe recipe = recipe_crowded(round, columns, rows, random_between(random, 1, 20));
    recipe.runs = recipe.probe_sites = 20;
    recipe.dft_regions = 2;
    return recipe;
}

static void build_with_all_state(Trial *trial, Round *round, int64_t widest) {
    const Recipe recipe = recipe_with_all_state(round, widest);
    trial_build(trial, &recipe);
}

// The second write lands in whichever copy of the state the steps have made current.
void state_reads_back_as_written(Round *round) {
    for (int index = 0; index < 6; index++) {
        Trial trial;
        build_with_all_state(&trial, round, 70);
        Run run =
            run_start(&trial, subject_path(&trial, index % 3 ? KERNELS_TUNED : KERNELS_PLAIN));
        const Lattice *lattice = &trial.problem.lattice;
        assert_true(run.backend->bytes >=
                    lattice_slots(lattice) * sizeof(Real) * lattice_length(lattice));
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
        build_with_all_state(&trial, round, 100);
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

// H's differences are taken half a cell past the corner along their axis, and E's at the corner.
// A component of E lies half a cell along its own axis, and one of H along the other two.
static double naive_volume(const Problem *problem, Slot slot, Cell cell) {
    double volume = 1;
    for (Axis axis = 0; problem_is_graded(problem) && axis < lattice_axes(&problem->lattice);
         axis++) {
        const bool halfway = (slot_phase(slot) == PHASE_E) == (slot_axis(slot) == axis);
        volume *= problem->cpml[axis].width[halfway ? PHASE_H : PHASE_E][cell.at[axis]];
    }
    return volume;
}

static double naive_energy(const Run *run, Box box) {
    const Problem *problem = &run->trial->problem;
    box = box_solid(&problem->lattice, box);
    long double energy = 0;
    for (Slot slot = 0; slot < lattice_slots(&problem->lattice); slot++) {
        FOR_EACH_CELL (cell, box) {
            const int64_t at = element_of(&problem->lattice, cell);
            const double field = ((const Real *)run->state.arrays[slot])[at];
            const double inverse_material = material_of(problem, slot, at);
            const double volume = naive_volume(problem, slot, cell);
            energy += inverse_material == 0 ? 0 : volume * field * field / inverse_material;
        }
    }
    return (double)energy;
}

static double energy_of(Run *run, Box box) {
    EnergySum energy = {{1, 2, 3}};
    const Batch no_steps = {.energy = &energy, .energy_box = box};
    run_expect_ok(run, run->backend->calls->advance(run->backend, &no_steps, &run->report));
    return energy_sum_value(&energy);
}

static void compare_energies(Run *baseline, Run *other, Box box) {
    const double exact = naive_energy(baseline, box);
    const double expected = energy_of(baseline, box), actual = energy_of(other, box);
    if (actual != expected || !(fabs(actual - exact) <= 10 * REAL_EPSILON * exact)) {
        GIVE_UP("%s: energy %.17g, baseline %.17g, naive %.17g", other->label, actual, expected,
                exact);
    }
}

void energy_is_the_same_everywhere(Round *round) {
    for (int index = 0; index < 6; index++) {
        Trial trial;
        Recipe recipe = recipe_with_all_state(round, 10 << index);
        recipe.graded = (index + round->number) % 2 == 1;
        trial_build(&trial, &recipe);
        Run baseline = run_start(&trial, baseline_path());
        Run other = run_start(&trial, subject_path(&trial, (Kernels)(index % 3 == 0)));
        run_advance(&baseline, 1);
        run_advance(&other, 1);
        run_read(&baseline);
        compare_energies(&baseline, &other, whole_lattice(&trial.problem.lattice));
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

static void assert_projection(const Phasor *sums, SumSlice slice, const DftProjection *actual) {
    for (size_t index = 0; index < SUM_BUCKETS; index++) {
        Phasor expected = {0, 0};
        for (size_t k = 0; k < slice.count; k++) {
            const Bucket bucket = bucket_of(slice.first_element + k, SUM_BUCKETS);
            expected.re += bucket.index == index ? bucket.sign * sums[slice.first + k].re : 0;
            expected.im += bucket.index == index ? bucket.sign * sums[slice.first + k].im : 0;
        }
        assert_memory_equal(&actual->buckets[index], &expected, sizeof expected);
    }
}

void sums_project_alike_everywhere(Round *round) {
    enum { SLICES = 300 };
    Trial trial;
    build_with_all_state(&trial, round, 60);
    Run run = run_start(&trial, subject_path(&trial, KERNELS_TUNED));
    const int64_t total = (int64_t)trial.problem.sum_count;
    SumSlice slices[SLICES];
    DftProjection projections[SLICES];
    for (SumSlice *slice = slices; slice < slices + SLICES; slice++) {
        const int64_t first = random_between(&trial.random, 0, total - 1);
        *slice = (SumSlice){first, random_between(&trial.random, 1, index_min(total - first, 999)),
                            random_between(&trial.random, 0, total)};
    }
    run_expect_ok(&run, run.backend->calls->project_sums(run.backend, slices, SLICES, projections,
                                                         &run.report));
    for (size_t k = 0; k < SLICES; k++) {
        assert_projection(trial.start.arrays[STATE_SUMS], slices[k], &projections[k]);
    }
    run_finish(&run);
    trial_free(&trial);
}

// More tuned runs than one launch of the GPU takes.
enum { COMPANY_SIZE = 48 };

// Gives each run that has steps left some of them, and most a box for the energy. False if none
// has.
static bool advance_company(Run runs[COMPANY_SIZE]) {
    Run *members[COMPANY_SIZE];
    Backend *backends[COMPANY_SIZE];
    Batch batches[COMPANY_SIZE];
    EnergySum energies[COMPANY_SIZE];
    size_t count = 0;
    for (Run *run = runs; run < runs + COMPANY_SIZE; run++) {
        Trial *trial = run->trial;
        const int64_t left = trial->whole.steps - run->steps_done;
        if (left > 0) {
            batches[count] = run_next_batch(run, random_between(&trial->random, 1, left));
            batches[count].energy = one_in(&trial->random, 5) ? NULL : &energies[count];
            batches[count].energy_box = recipe_pick_box(&trial->recipe, &trial->random, 12);
            members[count] = run;
            backends[count++] = run->backend;
        }
    }
    if (count > 0) {
        run_expect_ok(runs,
                      subject.calls->advance_together(backends, batches, count, &runs->report));
    }
    for (size_t k = 0; k < count; k++) {
        assert_true(!batches[k].energy ||
                    energy_sum_value(&energies[k]) == energy_of(members[k], batches[k].energy_box));
    }
    return count > 0;
}

// One run in eight has the other number of axes, and one in eight has plain kernels.
void runs_advance_together_as_alone(Round *round) {
    Pool pool = {0};
    Trial *trials = allocate(&pool, COMPANY_SIZE, sizeof(Trial));
    Run *runs = allocate(&pool, COMPANY_SIZE, sizeof(Run));
    for (int index = 0; index < COMPANY_SIZE; index++) {
        Round own = {
            round->number, round->volume != (index % 8 == 3), {random_bits(&round->random)}};
        Trial *trial = &trials[index];
        build_with_all_state(trial, &own, index % 5 == 0 ? 100 : 20);
        runs[index] =
            run_start(trial, subject_path(trial, index % 8 == 6 ? KERNELS_PLAIN : KERNELS_TUNED));
    }
    while (advance_company(runs)) {
    }
    for (int index = 0; index < COMPANY_SIZE; index++) {
        run_finish(&runs[index]);
        const Run alone = run_whole(&trials[index], baseline_path());
        assert_same_bits(&runs[index], &alone.state);
        trial_free(&trials[index]);
    }
    pool_free(&pool);
}
