// One cell's, one block's and one pixel's share of a picture.
#pragma once

#include "cell/index_maps.h"
#include "cell/state.h"
#include "core/picture.h"

SHARED_INLINE Real cell_shown(const FieldView *view, Show show, Slot slot, CellIndex place) {
    if (show == SHOW_FIELD) {
        return *field_at(view, slot, place);
    }
    if (show == SHOW_ENERGY) {
        return (Real)cell_energy(view, place);
    }
    if (show == SHOW_AVERAGE) {
        return view->average ? view->average[place_index(&view->problem, place)] : 0;
    }
    const Real inverse_material = material_at(view, slot, place);
    const Real material =
        inverse_material == 0 ? 0 : 1 / inverse_material - conductance_at(view, slot, place) / 2;
    return show == SHOW_FLUX ? material * *field_at(view, slot, place) : material;
}

// The same for a cell of the whole lattice, of which the view holds the stepped part.
SHARED_INLINE Real folded_cell_shown(const FieldView *view, const Fold *fold, Show show, Slot slot,
                                     CellIndex place) {
    Site site = {(int32_t)place.at[AXIS_X], (int32_t)place.at[AXIS_Y], (int32_t)place.at[AXIS_Z],
                 slot};
    if (show != SHOW_ENERGY) {
        const FoldedSite folded = fold_site_as(fold, site, show != SHOW_AVERAGE);
        const bool has_sign = show == SHOW_FIELD || show == SHOW_FLUX;
        return (Real)(has_sign ? folded.sign : folded.sign != 0) *
               cell_shown(view, show, slot, site_place(folded.site));
    }
    double sum = 0;
    for (int n = 0; n < (int)lattice_slots(&view->problem.lattice); n++) {
        site.slot = (Slot)n;
        const FoldedSite folded = fold_site(fold, site);
        const CellIndex stepped = site_place(folded.site);
        sum += site_energy((Real)folded.sign * *field_at(view, site.slot, stepped),
                           material_at(view, site.slot, stepped));
    }
    return (Real)sum;
}

SHARED_INLINE Real whole_cell_shown(const FieldView *view, const Fold *fold, Show show, Slot slot,
                                    CellIndex place) {
    return fold_has_planes(fold) ? folded_cell_shown(view, fold, show, slot, place)
                                 : cell_shown(view, show, slot, place);
}

// Makes the values of slice_excerpt a plane, and the request one for a picture of all of it.
SHARED_INLINE void show_slice(Real *values, FieldView *view, PictureRequest *request) {
    Lattice *lattice = &view->problem.lattice;
    for (int axis = 0; axis < AXES_2D; axis++) {
        const int64_t shift = request->region.from[axis];
        request->region.from[axis] = 0;
        lattice->count[axis] = request->region.to[axis] -= shift;
        if (!has_block_tables(request)) {
            request->corner[axis] -= (double)shift;
            request->clip_from[axis] -= (double)shift;
            request->clip_to[axis] -= (double)shift;
        }
    }
    lattice->count[AXIS_Z] = 0;
    lattice->pitch = lattice->count[AXIS_X];
    view->state.array[SLOT_HX] = values;
    request->show = SHOW_FIELD;
    request->slot = SLOT_HX;
    request->scale = 1;
    for (int axis = 0; axis < AXES_3D; axis++) {
        request->fold.axes[axis].parity = 0;
    }
}

// `folded` is fold_has_planes. A kernel that passes a constant for it has no branch.
SHARED_INLINE Real excerpt_value(const FieldView *view, const Excerpt *excerpt, bool folded,
                                 CellIndex place) {
    const Real shown =
        folded ? folded_cell_shown(view, &excerpt->fold, excerpt->show, excerpt->slot, place)
               : cell_shown(view, excerpt->show, excerpt->slot, place);
    return unsigned_zero((Real)excerpt->scale * shown);
}

