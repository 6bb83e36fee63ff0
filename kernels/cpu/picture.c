// Coarsens the field in blocks, and rotates the blocks into pixels.
#include <stdlib.h>
#include <string.h>

#include "cpu/processor.h"
#include "cpu/readout.h"
#include "cpu/workers.h"

typedef struct {
    const FieldView *view;
    const PictureRequest *request;
    Real *columns; // for each worker, one per column of the region
    float *blocks, *pixels;
    Between *places; // of an upright picture: each column's place along x
} PictureWork;

SHARED_INLINE void reduce_row(const PictureWork *work, Show show, Reduce reduce, bool folded,
                              int64_t row, Real weight, Real *columns) {
    const FieldView view = *work->view;
    const PictureRequest request = *work->request;

#pragma omp simd
    for (int64_t c = 0; c < box_extent(&request.region, AXIS_X); c++) {
        const CellIndex place = {{request.region.from[AXIS_X] + c, row, 0}};
        const Real value = folded
                               ? folded_cell_shown(&view, &request.fold, show, request.slot, place)
                               : cell_shown(&view, show, request.slot, place);
        columns[c] = reduced(reduce, columns[c], (Real)request.scale * weight * value);
    }
}

// The same for a field with mirror planes, whose row is looked up only once.
SHARED_INLINE void reduce_folded_field(const PictureWork *work, int64_t row, Real weight,
                                       Real *columns) {
    const PictureRequest *request = work->request;
    const Slot slot = request->slot;
    const FoldAxis along = request->fold.axes[AXIS_X];
    const FoldedIndex y =
        fold_index(&request->fold.axes[AXIS_Y], slot_is_staggered(slot, AXIS_Y), row);
    const Real *field = field_at(work->view, slot, (CellIndex){{0, y.index, 0}});
    const Real scale = (Real)request->scale * weight * (Real)y.sign;
    const bool staggered = slot_is_staggered(slot, AXIS_X);
    const Reduce reduce = request->reduce;
    const int64_t first = request->region.from[AXIS_X],
                  width = box_extent(&request->region, AXIS_X);
    for (int64_t c = 0; c < width; c++) {
        const FoldedIndex x = fold_index(&along, staggered, first + c);
        columns[c] = reduced(reduce, columns[c], scale * (Real)x.sign * field[x.index]);
    }
}

SHARED_INLINE void add_row(const PictureWork *work, int64_t row, Real weight, Real *columns) {
    const PictureRequest *request = work->request;
    if (fold_has_planes(&request->fold) && request->show == SHOW_FIELD) {
        reduce_folded_field(work, row, weight, columns);
    } else if (fold_has_planes(&request->fold)) {
        reduce_row(work, request->show, request->reduce, true, row, weight, columns);
    } else if (request->show == SHOW_FIELD && request->reduce == REDUCE_MEAN) {
        reduce_row(work, SHOW_FIELD, REDUCE_MEAN, false, row, weight, columns);
    } else {
        reduce_row(work, request->show, request->reduce, false, row, weight, columns);
    }
}

// Reduces a row of blocks down its columns first, which vectorises for any block size.
SIMD_CLONES static void coarsen(const void *context, int64_t block_row, int worker) {
    const PictureWork *work = context;
    const PictureRequest *request = work->request;
    const int64_t width = box_extent(&request->region, AXIS_X);
    Real *columns = work->columns + worker * width;
    memset(columns, 0, (size_t)width * sizeof(Real));
    const Box first = block_cells(request, 0, block_row);
    for (int64_t row = first.from[AXIS_Y]; row < first.to[AXIS_Y]; row++) {
        add_row(work, row, 1, columns);
    }
    const int64_t count = block_count(request, AXIS_X);
    for (int64_t block = 0; block < count; block++) {
        const Box cells = block_cells(request, block, block_row);
        Real reduction = 0;
        for (int64_t i = cells.from[AXIS_X]; i < cells.to[AXIS_X]; i++) {
            reduction = reduced(request->reduce, reduction, columns[i - first.from[AXIS_X]]);
        }
        work->blocks[block_row * count + block] = block_value(request, &cells, reduction);
    }
}

