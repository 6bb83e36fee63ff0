#include "cpu/ring.h"

#include <string.h>

#include "cpu/processor.h"

enum {
    ARRAY_FIELD = 0,
    ARRAY_MATERIAL = ARRAY_FIELD + SLOTS_2D,
    ARRAY_LOSS = ARRAY_MATERIAL + SLOTS_2D,
    ARRAY_PSI = ARRAY_LOSS + SLOTS_2D,
    ARRAY_COUNT = ARRAY_PSI + AXES_2D * PHASE_COUNT
};

static Real *allocate_rows(const Ring *ring, int count, Pool *pool) {
    Real *rows = pool_allocate(pool, (size_t)count * ring->stride, sizeof(Real));
    return rows ? rows + ROW_BLOCK : NULL;
}

static void fill_row(const Ring *ring, Real *row, Real value) {
    for (int i = -ROW_BLOCK; i < ring->stride - ROW_BLOCK; i++) {
        row[i] = value;
    }
}

bool ring_create(Ring *ring, const FeatureMap *map, const PoleVectors *vectors, RingSize size,
                 Pool *pool) {
    // An odd number of cache lines, so that rows spread over the cache's sets.
    const int stride = ((int)divide_up(size.width, ROW_BLOCK) + 2) | 1;
    *ring = (Ring){.map = map,
                   .vectors = vectors,
                   .stride = stride * ROW_BLOCK,
                   .pole_stride = (size.poles.state / ROW_BLOCK | 1) * ROW_BLOCK};
    ring->memory = allocate_rows(ring, ARRAY_COUNT * size.depth, pool);
    ring->ones = allocate_rows(ring, 1, pool);
    ring->pole_memory = pool_allocate(pool, size.depth * ring->pole_stride, sizeof(Real));
    HeldGroup *groups = pool_allocate(pool, RING_ROWS * size.poles.groups, sizeof *groups);
    for (int y = 0; y < RING_ROWS && groups; y++) {
        ring->poles[y].groups = groups + y * size.poles.groups;
    }
    for (Phase phase = PHASE_H; phase < PHASE_COUNT; phase++) {
        ring->columns.decay[phase] = allocate_rows(ring, 1, pool);
        ring->columns.drive[phase] = allocate_rows(ring, 1, pool);
        ring->columns.scale[phase] = allocate_rows(ring, 1, pool);
    }
    ring->columns.span = allocate_rows(ring, 1, pool);
    for (Slot slot = SLOT_HX; slot < SLOTS_2D; slot++) {
        ring->material_levels[slot].values = allocate_rows(ring, 1, pool);
        ring->loss_levels[slot].values = allocate_rows(ring, 1, pool);
    }
    ring->zeros = allocate_rows(ring, 1, pool);
    ring->coupled_state = pool_allocate(pool, size.coupled_state, sizeof(Real));
    if (pool->failed) {
        return false;
    }
    fill_row(ring, ring->ones, 1);
    return true;
}

static const Problem *problem_of(const Ring *ring) {
    return ring->map->problem;
}

static CpmlCoefficients coefficients_at(const Problem *problem, Axis axis, Phase phase,
                                        int64_t index) {
    return problem_is_graded(problem) ? graded_at(problem, axis, phase, index)
                                      : cpml_at(&problem->cpml[axis], phase, index);
}

static void fill_columns(Ring *ring) {
    const Problem *problem = problem_of(ring);
    CpmlColumns *columns = &ring->columns;
    for (int x = 0; x < round_up(ring->width, ROW_BLOCK); x++) {
        const int64_t i = x < ring->width ? ring->tile->window.from[AXIS_X] + x : -1;
        for (Phase phase = PHASE_H; phase < PHASE_COUNT; phase++) {
            const CpmlCoefficients layer = coefficients_at(problem, AXIS_X, phase, i);
            columns->decay[phase][x] = layer.decay;
            columns->drive[phase][x] = layer.drive;
            columns->scale[phase][x] = layer.scale;
        }
        columns->span[x] = problem_is_graded(problem) ? span_at(problem, AXIS_X, i) : 1;
    }
}

