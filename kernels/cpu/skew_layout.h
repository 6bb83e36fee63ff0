// How a pass over a volume is cut into boxes that fit in a cache and keep all threads busy.
//
// H needs E of its own cell and the next, and E needs H of its own and the one before. So the edge
// of a region may move by one index a step, and where it moves forward, that of E leads by one.
// The fields of coupled sites are a third stage, which reads one index further on either side. With
// it, all edges move by two indices a step.
//
// - Around a period both edges move forward. Each step then starts one index later, and all that
//   it needs from across the period has been done at the start of the step or of the one before.
// - A flat or long volume has too few boxes abreast, and long rows overflow the cache. One axis is
//   then cut into parts whose edges move inward, so that they are independent. The seams between
//   them, whose edges move outward, come second (split tiling).
#pragma once

#include "cpu/pipeline.h"
#include "cpu/volume_rows.h"

typedef struct {
    int64_t from, to;
} IndexRange;

// Along x, an index stands for VOLUME_BLOCK cells. Indices past the lattice wrap.
typedef struct {
    IndexRange start[AXES_3D]; // of H in the first step
    IndexRange slope[AXES_3D]; // by how much each edge moves in a step
} SkewRegion;

typedef enum { STAGE_H = PHASE_H, STAGE_E = PHASE_E, STAGE_COUPLED, STAGE_COUNT } SkewStage;

typedef enum { REGIONS_PARTS, REGIONS_SEAMS, REGION_KIND_COUNT } RegionKind;

typedef struct {
    int workers;
    int reach; // how far a step reads: 1, or 2 with coupled sites
    Axis cut_axis;
    int64_t parts;
    int round_steps; // how many the parts take before their seams catch up
    int box_steps, box_rows, box_planes;
} SkewLayout;

// The layout that should be fastest for a pass. A cell has `cell_bytes` of state on average.
SkewLayout skew_layout_choose(const Problem *problem, double cell_bytes, int threads, int steps);
// How many boxes a round of up to round_steps has along each index.
BoxIndex skew_box_count(const Lattice *lattice, const SkewLayout *layout, RegionKind kind,
                        int steps);
SkewRegion skew_region(const Lattice *lattice, const SkewLayout *layout, RegionKind kind,
                       int64_t part);

static inline int64_t skew_edge(int64_t start, int64_t slope, SkewStage stage, int step) {
    return start + slope * step + (slope > 0 ? (int)stage : -(slope < 0 && stage == STAGE_COUPLED));
}

// What a stage of a step updates along an axis.
static inline IndexRange skew_range(const SkewRegion *region, Axis axis, SkewStage stage,
                                    int step) {
    const IndexRange start = region->start[axis], slope = region->slope[axis];
    return (IndexRange){skew_edge(start.from, slope.from, stage, step),
                        skew_edge(start.to, slope.to, stage, step)};
}
