#include "media/thin_things.h"

#include "media/sheet_cells.h"

bool thin_things_apply(const MarkedArrays *arrays, double frequency) {
    (void)frequency;
    Marks marks = {.grid = arrays->geometry->grid};
    sheet_cells_mark(arrays, &marks);
    marks_merge(&marks);
    const bool applied = !marks.failed && marks_apply(&marks, arrays);
    LIST_FREE(&marks.list);
    return applied;
}