// Windows end where the lattice does, unless it is periodic, and then it has no layers.
void ring_start(Ring *ring, const Tile *tile, int depth) {
    const CpmlAxis *cpml = &problem_of(ring)->cpml[AXIS_X];
    const int64_t left = tile->window.from[AXIS_X];
    ring->tile = tile;
    ring->depth = depth;
    for (Slot slot = SLOT_HX; slot < SLOTS_2D; slot++) {
        ring->material_levels[slot].free_from = ring->loss_levels[slot].free_from = INT64_MIN;
    }
    ring->width = (int)box_extent(&tile->window, AXIS_X);
    const int blocked_width = (int)round_up(ring->width, ROW_BLOCK);
    CpmlColumns *columns = &ring->columns;
    columns->low = 0;
    columns->high = blocked_width;
    const bool layered = cpml_thickness(problem_of(ring), AXIS_X) > 0;
    if (layered || problem_is_graded(problem_of(ring))) {
        fill_columns(ring);
    }
    if (!layered) {
        return;
    }
    const int64_t low = index_max(cpml->low - left, 0), high = index_max(cpml->high - left, 0);
    columns->low = (int)index_min(round_up(low, ROW_BLOCK), blocked_width);
    if (high < ring->width) {
        columns->high = (int)index_max(high / ROW_BLOCK * ROW_BLOCK, columns->low);
    }
}

// Which of the ring's `depth` places a row has.
static int64_t row_place(const Ring *ring, int64_t y) {
    return (int)(y - ring->tile->window.from[AXIS_Y]) % ring->depth;
}

static Real *row_memory(const Ring *ring, int64_t array, int64_t y) {
    return ring->memory + (row_place(ring, y) * ARRAY_COUNT + array) * ring->stride;
}

// Copies the window's columns from a row of the lattice, and zeroes the block after them.
static Real *gather(const Ring *ring, const Real *lattice_row, Real *row) {
    const Box *window = &ring->tile->window;
    ContiguousCells piece;
    for (int64_t x = window->from[AXIS_X]; x < window->to[AXIS_X]; x += piece.length) {
        piece = contiguous_from(&problem_of(ring)->lattice, x, window->to[AXIS_X]);
        memcpy(row + x - window->from[AXIS_X], lattice_row + piece.source,
               (size_t)piece.length * sizeof(Real));
    }
    memset(row + ring->width, 0, ROW_BLOCK * sizeof(Real));
    return row;
}

static FeatureSet row_features(const Ring *ring, int64_t j) {
    const int64_t count = problem_of(ring)->lattice.count[AXIS_X];
    const Box *window = &ring->tile->window;
    const bool wraps = window->from[AXIS_X] < 0 || window->to[AXIS_X] > count;
    return features_in(ring->map, (Box){{wraps ? 0 : window->from[AXIS_X], j},
                                        {wraps ? count : window->to[AXIS_X], j + 1}});
}

// These two give NULL if a row with these features needs no array.
static const Real *inverse_material_of(const Ring *ring, Slot slot, FeatureSet features) {
    const Feature feature = slot == SLOT_EZ ? FEATURE_MATERIAL_Z : FEATURE_MATERIAL_XY;
    return features & feature ? problem_of(ring)->inverse_material[slot] : NULL;
}

static const Real *conductance_of(const Ring *ring, Slot slot, FeatureSet features) {
    const Feature feature = slot == SLOT_EZ ? FEATURE_LOSS_Z : FEATURE_LOSS_XY;
    return features & feature ? problem_of(ring)->conductance[slot] : NULL;
}

