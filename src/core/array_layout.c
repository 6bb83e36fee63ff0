#include "core/array_layout.h"

size_t element_bytes(Element element) {
    static const size_t bytes[] = {[ELEMENT_UINT16] = 2,
                                   [ELEMENT_INT32] = 4,
                                   [ELEMENT_INT64] = 8,
                                   [ELEMENT_FLOAT] = 4,
                                   [ELEMENT_DOUBLE] = 8,
                                   [ELEMENT_COMPLEX] = 16,
                                   [ELEMENT_TEXT] = sizeof(const char *)};
    return bytes[element];
}

size_t array_count(const ArrayLayout *layout) {
    size_t count = 1;
    for (int k = 0; k < layout->rank; k++) {
        count *= layout->extents[k];
    }
    return count;
}

// The axes are taken whole from the fastest on, and the first that does not fit is cut evenly.
bool array_next_slab(const ArrayLayout *layout, ArraySlab *slab) {
    slab->offset += slab->count;
    if (slab->offset >= array_count(layout)) {
        return false;
    }
    int64_t room = (int64_t)(SLAB_BYTES / element_bytes(layout->element));
    size_t rest = slab->offset;
    slab->count = 1;
    for (int k = layout->rank - 1; k >= 0; k--) {
        const int64_t whole = (int64_t)layout->extents[k];
        const int64_t piece = divide_up(whole, divide_up(whole, room));
        slab->first[k] = rest % layout->extents[k];
        slab->extents[k] = (size_t)index_min(piece, whole - (int64_t)slab->first[k]);
        slab->count *= slab->extents[k];
        rest /= layout->extents[k];
        room = index_max(room / whole, 1);
    }
    return true;
}

ArrayLayout array_layout_of_box(Element element, const Box *box) {
    ArrayLayout layout = {element, AXES_3D, {0}};
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        layout.extents[AXIS_Z - axis] = (size_t)box_extent(box, axis);
    }
    return layout;
}

Box array_slab_box(const ArraySlab *slab, const Box *whole) {
    Box box;
    for (Axis axis = AXIS_X; axis < AXES_3D; axis++) {
        box.from[axis] = whole->from[axis] + (int64_t)slab->first[AXIS_Z - axis];
        box.to[axis] = box.from[axis] + (int64_t)slab->extents[AXIS_Z - axis];
    }
    return box;
}
