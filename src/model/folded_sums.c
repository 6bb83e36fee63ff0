#include "model/folded_sums.h"

#include "core/sort.h"

// Fewer sums than this are not worth the threads.
enum { MANY_UNFOLDED = 1 << 18 };

typedef LIST(int32_t) Indices;

// Narrows `folded` along an axis to the stepped indices that the region needs. If those have gaps,
// they are appended to the list. Returns the map of a RegionFold.
static const FoldedIndex *fold_axis(const Problem *whole, const DftRegion *region, const Part *part,
                                    Axis axis, Indices *indices, Pool *pool, DftRegion *folded) {
    const size_t extent = (size_t)dft_extent(whole, region, axis);
    FoldedIndex *map = pool_allocate(pool, extent, sizeof *map);
    if (!map || !LIST_RESERVE(indices, extent + 1)) {
        pool->failed = true;
        return NULL;
    }
    int32_t *own = indices->items + indices->count;
    size_t count = 0;
    own[0] = 0;
    for (size_t n = 0; n < extent; n++) {
        const int64_t index = dft_index(whole, region, axis, (int64_t)n);
        const bool stays = axis >= lattice_axes(&part->lattice) || part->bloch[axis];
        map[n] = stays ? (FoldedIndex){index, 1} : part_index(part, region->slot, axis, index);
        if (map[n].sign != 0) {
            own[count++] = (int32_t)map[n].index;
        }
    }
    count = count > 0 ? sort_unique_indices(own, count) : 1;
    for (size_t n = 0; n < extent; n++) {
        const int32_t index = (int32_t)map[n].index;
        const int32_t *found = bsearch(&index, own, count, sizeof *own, compare_indices);
        map[n].index = found ? found - own : 0;
    }
    folded->box.from[axis] = own[0];
    folded->box.to[axis] = own[count - 1] + 1;
    const bool has_gaps = box_extent(&folded->box, axis) > (int64_t)count;
    folded->thinned[axis] = has_gaps ? (IndexList){indices->count, (int64_t)count} : (IndexList){0};
    indices->count += has_gaps ? count : 0;
    return map;
}

static bool regions_equal(const DftRegion *a, const DftRegion *b, const Indices *indices) {
    bool equal = a->slot == b->slot && a->first_frequency == b->first_frequency &&
                 a->frequency_count == b->frequency_count;
    for (Axis axis = AXIS_X; axis < AXES_3D && equal; axis++) {
        const IndexList own = a->thinned[axis], other = b->thinned[axis];
        equal = a->box.from[axis] == b->box.from[axis] && a->box.to[axis] == b->box.to[axis] &&
                own.count == other.count &&
                memcmp(indices->items + own.first, indices->items + other.first,
                       (size_t)own.count * sizeof(int32_t)) == 0;
    }
    return equal;
}

// The earlier region of the same monitor that equals the one after the first `count`, or else that.
static size_t first_equal(const DftRegion *regions, size_t count, const Indices *indices) {
    const DftRegion *last = &regions[count];
    for (size_t k = count; k-- > 0 && regions[k].first_frequency == last->first_frequency;) {
        if (regions_equal(&regions[k], last, indices)) {
            return k;
        }
    }
    return count;
}

const RegionFold *fold_regions(const Problem *whole, const Part *part, size_t *first_own_region,
                               Pool *pool, Problem *stepped) {
    const size_t shared = *first_own_region;
    RegionFold *folds = pool_allocate(pool, whole->dft_region_count, sizeof *folds);
    DftRegion *regions = pool_allocate(pool, whole->dft_region_count, sizeof *regions);
    Indices indices = {0};
    stepped->dft_regions = regions;
    stepped->dft_region_count = stepped->sum_count = 0;
    for (size_t k = 0; k < whole->dft_region_count && !pool->failed; k++) {
        const size_t count = stepped->dft_region_count, listed = indices.count;
        DftRegion *folded = &regions[count];
        *folded = whole->dft_regions[k];
        for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
            folds[k].indices[axis] =
                fold_axis(whole, &whole->dft_regions[k], part, axis, &indices, pool, folded);
        }
        folds[k].region =
            k < shared && !pool->failed ? first_equal(regions, count, &indices) : count;
        if (folds[k].region < count) {
            indices.count = listed;
            --*first_own_region;
            continue;
        }
        folded->first_sum = stepped->sum_count;
        stepped->sum_count += folded->frequency_count * dft_site_count(stepped, folded);
        stepped->dft_region_count++;
    }
    stepped->dft_indices = pool_copy(pool, indices.items, indices.count, sizeof(int32_t));
    stepped->dft_index_count = indices.count;
    LIST_FREE(&indices);
    return folds;
}

// The rows along x are counted through y, z and the frequencies.
static void unfold_rows(const RegionFold *fold, const Problem *whole, const DftRegion *region,
                        const Problem *stepped, DiskSlab rows, const Phasor *folded, Phasor *sums) {
    const DftRegion *source = &stepped->dft_regions[fold->region];
    int64_t own[AXES_3D], held[AXES_3D];
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        own[axis] = dft_extent(whole, region, axis);
        held[axis] = dft_extent(stepped, source, axis);
    }
    const int64_t first = (int64_t)rows.first, end = (int64_t)rows.end;
#pragma omp parallel for if ((end - first) * own[AXIS_X] > MANY_UNFOLDED)
    for (int64_t row = first; row < end; row++) {
        const FoldedIndex y = fold->indices[AXIS_Y][row % own[AXIS_Y]];
        const FoldedIndex z = fold->indices[AXIS_Z][row / own[AXIS_Y] % own[AXIS_Z]];
        const int64_t layer = row / own[AXIS_Y] / own[AXIS_Z] * held[AXIS_Z] + z.index;
        const Phasor *from =
            folded + source->first_sum + (layer * held[AXIS_Y] + y.index) * held[AXIS_X];
        Phasor *to = sums + region->first_sum + row * own[AXIS_X];
        for (int64_t n = 0; n < own[AXIS_X]; n++) {
            const FoldedIndex x = fold->indices[AXIS_X][n];
            const double sign = x.sign * y.sign * z.sign;
            // Adding 0 turns -0 into 0.
            to[n] = (Phasor){sign * from[x.index].re + 0, sign * from[x.index].im + 0};
        }
    }
}

void unfold_sums(const RegionFold *folds, const Problem *whole, const Problem *stepped,
                 const Phasor *folded, Phasor *sums, DiskPool *disk) {
    for (size_t k = 0; k < whole->dft_region_count; k++) {
        const DftRegion *region = &whole->dft_regions[k];
        const size_t row_bytes = (size_t)dft_extent(whole, region, AXIS_X) * sizeof *sums;
        const size_t rows = region->frequency_count * (size_t)(dft_extent(whole, region, AXIS_Y) *
                                                               dft_extent(whole, region, AXIS_Z));
        for (DiskSlab slab = {0}; disk_pool_next_slab(disk, rows, row_bytes, &slab);) {
            unfold_rows(&folds[k], whole, region, stepped, slab, folded, sums);
        }
    }
}
