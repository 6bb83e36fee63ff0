#include "cpu/ring_poles.h"

#include "cpu/processor.h"

_Static_assert((int)POLE_LANES == ROW_BLOCK, "tiles own whole vectors");

// Adds one slot's groups to `size`, and lists them in `row` unless that is NULL.
static void find_line(RowPoles *row, const PoleVectors *poles, const Box *window, int64_t j,
                      Slot slot, RowPolesSize *size) {
    const Lattice *lattice = &poles->problem->lattice;
    const size_t line = span_line(lattice, j, 0, slot);
    ContiguousCells piece;
    for (size_t n = poles->first_group[line]; n < poles->first_group[line + 1]; n++) {
        for (int64_t x = window->from[AXIS_X]; x < window->to[AXIS_X]; x += piece.length) {
            piece = contiguous_from(lattice, x, window->to[AXIS_X]);
            const PoleGroup group = pole_group_between(poles, poles->groups[n], piece.source,
                                                       piece.source + piece.length);
            if (row && group.count > 0) {
                row->groups[size->groups] = (HeldGroup){
                    group, slot, window->from[AXIS_X] + piece.source - x, row->state + size->state};
            }
            size->groups += group.count > 0;
            size->state += pole_group_length(&group);
        }
    }
}

RowPolesSize row_poles_size(const PoleVectors *poles, const Box *window, RowPolesSize size) {
    for (int64_t y = window->from[AXIS_Y]; y < window->to[AXIS_Y] && poles->groups; y++) {
        const int64_t j = lattice_wrap(&poles->problem->lattice, AXIS_Y, y);
        RowPolesSize row = {0};
        for (Slot slot = SLOT_HX; slot < SLOTS_2D; slot++) {
            find_line(NULL, poles, window, j, slot, &row);
        }
        size.groups = row.groups > size.groups ? row.groups : size.groups;
        size.state = row.state > size.state ? row.state : size.state;
    }
    return size;
}

static ColumnMask mask_between(int64_t from, int64_t to) {
    return ((ColumnMask)1 << divide_up(to, MASK_COLUMNS)) -
           ((ColumnMask)1 << index_max(from, 0) / MASK_COLUMNS);
}

static ColumnMask columns_of(const PoleVectors *poles, const HeldGroup *held) {
    const PoleVector *vectors = poles->vectors + held->group.first_vector;
    const int32_t count = held->group.count;
    const bool solid = vectors[count - 1].x - vectors[0].x == (count - 1) * POLE_LANES;
    const int32_t stretch = solid ? count : 1;
    ColumnMask mask = 0;
    for (int32_t n = 0; n < count; n += stretch) {
        const int64_t from = vectors[n].x - held->origin;
        mask |= mask_between(from, from + stretch * POLE_LANES);
    }
    return mask;
}

void row_poles_find(RowPoles *row, const PoleVectors *poles, const Box *window, int64_t j) {
    RowPolesSize size = {0};
    for (Slot slot = SLOT_HX; slot < SLOTS_2D && poles->groups; slot++) {
        find_line(row, poles, window, j, slot, &size);
        row->first[slot_phase(slot) + 1] = (int)size.groups;
    }
    ColumnMask mask = 0;
    for (int n = 0; n < row->first[PHASE_E]; n++) {
        mask |= columns_of(poles, &row->groups[n]);
    }
    // A gap of one or two bits would cost more to start than it saves.
    row->h_columns = mask | ((mask << 1 | mask << 2) & (mask >> 1 | mask >> 2));
}

void row_poles_prefetch(const RowPoles *row, const Real *copy, PrefetchQueue *queue) {
    for (int n = 0; n < row->first[PHASE_COUNT]; n++) {
        const PoleGroup *group = &row->groups[n].group;
        prefetch_add(queue, copy + group->first_state, (int64_t)pole_group_length(group));
    }
}

void row_poles_load(const RowPoles *row, const Real *in) {
    for (int n = 0; n < row->first[PHASE_COUNT]; n++) {
        const HeldGroup *held = &row->groups[n];
        memcpy(held->state, in + held->group.first_state,
               pole_group_length(&held->group) * sizeof(Real));
    }
}

void row_poles_store(const RowPoles *row, const PoleVectors *poles, const Tile *tile, Real *out,
                     bool streams) {
    for (int n = 0; n < row->first[PHASE_COUNT]; n++) {
        const HeldGroup *held = &row->groups[n];
        if (held->origin != tile->window.from[AXIS_X]) {
            continue;
        }
        const PoleGroup owned = pole_group_between(poles, held->group, tile->owned.from[AXIS_X],
                                                   tile->owned.to[AXIS_X]);
        const Real *state = held->state + (owned.first_state - held->group.first_state);
        const size_t bytes = pole_group_length(&owned) * sizeof(Real);
        if (streams) {
            stream_copy(out + owned.first_state, state, bytes);
        } else {
            memcpy(out + owned.first_state, state, bytes);
        }
    }
}
