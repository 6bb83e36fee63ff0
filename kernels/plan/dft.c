#include "plan/dft.h"

enum { MOST_ROWS = 32, MOST_SAMPLES = 1 << 23 };

DftPlan dft_plan_create(const Problem *problem, Pool *pool) {
    int64_t cells = 0;
    for (size_t t = 0; t < problem->dft_region_count; t++) {
        cells += box_cell_count(&problem->lattice, &problem->dft_regions[t].box);
    }
    DftJob *jobs = pool_allocate(pool, (size_t)cells / DFT_JOB_CELLS + problem->dft_region_count,
                                 sizeof *jobs);
    DftPlan plan = {.jobs = jobs,
                    .row_count =
                        (int)index_max(1, index_min(MOST_ROWS, MOST_SAMPLES / (cells + 1)))};
    for (size_t t = 0; t < problem->dft_region_count && jobs; t++) {
        const DftRegion region = problem->dft_regions[t];
        const LinearMap map = linear_map_of(box_solid(&problem->lattice, region.box));
        for (int64_t from = 0; from < map.count; from += DFT_JOB_CELLS) {
            jobs[plan.job_count++] = (DftJob){
                region, map, from, index_min(from + DFT_JOB_CELLS, map.count), plan.row_length};
        }
        plan.row_length += (size_t)map.count;
    }
    return plan;
}
