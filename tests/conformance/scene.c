#include "conformance/scene.h"

#include "conformance/check.h"
#include "conformance/naive.h"

void scene_open(Scene *scene, const Recipe *recipe, int64_t steps) {
    Trial *trial = &scene->trial;
    trial_build(trial, recipe);
    scene->run = run_start(trial, subject_path(trial, (Kernels)one_in(&trial->random, 3)));
    scene->average =
        allocate(&trial->pool, lattice_length(&trial->problem.lattice), sizeof(double));
    if (steps > 0) {
        run_advance(&scene->run, steps);
    }
    run_read(&scene->run);
}

void scene_close(Scene *scene) {
    run_finish(&scene->run);
    trial_free(&scene->trial);
}

static double flux_at(const Scene *scene, Slot slot, int64_t cell) {
    return ((const Real *)scene->run.state.arrays[slot])[cell];
}

double scene_field(const Scene *scene, Slot slot, int64_t cell) {
    return coefficient(scene->trial.problem.inverse_material[slot], cell) *
           flux_at(scene, slot, cell);
}

double scene_shown(const Scene *scene, Show show, Slot slot, Cell place) {
    const Lattice *lattice = &scene->trial.problem.lattice;
    const int64_t cell = element_of(lattice, place);
    const double inverse_material = coefficient(scene->trial.problem.inverse_material[slot], cell);
    const double mean_loss_factor =
        (1 + coefficient(scene->trial.problem.loss_factor[slot], cell)) / 2;
    double energy = 0;
    switch (show) {
    case SHOW_FIELD:
        return (Real)scene_field(scene, slot, cell);
    case SHOW_FLUX:
        return inverse_material == 0 ? 0 : flux_at(scene, slot, cell) * mean_loss_factor;
    case SHOW_MATERIAL:
        return inverse_material == 0 ? 0 : mean_loss_factor / inverse_material;
    case SHOW_ENERGY:
        for (Slot each = 0; each < lattice_slots(lattice); each++) {
            energy += scene_field(scene, each, cell) * flux_at(scene, each, cell);
        }
        return energy;
    default:
        return scene->average[cell];
    }
}

void scene_gather_average(Scene *scene, Phase phase, Real weight) {
    Run *run = &scene->run;
    const Lattice *lattice = &scene->trial.problem.lattice;
    run_expect_ok(run, run->backend->calls->average(run->backend, phase, weight, &run->report));
    run_read(run);
    for (int64_t cell = 0; cell < lattice_length(lattice); cell++) {
        double square = 0;
        for (Slot slot = 0; slot < lattice_slots(lattice); slot++) {
            square += slot_phase(slot) == phase ? pow(scene_field(scene, slot, cell), 2) : 0;
        }
        scene->average[cell] += weight * (square - scene->average[cell]);
    }
}