// The same for the blocks of tables.
SIMD_CLONES static void coarsen_unequal(const void *context, int64_t block_row, int worker) {
    const PictureWork *work = context;
    const PictureRequest *request = work->request;
    const BlockTable *x = &request->tables[AXIS_X], *y = &request->tables[AXIS_Y];
    const int64_t width = box_extent(&request->region, AXIS_X);
    Real *columns = work->columns + worker * width;
    memset(columns, 0, (size_t)width * sizeof(Real));
    for (int64_t j = y->edges[block_row]; j < y->edges[block_row + 1]; j++) {
        add_row(work, request->region.from[AXIS_Y] + j, table_weight(request, AXIS_Y, j), columns);
    }
    for (int64_t block = 0; block < x->count; block++) {
        Real all = 0;
        for (int64_t i = x->edges[block]; i < x->edges[block + 1]; i++) {
            all = reduced(request->reduce, all, table_weight(request, AXIS_X, i) * columns[i]);
        }
        work->blocks[block_row * x->count + block] = (float)all;
    }
}

SIMD_CLONES static void rotate(const void *context, int64_t row, int worker) {
    (void)worker;
    const PictureWork *work = context;
    const Gather gather = gather_for(work->request);
    float *pixels = work->pixels + row * gather.request.width;
    if (has_block_tables(&gather.request)) {
        for (int column = 0; column < gather.request.width; column++) {
            pixels[column] = pixel_value(&gather, true, work->blocks, column, (int)row);
        }
    } else {
        for (int column = 0; column < gather.request.width; column++) {
            pixels[column] = pixel_value(&gather, false, work->blocks, column, (int)row);
        }
    }
}

// In a picture that is not turned, all rows share their places along x.
static void scale_row(const void *context, int64_t row, int worker) {
    (void)worker;
    const PictureWork *work = context;
    const Gather gather = gather_for(work->request);
    const Between y = pixel_between(&gather, has_block_tables(work->request), AXIS_Y, 0, (int)row);
    float *pixels = work->pixels + row * gather.request.width;
    for (int column = 0; column < gather.request.width; column++) {
        pixels[column] = blocks_blend(&gather, work->blocks, work->places[column], y);
    }
}

bool cpu_rotate(const PictureRequest *request, const float *blocks, int threads, float *pixels) {
    PictureWork work = {.request = request,
                        .blocks = (float *)blocks,
                        .places = malloc((size_t)request->width * sizeof(Between))};
    if (!work.places) {
        return false;
    }
    work.pixels = pixels;
    const Gather gather = gather_for(request);
    const bool upright = request->across[AXIS_Y] == 0 && request->down[AXIS_X] == 0;
    for (int column = 0; column < request->width; column++) {
        work.places[column] = pixel_between(&gather, has_block_tables(request), AXIS_X, column, 0);
    }
    run_jobs(upright ? scale_row : rotate, &work, request->height,
             workers_for(threads, 4 * (int64_t)request->width * request->height));
    free(work.places);
    return true;
}

static bool render_plane(const FieldView *view, const PictureRequest *request, int threads,
                         float *pixels) {
    const int64_t rows = block_count(request, AXIS_Y);
    const int workers = workers_for(threads, box_area(&request->region));
    const PictureWork work = {
        .view = view,
        .request = request,
        .columns = malloc((size_t)(workers * box_extent(&request->region, AXIS_X)) * sizeof(Real)),
        .blocks = malloc((size_t)(rows * block_count(request, AXIS_X)) * sizeof(float))};
    const bool allocated = work.columns && work.blocks;
    if (allocated) {
        run_jobs(has_block_tables(request) ? coarsen_unequal : coarsen, &work, rows, workers);
    }
    const bool rendered = allocated && cpu_rotate(request, work.blocks, threads, pixels);
    free(work.columns);
    free(work.blocks);
    return rendered;
}

bool cpu_render(const FieldView *view, const PictureRequest *request, int threads, float *pixels) {
    if (!lattice_is_3d(&view->problem.lattice)) {
        return render_plane(view, request, threads, pixels);
    }
    Real *values = malloc((size_t)box_area(&request->region) * sizeof *values);
    if (!values) {
        return false;
    }
    cpu_excerpt(view, slice_excerpt(request), threads, values);
    FieldView slice = *view;
    PictureRequest whole = *request;
    show_slice(values, &slice, &whole);
    const bool rendered = render_plane(&slice, &whole, threads, pixels);
    free(values);
    return rendered;
}
