#include "conformance/run.h"

#include <stdio.h>
#include <string.h>

#include "conformance/check.h"
#include "conformance/subject.h"

Path baseline_path(void) {
    return (Path){&cpu_backend, {.kernels = KERNELS_PLAIN, .threads = 1}};
}

Path subject_path(Trial *trial, Kernels kernels) {
    // The plain kernels' threads wait for each other several times a step, which is slow when
    // there are more of them than idle cores.
    const int threads = 1 + random_below(&trial->random, kernels == KERNELS_TUNED ? 7 : 3);
    return (Path){subject.calls,
                  {.kernels = kernels, .threads = threads, .depth = trial->recipe.depth}};
}

void run_expect_ok(const Run *run, Status status) {
    if (status != STATUS_OK) {
        GIVE_UP("%s: %s", run->label,
                run->report.messages.count > 0 ? run->report.messages.items[0].text : "no message");
    }
}

static void assert_steps_per_pass(const Run *run, const BackendOptions *options) {
    const Lattice *lattice = &run->trial->problem.lattice;
    const int limit =
        lattice_is_3d(lattice) ? subject.volume_depth_limit : subject.plane_depth_limit;
    const int steps = run->backend->steps_per_pass;
    if (options->kernels == KERNELS_PLAIN ||
        (lattice->periodic[AXIS_Z] && run->backend->calls == &cpu_backend)) {
        assert_int_equal(steps, 1);
    } else if (options->depth == 0) {
        assert_in_range(steps, index_min(2, limit), limit);
    } else {
        assert_int_equal(steps, index_min(options->depth, limit));
    }
}

Run run_start(Trial *trial, Path path) {
    Run run = {.trial = trial, .state = trial_new_state(trial)};
    snprintf(run.label, sizeof run.label, "%s; %s %s, depth %d, %d threads", trial->label,
             path.calls == &cpu_backend ? "CPU" : "CUDA",
             path.options.kernels == KERNELS_PLAIN ? "plain" : "tuned", path.options.depth,
             path.options.threads);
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

static void transfer(Run *run, const Snapshot *state, bool is_write) {
    Backend *backend = run->backend;
    for (StateArray array = 0; array < STATE_COUNT; array++) {
        const int64_t length = (int64_t)state_length(&run->trial->problem, array);
        for (int64_t first = 0; first < length;) {
            const int64_t wish = random_between(&run->trial->random, 1, length);
            const StateRange range = {array, first, index_min(wish, length - first)};
            void *values = (char *)state->arrays[array] + first * state_element_size(array);
            run_expect_ok(run, is_write
                                   ? backend->calls->write(backend, range, values, &run->report)
                                   : backend->calls->read(backend, range, values, &run->report));
            first += (int64_t)range.count;
        }
    }
}

void run_write(Run *run, const Snapshot *state) {
    transfer(run, state, true);
}

void run_read(Run *run) {
    transfer(run, &run->state, false);
    trial_clear_padding(run->trial, &run->state);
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
