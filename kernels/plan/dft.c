#include "plan/dft.h"

enum { MOST_ROWS = 32, MOST_SAMPLES = 1 << 23 };

static int64_t corner_element(const Lattice *lattice, const DftRegion *region) {
    const Box box = box_solid(lattice, region->box);
    for (Axis axis = AXIS_X; axis < lattice_axes(lattice); axis++) {
        if (region->thinned[axis].count > 0 || box.from[axis] < 0 ||
            box.to[axis] > lattice->count[axis]) {
            return -1;
        }
    }
    return lattice_element(lattice, box.from[AXIS_X], box.from[AXIS_Y], box.from[AXIS_Z]);
}

DftPlan dft_plan_create(const Problem *problem, int64_t job_cells, int least_rows, Pool *pool) {
    const int64_t sites = (int64_t)dft_total_sites(problem);
    DftJob *jobs =
        pool_allocate(pool, (size_t)(sites / job_cells) + problem->dft_region_count, sizeof *jobs);
    const int64_t rows = index_min(MOST_ROWS, MOST_SAMPLES / (sites + 1));
    DftPlan plan = {.jobs = jobs, .row_count = (int)index_max(rows, index_max(least_rows, 1))};
    for (size_t t = 0; t < problem->dft_region_count && jobs; t++) {
        const DftRegion *region = &problem->dft_regions[t];
        DftJob job = {*region,
                      linear_map_create(dft_extent(problem, region, AXIS_X),
                                        dft_extent(problem, region, AXIS_Y),
                                        dft_extent(problem, region, AXIS_Z)),
                      .first_sample = plan.row_length,
                      .corner = corner_element(&problem->lattice, region)};
        for (; job.from < job.map.count; job.from = job.to) {
            job.to = index_min(job.from + job_cells, job.map.count);
            jobs[plan.job_count++] = job;
        }
        plan.row_length += (size_t)job.map.count;
    }
    return plan;
}
