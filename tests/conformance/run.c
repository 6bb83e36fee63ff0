#include "conformance/run.h"

#include <stdio.h>
#include <string.h>

#include "conformance/check.h"
#include "conformance/naive.h"
#include "conformance/subject.h"
#include "plan/bricks.h"

Path baseline_path(void) {
    return (Path){&cpu_backend, {.kernels = KERNELS_PLAIN, .threads = 1}};
}

Path subject_path(Trial *trial, Kernels kernels) {
    // The plain kernels' threads wait for each other several times a step, which is slow when
    // there are more of them than idle cores.
    const int threads = 1 + random_below(&trial->random, kernels == KERNELS_TUNED ? 7 : 3);
    const int vector_bytes = 16 << (trial->recipe.seed + threads) % 3;
    return (Path){subject.calls,
                  {.kernels = kernels,
                   .vector_bytes = vector_bytes,
                   .threads = threads,
                   .depth = trial->recipe.depth}};
}

void run_expect_ok(const Run *run, Status status) {
    if (status != STATUS_OK) {
        GIVE_UP("%s: %s", run->label,
                run->report.messages.count > 0 ? run->report.messages.items[0].text : "no message");
    }
}

static bool is_dielectric(const Problem *problem) {
    bool dielectric = true;
    for (Slot slot = SLOT_HX; slot < SLOTS_3D; slot++) {
        dielectric &= !problem->conductance[slot] &&
                      (slot_phase(slot) == PHASE_E || !problem->inverse_material[slot]);
    }
    return dielectric;
}

static void assert_steps_per_pass(const Run *run, const BackendOptions *options) {
    const Lattice *lattice = &run->trial->problem.lattice;
    const int limit =
        lattice_is_3d(lattice) ? subject.volume_depth_limit : subject.plane_depth_limit;
    const int steps = run->backend->steps_per_pass;
    if (options->kernels == KERNELS_PLAIN) {
        assert_int_equal(steps, 1);
    } else if (lattice_is_3d(lattice) && run->backend->calls != &cpu_backend) {
        // The march weighs its depths itself, and many bulk poles leave it no room for the deepest.
        const int wish = options->depth > 0 ? (int)index_min(options->depth, limit) : limit;
        const int least =
            (int)index_min(wish, is_dielectric(&run->trial->problem) ? wish : MOST_GENERAL_STEPS);
        assert_in_range(steps, options->depth == 0 || run->trial->problem.run_count > 0 ? 1 : least,
                        wish);
    } else if (options->depth == 0) {
        assert_in_range(steps, index_min(2, limit), limit);
    } else {
        assert_int_equal(steps, index_min(options->depth, limit));
    }
}

Run run_start(Trial *trial, Path path) {
    Run run = {.trial = trial, .state = trial_new_state(trial)};
    snprintf(run.label, sizeof run.label, "%s; %s %s, depth %d, %d threads, %d-byte vectors",
             trial->label, path.calls == &cpu_backend ? "CPU" : "CUDA",
             path.options.kernels == KERNELS_PLAIN ? "plain" : "tuned", path.options.depth,
             path.options.threads, path.options.vector_bytes);
    run_expect_ok(&run,
                  path.calls->create(&trial->problem, &path.options, &run.backend, &run.report));
    assert_ptr_equal(run.backend->calls, path.calls);
    assert_steps_per_pass(&run, &path.options);
    if (!trial->recipe.at_rest) {
        run_write(&run, &trial->start);
    }
    return run;
}

Batch run_next_batch(Run *run, int64_t steps) {
    const Problem *problem = &run->trial->problem;
    Batch batch = run->trial->whole;
    batch.steps = steps;
    batch.signals += run->steps_done * problem->signal_count;
    batch.traces = run->state.traces + run->steps_done * problem->probe_site_count;
    memset(batch.traces, 0xff, steps * problem->probe_site_count * sizeof(Real)); // NaNs
    if (batch.dft_phases != NULL) {
        const int64_t samples_done = trial_dft_samples_within(run->trial, run->steps_done);
        batch.first_dft_step += samples_done * batch.dft_stride - run->steps_done;
        batch.dft_phases += samples_done * problem->frequency_count;
        if (batch.first_dft_step > steps && one_in(&run->trial->random, 2)) {
            batch.dft_phases = NULL;
        }
    }
    run->steps_done += steps;
    return batch;
}

void run_advance(Run *run, int64_t steps) {
    const Batch batch = run_next_batch(run, steps);
    run_expect_ok(run, run->backend->calls->advance(run->backend, &batch, &run->report));
}

void run_advance_in_pieces(Run *run) {
    const int64_t total = run->trial->whole.steps;
    while (run->steps_done < total) {
        run_advance(run, random_between(&run->trial->random, 1, total - run->steps_done));
    }
}

// Between a snapshot and the values of a variable over whole planes or rows.
static void copy_box(const Problem *problem, const Snapshot *state, const StateBox *what,
                     Real *values, bool is_write) {
    const Box box = what->box;
    FOR_EACH_CELL (cell, box) {
        Real *stored =
            what->kind == VARIABLE_POLE ? NULL : snapshot_value(problem, state, what, cell);
        if (stored) {
            *(is_write ? values : stored) = *(is_write ? stored : values);
        }
        values++;
    }
}