// Row y of a coefficient, from the lattice's row of it.
static const Real *load_coefficients(const Ring *ring, const Real *lattice_row, Level *level,
                                     int64_t array, int64_t y) {
    if (!(ring_row(ring, y)->features & FEATURE_VARIED)) {
        const Real value = lattice_row[index_max(ring->tile->window.from[AXIS_X], 0)];
        if (level->values[0] != value && y >= level->free_from) {
            fill_row(ring, level->values, value);
        }
        if (level->values[0] == value) {
            level->free_from = y + ring->depth;
            return level->values;
        }
    }
    return gather(ring, lattice_row, row_memory(ring, array, y));
}

static void load_slot(Ring *ring, RingRow *row, const State *in, Slot slot, int64_t y,
                      int64_t first) {
    const Real *inverse_material = inverse_material_of(ring, slot, row->features),
               *conductance = conductance_of(ring, slot, row->features);
    row->field[slot] =
        gather(ring, in->array[slot] + first, row_memory(ring, ARRAY_FIELD + slot, y));
    row->inverse_material[slot] =
        inverse_material ? load_coefficients(ring, inverse_material + first,
                                             &ring->material_levels[slot], ARRAY_MATERIAL + slot, y)
                         : ring->ones;
    row->conductance[slot] = conductance
                                 ? load_coefficients(ring, conductance + first,
                                                     &ring->loss_levels[slot], ARRAY_LOSS + slot, y)
                                 : ring->zeros;
}

// The columns of `box` that lie in the x layer on one side.
static ContiguousCells layer_columns(const Problem *problem, const Box *box, int side) {
    const CpmlAxis *cpml = &problem->cpml[AXIS_X];
    const int64_t from = index_max(box->from[AXIS_X], side == 0 ? 0 : cpml->high);
    const int64_t to =
        index_min(box->to[AXIS_X], side == 0 ? cpml->low : problem->lattice.count[AXIS_X]);
    return (ContiguousCells){from, to - from};
}

static void load_psi(const Ring *ring, RingRow *row, const State *in, Phase phase, int64_t y,
                     int64_t j) {
    const Problem *problem = problem_of(ring);
    const CpmlColumns *columns = &ring->columns;
    Real *psi_x = row->psi[AXIS_X][phase] = row_memory(ring, ARRAY_PSI + phase, y);
    Real *psi_y = row->psi[AXIS_Y][phase] = row_memory(ring, ARRAY_PSI + PHASE_COUNT + phase, y);
    row->layer[phase] = coefficients_at(problem, AXIS_Y, phase, j);
    if (row->in_layer) {
        gather(ring, state_psi(in, AXIS_Y, phase) + psi_index(problem, AXIS_Y, 0, j, 0), psi_y);
    }
    const int blocked_width = (int)round_up(ring->width, ROW_BLOCK);
    if (columns->low == 0 && columns->high == blocked_width) {
        return;
    }
    memset(psi_x, 0, (size_t)columns->low * sizeof(Real));
    memset(psi_x + columns->high, 0, (size_t)(blocked_width - columns->high) * sizeof(Real));
    for (int side = 0; side < 2; side++) {
        const ContiguousCells piece = layer_columns(problem, &ring->tile->window, side);
        if (piece.length > 0) {
            memcpy(psi_x + piece.source - ring->tile->window.from[AXIS_X],
                   state_psi(in, AXIS_X, phase) + psi_index(problem, AXIS_X, piece.source, j, 0),
                   (size_t)piece.length * sizeof(Real));
        }
    }
}

void ring_prepare_load(Ring *ring, const State *in, int64_t y, PrefetchQueue *queue) {
    const Problem *problem = problem_of(ring);
    const Box *window = &ring->tile->window;
    const int64_t j = lattice_wrap(&problem->lattice, AXIS_Y, y);
    const FeatureSet features = ring->rows[y & (RING_ROWS - 1)].features = row_features(ring, j);
    const int64_t from = index_max(window->from[AXIS_X], 0), first = cell_index(problem, from, j);
    const int64_t count = index_min(window->to[AXIS_X], problem->lattice.count[AXIS_X]) - from;
    for (Slot slot = SLOT_HX; slot < SLOTS_2D; slot++) {
        const Real *coefficients[] = {inverse_material_of(ring, slot, features),
                                      conductance_of(ring, slot, features)};
        prefetch_add(queue, in->array[slot] + first, count);
        for (size_t k = 0; k < COUNT_OF(coefficients); k++) {
            if (coefficients[k]) {
                prefetch_add(queue, coefficients[k] + first, features & FEATURE_VARIED ? count : 1);
            }
        }
    }
    RowPoles *poles = &ring->poles[y & (RING_ROWS - 1)];
    poles->state = ring->pole_memory + row_place(ring, y) * ring->pole_stride;
    row_poles_find(poles, ring->vectors, window, j);
    row_poles_prefetch(poles, in->array[STATE_POLES], queue);
}

