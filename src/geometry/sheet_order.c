#include "geometry/sheet_order.h"

#include "geometry/copies.h"
#include "geometry/sheets.h"

typedef struct {
    size_t shape;
    Axis normal;
    bool conductor;
    Bounds bounds;
} WaitingSheet;

typedef struct {
    WaitingSheet waiting[REMEMBERED_SHEETS];
    size_t waiting_count;
    size_t *order, count;
} SheetQueue;

// Along a periodic axis, some image may lie anywhere.
static Bounds reach_of(const Shape *shape, const Grid *grid, Axis normal, Pool *pool) {
    Bounds bounds;
    pool->failed |= !shape_bounds(shape, grid_smallest_cell(grid), &bounds);
    bounds = array_bounds(shape, bounds);
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        if (axis >= grid_axes(grid) || (axis != normal && grid_is_periodic(grid, axis))) {
            bounds.from[axis] = -INFINITY;
            bounds.to[axis] = INFINITY;
        }
    }
    return bounds;
}

static void release(SheetQueue *queue, size_t count) {
    for (size_t k = 0; k < count; k++) {
        queue->order[queue->count++] = queue->waiting[k].shape;
    }
    queue->waiting_count -= count;
    memmove(queue->waiting, queue->waiting + count, queue->waiting_count * sizeof(WaitingSheet));
}

// A conductor covers the holes that it meets, and any other shape the sheets that it pierces.
static bool covers(const Bounds *solid, bool conductor, const WaitingSheet *sheet) {
    const Axis normal = sheet->normal;
    const double from = sheet->bounds.from[normal], to = sheet->bounds.to[normal];
    const bool only_touches = fabs(solid->to[normal] - (from + to) / 2) < (to - from) / 4 ||
                              fabs(solid->from[normal] - (from + to) / 2) < (to - from) / 4;
    return bounds_overlap(solid, &sheet->bounds) && (conductor ? !sheet->conductor : !only_touches);
}

static size_t covered_count(const SheetQueue *queue, const Bounds *solid, bool conductor) {
    size_t count = queue->waiting_count;
    while (count > 0 && !covers(solid, conductor, &queue->waiting[count - 1])) {
        count--;
    }
    return count;
}

const size_t *sheet_order(const Scenario *scenario, const Grid *grid, const bool *conductor,
                          Pool *pool) {
    SheetQueue queue = {.order = pool_allocate(pool, scenario->shape_count, sizeof(size_t))};
    for (size_t k = 0; k < scenario->shape_count && queue.order; k++) {
        const Shape *shape = &scenario->shapes[k];
        const Axis normal = sheet_normal(shape);
        if (conductor && normal != AXES_3D && shape->repeat[normal] == 1) {
            release(&queue, queue.waiting_count == REMEMBERED_SHEETS);
            queue.waiting[queue.waiting_count++] = (WaitingSheet){
                k, normal, conductor[shape->material], reach_of(shape, grid, normal, pool)};
            continue;
        }
        if (conductor && queue.waiting_count > 0 && shape->sheet_conductance == 0) {
            const Bounds bounds = reach_of(shape, grid, queue.waiting[0].normal, pool);
            release(&queue, covered_count(&queue, &bounds, conductor[shape->material]));
        }
        queue.order[queue.count++] = k;
    }
    release(&queue, queue.waiting_count);
    return queue.order;
}