static void copy_poles(const Problem *problem, const Snapshot *state, const StateBox *what,
                       Real *values, bool is_write) {
    const int64_t *count = problem->lattice.count;
    for (const PoleRun *run = problem->runs; run < problem->runs + problem->run_count; run++) {
        if (run->site.slot == what->slot &&
            what->index < 2 * problem->media[run->medium].pole_count) {
            Real *stored = (Real *)state->arrays[STATE_POLES] + run->first_state +
                           what->index * (size_t)run->length;
            Real *packed =
                values + (run->site.k * count[AXIS_Y] + run->site.j) * count[AXIS_X] + run->site.i;
            memcpy(is_write ? packed : stored, is_write ? stored : packed,
                   run->length * sizeof(Real));
        }
    }
}

static void transfer_box(Run *run, const Snapshot *state, StateBox what, Real *values,
                         bool is_write) {
    const BackendCalls *calls = run->backend->calls;
    if (!is_write) {
        run_expect_ok(run, calls->pack(run->backend, &what, values, &run->report));
    }
    (what.kind == VARIABLE_POLE ? copy_poles : copy_box)(&run->trial->problem, state, &what, values,
                                                         is_write);
    if (is_write) {
        run_expect_ok(run, calls->unpack(run->backend, &what, values, &run->report));
    }
}

static void transfer_slot(Run *run, const Snapshot *state, Slot slot, Real *values, bool is_write) {
    const Problem *problem = &run->trial->problem;
    const Box all = whole_lattice(&problem->lattice);
    transfer_box(run, state, (StateBox){VARIABLE_FIELD, slot, .box = all}, values, is_write);
    for (int n = 0; n < 2 * (int)lattice_axes(&problem->lattice); n++) {
        StateBox psi = {VARIABLE_PSI, slot, (Axis)(n / 2), .box = all};
        *(n % 2 ? &psi.box.from[psi.axis] : &psi.box.to[psi.axis]) =
            n % 2 ? problem->cpml[psi.axis].high : problem->cpml[psi.axis].low;
        if (psi.axis != slot_axis(slot) && box_extent(&psi.box, psi.axis) > 0) {
            transfer_box(run, state, psi, values, is_write);
        }
    }
    uint32_t poles = 0;
    for (const PoleRun *each = problem->runs; each < problem->runs + problem->run_count; each++) {
        poles = (uint32_t)index_max(
            poles, each->site.slot == slot ? problem->media[each->medium].pole_count : 0);
    }
    for (uint32_t index = 0; index < 2 * poles; index++) {
        transfer_box(run, state, (StateBox){VARIABLE_POLE, slot, .index = index, .box = all},
                     values, is_write);
    }
}

static void transfer_coupled(Run *run, const Snapshot *state, bool is_write) {
    const int64_t count = (int64_t)run->trial->problem.coupling.state_count;
    const BackendCalls *calls = run->backend->calls;
    for (int64_t from = 0, to = 0; from < count; from = to) {
        to = random_between(&run->trial->random, from + 1, count);
        const StateBox what = {VARIABLE_COUPLED, .box = {{from, 0, 0}, {to, 1, 1}}};
        Real *values = (Real *)state->arrays[STATE_COUPLED] + from;
        run_expect_ok(run, is_write ? calls->unpack(run->backend, &what, values, &run->report)
                                    : calls->pack(run->backend, &what, values, &run->report));
    }
}

static void transfer(Run *run, const Snapshot *state, bool is_write) {
    const Problem *problem = &run->trial->problem;
    const BackendCalls *calls = run->backend->calls;
    Real *values = calloc(lattice_length(&problem->lattice), sizeof *values);
    assert_non_null(values);
    for (Slot slot = 0; slot < lattice_slots(&problem->lattice); slot++) {
        transfer_slot(run, state, slot, values, is_write);
    }
    free(values);
    transfer_coupled(run, state, is_write);
    for (SumRange range = {0}; range.first < problem->sum_count; range.first += range.count) {
        range.count =
            random_between(&run->trial->random, 1, (int64_t)(problem->sum_count - range.first));
        Phasor *sums = (Phasor *)state->arrays[STATE_SUMS] + range.first;
        run_expect_ok(run, is_write ? calls->write_sums(run->backend, range, sums, &run->report)
                                    : calls->read_sums(run->backend, range, sums, &run->report));
    }
}

void run_write(Run *run, const Snapshot *state) {
    transfer(run, state, true);
}

void run_read(Run *run) {
    transfer(run, &run->state, false);
}

void run_finish(Run *run) {
    run_read(run);
    run->backend->calls->destroy(run->backend);
    run->backend = NULL;
    report_free(&run->report);
}

Run run_whole(Trial *trial, Path path) {
    Run run = run_start(trial, path);
    run_advance(&run, trial->whole.steps);
    run_finish(&run);
    return run;
}