// Of equal blocks.
SHARED_INLINE Box block_cells(const PictureRequest *request, int64_t column, int64_t row) {
    const int64_t place[AXES_2D] = {column, row};
    Box box = request->region;
    for (int axis = 0; axis < AXES_2D; axis++) {
        box.from[axis] = request->region.from[axis] + place[axis] * request->block;
        box.to[axis] = index_min(box.from[axis] + request->block, request->region.to[axis]);
    }
    return box;
}

// The value of a block, given the reduction of its cells.
SHARED_INLINE float block_value(const PictureRequest *request, const Box *cells, Real reduction) {
    return (float)(request->reduce == REDUCE_MEAN ? reduction / (Real)box_area(cells) : reduction);
}

// What a cell of a table's block is multiplied by, along one axis, before it is reduced.
SHARED_INLINE Real table_weight(const PictureRequest *request, Axis axis, int64_t cell) {
    return request->reduce == REDUCE_MEAN ? request->tables[axis].shares[cell] : 1;
}

// A request, with the divisions that all its pixels share.
typedef struct {
    PictureRequest request;
    double blocks_per_cell;
    int64_t block_count[AXES_2D];
} Gather;

SHARED_INLINE Gather gather_for(const PictureRequest *request) {
    const Gather gather = {*request,
                           1 / (double)index_max(request->block, 1),
                           {block_count(request, AXIS_X), block_count(request, AXIS_Y)}};
    return gather;
}

// Where a pixel lies among the blocks' centres along one axis.
typedef struct {
    int low, high;
    float share; // of `high`; NaN outside the clip
} Between;

// A fractional number of a block, by bisection. Past the outer centres it is that of their blocks.
SHARED_INLINE double table_place(const BlockTable *table, double at) {
    const double *centres = table->centres;
    const int last = (int)table->count - 1;
    if (at <= centres[0] || at >= centres[last]) {
        return at <= centres[0] ? 0 : last;
    }
    int low = 0;
    for (int left = last; left > 1; left -= left / 2) {
        low += centres[low + left / 2] <= at ? left / 2 : 0;
    }
    return low + (at - centres[low]) / (centres[low + 1] - centres[low]);
}

// The same among equal blocks.
SHARED_INLINE double equal_place(const Gather *gather, Axis axis, double at) {
    const int last = (int)gather->block_count[axis] - 1;
    const double centred =
        (at - (double)gather->request.region.from[axis] + 0.5) * gather->blocks_per_cell - 0.5;
    const double above_first = centred > 0 ? centred : 0;
    return above_first < last ? above_first : last;
}

// `tabled` is has_block_tables. A loop that passes a constant for it has no branch.
SHARED_INLINE Between pixel_between(const Gather *gather, bool tabled, Axis axis, int column,
                                    int row) {
    const PictureRequest *request = &gather->request;
    const double at =
        request->corner[axis] + column * request->across[axis] + row * request->down[axis];
    const bool inside = (at >= request->clip_from[axis]) & (at <= request->clip_to[axis]);
    const int last = (int)gather->block_count[axis] - 1;
    const double place =
        tabled ? table_place(&request->tables[axis], at) : equal_place(gather, axis, at);
    const int low = (int)place;
    const float share = (float)(place - low);
    const Between between = {low, low < last ? low + 1 : last, inside ? share : NAN};
    return between;
}

// `blocks` lie row by row.
SHARED_INLINE float blocks_blend(const Gather *gather, const float *blocks, Between x, Between y) {
    const float *below = blocks + y.low * gather->block_count[AXIS_X];
    const float *above = blocks + y.high * gather->block_count[AXIS_X];
    const float lower = below[x.low] + x.share * (below[x.high] - below[x.low]);
    const float upper = above[x.low] + x.share * (above[x.high] - above[x.low]);
    return lower + y.share * (upper - lower);
}

// Rotates by gathering, so that no pixel is left out.
SHARED_INLINE float pixel_value(const Gather *gather, bool tabled, const float *blocks, int column,
                                int row) {
    return blocks_blend(gather, blocks, pixel_between(gather, tabled, AXIS_X, column, row),
                        pixel_between(gather, tabled, AXIS_Y, column, row));
}
