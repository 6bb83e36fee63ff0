#include "conformance/verify.h"

#include "conformance/compare.h"
#include "conformance/naive.h"
#include "conformance/subject.h"

void verify_trial(Trial *trial) {
    const Snapshot exact = naive_solve(trial);
    const Run baseline = run_whole(trial, baseline_path());
    assert_close(&baseline, &exact);

    // Plain kernels have no seams, so a subject with little time skips them on large grids.
    if (lattice_length(&trial->problem.lattice) < 50000 || subject.rounds > 1) {
        Run plain = run_start(trial, subject_path(trial, KERNELS_PLAIN));
        run_advance_in_pieces(&plain);
        run_finish(&plain);
        assert_same_bits(&plain, &baseline.state);
    }

    const Run tuned = run_whole(trial, subject_path(trial, KERNELS_TUNED));
    assert_same_bits(&tuned, &baseline.state);

    Run split = run_start(trial, subject_path(trial, KERNELS_TUNED));
    run_advance_in_pieces(&split);
    run_finish(&split);
    assert_same_bits(&split, &baseline.state);
}

void verify_tuned(Trial *trial) {
    const Run baseline = run_whole(trial, baseline_path());
    const Run tuned = run_whole(trial, subject_path(trial, KERNELS_TUNED));
    assert_same_bits(&tuned, &baseline.state);
}

void verify(const Recipe *recipe) {
    Trial trial;
    trial_build(&trial, recipe);
    verify_trial(&trial);
    trial_free(&trial);
}