void ring_load(Ring *ring, const State *in, int64_t y) {
    const Problem *problem = problem_of(ring);
    const int64_t j = lattice_wrap(&problem->lattice, AXIS_Y, y);
    RingRow *row = &ring->rows[y & (RING_ROWS - 1)];
    row->in_layer = psi_index(problem, AXIS_Y, 0, j, 0) >= 0;
    row->span = problem_is_graded(problem) ? span_at(problem, AXIS_Y, j) : 1;
    for (Slot slot = SLOT_HX; slot < SLOTS_2D; slot++) {
        load_slot(ring, row, in, slot, y, cell_index(problem, 0, j));
    }
    for (Phase phase = PHASE_H; phase < PHASE_COUNT; phase++) {
        load_psi(ring, row, in, phase, y, j);
    }
    row_poles_load(ring_poles(ring, y), in->array[STATE_POLES]);
}

// Copies some of the lattice's columns from a row of the ring.
static void scatter(const Ring *ring, const Real *row, ContiguousCells piece, Real *destination) {
    memcpy(destination, row + piece.source - ring->tile->window.from[AXIS_X],
           (size_t)piece.length * sizeof(Real));
}

void ring_store(const Ring *ring, const State *out, int64_t y) {
    const Problem *problem = problem_of(ring);
    const RingRow *row = ring_row(ring, y);
    const Box *owned = &ring->tile->owned;
    const ContiguousCells all = {owned->from[AXIS_X], box_extent(owned, AXIS_X)};
    for (Slot slot = SLOT_HX; slot < SLOTS_2D; slot++) {
        Real *stored = out->array[slot] + cell_index(problem, all.source, y);
        if (ring->streams) {
            stream_copy(stored, row->field[slot] + all.source - ring->tile->window.from[AXIS_X],
                        (size_t)all.length * sizeof(Real));
        } else {
            scatter(ring, row->field[slot], all, stored);
        }
    }
    for (Phase phase = PHASE_H; phase < PHASE_COUNT; phase++) {
        if (row->in_layer) {
            scatter(ring, row->psi[AXIS_Y][phase], all,
                    state_psi(out, AXIS_Y, phase) + psi_index(problem, AXIS_Y, all.source, y, 0));
        }
        for (int side = 0; side < 2; side++) {
            const ContiguousCells piece = layer_columns(problem, owned, side);
            if (piece.length > 0) {
                scatter(ring, row->psi[AXIS_X][phase], piece,
                        state_psi(out, AXIS_X, phase) +
                            psi_index(problem, AXIS_X, piece.source, y, 0));
            }
        }
    }
    row_poles_store(ring_poles(ring, y), ring->vectors, ring->tile, out->array[STATE_POLES],
                    ring->streams);
}

void ring_prepare_store(const Ring *ring, const State *out, int64_t y, PrefetchQueue *queue) {
    if (ring->streams) {
        return;
    }
    const Box *owned = &ring->tile->owned;
    const int64_t first = cell_index(problem_of(ring), owned->from[AXIS_X], y);
    for (Slot slot = SLOT_HX; slot < SLOTS_2D; slot++) {
        prefetch_add(queue, out->array[slot] + first, box_extent(owned, AXIS_X));
    }
    row_poles_prefetch(ring_poles(ring, y), out->array[STATE_POLES], queue);
}
