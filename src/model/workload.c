#include "model/workload.h"

#include "media/storage.h"

// As a share of a plain cell: for each CPML that it lies in, for each pole, and for a corner that a
// slanted face cuts.
typedef struct {
    double cpml, pole, corner;
} CellCosts;

static const CellCosts COSTS[] = {[COST_TIME] = {0.35, 0.6, 70}, [COST_MEMORY] = {0.45, 0.6, 25}};

typedef LIST(Surcharge) Surcharges;

static bool add(Surcharges *list, const Box *stepped, Box cells, double cost) {
    const Surcharge own = {box_moved(box_overlap(&cells, stepped), -1, stepped->from), cost};
    return cost == 0 || LIST_PUSH(list, own);
}

Workload workload_of(const Model *model, CostKind kind, Pool *pool) {
    const Grid *grid = &model->grid;
    const Part part = part_of_stepped(grid);
    const Box all = part_of_whole(grid).stored;
    Surcharges list = {0};
    for (int way = 0; way < SIDE_COUNT * (int)grid_axes(grid); way++) {
        const Axis axis = (Axis)(way / SIDE_COUNT);
        const Side side = (Side)(way % SIDE_COUNT);
        Box layer = all;
        layer.from[axis] = side == SIDE_LOW ? 0 : all.to[axis] - grid->layer[axis][side];
        layer.to[axis] = layer.from[axis] + grid->layer[axis][side];
        pool->failed |= !add(&list, &part.stored, layer,
                             grid->boundary[axis][side] == BOUNDARY_PML ? COSTS[kind].cpml : 0);
    }
    const size_t shapes = model->scenario->shape_count;
    for (size_t k = 0; k <= shapes; k++) {
        const ShapeLoad load = media_load(model->scenario, grid, model->excitations.main_frequency,
                                          k < shapes ? k : NO_SHAPE);
        pool->failed |= !add(&list, &part.stored, load.cells,
                             COSTS[kind].pole * load.poles + COSTS[kind].corner * load.corners);
    }
    const Surcharge *surcharges = pool_adopt(pool, list.items);
    return (Workload){part.lattice,
                      surcharges,
                      surcharges ? list.count : 0,
                      index_max(grid->layer[AXIS_X][SIDE_LOW] - part.stored.from[AXIS_X], 0),
                      {grid->bloch[AXIS_X], grid->bloch[AXIS_Y], grid->bloch[AXIS_Z]}};
}
