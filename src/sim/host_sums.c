// The host's arrays that grow with the sites of the monitors. With a scratch folder and a field map
// they lie on the disk.
#include <math.h>

#include "sim/internal.h"

// Loops over more sums than this are worth the threads.
enum { MANY_SUMS = 1 << 18 };

Status host_sums_allocate(Simulation *simulation, size_t count, Phasor **sums, Report *report) {
    if (!*sums) {
        *sums = disk_pool_allocate(simulation->disk, &simulation->model.pool, count, sizeof **sums,
                                   report);
    }
    return *sums ? STATUS_OK : STATUS_FAILED;
}

Status state_reserve_arrays(Simulation *simulation, Report *report) {
    Model *model = &simulation->model;
    TRY(host_sums_allocate(simulation, model->problem.sum_count, &simulation->sums, report));
    if (model->folding.regions) {
        TRY(host_sums_allocate(simulation, model->whole.sum_count, &simulation->whole_sums,
                               report));
    }
    FieldAverage *average = simulation->average;
    if (!average->fields) {
        average->fields = disk_pool_allocate(simulation->disk, &model->pool,
                                             field_average_sites(simulation), sizeof(Real), report);
    }
    return average->fields ? STATUS_OK : STATUS_FAILED;
}

DiskPool *state_disk_pool(Simulation *simulation) {
    return simulation->disk;
}

// One thread copies, and would spend most of its time on page faults. So all touch the pages first.
Status state_read_all_sums(Simulation *simulation, Phasor *sums, Report *report) {
    enum { SUMS_A_PAGE = 4096 / sizeof(Phasor) };
    const size_t count = simulation->model.problem.sum_count;
    for (DiskSlab slab = {0}; disk_pool_next_slab(simulation->disk, count, sizeof *sums, &slab);) {
#pragma omp parallel for if (slab.end - slab.first > MANY_SUMS)
        for (size_t k = slab.first; k < slab.end; k += SUMS_A_PAGE) {
            sums[k].re = 0;
        }
        TRY(state_read_sums(simulation, slab.first, slab.end - slab.first, sums + slab.first,
                            report));
    }
    return STATUS_OK;
}

bool host_sums_are_finite(const Simulation *simulation) {
    const size_t count = simulation->model.problem.sum_count;
    const Phasor *sums = simulation->sums;
    double total = 0;
    for (DiskSlab slab = {0}; disk_pool_next_slab(simulation->disk, count, sizeof *sums, &slab);) {
#pragma omp parallel for reduction(+ : total) if (slab.end - slab.first > MANY_SUMS)
        for (size_t k = slab.first; k < slab.end; k++) {
            total += sums[k].re + sums[k].im;
        }
    }
    return isfinite(total);
}
